// The letter: a plain text box, so that keys, input methods and screen readers work as anywhere.

import { Overlay } from "./overlay.js";
import { $ } from "./page.js";
import { difference, moved } from "./splices.js";

const UNWRITABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff\p{Surrogate}]/gu;
const LETTER = /^[\p{L}\p{N}]/u;
const MOVES = /^(Arrow|Home|End|Page)/;
const MARGIN_PIXELS = 48;

export class Letter {
  /** Whether a drag or a composed character is under way, which nothing must disturb. */
  isHeld = false;
  /** The pieces as `{start, end, kind}`, moved along by what has been typed since. */
  #spans = [];
  #drawn = "";
  #before = null;
  #wasAtEnd = false;
  #hasDeleted = false;

  /** `actions` has `touched(deletion)`, `selected()`, `clicked()` and `hasMended()`. */
  constructor(box, actions) {
    Object.assign(this, { box, actions, overlay: new Overlay($("highlights")) });
    box.onpointerdown = () => this.#press();
    box.onclick = (event) => this.#click(event);
    box.onbeforeinput = () => (this.#before = this.selection);
    box.oninput = (event) => this.#typed(event);
    box.onfocus = box.onblur = () => this.#draw();
    box.addEventListener("compositionstart", () => (this.isHeld = true));
    box.addEventListener("compositionend", () => this.#release());
    box.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (!MOVES.test(key) && !((ctrlKey || metaKey) && key === "a")) return;
      this.#wasAtEnd = this.#hasDeleted = false;
      actions.touched();
    });
    // On a touch screen, the selection's handles give no other event.
    box.onselect = () => this.hasChoice && document.activeElement === box && actions.selected();
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => this.isHeld && this.#release());
    }
  }

  get text() {
    return this.box.value;
  }

  get selection() {
    return { start: this.box.selectionStart, end: this.box.selectionEnd };
  }

  get hasChoice() {
    return this.box.selectionEnd > this.box.selectionStart;
  }

  /** The pieces that the selection reaches into. */
  get chosen() {
    const { start, end } = this.selection;
    return this.#spans.filter((span) => start < end && span.end > start && span.start < end);
  }

  /** The `spans` are those of `stored`, from which `text` differs by what is not yet saved. */
  show(text, stored, spans) {
    const splice = difference(this.text, text);
    if (splice) {
      const { start, end } = this.selection;
      this.box.setRangeText(splice.text, splice.start, splice.end);
      this.box.setSelectionRange(moved(start, splice), moved(end, splice));
    }
    [this.#spans, this.#drawn] = [spans, stored];
    this.#draw();
  }

  focus() {
    this.box.focus({ preventScroll: true });
  }

  select(start, end = start) {
    this.box.setSelectionRange(start, end);
    this.#draw();
  }

  /** Scroll the paper to the selection. */
  reveal() {
    const { start } = this.selection;
    const [{ top, bottom }] = this.overlay.boxes(start, start);
    const paper = $("paper").getBoundingClientRect();
    $("paper").scrollTop +=
      Math.min(top - MARGIN_PIXELS - paper.top, 0) +
      Math.max(bottom + MARGIN_PIXELS - paper.bottom, 0);
    return this.overlay.boxes(start, start)[0];
  }

  /** Leave the choice. One who clicked on a word while writing at the end goes on there. */
  collapse() {
    this.select(this.#wasAtEnd ? this.text.length : this.selection.end);
  }

  /** Choose the next or the previous doubtful word. Returns whether there is one. */
  chooseDoubtful(isBack) {
    const { start, end } = this.selection;
    const doubtful = this.#spans.filter((span) => span.kind === "doubtful");
    const span = isBack
      ? (doubtful.findLast((each) => each.end <= start) ?? doubtful.at(-1))
      : (doubtful.find((each) => each.start >= end) ?? doubtful[0]);
    if (span) this.#choose(span);
    return Boolean(span);
  }

  chooseAtCaret() {
    const { start } = this.selection;
    const span = this.#spans.findLast((each) => each.start <= start);
    if (span && !this.hasChoice) this.#choose(span);
  }

  #choose(span) {
    this.#hasDeleted = false;
    this.select(span.start, span.end);
    this.actions.touched();
  }

  #press() {
    this.#before = this.selection;
    if (!this.hasChoice) this.#wasAtEnd = this.selection.start === this.text.length;
    this.isHeld = true;
    this.#hasDeleted = false;
    this.actions.touched();
  }

  #release() {
    this.isHeld = false;
    this.actions.touched();
  }

  /** A click on a word chooses it. Another, or one beside the word, leaves a caret. */
  #click({ clientX: x, clientY: y, detail, shiftKey }) {
    if (detail !== 1 || shiftKey) return;
    // A click inside the selection leaves it standing until after this event.
    const { start, end } = this.selection;
    if (start < end) return;
    const isUnder = (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
    const span = this.#spans.find(
      (each) =>
        each.start <= start &&
        start <= each.end &&
        this.overlay.boxes(each.start, each.end).some(isUnder),
    );
    const before = this.#before ?? {};
    const wasInside = span?.start < before.end && before.start < span?.end;
    if (!span || wasInside) return;
    this.#choose(span);
    this.actions.clicked();
  }

  #typed({ inputType, data }) {
    const { box } = this;
    const caret = box.selectionEnd;
    if (this.text.search(UNWRITABLE) >= 0) {
      box.value = this.text.replace(UNWRITABLE, " ");
      box.setSelectionRange(caret, caret);
    }
    if (this.#hasDeleted && inputType === "insertText" && LETTER.test(data)) this.#makeRoom(data);
    const deletion = inputType?.startsWith("deleteContent") && this.#before;
    this.#hasDeleted = Boolean(deletion) && deletion.start < deletion.end;
    this.#wasAtEnd = false;
    this.#draw();
    this.actions.touched(this.#hasDeleted ? deletion : null);
  }

  /** A deleted word took its space with it, which a word typed in its place needs back. */
  #makeRoom(data) {
    const { box, text } = this;
    const [start, end] = [box.selectionEnd - data.length, box.selectionEnd];
    const [before, after] = [text.slice(0, start), text.slice(end)];
    const isWithinWord = /[\p{L}\p{N}]$/u.test(before) && LETTER.test(after);
    if (isWithinWord || !this.actions.hasMended()) return;
    const lead = /\S$/.test(before) ? " " : "";
    box.setRangeText(lead + data + (LETTER.test(after) ? " " : ""), start, end);
    box.setSelectionRange(end + lead.length, end + lead.length);
  }

  #draw() {
    const splice = difference(this.#drawn, this.text, this.box.selectionEnd);
    if (splice) {
      const shift = splice.text.length - (splice.end - splice.start);
      this.#spans = this.#spans.flatMap((span) => {
        if (span.end <= splice.start) return span;
        if (span.start < splice.end) return [];
        return { ...span, start: span.start + shift, end: span.end + shift };
      });
      this.#drawn = this.text;
    }
    let marks = this.#spans.filter((span) => span.kind);
    // A text box that has lost the focus no longer shows its selection.
    if (document.activeElement !== this.box && this.text) {
      const { start, end } = this.selection;
      const own = { start, end, kind: start < end ? "chosen" : "caret" };
      const earlier = marks.filter((mark) => mark.end <= start);
      marks = [...earlier, own, ...marks.filter((mark) => mark.start >= end)];
    }
    this.overlay.draw(this.text, marks);
    this.box.scrollTop = 0;
    $("blank").hidden = this.text.length > 0;
  }
}
