"""Yes-or-no questions on the dates that were withheld as impossible."""

from typing import TYPE_CHECKING

from kgplugin.documents import clean
from kgplugin.errors import InputError
from kgplugin.facts import parse_date
from kgplugin.records import Question, Reading
from kgplugin.store.catalogue.corrections import Correction
from kgplugin.store.curation.correcting import correction_of

if TYPE_CHECKING:
    from kgplugin.store.curation.session import Session

GAIN = 1.0
"""An answer sets one person right, whichever it is."""


def date_questions(session: "Session", reading: Reading) -> list[Question]:
    """The guess is the record, with only that date."""
    basis, text = session.basis(), session.document.text
    if not (basis and basis.clashes):
        return []
    clashes, asked = {clash.span: clash for clash in basis.clashes}, []
    naming, shape = session.kg.naming(session.graph), session.kg.entry(session.graph).shape
    for record in reading.records:
        for field in record.fields:
            if clash := clashes.pop(field[1:3], None):
                printed = field.value or clean(text[field.start : field.end])
                wording = (
                    f"Is “{printed}” right? It was left out, as this cannot be true of {clash.name}: {clash.problem}."
                )
                subjects = (naming.record_iri(session.document.hash, shape, record.start),)
                question = Question(*clash.span, record._replace(fields=(field,)), 1, "date", clash.other)
                asked.append(question._replace(gain=GAIN, wording=wording, subjects=subjects))
    return asked


def date_decided(session: "Session", question: Question, answer: object) -> Correction:
    """Yes vouches for the date, no removes it, and a text is the right date."""
    if not (question.guess and (isinstance(answer, bool) or (isinstance(answer, str) and parse_date(answer)))):
        raise InputError("answer yes or no, or give the right date with its year")
    field = question.guess.fields[0]
    value = answer if isinstance(answer, str) else field.value if answer else ""
    return correction_of(session.kg, "value", question.subjects, "user", field.path, value, question.spans[0])
