// One recording on its way to the server. Its sound is kept until the server says that the text is
// stored, and is sent again if the connection breaks.

import { connect, serverError } from "./api.js";

// The server says something twice a second.
const STALLED_MILLISECONDS = 2000;
const BROKEN_MILLISECONDS = 5000;
const WATCH_MILLISECONDS = 250;
const RETRY_MILLISECONDS = 500;

const unfinished = new Set();

addEventListener("beforeunload", (event) => {
  if ([...unfinished].some((line) => line.isStalled)) event.preventDefault();
});

export class Line {
  isOpen = false;
  isStalled = false;
  #id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  #blocks = [];
  #nDropped = 0;
  #nSent = null; // of the blocks; null until this connection has been told where to begin
  #isEnded = false;
  #socket = null;
  #heardAt = 0;
  #retryAt = 0;

  /** `done` resolves to the server's last message. Sound may be pushed before `open`. */
  constructor(rate, { onMessage = () => {}, onStall }) {
    Object.assign(this, { rate, onMessage, onStall });
    this.done = new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));
    this.done.catch(() => {}).then(() => this.#close());
  }

  open(path, query) {
    Object.assign(this, { path, query, isOpen: true });
    unfinished.add(this);
    this.#heardAt = performance.now();
    this.#connect();
    this.watch = setInterval(() => this.#watch(), WATCH_MILLISECONDS);
  }

  push(samples) {
    this.#blocks.push(samples);
    this.#send();
  }

  end() {
    this.#isEnded = true;
    this.#send();
  }

  /** The sound that the server may not have. */
  get kept() {
    return this.#blocks;
  }

  #connect() {
    this.#hangUp();
    this.#retryAt = performance.now() + BROKEN_MILLISECONDS;
    const place = { rate: this.rate, recording: this.#id, kept_from: this.#nDropped / this.rate };
    this.#socket = connect(this.path, { ...this.query, ...place });
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => {
      this.#hangUp();
      this.#retryAt = performance.now() + RETRY_MILLISECONDS;
      this.#setStalled(true);
    };
  }

  #receive(message) {
    this.#heardAt = performance.now();
    this.#retryAt = this.#heardAt + BROKEN_MILLISECONDS;
    this.#setStalled(false);
    if (message.error || message.done) {
      this.#close();
      return message.done ? this.resolve(message) : this.reject(serverError(message.error));
    }
    this.#drop(message.send_from ?? message.settled ?? 0);
    if ("send_from" in message) this.#nSent = 0;
    this.#send();
    if (message.pieces) this.onMessage(message);
  }

  #drop(untilSeconds) {
    const blocks = this.#blocks;
    let nSamples = Math.round(untilSeconds * this.rate) - this.#nDropped;
    while (nSamples > 0 && blocks.length) {
      const n = Math.min(nSamples, blocks[0].length);
      if (n < blocks[0].length) blocks[0] = blocks[0].subarray(n);
      else if (blocks.shift() && this.#nSent) this.#nSent--;
      this.#nDropped += n;
      nSamples -= n;
    }
  }

  #send() {
    if (this.#nSent === null || this.#socket.readyState !== WebSocket.OPEN) return;
    while (this.#nSent < this.#blocks.length) this.#socket.send(this.#blocks[this.#nSent++]);
    if (!this.#isEnded) return;
    this.#socket.send("stop");
    this.#nSent = null;
  }

  #watch() {
    if (performance.now() - this.#heardAt > STALLED_MILLISECONDS) this.#setStalled(true);
    if (performance.now() > this.#retryAt) this.#connect();
  }

  #setStalled(isStalled) {
    if (isStalled === this.isStalled) return;
    this.isStalled = isStalled;
    this.onStall();
  }

  #hangUp() {
    this.#nSent = null;
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #close() {
    clearInterval(this.watch);
    unfinished.delete(this);
    this.isStalled = false;
    this.#hangUp();
  }
}

/** Blocks of 16-bit samples as a WAV file. */
export function asWav(blocks, rate) {
  const nBytes = blocks.reduce((sum, block) => sum + block.byteLength, 0);
  const format = [16, 0x10001, rate, 2 * rate, 0x100002]; // PCM, one channel, 16 bits
  const numbers = (...values) => new Uint32Array(values);
  const head = ["RIFF", numbers(36 + nBytes), "WAVEfmt ", numbers(...format), "data"];
  return new Blob([...head, numbers(nBytes), ...blocks], { type: "audio/wav" });
}
