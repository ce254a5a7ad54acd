// The line that offers quality best until it is downloaded. Nothing is fetched before it is pressed.

import { request } from "./api.js";
import { $, attempt, setText } from "./page.js";

let hasSeenItRun = false;

export async function refresh() {
  display(await request("GET", "best"));
}

function display({ is_offered, megabytes, state, step, share, message }) {
  const isRunning = state === "running";
  hasSeenItRun ||= isRunning;
  const outcomes = {
    running: `${step}…`,
    failed: `The download failed: ${message}.`,
    done: hasSeenItRun && "Quality best is ready, from your next dictation on.",
  };
  const offer = "Quality best makes far fewer errors. It needs one download, and then works offline.";
  const text = outcomes[state] || (is_offered ? offer : "");
  $("quality").hidden = !text;
  setText("quality-status", text);
  setText("get-best", `Download it (${megabytes} MB)`);
  $("get-best").hidden = isRunning || !is_offered;
  $("getting-best").hidden = !isRunning;
  if (share) $("getting-best").value = share;
  else $("getting-best").removeAttribute("value");
}

$("get-best").onclick = attempt(async () => display(await request("POST", "best")));
