// Which view is shown, and keeping it true to the server. A view has `show` and `refresh`, and may
// have `leave` and a `microphone`.

import { takeToken } from "./api.js";
import * as dictate from "./dictate.js";
import * as enrol from "./enrol.js";
import * as newcomer from "./newcomer.js";
import { $, attempt, button, fill, setText, showProblem } from "./page.js";
import { chooseSpeaker, loadPeople, people, speaker } from "./people.js";
import * as quality from "./quality.js";
import * as speakers from "./speakers.js";
import * as words from "./words.js";

const REFRESH_MILLISECONDS = 2000;

const nobody = {
  show: () => nobody.refresh(),
  refresh: () =>
    fill($("candidates"), [...people.speakers.map(({ name }) => name), ""], (name) =>
      button({}, name || "Guest", () => become(name).then(focusHeading)),
    ),
};
const VIEWS = { dictate, enrol, newcomer, words, speakers, nobody };

let shown = null;
let isRefreshing = false;

function wanted() {
  const name = Object.hasOwn(VIEWS, location.hash.slice(1)) ? location.hash.slice(1) : "dictate";
  if (name === "enrol" && speaker() === "") return "newcomer";
  if (speaker() === null && !["speakers", "newcomer"].includes(name)) return "nobody";
  return name;
}

async function route() {
  VIEWS[shown]?.leave?.();
  shown = wanted();
  for (const name in VIEWS) $(`view-${name}`).hidden = name !== shown;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${shown === "newcomer" ? "enrol" : shown}` ? "page" : null;
  }
  const who = speaker() === "" ? "Guest" : speaker();
  document.title = [$(`view-${shown}`).dataset.title, who, "Tangora"].filter(Boolean).join(" · ");
  await VIEWS[shown].show();
}

function focusHeading() {
  $(`view-${shown}`).querySelector("h1").focus();
}

function become(name) {
  chooseSpeaker(name);
  setText("gone", "");
  return route();
}

/** Other tabs and the command line change things too, and the server may have been away. */
async function refresh() {
  if (isRefreshing || (shown && document.hidden)) return;
  isRefreshing = true;
  try {
    const gone = await loadPeople();
    setText("offline", "");
    if (gone) {
      setText("gone", `${gone} has been deleted.`);
      setText("problem", ""); // which can only have said the same
    }
    await (shown === wanted() ? VIEWS[shown].refresh() : route());
    if (shown === "dictate") await quality.refresh();
  } catch (error) {
    showProblem(error);
  } finally {
    isRefreshing = false;
  }
}

addEventListener(
  "hashchange",
  attempt(async () => {
    takeToken();
    if (speaker() === undefined) return refresh();
    const showing = route();
    focusHeading();
    await showing;
  }),
);

addEventListener("keydown", (event) => {
  if (event.key !== "F2" || event.repeat || $("confirm").open) return;
  event.preventDefault();
  VIEWS[shown]?.microphone?.button.click();
});

// What the first click removed or closed has left another button under the second.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button:not(.repeats), a")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

$("speaker").onchange = attempt(() => become($("speaker").value));

takeToken();
refresh();
setInterval(refresh, REFRESH_MILLISECONDS);
addEventListener("focus", refresh);
document.addEventListener("visibilitychange", refresh);
