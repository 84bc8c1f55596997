"""What is compared, and what each outcome weighs: a Fellegi-Sunter model with a third column.

Each level has its chance for one person seen twice (m), for two strangers (u), and for two children of one family (s).
Brothers share a surname, parents and a birthplace, so m over u alone would join them. The chances are fixed, since two
pages are too little to estimate them from. The data only says how common each name is.
"""

from collections.abc import Callable
from typing import NamedTuple

from kgplugin.facts.comparison.names import Fit
from kgplugin.linkage import agreement
from kgplugin.linkage.observations import Observation


class Level(NamedTuple):
    label: str
    when: str
    """SQL over the columns of the two observations. The first level that holds is taken."""
    m: float
    u: float | str
    """Or the column of shares that says how common the name is."""
    s: float | None = None
    """None where siblings agree as often as one person does."""


class Comparison(NamedTuple):
    name: str
    unknown: str
    levels: tuple[Level, ...]


ELSE = "ELSE"
FITS: dict[str, Callable[[Observation, Observation], Fit]] = {
    f"fit_{function.__name__}": function
    for function in (
        agreement.first_name,
        agreement.second_names,
        agreement.surname,
        agreement.father,
        agreement.mother,
        agreement.spouse,
    )
}
"""The columns that a pair has, besides those of its two observations."""


def _missing(column: str) -> str:
    return f"{column}_l IS NULL OR {column}_r IS NULL"


def _names(
    name: str, column: str, *levels: tuple[str, tuple[Fit, ...], float, float | str, float | None]
) -> Comparison:
    def among(*fits: Fit) -> str:
        return f"fit_{name} IN ({', '.join(str(fit.value) for fit in fits)})"

    made = [Level(label, among(*fits), *chances) for label, fits, *chances in levels]  # type: ignore[arg-type]
    return Comparison(name, f"NOT (has_{column}_l AND has_{column}_r)", (*made, Level("", ELSE, 1, 1)))


def _date(name: str, another: float) -> Comparison:
    """`another`: the chance that one person is given a wholly different date."""
    year, month, day = (f"{name}_{part}_l = {name}_{part}_r" for part in ("year", "month", "day"))
    first_l, first_r = (
        f"({name}_first_{a} - CAST({name}_later_{a} > {name}_later_{b} AS INT))" for a, b in ("lr", "rl")
    )
    last_l, last_r = f"{name}_last_l", f"{name}_last_r"
    exact = f"{first_l} = {last_l} AND {first_r} = {last_r}"
    overlap = f"NOT ({exact}) AND {first_l} <= {last_r} AND {first_r} <= {last_l}"
    narrow = f"greatest({last_l} - {first_l}, {last_r} - {first_r}) <= 10"
    near = f"{first_l} <= {last_r} + 2 AND {first_r} <= {last_l} + 2"
    digit = f"hamming(CAST({name}_year_l AS VARCHAR), CAST({name}_year_r AS VARCHAR)) = 1"
    far = f"abs({name}_year_l - {name}_year_r) >= 20"  # too far for siblings
    levels = (
        Level("same day", f"{year} AND {month} AND {day}", 0.8, 5e-5, 0.005),
        Level("same month", f"{year} AND {month} AND ({_missing(f'{name}_day')})", 0.85, 1.5e-3, 0.01),
        Level("one part differs", f"({year} AND ({month} OR {day})) OR ({month} AND {day})", 0.06, 5e-3, 0.01),
        Level("same year", f"{year} AND {exact} AND ({_missing(f'{name}_month')})", 0.85, 0.016, 0.03),
        Level("about the same time", f"{overlap} AND {narrow}", 0.9, 0.1, 0.5),
        Level("not ruled out", overlap, 0.95, 0.6, 0.9),
        Level("same year, other month", year, 0.005 + another / 4, 0.016, 0.08),
        Level("a year or two apart", near, 0.02 + another / 4, 0.06, 0.5),
        Level("a digit differs", f"{digit} AND {far}", 0.005 + another / 4, 0.05, 0.01),
        Level("a digit differs", digit, 0.008 + another / 4, 0.2, 0.3),
        Level("differs", ELSE, another, 0.7, 0.5),
    )
    return Comparison(name, _missing(f"{name}_year"), levels)


