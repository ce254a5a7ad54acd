// Small helpers for the document. Text only ever enters it as text nodes.

export const $ = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

/** Live regions speak again when they are given the same text. */
export function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

const shown = new WeakMap();

/** Make a child of each item, unless they are as last time: that would lose the focus. */
export function fill(parent, items, make) {
  const key = JSON.stringify(items);
  if (shown.get(parent) === key) return;
  shown.set(parent, key);
  parent.replaceChildren(...items.map(make));
}

/** That the server is out of reach has its own place, which is cleared when it is back. */
export function showProblem(error) {
  setText(error.isOffline ? "offline" : "problem", error.message);
}

/** Wrap an event handler, so that its failure is shown and the last one is cleared. */
export function attempt(action) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    if (event?.currentTarget?.ariaDisabled === "true") return;
    setText("problem", "");
    try {
      await action(event);
    } catch (error) {
      showProblem(error);
    }
  };
}

export function button(attributes, children, action) {
  const node = element("button", { type: "button", ...attributes }, ...[children].flat());
  node.onclick = attempt(action);
  return node;
}

/** Unlike `disabled`, this does not throw the keyboard's focus off a button. */
export function enable(ids, isEnabled) {
  for (const id of ids) $(id).setAttribute("aria-disabled", !isEnabled);
}

export function remember(checkbox) {
  checkbox.checked = localStorage.getItem(checkbox.id) === "true";
  checkbox.addEventListener("change", () => localStorage.setItem(checkbox.id, checkbox.checked));
}

/** Resolves to whether the answer was `yes`. By default it asks about a deletion. */
export function ask(question, { detail, yes, no } = {}) {
  const dialog = $("confirm");
  $("question").textContent = question;
  $("detail").textContent = detail ?? "This cannot be undone.";
  $("yes").textContent = yes ?? "Delete it";
  $("yes").className = yes ? "" : "danger";
  $("no").textContent = no ?? "Keep it";
  dialog.returnValue = "";
  $("no").onclick = () => dialog.close();
  $("yes").onclick = () => dialog.close("yes");
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(Boolean(dialog.returnValue))));
}

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let audio = null;
let playing = null;

export async function play(blob) {
  audio ??= new AudioContext();
  // What was typed has no sound, and a WAV of no samples does not decode.
  const buffer = await audio.decodeAudioData(await blob.arrayBuffer()).catch(() => null);
  hush();
  playing = new AudioBufferSourceNode(audio, { buffer });
  playing.connect(audio.destination);
  playing.start();
}

export const hush = () => playing?.stop();

export const count = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

export const duration = (seconds) =>
  seconds < 60 ? count(Math.floor(seconds), "second") : `${(seconds / 60).toFixed(1)} minutes`;

export const sentences = (...parts) => parts.filter(Boolean).join(" ");
