// The query editor. The address always holds the query that was last run, so it can be shared.

import { $, $$, counted, fill, h, initialState, onSubmit, request, root, saveAs, shortened, toast } from "./page.js";

const ROWS = 500;
const ANSWERS = "application/sparql-results+json, text/turtle";
const { examples, first } = initialState();
const [form, text, menu, gutter] = ["#query", "#text", "#example", "#gutter"].map((id) => $(id));
const example = () => examples.find((query) => query.name === menu.value);
const isNamed = () => example()?.text === text.value && !example().generated;

function number(wrong = 0) {
  const count = text.value.split("\n").length;
  fill(
    gutter,
    Array.from({ length: count }, (_, at) => h("li", { class: at + 1 === wrong ? "wrong" : null }, at + 1)),
  );
  gutter.scrollTop = text.scrollTop;
  $("#parameters").hidden = !isNamed();
}

function choose(name, values = new URLSearchParams()) {
  menu.value = name;
  text.value = example()?.text ?? "";
  const input = ([key, help]) =>
    h(
      "label",
      {},
      h("span", { class: "sentence" }, help.replace(/, as `.*/, "").replaceAll("`", "")),
      h("input", { name: key, value: values.get(key), placeholder: "any" }),
    );
  fill(
    $("#parameters"),
    (example()?.params ?? []).filter(([key, help]) => values.has(key) || !help.includes("IRI")).map(input),
  );
  number();
}

const bound = () => [...new FormData(form)].filter(([, value]) => value.trim());
const search = () => new URLSearchParams(isNamed() ? [["example", menu.value], ...bound()] : { query: text.value });
const link = () => `${location.origin}${location.pathname}?${search()}`;

function send(signal) {
  const [url, fields] = isNamed() ? [`queries/${menu.value}`, bound()] : ["sparql", { query: text.value }];
  const body = new URLSearchParams(fields);
  return request(root + url, { method: "POST", body, headers: { Accept: ANSWERS }, signal });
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
  const response = await send(signal).catch((error) => {
    const line = error.message.match(/\bline (\d+)/)?.[1];
    if (line) pointAt(Number(line));
    throw new Error(
      error.message.replace(
        /expected (one of )?.{100,}/,
        "something is missing or misspelt, on this line or just before it.",
      ),
    );
  });
  const answer = response.headers.get("Content-Type").includes("json") ? await response.json() : await response.text();
  const shown = answer.results
    ? table(answer)
    : h("pre", { class: "card code" }, answer.head ? (answer.boolean ? "Yes" : "No") : answer);
  fill($("#results"), shown);
}
onSubmit(form, run, { replaces: true });

$("#csv").onclick = () =>
  request(`${root}query/table?${search()}`).then(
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
text.oninput = () => number();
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
if (shared.has("query")) text.value = shared.get("query");
number();
if (shared.size) form.requestSubmit();
