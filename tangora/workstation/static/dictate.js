// The view in which drafts are dictated, corrected and taken away.

import { request } from "./api.js";
import { Correction } from "./correct.js";
import { Letter, scrollToEnd } from "./letter.js";
import { Microphone } from "./microphone.js";
import { $, attempt, button, confirmDeletion, count, element, enable, remember } from "./page.js";
import { people, speaker } from "./people.js";

const NO_DRAFT = { id: null, from: 0, pieces: [] };
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

let draft = NO_DRAFT;
let isBusy = false;
let announcedUntil = 0;

const say = (text) => ($("dictate-status").textContent = text);
const ask = (path, query = {}) =>
  request("GET", `drafts/${draft.id}/${path}`, { speaker: speaker(), ...query });
const post = (path, body) =>
  request("POST", `drafts/${draft.id}/${path}`, { speaker: speaker() }, body);
const whenIdle = (action) => (isBusy ? say("Stop dictating first.") : action());

export const microphone = new Microphone($("listen"), $("dictate-level"), "Stop dictating");
const letter = new Letter($("letter"), {
  correct: (isByKeyboard) => attempt(() => whenIdle(() => correction.open(isByKeyboard)))(),
  hear: attempt(() => whenIdle(() => correction.hear())),
  moved: () => correction.close(),
  say,
});
const correction = new Correction(letter, { ask, change });

export async function show() {
  if (isBusy) return;
  $("guest").hidden = Boolean(speaker());
  const wanted = sessionStorage.getItem("draft");
  const drafts = await listDrafts();
  await open(drafts.some(({ id }) => id === wanted) ? wanted : null);
}

export function leave() {
  microphone.stop();
}

async function open(id) {
  correction.close();
  display(id ? await request("GET", `drafts/${id}`, { speaker: speaker() }) : NO_DRAFT);
  letter.choose(0);
  say("");
}

function display(update) {
  draft = update;
  sessionStorage.setItem("draft", draft.id);
  letter.update(update);
  const { pieces } = letter;
  $("blank").hidden = pieces.length > 0;
  $("letter").hidden = !pieces.length || $("as-text").checked;
  $("plain").hidden = !pieces.length || !$("as-text").checked;
  if ($("as-text").checked) $("plain").value = letter.text;
  const nDoubtful = pieces.filter((piece) => piece.doubtful).length;
  $("tally").textContent = nDoubtful ? count(nDoubtful, "doubtful word") : "";
  enable(["copy", "save-docx", "save-txt"], pieces.length > 0);
  for (const item of $("drafts").querySelectorAll(".open")) {
    item.ariaCurrent = item.dataset.id === draft.id ? "true" : null;
  }
}

async function listDrafts() {
  const drafts = await request("GET", "drafts", { speaker: speaker() });
  $("drafts").replaceChildren(...drafts.map(draftItem));
  $("no-drafts").hidden = drafts.length > 0;
  return drafts;
}

function draftItem({ id, title, saved_at }) {
  title ||= "Empty draft";
  const when = element("small", {}, saved_at ? DATE.format(saved_at * 1000) : "");
  const opener = button({ class: "open", "data-id": id }, [element("span", {}, title), when], () =>
    whenIdle(() => open(id).then(() => $("letter").focus())),
  );
  if (id === draft.id) opener.ariaCurrent = "true";
  const remover = button({ class: "danger", "aria-label": `Delete draft ${title}` }, "Delete", () =>
    whenIdle(() => remove(id, title)),
  );
  return element("li", {}, opener, remover);
}

async function remove(id, title) {
  if (!(await confirmDeletion(`Delete “${title}” and its sound?`))) return;
  await request("DELETE", `drafts/${id}`, { speaker: speaker() });
  await show();
  $("new-draft").focus();
  say("Deleted.");
}

/** After a failure, the server's copy says how far things got. */
async function reload() {
  const latest = await request("GET", `drafts/${draft.id}`, { speaker: speaker() });
  if (latest.revision !== draft.revision) correction.close();
  display(latest);
}

