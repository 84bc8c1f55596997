import csv
import os
import re
import shutil
from pathlib import Path

import pytest

from kgplugin.languages import language_of, plain, vocabularies
from kgplugin.resources import ONTOLOGIES

ROOT = Path(__file__).parents[1]
MANUAL = (ROOT / "docs" / "languages.md").read_text("utf-8")
ITALIAN = """\
1. Pietro Valdora, nato il 4 maggio 1801 a Bergamo, morto il 19 ottobre 1872, figlio di Luigi Valdora e
Rosa Brenna; sposò il 2 giugno 1826 Giulia Castelli. Figli:
    i. Giuseppe, nato il 9 gennaio 1828, morto il 30 luglio 1890.
    ii. Rosa, nata il 1 dicembre 1830.
    iii. Luigi, nato verso 1833, morto nel 1834.
"""


@pytest.fixture
def with_language(tmp_path):
    """The environment of a copy of the product that has one more language file."""
    for name in ("kgplugin", "sparql"):
        (tmp_path / name).symlink_to(ROOT / name)
    shutil.copytree(ONTOLOGIES, tmp_path / "ontologies")

    def add(content):
        (tmp_path / "ontologies" / "languages" / "it.toml").write_text(content, "utf-8")
        return os.environ | {"PYTHONPATH": str(tmp_path)}

    (tmp_path / "book.txt").write_text(ITALIAN, "utf-8")
    return add


def test_one_new_file_is_enough_to_read_a_language(with_language, kgplugin, tmp_path):
    def children(store, env):
        kgplugin("load", tmp_path / "book.txt", "--store", tmp_path / store, env=env)
        table = kgplugin("query", "children", "--store", tmp_path / store, "--format", "csv").stdout
        return {(row["parentName"], row["childName"], row["birth"]) for row in csv.DictReader(table.splitlines())}

    born = {"Giuseppe": "1828-01-09", "Rosa": "1830-12-01", "Luigi": "1833"}
    family = {(parent, *child) for parent in ("Pietro Valdora", "Giulia Castelli") for child in born.items()}
    family |= {(parent, "Pietro Valdora", "1801-05-04") for parent in ("Luigi Valdora", "Rosa Brenna")}
    assert children("with.kg", with_language(re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1])) == family


@pytest.mark.parametrize(
    ("content", "cause"),
    [("[event\n", "line 1"), ('[event]\nborn = ["nato"]', "event.born"), ('born = "nato"', "born")],
)
def test_a_faulty_file_is_named_with_the_cause(with_language, kgplugin, tmp_path, content, cause):
    [message] = kgplugin("extract", tmp_path / "book.txt", env=with_language(content), status=1).stderr.splitlines()
    assert "it.toml" in message
    assert cause in message


@pytest.mark.parametrize("language", vocabularies())
def test_each_class_is_documented_and_lists_a_word_once(language):
    classes = {}
    for cue in vocabularies()[language]:
        assert f"`{cue.table}`" in MANUAL
        assert re.search(rf"`{cue.name}[`.]", MANUAL), cue.name
        part = cue.part if cue.name in ("variants", "abbreviations") else ""  # Nell is Eleanor and Helen
        classes.setdefault((cue.table, cue.name, part), []).extend(map(plain, cue.words))
    assert {name: words for name, words in classes.items() if len(set(words)) < len(words)} == {}
    months = [entry.part for entry in vocabularies()[language] if entry.name == "month_name"]
    assert months == [str(number) for number in range(1, 13)]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ((ONTOLOGIES / "sample.txt").read_text("utf-8"), "en"),
        ("Ash, Ann, do. do.\nDos Santos, Ana, do.\nOakes, Eli, set out long ago", "en"),
        ("1. Ash\n2. Oakes", "en"),
        ("Jan de Wit, geb. te Gouda 3 mei 1801, zoon van Piet de Wit", "nl"),
        ("Karl Brandt, geb. am 3. März 1801 zu Ulm, Sohn des Georg Brandt und der Anna Keller", "de"),
        ("Bento de Faria, nascido em 3 de março de 1801, filho de Manuel de Faria e Ana", "pt"),
    ],
)
def test_a_list_is_taken_for_its_own_language(text, language):
    assert language_of(text) == language
