"""The share of the printed case numbers, and of the lines, that a search finds in journals loaded with no label.

Usage: journal_search.py FOLDER, as for `kgplugin evaluate`. A case number is whatever has the full form of a Brazilian
court's or of an administrative case once spaces and the labelled running heads are gone. Each is sought as printed,
by `publications-by-case` and by `search`, and counts if it is found in all the forms of `typings`.
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from kgplugin import KnowledgeGraph
from kgplugin.lines.classes import read_labelled, split_lines

CASE = re.compile(r"(?<![\d.])(?:\d{1,7}-\d\d\.\d{4}\.\d\.?\d\d\.\d{4}|\d{3,5}[-.]\d{6,9}/\d{4}-\d\d)(?!\d)")


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def typings(case: str) -> list[str]:
    return [case, letters(case), case.replace("-", "–"), re.sub(r"\b0+(?=\d)", "", case)]


def main() -> None:
    print(f"{'':36}{'cases':>7}{'query':>7}{'search':>7}{'lines':>7}{'kept':>7}")
    for path in sorted(Path(sys.argv[1]).rglob("*.labels")):
        text, labels = read_labelled(path)
        lines = [line for line, label in zip(split_lines(text), labels, strict=True) if label != "nil" and line.strip()]
        cases = set(CASE.findall(re.sub(r"(?<=[-./])\s+|\s+(?=[-./])", "", "\n".join(lines))))
        with TemporaryDirectory() as folder, KnowledgeGraph(Path(folder, "kg")) as kg:
            kg.load(pdf if (pdf := path.with_suffix(".pdf")).exists() else path.with_suffix(".txt"), shape="journal")
            typed = [*map(typings, cases)]
            found = sum(all(any(kg.query("publications-by-case", number=form)) for form in forms) for forms in typed)
            hits = ([kg.search(form).hits for form in forms] for forms in typed)
            ranked = sum(all(some and some[0].is_exact for some in each) for each in hits)
            columns = ("body", "title", "subtitle", "notebook", "city")
            values = [str(row[column]) for row in kg.query("publications-by-word") for column in columns]
            values += [str(row["h"]) for row in kg.query("SELECT ?h { ?_ <https://w3id.org/kgplugin#heading> ?h }")]
        searched = "|".join(map(letters, dict.fromkeys(values)))
        kept = sum(letters(line) in searched for line in lines)
        print(f"{path.parent.name + '/' + path.stem:36}{len(cases):7}{found:7}{ranked:7}{len(lines):7}{kept:7}")


if __name__ == "__main__":
    main()
