"""Yes-or-no questions on who is who, and who is whose child."""

from typing import TYPE_CHECKING

from kgplugin.documents import clean
from kgplugin.errors import InputError
from kgplugin.facts import Doubt
from kgplugin.plurals import counted
from kgplugin.records import Question, Reading, Span
from kgplugin.store.catalogue.corrections import TIES, Correction
from kgplugin.store.curation.correcting import correction_of

if TYPE_CHECKING:
    from kgplugin.store.curation.session import Session

_ASKING = {"same": "Is this {} that {}?", "parent": "Is {} a child of {}?"}


def tie_questions(session: "Session", reading: Reading, kind: str) -> list[Question]:
    """Those that came of writing the graph, so an answer whose facts are deferred has not changed them yet."""
    basis, text = session.basis(), session.document.text
    corrected = {field[1:3]: field.value for record in reading.records for field in record.fields if field.corrected_by}

    def name(span: Span) -> str:
        return corrected.get(span) or clean(text[slice(*span)])

    def question(doubt: Doubt) -> Question:
        stake = "A no would set {} right." if doubt.asserted else "It would connect {}."
        wording = (
            f"{_ASKING[kind].format(*map(name, doubt.spans))} {stake.format(counted(doubt.people, 'person', 'people'))}"
        )
        first, second = doubt.spans
        return Question(
            *first, None, doubt.people, kind, second, gain=doubt.gain, wording=wording, subjects=doubt.mentions
        )

    doubts = basis.doubts if basis else ()
    return [question(doubt) for doubt in doubts if doubt.kind == kind and doubt.spans[0] != doubt.spans[1]]


def tie_decided(session: "Session", question: Question, answer: object) -> Correction:
    if not isinstance(answer, bool):
        raise InputError("answer this question with True or False")
    kind = next(kind for kind, said in TIES.items() if said == (answer, question.kind))
    return correction_of(session.kg, kind, question.subjects, "user", names=question.spans)
