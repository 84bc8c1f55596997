from kgplugin.records import Reading
from kgplugin.store.loading.unread import unread_notes


def test_the_lines_that_were_not_read_are_named_and_the_rest_counted():
    text, spans = "word\n" * 20, ((0, 14), *((5 * line, 5 * line + 4) for line in range(5, 17, 2)))
    (note,) = unread_notes("sale.txt", text, Reading((), (), spans))
    assert note.startswith("sale.txt: lines 1-3, 6, 8, 10, 12 and 2 more stretches are unlike")
    assert unread_notes("sale.txt", text, Reading(())) == ()
