// Teaching a list: a question or a record in the form, and what a selection on the page does to it.

import { askForBlank, askForKind } from "./blanks.js";
import { Draft, overlap, colourOf } from "./form.js";
import { $, $$, h, isWriter, post, shortened } from "./page.js";
import { ending, head, keyButton, quotation } from "./panel.js";

export class ListTeacher {
  draft = null;

  /** `app` has the `state`, the `screen`, the next `question`, its own `keys`, `draw()` and `answer(body)`. */
  constructor(app) {
    this.app = app;
  }

  get #shape() {
    return this.app.state.form;
  }

  #recordAt(span) {
    return this.app.state.screen.records.find((record) => overlap(record, span));
  }

  ask(question) {
    this.draft = null;
    if (question) {
      const guess = question.guess ?? { kind: this.#shape.kinds[0].name, start: question.start, end: question.end };
      const others = this.#recordAt(question)?.fields.filter((field) => field.inferred || !overlap(field, question));
      this.draft = new Draft(guess, question, others);
    } else if (isWriter && !this.app.state.values) {
      this.startRecord();
    }
  }

  open(span) {
    const record = this.#recordAt(span);
    this.draft = record ? new Draft(record) : isWriter ? this.#newDraft() : null;
  }

  #newDraft() {
    return new Draft({ kind: this.app.state.screen.records.at(-1)?.kind ?? this.#shape.kinds[0].name });
  }

  startRecord() {
    this.draft = this.#newDraft();
    const blanks = this.#shape.forms[this.#shape.kinds.find((kind) => kind.name === this.draft.kind).form];
    const values = blanks.filter((blank) => blank.form === null && !blank.choices.length);
    const first = (this.app.state.values && values.find((blank) => blank.name === "Name")) || values[0];
    this.draft.active = first && !this.app.screen.selection ? { path: first.name, label: first.label } : null;
  }

  /** The whole record of the question, with what has been changed in the answer so far. */
  #openWhole() {
    const { question, told, changed, kind, active } = this.draft;
    this.open(question);
    if (!changed) return;
    this.draft.remove((field) => !field.inferred && overlap(field, question));
    this.draft.remove((field) => told.some((answered) => answered.path === field.path));
    Object.assign(this.draft, { kind, active, fields: [...this.draft.fields, ...told] });
  }

  /** The other records that the one in the form would swallow, if it took the selected words. */
  get #crossed() {
    const [span, extent] = [this.app.screen.selection, this.draft?.extent];
    if (!span || !extent) return [];
    const reach = { start: Math.min(span.start, extent.start), end: Math.max(span.end, extent.end) };
    return this.app.state.screen.records.filter((record) => overlap(record, reach) && !overlap(record, extent));
  }

  select(span, done) {
    const { draft } = this;
    if (draft?.active && done && !this.#crossed.length) return this.#fill(draft.active);
    const stays = draft && (draft.active || draft.changed || (draft.extent && overlap(draft.extent, span)));
    if (!stays && !(draft?.isNew && !this.#recordAt(span))) {
      this.open(span);
      // A click on a value only opens its record.
      const isValue = this.draft?.told.some((field) => field.start <= span.start && span.end <= field.end);
      if (done && isValue && this.app.screen.within(span).length === 1) this.app.screen.deselect();
    }
    this.app.draw();
  }

  /** With nothing selected, a blank gets the words that are asked about. */
  #words() {
    const question = this.draft.question;
    const fields = this.draft.told.filter((field) => !field.inferred);
    return this.app.screen.selection ?? (question && fields.length <= 1 ? (fields[0] ?? question) : null);
  }

  #choose(blank) {
    if (this.#words() && !this.#crossed.length) return this.#fill(blank);
    this.draft.active = this.draft.active?.path === blank.path ? null : blank;
    this.app.draw();
    this.app.screen.focus();
  }

  #fill(blank) {
    const { screen } = this.app;
    const span = this.#words();
    const next = $$(".blank").map((cell) => cell.blank);
    if (this.draft.question && !overlap(this.draft.extent, span)) this.#openWhole();
    const goesOn = this.draft.isNew && this.draft.active;
    this.draft.put(blank, span, screen.textOf(span));
    const later = next.slice(next.findIndex((other) => other.path === blank.path) + 1);
    this.draft.active =
      (goesOn && later.find((other) => !this.draft.fields.some((field) => field.path === other.path))) || null;
    screen.deselect();
    this.app.draw();
    screen.focus();
  }

  #addBlank() {
    const add = async (url, fields) => {
      const { form, path, label } = await post(url, fields);
      this.app.state.form = form;
      const takesWords = !["choice", "role", "blanks"].includes(fields.takes);
      if (takesWords && this.#words() && !this.#crossed.length) return this.#fill({ path, label });
      if (takesWords && !this.draft.active) this.draft.active = { path, label };
      this.app.draw();
    };
    this.app.screen.focus(); // a dialog gives the focus back to where it was
    askForBlank(this.draft.kind, this.draft.places(this.#shape), add, this.app.screen.textOf(this.#words()));
  }

  #addKind() {
    this.app.screen.focus();
    askForKind(async (url, fields) => {
      const { form, kind } = await post(url, fields);
      this.app.state.form = form;
      this.#setKind(kind);
    });
  }

  #setKind(kind) {
    const { form } = this.#shape.kinds.find((known) => known.name === kind);
    const names = this.#shape.forms[form].map((blank) => blank.name);
    this.draft.remove((field) => !names.includes(field.path.split(/[.[]/)[0]));
    Object.assign(this.draft, { kind, active: null });
    this.app.draw();
  }

  #save() {
    const { draft } = this;
    if (draft.question && !draft.question.guess && !draft.changed) return this.#noRecord();
    if (draft.extent) this.app.answer(draft);
  }

  #noRecord() {
    const { question, extent } = this.draft;
    const { start, end } = question ? (this.#recordAt(question) ?? question) : extent;
    this.app.answer({ records: [], within: [start, end] });
  }

  /** What each key does now. */
  get keys() {
    const redrawn = (work) => () => (work(), this.app.draw());
    const keys = { n: redrawn(() => this.app.mayLeave() && this.startRecord()) };
    if (!this.draft) return keys;
    Object.assign(keys, { Enter: () => this.#save(), b: () => this.#addBlank() });
    keys.f = () => ($(".blank[aria-pressed=true]") ?? $(".blank.asked") ?? $(".blank"))?.focus();
    if (!this.draft.isNew && (!this.draft.question || this.draft.question.guess)) keys.x = () => this.#noRecord();
    if (this.draft.question?.guess) {
      keys.e = redrawn(() => this.#openWhole());
      keys.l = () => (this.draft.remove((field) => !field.context), this.#save());
    }
    return keys;
  }

  get marks() {
    const { draft } = this;
    const replaced = (record) => draft && !draft.question && !draft.isNew && overlap(record, draft.record);
    const read = this.app.state.screen.records
      .filter((record) => !replaced(record))
      .flatMap((record) => record.fields);
    const kept = read.filter((field) => !(draft?.question && overlap(field, draft.question)));
    const fields = [...kept, ...(draft?.told ?? [])].filter((field) => !field.inferred);
    return {
      fields: fields.map((field) => ({ ...field, ...colourOf(this.#shape, field.path, field.label) })),
      asked: draft?.question,
      open: draft?.question ? this.#recordAt(draft.question) : draft?.isNew ? null : draft?.extent,
    };
  }

  get panel() {
    const { draft, keys } = this;
    if (!draft) return ending(this.app, "Choose any record on the page to see it in the form.");
    const on = {
      choose: (blank) => this.#choose(blank),
      changed: () => this.app.draw(),
      cited: () => this.app.screen.selection,
    };
    const form = h(
      "fieldset",
      { disabled: !isWriter, "aria-label": "Blanks" },
      this.#kinds(),
      this.#parents(),
      draft.draw(this.#shape, on),
    );
    const growing = h(
      "div",
      { class: "buttons writes" },
      keyButton("Add a blank", "b", keys),
      h("button", { class: "plain", onclick: () => this.#addKind() }, "Add a kind of record"),
    );
    const top = this.#crossed.length
      ? this.#crossingHead(keys)
      : draft.question
        ? this.#questionHead(keys)
        : this.#recordHead(keys);
    const misfits = draft.told.filter((field) => field.misfit).map((field) => field.misfit);
    return [top, [...new Set(misfits)].map((reason) => h("p", { class: "problem" }, `Left out: ${reason}`)), form, growing];
  }

  /** Only a neighbour can be joined, for a record that the reader has cut in two. */
  #crossingHead(keys) {
    const { app, draft } = this;
    const [span, crossed] = [app.screen.selection, this.#crossed];
    const open = () => app.mayLeave() && (this.open(span), app.draw(), app.screen.focus());
    const join = () => {
      if (draft.question) this.#openWhole();
      this.draft.join(crossed[0]);
      this.select(span, true);
    };
    return head(
      "These words are not in this record",
      quotation(app.screen.textOf(span)),
      "They have not been put in the form.",
      [
        draft.changed && keyButton("Save this record", "Enter", keys, "primary"),
        h("button", { onclick: open }, "Go to that record"),
        crossed.length === 1 && h("button", { onclick: join }, "The two are one record"),
      ],
    );
  }

  #questionHead(keys) {
    const { question, told: fields, changed } = this.draft;
    const words = this.app.screen.textOf(this.app.screen.selection ?? question);
    const [title, accept, hint] = fields.length
      ? [
          changed ? "Is this right now?" : "Is this right?",
          changed ? "Save" : "Yes",
          "If not, choose the right blank below.",
        ]
      : question.guess
        ? ["What is this?", "Leave it out", "Choose its blank below, or add one for it."]
        : ["Is this outside every record?", "Yes", "If not, choose its blank below."];
    const shown = fields.filter((field) => !field.inferred).map((field) => quotation(field.text, field.label));
    const selected = this.app.screen.selection && `Choose the blank for “${shortened(words, 40)}”.`;
    const reach = question.reach > 1 && ` ${question.reach} places are like it.`;
    const first = [
      keyButton(accept, "Enter", keys, "primary"),
      question.guess && fields.length > 0 && keyButton("Leave it out", "l", keys),
      keyButton("Skip", "s", this.app.keys),
    ];
    const further = question.guess && [
      keyButton("Edit the record", "e", keys, "plain"),
      keyButton("Not a record", "x", keys, "plain"),
    ];
    return head(title, shown.length ? shown : quotation(words), selected || [hint, reach], first, further);
  }

  #recordHead(keys) {
    const { draft, app } = this;
    const words = app.screen.selection && shortened(app.screen.textOf(app.screen.selection), 40);
    const hasBlanks = this.#shape.forms[this.#shape.kinds.find((kind) => kind.name === draft.kind).form].length;
    const hint = !hasBlanks
      ? "The form is empty. Add a blank for each thing that the first record says, such as a name or a year."
      : draft.active
        ? ["Select the words for ", h("b", {}, draft.active.label), " on the page, or choose another blank."]
        : words
          ? `Choose the blank for “${words}”.`
          : draft.changed
            ? "Save it, and the reader looks for others like it."
            : "Select words on the page, then choose their blank.";
    const title = !draft.isNew ? "This record" : app.state.values ? "A new record" : "Fill in the first record";
    return head(title, null, isWriter && hint, [
      keyButton("Save", "Enter", keys, "primary", !draft.extent),
      !draft.isNew && keyButton("Not a record", "x", keys),
      app.state.values > 0 && keyButton("Cancel", "Escape", app.keys, "plain"),
    ]);
  }

  #kinds() {
    const option = ({ name, label }) => {
      const attributes = { type: "radio", name: "kind", checked: name === this.draft.kind, "data-id": `kind ${name}` };
      return h("label", { class: "check" }, h("input", { ...attributes, onchange: () => this.#setKind(name) }), label);
    };
    const { kinds } = this.#shape;
    return (
      kinds.length > 1 &&
      h(
        "div",
        { class: "row", role: "radiogroup", "aria-label": "Kind of record" },
        h("span", {}, "Kind"),
        h("span", { class: "cells" }, kinds.map(option)),
      )
    );
  }

  #parents() {
    const { draft } = this;
    const before = this.app.state.screen.records.filter((record) => record.end <= draft.extent?.start).reverse();
    const known = new Map(
      [...before, draft.record].filter((record) => record.under).map((record) => [record.parent, record.under]),
    );
    const options = [...new Map([...known, ...before.map((record) => [record.start, record.opening])])];
    if (draft.question || !options.length) return null;
    const onchange = ({ target }) =>
      Object.assign(draft, { parent: target.value ? Number(target.value) : null, changed: true });
    const select = h(
      "select",
      { "data-id": "parent", onchange },
      !draft.record.under && h("option", { value: "" }, draft.isNew ? "As the reader finds it" : "No other record"),
      options.map(([start, words]) => h("option", { value: start, selected: start === draft.parent }, words)),
    );
    return h("label", { class: "row" }, h("span", {}, "Listed under"), select);
  }
}
