// The view of what is stored of each speaker: backing it up, bringing it in, and deleting it.

import { request } from "./api.js";
import { $, ask, attempt, button, count, duration, element, fill, play } from "./page.js";
import { saveFile, sentences, setText } from "./page.js";
import { loadPeople, people, speaker, speakerPath } from "./people.js";
import { testResult } from "./results.js";

// Whose recordings are listed.
let unfolded = null;

const say = (text) => setText("speakers-status", text);

export function show() {
  say("");
  return refresh();
}

export async function refresh() {
  const described = await Promise.all(people.speakers.map(describe));
  const focused = document.activeElement.ariaLabel;
  fill($("speaker-cards"), described, card);
  for (const each of $("speaker-cards").querySelectorAll("button")) {
    if (each.ariaLabel === focused) each.focus();
  }
  $("no-speakers").hidden = described.length > 0;
}

async function describe(who) {
  const facts = await request("GET", speakerPath(who.name));
  const isListed = who.name === unfolded && !facts.problem;
  const recordings = isListed && (await request("GET", speakerPath(who.name, "/recordings")));
  return { ...who, ...facts, recordings, isSpeaking: who.name === speaker() };
}

function voice(who) {
  if (who.is_training) return "Being trained now.";
  if (!who.is_trained) return "Not trained yet, so the standard voice listens.";
  return sentences(
    `Trained on ${duration(who.seconds)}.`,
    testResult(who.held_back_words, who.errors_before, who.errors_after),
    who.kept_starter && "That was worse, so the standard voice was kept.",
    who.voices.some((each) => each.is_in_use && each.is_outdated) &&
      "Its recordings have changed since, so train it again.",
  );
}

function stored(who) {
  const waiting = who.n_waiting ? ` (${who.n_waiting} not yet learned from)` : "";
  const facts = {
    Voice: voice(who),
    Recordings: `${who.n_recordings + who.n_waiting}${waiting}`,
    Words: who.n_own_words.toLocaleString(),
    Drafts: `${who.n_drafts.toLocaleString()}${who.n_drafts ? ", with their sound" : ""}`,
    "Writing learned from": who.n_lessons && count(who.n_lessons, "lesson"),
    "On disk": `${(who.n_bytes / 1e6).toFixed(1)} MB`,
  };
  const pairs = Object.entries(facts).filter(([, fact]) => fact);
  return element("dl", {}, ...pairs.flatMap(([k, v]) => [element("dt", {}, k), element("dd", {}, v)]));
}

function card(who) {
  const { name, problem, recordings } = who;
  const lister = button(
    { "aria-label": `Recordings of ${name}`, "aria-expanded": Boolean(recordings) },
    "Recordings",
    () => {
      unfolded = recordings ? null : name;
      return refresh();
    },
  );
  const saver = button({ "aria-label": `Back up ${name}` }, "Back up", () => backUp(name));
  const remover = button({ class: "danger", "aria-label": `Delete ${name}` }, "Delete", () =>
    remove(who),
  );
  return element(
    "section",
    { class: "card", "aria-label": name },
    element("h2", {}, name, who.isSpeaking && element("small", {}, " · speaking in this tab")),
    problem ? element("p", {}, `This speaker cannot be read: ${problem}.`) : stored(who),
    element("div", { class: "toolbar" }, !problem && lister, !problem && saver, remover),
    recordings && element("ul", { class: "rows" }, ...recordings.map((each) => row(name, each))),
  );
}

function row(name, { id, text, seconds, is_waiting, is_doubtful }) {
  const path = speakerPath(name, `/recordings/${id}`);
  const notes = [
    seconds === null ? "damaged" : duration(Math.ceil(seconds)),
    is_waiting && "not yet learned from",
    is_doubtful && "sounds like someone else",
  ];
  const short = text.length > 120 ? `${text.slice(0, 120)}…` : text;
  const drop = async () => {
    if (!(await ask(`Delete ${name}’s recording of “${short}”?`))) return;
    await request("DELETE", path);
    await refresh();
    say(is_waiting ? "Deleted." : `Deleted. Train ${name}’s voice again to leave it out.`);
    $("speakers-title").focus({ preventScroll: true });
  };
  const about = element("span", { class: "quiet" }, notes.filter(Boolean).join(" · "));
  return element(
    "li",
    {},
    element("div", {}, element("span", {}, short), about),
    button({ "aria-label": `Hear ${short}` }, "Hear", () => request("GET", path).then(play)),
    button({ class: "danger", "aria-label": `Drop ${short}` }, "Drop", drop),
  );
}

async function backUp(name) {
  say(`Packing ${name}’s voice, words and drafts…`);
  const file = await request("GET", speakerPath(name, "/backup")).finally(() => say(""));
  saveFile(file, `${name}.zip`);
  say(`Downloading ${name}.zip. It is not encrypted, so keep it somewhere private.`);
}

async function remove({ name, is_training }) {
  const detail = sentences(is_training && "Their training will be cancelled.", "This cannot be undone.");
  if (!(await ask(`Delete ${name}’s voice, words and drafts?`, { detail }))) return;
  await request("DELETE", speakerPath(name));
  await loadPeople();
  await refresh();
  say(`Deleted ${name}.`);
  $("speakers-title").focus();
}

$("restoring").onsubmit = attempt(async () => {
  const form = new FormData($("restoring"));
  say("Unpacking…");
  const { name } = await request("POST", "backups", {}, form).finally(() => say(""));
  $("restoring").reset();
  await loadPeople();
  await refresh();
  say(`Brought in ${name}.`);
});
