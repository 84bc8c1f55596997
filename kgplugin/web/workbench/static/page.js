// What every page needs: elements, requests, keys and messages. Text only ever becomes a text node.

export const root = document.body.dataset.root;
export const documentUrl = document.body.dataset.document;
export const isWriter = document.body.classList.contains("writer");
export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const initialState = () => JSON.parse($("#state").textContent);
export const counted = (count, one) => `${count.toLocaleString("en")} ${one}${count === 1 ? "" : "s"}`;
export const shortened = (text, most) => ([...text].length > most ? `${[...text].slice(0, most).join("")}…` : text);
const present = (part) => part != null && part !== false;

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes).filter(([, value]) => present(value))) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(present));
  return element;
}

export const reach = (url, options) =>
  fetch(url, options).catch((error) => {
    throw error.name === "AbortError"
      ? error
      : new Error("The server does not answer. Is kgplugin serve still running?");
  });

/** The response, or an error with the server's own message. */
export async function request(url, options = {}) {
  const response = await reach(url, { headers: { Accept: "application/json" }, ...options });
  if (response.ok) return response;
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const message = isJson ? (await response.json()).error : await response.text();
  throw Object.assign(new Error(message), { status: response.status });
}

export const get = async (url) => (await request(url)).json();

const QUERIED = 409;
const sentence = (message) => message[0].toUpperCase() + message.slice(1);

/** `body` is the fields of a form, or a Blob of JSON. A step that the server queries is taken if the user insists. */
export async function post(url, body = {}) {
  const sent = body instanceof Blob ? body : new URLSearchParams(body);
  const send = async (address) => (await request(address, { method: "POST", body: sent })).json();
  return send(url).catch((error) => {
    if (error.status !== QUERIED) throw error;
    if (!confirm(`${sentence(error.message)}.\n\nDo it anyway?`)) throw new Error("Nothing was changed.");
    return send(`${url}${url.includes("?") ? "&" : "?"}force=1`);
  });
}

export async function saveAs(response, name) {
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let fading;
export function toast(message, { failed = false, button = null } = {}) {
  fill($("#toast"), sentence(message), button);
  $("#toast").classList.toggle("failed", failed);
  clearTimeout(fading);
  fading = setTimeout(() => fill($("#toast")), failed ? 15_000 : 7000);
}

/**
 * Run `work(fields, signal)` when the form is sent, and show its failure in the form. Sending it again meanwhile does
 * nothing, unless it `replaces` the work in hand, which is then aborted.
 */
export function onSubmit(form, work, { replaces = false } = {}) {
  let latest;
  form.onsubmit = async (event) => {
    event.preventDefault();
    const button = $(".primary", form);
    if (button.ariaBusy && !replaces) return;
    latest?.abort();
    const { signal } = (latest = new AbortController());
    button.ariaBusy = "true";
    fill($(".error", form));
    try {
      await work(new FormData(form), signal);
    } catch (error) {
      if (!signal.aborted) fill($(".error", form), error.message);
    }
    if (!signal.aborted) button.ariaBusy = null;
  };
}

/** `handle(key, event)` gets the keys that no control has a use for, and returns whether it took one. */
export function onKey(handle) {
  document.addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    const pressing = ["Enter", " "].includes(key) && event.target.matches("button, a, summary");
    const ticking = /^( |Arrow)/.test(key) && event.target.matches("input");
    const chord = (event.ctrlKey || event.metaKey || event.altKey) && !"zy[]".includes(key);
    const held = event.repeat && !key.startsWith("Arrow");
    if (!(typing || pressing || ticking || chord || held || $("dialog[open]")) && handle(key, event))
      event.preventDefault();
  });
}

// The second click of a double click would undo another step, or redo the one that the first click undid.
const isRepeat = (event) => event.detail > 1 && event.target.closest("[data-once]");
addEventListener("click", (event) => isRepeat(event) && event.stopPropagation(), true);
document.addEventListener("click", (event) => event.target.closest("[data-close]")?.closest("dialog").close());
