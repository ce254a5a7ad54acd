// On the audio thread: the microphone's samples, as blocks of 16-bit PCM with their level.

const BLOCK_SECONDS = 0.03;

class Capture extends AudioWorkletProcessor {
  block = new Int16Array(Math.round(sampleRate * BLOCK_SECONDS));
  filled = 0;
  energy = 0;

  process([[samples = []]]) {
    for (const sample of samples) {
      this.block[this.filled++] = Math.max(-32768, Math.min(32767, Math.round(sample * 32768)));
      this.energy += sample * sample;
      if (this.filled === this.block.length) {
        const level = 10 * Math.log10(this.energy / this.filled + 1e-10);
        this.port.postMessage({ pcm: this.block.buffer, level });
        this.filled = this.energy = 0;
      }
    }
    return true;
  }
}

registerProcessor("capture", Capture);
