"""Columns for an issue's own habits, found with no labels and in any language.

Publications open alike, and their numbers count up. They close alike. And a heading may be announced in the table of
contents. Each line is compared with the others that open with its two words, numbers being all one word.
"""

import numpy as np

from kgplugin.lines.grouping import counts, groups_of
from kgplugin.lines.layout import CENTRED, UNKNOWN_SPACE
from kgplugin.lines.templates import Columns, mix, shifted
from kgplugin.lines.tokens import Column

FEWEST = 3
"""Lines that make a habit."""


def habit_columns(columns: Columns) -> Columns:
    opening = mix(columns["two"], columns["form"], columns["bold"] % 2 if "bold" in columns else columns["form"])
    group = groups_of(opening)
    alike, places = np.bincount(group)[group], np.arange(len(group))
    habitual = alike >= FEWEST

    def share(marked: Column, *bounds: float) -> Column:
        """Of the lines that open alike, in steps; -1 where they are too few."""
        return np.where(habitual, np.digitize(np.bincount(group, marked)[group] / alike, bounds), -1)

    def agreement(others: Column) -> Column:
        return np.where(habitual, np.digitize(counts(mix(group, others)) / alike, [0.4, 0.75]), -1)

    order = group.argsort(kind="stable")
    step = np.diff(columns["serial"][order], prepend=0) * (np.diff(group[order], prepend=-1) == 0)
    rises = (step > 0) & (step < 4)
    counting = np.empty_like(group)
    counting[order] = rises | np.roll(rises, -1)
    after_break = shifted(columns["ends early"], -1) != 0
    starts = share(after_break, 0.5, 0.8)
    # In a block of recurring terms, the line that opens a publication is the one with no such line just before it.
    recurring = np.maximum.accumulate(np.where(starts > 0, places, -99))
    since = np.digitize(places - np.append(-99, recurring[:-1]), [2, 3, 5, 9])
    endings = counts(mix(columns["ending"], columns["ends early"])) * columns["ends early"]
    worded = groups_of(columns["letters"])
    announced = (np.bincount(worded, columns["leader"])[worded] > 0) & (columns["leader"] == 0)
    habits = {
        "rate": np.where(habitual, np.digitize(len(group) / alike, [6, 15, 40, 100]), -1),
        "starts": starts,
        "since": since,
        "leads": share(since > 1, 0.3, 0.7),
        "follows": agreement(np.roll(group, 1)),
        "precedes": agreement(np.roll(group, -1)),
        "counting": counting * (1 + np.digitize(columns["serial"], [12, 100, 1900, 2100])),
        "counted": share(counting, 0.3, 0.6, 0.9),
        "closes": np.digitize(endings, [2, 4, 10]),
        "announced": announced,
        "echo": (columns["key"] == shifted(columns["key"], -1))
        + 2 * (columns["first"] == shifted(columns["first"], -1)),
    }
    if "space" in columns:
        apart = (columns["space"] > 0) & (columns["space"] != UNKNOWN_SPACE)
        habits["set apart"] = share(apart | (columns["rule above"] > 0), 0.3, 0.7)
        habits["displayed"] = share((columns["align"] == CENTRED) | (columns["bold"] > 0), 0.3, 0.7)
    return habits
