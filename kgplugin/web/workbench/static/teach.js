// The page beside the form: ask, send the answer, and show what it changed.

import { LineTeacher } from "./lines.js";
import { ListTeacher } from "./lists.js";
import { $, $$, documentUrl, fill, get, h, initialState, isWriter, onKey, post, toast } from "./page.js";
import { Sheet } from "./sheet.js";

const skipped = new Set();
const effect = h("p", { class: "effect", role: "status" });
const counts = h("p", { class: "counts" });
const voice = h("p", { class: "unseen", role: "status" });
let isBusy = false;

const bench = {
  state: initialState(),
  sheet: new Sheet($("#viewer"), { onTurn: turn, onSelect: (span, done) => teacher.select(span, done) }),
  get question() {
    return (isWriter && this.state.questions.find((question) => !skipped.has(question.start))) || null;
  },
  draw,
  answer: (body) =>
    exchange((query) =>
      post(`${documentUrl}answers?${query}`, new Blob([JSON.stringify(body)], { type: "application/json" })),
    ),
  keys: {
    s() {
      if (bench.question) skipped.add(bench.question.start);
      return bench.keys.Escape();
    },
    z: () => isWriter && exchange((query) => post(`${documentUrl}undo?${query}`)),
    y: () => isWriter && exchange((query) => post(`${documentUrl}redo?${query}`)),
    Escape: () => exchange((query) => get(`${documentUrl}state?${query}`)),
    "[": () => bench.sheet.turn(-1),
    "]": () => bench.sheet.turn(1),
    "?": () => (bench.sheet.focus(), $("#keys").showModal()),
  },
};
const teacher = new (bench.state.form.lines ? LineTeacher : ListTeacher)(bench);

/** One request at a time, so that a key pressed twice does not answer a question that has not been seen. */
async function load(send, then) {
  if (isBusy) return;
  isBusy = true;
  $("main").ariaBusy = "true";
  document.body.classList.add("busy");
  try {
    const before = bench.state;
    bench.state = await send();
    bench.sheet.show(bench.state.sheet);
    then(before);
  } catch (error) {
    toast(error.message, { failed: true });
  }
  isBusy = false;
  $("main").ariaBusy = null;
  document.body.classList.remove("busy");
}

function exchange(send) {
  const query = new URLSearchParams([
    ["stay", bench.state.sheet.start],
    ...[...skipped].map((start) => ["skip", start]),
  ]);
  return load(
    () => send(query),
    (before) => {
      const { message, doubtful } = bench.state;
      const change = doubtful - before.doubtful;
      fill(effect, message, message && change !== 0 && ` Doubtful: ${before.doubtful}\u00a0→\u00a0${doubtful}.`);
      history.replaceState(null, "", location.pathname);
      ask();
    },
  );
}

function turn(index) {
  return load(
    () => get(`${documentUrl}state?sheet=${index}`),
    () => {
      if (!teacher.draft?.changed && !teacher.draft?.isNew) teacher.ask(null);
      draw();
      bench.sheet.focus();
    },
  );
}

function ask() {
  bench.sheet.deselect(bench.question);
  teacher.ask(bench.question);
  draw();
  $("#panel").scrollTo(0, 0);
  const filled = $(".blank.asked");
  if (filled?.getBoundingClientRect().bottom > $("#panel").getBoundingClientRect().bottom)
    filled.scrollIntoView({ block: "end" });
  bench.sheet.reveal();
  bench.sheet.focus();
}

function draw() {
  const { records, questions, doubtful, form } = bench.state;
  const count = (number, one, many) =>
    h("span", {}, h("b", {}, number.toLocaleString("en")), " ", number === 1 ? one : many);
  fill(
    counts,
    form.lines ? count(records, "publication", "publications") : count(records, "record", "records"),
    count(doubtful, "doubtful value", "doubtful values"),
    count(questions.length, "question left", "questions left"),
  );
  const focused = document.activeElement.dataset.id;
  fill($("#panel"), teacher.panel);
  $$("#panel [data-id]")
    .find((element) => element.dataset.id === focused)
    ?.focus();
  if (voice.textContent !== $("#prompt").innerText) fill(voice, $("#prompt").innerText);
  bench.sheet.mark(teacher.marks);
}

onKey((key, event) => {
  const inForm = event.target.closest("#panel");
  if (inForm && (key === "ArrowDown" || key === "ArrowUp")) {
    const controls = $$("#panel :is(.blank, .link, .classes button)");
    controls[controls.indexOf(event.target) + (key === "ArrowDown" ? 1 : -1)]?.focus();
  } else if (key.startsWith("Arrow")) {
    bench.sheet.focus();
    bench.sheet.move(key, event.shiftKey);
  } else if (key === " " && bench.sheet.selection) {
    teacher.select(bench.sheet.selection, true);
  } else {
    const act = (isWriter && teacher.keys[key]) || bench.keys[key];
    if (!isBusy) act?.();
    return act;
  }
  return true;
});

addEventListener("beforeunload", (event) => teacher.draft?.changed && !isBusy && event.preventDefault());
$("#undo").onclick = bench.keys.z;
$("#redo").onclick = bench.keys.y;
$("#show-keys").onclick = bench.keys["?"];
$("#add-record").onclick = () => teacher.keys.n();
$("#add-record").hidden = bench.state.form.lines;
fill($("#progress"), counts, effect, voice);
bench.sheet.show(bench.state.sheet);

const asked = new URLSearchParams(location.search);
if (asked.has("at")) {
  const span = { start: Number(asked.get("at")), end: Number(asked.get("at")) + 1 };
  bench.sheet.deselect(span);
  if (asked.has("new") && teacher.startRecord) teacher.startRecord();
  else teacher.open(span);
  draw();
  bench.sheet.reveal(span);
  bench.sheet.focus();
} else {
  ask();
}
