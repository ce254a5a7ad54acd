// Sending the microphone to the server. It is open only while someone is meant to be speaking.

import { connect, serverError } from "./api.js";

// The recognizer adapts to level and room by itself, and these would change them as it listens.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
// People stop just as they finish a word, whose end is then still on its way.
const TAIL_MILLISECONDS = 250;
const ADVICE = {
  NotAllowedError: "Allow this page to use the microphone, in the browser’s address bar.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone cannot be opened. Is another program using it?",
};

async function openMicrophone() {
  if (!navigator.mediaDevices) {
    throw new Error("Browsers offer the microphone only on localhost or over HTTPS.");
  }
  return navigator.mediaDevices.getUserMedia({ audio: RAW }).catch((error) => {
    throw new Error(ADVICE[error.name] ?? `The microphone cannot be used: ${error.message}`);
  });
}

/** One microphone button and its meter. */
export class Microphone {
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

  /** Resolves to the server's last message. `onStart` is called once sound is flowing. */
  async listen(path, query, { onStart, onMessage = () => {} }) {
    const stopped = new Promise((resolve) => (this.#stop = resolve));
    this.#show();
    const context = new AudioContext();
    let stream;
    try {
      await context.audioWorklet.addModule("capture.js");
      const capture = new AudioWorkletNode(context, "capture", {
        numberOfOutputs: 0,
        channelCount: 1,
        channelCountMode: "explicit",
      });
      stream = await openMicrophone();
      stream.getAudioTracks()[0].onended = () => this.stop(); // it was pulled out
      context.createMediaStreamSource(stream).connect(capture);
      const socket = connect(path, { ...query, rate: context.sampleRate });
      return await this.#relay(capture.port, socket, stopped, onStart, onMessage);
    } finally {
      stream?.getTracks().forEach((track) => track.stop());
      await context.close();
      this.#stop = null;
      this.#show();
    }
  }

  #relay(port, socket, stopped, onStart, onMessage) {
    const waiting = [];
    const flush = () => {
      while (waiting.length && socket.readyState === WebSocket.OPEN) socket.send(waiting.shift());
    };
    port.addEventListener("message", onStart, { once: true });
    port.onmessage = ({ data }) => {
      this.meter.value = Math.max(data.level, this.meter.value - 3);
      waiting.push(data.pcm);
      flush();
    };
    socket.onopen = flush;
    stopped.then(() =>
      setTimeout(() => {
        port.onmessage = null;
        waiting.push("stop");
        flush();
      }, TAIL_MILLISECONDS),
    );
    return new Promise((resolve, reject) => {
      socket.onmessage = ({ data }) => {
        const message = JSON.parse(data);
        if (message.error) reject(serverError(message.error));
        else if (message.done) resolve(message);
        else onMessage(message);
      };
      socket.onclose = () => reject(new Error("The connection to the server was lost."));
    }).finally(() => (port.onmessage = null));
  }

  #show() {
    this.button.textContent = this.isOn ? this.stopLabel : this.startLabel;
    this.button.classList.toggle("on", this.isOn);
    this.meter.value = this.meter.min;
  }
}
