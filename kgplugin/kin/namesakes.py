"""What to say of a name that fits nobody, or several people."""

from kgplugin.errors import InputError
from kgplugin.search.items import Hit
from kgplugin.store import NotFound

MOST = 20


def not_one_person(words: str, found: list[Hit]) -> Exception:
    if not found:
        return NotFound(f"“{words}”: nobody in the store has this name: `kgplugin search` looks further")
    lines = [f"“{words}” fits {len(found)} people. Add a year or a relative's name, or give the IRI:"]
    for hit in found[:MOST]:
        lines += ["  " + "".join(filter(str.isprintable, hit.description)), f"      {hit.iri}"]
    return InputError("\n".join(lines + [f"  and {len(found) - MOST} more"] * (len(found) > MOST)))
