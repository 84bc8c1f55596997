"""Give an update the dataset that its request names. pyoxigraph takes one only as USING clauses in the text."""

from collections.abc import Sequence

from kgplugin.errors import InputError
from kgplugin.store.querying.tokens import tokens


def with_dataset(update: str, default: Sequence[str], named: Sequence[str]) -> str:
    """The update with USING before each WHERE of its own. The IRIs must be valid."""
    if not (default or named):
        return update
    using = "".join([*(f" USING <{iri}> " for iri in default), *(f" USING NAMED <{iri}> " for iri in named)])
    pieces, copied, depth, previous = [], 0, 0, ""
    pattern = None  # where that of a DELETE WHERE starts: it takes USING only when it is written out twice
    for token in tokens(update):
        word = token.word
        depth += (word == "{") - (word == "}")
        if depth:
            continue
        if word in ("USING", "WITH"):
            raise InputError(f"the update has {word}, and the request names a dataset too: give only one of them")
        if word == "WHERE" and previous == "DELETE":
            pieces.append(update[copied : token.start])
            copied = pattern = token.end
        elif word == "WHERE":
            pieces += [update[copied : token.start], using]
            copied = token.start
        elif pattern is not None:
            pieces += [update[pattern : token.end], using, "WHERE"]
            pattern = None
        previous = word
    return "".join([*pieces, update[copied:]])
