import io
import json

import pyoxigraph as ox
import pytest
import rdflib

from kgplugin import InputError, facts, load_shape
from kgplugin.exports import FORMATS, export


def quads(data, format=ox.RdfFormat.N_QUADS):
    return set(ox.parse(data, format))


def test_every_store_gives_the_same_files(any_library, library, reeds):
    for store in (library, any_library):
        store.kg.correct("check", store.record(store.load(reeds, year=1890), "Ezra").iri)
    for only_checked in (False, True):
        for format in FORMATS:
            ours, theirs = (store.exported(format, only_checked=only_checked) for store in (library, any_library))
            assert ours == theirs, format


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_json_ld_is_the_same_graphs_and_reads_as_plain_json(library, reeds):
    graph = library.load(reeds, title='The "Reeds"\u2028')
    library.link([library.record(graph, "Ezra").iri])
    data, expected = library.exported("jsonld"), quads(library.exported("nquads"))
    assert quads(data, ox.RdfFormat.JSON_LD) == quads(library.exported("trig"), ox.RdfFormat.TRIG) == expected
    (dataset := rdflib.Dataset()).parse(data=data, format="json-ld")
    assert len([*dataset.quads()]) == len(expected)
    nodes = [node for graph_node in json.loads(data)["@graph"] for node in graph_node["@graph"]]
    assert [node["kg:birthYear"] for node in nodes if node.get("sdo:name") == "Ezra Reed"] == [1744]


def test_only_checked_records_are_written(library, reeds):
    graph = library.load(reeds, year=1890)
    for words in ("i. Samuel", "Hannah"):
        library.kg.correct("check", library.record(graph, words).iri)
    for format in FORMATS.keys() - {"parquet"}:
        text = library.exported(format, only_checked=True).decode()
        assert (library.summary.records, library.summary.unchecked) == (2, 3)
        assert "Hannah" in text
        assert [word for word in ("Caleb", "Åsby", "Eastwick", "Quill", "Apr. 9", "04-09", "Ash") if word in text] == []

    tree = library.gedcom(only_checked=True)
    assert tree.names == ["Samuel Holden Reed", "Hannah Reed"]  # the surname is still the father's
    assert tree["INDI.BIRT.DATE"] == ["1767"]
    assert facts.validate(library.exported("nquads", only_checked=True), load_shape("family")) == []


def test_with_all_checked_nothing_is_left_out(library, reeds):
    graph = library.load(reeds.replace("Apr. 9, 1767", "Apr. 9, 1768"))
    for stored in library.kg.records(graph):
        library.kg.correct("check", stored.iri)
    for format in FORMATS:
        assert library.exported(format, only_checked=True) == library.exported(format), format


def test_a_heading_that_two_records_share_keeps_only_the_checked_one(library):
    def share(records):
        return [records[0], records[1]._replace(fields=(records[0].fields[0], *records[1].fields))]

    graph = library.load(
        "{Title:VARA} {Body:Intime-se.}\n{Body:Cumpra-se.}", "j.txt", share, ["Publication"], "journal"
    )
    library.kg.correct("check", library.record(graph, "Cumpra").iri)
    text = library.exported("nquads", only_checked=True).decode()
    assert '"VARA"' in text and '"Cumpra-se."' in text and "Intime" not in text


def test_the_ending_of_a_file_gives_its_format(library, reeds, tmp_path):
    library.load(reeds)
    for name, format in [("a.GED", "gedcom"), ("a.csv", "csv"), ("a.parquet", "parquet"), ("a", "nquads")]:
        export(library.kg, tmp_path / name)
        assert (tmp_path / name).read_bytes() == library.exported(format)
    with pytest.raises(InputError, match=r"a\.xlsx: its ending names no format"):
        export(library.kg, tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="no such format"):
        export(library.kg, io.BytesIO(), "xlsx")


@pytest.mark.parametrize("format", FORMATS)
def test_a_stream_need_not_seek_and_is_left_open(library, reeds, format):
    class Stream(io.RawIOBase):
        data = b""

        def writable(self):
            return True

        def write(self, data):
            self.data += bytes(data)
            return len(data)

    library.load(reeds)
    export(library.kg, stream := Stream(), format)
    assert not stream.closed and stream.data == library.exported(format)
