import pytest

from kgplugin import load_shape
from kgplugin.training.journals.grammar import layouts
from kgplugin.training.journals.issues import invented_issue

PAGE = """\
nil       DIÁRIO DE SERRA CLARA
notebook  Caderno do Interior
city      Comarca de Itapiruna
ititle    Vara de Família
title     e Sucessões
isubtitle Intimação
iprocess  Processo nº 0001234-56.2031.8.26.0100
process   Advogada: Belmira Calvedo (OAB/SC 12.345)
blank
process   A audiência fica marcada para 3 de março
process   de 2031, e a parte deve trazer os
nil       Diário de Serra Clara, 02/03/2031, página 2
process   documentos até 04/03/2031.
iprocess  Processo nº 0007777-11.2030.8.26.0100
process   Arquivem-se os autos.
city      Comarca de São Brás do Poente
ititle    Juizado Especial
iprocess  Edital de citação de Nestor Louzedo.
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """Where trained models are kept."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "kgplugin" / "lines"


@pytest.fixture(scope="session")
def shape():
    return load_shape("journal")


@pytest.fixture(scope="session")
def page():
    """The lines and labels of a very short issue."""
    rows = PAGE.splitlines()
    return [row[10:] for row in rows], [row[:10].strip() for row in rows]


@pytest.fixture(scope="session")
def days():
    """The lines and labels of three issues of one invented journal, none of which the bundled model has seen."""
    return [invented_issue(layouts()[0], seed).bare() for seed in (104, 105, 106)]


@pytest.fixture
def saved(tmp_path):
    """Write an issue and its labels, and give the path of the labels."""

    def save(lines, labels, name="issue"):
        for suffix, rows in ((".txt", lines), (".labels", labels)):
            path = tmp_path / (name + suffix)
            path.write_text("".join(row + "\n" for row in rows), encoding="utf-8")
        return path

    return save
