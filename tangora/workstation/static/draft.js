// The open draft: the server's copy of it, and keeping that and the letter on the page alike.
// Everything that reads or changes it takes its turn, after what has been typed is saved.

import { request } from "./api.js";
import { showProblem } from "./page.js";
import { difference, fromServer, merged, spliced, toServer } from "./splices.js";

const TYPING_MILLISECONDS = 600;
const MOVING_MILLISECONDS = 120;
// Browsers finish a small request even if the page is closed.
const MOST_KEPT_ALIVE = 8000;

export class Draft {
  id = null;
  revision = null;
  pieces = [];
  canUndo = false;
  canRedo = false;
  /** Whether the last edit was a deletion that took a space with it. */
  hasMended = false;
  /** While the microphone is on, something with `hold()` and `resume()`. */
  dictation = null;
  #stored = "";
  #unanswered = null;
  #deletion = null;
  #queue = Promise.resolve();
  #nWaiting = 0;
  #timer = null;
  #isClosed = false;

  /** `onChange(news)` follows each word from the server, and `onRest()` each pause of the user's. */
  constructor(speaker, letter, { onChange, onRest }) {
    Object.assign(this, { speaker, letter, onChange, onRest });
    letter.show("", "", []);
  }

  get isSaved() {
    return this.#isClosed || this.letter.text === this.#stored;
  }

  get isIdle() {
    return !this.#nWaiting && this.#timer === null && !this.letter.isHeld;
  }

  /** Names the draft, and the selection as of the revision that the page has. */
  get place() {
    const { start, end } = this.letter.selection;
    return { speaker: this.speaker, revision: this.revision, ...this.#span(start, end) };
  }

  inTurn(action = () => {}) {
    this.#nWaiting++;
    const result = this.#queue.then(async () => {
      await this.dictation?.hold();
      await this.#save();
      return action();
    });
    this.#queue = result.catch(() => {});
    return result.finally(() => {
      this.#nWaiting--;
      if (this.isIdle && this.isSaved) this.dictation?.resume();
    });
  }

  /** The user has typed or moved. A `deletion` is a selection that they have just deleted. */
  touch(deletion = null) {
    this.#deletion = deletion;
    this.dictation?.hold();
    clearTimeout(this.#timer);
    const rest = () => {
      this.#timer = null;
      if (!this.letter.isHeld) this.inTurn(this.onRest).catch(showProblem);
    };
    const wait = deletion ? 0 : this.isSaved ? MOVING_MILLISECONDS : TYPING_MILLISECONDS;
    this.#timer = setTimeout(rest, wait);
    this.onChange({});
  }

  async open(id) {
    this.apply(await request("GET", `drafts/${id}`, { speaker: this.speaker }));
    this.letter.select(this.letter.text.length);
  }

  /** The letter is now another draft's, which answers that are still to come must not touch. */
  close() {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  async begin() {
    if (!this.id) this.apply(await request("POST", "drafts", { speaker: this.speaker }));
  }

  /** Resolves to whether the server had a later revision. */
  async catchUp() {
    const { speaker, revision } = this;
    const news = await request("GET", `drafts/${this.id}`, { speaker, revision });
    if (news && this.revision === revision) this.apply(news);
    return Boolean(news);
  }

  /** Its turn must have come. If the draft has changed elsewhere, the page catches up instead. */
  async ask(method, path, body = undefined, options = {}) {
    try {
      return await request(method, `drafts/${this.id}/${path}`, this.place, body, options);
    } catch (error) {
      if (!error.isOutdated) throw error;
      await this.catchUp();
      error.message = "This draft was changed elsewhere. Here is the latest; please try again.";
      throw error;
    }
  }

  /** Any of the server's actions, on the selection. Resolves to the news. */
  edit(change) {
    return this.inTurn(async () => {
      const { start, end } = this.place;
      const news = await this.ask("POST", "edits", { start, end, ...change });
      this.apply(news);
      this.follow(news);
      return news;
    });
  }

  /** Take the server's selection, unless the user has typed on. */
  follow({ selection }) {
    if (this.#isClosed || !this.isSaved) return;
    this.letter.select(...selection.map((n) => fromServer(this.#stored, n)));
  }

  /** `sent` is the text that the news answers, if that is not what the server had before. */
  apply(news, sent = null) {
    if (this.#isClosed) return;
    const { first, end, pieces, tentative = [0, 0] } = news;
    const kept = this.pieces.slice(end ?? Infinity);
    this.pieces = [...this.pieces.slice(0, first), ...pieces, ...kept];
    Object.assign(this, { id: news.id, revision: news.revision });
    Object.assign(this, { canUndo: news.can_undo, canRedo: news.can_redo });

    let stored = "";
    const spans = this.pieces.map(({ text, space_before, doubtful }, place) => {
      stored += space_before + text;
      const isTentative = tentative[0] <= place && place < tentative[1];
      const kind = isTentative ? "tentative" : doubtful ? "doubtful" : "";
      return { start: stored.length - text.length, end: stored.length, kind };
    });
    // An edit whose answer was lost may have been made all the same.
    if (this.#unanswered?.toLowerCase() === stored.toLowerCase()) sent ??= this.#unanswered;
    const base = sent ?? this.#stored;
    const ours = difference(base, this.letter.text, this.letter.selection.end);
    const theirs = difference(base, stored);
    const isClear = theirs && (sent === null || theirs.start > ours?.end || theirs.end < ours?.start);
    const text = !ours ? stored : isClear ? merged(base, theirs, ours) : this.letter.text;
    [this.#stored, this.#unanswered] = [stored, null];
    this.letter.show(text, stored, spans.filter((span) => span.start < span.end));
    this.onChange(news);
  }

  /** Save what was typed, at once. It is for a page that is being closed. */
  flush() {
    if (!this.isSaved) this.inTurn().catch(() => {});
  }

  async #save() {
    while (!this.isSaved) {
      await this.begin();
      const [sent, deletion] = [this.letter.text, this.#deletion];
      const isDeletion = deletion && spliced(this.#stored, { ...deletion, text: "" }) === sent;
      const typed = difference(this.#stored, sent, this.letter.selection.end);
      const { start, end } = isDeletion ? deletion : typed;
      const change = { ...typed, action: isDeletion ? "delete" : "type", ...this.#span(start, end) };
      try {
        const keepalive = typed.text.length < MOST_KEPT_ALIVE;
        this.apply(await this.ask("POST", "edits", change, { keepalive }), sent);
        this.hasMended = isDeletion && this.#stored.length < sent.length;
      } catch (error) {
        if (error.isOffline) this.#unanswered ??= sent;
        if (!error.isOutdated) throw error;
      }
    }
  }

  #span(start, end) {
    return { start: toServer(this.#stored, start), end: toServer(this.#stored, end) };
  }
}
