// The view in which someone new gives their name.

import { request } from "./api.js";
import { $, ask, attempt } from "./page.js";
import { chooseSpeaker, loadPeople } from "./people.js";

export const show = () => $("naming").reset();

export function refresh() {}

$("naming").onsubmit = attempt(async () => {
  const { name, is_taken } = await request("POST", "speakers", {}, { name: $("name").value });
  const isTheirs =
    !is_taken ||
    (await ask(`There is already a speaker called ${name}. Is that you?`, {
      detail: `If you go on as ${name}, what you record is added to their voice.`,
      yes: `I am ${name}`,
      no: "Use another name",
    }));
  if (!isTheirs) return $("name").select();
  chooseSpeaker(name);
  await loadPeople();
  if (location.hash === "#enrol") dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = "#enrol";
});
