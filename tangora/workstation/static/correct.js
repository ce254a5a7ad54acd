// The panel in which the chosen words are heard and corrected.

import { $, attempt, button, play } from "./page.js";

// More than this is a passage to delete or to type over, and no mishearing.
const MOST_PIECES = 200;
const MARGIN_PIXELS = 24;

export class Correction {
  #shown = null;

  /** `draft()` gives the open draft, and `onCorrected(text, news)` follows each correction. */
  constructor(letter, draft, onCorrected) {
    Object.assign(this, { letter, draft, onCorrected });
    $("correction").onsubmit = attempt(() => this.#write($("typed").value));
    $("erase").onclick = attempt(() => this.#write(""));
    $("hear").onclick = attempt(() => this.hear());
    $("cancel").onclick = () => this.leave();
    $("correction").onkeydown = ({ key }) => {
      if (key === "Escape") this.leave();
    };
  }

  get isPossible() {
    const { length } = this.letter.chosen;
    return length > 0 && length <= MOST_PIECES;
  }

  get #key() {
    const { start, end } = this.letter.selection;
    return `${this.draft().id} ${start} ${end} ${this.letter.text.slice(start, end)}`;
  }

  /** Show what goes with the selection. The draft's turn must have come. */
  async update() {
    const key = this.#key;
    if (!this.isPossible) return this.close();
    if (key === this.#shown) return;
    const choices = await this.draft().ask("GET", "choices");
    if (key === this.#key) this.#show(choices); // or else the user has moved on
  }

  /** Show the choices for "choose two". */
  offer(choices) {
    this.#show(choices);
    $("choices").classList.add("numbered");
  }

  #show(choices) {
    $("choices").classList.remove("numbered");
    const { chosen, text } = this.letter;
    const words = text.slice(chosen[0].start, chosen.at(-1).end).replace(/\s+/g, " ");
    $("chosen").textContent = $("typed").value = words;
    $("learn").checked = true;
    $("choices").replaceChildren(...choices.map((each) => button({}, each, () => this.#write(each))));
    $("correction").hidden = false;
    this.#shown = this.#key;
    // In a narrow window the panel lies over the foot of the page.
    const [word, panel] = [this.letter.reveal(), $("correction").getBoundingClientRect()];
    if (word.left > panel.left) scrollBy(0, Math.max(word.bottom + MARGIN_PIXELS - panel.top, 0));
  }

  /** Open it, and go into it. */
  async enter() {
    await this.draft().inTurn(() => this.update());
    if (!this.#shown) return;
    $("typed").select();
    ($("choices").firstChild ?? $("typed")).focus();
  }

  closeIfOutdated() {
    if (this.#shown && this.#shown !== this.#key) this.close();
  }

  close() {
    if ($("correction").contains(document.activeElement)) this.letter.focus();
    this.#shown = null;
    $("correction").hidden = true;
  }

  leave() {
    this.letter.collapse();
    this.close();
    this.draft().touch();
  }

  async hear() {
    await play(await this.draft().inTurn(() => this.draft().ask("GET", "sound")));
  }

  async #write(text) {
    if (!this.#shown) return;
    this.close();
    const news = await this.draft().edit({ action: "correct", text, was_said: $("learn").checked });
    this.leave();
    this.onCorrected(text, news);
  }
}
