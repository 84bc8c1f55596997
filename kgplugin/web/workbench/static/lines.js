// Teaching a journal: each line has a class, and an answer gives some lines another.

import { overlap } from "./form.js";
import { h } from "./page.js";
import { ending, head, keyButton, quotation } from "./panel.js";

const CLASSES = [
  ["ititle", "Title", "First line of a top heading: the body that publishes", 0],
  ["title", "Title, continued", "", 0],
  ["isubtitle", "Subtitle", "First line of a lower heading: the unit, or the kind of act", 2],
  ["subtitle", "Subtitle, continued", "", 2],
  ["iprocess", "Publication", "First line of a case, act or notice", 3],
  ["process", "Publication, continued", "", "none"],
  ["notebook", "Section", "The name of the journal’s section", 4],
  ["city", "City", "The city or district of the headings that follow", 6],
  ["nil", "Not content", "A running head, page number, masthead or contents", 10],
].map(([name, label, help, colour]) => ({ name, label, help, colour }));
const classOf = (name) => CLASSES.find((known) => known.name === name) ?? CLASSES.at(-1);

export class LineTeacher {
  #span = null;
  #question = null;

  constructor(app) {
    this.app = app;
  }

  get #lines() {
    return this.#span ? this.app.state.screen.lines.filter((line) => overlap(line, this.#span)) : [];
  }

  ask(question) {
    this.#span = this.#question = question;
  }

  open(span) {
    [this.#span, this.#question] = [span, null];
  }

  select(span) {
    this.open(span);
    this.app.draw();
  }

  /** Of several lines, only the first opens the block. */
  #give(name) {
    const records = this.#lines.map(({ start, end, kind }, at) => ({
      start,
      end,
      kind: name ? (at ? name.replace(/^i/, "") : name) : kind,
    }));
    if (records.length) this.app.answer({ records, within: [records[0].start, records.at(-1).end] });
  }

  get keys() {
    return {
      Enter: () => this.#give(),
      ...Object.fromEntries(CLASSES.map(({ name }, at) => [at + 1, () => this.#give(name)])),
    };
  }

  get marks() {
    const asked = new Set(this.app.state.questions.map((question) => question.start));
    const fields = this.app.state.screen.lines.map((line) => {
      const { label, colour } = classOf(line.kind);
      return {
        ...line,
        colour,
        label,
        legend: label,
        tag: label.replace(/.*, continued/, "⋮"),
        doubtful: asked.has(line.start),
      };
    });
    const lines = this.#lines;
    return { fields, asked: lines.length ? { start: lines[0].start, end: lines.at(-1).end } : null };
  }

  get panel() {
    const [lines, { keys }] = [this.#lines, this];
    if (!lines.length) return ending(this.app, "Choose any line on the page to change its class.");
    const [first, reach] = [lines[0], this.#question?.reach];
    const button = ({ name, label, help, colour }, at) =>
      h(
        "button",
        { "aria-pressed": String(name === first.kind), "data-id": name, onclick: keys[at + 1] },
        h("kbd", {}, at + 1),
        h("span", { class: `swatch colour-${colour}` }, label),
        help && h("small", {}, help),
      );
    const title = this.#question ? "Is this right?" : lines.length > 1 ? `These ${lines.length} lines` : "This line";
    const hint = ["If it is something else, choose that below.", reach > 1 && ` ${reach} lines are like it.`];
    const buttons = [
      keyButton("Yes", "Enter", keys, "primary"),
      this.#question
        ? keyButton("Skip", "s", this.app.keys)
        : keyButton("Cancel", "Escape", this.app.keys, "plain"),
    ];
    return [
      head(title, quotation(this.app.screen.textOf(first), classOf(first.kind).label), hint, buttons),
      h("div", { class: "classes writes", role: "group", "aria-label": "Classes" }, CLASSES.map(button)),
    ];
  }
}
