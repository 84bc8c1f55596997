// The pieces of the panel that lists and journals share.

import { counted, documentUrl, h, isWriter, shortened } from "./page.js";

const KEY_NAMES = { Enter: "⏎", Escape: "Esc" };

export function keyButton(text, key, keys, kind = null, disabled = false) {
  const hint = h("kbd", { "aria-hidden": "true" }, KEY_NAMES[key] ?? key.toUpperCase());
  return h("button", { class: kind, disabled, "aria-keyshortcuts": key, onclick: () => keys[key]() }, text, hint);
}

export const quotation = (words, label) =>
  h("blockquote", { class: "asked" }, shortened(words, 110), label && h("small", {}, "is ", h("b", {}, label)));

export const head = (title, quoted, hint, ...rows) =>
  h(
    "div",
    { class: "head" },
    h("div", { id: "prompt" }, h("h2", {}, title), quoted, h("p", { class: "quiet writes" }, hint)),
    rows.map((buttons) => buttons && h("div", { class: "buttons writes" }, buttons)),
  );

/** What is shown when neither a question nor a record is. */
export function ending(app, hint) {
  const left = app.state.questions.length;
  if (app.question)
    return head(`${counted(left, "question")} left`, null, hint, [
      keyButton("Back to the question", "Escape", app.keys, "primary"),
    ]);
  const title = !isWriter ? "What was read" : left ? `${counted(left, "question")} skipped` : "No questions left";
  return [
    h("div", { id: "prompt" }, h("h2", {}, title), h("p", { class: "quiet" }, hint)),
    h(
      "div",
      { class: "buttons" },
      h("a", { class: "button primary", href: `${documentUrl}review` }, "Review the records"),
      isWriter && left > 0 && h("a", { class: "button", href: `${documentUrl}teach` }, "Ask them again"),
    ),
  ];
}
