// The view in which drafts are dictated, edited and taken away.

import { request } from "./api.js";
import { Correction } from "./correct.js";
import { Dictation } from "./dictation.js";
import { Draft } from "./draft.js";
import { Letter } from "./letter.js";
import { Microphone } from "./microphone.js";
import { $, ask, attempt, button, count, element, enable, fill } from "./page.js";
import { remember, saveFile, sentences, setText, showProblem } from "./page.js";
import { people, person, speaker } from "./people.js";

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const MOST_ANNOUNCED = 20;
const FIRST_LISTED = 20;

let draft = null;
let dictation = null;
let isUploading = false;
let unsent = null;
let announcedUntil = 0;
let nListed = FIRST_LISTED;

const say = (text) => setText("dictate-status", text);
const isBusy = () => Boolean(dictation) || isUploading;
const whenIdle = (action) => (isBusy() ? say("That must wait until this speech is saved.") : action());

export const microphone = new Microphone($("listen"), $("dictate-level"), "Stop dictating");
const letter = new Letter($("letter"), {
  touched: (deletion) => draft.touch(deletion),
  selected: () => draft.isIdle && !dictation && draft.touch(),
  clicked: () => dictation || correction.hear().catch(showProblem),
  hasMended: () => draft.hasMended,
});
const correction = new Correction(letter, () => draft, (text, news) =>
  say(sentences(text ? `Wrote “${text}”.` : "Deleted.", lessons(news))),
);

export async function show() {
  $("guest").hidden = Boolean(person()?.is_trained);
  $("drafts-title").textContent = `${speaker() || "Guest"}’s drafts`;
  if (draft?.speaker === speaker()) return refresh();
  // Whoever was here before takes their letter with them, even if it could not be saved.
  dictation?.giveUp(new Error("The speaker changed, so the dictation has stopped."));
  $("view-dictate").inert = true;
  await draft?.inTurn().catch(showProblem);
  $("view-dictate").inert = false;
  fill($("drafts"), [], draftItem);
  nListed = FIRST_LISTED;
  const wanted = sessionStorage.getItem(`draft of ${speaker()}`);
  replaceDraft();
  if ((await listDrafts()).includes(wanted)) await open(wanted);
}

export async function refresh() {
  const [seen, id] = [draft, draft?.id];
  if (!seen || seen.speaker !== speaker()) return show();
  const ids = await listDrafts();
  if (seen !== draft || !draft.isIdle) return;
  if (id && !ids.includes(id)) return forget();
  if (dictation && draft.isSaved) return draft.id || draft.inTurn(() => draft.begin());
  if (!draft.id && draft.isSaved) return;
  if (await draft.inTurn(() => draft.catchUp())) say("This draft was changed elsewhere.");
}

export function leave() {
  microphone.stop();
}

/** What was typed but not saved is not lost with its draft. */
function forget() {
  const typed = draft.isSaved ? "" : letter.text;
  dictation?.giveUp(new Error("This draft has been deleted."));
  replaceDraft();
  letter.show(typed, "", []);
  draft.touch();
  say(sentences("That draft was deleted elsewhere.", typed && "Your text is now a new one."));
}

function replaceDraft() {
  draft?.close();
  draft = new Draft(speaker(), letter, { onChange: display, onRest: () => correction.update() });
  display({});
  say("");
}

async function open(id) {
  await draft.inTurn();
  replaceDraft();
  if (id) await draft.inTurn(() => draft.open(id));
  letter.reveal();
}

function display(news) {
  correction.closeIfOutdated();
  sessionStorage.setItem(`draft of ${draft.speaker}`, draft.id);
  const nDoubtful = draft.pieces.filter((piece) => piece.doubtful).length;
  $("tally").hidden = !nDoubtful;
  setText("tally", count(nDoubtful, "doubtful word"));
  setText("saved", !draft.isSaved ? "Not saved yet" : draft.id && !isBusy() ? "Saved" : "");
  enable(["copy", "save-docx", "save-txt"], letter.text.trim().length > 0);
  enable(["undo"], draft.canUndo || !draft.isSaved);
  enable(["redo"], draft.canRedo && draft.isSaved);
  $("drafts").querySelector("[aria-current]")?.removeAttribute("aria-current");
  $("drafts").querySelector(`[data-id="${draft.id}"]`)?.setAttribute("aria-current", "true");
  if (news.dropped_words?.length) say(lessons(news));
}

function lessons({ new_words, dropped_words }) {
  const whose = draft.speaker ? "your words" : "the guests’ words";
  return sentences(
    new_words.length && `Added to ${whose}: ${new_words.join(", ")}.`,
    dropped_words.length && `Taken out of ${whose}: ${dropped_words.join(", ")}.`,
  );
}

