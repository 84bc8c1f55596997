"""Write an answer in one of the W3C's formats for results."""

import codecs
import csv
from typing import IO, Any

import pyoxigraph as ox

_WITH_VALUE = ox.Literal, ox.NamedNode


def write_results(answer: ox.QuerySolutions | ox.QueryBoolean, syntax: Any, output: IO[bytes]) -> None:
    """pyoxigraph's CSV leaves a comma in an IRI unquoted, and that of every span has one."""
    if syntax != ox.QueryResultsFormat.CSV or isinstance(answer, ox.QueryBoolean):
        answer.serialize(output, syntax)
        return
    table = csv.writer(codecs.getwriter("utf-8")(output))
    table.writerow(variable.value for variable in answer.variables)
    table.writerows([term.value if isinstance(term, _WITH_VALUE) else term for term in row] for row in answer)
