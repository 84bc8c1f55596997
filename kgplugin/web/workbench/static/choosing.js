// The dialog in which the other record or person of a correction is found.

import { change, report } from "./actions.js";
import { $, fill, get, h } from "./page.js";

/** `search` is the address that finds them, and `correction` the one that is sent the choice as `other`. */
function chooseOther({ question, search, correction, nobody }) {
  const dialog = $("#choose");
  const input = $("input", dialog);
  const choose = (other) => () => {
    dialog.close();
    change(correction, { other }).catch(report);
  };
  input.oninput = async () => {
    const words = input.value;
    fill($(".choices", dialog)); // or a click might land on a choice just as another takes its place
    const found = await get(`${search}&${new URLSearchParams({ words })}`).catch(report);
    const buttons = found?.map((choice) => h("button", { onclick: choose(choice.iri) }, choice.words));
    if (words === input.value) fill($(".choices", dialog), buttons?.length ? buttons : "Nothing has these words.");
  };
  fill($("h2", dialog), question);
  Object.assign($("#nobody"), { hidden: nobody === undefined, onclick: choose("") });
  input.value = "";
  input.oninput();
  dialog.showModal();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-search]");
  if (button) chooseOther(button.dataset);
});
