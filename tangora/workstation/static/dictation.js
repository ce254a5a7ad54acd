// One use of the microphone on a draft. Each time that the user types or moves the caret, what was
// said so far is finished, and what is said next waits for the new place.

import { Line, asWav } from "./line.js";

export class Dictation {
  #lines = [];
  #finishing = Promise.resolve();
  #moving = null;
  #error = null;
  /** While it sleeps, what the server said of that. */
  asleep = "";

  /**
   * `onChange()` follows each change of state, `onNews(news)` each change of the text, and
   * `onNotice(notice, news)` each spoken command. `newDraft()` opens one, and returns it.
   */
  constructor(draft, microphone, { onChange, onNews, onNotice, newDraft }) {
    Object.assign(this, { draft, microphone, onChange, onNews, onNotice, newDraft });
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
      this.onChange();
      do {
        const last = this.#lines.at(-1);
        last?.end();
        await last?.done;
        await this.#finishing;
        await this.#moving;
      } while (this.#lines.length && !this.#error);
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
    if (line && !line.isOpen && !this.#error && !this.#moving) {
      const asleep = Boolean(this.asleep);
      line.open(`drafts/${this.draft.id}/speech`, { ...this.draft.place, asleep });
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
      const notices = news.notices ?? [];
      if (!line.isHeld && (notices.length || this.draft.letter.text !== was)) {
        this.draft.follow(news);
        this.draft.letter.reveal();
      }
      this.onNews(news);
      for (const notice of notices) this.#obey(notice, news, line);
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

  #obey(notice, news, line) {
    if (["go-to-sleep", "wake-up"].includes(notice.command)) {
      this.asleep = notice.command === "go-to-sleep" ? notice.message : "";
      line.query.asleep = Boolean(this.asleep);
    } else if (notice.command === "new-draft") {
      this.#moving = this.#moveOn(line, news.done).catch((error) => this.giveUp(error));
    }
    this.onNotice(notice, news);
  }

  /** The server takes nothing after "new draft", so the sound since then goes to the new one. */
  async #moveOn(line, isDone) {
    if (!isDone && !line.isHeld) {
      this.hold();
      this.#add(line.rate);
      for (const block of line.kept) this.#lines.at(-1).push(block);
    }
    await line.stored;
    this.draft.dictation = null;
    this.draft = this.newDraft();
    this.draft.dictation = this;
    this.#moving = null;
    if (this.#lines.length) await this.draft.inTurn(() => this.draft.begin());
  }
}
