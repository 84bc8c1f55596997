"""The project as it is shipped: its wheel, its list of dependencies and its demonstration."""

import ast
import csv
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path

import requests

from kgplugin.resources import ONTOLOGIES

ROOT = Path(__file__).parents[1]


def run(*words, **options):
    done = subprocess.run([*map(str, words)], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def install_wheel(folder):
    """Into a new environment, which borrows the libraries of this one, but not its `kgplugin`. Gives the command."""
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-index"]
    run(*pip, "wheel", *offline, "--no-build-isolation", "--wheel-dir", folder, ROOT)
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    run(*pip, "--python", python, "install", *offline, *folder.glob("*.whl"))
    [libraries] = folder.glob("lib/*/site-packages")
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    data = run(python, "-c", "from kgplugin.resources import ONTOLOGIES; print(ONTOLOGIES)", cwd=folder)
    assert Path(data.strip()).is_relative_to(libraries)
    return folder / "bin" / "kgplugin"


def test_the_wheel_loads_queries_and_serves_outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    command, store = install_wheel(tmp_path / "environment"), ["--store", "family.kg"]
    (tmp_path / "book.txt").write_bytes((ONTOLOGIES / "sample.txt").read_bytes())

    run(command, "load", "book.txt", *store)
    table = run(command, "query", "children", *store, "--bind", "parentName=Hannah Whitlock", "--format", "csv")
    assert sorted(row["childName"] for row in csv.DictReader(table.splitlines())) == ["Hannah", "Josiah"]

    serve = [command, "serve", *store, "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            url = next(found[1] for line in server.stdout if (found := re.search(r"Serving (\S+) ", line)))
            query = {"query": 'ASK { ?who <https://schema.org/name> "Mercy Dunmore" }'}
            assert requests.get(f"{url}sparql", query, timeout=120).json()["boolean"]
            page = requests.get(url, timeout=120).text
            assert "book.txt" in page
            assert requests.get(url + re.search(r'href="/([^"]+\.css[^"]*)"', page)[1], timeout=120).ok
        finally:
            server.terminate()


def test_the_dependencies_are_what_the_source_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    declared = {
        re.match(r"[\w-]+", requirement)[0]
        for requirement in project["dependencies"] + extras["link"] + extras["cluster"] + extras["train"]
    }
    modules = set()
    for path in (ROOT / "kgplugin").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    packages = {module.partition(".")[0] for module in modules} - {"kgplugin", *sys.stdlib_module_names}
    homes = packages_distributions()
    imported = {home for package in packages for home in homes[package] if "stubs" not in home}
    assert {package.lower().replace("_", "-") for package in imported} == {package.lower() for package in declared}


def test_the_demonstration_prints_families_with_their_evidence(kgplugin, tmp_path):
    kgplugin("load", ONTOLOGIES / "sample.txt", "--store", tmp_path / "demo.kg")
    printed = run(sys.executable, ROOT / "docs" / "demo.py", tmp_path / "demo.kg")
    family = printed.partition("Children of Caleb Thornbury and Mercy Dunmore\n  Mercy Ann\n")[2]
    start, end = map(int, re.search(r"born +“Sept. 8, 1803” +characters (\d+)-(\d+)", family).groups())
    assert (ONTOLOGIES / "sample.txt").read_text("utf-8")[start:end] == "Sept. 8, 1803"
