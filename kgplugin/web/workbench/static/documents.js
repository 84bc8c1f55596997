// Take files, ask what is in them, send each as a job, and follow that on the page.

import { change, redraw, report } from "./actions.js";
import { $, $$, fill, get, h, isWriter, onSubmit, post, root, toast } from "./page.js";

const dialog = $("#upload");
const form = $("form", dialog);
const LOOK = 200;
const LONG = 8;
let files = [];
/** The job after which the user is taken to the Teach page: that of a single file, unless another has followed. */
let awaited = null;

/** Ask for the form, and hand the dialog's fields to `work`. Nothing stays in it from the last time. */
function askForForm(title, them, work) {
  awaited = null;
  const option = ({ dataset: { form: name } }) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name: "shape", value: name }),
      h("b", {}, name),
      h("small", {}, "A form of your own"),
    );
  fill($("#your-forms"), $$("[data-form]").map(option));
  form.reset();
  showChosenFields();
  fill($("h2", dialog), title);
  fill($("legend", dialog), `What is in ${them}?`);
  fill($(".primary", form), `Read ${them}`);
  fill($(".error", form));
  $("details", form).hidden = work !== send;
  const created = new Map();
  onSubmit(form, async (fields) => {
    const kind = fields.get("kind");
    if (kind && !created.has(kind)) created.set(kind, (await post(`${root}shapes`, { kind })).shape);
    fields.set("shape", fields.get("shacl") ?? created.get(kind) ?? fields.get("shape"));
    for (const name of ["kind", "shacl"]) fields.delete(name);
    await work(fields);
    dialog.close();
  });
  dialog.showModal();
}

function showChosenFields() {
  for (const label of $$("[data-for]", form)) {
    label.hidden = $("input", label).disabled = label.dataset.for !== form.elements.shape.value;
  }
}
form.addEventListener("change", showChosenFields);

function offer(chosen) {
  if (!chosen.length) return;
  if ($(".primary", form).ariaBusy) return toast("The last files are still being sent.", { failed: true });
  files = chosen;
  const isOne = files.length === 1;
  askForForm(`Add ${isOne ? files[0].name : `${files.length} files`}`, isOne ? "it" : "them", send);
}

function upload(body, onProgress) {
  return new Promise((resolve, reject) => {
    const sending = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    sending.open("POST", `${root}jobs`);
    sending.setRequestHeader("Accept", "application/json");
    sending.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    sending.onloadend = () =>
      sending.status === 202
        ? resolve(sending.response.id)
        : reject(new Error(sending.response?.error ?? "The file could not be sent: it may be too large, or a folder."));
    sending.send(body);
  });
}

/** One file that cannot be sent does not stop the rest, and only such files are tried again. */
async function send(fields) {
  const [sending, failures] = [$("#sending"), []];
  for (const file of files) {
    fields.set("file", file);
    fill($("span", sending), `Sending ${file.name}…`);
    sending.hidden = false;
    try {
      const job = await upload(fields, (share) => ($("progress", sending).value = share));
      awaited = files.length === 1 ? job : null;
      await post(`${root}documents/jobs/follow`, { job });
    } catch ({ message }) {
      failures.push({ file, message: `${file.name}: ${message}` });
    }
  }
  sending.hidden = true;
  await redraw().catch(report);
  if (awaited && !followed.has(awaited)) follow(awaited).catch(report); // it may be done already
  files = failures.map(({ file }) => file);
  if (!failures.length) return;
  if (!dialog.open) dialog.showModal();
  throw new Error(failures.map(({ message }) => message).join("\n"));
}

const goOn = (job, needsWords) =>
  job === awaited && !needsWords ? change(`${root}documents/jobs/open`, { job }) : redraw();

const followed = new Set();

async function follow(job) {
  followed.add(job);
  for (const began = Date.now(); ; await new Promise((resolve) => setTimeout(resolve, LOOK))) {
    const { state, needsWords } = await get(`${root}documents/jobs/${encodeURIComponent(job)}`);
    if (state !== "pending") {
      followed.delete(job);
      return goOn(job, needsWords);
    }
    const seconds = Math.round((Date.now() - began) / 1000);
    const note = $(`[data-job="${CSS.escape(job)}"] .note`);
    if (note && seconds >= LONG) fill(note, `For ${seconds} s. A scan with no text takes seconds a page.`);
  }
}

function followPending() {
  for (const { dataset } of $$("[data-job]")) if (!followed.has(dataset.job)) follow(dataset.job).catch(report);
}
document.addEventListener("redrawn", followPending);
followPending();

function describe(url, source) {
  awaited = null;
  const editor = $("#describe form");
  for (const [name, value] of Object.entries(source)) editor.elements[name].value = value ?? "";
  fill($(".error", editor));
  onSubmit(editor, (fields) => change(url, Object.fromEntries(fields)).then(() => $("#describe").close()));
  $("#describe").showModal();
}

function reshape(url, name) {
  askForForm(`Read ${name} with another form`, "it", async (fields) => {
    const shape = fields.get("shape");
    await change(url, { shape: shape instanceof File ? await shape.text() : shape });
  });
  form.elements.shape.value = "/new";
  showChosenFields();
  form.elements.kind.focus();
}

document.addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.describe) describe(dataset.describe, JSON.parse(dataset.source));
  if (dataset.reshape) reshape(dataset.reshape, dataset.name);
});

document.addEventListener("change", (event) => {
  if (!event.target.matches("#drop input")) return;
  offer([...event.target.files]);
  event.target.value = "";
});

for (const name of isWriter ? ["dragover", "dragleave", "drop"] : []) {
  document.addEventListener(name, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    if (name === "drop") offer([...event.dataTransfer.files]);
  });
}

addEventListener("beforeunload", (event) => !$("#sending").hidden && event.preventDefault());
