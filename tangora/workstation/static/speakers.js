// The view of those who have enrolled, or have begun to.

import { request } from "./api.js";
import { $, button, confirmDeletion, count, element, percent } from "./page.js";
import { loadPeople, people } from "./people.js";

export function show(message = "") {
  const rows = [
    ...people.speakers.map((who) => row(who.name, who.problem ?? described(who))),
    ...people.unfinished.map((name) => row(name, "Has begun the script, and is not trained yet.")),
  ];
  $("speaker-rows").replaceChildren(...rows);
  $("speakers-status").textContent = message || (rows.length ? "" : "Nobody has enrolled yet.");
}

function described(who) {
  const { seconds, held_back_words, errors_before, errors_after, kept_starter, n_waiting } = who;
  const [before, after] = [errors_before, errors_after].map((n) => percent(n, held_back_words));
  return [
    `${(seconds / 60).toFixed(1)} minutes of speech.`,
    held_back_words && `Word error ${before} before, ${after} after.`,
    kept_starter && "The starter model was kept.",
    n_waiting && `${count(n_waiting, "new recording")} to learn from.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function row(name, description) {
  const trainer = button({ "aria-label": `Train ${name}` }, "Train", () => {
    localStorage.setItem("enrolling", name);
    location.hash = "#enrol";
  });
  const remover = button(
    { class: "danger", "aria-label": `Delete ${name}` },
    "Delete",
    async () => {
      if (!(await confirmDeletion(`Delete ${name}’s voice, words and drafts?`))) return;
      await request("DELETE", `speakers/${encodeURIComponent(name)}`);
      await loadPeople();
      show(`Deleted ${name}.`);
      $("view-speakers").querySelector("h1").focus();
    },
  );
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, name),
    element("td", {}, description),
    element("td", {}, trainer, remover),
  );
}