/** Add to the draft, which is begun if there is none. `listen` resolves to its new state. */
async function extend(listen) {
  const setBusy = (state) => {
    isBusy = $("speaker").disabled = state;
    enable(["choose-file", "new-draft"], !state);
  };
  setBusy(true);
  correction.close();
  try {
    if (!draft.id) display(await request("POST", "drafts", { speaker: speaker() }));
    announcedUntil = letter.pieces.at(-1)?.end ?? 0;
    display(await listen());
    readBack(letter.pieces);
    scrollToEnd();
    say(letter.pieces.length ? "Saved. Choose a word to correct it." : "No words were heard.");
  } catch (error) {
    say("");
    if (draft.id) await reload().catch(() => {});
    throw error;
  } finally {
    setBusy(false);
    listDrafts().catch(() => {}); // the error above is the one to show
  }
}

function readBack(pieces) {
  const fresh = pieces.filter((piece) => !piece.tentative && piece.end > announcedUntil);
  if (!fresh.length || !$("read-back").checked) return;
  announcedUntil = fresh.at(-1).end;
  $("spoken").append(element("p", {}, fresh.map((piece) => piece.spoken).join(" ")));
  if ($("spoken").children.length > 20) $("spoken").firstChild.remove();
}

function dictate() {
  return microphone.listen(
    `drafts/${draft.id}/speech`,
    { speaker: speaker() },
    {
      onStart: () => say("Listening."),
      onMessage(update) {
        display(update);
        readBack(update.pieces);
        scrollToEnd();
      },
    },
  );
}

/** A file that is bad or cut off is named, and the rest go on. */
async function upload(files) {
  const problems = [];
  for (const file of files) {
    problems.push(...(await uploadOne(file).catch((error) => [error.message])));
  }
  if (problems.length) throw new Error(problems.join("\n"));
}

/** Resolves to the server's warnings. */
async function uploadOne(file) {
  const limit = people.largest_upload_megabytes;
  if (file.size > limit * 2 ** 20) throw new Error(`${file.name} is larger than ${limit} MB.`);
  const form = new FormData();
  form.append("file", file);
  say(`Writing down ${file.name}…`);
  await extend(() => post("recordings", form));
  return draft.warnings;
}

async function change(body) {
  const result = await post("corrections", { revision: draft.revision, ...body }).catch(
    async (error) => {
      await reload();
      throw error;
    },
  );
  letter.choose(body.first);
  display(result);
  const added = result.new_words.length
    ? ` Added to your words: ${result.new_words.join(", ")}.`
    : "";
  say(body.text ? `Wrote “${body.text}”.${added}` : "Deleted.");
  await listDrafts();
}

async function download(extension) {
  const href = URL.createObjectURL(await ask(`letter.${extension}`));
  element("a", { href, download: `letter-${draft.id.slice(0, 15)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

$("listen").onclick = attempt(() => (isBusy ? microphone.stop() : extend(dictate)));
$("new-draft").onclick = attempt(() => open(null).then(() => $("listen").focus()));
$("choose-file").onclick = attempt(() => $("file").click());
$("file").onchange = attempt(() =>
  upload([...$("file").files]).finally(() => ($("file").value = "")),
);
$("save-docx").onclick = attempt(() => whenIdle(() => download("docx")));
$("save-txt").onclick = attempt(() => whenIdle(() => download("txt")));

$("copy").onclick = attempt(async () => {
  if (!navigator.clipboard) throw new Error("Tick “Plain text”, and copy from there.");
  await navigator.clipboard.writeText(letter.text);
  say("Copied.");
});

remember($("as-text"));
remember($("read-back"));
$("as-text").onchange = () => {
  correction.close();
  display({ ...draft, from: letter.pieces.length, pieces: [] });
};

// Anywhere on the page, since a file dropped beside the paper would replace the page.
addEventListener("dragover", (event) => {
  event.preventDefault();
  $("paper").classList.add("dropping");
});
addEventListener("dragleave", () => $("paper").classList.remove("dropping"));
addEventListener("drop", (event) => {
  $("paper").classList.remove("dropping");
  const files = [...event.dataTransfer.files];
  if (!files.length) return;
  event.preventDefault();
  if (!$("view-dictate").hidden) attempt(() => whenIdle(() => upload(files)))();
});
