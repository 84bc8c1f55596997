// Fold and unfold the lines of a chart.

import "./choosing.js";

document.addEventListener("click", ({ target }) => {
  if (target.matches("button.fold")) unfold(target, target.getAttribute("aria-expanded") === "false");
  if (!target.dataset.unfold) return;
  for (const button of document.querySelectorAll("button.fold")) {
    unfold(button, target.dataset.unfold === "true" || button.parentNode.matches(".partner"));
  }
});

function unfold(button, open) {
  button.setAttribute("aria-expanded", open);
  button.parentNode.nextElementSibling.hidden = !open;
}
