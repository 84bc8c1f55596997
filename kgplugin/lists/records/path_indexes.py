"""Give the repeated paths of a record their indexes: `Parent[2].Name`, `Marriage[2].Date`."""

from collections.abc import Sequence

from kgplugin.lists.bundled.conventions import Conventions

SHALLOW = 2
"""A path at most this many steps below a group starts the next group by coming again. A deeper one needs a cue."""


def numbered(paths: Sequence[str | None], cued: Sequence[int], conventions: Conventions) -> list[str]:
    """The paths with indexes, or "" for one too many. `cued` says whether an opener stands before each."""
    done: list[str] = []
    counts: dict[str, int] = {}
    filled: dict[str, int] = {}
    while (at := len(done)) < len(paths):
        path = paths[at] or ""
        if path not in filled:
            filled |= {path: at} if path else {}
            done.append(_indexed(path, counts) if counts else path)
            continue
        opener = next((other for other in range(at, filled[path], -1) if cued[other]), None)
        steps, several = path.split("."), path in conventions.several
        depth = max((depth for depth, step in enumerate(steps, 1) if step in conventions.repeats), default=0)
        group = ".".join(steps[:depth])
        uncued = opener is None
        plain = (filled[path] == at - 1 or uncued) if several else len(steps) - depth > SHALLOW and uncued
        if plain or not depth or counts.get(group, 1) >= conventions.repeats[steps[depth - 1]]:
            filled[path] = at
            done.append(_indexed(path, counts) if several else "")
            continue
        # The next group starts back at its opener, with whatever was read since.
        since = range(opener, at) if opener and depth == 1 < len(steps) else range(0)
        regroups = since and all(done[other] == paths[other] or done[other].startswith(group) for other in since)
        del done[since[0] if regroups else at :]
        inner = f"{group}."
        filled = {key: place for key, place in filled.items() if place < len(done) and not f"{key}.".startswith(inner)}
        counts = {key: count for key, count in counts.items() if not key.startswith(inner)}
        counts[group] = counts.get(group, 1) + 1
    return done


def _indexed(path: str, counts: dict[str, int]) -> str:
    for group in sorted(counts, reverse=True):
        if f"{path}.".startswith(f"{group}."):
            path = f"{group}[{counts[group]}]{path[len(group) :]}"
    return path
