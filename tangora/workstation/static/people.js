// Who there is, and who is speaking in this tab: a name, "" for a guest, or null until it is said.

import { request } from "./api.js";
import { $, element, fill } from "./page.js";

const PATIENCE_MILLISECONDS = 5000;

export const people = { speakers: [] };

let current;
let nChanges = 0;

export const speaker = () => current;

export const speakerPath = (name, rest = "") => `speakers/${encodeURIComponent(name)}${rest}`;

export const person = () => people.speakers.find(({ name }) => name === current);

/** Resolves to the speaker's name if they are gone. Nobody takes their place unasked. */
export async function loadPeople() {
  const seen = nChanges;
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  const latest = await request("GET", "speakers", {}, undefined, { signal });
  if (seen !== nChanges) return null; // it may be from before the newcomer began
  Object.assign(people, latest);
  const wanted = current === undefined ? firstChoice() : current;
  const isGone = Boolean(wanted) && !people.speakers.some(({ name }) => name === wanted);
  setSpeaker(isGone ? null : wanted);
  return isGone ? wanted : null;
}

/** New tabs begin with this speaker too. */
export function chooseSpeaker(name) {
  nChanges++;
  setSpeaker(name);
  localStorage.setItem("speaker", name);
}

function firstChoice() {
  const own = sessionStorage.getItem("speaker");
  if (own) return JSON.parse(own);
  const names = people.speakers.map(({ name }) => name);
  const last = localStorage.getItem("speaker");
  if (["", ...names].includes(last)) return last;
  return people.default ?? (names.length > 1 ? null : (names[0] ?? ""));
}

function setSpeaker(name) {
  current = name;
  sessionStorage.setItem("speaker", JSON.stringify(name));
  const options = people.speakers.map((who) => [
    who.name,
    who.is_trained ? who.name : `${who.name} (not trained yet)`,
  ]);
  options.push(["", "Guest"]);
  if (name === null) options.unshift(["?", "Choose…"]);
  fill($("speaker"), options, ([value, label]) => element("option", { value }, label));
  $("speaker").value = name ?? "?";
  $("in-training").hidden = !person()?.is_training;
}
