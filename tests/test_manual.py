"""The manual's examples run as they are printed, its links resolve, and it names all that programs can call."""

import json
import re
import shlex
import shutil
from pathlib import Path
from types import ModuleType

import pyoxigraph as ox
import pytest
from click.testing import CliRunner

from kgplugin import KnowledgeGraph
from kgplugin.cli import main
from kgplugin.store.hooks import Hooks
from kgplugin.store.querying.named_queries import named_queries

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(DOCS.rglob("*.md"))]
CODE = re.compile(r"```.*?```|`[^`\n]*`|^    .*?$", re.DOTALL | re.MULTILINE)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture
def _among_the_samples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DOCS / "samples", tmp_path / "samples"))


@pytest.mark.usefixtures("_among_the_samples")
@pytest.mark.parametrize("guide", ["genealogist", "archivist", "engineer"])
def test_a_guide_s_commands_print_what_it_shows(guide):
    """The lines shown must come in that order, and `…` stands for anything."""
    transcripts = "".join(blocks(f"guides/{guide}.md", "console")).split("$ kgplugin ")[1:]
    assert transcripts
    for transcript in transcripts:
        command, *lines = transcript.splitlines()
        typed = [line for line in lines if re.match(r">( |$)", line)]
        result = CliRunner().invoke(main, shlex.split(command), "".join(f"{line[2:]}\n" for line in typed))
        assert result.exit_code == 0, result.output
        printed = iter(result.output.splitlines())
        for shown in (line for line in lines if line != "…" and line not in typed):
            pattern = ".*".join(map(re.escape, shown.split("…")))
            assert any(re.fullmatch(pattern, line.rstrip()) for line in printed), f"{shown}\n\n{result.output}"


@pytest.mark.usefixtures("_among_the_samples")
def test_the_library_page():
    names = {}
    exec("\n".join(blocks("library.md", "python")), names)
    assert names["kg"].query("people", name="Nancy")[0]["birth"] == "1789-10-01"
    assert len(names["reading"].records) == 9
    assert names["classifier"].predict(names["lines"]).count("iprocess") == 4


@pytest.mark.usefixtures("_among_the_samples")
def test_the_engineer_s_script_inbox_and_plug_in(capsys):
    script, hooks = blocks("guides/engineer.md", "python")
    exec(script, {})
    assert "Asa Quill" in capsys.readouterr().out

    plugin = ModuleType("plugin")
    exec(hooks, vars(plugin))
    kg = KnowledgeGraph(ox.Store(), plugins=[plugin])
    kg.update(*blocks("guides/engineer.md", "sparql"))
    assert [job.records for job in kg.run_pending()] == [3]
    capsys.readouterr()

    lines = Path("quill.txt").read_text("utf-8").replace("1938", "1938, living").splitlines()
    Path("quill.json").write_text(json.dumps({"lines": lines}))
    report = kg.load("quill.json")
    assert {"Harold", "Nora"} & {row["name"] for row in kg.query("people")} == {"Harold"}
    kg.drop(report.graph)
    assert capsys.readouterr().out == f"{report.graph} has {report.facts} facts\n{report.graph} is gone\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", CODE.sub("", page.read_text("utf-8"))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_pages_that_the_source_names_exist():
    files = [path for folder in ("kgplugin", "ontologies", "sparql") for path in (ROOT / folder).rglob("*.*")]
    sources = [path.read_bytes() for path in files if path.suffix not in (".pyc", ".nbc", ".nbi", ".npz")]
    named = {page.decode() for source in sources for page in re.findall(rb"docs/[\w/-]+\.md", source)}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []


@pytest.mark.parametrize(
    ("page", "written", "names"),
    [
        ("commands.md", "`{}`", main.list_commands(None)),
        ("commands.md", "`{}`", list(named_queries())),
        ("guides/engineer.md", "def {}(", [name for name in vars(Hooks) if name[0] != "_"]),
    ],
    ids=["commands", "queries", "hooks"],
)
def test_the_manual_names_them_all(page, written, names):
    text = (DOCS / page).read_text("utf-8")
    assert [name for name in names if written.format(name) not in text] == []
