// Which view is shown. A view has `show`, and may have `leave` and a `microphone`.

import { takeToken } from "./api.js";
import * as dictate from "./dictate.js";
import * as enrol from "./enrol.js";
import { $, attempt } from "./page.js";
import { chooseSpeaker, loadPeople, speaker } from "./people.js";
import * as speakers from "./speakers.js";
import * as words from "./words.js";

const VIEWS = new Map(Object.entries({ dictate, enrol, words, speakers }));
let view = null;

async function route(event) {
  takeToken();
  view?.leave?.();
  const name = VIEWS.has(location.hash.slice(1)) ? location.hash.slice(1) : "dictate";
  view = VIEWS.get(name);
  for (const link of document.querySelectorAll("nav a")) {
    const isShown = link.hash === `#${name}`;
    $(`view-${link.hash.slice(1)}`).hidden = !isShown;
    link.ariaCurrent = isShown ? "page" : null;
    if (isShown) document.title = `${link.textContent} · Tangora`;
  }
  if (event) $(`view-${name}`).querySelector("h1").focus();
  await loadPeople();
  await view.show();
}

addEventListener("hashchange", attempt(route));

addEventListener("keydown", (event) => {
  if (event.key !== "F2" || event.repeat || $("confirm").open) return;
  event.preventDefault();
  if (view.microphone?.button.offsetParent) view.microphone.button.click();
});

$("speaker").onchange = attempt(() => {
  chooseSpeaker(speaker());
  return view.show();
});

attempt(route)();
