// The table of records: one is current, keys act on it, and the place is kept.

import { change, historyKey, reviewer } from "./actions.js";
import "./choosing.js";
import { $, $$, documentUrl, fill, get, h, isWriter, onKey, onSubmit } from "./page.js";

const CORRECTIONS = `${documentUrl}review/corrections`;
const REST = 1000;
const rows = () => $$(".review tbody tr");
const current = () => $(".review tr[aria-current]");
let keeping;

function keepPlace() {
  const { show, words } = $(".review")?.dataset ?? {};
  if (keeping && show && !words)
    navigator.sendBeacon(`${documentUrl}review/place`, new URLSearchParams({ show, at: current().dataset.start }));
  clearTimeout(keeping);
  keeping = null;
}
addEventListener("pagehide", keepPlace);

function go(row, focus = true) {
  if (!row) return;
  for (const other of rows()) other.ariaCurrent = other === row ? "true" : null;
  if (focus) {
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }
  const place = { ...$(".review").dataset, at: row.dataset.start };
  history.replaceState(null, "", `?${new URLSearchParams(place)}`);
  clearTimeout(keeping);
  keeping = isWriter && setTimeout(keepPlace, REST);
}

function step(by) {
  const ahead = by > 0 ? rows() : rows().reverse();
  const next = ahead.slice(ahead.indexOf(current()) + 1).find((row) => !row.classList.contains("done"));
  go(next);
  return next;
}

async function sayUnderstood(input, kind, path) {
  const { value } = input;
  const asked = `${documentUrl}review/dates?${new URLSearchParams({ kind, path, value })}`;
  const words = await get(asked).then(
    (date) => date && ["Understood as ", h("b", {}, date), "."],
    (error) => (error.status === 400 && value.trim() ? "Not understood as a date: it needs a year." : null),
  );
  if (value === input.value) fill($("#understood"), words);
}

function correctValue(row, { path, label, value, start, end }) {
  const dialog = $("#correct");
  const form = $("form", dialog);
  fill($("h2", dialog), `Correct ${label}`);
  fill($(".evidence", dialog), [...$(".evidence", row).cloneNode(true).children]);
  fill($(".error", form));
  $("#reselect").href = `${documentUrl}teach?at=${row.dataset.start}`;
  form.elements.value.value = value;
  form.elements.value.oninput = () => sayUnderstood(form.elements.value, row.dataset.kind, path);
  form.elements.value.oninput();
  form.elements.by.value = reviewer();
  $("#remove-value").onclick = () => {
    form.elements.value.value = "";
    form.requestSubmit();
  };
  onSubmit(form, async (fields) => {
    localStorage.setItem("reviewer", fields.get("by"));
    await change(CORRECTIONS, { kind: "value", record: row.dataset.iri, path, start, end, value: fields.get("value") });
    dialog.close();
  });
  dialog.showModal();
  form.elements.value.select();
}

/** By the IRI of a record, why the last change to it was not stored. The user may have gone on by then. */
const unsaved = new Map();

function showUnsaved() {
  for (const row of rows()) {
    const message = unsaved.get(row.dataset.iri);
    $(".unsaved", row)?.remove();
    if (!message) continue;
    row.classList.remove("done");
    $(".status", row).after(h("p", { class: "problem unsaved" }, `Not saved: ${message}`));
  }
}

document.addEventListener("refused", ({ detail: { url, message } }) => {
  const record = new URL(url, location).searchParams.get("record");
  if (!record) return;
  unsaved.set(record, message);
  showUnsaved();
  go($(".unsaved")?.closest("tr"));
});

document.addEventListener("click", ({ target }) => {
  const row = target.closest(".review tbody tr");
  if (!row) return;
  go(row, false);
  const data = target.closest("button")?.dataset ?? {};
  if (data.path) correctValue(row, data);
  if (data.post || data.correction) (unsaved.delete(row.dataset.iri), showUnsaved());
  if (data.key === "c" || data.key === "d") {
    row.classList.add("done");
    if (!step(1) && data.key === "d") step(-1);
  }
});
document.addEventListener(
  "focusin",
  ({ target }) => target.matches(".review td :focus-visible") && go(target.closest("tr"), false),
);

// The page was fetched for the place as it was then, and the user may have moved on since.
document.addEventListener("redrawn", () => {
  showUnsaved();
  const at = new URLSearchParams(location.search).get("at");
  go(rows().find((row) => row.dataset.start === at) ?? current(), !$("dialog[open]"));
});

onKey((key) => {
  if (key === "ArrowDown") return step(1) ?? $("a[rel=next]")?.click() ?? true;
  if (key === "ArrowUp") return step(-1) ?? $("a[rel=prev]")?.click() ?? true;
  if (historyKey(key)) return true;
  const control =
    current() && $$("[data-key]", current()).find((button) => button.dataset.key === key && button.checkVisibility());
  control?.click();
  return control;
});

if (current() !== rows()[0]) current()?.scrollIntoView({ block: "center" });
