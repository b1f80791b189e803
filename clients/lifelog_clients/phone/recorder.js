// Each chunk has a MediaRecorder of its own, so it decodes alone. The next begins before the last one ends.
import { keepPiece, seal } from "./chunks.js";

const chunkMs = () => 1000 * (Number(localStorage.chunk_seconds) || 300);
const OVERLAP_MS = 200; // An encoder drops its last, unfinished frame.
const FROZEN_MS = 10_000;
const RAW_SOUND = { channelCount: 1, echoCancellation: false, noiseSuppression: false };

class Take {
  #pieces = 0;
  #stored = Promise.resolve();

  constructor(stream, onPiece, onFailure) {
    this.began = this.heard = Date.now();
    this.media = new MediaRecorder(stream, { audioBitsPerSecond: 32_000 });
    this.chunk = {
      source: "phone",
      client_id: `phone:${crypto.randomUUID()}`,
      started_at: new Date(this.began).toISOString(),
      input: stream.getAudioTracks()[0].label,
      marks: [],
      mime: "",
    };
    this.media.ondataavailable = ({ data }) => {
      const number = this.#pieces++;
      this.chunk.mime ||= data.type;
      this.#stored = this.#stored.then(async () => keepPiece(this.chunk, number, await data.arrayBuffer())).catch(onFailure);
      onPiece(this);
    };
    this.media.onerror = ({ error }) => onFailure(error);
    this.stopped = new Promise((resolve) => (this.media.onstop = resolve));
    this.media.start(1000);
  }

  async end(reason) {
    if (this.media.state !== "inactive") this.media.stop();
    await this.stopped;
    await this.#stored;
    await seal(this.chunk, reason);
  }
}

export class Recorder {
  #stream = null;
  #take = null;
  #opening = false;
  wanted = false;
  problem = "";

  constructor(onChange, onChunk) {
    this.onChange = onChange;
    this.onChunk = onChunk;
    setInterval(() => this.#open(), 3000);
    document.addEventListener("visibilitychange", () => this.#open());
  }

  get recording() {
    return Boolean(this.#take);
  }

  start() {
    this.wanted = true;
    return this.#open();
  }

  stop() {
    this.wanted = false;
    return this.#close("stop");
  }

  mark() {
    this.#take?.chunk.marks.push((Date.now() - this.#take.began) / 1000);
  }

  async #open() {
    if (!this.wanted || this.#take || this.#opening) return;
    this.#opening = true;
    try {
      this.#stream = await navigator.mediaDevices.getUserMedia({ audio: RAW_SOUND });
      const [track] = this.#stream.getAudioTracks();
      if (!this.wanted || track.muted) return await this.#close("stop");
      track.onended = track.onmute = () => this.#close("interruption");
      this.#take = this.#newTake();
      this.problem = "";
    } catch (error) {
      const denied = error.name === "NotAllowedError";
      this.problem = denied ? "The microphone's permission is missing." : `The microphone failed: ${error.message}`;
      if (denied && !document.hidden) this.wanted = false;
      await this.#close("error");
    } finally {
      this.#opening = false;
      this.onChange();
    }
  }

  #newTake() {
    const failed = (error) => {
      this.problem = `Recording failed: ${error?.name === "QuotaExceededError" ? "the disk is full" : error?.message}`;
      this.#close("error");
    };
    return new Take(this.#stream, (take) => take === this.#take && this.#afterPiece(take), failed);
  }

  // Driven by the sound and not by a timer, which a page in the background gets only once a minute.
  #afterPiece(take) {
    const silentFor = Date.now() - take.heard;
    take.heard = Date.now();
    if (take.media.state === "inactive" || silentFor > FROZEN_MS) {
      this.#close("interruption");
    } else if (take.heard - take.began >= chunkMs()) {
      this.#take = this.#newTake();
      setTimeout(() => take.end("rotate").then(this.onChunk), OVERLAP_MS);
    }
  }

  async #close(reason) {
    const ending = this.#take?.end(reason);
    this.#take = null;
    this.#stream?.getTracks().forEach((track) => track.stop());
    this.onChange();
    if (ending) await ending.then(this.onChunk);
  }
}