async function listDrafts() {
  const whose = draft.speaker;
  const drafts = await request("GET", "drafts", { speaker: whose });
  if (whose !== draft.speaker) return [];
  const listed = drafts.slice(0, nListed);
  const rows = listed.map(({ id, title, saved_at }) => [id, title, Math.floor(saved_at / 60)]);
  if (!$("drafts").contains(document.activeElement) || rows.length !== $("drafts").children.length) {
    fill($("drafts"), rows, draftItem);
  }
  $("no-drafts").hidden = drafts.length > 0;
  $("older").hidden = drafts.length <= nListed;
  setText("older", `Show ${count(drafts.length - listed.length, "older draft")}`);
  return drafts.map(({ id }) => id);
}

function draftItem([id, title, minute]) {
  title = title === null ? "Unreadable draft" : title || "Empty draft";
  const label = [element("span", {}, title), element("small", {}, DATE.format(minute * 60_000))];
  const opener = button({ class: "open", "data-id": id }, label, () =>
    whenIdle(() => open(id).then(() => letter.focus())),
  );
  if (id === draft.id) opener.ariaCurrent = "true";
  const remover = button({ class: "danger", "aria-label": `Delete draft ${title}` }, "Delete", () =>
    whenIdle(() => remove(id, title)),
  );
  return element("li", {}, opener, remover);
}

async function remove(id, title) {
  const { speaker } = draft;
  if (!(await ask(`Delete “${title}” and its sound?`))) return;
  if (id === draft.id) replaceDraft();
  await request("DELETE", `drafts/${id}`, { speaker });
  $("new-draft").focus();
  await listDrafts();
  say("Deleted.");
}

function showActivity() {
  $("speaker").disabled = isBusy();
  enable(["choose-file", "new-draft"], !isBusy());
  enable(["listen"], microphone.isOn || !isBusy());
  $("rescue").hidden = !unsent && !dictation?.isStalled;
  $("dictate-status").classList.toggle("warning", Boolean(dictation?.isStalled || microphone.trouble));
  display({});
  if (!dictation) return;
  if (microphone.trouble) say(microphone.trouble);
  else if (dictation.isStalled) {
    const advice = microphone.isOn ? "Go on: your" : "Keep this page open: your";
    say(`No connection. ${advice} speech is kept here, and will be sent when it is back.`);
  } else if (dictation.asleep && microphone.isOn) say(dictation.asleep);
  else say(microphone.isHearing ? "Listening." : microphone.isOn ? "Starting…" : "Saving…");
}

async function dictate() {
  const before = letter.text;
  announcedUntil = draft.pieces.reduce((latest, { end }) => Math.max(latest, end), 0);
  let hasObeyed = false;
  dictation = new Dictation(draft, microphone, {
    onChange: showActivity,
    onNews: readBack,
    onNotice: (notice, news) => {
      hasObeyed = true;
      obey(notice, news).catch(showProblem);
    },
    newDraft: () => {
      replaceDraft();
      announcedUntil = 0;
      say("This is a new draft.");
      listDrafts().catch(showProblem);
      return draft;
    },
  });
  const running = dictation.run();
  showActivity();
  try {
    await running;
    const isSame = letter.text === before && !hasObeyed;
    say(isSame ? "No words were heard." : "Saved. Choose a word to correct it.");
  } catch (error) {
    unsent = dictation.unsent ?? unsent;
    say("");
    throw error;
  } finally {
    dictation = null;
    showActivity();
  }
}

/** The page's own part in a spoken command. The server has changed the text already. */
async function obey(notice, news) {
  const { command, message, choices } = notice;
  say(sentences(message, lessons(news)) || "Listening.");
  $("commands").hidden = command !== "what-can-i-say";
  if (command === "copy-that") await copy(notice.text);
  else if (command === "what-can-i-say") {
    fill($("command-list"), choices, (each) => element("li", {}, each));
    $("commands").scrollIntoView({ block: "nearest" });
  } else if (choices.length && notice === news.notices.at(-1) && letter.hasChoice) {
    correction.offer(choices); // unless what was said next has come with it
  }
}

function readBack({ tentative = [0, 0] }) {
  if (!$("read-back").checked) return;
  const isFinal = (place) => place < tentative[0] || place >= tentative[1];
  const fresh = draft.pieces.filter(({ end }, place) => end > announcedUntil && isFinal(place));
  if (!fresh.length) return;
  announcedUntil = fresh.at(-1).end;
  $("spoken").append(element("p", {}, fresh.map((piece) => piece.spoken).join(" ")));
  if ($("spoken").children.length > MOST_ANNOUNCED) $("spoken").firstChild.remove();
}

