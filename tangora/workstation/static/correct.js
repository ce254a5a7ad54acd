// The panel in which chosen words are heard and corrected.

import { $, attempt, button } from "./page.js";

const SPACES = { same: null, space: " ", none: "", line: "\n", paragraph: "\n\n" };

export class Correction {
  #audio = null;
  #playing = null;
  #opening = 0;
  #isSending = false;

  /** `ask(path, query)` reads from the draft, and `change(body)` corrects it. */
  constructor(letter, { ask, change }) {
    Object.assign(this, { letter, ask, change });
    $("correction").onsubmit = attempt(() => this.#write($("typed").value));
    $("erase").onclick = attempt(() => this.#write(""));
    $("hear").onclick = attempt(() => this.hear());
    $("cancel").onclick = () => this.#leave();
    $("correction").onkeydown = (event) => {
      if (event.key === "Escape") this.#leave();
    };
  }

  async open(isByKeyboard) {
    const opening = ++this.#opening;
    const [choices] = await Promise.all([this.ask("choices", this.letter.chosen), this.hear()]);
    if (opening !== this.#opening) return; // the user has moved on
    $("chosen").textContent = $("typed").value = this.letter.chosenText;
    $("space").value = "same";
    $("learn").checked = true;
    $("choices").replaceChildren(
      ...choices.map((text) => button({}, text, () => this.#write(text))),
    );
    $("correction").hidden = false;
    $("typed").select();
    ((isByKeyboard && $("choices").firstChild) || $("typed")).focus();
  }

  close() {
    this.#opening++;
    $("correction").hidden = true;
  }

  async hear() {
    const sound = await this.ask("sound", this.letter.chosen);
    this.#audio ??= new AudioContext();
    // A mark that was supplied has no sound, and a WAV of no samples does not decode.
    const buffer = await this.#audio.decodeAudioData(await sound.arrayBuffer()).catch(() => null);
    this.#playing?.stop();
    this.#playing = new AudioBufferSourceNode(this.#audio, { buffer });
    this.#playing.connect(this.#audio.destination);
    this.#playing.start();
  }

  async #write(text) {
    if (this.#isSending) return;
    this.#isSending = true;
    try {
      const options = { space_before: SPACES[$("space").value], learn: $("learn").checked };
      await this.change({ ...this.letter.chosen, text, ...options });
      this.#leave();
    } finally {
      this.#isSending = false;
    }
  }

  #leave() {
    this.close();
    (this.letter.root.hidden ? $("listen") : this.letter.root).focus();
  }
}
