// A record being filled in, and the form that shows it.

import { h } from "./page.js";

const FEW = 5;

export const overlap = (one, other) => one.start < other.end && other.start < one.end;
const unindexed = (path) => path.replace(/\[\d+\]/g, "");
const indexed = (name, index) => (index > 1 ? `${name}[${index}]` : name);

/** The colour of a path, and the name that the legend gives it. */
export function colourOf(shape, path, label = "") {
  const steps = unindexed(path).split(".");
  while (steps.length > 1 && !Object.hasOwn(shape.colours, steps.join("."))) steps.pop();
  const legend = label
    .split(" › ")
    .slice(0, steps.length)
    .map((step) => step.replace(/ \d+$/, ""))
    .join(" › ");
  return { colour: shape.colours[steps.join(".")] ?? 0, legend };
}

export class Draft {
  /** The blank that the next selection fills, with its path and label. */
  active = null;
  changed = false;
  #opened = new Set();

  /** `record` is as it was read, or only has a kind. For a question, `others` are the rest of its record's fields. */
  constructor(record, question = null, others = []) {
    Object.assign(this, { record, question, kind: record.kind, parent: record.parent ?? null });
    this.fields = [...(record.fields ?? []), ...others.map((field) => ({ ...field, context: true }))];
  }

  /** The fields that an answer speaks of. Of what was inferred, that is only the choices that the user has made. */
  get told() {
    return this.fields.filter((field) => !field.context && (!field.inferred || field.choice));
  }

  get isNew() {
    return this.record.start === undefined;
  }

  get extent() {
    const spans = [...this.told.filter((field) => !field.inferred), ...(this.isNew ? [] : [this.record])];
    return spans.length
      ? { start: Math.min(...spans.map((span) => span.start)), end: Math.max(...spans.map((span) => span.end)) }
      : null;
  }

  /** Words belong to one blank, so they leave any other. */
  put(blank, span, text) {
    const stays = (field) => field.path !== blank.path && (field.inferred || !overlap(field, span));
    this.fields = [...this.fields.filter(stays), { ...blank, start: span.start, end: span.end, text }];
    this.changed = true;
  }

  /** Take in another record, with those of its values whose blanks are still empty. */
  join(other) {
    const [start, end] = [Math.min(this.extent.start, other.start), Math.max(this.extent.end, other.end)];
    const isFree = (field) => !field.inferred && !this.fields.some((filled) => filled.path === field.path);
    this.fields = [...this.fields, ...(other.kind === this.kind ? other.fields.filter(isFree) : [])];
    this.record = { ...this.record, start, end };
    this.changed = true;
  }

  remove(removed) {
    this.fields = this.fields.filter((field) => !removed(field));
    this.changed = true;
  }

  toJSON() {
    const span = this.question || !this.isNew ? this.extent : {};
    const fields = this.told.map(({ path, start, end, choice }) => ({
      path,
      choice,
      ...(start === undefined ? this.extent : { start, end }),
    }));
    // A parent that is certain already is not repeated, or the step that gave it could not be undone.
    const tellsParent = !this.question && (this.parent !== this.record.parent || this.record.parent_confidence < 1);
    const record = { ...span, kind: this.kind, fields, parent: tellsParent ? this.parent : null };
    return { records: [record], within: this.question && [span.start, span.end] };
  }

  /** The path and label of the root, and of each blank that holds others. */
  places(shape) {
    const root = shape.kinds.find((kind) => kind.name === this.kind);
    const places = [["", root.label]];
    const seen = new Set([root.form]);
    const visit = (form, path, label) => {
      for (const blank of shape.forms[form].filter((inner) => inner.form !== null && !seen.has(inner.form))) {
        seen.add(blank.form);
        places.push([path + blank.name, label + blank.label]);
        visit(blank.form, `${path}${blank.name}.`, `${label}${blank.label} › `);
      }
    };
    visit(root.form, "", "");
    return places;
  }

