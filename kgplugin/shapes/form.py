"""The parts of a shape. A form describes one sort of thing, and has blanks; a blank takes values or another form.

Forms may hold each other in a cycle (a spouse is a person), so both compare by identity.
"""

import builtins
from dataclasses import dataclass, field
from typing import NamedTuple

from kgplugin.shapes.vocabulary import DATES


class Term(NamedTuple):
    """An RDF value that a shape spells out. Without a datatype it is an IRI."""

    text: str
    datatype: str | None = None
    language: str | None = None


class Limits(NamedTuple):
    """What a value must meet besides its datatype."""

    patterns: tuple[str, ...] = ()
    """In Python's syntax. Each must be found in the value."""
    shortest: int | None = None
    longest: int | None = None
    bounds: tuple[tuple[str, Term], ...] = ()
    """Pairs such as `("minInclusive", 0)`."""
    languages: tuple[str, ...] = ()


@dataclass(eq=False, repr=False)
class Form:
    """A node shape with all that it inherits. Without a name, it only groups blanks of the form around it."""

    name: str = ""
    classes: tuple[str, ...] = ()
    blanks: dict[str, "Blank"] = field(default_factory=dict)
    fixed: list[tuple[str, Term]] = field(default_factory=list)
    """The properties that every such thing has, with their values."""
    sourced: bool = False
    """Whether each such thing names the source that it was read from."""
    under: str | None = None
    """The property that ties a record to the one it is listed under."""
    closed: bool = False

    def __repr__(self) -> str:
        return f"Form({self.name}: {', '.join(self.blanks)})"

    def opened(self) -> dict[str, "Blank"]:
        """The blanks that have a property of this thing, with groups opened, by their paths within the form."""
        found: dict[str, Blank] = {}
        for name, blank in self.blanks.items():
            if blank.form and blank.is_group:
                found |= {f"{name}.{path}": inner for path, inner in blank.form.opened().items()}
            else:
                found[name] = blank
        return found

    def flat(self) -> list["Blank"]:
        return [*self.opened().values()]


@dataclass(eq=False, repr=False)
class Blank:
    """One step of a label path."""

    name: str
    property: str | None = None
    inverse: bool = False
    least: int = 0
    most: int | None = 1
    datatypes: tuple[str, ...] = ()
    """Any of these will do. With none, a value is a string."""
    choices: dict[str, Term] = field(default_factory=dict)
    """By label: radio buttons, or check boxes if the blank repeats."""
    form: Form | None = None
    thing: tuple[str, ...] | None = None
    """For a value that must be an IRI but has no form: the classes that it must have."""
    default: Term | None = None
    limits: Limits | None = None
    joined: bool = False
    """Several fields are pieces of one value."""
    year: str | None = None
    """For a date, the property that takes its year."""
    qualifier: str | None = None
    day_first: bool = False
    """Whether 3/4/1850 is known to be in April."""
    description: str = ""

    def __repr__(self) -> str:
        return f"Blank({self.name})"

    @builtins.property
    def repeats(self) -> bool:
        return self.most != 1

    @builtins.property
    def required(self) -> bool:
        """Whether a record is refused without it."""
        return self.least > 0 and self.default is None

    @builtins.property
    def datatype(self) -> str | None:
        return self.datatypes[0] if self.datatypes else None

    @builtins.property
    def is_date(self) -> bool:
        return not DATES.isdisjoint(self.datatypes)

    @builtins.property
    def is_group(self) -> bool:
        return self.form is not None and not self.form.name

    @builtins.property
    def blanks(self) -> dict[str, "Blank"]:
        """The blanks nested in this one, by name and in order. A blank that has none takes a value."""
        return self.form.blanks if self.form else {}
