// Who has enrolled, and which of them is speaking. The guest's name is "".

import { request } from "./api.js";
import { $, element } from "./page.js";

export const people = { speakers: [], unfinished: [] };

export const speaker = () => $("speaker").value;

export async function loadPeople() {
  Object.assign(people, await request("GET", "speakers"));
  const names = people.speakers.map(({ name }) => name);
  const wanted = $("speaker").options.length ? speaker() : localStorage.getItem("speaker");
  $("speaker").replaceChildren(
    ...names.map((name) => element("option", { value: name }, name)),
    element("option", { value: "" }, "Guest"),
  );
  $("speaker").value = ["", ...names].includes(wanted)
    ? wanted
    : (people.default ?? names[0] ?? "");
}

export function chooseSpeaker(name) {
  $("speaker").value = name;
  localStorage.setItem("speaker", name);
}
