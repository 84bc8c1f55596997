// One page, as its scan or its text, on which words are marked and selected.
//
// The page is cut into tokens: words, single marks and gaps. Each knows its offsets in code points, as the server
// counts them, so nothing here depends on how JavaScript measures a string.

import { fill, h } from "./page.js";

const TOKEN = /([\p{L}\p{N}\p{M}]+)|[ \n]+|[^]/gu;
const WIDEST_LINE = 64;
const ZOOMS = [1, 1.5, 2.2, 3.2];

function tokensOf(screen) {
  const tokens = [];
  let at = screen.start;
  for (const [text, word] of screen.text.matchAll(TOKEN)) {
    const start = at;
    at += [...text].length;
    tokens.push({ text, start, end: at, isWord: Boolean(word), isGap: /^[ \n]/.test(text) });
  }
  return tokens;
}

/** The scan has a box for each run of tokens between gaps. They share it by their lengths. */
function place(tokens, boxes) {
  const runs = [[]];
  for (const token of tokens) token.isGap ? runs.push([]) : runs.at(-1).push(token);
  runs
    .filter((run) => run.length)
    .forEach((run, index) => {
      const [left, top, right, bottom] = boxes[index] ?? [];
      const weights = run.map((token) => (token.end - token.start) * (token.isWord ? 1 : 0.5));
      const unit = (right - left) / weights.reduce((sum, weight) => sum + weight);
      let x = left;
      if (right > left) run.forEach((token, at) => (token.box = [x, top, (x += unit * weights[at]), bottom]));
    });
  // Words that stand side by side get one height, so that a mark over several is one band.
  let line = [];
  const level = () => {
    const [top, bottom] = [Math.min(...line.map((box) => box[1])), Math.max(...line.map((box) => box[3]))];
    for (const box of line) [box[1], box[3]] = [top - (bottom - top) / 12, bottom + (bottom - top) / 6];
    line = [];
  };
  tokens.forEach((token, at) => {
    const [before, after] = [tokens[at - 1]?.box, tokens[at + 1]?.box];
    if (token.text.includes("\n")) level();
    else if (token.isGap && before && after)
      token.box = [before[2], before[1], Math.max(before[2], after[0]), before[3]];
    if (token.box) line.push(token.box);
  });
  level();
}

/** The width of the printed lines in ems, by which the type is sized so that they do not wrap. */
function measureOf(text, element) {
  const pen = h("canvas").getContext("2d");
  pen.font = `100px ${getComputedStyle(element).fontFamily}`;
  const widest = Math.max(...text.split("\n").map((line) => pen.measureText(line).width / 100));
  return widest > WIDEST_LINE ? "" : Math.max(1, widest * 1.03);
}

export class Screen {
  selection = null;
  #anchor = null;
  #cursor = null;
  #asText = false;
  #zoom = 0;
  #marks = { fields: [] };

  /** Without `onSelect`, the browser's own selection is left alone. `onSelect(span, done)` hears of each move. */
  constructor(viewer, { onTurn, onSelect }) {
    Object.assign(this, { onTurn, onSelect, header: h("header"), legend: h("div", { class: "legend" }) });
    const role = onSelect ? { role: "application", "aria-label": "The page. Arrow keys move over its words." } : {};
    this.element = h("div", { tabindex: 0, ...role });
    this.voice = h("span", { class: "unseen", role: "status" });
    fill(viewer, this.header, h("div", { class: "scroller" }, this.element), this.legend, this.voice);
    if (onSelect) this.#followPointer();
  }

  show(screen) {
    const isSame = this.screen?.start === screen.start;
    this.screen = screen;
    if (isSame) return;
    this.tokens = tokensOf(screen);
    if (screen.scan) place(this.tokens, screen.scan.boxes);
    this.#draw();
    this.element.parentElement.scrollTo(0, 0);
  }

  turn(by) {
    const index = this.screen.index + by;
    if (index >= 0 && index < this.screen.count) this.onTurn(index);
  }