/** A file that is bad or cut off is named, and the rest go on. */
async function upload(files) {
  const [problems, before] = [[], letter.text];
  isUploading = true;
  showActivity();
  for (const file of files) {
    problems.push(...(await draft.inTurn(() => uploadOne(file)).catch((error) => [error.message])));
  }
  isUploading = false;
  showActivity();
  const nothing = problems.length ? "" : "No words were heard.";
  say(letter.text === before ? nothing : "Saved. Choose a word to correct it.");
  await listDrafts();
  if (problems.length) throw new Error(problems.join("\n"));
}

/** Resolves to the server's warnings. */
async function uploadOne(file) {
  const limit = people.largest_upload_megabytes;
  if (file.size > limit * 2 ** 20) throw new Error(`${file.name} is larger than ${limit} MB.`);
  const form = new FormData();
  form.append("file", file);
  say(`Writing down ${file.name}…`);
  await draft.begin();
  const news = await draft.ask("POST", "recordings", form);
  draft.apply(news);
  draft.follow(news);
  letter.reveal();
  return news.warnings;
}

async function step(action) {
  const isPossible = () => (action === "undo" ? draft.canUndo : draft.canRedo);
  if (!(await draft.inTurn(isPossible))) return say(`There is nothing to ${action}.`);
  const news = await draft.edit({ action });
  letter.reveal();
  say(sentences(action === "undo" ? "Undone." : "Redone.", lessons(news)));
}

async function download(extension) {
  const file = await draft.inTurn(() => draft.ask("GET", `letter.${extension}`));
  saveFile(file, `letter-${draft.id.slice(0, 15)}.${extension}`);
}

async function copy(text) {
  if (!navigator.clipboard) throw new Error("Select the letter, and copy it with the keyboard.");
  await navigator.clipboard.writeText(text).catch(() => {
    throw new Error("The browser did not let this page copy. Allow it the clipboard, or press Copy.");
  });
  say("Copied.");
}

function chooseDoubtful(isBack) {
  letter.focus();
  if (letter.chooseDoubtful(isBack)) letter.reveal();
  else say("No word is doubtful.");
}

async function correctChoice() {
  letter.chooseAtCaret();
  await correction.enter();
  if (!dictation && correction.isPossible) await correction.hear();
}

/** What a key does in this view, if anything. */
function shortcut({ key, target, ctrlKey, metaKey, altKey, shiftKey, isComposing }) {
  const isCommand = (ctrlKey || metaKey) && !altKey && target !== $("typed");
  if (isCommand && key.toLowerCase() === "z") return () => step(shiftKey ? "redo" : "undo");
  if (isCommand && key.toLowerCase() === "y") return () => step("redo");
  if (key === "F8") return () => chooseDoubtful(shiftKey);
  if (key === "F4" && !altKey && !ctrlKey) return correctChoice;
  if (target !== letter.box || !letter.hasChoice || isComposing) return null;
  if (key === "Escape") return () => correction.leave();
  return key === "Enter" && !shiftKey && correction.isPossible ? correctChoice : null;
}

addEventListener("keydown", (event) => {
  const action = !$("view-dictate").hidden && !$("confirm").open && shortcut(event);
  if (!action) return;
  event.preventDefault();
  attempt(action)();
});

// The browser's own history, in its menus, knows nothing of what was dictated.
letter.box.addEventListener("beforeinput", (event) => {
  const action = { historyUndo: "undo", historyRedo: "redo" }[event.inputType];
  if (!action) return;
  event.preventDefault();
  attempt(() => step(action))();
});

addEventListener("beforeunload", (event) => {
  draft?.flush();
  if (microphone.isOn || unsent || (draft && !draft.isSaved)) event.preventDefault();
});

$("listen").onclick = attempt(() => (microphone.isOn ? microphone.stop() : dictate()));
$("undo").onclick = attempt(() => step("undo"));
$("redo").onclick = attempt(() => step("redo"));
$("tally").onclick = () => chooseDoubtful(false);
$("new-draft").onclick = attempt(() => open(null).then(() => $("listen").focus()));
$("older").onclick = attempt(async () => {
  nListed = Infinity;
  await listDrafts();
  $("drafts").children[FIRST_LISTED]?.firstChild.focus();
});
$("choose-file").onclick = attempt(() => $("file").click());
$("file").onchange = attempt(() =>
  whenIdle(() => upload([...$("file").files]).finally(() => ($("file").value = ""))),
);
$("save-docx").onclick = attempt(() => download("docx"));
$("save-txt").onclick = attempt(() => download("txt"));
$("copy").onclick = attempt(() => copy(letter.text));
$("rescue").onclick = attempt(() => {
  saveFile(unsent ?? dictation.unsent, "unsent-speech.wav");
  unsent = null;
  showActivity();
});
remember($("read-back"));

// Anywhere on the page, since a file dropped beside the paper would replace the page.
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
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
