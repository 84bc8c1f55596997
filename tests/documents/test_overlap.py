"""What one text lacks of another, through OCR errors and a changed order."""

import random

import pytest

from kgplugin.documents.overlap import Letters


def paragraphs(pick, count):
    words = ["".join(pick.choices("abdeilmnorstu", k=pick.randint(2, 8))) for _ in range(300)]
    return [" ".join(pick.choices(words, k=pick.randint(10, 60))) + ".\n\n" for _ in range(count)]


def misread(pick, text):
    return "".join(pick.choice(["c", "1", "rn", "", " "]) if pick.random() < 0.04 else char for char in text)


@pytest.mark.parametrize("seed", range(20))
def test_only_the_paragraph_that_was_left_out_is_missing(seed):
    pick = random.Random(seed)
    old = paragraphs(pick, 30)
    gone = pick.randrange(len(old))
    new = [*old[:gone], *old[gone + 1 :], *paragraphs(pick, 3)]
    assert Letters("".join(old)).missing_from(Letters(misread(pick, "".join(old[15:] + old[:15])).upper())) == []
    [(start, end)] = Letters("".join(old)).missing_from(Letters(misread(pick, "".join(new))))
    at = len("".join(old[:gone]))
    assert min(end, at + len(old[gone])) - max(start, at) > 0.8 * len(old[gone])


@pytest.mark.parametrize(("old", "new", "share"), [("Amos", "", 0), ("Amos", "Ruth", 0), ("A-mos", "amos!", 1)])
def test_tiny_texts(old, new, share):
    assert Letters(old).share_in(Letters(new)) == share
