// The view in which the script is read and a voice is trained. The server keeps the progress.

import { request } from "./api.js";
import { Microphone } from "./microphone.js";
import { $, attempt, count, element, enable, percent, remember, showProblem } from "./page.js";
import { chooseSpeaker, loadPeople, people } from "./people.js";

const POLL_MILLISECONDS = 700;

let script = null;
let number = null;
let isTraining = false;
let goesOn = false;
let poll;

export const microphone = new Microphone($("record"), $("enrol-level"), "Done");

const path = (rest) => `speakers/${encodeURIComponent(script.name)}/${rest}`;

/** Live regions speak again when they are given the same text. */
function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

export async function show() {
  const names = [...people.unfinished, ...people.speakers.map(({ name }) => name)];
  $("names").replaceChildren(...names.map((value) => element("option", { value })));
  const name = localStorage.getItem("enrolling");
  await begin(names.includes(name) ? name : null);
}

export function leave() {
  goesOn = false;
  microphone.stop();
}

async function begin(name) {
  clearTimeout(poll);
  script = name && (await request("GET", `speakers/${encodeURIComponent(name)}/script`));
  $("naming").hidden = Boolean(script);
  $("reading").hidden = !script;
  $("verdict").textContent = "";
  isTraining = false;
  localStorage.setItem("enrolling", script?.name ?? "");
  if (!script) return;
  number = script.next;
  await follow(await request("GET", path("training")));
}

function display() {
  const { name, sentences, states, n_waiting } = script;
  const nRead = states.filter((state) => state === "read").length;
  $("place").textContent =
    number === null ? "All done" : `Sentence ${number + 1} of ${states.length}`;
  $("n-read").textContent = `${name} has read ${nRead}`;
  Object.assign($("read"), { max: states.length, value: nRead });
  setText("sentence", sentences[number] ?? "That was the last sentence. Now train your voice.");
  $("waiting").textContent = n_waiting
    ? `${count(n_waiting, "new recording")} to learn from. More makes it better.`
    : "There is nothing new to learn from.";
  const isFree = !microphone.isOn && !isTraining;
  enable(["record"], number !== null && !isTraining);
  enable(["skip"], isFree && number !== null);
  enable(["redo"], isFree && number !== 0);
  enable(["train"], isFree && n_waiting > 0);
  enable(["someone-else"], !microphone.isOn);
}

async function take() {
  const listening = microphone.listen(
    path(`script/${number}/speech`),
    {},
    {
      onStart: () => ($("verdict").textContent = "Listening. Two seconds of silence end the take."),
    },
  );
  display();
  try {
    const result = await listening;
    Object.assign(script, result);
    $("verdict").textContent = result.message;
    if (!result.problem) number = result.next;
    return !result.problem;
  } finally {
    display();
  }
}

async function record() {
  goesOn = true;
  while ((await take()) && number !== null && goesOn && $("hands-free").checked);
}

async function follow(status) {
  const hasEnded = isTraining && status.state === "done";
  isTraining = status.state === "running";
  $("training").hidden = !isTraining;
  $("training").value = status.share ?? 0;
  $("report").hidden = !status.n_words;
  setText("outcome", outcome(status));
  if (status.n_words) {
    $("before").textContent = percent(status.errors_before, status.n_words);
    $("after").textContent = percent(status.errors_after, status.n_words);
  }
  if (isTraining) {
    const again = () => request("GET", path("training")).then(follow).catch(showProblem);
    poll = setTimeout(again, POLL_MILLISECONDS);
  } else if (hasEnded) {
    Object.assign(script, await request("GET", path("script")));
    await loadPeople();
    if (!$("view-enrol").hidden) chooseSpeaker(script.name);
  }
  display();
}

function outcome(status) {
  if (status.state === "running") return `${status.step}…`;
  if (status.state === "failed") return `Training failed: ${status.message}`;
  if (status.state !== "done") return "";
  const { n_words, errors_before, errors_after, n_rejected, kept_starter } = status;
  return [
    `${script.name} is enrolled.`,
    n_words &&
      `In ${n_words} words held back as a test, there were ${count(errors_before, "error")} ` +
        `before and ${errors_after} after.`,
    n_rejected && `${count(n_rejected, "recording")} could not be used.`,
    kept_starter && "Training made it clearly worse, so the standard voice is kept.",
  ]
    .filter(Boolean)
    .join(" ");
}

$("naming").onsubmit = attempt(async () => {
  await begin($("name").value.trim());
  $("record").focus();
});

$("someone-else").onclick = attempt(async () => {
  await begin(null);
  $("name").select();
  $("name").focus();
});

$("record").onclick = attempt(() => (microphone.isOn ? leave() : record()));

$("skip").onclick = attempt(async () => {
  Object.assign(script, await request("POST", path(`script/${number}/skip`)));
  number = script.next;
  $("verdict").textContent = "Skipped.";
  display();
});

$("redo").onclick = attempt(() => {
  number = (number ?? script.states.length) - 1;
  $("verdict").textContent = "Record it again, or skip to leave it as it is.";
  display();
});

$("train").onclick = attempt(async () => {
  isTraining = true;
  display();
  try {
    await follow(await request("POST", path("training")));
  } catch (error) {
    isTraining = false;
    display();
    throw error;
  }
});

remember($("hands-free"));
