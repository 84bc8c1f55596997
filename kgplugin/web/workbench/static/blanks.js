// The dialogs in which a form grows and changes.

import { $, documentUrl, fill, h, onSubmit, shortened } from "./page.js";

/** `send(url, fields)` makes the change. */
function ask(id, change, send) {
  const dialog = $(id);
  const form = $("form", dialog);
  form.reset();
  fill($(".error", form));
  onSubmit(form, async (fields) => {
    await send(`${documentUrl}form/${change}`, Object.fromEntries(fields));
    dialog.close();
  });
  dialog.showModal();
  return form;
}

export const askForKind = (send) => ask("#new-kind", "kinds", send);

/** A `blank` that has a name is changed, and else added. `places` has the path and label of each that may hold it. */
function askAbout(title, blank, places, send) {
  const { name, bundled = false, counted = true } = blank;
  const form = ask("#new-blank", name ? "changes" : "blanks", send);
  const { elements } = form;
  fill($("h2", form), title);
  fill($(".primary", form), name ? "Save" : "Add");
  fill(
    elements.path,
    places.map(([path, label]) => h("option", { value: path }, label)),
  );
  elements.path.parentElement.hidden = Boolean(name);
  for (const key of ["kind", "name", "takes", "choices"]) if (key in blank) elements[key].value = blank[key];
  for (const key of ["repeats", "required"]) elements[key].checked = blank[key];
  elements.name.readOnly = bundled;
  $("#bundled").hidden = !bundled;
  elements.options.hidden = !counted;
  // Labels of a value would not fit a blank that holds others, nor the other way round.
  for (const option of elements.takes.options)
    option.disabled = Boolean(name) && (option.value === "blanks") !== (blank.takes === "blanks");
  elements.takes.onchange = () => ($("#choices").hidden = !["choice", "role"].includes(elements.takes.value));
  elements.takes.onchange();
}

export const askForBlank = (kind, places, send, words = "") =>
  askAbout(`Add a blank${words ? ` for “${shortened(words, 30)}”` : ""}`, { kind }, places, send);

export const askForChange = (blank, send) => askAbout(`Change ${blank.name}`, blank, [[blank.path, ""]], send);
