// The view of a speaker's own words, and of how their letters are written.

import { request } from "./api.js";
import { $, attempt, button, element, fill, setText } from "./page.js";
import { speaker } from "./people.js";
import * as writing from "./writing.js";

export async function show() {
  const whose = speaker() ? `${speaker()}’s words` : "Everyone’s words";
  setText("words-title", whose);
  $("shared").hidden = Boolean(speaker());
  fill($("word-rows"), [], row);
  setText("words-status", "");
  writing.clear();
  await refresh();
}

export async function refresh() {
  const whose = speaker();
  const words = await request("GET", "words", { speaker: whose });
  if (whose !== speaker()) return;
  fill($("word-rows"), words, row);
  $("no-words").hidden = words.length > 0;
  await writing.refresh();
}

function sound({ phones, sounds_like, is_recorded, is_spelled }) {
  if (sounds_like) return `sounds like “${sounds_like}”`;
  if (is_recorded) return "as you said it";
  if (!phones) return "from a guest’s correction, for guests only";
  return is_spelled ? "as it is spelled" : `said ${phones}`;
}

function row(word) {
  const { written } = word;
  const remover = button({ class: "danger", "aria-label": `Remove ${written}` }, "Remove", async () => {
    await request("DELETE", "words", { speaker: speaker(), written });
    await refresh();
    setText("words-status", `Removed ${written}.`);
    $("written").focus({ preventScroll: true });
  });
  const about = element("span", { class: "quiet" }, sound(word));
  return element("li", {}, element("div", {}, element("strong", {}, written), about), remover);
}

$("new-word").onsubmit = attempt(async () => {
  const word = { written: $("written").value, sounds_like: $("sounds-like").value.trim() };
  const { written, is_new } = await request("POST", "words", { speaker: speaker() }, word);
  $("new-word").reset();
  $("written").focus();
  await refresh();
  const known = word.sounds_like ? `${written} has its new sound.` : `${written} is there already.`;
  setText("words-status", is_new ? `Added ${written}.` : known);
});
