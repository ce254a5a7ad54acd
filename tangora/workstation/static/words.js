// The view of a speaker's own words.

import { request } from "./api.js";
import { $, attempt, button, element } from "./page.js";
import { speaker } from "./people.js";

export async function show(message = "") {
  const words = await request("GET", "words", { speaker: speaker() });
  const whose = speaker() ? `These are ${speaker()}’s.` : "The guest’s words serve every speaker.";
  $("words-of").textContent = `Names and jargon to listen for. Corrections add them too. ${whose}`;
  $("word-rows").replaceChildren(...words.map(row));
  $("words-status").textContent = message || (words.length ? "" : "There are none yet.");
}

function row({ written, phones }) {
  const remover = button(
    { class: "danger", "aria-label": `Remove ${written}` },
    "Remove",
    async () => {
      await request("DELETE", "words", { speaker: speaker(), written });
      await show(`Removed ${written}.`);
      $("written").focus();
    },
  );
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, written),
    element("td", { class: "quiet" }, phones.join(" or ")),
    element("td", {}, remover),
  );
}

$("new-word").onsubmit = attempt(async () => {
  const word = { written: $("written").value, sounds_like: $("sounds-like").value };
  await request("POST", "words", { speaker: speaker() }, word);
  $("new-word").reset();
  $("written").focus();
  await show(`Added ${word.written}.`);
});
