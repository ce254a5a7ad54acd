// The microphone, its button and its meter. It is open only while someone is meant to be speaking.

import { hush } from "./page.js";

// The recognizer adapts to level and room by itself, and these would change them as it listens.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
// People stop just as they finish a word, whose end is then still on its way.
const TAIL_MILLISECONDS = 250;
const DEAF_MILLISECONDS = 1500;
const WATCH_MILLISECONDS = 250;
const ADVICE = {
  NotAllowedError: "Allow this page to use the microphone, in the browser’s address bar.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone cannot be opened. Is another program using it?",
};
const TROUBLE = {
  asking: "Not listening yet: waiting for the microphone. The browser may be asking for it.",
  suspended: "Not listening: the browser has paused the sound. Click on the page to go on.",
  silent: "Not listening: no sound is coming from the microphone. Is it muted?",
};

async function openMicrophone() {
  if (!navigator.mediaDevices) {
    throw new Error("Browsers offer the microphone only on localhost or over HTTPS.");
  }
  return navigator.mediaDevices.getUserMedia({ audio: RAW }).catch((error) => {
    throw new Error(ADVICE[error.name] ?? `The microphone cannot be used: ${error.message}`);
  });
}

export class Microphone {
  /** Whether sound is arriving; and if it is overdue, why. */
  isHearing = false;
  trouble = "";
  #stop = null;

  constructor(button, meter, stopLabel) {
    Object.assign(this, { button, meter, stopLabel, startLabel: button.textContent });
  }

  get isOn() {
    return this.#stop !== null;
  }

  stop() {
    this.#stop?.();
  }

  /** Calls `onSamples(samples, rate)` until `stop`, and `onChange` whenever its state changes. */
  async listen(onSamples, onChange) {
    hush();
    const stopped = new Promise((resolve) => (this.#stop = resolve));
    const context = new AudioContext();
    let track = null;
    let heardAt = performance.now();
    const report = (isHearing, trouble) => {
      if (isHearing === this.isHearing && trouble === this.trouble) return;
      Object.assign(this, { isHearing, trouble });
      onChange();
    };
    const watch = setInterval(() => {
      if (track?.readyState === "ended") return this.stop();
      if (context.state !== "running") context.resume().catch(() => {});
      if (performance.now() - heardAt < DEAF_MILLISECONDS) return;
      const cause = !track ? "asking" : context.state === "running" ? "silent" : "suspended";
      this.meter.value = this.meter.min;
      report(false, TROUBLE[cause]);
    }, WATCH_MILLISECONDS);

    const start = async () => {
      // Before the microphone opens, so that its first sound has somewhere to go.
      const stream = await context.audioWorklet.addModule("capture.js").then(openMicrophone);
      [track] = stream.getAudioTracks();
      if (context.state === "closed") return track.stop();
      const capture = new AudioWorkletNode(context, "capture", {
        numberOfOutputs: 0,
        channelCount: 1,
        channelCountMode: "explicit",
      });
      context.createMediaStreamSource(stream).connect(capture);
      capture.port.onmessage = ({ data }) => {
        if (!this.isOn || context.state === "closed") return;
        onSamples(new Int16Array(data.pcm), context.sampleRate);
        this.meter.value = Math.max(data.level, this.meter.value - 3);
        if (track.muted || track.readyState === "ended") return;
        heardAt = performance.now();
        report(true, "");
      };
      await stopped;
    };

    this.#show();
    try {
      await Promise.race([start(), stopped]);
      if (track?.readyState === "ended") {
        throw new Error("The microphone stopped. Was it unplugged? What it heard is kept.");
      }
      await new Promise((resolve) => setTimeout(resolve, TAIL_MILLISECONDS));
    } finally {
      clearInterval(watch);
      track?.stop();
      context.close();
      this.#stop = null;
      this.#show();
      report(false, "");
    }
  }

  #show() {
    this.button.textContent = this.isOn ? this.stopLabel : this.startLabel;
    this.button.classList.toggle("on", this.isOn);
    this.meter.value = this.meter.min;
  }
}
