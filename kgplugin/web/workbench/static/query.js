// The query editor. The address always holds the query that was last run, so it can be shared.

import { $, $$, counted, fill, h, initialState, onSubmit, request, root, saveAs, shortened, toast } from "./page.js";

const ROWS = 500;
const ANSWERS = "application/sparql-results+json, text/turtle";
const { examples, first } = initialState();
const [form, text, menu, gutter] = ["#query", "#text", "#example", "#gutter"].map((id) => $(id));
const example = () => examples.find((query) => query.name === menu.value);
const isNamed = () => example()?.text === text.value && !example().generated;
const DECLARED = /^# param (\w+): (.*)$/gm;
/** The address of the query whose results are on the page. */
let shown = null;

function number(wrong = 0) {
  const count = text.value.split("\n").length;
  fill(
    gutter,
    Array.from({ length: count }, (_, at) => h("li", { class: at + 1 === wrong ? "wrong" : null }, at + 1)),
  );
  gutter.scrollTop = text.scrollTop;
}

const typed = new Map();

/** Those that the text declares, and any that has a value and is still one of its variables. */
function drawParameters() {
  const declared = new Map([...text.value.matchAll(DECLARED)].map(([, name, help]) => [name, help]));
  const variables = [...text.value.matchAll(/[?$](\w+)/g)].map(([, name]) => name);
  const isShown = (name) => typed.get(name) || declared.get(name)?.includes("IRI") === false;
  const input = (name) =>
    h(
      "label",
      {},
      h("span", { class: "sentence" }, (declared.get(name) ?? `?${name}`).replace(/,? which finds? .*|`/g, "")),
      h("input", { name, value: typed.get(name), placeholder: "any" }),
    );
  fill($("#parameters"), [...new Set([...declared.keys(), ...variables])].filter(isShown).map(input));
}

function choose(name, values = new URLSearchParams()) {
  menu.value = name;
  text.value = values.get("query") ?? example()?.text ?? "";
  typed.clear();
  for (const [key, value] of values) if (!["query", "example"].includes(key)) typed.set(key, value);
  drawParameters();
  number();
}

function search() {
  const bound = [...new FormData(form)].filter(([, value]) => value.trim());
  return String(new URLSearchParams([isNamed() ? ["example", menu.value] : ["query", text.value], ...bound]));
}

const link = () => `${location.origin}${location.pathname}?${search()}`;
const sayIfOld = () => ($("#old").hidden = !shown || shown === search());

/** An unknown function is found only when the query runs, and is named by its IRI. */
function lineOf(message) {
  const name = message.match(/function <.*?(\w+)>/)?.[1];
  const calls = (line) => new RegExp(`\\b${name}>?\\s*\\(`).test(line);
  return name ? text.value.split("\n").findIndex(calls) + 1 : Number(message.match(/\bline (\d+)/)?.[1]);
}

function pointAt(line) {
  const lines = text.value.split("\n");
  const wrong = Math.min(line, lines.length);
  const start = lines.slice(0, wrong - 1).reduce((sum, earlier) => sum + earlier.length + 1, 0);
  text.focus();
  text.setSelectionRange(start, start + lines[wrong - 1].length);
  text.scrollTop = (wrong - 4) * gutter.firstChild.offsetHeight;
  number(wrong);
}

/** A name links to the person beside it: `childName` to `child`, and `name` to `person`. */
function cellOf(row, name) {
  const term = Object.hasOwn(row, name) ? row[name] : null;
  const person = /^name$|Name$/.test(name) && row[name === "name" ? "person" : name.slice(0, -4)];
  const link = term && person?.type === "uri" && cell(person);
  return h("td", {}, link?.href ? fill(link, term.value) : cell(term));
}

function cell(term) {
  if (term?.type !== "uri") return term && shortened(String(term.value), 400);
  const [, start, end] = term.value.match(/document\/[0-9a-f]{32}#char=(\d+),(\d+)$/) ?? [];
  const thing = term.value.match(/record\/[0-9a-f]{32}\/[^/]+\/(.+)$|\/person\/([0-9a-f]+)$/);
  const iri = encodeURIComponent(term.value);
  if (start) return h("a", { href: `${root}places?span=${iri}`, title: term.value }, `characters ${start}–${end}`);
  if (thing)
    return h("a", { href: `${root}things?iri=${iri}`, title: term.value }, thing[1] ? `record ${thing[1]}` : "person");
  return h("span", { title: term.value }, term.value.length > 50 ? `…${term.value.slice(-40)}` : term.value);
}

function table({ head, results: { bindings } }) {
  const body = h("tbody");
  const more = h("button", { onclick: grow }, "Show more rows");
  function grow() {
    const next = bindings.slice(body.rows.length, body.rows.length + ROWS);
    body.append(
      ...next.map((row) =>
        h(
          "tr",
          {},
          head.vars.map((name) => cellOf(row, name)),
        ),
      ),
    );
    more.hidden = body.rows.length === bindings.length;
  }
  grow();
  fill($("#count"), counted(bindings.length, "row"));
  return [
    h(
      "table",
      { "aria-label": "Results" },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          head.vars.map((name) => h("th", {}, name)),
        ),
      ),
      body,
    ),
    more,
  ];
}

async function run(_, signal) {
  history.replaceState(null, "", link());
  for (const part of $$("#results, #count")) fill(part);
  number();
  shown = null;
  sayIfOld();
  const asked = search();
  const response = await request(`${root}query/rows?${asked}`, { headers: { Accept: ANSWERS }, signal }).catch(
    (error) => {
      if (lineOf(error.message)) pointAt(lineOf(error.message));
      // The parser names only what it tried last, which is seldom what was meant.
      const vague = /expected ([A-Z_]+$|one of .{100,})/;
      throw new Error(error.message.replace(vague, "something is missing or misspelt, on this line or just before it."));
    },
  );
  const answer = response.headers.get("Content-Type").includes("json") ? await response.json() : await response.text();
  const other = () => h("pre", { class: "card code" }, answer.head ? (answer.boolean ? "Yes" : "No") : answer);
  fill($("#results"), answer.results ? table(answer) : other());
  shown = asked;
  sayIfOld();
}
onSubmit(form, run, { replaces: true });

$("#csv").onclick = () =>
  request(`${root}query/table?${shown ?? search()}`).then(
    (response) => saveAs(response, "results.csv"),
    (error) => toast(error.message, { failed: true }),
  );
$("#share").onclick = async () => {
  history.replaceState(null, "", link());
  const copied = await navigator.clipboard?.writeText(link()).then(
    () => true,
    () => false,
  );
  toast(copied ? "The link has been copied." : "The link is in the address bar.");
};
text.oninput = () => (number(), drawParameters());
$("#parameters").oninput = ({ target }) => typed.set(target.name, target.value);
form.oninput = sayIfOld;
text.onscroll = () => (gutter.scrollTop = text.scrollTop);
form.addEventListener(
  "keydown",
  (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit(),
);
menu.onchange = () => {
  choose(menu.value);
  form.requestSubmit();
};

fill(
  menu,
  h("option", { value: "", hidden: true }, "Your own query"),
  examples.map(({ name, help }) => h("option", { value: name }, `${name} · ${help}`)),
);
const shared = new URLSearchParams(location.search);
choose(shared.has("query") ? "" : (shared.get("example") ?? first), shared);
if (shared.size) form.requestSubmit();
