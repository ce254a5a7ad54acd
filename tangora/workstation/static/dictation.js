// One use of the microphone on a draft. Each time that the user types or moves the caret, what was
// said so far is finished, and what is said next waits for the new place.

import { Line, asWav } from "./line.js";

export class Dictation {
  #lines = [];
  #finishing = Promise.resolve();
  #error = null;

  /** `onChange()` follows each change of state, and `onNews(news)` each change of the text. */
  constructor(draft, microphone, { onChange, onNews }) {
    Object.assign(this, { draft, microphone, onChange, onNews });
  }

  get isStalled() {
    return this.#lines.some((line) => line.isStalled);
  }

  /** The speech that may not have reached the server, as a file; or null. */
  get unsent() {
    const blocks = this.#lines.flatMap((line) => line.kept);
    return blocks.length ? asWav(blocks, this.#lines[0].rate) : null;
  }

  /** Resolves once the microphone is off and all is stored. */
  async run() {
    this.draft.dictation = this;
    try {
      const hear = (samples, rate) => this.#hear(samples, rate);
      await this.microphone.listen(hear, this.onChange).catch((error) => (this.#error ??= error));
      const last = this.#lines.at(-1);
      last?.end();
      this.onChange();
      await last?.done;
      await this.#finishing;
      if (this.#error) throw this.#error;
    } finally {
      this.draft.dictation = null;
    }
  }

  giveUp(error) {
    this.#error ??= error;
    this.microphone.stop();
    for (const line of this.#lines) line.reject(error);
  }

  hold() {
    const line = this.#lines.at(-1);
    if (line?.isOpen) {
      line.isHeld = true;
      line.end();
      this.#finishing = line.stored;
    }
    return this.#finishing;
  }

  resume() {
    const line = this.#lines.at(-1);
    if (line && !line.isOpen && !this.#error) {
      line.open(`drafts/${this.draft.id}/speech`, this.draft.place);
    }
  }

  #hear(samples, rate) {
    if (!this.#lines.length || this.#lines.at(-1).isHeld) {
      this.#add(rate);
      this.draft.inTurn(() => this.draft.begin()).catch(() => {});
    }
    this.#lines.at(-1).push(samples);
  }

  #add(rate) {
    const show = (news) => {
      const was = this.draft.letter.text;
      this.draft.apply(news);
      if (line.isHeld || this.draft.letter.text === was) return this.onNews(news);
      this.draft.follow(news);
      this.draft.letter.reveal();
      this.onNews(news);
    };
    const line = new Line(rate, { onMessage: show, onStall: this.onChange });
    line.stored = line.done.then(
      (news) => {
        this.#lines = this.#lines.filter((each) => each !== line);
        show(news);
      },
      (error) => this.giveUp(error),
    );
    this.#lines.push(line);
  }
}
