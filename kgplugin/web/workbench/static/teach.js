// The page beside the form: ask, send the answer, and show what it changed.

import { LineTeacher } from "./lines.js";
import { ListTeacher } from "./lists.js";
import { $, $$, counted, documentUrl, fill, get, h, initialState, isWriter, onKey, post, toast } from "./page.js";
import { Screen } from "./screen.js";
import { TieTeacher, relatePeople } from "./ties.js";

const skipped = new Set();
const effect = h("p", { class: "effect", role: "status" });
const counts = h("p", { class: "counts" });
const standing = h("p", { class: "standing" });
const misfits = h("p", { class: "misfits" });
const people = h("button", { class: "link writes", onclick: () => app.keys.p() }, "Join, part or move people");
const voice = h("p", { class: "unseen", role: "status" });
let isBusy = false;

const app = {
  state: initialState(),
  screen: new Screen($("#viewer"), { onTurn: turn, onSelect: select }),
  get question() {
    return (isWriter && this.state.questions.find((question) => !skipped.has(question.start))) || null;
  },
  draw,
  /** Whether the form may be emptied: it has nothing unsaved, or the user lets that go. */
  mayLeave: () => !teacher.draft?.changed || confirm("Your changes to this record are not saved. Drop them?"),
  answer: (body) =>
    exchange((query) =>
      post(`${documentUrl}answers?${query}`, new Blob([JSON.stringify(body)], { type: "application/json" })),
    ),
  send: (path, fields, onError) => exchange((query) => post(`${documentUrl}${path}?${query}`, fields), onError),
  keys: {
    p: () => isWriter && app.state.standing && app.mayLeave() && relatePeople(app),
    s() {
      if (!app.mayLeave()) return;
      if (app.question) skipped.add(app.question.start);
      askAgain();
    },
    z: () => isWriter && app.mayLeave() && app.send("undo"),
    y: () => isWriter && app.mayLeave() && app.send("redo"),
    Escape: () => app.mayLeave() && askAgain(),
    "[": () => app.screen.turn(-1),
    "]": () => app.screen.turn(1),
    "?": () => (app.screen.focus(), $("#keys").showModal()),
  },
};
const teacher = new (app.state.form.lines ? LineTeacher : ListTeacher)(app);
const ties = new TieTeacher(app);
const shown = () => (ties.question ? ties : teacher);
const askAgain = () => exchange((query) => get(`${documentUrl}state?${query}`));
const report = (error) => toast(error.message, { failed: true });

/** To select words on the page is to leave a question on a tie for the record that has them. */
function select(span, done) {
  if (ties.question && !done) return;
  ties.ask(null);
  teacher.select(span, done);
}

/** One request at a time, so that a key pressed twice does not answer a question that has not been seen. */
async function load(send, then, onError = report) {
  if (isBusy) return false;
  let isDone = false;
  isBusy = true;
  $("main").ariaBusy = "true";
  document.body.classList.add("busy");
  try {
    const before = app.state;
    app.state = await send();
    app.screen.show(app.state.screen);
    then(before);
    isDone = true;
  } catch (error) {
    onError(error);
  }
  isBusy = false;
  $("main").ariaBusy = null;
  document.body.classList.remove("busy");
  return isDone;
}

function exchange(send, onError) {
  const query = new URLSearchParams([
    ["stay", app.state.screen.start],
    ...[...skipped].map((start) => ["skip", start]),
  ]);
  return load(
    () => send(query),
    (before) => {
      const { message, doubtful } = app.state;
      const change = doubtful - before.doubtful;
      fill(effect, message, message && change !== 0 && ` Doubtful: ${before.doubtful}\u00a0→\u00a0${doubtful}.`);
      history.replaceState(null, "", location.pathname);
      ask();
    },
    onError,
  );
}

function turn(index) {
  return load(
    () => get(`${documentUrl}state?screen=${index}`),
    () => {
      if (!teacher.draft?.changed && !teacher.draft?.isNew) teacher.ask(null);
      draw();
      app.screen.focus();
    },
  );
}

function ask() {
  app.screen.deselect(app.question);
  ties.ask(app.question);
  if (app.question?.wording) teacher.draft = null;
  else teacher.ask(app.question);
  draw();
  $("#panel").scrollTo(0, 0);
  const filled = $(".blank.asked");
  if (filled?.getBoundingClientRect().bottom > $("#panel").getBoundingClientRect().bottom)
    filled.scrollIntoView({ block: "end" });
  app.screen.reveal();
  app.screen.focus();
}

function showAt(start, startsRecord = false) {
  const span = { start, end: start + 1 };
  app.screen.deselect(span);
  ties.ask(null);
  if (startsRecord && teacher.startRecord) teacher.startRecord();
  else teacher.open(span);
  draw();
  app.screen.reveal(span);
  app.screen.focus();
}

/** The next after the record in the form, and after the last the first again. */
function showMisfit() {
  const start = app.state.misfits.find((at) => at >= teacher.draft?.extent?.end) ?? app.state.misfits[0];
  if (app.mayLeave())
    load(
      () => get(`${documentUrl}state?at=${start}`),
      () => showAt(start),
    );
}

function draw() {
  const { records, questions, doubtful, form } = app.state;
  const count = (number, one, many) =>
    h("span", {}, h("b", {}, number.toLocaleString("en")), " ", number === 1 ? one : many);
  fill(
    counts,
    form.lines ? count(records, "publication", "publications") : count(records, "record", "records"),
    count(doubtful, "doubtful value", "doubtful values"),
    count(questions.length, "question left", "questions left"),
  );
  const { length } = app.state.misfits;
  const leftOut = `${counted(length, "value")} ${length === 1 ? "does" : "do"} not fit the form: left out. `;
  fill(misfits, length > 0 && [leftOut, h("button", { class: "link", onclick: showMisfit }, "Show")]);
  fill(standing, app.state.standing && [app.state.standing, " ", people]);
  const focused = document.activeElement.dataset.id;
  fill($("#panel"), shown().panel);
  $$("#panel [data-id]")
    .find((element) => element.dataset.id === focused)
    ?.focus();
  if (voice.textContent !== $("#prompt").innerText) fill(voice, $("#prompt").innerText);
  app.screen.mark(shown().marks);
}

onKey((key, event) => {
  const inForm = event.target.closest("#panel");
  if (inForm && (key === "ArrowDown" || key === "ArrowUp")) {
    const controls = $$("#panel :is(.blank, .link, .classes button)");
    controls[controls.indexOf(event.target) + (key === "ArrowDown" ? 1 : -1)]?.focus();
  } else if (key.startsWith("Arrow")) {
    app.screen.focus();
    app.screen.move(key, event.shiftKey);
  } else if (key === " " && app.screen.selection) {
    select(app.screen.selection, true);
  } else {
    const act = (isWriter && shown().keys[key]) || app.keys[key];
    if (!isBusy) act?.();
    return act;
  }
  return true;
});

addEventListener("beforeunload", (event) => teacher.draft?.changed && !isBusy && event.preventDefault());
$("#undo").onclick = app.keys.z;
$("#redo").onclick = app.keys.y;
$("#show-keys").onclick = app.keys["?"];
$("#add-record").onclick = () => (ties.ask(null), teacher.keys.n());
$("#add-record").hidden = app.state.form.lines;
fill($("#progress"), counts, misfits, standing, effect, voice);
app.screen.show(app.state.screen);

const asked = new URLSearchParams(location.search);
if (asked.has("at")) showAt(Number(asked.get("at")), asked.has("new"));
else ask();
