// The part of the words view that holds a speaker's locale, replacements and templates.

import { request } from "./api.js";
import { $, ask, attempt, button, element, fill, setText } from "./page.js";
import { speaker } from "./people.js";

let replacements = new Map();
let nChanges = 0;

const say = (text) => setText("writing-status", text);

export function clear() {
  fill($("replacement-rows"), [], row);
  $("new-replacement").reset();
  say("");
}

export async function refresh() {
  const [whose, seen] = [speaker(), nChanges];
  const latest = await request("GET", "writing", { speaker: whose });
  if (whose !== speaker() || seen !== nChanges) return;
  if ($("locale").value !== latest.locale) $("locale").value = latest.locale;
  replacements = new Map(latest.replacements);
  fill($("replacement-rows"), latest.replacements, row);
}

async function change(method, path, query, body) {
  nChanges++;
  const answer = await request(method, `writing/${path}`, { speaker: speaker(), ...query }, body);
  nChanges++;
  await refresh();
  return answer;
}

function row([phrase, text]) {
  const edit = () => {
    [$("phrase").value, $("replacement").value] = [phrase, text];
    $("replacement").focus();
  };
  const remove = async () => {
    if (!(await ask(`Delete what “${phrase}” writes?`))) return;
    await change("DELETE", "replacements", { phrase });
    say(`Removed “${phrase}”.`);
    $("phrase").focus();
  };
  return element(
    "li",
    {},
    element("div", {}, element("strong", {}, phrase), element("span", { class: "quiet" }, text)),
    button({ "aria-label": `Edit ${phrase}` }, "Edit", edit),
    button({ class: "danger", "aria-label": `Remove ${phrase}` }, "Remove", remove),
  );
}

$("locale").onchange = attempt(async () => {
  const [{ value, text }] = $("locale").selectedOptions;
  await change("PUT", "locale", { locale: value });
  say(`From now on: ${text}.`);
});

$("new-replacement").onsubmit = attempt(async () => {
  const body = { phrase: $("phrase").value, text: $("replacement").value };
  const old = replacements.get(body.phrase.trim().toLowerCase());
  const question = { detail: `It now writes: ${old}`, yes: "Change it" };
  if (old && old !== body.text && !(await ask(`Change “${body.phrase}”?`, question))) return;
  const { phrase } = await change("POST", "replacements", {}, body);
  $("new-replacement").reset();
  $("phrase").focus();
  say(`Saved. Say “${phrase}” to write it.`);
});
