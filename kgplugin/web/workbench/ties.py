"""The tree on the Teach page: a yes or no to two passages, and people who are joined, parted or moved by name."""

from flask import Blueprint, Response, abort, jsonify, request

from kgplugin.records import Record
from kgplugin.store.curation.people import Named
from kgplugin.web.workbench.addresses import session_of
from kgplugin.web.workbench.teaching import reply
from kgplugin.web.workbench.updates import is_forced, updates
from kgplugin.web.workbench.wording import opening_of

MOST_FOUND = 20
BEFORE = 20
"""Characters of its line that are quoted before a name."""

views = Blueprint("ties", __name__, url_prefix="/documents/<key>")


@views.post("/decisions")
def answer(key: str) -> Response:
    """To the question of this `kind` at `start` and `other`. The `answer` is yes, no, or the right date."""
    session, form = session_of(key), request.form
    wanted = form["kind"], form.get("start", type=int), form.get("other", type=int)
    asked = (
        asked for asked in session.questions() if asked.other and (asked.kind, asked.start, asked.other[0]) == wanted
    )
    question = next(asked, None) or abort(400, "this is no longer asked: press Esc for the next question")
    said = {"yes": True, "no": False}.get(form["answer"], form["answer"])
    return reply(key, session.answer(question, said, force=is_forced()))


@views.get("/people")
def find(key: str) -> Response:
    updates().catch_up(links=False)
    session = session_of(key)
    found = session.find(request.args.get("words", "")[:200])
    shown, text = [], session.document.text
    for named in found[:MOST_FOUND]:
        start = max(text.rfind("\n", 0, named.span[0]) + 1, named.span[0] - BEFORE)
        printed = opening_of(Record(start, len(text), ""), text)
        shown.append(named._asdict() | {"about": session.about(named.person), "printed": printed})
    return jsonify(people=shown, more=len(found) - len(shown))


@views.post("/ties")
def relate(key: str) -> Response:
    """`one` and `other` are where two names start."""
    session = session_of(key)
    everyone: dict[int | None, Named] = {named.span[0]: named for named in session.find("")}
    one, other = (
        everyone.get(request.form.get(side, type=int)) or abort(400, "choose two people") for side in ("one", "other")
    )
    return reply(key, session.relate(request.form["kind"], one, other, force=is_forced()))
