// The diagram of a form is also where it is edited.

import { change, historyKey } from "./actions.js";
import { askForBlank, askForChange, askForKind } from "./blanks.js";
import { $, onKey } from "./page.js";

document.addEventListener("click", ({ target }) => {
  const { add, kind, addKind, change: blank } = target.dataset;
  if (add !== undefined) askForBlank(kind, [[add, $("b", target.parentElement).textContent]], change);
  if (addKind !== undefined) askForKind(change);
  if (blank) askForChange(JSON.parse(blank), change);
});
onKey(historyKey);
