// The page that a fact was read from, with its words marked.

import { $, initialState } from "./page.js";
import { Screen } from "./screen.js";

const { screen, start, end } = initialState();
const view = new Screen($("#viewer"), {
  onTurn(index) {
    const url = new URL(location);
    url.searchParams.set("screen", index);
    location.replace(url);
  },
});
view.show(screen);
view.mark({ fields: [], asked: { start, end } });
view.reveal();
