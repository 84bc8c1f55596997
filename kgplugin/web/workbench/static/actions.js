// A button with data-post changes the store, and the page is then drawn anew. Changes are sent in turn, so the user
// need not wait for one before making the next.

import { $, documentUrl, h, isWriter, post, reach, toast } from "./page.js";

let last = Promise.resolve();
let waiting = 0;

export const reviewer = () => localStorage.getItem("reviewer") ?? "";

/** Resolves when the change is stored, and rejects if it is refused. */
export function change(url, fields = {}) {
  waiting += 1;
  document.body.classList.add("busy");
  const sent = last.then(() => post(url, { by: reviewer(), ...fields }));
  last = sent
    .then(announce, ({ message }) => {
      document.dispatchEvent(new CustomEvent("refused", { detail: { url, message } }));
    })
    .then(async (leaving) => {
      if (waiting === 1 && !leaving) await redraw().catch(report);
      waiting -= 1;
      document.body.classList.toggle("busy", waiting > 0);
    });
  return sent;
}

export const report = (error) => toast(error.message, { failed: true });

/** Z undoes the document's latest step, and Y redoes the one undone last. Returns whether the key is one of those. */
export function historyKey(key) {
  const verb = { z: "undo", y: "redo" }[key];
  return isWriter && verb && change(`${documentUrl}history/${verb}`).catch(report);
}

function announce({ message, reverse, go }) {
  const onclick = () => change(reverse.url).catch(report);
  const button = reverse && h("button", { class: "link", "data-once": true, onclick }, reverse.label);
  if (message) toast(message, { button });
  if (go) location.assign(go);
  return go;
}

export async function redraw() {
  const html = await (await reach(location.href, { headers: { Accept: "text/html" } })).text();
  if (waiting > 1) return;
  $("main").replaceWith($("main", new DOMParser().parseFromString(html, "text/html")));
  document.dispatchEvent(new Event("redrawn"));
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-post]");
  if (!button || button.ariaBusy || (button.dataset.confirm && !confirm(button.dataset.confirm))) return;
  button.ariaBusy = "true";
  change(button.dataset.post).catch((error) => {
    button.ariaBusy = null;
    report(error);
  });
});

addEventListener("beforeunload", (event) => waiting > 1 && event.preventDefault());
