import datetime
import io
import re

import pytest
from lxml import html

from kgplugin import kin
from kgplugin.errors import InputError
from kgplugin.exports import FORMATS, descendant_report

NOW = datetime.date.today().year


def report(library, person, **options):
    library.summary = descendant_report(library.kg, person, file := io.BytesIO(), **options)
    return html.fromstring(file.getvalue())


def texts(page, path):
    return [" ".join(element.text_content().split()) for element in page.xpath(path)]


def test_a_branch_has_the_descendants_and_their_partners(library, marshes):
    library.load(marshes, year=1890)
    tree = library.gedcom(branch="Samuel Marsh", generations=1)
    assert tree.families == [
        ("Ezra Marsh", "Zoë Quill", []),
        ("Samuel Marsh", "Patience Van Tassel", ["Ezra Marsh", "Lydia Marsh"]),
    ]
    assert len(tree.names) == 5


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"parquet"}))
def test_a_branch_in_any_format_holds_nobody_else(library, marshes, format):
    library.load(marshes, year=1890)
    written = library.exported(format, branch="Hannah Marsh").decode()
    assert all(name in written for name in ("Hannah", "Silas", "Jonas"))
    assert not re.search("Caleb|Tobias|William|Patience", written)


def test_a_report_is_in_register_style(library, marshes):
    library.load(marshes, title="The Marshes <of Newark>", author="A. Marsh", year=1890)
    page = report(library, "Ezra 1744")
    assert texts(page, "//article[1]/p") == [
        "1. Ezra1 Marsh was born 11 February 1743/44 in Newark, N. J., and died 1820.[1] Occupation: cooper.[1]",
        "He married (1) 1766, Mehetabel Ash.[1]",
        "He married (2) 1778, Ruth Hale, daughter of Amos Hale.[1]",
        "Children of Ezra1 Marsh and Mehetabel Ash:",
        "Child of Ezra1 Marsh and Ruth Hale:",
    ]
    assert texts(page, "//article[1]//li") == [
        "2 i. Samuel2 Marsh, b. 1767.[2]",
        "3 ii. Hannah Marsh, b. 1769.[3]",
        "iii. Caleb2 Marsh, b. July 1780.[4]",
    ]
    assert texts(page, "//article/p[@class='life']")[3].startswith("4. Ezra3 Marsh (Samuel2, Ezra1) was born")
    assert texts(page, "//article[1]/footer//cite")[0] == "The Marshes <of Newark>"
    assert {link[1:] for link in page.xpath("//@href")} <= set(page.xpath("//@id"))
    assert page.xpath("//script | //link | //img") == []


MODERN = f"""
{{Name:Ezra Reed}}, b. {{Birth.Date:{NOW - 90}}}, d. {{Death.Date:{NOW - 9}}}; m. {{Marriage.Date:{NOW - 63}}}, at {{Marriage.Place:Secretville}}, {{Marriage.Spouse.Name:Zelda Quill}}.
    {{Name:Yvonne}}, b. {{Birth.Date:{NOW - 60}}}; m. {{Marriage.Spouse.Name:Wilbur Oakes}}.
        {{Name:Caleb}}, b. {{Birth.Date:{NOW - 35}}}, d. {{Death.Date:{NOW - 34}}}.
    {{Name:Hannah}}, b. {{Birth.Date:{NOW - 58}}}, bur. {{Burial.Date:{NOW - 2}}}.
    {{Name:Vera}}.
"""  # noqa: E501


def test_a_report_withholds_whom_gedcom_withholds(library):
    library.load(MODERN, year=NOW - 1)
    secrets = ["Zelda", "Quill", "Secretville", "Yvonne", "Wilbur", "Vera", str(NOW - 63), str(NOW - 60)]
    written = html.tostring(report(library, "Ezra Reed"), encoding="unicode")
    people, withheld = library.summary.people, library.summary.withheld
    assert [secret for secret in secrets if secret in written] == []
    assert "Caleb" in written
    gedcom = library.gedcom().summary
    assert (people, withheld) == (gedcom.people, gedcom.withheld) == (3, 4)

    whole = report(library, "Ezra Reed", include_living=True).text_content()
    assert [secret for secret in secrets if secret not in whole] == []
    assert "names 4 people who may be alive" in whole
    with pytest.raises(InputError, match="may be alive"):
        report(library, "Yvonne")


def test_a_branch_is_judged_with_the_books_that_are_linked_to_its_own(library):
    library.load("{Name:Asa Lee}\n    {Name:Eli}\n        {Name:Ira}", "undated.txt")
    library.load("{Name:Asa Lee}, b. {Birth.Date:1700}.", "dated.txt")
    library.link([row["person"] for row in library.kg.query("people", name="Asa Lee")])
    assert library.gedcom().names == ["Asa Lee", "Eli Lee", "Ira Lee"]
    assert library.gedcom(branch="Eli Lee").names == ["Eli Lee", "Ira Lee"]
    assert "Ira" in report(library, kin.person(library.kg, "Eli Lee").iri).text_content()