  /** `on` has `choose(blank)`, `changed()` and `cited()`, which gives the words that a choice follows from. */
  draw(shape, on) {
    const under = (path) => this.fields.filter((field) => field.path === path || field.path.startsWith(`${path}.`));
    const opener = (key, text) =>
      h(
        "button",
        { class: "link", "data-id": `open ${key}`, onclick: () => (this.#opened.add(key), on.changed()) },
        text,
      );

    const cell = (path, label, hint, field) => {
      const kinds = field ? ["filled", ...["doubtful", "misfit", "inferred", "context"].filter((name) => field[name])] : [];
      if (field && this.question && !field.context) kinds.push("asked");
      const isActive = this.active?.path === path;
      const empty = () => (this.remove((other) => other === field), on.changed());
      const removable = field && !field.inferred && !field.context;
      const attributes = {
        class: `blank ${kinds.join(" ")} colour-${colourOf(shape, path).colour}`,
        "data-id": path,
        "aria-pressed": String(isActive),
        "aria-label": `${label}: ${field ? field.text + (field.doubtful ? ", doubtful" : "") : "empty"}`,
        title: field?.inferred ? "Inferred from other words" : field?.text,
        onclick: () => on.choose({ path, label }),
        onkeydown: (event) => removable && ["Delete", "Backspace"].includes(event.key) && empty(),
      };
      const button = h("button", attributes, field ? field.text : isActive ? "Select its words…" : hint);
      button.blank = { path, label };
      const cross =
        removable && h("button", { class: "icon", tabindex: -1, "aria-label": `Empty ${label}`, onclick: empty }, "×");
      return h("span", { class: "cell" }, button, cross);
    };

    const choices = (blank, path, label) =>
      blank.choices.map((choice) => {
        const isChosen = (field) =>
          unindexed(field.path) === unindexed(path) && (field.choice ?? field.value) === choice;
        const checked = under(path).some(isChosen);
        const onclick = () => {
          this.remove((field) => field.path === path && (blank.most === 1 || isChosen(field)));
          if (!checked) this.fields.push({ path, label, choice, text: choice, inferred: true, ...on.cited() });
          on.changed();
        };
        const type = blank.most === 1 ? "radio" : "checkbox";
        return h(
          "label",
          { class: "check" },
          h("input", { type, name: path, checked, "data-id": `${path} ${choice}`, onclick }),
          choice,
        );
      });

    const cells = (blank, path, label, hint = "") => {
      if (blank.choices.length) return choices(blank, path, label);
      const fields = under(path);
      return (fields.length ? fields : [null]).map((field) => cell(path, label, hint, field));
    };

    const row = (blank, path, label, name, content) =>
      h(
        "div",
        { class: "row", role: "group", "aria-label": label, title: blank.description || null },
        h("span", { class: `swatch colour-${colourOf(shape, path).colour}` }, name),
        h("span", { class: "cells" }, content),
      );

    const instance = (blank, path, label, name, forms) => {
      if (blank.form === null) return row(blank, path, label, name, cells(blank, path, label));
      const inner = shape.forms[blank.form];
      if (blank.is_group && inner.length <= 2 && inner.every((part) => part.form === null && part.most === 1)) {
        return row(
          blank,
          path,
          label,
          name,
          inner.map((part) => cells(part, `${path}.${part.name}`, `${label} › ${part.label}`, part.label)),
        );
      }
      return h(
        "fieldset",
        { class: "nested" },
        h("legend", {}, name),
        blanks(blank.form, `${path}.`, `${label} › `, forms),
      );
    };

    // A long form inside another shows its name and what is filled in. One that holds itself opens on request.
    const blanks = (form, prefix, heading, above) => {
      const all = shape.forms[form];
      const isBrief = prefix && all.length > FEW && !this.#opened.has(`${prefix}*`);
      const main = all.find((blank) => blank.name === "Name") ?? all[0];
      const [drawn, adders] = [[], []];
      for (const blank of all) {
        const path = prefix + blank.name;
        const indexes = this.fields
          .filter((field) => field.path.startsWith(`${path}[`))
          .map((field) => parseInt(field.path.slice(path.length + 1), 10));
        let count = Math.max(under(path).length ? 1 : 0, ...indexes);
        if (isBrief && !count && blank !== main) continue;
        const isShut = blank.form !== null && !blank.is_group && (above.includes(form) || (prefix && all.length > FEW));
        count = Math.max(count, isShut ? 0 : 1);
        while (this.#opened.has(indexed(path, count + 1))) count += 1;
        for (let index = 1; index <= count; index += 1) {
          const name = index > 1 ? `${blank.label} ${index}` : blank.label;
          drawn.push(instance(blank, indexed(path, index), heading + name, name, [...above, form]));
        }
        const isFull = !count || under(indexed(path, count)).length;
        if (isFull && count < (blank.most ?? Infinity) && !blank.choices.length) {
          adders.push(opener(indexed(path, count + 1), `+ ${count ? "Another" : "Add"} ${blank.label.toLowerCase()}`));
        }
      }
      if (isBrief) adders.push(opener(`${prefix}*`, "More blanks…"));
      return [drawn, adders.length > 0 && h("div", { class: "adders" }, adders)];
    };

    return blanks(shape.kinds.find((kind) => kind.name === this.kind).form, "", "", []);
  }
}
