"""Print the families in a store, each fact with the characters that it came from: `python docs/demo.py STORE`."""

import sys
from collections import defaultdict

from kgplugin import KnowledgeGraph

FACTS = {"name": "name", "birthDate": "born", "birthPlace": "born at", "deathDate": "died", "deathPlace": "died at"}


def print_person(kg: KnowledgeGraph, person: str, name: str) -> None:
    print(f"  {name}")
    for label, property in ((label, f"https://schema.org/{name}") for name, label in FACTS.items()):
        rows = kg.query("provenance", subject=person, property=property)
        for row in sorted(rows, key=lambda row: row["start"]):
            printed = " ".join(kg.document(row["document"]).text[row["start"] : row["end"]].split())
            print(f"      {label:8} {f'“{printed}”':22} characters {row['start']}-{row['end']}")


def print_families(kg: KnowledgeGraph) -> None:
    parents, families = defaultdict(set), defaultdict(list)
    for row in sorted(kg.query("children"), key=lambda row: row["birth"] or ""):
        parents[row["child"], row["childName"]].add((row["parentName"], row["parent"]))
    for child, names in parents.items():
        families[tuple(sorted(names))].append(child)
    for couple, children in families.items():
        print(f"\nChildren of {' and '.join(name for name, _ in couple)}")
        for child in children:
            print_person(kg, *child)


if __name__ == "__main__":
    with KnowledgeGraph(sys.argv[1], create=False) as opened:
        print_families(opened)
