// The view in which the tab's speaker reads the script and trains their voice.

import { request } from "./api.js";
import { Line } from "./line.js";
import { Microphone } from "./microphone.js";
import { $, attempt, count, duration, enable, remember, sentences, setText } from "./page.js";
import { person, speaker, speakerPath } from "./people.js";
import { testResult } from "./results.js";

const ENOUGH_SECONDS = 5 * 60;

let script = null;
let training = { state: "none" };
let number = null;
let last = null;
let isTaking = false;
let goesOn = false;
let nChanges = 0;

export const microphone = new Microphone($("record"), $("enrol-level"), "Done");

const path = (rest) => speakerPath(script.name, rest);

export async function show() {
  [script, last, training] = [null, null, { state: "none" }];
  nChanges++;
  $("enrol-title").textContent = `Enrol ${speaker()}`;
  $("reading").hidden = true;
  tell("");
  await refresh();
}

export async function refresh() {
  if (isTaking) return;
  const [name, seen] = [speaker(), nChanges];
  const status = await request("GET", speakerPath(name, "/training"));
  const latest = await request("GET", speakerPath(name, "/script"));
  if (seen !== nChanges) return;
  const isFirst = !script;
  script = { ...latest, name };
  if (isFirst || number === null) number = following(-1, "unread");
  // The server has forgotten it, so the server has been stopped.
  const wasCut = status.state === "none" && ["running", "cut"].includes(training.state);
  training = wasCut ? { state: "cut" } : status;
  display();
}

export function leave() {
  goesOn = false;
  microphone.stop();
}

/** The first sentence after this one, and going round, that is in this state; or null. */
function following(after, state) {
  const found = [script.states.indexOf(state, after + 1), script.states.indexOf(state)];
  return found.find((each) => each >= 0) ?? null;
}

function advance(wasSkipped) {
  last = number;
  const again = wasSkipped ? script.states.indexOf("skipped", number + 1) : -1;
  number = again >= 0 ? again : following(number, "unread");
}

/** `kind` is "kept", "refused" or "warning". */
function tell(text, kind = "") {
  setText("verdict", text);
  $("verdict").className = kind;
}

function display() {
  if (!script) return;
  const { sentences: lines, states, seconds, least_seconds, n_waiting, is_outdated } = script;
  const nSkipped = states.filter((state) => state === "skipped").length;
  const isTraining = training.state === "running";
  $("reading").hidden = false;
  $("speaker").disabled = isTaking;
  setText("place", number === null ? "The end" : `Sentence ${number + 1} of ${states.length}`);
  setText("n-read", `${duration(seconds)} recorded, of the ${ENOUGH_SECONDS / 60} minutes to aim for`);
  Object.assign($("read"), { max: ENOUGH_SECONDS, value: seconds });
  setText("sentence", lines[number] ?? "That was the last sentence. Now train your voice.");
  $("skipped").hidden = !nSkipped;
  setText("skipped", `Read the ${nSkipped} skipped`);
  enable(["record"], microphone.isOn || (number !== null && !isTaking));
  enable(["skip"], !isTaking && number !== null);
  enable(["skipped"], !isTaking);
  enable(["again"], !isTaking && (last ?? previous()) !== null);

  const isShort = seconds < least_seconds;
  const hasNews = n_waiting > 0 || is_outdated;
  let advice = n_waiting ? `${count(n_waiting, "new recording")} to learn from.` : "";
  if (is_outdated) advice ||= "Recordings have been dropped. Train again to leave them out.";
  if (isShort) advice = `Record at least ${least_seconds} seconds first.`;
  setText("waiting", advice || "There is nothing new to learn from.");
  enable(["train"], hasNews && !isShort && !isTaking && !isTraining);
  $("training").hidden = $("stop-training").hidden = !isTraining;
  $("training").value = training.share ?? 0;
  $("go-on").hidden = isTraining || !(training.state === "done" || person()?.is_trained);
  setText("outcome", outcome());
}

/** The last sentence that was read before this one. */
function previous() {
  const found = script.states.slice(0, number ?? undefined).lastIndexOf("read");
  return found < 0 ? null : found;
}

function outcome() {
  const { state, step, message, n_words, errors_before, errors_after } = training;
  const unchanged = "The voice is as it was, and the recordings are kept.";
  if (state === "running") return `${step}… You can dictate and add words meanwhile.`;
  if (state === "failed") return `Training failed: ${message}`;
  if (state === "cancelled") return `Training was cancelled. ${unchanged}`;
  if (state === "cut") return "Training was cut short when the server stopped. You can train again.";
  if (state !== "done") return "";
  return sentences(
    `${script.name} is enrolled.`,
    testResult(n_words, errors_before, errors_after),
    training.n_rejected && `${count(training.n_rejected, "recording")} could not be used.`,
    training.n_doubtful &&
      `${count(training.n_doubtful, "recording")} may be of someone else: see Speakers.`,
    training.kept_starter && "Training made it clearly worse, so the standard voice is kept.",
  );
}

/** Resolves to the server's verdict, or to nothing if no sound came. */
async function listen() {
  let line = null;
  const report = () => {
    if (microphone.trouble) tell(microphone.trouble, "warning");
    else if (line?.isStalled) tell("No connection. This take will be sent when it is back.", "warning");
    else if (microphone.isHearing) tell("Listening. Two seconds of silence end the take.");
    else tell(line ? "Checking…" : "");
    display();
  };
  const hear = (samples, rate) => {
    if (!line) {
      line = new Line(rate, { onStall: report });
      line.open(path(`/script/${number}/speech`), {});
      line.done.catch(() => {}).then(() => microphone.stop());
    }
    line.push(samples);
  };
  const listening = microphone.listen(hear, report);
  display();
  await listening.finally(() => line?.end());
  return line?.done;
}

/** Resolves to whether the take was kept. */
async function take() {
  const [own, wasSkipped] = [script, script.states[number] === "skipped"];
  isTaking = true;
  nChanges++;
  try {
    const result = await listen();
    if (!result || own !== script) return false;
    Object.assign(script, result);
    if (result.problem) tell(`Not kept. ${result.message}`, "refused");
    else tell(result.message, "kept");
    if (!result.problem) advance(wasSkipped);
    return !result.problem;
  } catch (error) {
    tell("");
    throw error;
  } finally {
    isTaking = $("speaker").disabled = false;
    display();
  }
}

async function record() {
  goesOn = true;
  while ((await take()) && number !== null && goesOn && $("hands-free").checked);
}

/** A handler that changes what a refresh, which may be on its way, would show. */
function changing(action) {
  return attempt(async () => {
    await action();
    nChanges++;
    display();
  });
}

$("record").onclick = attempt(() => (microphone.isOn ? leave() : record()));

$("skip").onclick = changing(async () => {
  const state = script.states[number];
  Object.assign(script, await request("POST", path(`/script/${number}/skip`)));
  advance(state === "skipped");
  tell(state === "read" ? "Left as it was." : "Skipped. You can come back to it.");
});

$("again").onclick = changing(() => {
  [number, last] = [last ?? previous(), null];
  tell("Record it again, or skip to leave it as it is.");
});

$("skipped").onclick = changing(() => {
  number = following(-1, "skipped");
  tell("");
});

$("train").onclick = changing(async () => (training = await request("POST", path("/training"))));

$("stop-training").onclick = changing(async () => {
  await request("DELETE", path("/training"));
  training = { ...training, step: "Cancelling" };
  $("train").focus();
});

remember($("hands-free"));
