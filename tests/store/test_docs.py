"""The examples in the docs run as they are printed."""

import json
import re
from pathlib import Path
from types import ModuleType

import pytest

from kgplugin import KnowledgeGraph
from kgplugin.cli import main

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def _beside_a_book(book, monkeypatch):
    monkeypatch.chdir(book.parent)
    book.rename("book.txt")


def test_the_library_page(capsys):
    exec("\n".join(blocks("library.md", "python")), {})
    assert "Amos 1772" in capsys.readouterr().out


def test_the_hooks_page(memory, capsys):
    memory.update(*blocks("hooks.md", "sparql"))
    assert [job.records for job in memory.run_pending()] == [3]

    plugin = ModuleType("plugin")
    exec("\n".join(blocks("hooks.md", "python")), vars(plugin))
    assert KnowledgeGraph(plugin.dataset).query("children")
    lines = Path("book.txt").read_text().replace("d. 1773", "living").splitlines()
    Path("book.json").write_text(json.dumps({"lines": lines}))
    kg = KnowledgeGraph(memory.backend, plugins=[plugin])
    report = kg.load("book.json")
    assert kg.query("people", name="Lydia")
    assert "Amos" not in {row["name"] for row in kg.query("people")}
    kg.drop(report.graph)
    assert capsys.readouterr().out == f"{report.graph} has {report.facts} facts\n{report.graph} is gone\n"


def test_every_command_is_documented():
    page = (DOCS / "commands.md").read_text("utf-8")
    assert [name for name in main.list_commands(None) if f"`{name}`" not in page] == []
