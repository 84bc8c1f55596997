// The tree: a yes or no to two passages side by side, and the dialog that joins, parts and moves people by name.

import { colourOf } from "./form.js";
import { $, $$, documentUrl, fill, get, h, onSubmit, toast } from "./page.js";
import { head, keyButton } from "./panel.js";
import { Screen } from "./screen.js";

const SIDES = { same: ["This", "That"], parent: ["The child", "The parent"] };
const TYPING_PAUSE = 250;

/** Takes the place of the form while a worded question is asked. */
export class TieTeacher {
  question = null;

  /** `app` is as for `ListTeacher`, with `send(path, fields)`. */
  constructor(app) {
    this.app = app;
    this.beside = new Screen($("#beside"), { onTurn: (index) => this.#turn(index) });
  }

  ask(question) {
    const { beside, screen } = this.app.state;
    const [start, end] = question?.other ?? [];
    this.question = question?.wording && beside ? question : null;
    $("#beside").hidden = !this.question;
    if (!this.question) return;
    this.about = beside.about;
    this.other = { start, end };
    this.#show(beside.screen ?? screen);
    this.beside.reveal();
  }

  #show(screen) {
    this.beside.show(screen);
    this.beside.mark(this.#marksOn(screen, this.other));
  }

  async #turn(index) {
    await get(`${documentUrl}state?screen=${index}`).then(
      (state) => this.#show(state.screen),
      (error) => toast(error.message, { failed: true }),
    );
  }

  #marksOn(screen, asked) {
    const fields = screen.records.flatMap((record) => record.fields).filter((field) => !field.inferred);
    const { form } = this.app.state;
    return { fields: fields.map((field) => ({ ...field, ...colourOf(form, field.path, field.label) })), asked };
  }

  get marks() {
    return this.#marksOn(this.app.state.screen, this.question);
  }

  #answer(answer) {
    const { kind, start, other } = this.question;
    return this.app.send("decisions", { kind, start, other: other[0], answer });
  }

  get keys() {
    return { 1: () => this.#answer("yes"), 2: () => this.#answer("no") };
  }

  get panel() {
    const { question, keys } = this;
    const [, title, stake] = question.wording.match(/^(.*\?) (.*)$/s);
    const buttons = [keyButton("Yes", "1", keys), keyButton("No", "2", keys), keyButton("Skip", "s", this.app.keys)];
    const isStacked = $("#beside").offsetTop > $("#viewer").offsetTop;
    const places = isStacked ? ["above", "below"] : ["on the left", "on the right"];
    const sides = SIDES[question.kind]?.map((side, at) =>
      h("p", {}, h("b", {}, `${side}, ${places[at]}: `), this.about[at] || "no fact is sure yet"),
    );
    return [head(title, h("p", { class: "stake" }, stake), null, buttons), sides ?? this.#dateForm()];
  }

  #dateForm() {
    const input = h("input", { required: true, autocomplete: "off", "data-id": "date" });
    const onsubmit = (event) => (event.preventDefault(), this.#answer(input.value));
    return h("form", { onsubmit }, h("label", {}, "Or the right date", input), h("button", {}, "Save the date"));
  }
}

function findAsTyped(fieldset) {
  const [input, list] = [$("input[type=search]", fieldset), $(".found", fieldset)];
  const option = ({ name, span, about, printed }) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name: fieldset.dataset.side, value: span[0], required: true }),
      h("b", {}, name),
      h("small", {}, about),
      h("small", {}, h("q", {}, printed)),
    );
  const find = async (words) => {
    const { people, more } = await get(`${documentUrl}people?${new URLSearchParams({ words })}`);
    if (words !== input.value) return;
    const note = more ? `${more} more: add a surname or a year.` : !people.length && "Nobody is called that.";
    fill(list, people.map(option), note && h("p", { class: "quiet" }, note));
    if (people.length === 1) $("input", list).checked = true;
  };
  let pause;
  input.oninput = () => {
    fill(list);
    clearTimeout(pause);
    if (input.value.trim())
      pause = setTimeout(() => find(input.value).catch((error) => fill(list, error.message)), TYPING_PAUSE);
  };
}

export function relatePeople(app) {
  const [dialog, form] = [$("#relate"), $("#relate form")];
  form.reset();
  $$(".found, .error", form).forEach((part) => fill(part));
  $$("fieldset", form).forEach(findAsTyped);
  onSubmit(form, async (fields) => {
    if (!(fields.has("one") && fields.has("other"))) throw new Error("Choose a person on each side.");
    if (await app.send("ties", fields, (error) => fill($(".error", form), error.message))) dialog.close();
  });
  dialog.showModal();
}