  #draw() {
    const scan = !this.#asText && this.screen.scan;
    const hasLines = this.screen.lines?.length;
    const kinds = ["screen", scan ? "scan" : "text", this.onSelect && "selectable", hasLines && "lines"];
    this.element.className = kinds.filter(Boolean).join(" ");
    this.element.style.width = scan ? `${100 * ZOOMS[this.#zoom]}%` : "";
    const [width, height] = scan ? scan.size : [];
    const image = scan && h("img", { src: scan.url, alt: "The scan of the page", onerror: () => this.#view(true, 0) });
    if (scan) image.style.aspectRatio = width / height;
    fill(this.element, image);
    for (const token of this.tokens) {
      const element = (token.element = h("span", { "data-start": token.start }, token.text));
      element.token = token;
      if (scan && token.box) {
        const [left, top, right, bottom] = token.box.map((value, side) => (100 * value) / (side % 2 ? height : width));
        element.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
      }
      if (!scan || token.box) this.element.append(element);
    }
    this.element.style.setProperty("--measure", scan ? "" : measureOf(this.screen.text, this.element));
    this.#drawHeader(scan);
  }

  #view(asText, zoom) {
    [this.#asText, this.#zoom] = [asText, zoom];
    this.#draw();
    this.mark(this.#marks);
    this.reveal();
    this.focus();
  }

  #drawHeader(scan) {
    const { index, count, label } = this.screen;
    const button = (text, name, disabled, onclick) =>
      h("button", { "aria-label": name, title: name, disabled, onclick }, text);
    const go = (event) => event.target.reportValidity() && this.onTurn(event.target.value - 1);
    const number = h("input", {
      type: "number",
      min: 1,
      max: count,
      value: index + 1,
      "aria-label": "Page",
      onchange: go,
    });
    const zoom = (by) => () => this.#view(false, this.#zoom + by);
    fill(
      this.header,
      count > 1 && [
        button("‹", "Previous page", index === 0, () => this.turn(-1)),
        number,
        `of ${count}`,
        button("›", "Next page", index === count - 1, () => this.turn(1)),
      ],
      h("span", { class: "grow" }, label),
      scan && button("−", "Zoom out", this.#zoom === 0, zoom(-1)),
      scan && button("+", "Zoom in", this.#zoom === ZOOMS.length - 1, zoom(1)),
      this.screen.scan &&
        h("button", { onclick: () => this.#view(!this.#asText, 0) }, scan ? "Show the text" : "Show the scan"),
    );
  }

  within(span) {
    return span ? this.tokens.filter((token) => token.start < span.end && span.start < token.end) : [];
  }

  textOf(span) {
    return this.within(span)
      .map((token) => (token.isGap ? " " : token.text))
      .join("");
  }

  /** `fields` have a span, a colour and a label; `open` is the record in the form, and `asked` the question. */
  mark(marks) {
    this.#marks = marks;
    for (const { element } of this.tokens) {
      element.className = element.title = "";
      delete element.dataset.class;
      element.field = null;
    }
    for (const field of marks.fields) {
      this.within(field).forEach(({ element, text }, at) => {
        if (text.includes("\n")) return;
        element.className = `marked colour-${field.colour}${field.doubtful ? " doubtful" : field.misfit ? " misfit" : ""}`;
        element.title = field.label + (field.doubtful ? " (doubtful)" : field.misfit ? " (does not fit: left out)" : "");
        element.field = field;
        if (field.tag && !at) element.dataset.class = field.tag;
      });
    }
    for (const { element } of this.within(marks.open)) element.classList.add("open");
    this.#ring();
    this.#drawLegend(marks.fields.filter((field) => field.start < this.screen.end && this.screen.start < field.end));
  }

  #ring() {
    for (const { element } of this.tokens) element.classList.remove("asked", "selected", "first", "last");
    for (const [name, span] of [
      ["asked", this.#marks.asked],
      ["selected", this.selection],
    ]) {
      const tokens = this.within(span);
      for (const { element } of tokens) element.classList.add(name);
      tokens[0]?.element.classList.add("first");
      tokens.at(-1)?.element.classList.add("last");
    }
  }

  /** Pointing at a name in the legend leaves only its fields lit, so a colour need not be told from another. */
  #drawLegend(fields) {
    const light = (name) => () => {
      for (const { element } of this.tokens)
        element.classList.toggle("unlit", Boolean(name && element.field && element.field.legend !== name));
    };
    const entries = [...new Map(fields.map((field) => [field.legend, field.colour]))]
      .sort((one, other) => one[1] - other[1] || 0)
      .map(([name, colour]) => {
        const events = { onpointerenter: light(name), onfocus: light(name), onpointerleave: light(), onblur: light() };
        return h("button", { class: `plain swatch colour-${colour}`, ...events }, name);
      });
    fill(this.legend, entries, fields.some((field) => field.doubtful) && h("u", {}, "doubtful"));
  }

  reveal(span = this.selection ?? this.#marks.asked ?? this.#marks.open) {
    const element = this.within(span).find((token) => token.element.isConnected)?.element;
    const [box, frame] = [element?.getBoundingClientRect(), this.element.parentElement.getBoundingClientRect()];
    const isClear = box && box.top > frame.top + 30 && box.bottom < frame.bottom - 60;
    element?.scrollIntoView({ block: isClear ? "nearest" : "center", inline: "nearest" });
  }

  focus() {
    this.element.focus({ preventScroll: true });
  }

  /** Clear the selection. The cursor stays, or goes to `span`. */
  deselect(span) {
    this.selection = null;
    if (span) this.#anchor = this.#cursor = this.within(span)[0];
    this.#ring();
  }

  #select(token, extend) {
    this.#cursor = token;
    if (!extend || !this.#anchor) this.#anchor = token;
    this.selection = { start: Math.min(this.#anchor.start, token.start), end: Math.max(this.#anchor.end, token.end) };
    const [before, last] = this.within(this.selection).slice(-2);
    const closes = /^[,;:]$/.test(last?.text) || (last?.text === "." && /\d$|.{5}/u.test(before.text));
    if (closes && last.end === this.selection.end && !before.isGap) this.selection.end = before.end;
    this.#ring();
  }

  #followPointer() {
    const tokenOf = ({ target }) => target.token && !target.token.isGap && target.token;
    let dragging = false;
    this.element.addEventListener("pointerdown", (event) => {
      dragging = !event.button && Boolean(tokenOf(event));
      if (dragging) this.#select(tokenOf(event), event.shiftKey);
    });
    this.element.addEventListener(
      "pointerover",
      (event) => dragging && tokenOf(event) && this.#select(tokenOf(event), true),
    );
    document.addEventListener("pointerup", () => {
      if (dragging) this.onSelect(this.selection, true);
      dragging = false;
    });
  }

  /** Move the cursor by an arrow key: from word to word, but a selection grows by marks too, for "Jr.". */
  move(key, extend) {
    const stops = this.tokens.filter((token) => (extend ? !token.isGap : token.isWord));
    const from = this.tokens.includes(this.#cursor) ? this.#cursor : null;
    const forward = key === "ArrowRight" || key === "ArrowDown";
    const ahead = forward
      ? stops.filter((stop) => stop.start > from?.start)
      : stops.filter((stop) => stop.start < from?.start).reverse();
    const next = !from
      ? stops[0]
      : key === "ArrowLeft" || key === "ArrowRight"
        ? ahead[0]
        : nearestOnNextLine(from, ahead);
    if (!next) return;
    this.#select(next, extend);
    next.element.scrollIntoView({ block: "nearest", inline: "nearest" });
    const field = next.element.field;
    fill(this.voice, this.textOf(this.selection), field && `, ${field.label}`);
    this.onSelect(this.selection, false);
  }
}

function nearestOnNextLine(from, ahead) {
  const boxOf = (token) => token.element.getBoundingClientRect();
  const apart = (one, other) => Math.abs(boxOf(one).top - boxOf(other).top) > boxOf(one).height / 2;
  const first = ahead.find((token) => apart(from, token));
  const line = first ? ahead.filter((token) => !apart(first, token)) : [];
  const distance = (token) => Math.abs(boxOf(token).left - boxOf(from).left);
  return line.sort((one, other) => distance(one) - distance(other))[0];
}
