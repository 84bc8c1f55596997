"""The notation in which the bundled readers are written, and the weights that are built from it."""

import re
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplugin import InputError, ListReader, load_shape
from kgplugin.lists.bundled.bundle import bundle
from kgplugin.lists.labels.inline import parse_labelled
from kgplugin.records import unindexed
from kgplugin.resources import ONTOLOGIES
from kgplugin.training.books import random_style, source_of
from kgplugin.training.drawing.patterns import Sampler, choice_of, escaped, parse_rules, read_rules
from kgplugin.training.drawing.typesetting import typeset


def books(pattern, rules="", count=200):
    """How often each text is written."""
    rules = parse_rules(f"# A comment.\nbook:\n    {pattern}\n{rules}")
    return Counter(Sampler(rules, "en", Random(seed)).write("book") for seed in range(count))


@pytest.mark.parametrize(
    ("pattern", "texts"),
    [
        ("[b.|born|] x", {"b. x", "born x", " x"}),
        ("[a[1|2]|b]", {"a1", "a2", "b"}),
        (r"\[sic\] <Parent[2].Name>", {"[sic] <Parent[2].Name>"}),
        ("{n 3 5}", {"3", "4", "5"}),
        ("{repeat 1 3 name}", {"<N>ann</N>" * count for count in (1, 2, 3)}),
        ("{upper name} {cap name} {plain name}{hide name}", {"<N>ANN</N> <N>Ann</N> ann"}),
        ("{roman n 14 14} {letter n 3 3} {nth n 2 2}", {"xiv c 2d"}),
        ("{same n 1 2}{same n 1 2}", {"11", "22"}),
        ("{new couple}", {"he she", "she he"}),
    ],
)
def test_a_pattern_writes_all_its_texts_and_no_others(pattern, texts):
    rules = "name:\n    <N>ann</N>\nhe:\n    [~he|she]\ncouple:\n    {he} {flip he}\n"
    assert books(pattern, rules).keys() == texts


@pytest.mark.parametrize(("pattern", "rules"), [("[9×a|b]", ""), ("{pick}", "pick:\n    9× a\n    b\n")])
def test_a_choice_has_weights(pattern, rules):
    assert 160 < books(pattern, rules)["a"] < 195


@pytest.mark.parametrize("rules", ["pick:\n    [!a|b]\n", "pick!:\n    a\n    b\n"])
def test_a_book_keeps_to_its_habit(rules):
    written = books("{repeat 5 5 pick}", rules)
    assert min(written["aaaaa"], written["bbbbb"]) > 70


def test_a_counter_counts_with_a_rare_slip():
    assert books("{next c}{next c}{reset c}{next c}")["121"] > 160


def test_words_are_invented_or_drawn_from_the_cue_words():
    written = books("{Word} {word} {@Man}")
    assert len(written) == 200
    assert all(re.fullmatch(r"[A-Z][a-z]+ [a-z]+ [A-Z]\w+", text) for text in written)


def test_a_list_of_words_is_a_rule_in_its_own_language(tmp_path):
    (tmp_path / "words").mkdir()
    (tmp_path / "en.patterns").write_text("book:\n    at {places}\n")
    (tmp_path / "words/en-places.txt").write_text("New Haven\nRye [Sussex]\n")
    (tmp_path / "words/nl-places.txt").write_text("Gouda\n")
    rules = read_rules(tmp_path / "en.patterns")
    written = {Sampler(rules, "en", Random(seed)).write("book") for seed in range(30)}
    assert written == {"at New Haven", "at Rye [Sussex]"}


def test_an_unknown_rule_is_named():
    with pytest.raises(KeyError, match="no rule nmae"):
        books("{nmae}")


@given(st.text(st.sampled_from("ab \n\\{}[]|<>!~")))
def test_escaped_text_is_written_as_it_is(text):
    assert Sampler({"book": choice_of([(1, escaped(text))])}, "en", Random(0)).write("book") == text


@pytest.mark.parametrize("name", ["directory", "family"])
def test_the_weights_were_built_from_the_present_patterns(name):
    assert bundle(name).source == source_of(name), f"run `python -m kgplugin.lists.build {name}`"


@pytest.mark.parametrize("file", sorted(ONTOLOGIES.glob("*/*.patterns")), ids=lambda file: file.parent.name + file.stem)
def test_the_bundled_patterns_write_pages_that_fit_their_shape(file):
    rules, shape, random = read_rules(file), load_shape(file.parent.name), Random(0)
    pages = [typeset(Sampler(rules, file.stem, random), random_style(random)) for _ in range(40)]
    records = [record for page in pages for record in parse_labelled(page, shape.kinds)[1]]
    known = bundle(file.parent.name).inventory.index
    paths = {
        (record.kind, unindexed(field.path))
        for record in records
        if record.kind in shape.kinds
        for field in record.fields
    }
    assert len(paths & {(kind, path) for kind in shape.kinds for path in known}) > 4
    assert [(kind, path) for kind, path in paths if path in known and not shape.blank(kind, path)] == []


def test_an_unknown_bundle_is_refused_with_the_names_of_the_others():
    with pytest.raises(InputError, match="no list reader is bundled for ships: there are directory and family"):
        ListReader.bundled("ships")
