// The letter: its pieces, and which of them are chosen. To a screen reader it is a list box, which
// gets the arrow keys, and whose words can say that they are doubtful.

import { $, element } from "./page.js";

const MOST_CHOSEN = 50;

export class Letter {
  pieces = [];
  #nodes = [];
  #anchor = 0;
  #active = 0;

  /** `actions` has `correct(isByKeyboard)`, `hear()`, `moved()` and `say(text)`. */
  constructor(root, actions) {
    Object.assign(this, { root, actions });
    root.onkeydown = (event) => this.#press(event);
    root.onclick = (event) => {
      const place = this.#nodes.indexOf(event.target);
      if (place < 0) return;
      this.choose(place, event.shiftKey);
      actions.correct(false);
    };
  }

  get text() {
    return this.pieces.map((piece) => piece.space_before + piece.text).join("");
  }

  get chosen() {
    const [first, last] = [this.#anchor, this.#active].sort((a, b) => a - b);
    return { first, last };
  }

  get chosenText() {
    const { first, last } = this.chosen;
    const pieces = this.pieces.slice(first, last + 1);
    return pieces
      .map((piece) => (piece.space_before && " ") + piece.text)
      .join("")
      .trim();
  }

  /** Replace the pieces from the place `from` on. */
  update({ from, pieces }) {
    for (const node of this.#nodes.splice(from)) {
      node.previousSibling.remove();
      node.remove();
    }
    this.pieces.length = from;
    for (const piece of pieces) {
      const node = this.#nodeFor(piece, this.pieces.length);
      this.root.append(piece.space_before, node);
      this.pieces.push(piece);
      this.#nodes.push(node);
    }
    this.#select(this.#active, false);
  }

  choose(place, extend = false) {
    this.#select(place, extend);
    this.#nodes[this.#active]?.scrollIntoView({ block: "nearest" });
  }

  #nodeFor(piece, place) {
    const node = element("span", { id: `piece-${place}`, role: "option" }, piece.text);
    const isMark = !/[\p{L}\p{N}]/u.test(piece.text);
    const isDoubtful = piece.doubtful && !piece.tentative;
    const notes = [
      piece.space_before.includes("\n") && "on a new line",
      isDoubtful && "doubtful",
    ].filter(Boolean);
    if (isMark || notes.length) {
      node.ariaLabel = [(isMark && piece.spoken) || piece.text, ...notes].join(", ");
    }
    node.ariaSelected = "false";
    node.classList.toggle("doubtful", isDoubtful);
    node.classList.toggle("tentative", piece.tentative);
    return node;
  }

  #select(place, extend) {
    this.#mark("false");
    const clamp = (n, low, high) => Math.max(low, Math.min(n, high));
    this.#active = clamp(place, 0, this.#nodes.length - 1);
    const reach = extend ? MOST_CHOSEN - 1 : 0;
    this.#anchor = clamp(this.#anchor, this.#active - reach, this.#active + reach);
    this.#mark("true");
    if (this.#nodes.length)
      this.root.setAttribute("aria-activedescendant", `piece-${this.#active}`);
    else this.root.removeAttribute("aria-activedescendant");
  }

  #mark(state) {
    const { first, last } = this.chosen;
    for (const node of this.#nodes.slice(first, last + 1)) node.ariaSelected = state;
  }

  #press(event) {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const move = (place) => {
      this.choose(place, event.shiftKey);
      this.actions.moved();
    };
    const action = {
      arrowleft: () => move(this.#active - 1),
      arrowright: () => move(this.#active + 1),
      arrowup: () => move(this.#onOtherLine(-1)),
      arrowdown: () => move(this.#onOtherLine(1)),
      home: () => move(0),
      end: () => move(Infinity),
      n: () => move(this.#doubtful(1)),
      p: () => move(this.#doubtful(-1)),
      escape: () => move(this.#active),
      enter: () => this.actions.correct(true),
      " ": () => this.actions.hear(),
    }[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }

  #doubtful(step) {
    const n = this.pieces.length;
    for (let distance = 1; distance <= n; distance++) {
      const place = (this.#active + step * distance + n) % n;
      if (this.pieces[place].doubtful) return place;
    }
    this.actions.say("No word is doubtful.");
    return this.#active;
  }

  /** The piece above or below this one. */
  #onOtherLine(step) {
    const box = (place) => this.#nodes[place]?.getBoundingClientRect();
    const start = box(this.#active);
    let place = this.#active;
    while (box(place + step) && box(place).top === start.top) place += step;
    const { top } = box(place);
    const distance = (place) => Math.abs(box(place).left - start.left);
    while (box(place + step)?.top === top && distance(place + step) < distance(place))
      place += step;
    return place;
  }
}

export function scrollToEnd() {
  $("paper").scrollTop = $("paper").scrollHeight;
}
