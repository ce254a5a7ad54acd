// Small helpers for the document. Text only ever enters it as text nodes.

export const $ = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function showProblem(error) {
  $("problem").textContent = error.message;
}

/** Wrap an event handler, so that its failure is shown and the last one is cleared. */
export function attempt(action) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    if (event?.currentTarget?.ariaDisabled === "true") return;
    $("problem").textContent = "";
    try {
      await action(event);
    } catch (error) {
      showProblem(error);
    }
  };
}

export function button(attributes, children, action) {
  const node = element("button", { type: "button", ...attributes }, ...[children].flat());
  node.onclick = attempt(action);
  return node;
}

/** Unlike `disabled`, this does not throw the keyboard's focus off a button. */
export function enable(ids, isEnabled) {
  for (const id of ids) $(id).setAttribute("aria-disabled", !isEnabled);
}

export function remember(checkbox) {
  checkbox.checked = localStorage.getItem(checkbox.id) === "true";
  checkbox.addEventListener("change", () => localStorage.setItem(checkbox.id, checkbox.checked));
}

export function confirmDeletion(question) {
  const dialog = $("confirm");
  $("question").textContent = question;
  dialog.returnValue = "";
  $("keep").onclick = () => dialog.close();
  $("delete").onclick = () => dialog.close("delete");
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(Boolean(dialog.returnValue))));
}

export const count = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

export const percent = (n, total) => `${((100 * n) / total).toFixed(1)}%`;
