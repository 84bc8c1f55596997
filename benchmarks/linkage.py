"""Linkage: its accuracy between real books and their OCR twins, and its time and memory on invented people.

    python benchmarks/linkage.py twins [--errors] [--together]
    python benchmarks/linkage.py scale [--observations 200000] [--store DIR]
    python benchmarks/linkage.py shelves [--store DIR] [--copies 10] [--shelf names|noise|years]...

twins: each book and its twin are loaded into one store by the bundled reader, and linked. The two texts are aligned
character by character, and two observations are truly one where a name of one stands where a name of the other does
(or any fact, for one with no name). So recall is over the people that were read from both texts.
"of labelled" is the share of the labelled names that end up linked to their twins, so it counts the reader's
misses too.

scale: families that hand down their names, bury children and name the next one after them, seen by one to three books
with gaps and misprints. `kgplugin link` runs twice, since replacing a graph costs more than writing it.

shelves: the CPU time of `kgplugin link` on ten copies each of three real books. Each copy has other names and dates, so
that the books are different; or other years; or a little OCR noise. The largest is then added once more and linked,
and the time and the graph are compared with those of linking all the books at once.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate, combinations, product
from pathlib import Path

import pyoxigraph as ox
from rapidfuzz.distance import Levenshtein

from kgplugin import Document, KnowledgeGraph
from kgplugin.languages import classed, listed, plain, vocabularies
from kgplugin.linkage import link
from kgplugin.shapes.vocabulary import PICO, PROV, SDO, TYPE
from kgplugin.store.catalogue.link_cache import clear_cache

FAMILIES = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "families"
BOOKS = ("auburn", "ely", "franssen", "horton", "stephens")
SHELVED = ("horton", "franssen", "stephens")
MISREAD, NOISE = dict(zip("ceilnuhbm13568", "ecliunbhn78683", strict=True)), 0.005

Spans = list[tuple[int, int, str]]


def spans_of(kg: KnowledgeGraph, graph: str) -> tuple[Spans, Spans, Spans]:
    """Where the observations are named, where anything is said of them, and the latter for those with no name."""
    people = {row["person"] for row in kg.query("people")}
    rows = [row for row in kg.query("provenance", graph=graph) if row["subject"] in people]
    names = [(row["start"], row["end"], row["subject"]) for row in rows if row["property"] == f"{SDO}name"]
    facts, named = [(row["start"], row["end"], row["subject"]) for row in rows], {iri for _, _, iri in names}
    return names, facts, [span for span in facts if span[2] not in named]


def at(spans: Spans, start: int, end: int) -> set[str]:
    return {iri for a, b, iri in spans if 2 * (min(b, end) - max(a, start)) > min(b - a, end - start)}


def labelled_names(path: Path) -> dict[tuple[int, str], tuple[int, int]]:
    rows = enumerate(map(json.loads, path.read_text("utf-8").splitlines()))
    fields = ((index, field) for index, row in rows for field in row["fields"] if field["path"].endswith("Name"))
    return {(index, field["path"]): (field["start"], field["end"]) for index, field in fields}


def judge(kg: KnowledgeGraph, book: str, errors: bool) -> Counter[str]:
    graphs = [kg.entry(name).graph for name in (f"{book}.txt", f"{book}-ocr.txt")]
    (clean, facts, nameless), (twin, twin_facts, twin_nameless) = (spans_of(kg, graph) for graph in graphs)
    blocks = Levenshtein.opcodes(*(kg.document(graph).text for graph in graphs)).as_list()
    starts = [block[1] for block in blocks]

    def moved(offset: int) -> int:
        _, start, _, there, end = blocks[bisect_right(starts, offset) - 1]
        return min(end, there + offset - start)

    true = {
        frozenset((iri, other))
        for here, there in ((clean, twin), (nameless, twin_facts), (facts, twin_nameless))
        for start, end, iri in here
        for other in at(there, moved(start), moved(end))
    }
    ours = {iri for _, _, iri in facts + twin_facts}
    rows = {frozenset((row["left"], row["right"])): row for row in kg.query("links")}
    found = {pair for pair in rows if pair & ours}
    labels, twin_labels = (labelled_names(FAMILIES / f"{name}.jsonl") for name in (book, f"{book}-ocr"))
    reached = sum(
        any(frozenset((one, other)) in found for one in at(clean, *span) for other in at(twin, *twin_labels[key]))
        for key, span in labels.items()
        if key in twin_labels
    )
    if errors:
        people = {row["person"]: row for row in kg.query("people")}
        rows |= {frozenset((row["left"], row["right"])): row for row in kg.query("possible-links")}
        for pair in sorted(true ^ found, key=sorted):
            told = [" ".join(str(people[iri][key] or "") for key in ("name", "surname", "birth")) for iri in pair]
            why = f"{rows[pair]['probability']} {rows[pair]['evidence']}" if pair in rows else ""
            print("  missed" if pair in true else "  wrong ", told, [iri.split("/family/")[1] for iri in pair], why)
    right, names = len(true & found), len(labels.keys() & twin_labels.keys())
    return Counter(true=len(true), found=len(found), right=right, reached=reached, names=names)


def twins(errors: bool, together: bool) -> None:
    def show(name: str, n: Counter[str]) -> None:
        print(
            f"{name:9} {n['true']:4} pairs  precision {n['right'] / n['found']:.3f}"
            f"  recall {n['right'] / n['true']:.3f}  of labelled {n['reached'] / n['names']:.3f}"
        )

    total = Counter[str]()
    for books in [BOOKS] if together else [(book,) for book in BOOKS]:
        kg = KnowledgeGraph(ox.Store())
        for book in books:
            kg.load(FAMILIES / f"{book}.txt")
            kg.load(FAMILIES / f"{book}-ocr.txt")
        link(kg)
        for book in books:
            show(book, counts := judge(kg, book, errors))
            total += counts
    show("all", total)


@dataclass(eq=False)
class Person:
    id: int
    sex: str
    given: str
    surname: str
    birth: tuple[int, int, int]
    death: tuple[int, int, int]
    parents: tuple["Person", ...]


class Population:
    def __init__(self) -> None:
        self.random, self.count = random.Random(7), 0
        known = classed("names", "given")
        self.givens = {sex: sorted(name.title() for name in known if known[name] == sex) for sex in ("Male", "Female")}
        sounds = [a + b + c for a in "bcdfghlmnprstw" for b in "aeiou" for c in ("", "l", "n", "r", "ck", "th")]
        self.surnames = ["".join(self.random.choices(sounds, k=self.random.choice((2, 3)))) for _ in range(20_000)]
        self.zipf = list(accumulate(1 / (rank + 3) for rank in range(len(self.surnames))))
        for names in self.givens.values():
            self.random.shuffle(names)

    def pick(self, names: list[str]) -> str:
        return self.random.choices(names, cum_weights=self.zipf[: len(names)])[0].title()

    def person(self, sex: str, year: int, parents: tuple[Person, ...] = ()) -> Person:
        self.count, draw = self.count + 1, self.random.randint
        birth, years = (year, draw(1, 12), draw(1, 28)), draw(1, 2) if parents and draw(1, 6) == 1 else draw(45, 90)
        surname = parents[0].surname if parents else self.pick(self.surnames)
        death = (year + years, draw(1, 12), draw(1, 28))
        return Person(self.count, sex, self.pick(self.givens[sex]), surname, birth, death, parents)

    def lineage(self) -> list[list[Person]]:
        """Families, each a couple and their children, descended from one man."""
        families, heads = [], [self.person("Male", self.random.randint(1620, 1780))]
        while heads and len(families) < 60:
            head = heads.pop(0)
            spouse = self.person("Female" if head.sex == "Male" else "Male", head.birth[0] + self.random.randint(-4, 4))
            couple = (head, spouse) if head.sex == "Male" else (spouse, head)
            children: list[Person] = []
            for place in range(self.random.randint(2, 8)):
                child = self.person(self.random.choice(("Male", "Female")), head.birth[0] + 24 + 2 * place, couple)
                if children and self.random.random() < 0.02:
                    child.birth = children[-1].birth
                elders = [
                    relative for relative in (*couple, *couple[0].parents, *children) if relative.sex == child.sex
                ]
                honoured = [elder for elder in elders if elder not in children or elder.death < child.birth]
                if self.random.random() < 0.4:
                    child.given = self.random.choice(honoured).given
                if not any(sibling.given == child.given and sibling.death >= child.birth for sibling in children):
                    children.append(child)
            families.append([*couple, *children])
            heads += [
                child for child in children if child.death[0] - child.birth[0] > 20 and self.random.random() < 0.6
            ]
        return families

    def misprinted(self, word: str, chance: float) -> str:
        if self.random.random() >= chance:
            return word
        place = self.random.randrange(1, len(word))
        return word[:place] + self.random.choice("0135678" if word.isdigit() else "ceilnr") + word[place + 1 :]

    def book(self, iri: str, families: list[list[Person]]) -> tuple[list[str], int]:
        seen = {
            person: None
            for family in families
            for person in family
            if person in family[:2] or self.random.random() < 0.9
        }
        lines = []
        for invented in seen:
            given, surname = self.misprinted(invented.given, 0.05), self.misprinted(invented.surname, 0.05)
            facts = [f"<{TYPE}> <{PICO}PersonObservation>", f"<{PROV}hadPrimarySource> <{iri}>"]
            facts += [f'<{SDO}name> "{given} {surname}"', f'<{SDO}givenName> "{given}"']
            facts += [f'<{SDO}familyName> "{surname}"', f"<{SDO}gender> <{SDO}{invented.sex}>"]
            for event, (year, month, day), chance in (("birth", invented.birth, 0.75), ("death", invented.death, 0.4)):
                if self.random.random() < chance:
                    rest = f"-{month:02}-{day:02}" if self.random.random() < 0.6 else ""
                    facts.append(f'<{SDO}{event}Date> "{self.misprinted(str(year), 0.02)}{rest}"')
            facts += [f"<{SDO}parent> <{iri}/{parent.id}>" for parent in invented.parents if parent in seen]
            lines += [f"<{iri}/{invented.id}> {fact} <{iri}> .\n" for fact in facts]
        lines += [f"<{iri}/{one.id}> <{SDO}spouse> <{iri}/{other.id}> <{iri}> .\n" for one, other, *_ in families]
        return lines, len(seen)


def invent(store: Path, observations: int) -> None:
    population, made, graphs = Population(), 0, {}
    while made < observations:
        families = population.lineage()
        for _ in range(population.random.randint(1, 3)):
            iri = f"https://example.org/book/{len(graphs)}"
            lines, count = population.book(iri, [family for family in families if population.random.random() < 0.7])
            graphs[iri], made = "".join(lines), made + count
    database = ox.Store(store)
    database.bulk_load("".join(graphs.values()), ox.RdfFormat.N_QUADS)
    database.flush()


def link_command(store: Path) -> tuple[float, float]:
    """Its seconds of CPU, and its peak memory in GB."""
    process = subprocess.Popen([Path(sys.executable).with_name("kgplugin"), "link", "--store", store])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("link failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def scale(observations: int, store: Path) -> None:
    if not store.exists():
        invent(store, observations)
    for run in ("first run", "second run"):
        started = time.perf_counter()
        cpu, peak = link_command(store)
        print(f"{run}: {time.perf_counter() - started:.0f} s, {cpu:.0f} s of CPU, {peak:.2f} GB", flush=True)
    print("precision {:.4f}, recall {:.4f}".format(*accuracy(KnowledgeGraph(store))))


def accuracy(kg: KnowledgeGraph) -> tuple[float, float]:
    """Over every pair within a reconstruction. An invented person's IRIs all end in the same number."""
    people = defaultdict(list)
    seen = kg.query(f"SELECT ?it {{ ?it a <{PICO}PersonObservation> }}")
    true = sum(count * (count - 1) // 2 for count in Counter(row["it"].rpartition("/")[2] for row in seen).values())
    for row in kg.query(f"SELECT * {{ ?person <{PROV}wasDerivedFrom> ?it }}"):
        people[row["person"]].append(row["it"].rpartition("/")[2])
    found = [one == other for members in people.values() for one, other in combinations(members, 2)]
    return sum(found) / len(found), sum(found) / true


def with_other_years(text: str, copy: int) -> str:
    return re.sub(r"\b1[5-9]\d\d\b", lambda year: str(int(year[0]) - copy), text)


def with_other_names(text: str, copy: int) -> str:
    """Given names change places within each sex. Any other word that is always capitalised gets other letters."""
    draw, known, words = random.Random(copy), classed("names", "given"), set(re.findall("[A-Za-z]{3,}", text))
    names = sorted({word.lower() for word in words} - words - listed("dates", "months"))
    others = {}
    for sex in ("Male", "Female"):
        givens = [name for name in names if known.get(name) == sex]
        others |= zip(givens, draw.sample(givens, len(givens)), strict=True)
    letters = {
        a: b for some in ("aeiou", "bdgklmnprst") for a, b in zip(some, draw.sample(some, len(some)), strict=True)
    }
    cued = {plain(word) for entries in vocabularies().values() for entry in entries for word in entry.words}
    others |= {name: name.translate(str.maketrans(letters)) for name in names if name not in cued and name[4:]}

    def renamed(word: re.Match[str]) -> str:
        other = others.get(word[0].lower())
        return word[0] if not other else other.upper() if word[0].isupper() else other.title()

    return with_other_years(re.sub("[A-Za-z]{3,}", renamed, text), 3 * copy) if copy else text


def with_noise(text: str, copy: int) -> str:
    draw = random.Random(copy)
    return "".join(MISREAD[char] if char in MISREAD and draw.random() < NOISE else char for char in text)


SHELVES = {"names": with_other_names, "noise": with_noise, "years": with_other_years}


def shelved(store: Path, change: Callable[[str, int], str], books: Iterable[tuple[int, str]]) -> None:
    with KnowledgeGraph(store) as kg:
        for copy, book in books:
            text = change((FAMILIES.with_name("books") / f"{book}.txt").read_text("utf-8"), copy)
            kg.load(Document(text, f"{copy}-{book}.txt"), graph=f"https://example.org/{copy}/{book}")


def linked(store: Path, cache: bool) -> tuple[float, set[bytes]]:
    """The command's seconds of CPU, and the links and people that it leaves."""
    with KnowledgeGraph(store) as kg:
        if not cache:
            clear_cache(kg.backend)
        seconds, _ = link_command(store)
        lines = kg.backend.nquads(f"{kg.base}graph/links").splitlines()
    return seconds, {line for line in lines if b"startedAtTime" not in line}


def shelves(folder: Path, copies: int, names: list[str]) -> None:
    print("shelf", "all", "beside the first", "one more", "all with it", "ratio", "quads that differ", sep="\t")
    first = 0.0
    for name in names:
        if not (kept := folder / f"{name}-{copies}.kg").exists():
            shelved(kept, SHELVES[name], product(range(copies), SHELVED))
        with tempfile.TemporaryDirectory() as scratch:
            store, again = Path(shutil.copytree(kept, Path(scratch, "store"))), Path(scratch, "again")
            seconds, _ = linked(store, cache=False)
            first = first or seconds
            print(name, f"{seconds:.1f}", f"{seconds / first:.2f}", sep="\t", end="\t", flush=True)
            shelved(store, SHELVES[name], [(copies, SHELVED[0])])
            shutil.copytree(store, again)
            (more, stepwise), (whole, at_once) = linked(store, cache=True), linked(again, cache=False)
            print(f"{more:.1f}", f"{whole:.1f}", f"{more / whole:.2f}", len(stepwise ^ at_once), sep="\t", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["twins", "scale", "shelves"])
    parser.add_argument("--errors", action="store_true", help="list the wrong and the missed links")
    parser.add_argument("--together", action="store_true", help="all the books in one store")
    parser.add_argument("--observations", type=int, default=200_000)
    parser.add_argument("--store", type=Path, help="keep the stores here, or use those that are")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--shelf", action="append", choices=SHELVES, help="by default, each")
    options = parser.parse_args()
    if options.measure == "twins":
        twins(options.errors, options.together)
    else:
        with tempfile.TemporaryDirectory() as folder:
            if options.measure == "scale":
                scale(options.observations, options.store or Path(folder) / "invented.kg")
            else:
                shelves(options.store or Path(folder), options.copies, options.shelf or [*SHELVES])