def _equal(name: str, m: float, u: float, s: float | None, same: str = "") -> Comparison:
    agrees = Level("same", same or f"{name}_l = {name}_r", m, u, s)
    return Comparison(name, _missing(name), (agrees, Level("differs", ELSE, 1 - m, 1 - u, s and 1 - s)))


def _place(name: str) -> Comparison:
    return _equal(name, 0.7, 0.1, None, f"jaro_winkler_similarity({name}_l, {name}_r) >= 0.9")


COMPARISONS = (
    _names(
        "first_name",
        "given",
        ("same", (Fit.SAME,), 0.85, "given_share", 0.004),
        ("differs", (Fit.DIFFERENT,), 0.002, 0.9, 0.95),
        ("alike", (Fit.ALIKE,), 0.25, "given_share", 0.003),
        ("misread", (Fit.GARBLED,), 0.04, 0.008, 0.008),
        ("same initial", (Fit.INITIAL,), 0.8, 0.1, 0.1),
        ("is a second name", (Fit.ELSEWHERE,), 0.04, 0.02, 0.02),
        ("perhaps misread", (Fit.FAINT,), 0.002, 0.02, 0.08),
    ),
    _names(
        "second_names",
        "second_name",
        ("differ", (Fit.DIFFERENT,), 0.02, 0.85, 0.9),
        ("agree", (Fit.SAME, Fit.ALIKE, Fit.GARBLED), 0.85, 0.04, 0.06),
        ("same initial", (Fit.INITIAL,), 0.85, 0.1, 0.1),
    ),
    _names(
        "surname",
        "surname",
        ("same", (Fit.SAME,), 0.85, "surname_share", None),
        ("differs", (Fit.DIFFERENT,), 0.01, 0.9, None),
        ("alike", (Fit.ALIKE,), 0.25, "surname_share", None),
        ("misread", (Fit.GARBLED,), 0.02, 0.005, None),
        ("is the married name", (Fit.ELSEWHERE,), 0.2, 0.005, 0.01),
    ),
    Comparison(
        "sex", _missing("sex"), (Level("", "sex_l = sex_r", 0.99, 0.99, 0.99), Level("differs", ELSE, 0.005, 0.5, 0.5))
    ),
    _date("birth", 0.002),
    _date("death", 0.004),
    _date("marriage", 0.05),
    Comparison(
        "generation",
        f"{_missing('era')} OR (birth_year_l IS NOT NULL AND birth_year_r IS NOT NULL)",
        (
            Level("fits", "abs(era_l - era_r) <= 25", 0.9, 0.45),
            Level("is doubtful", "abs(era_l - era_r) <= 50", 0.08, 0.25),
            Level("differs", ELSE, 0.004, 0.3),
        ),
    ),
    _place("birth_place"),
    _place("death_place"),
    _equal("number", 0.4, 0.005, 0.02),
    _equal("child_number", 0.75, 0.15, 0.1),
    _names(
        "father",
        "father",
        ("differs", (Fit.DIFFERENT,), 0.015, 0.9, None),
        ("same name", (Fit.SAME,), 0.9, "father_share", None),
        ("similar name", (Fit.INITIAL,), 0.1, 0.05, None),
    ),
    _names(
        "mother",
        "mother",
        ("differs", (Fit.DIFFERENT,), 0.03, 0.9, 0.12),
        ("same whole name", (Fit.WHOLE,), 0.85, "mother_whole_share", None),
        ("same given name", (Fit.SAME,), 0.9, "mother_share", None),
        ("similar name", (Fit.INITIAL,), 0.1, 0.05, None),
    ),
    _names(
        "spouse",
        "spouse",
        ("differs", (Fit.DIFFERENT,), 0.1, 0.9, 0.9),
        ("same whole name", (Fit.WHOLE,), 0.8, "spouse_whole_share", 0.01),
        ("same given name", (Fit.SAME,), 0.8, "spouse_share", 0.06),
        ("similar name", (Fit.INITIAL,), 0.15, 0.03, 0.03),
    ),
)
HANDED_DOWN = ("first_name", "second_names", "number", "child_number")
"""The next child may take a dead one's whole name, and in a list that omits the dead one, its number too. So against a
sibling these together weigh no more than the same first name does."""
HANDED_DOWN_WEIGHT = 7.7
COLUMN = {comparison.name: column for column, comparison in enumerate(COMPARISONS)}
