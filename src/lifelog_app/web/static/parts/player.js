// Plays an episode across its chunks, a piece at a time, and says which turn is being heard.
import { get } from "../api.js";

const PIECE = 330;

/** @typedef {{turn?: number, seconds?: number, playing?: boolean, error?: Error}} Heard `seconds` is from the first turn. */

export class Player {
  #audio = new Audio();
  #pieces = new Map();
  #request = 0;
  #loaded = null;

  /**
   * With `stopsAtEnd`, it pauses after the last of its turns, though the recording goes on.
   * @param {any[]} turns
   * @param {(heard: Heard) => void} tell
   */
  constructor(turns, tell, { stopsAtEnd = false } = {}) {
    this.tell = tell;
    this.stopsAtEnd = stopsAtEnd;
    this.setTurns(turns);
    this.#audio.ontimeupdate = this.#audio.onplay = this.#audio.onpause = () => this.#moved();
    this.#audio.onended = () => this.#next();
  }

  setTurns(turns) {
    const spoken = turns.filter((turn) => turn.chunk_id);
    const began = new Map(
      spoken
        .toReversed()
        .map((turn) => [turn.chunk_id, (Date.parse(turn.ts) - Date.parse(spoken[0].ts)) / 1000 - turn.start]),
    );
    this.turns = spoken.map((turn) => ({ ...turn, origin: began.get(turn.chunk_id) }));
    this.seconds = Math.max(0, ...this.turns.map((turn) => turn.origin + turn.end));
  }

  playTurn(n) {
    const turn = this.turns.find((one) => one.n === n);
    return turn && this.#play(turn.chunk_id, Math.max(turn.start - 0.15, 0));
  }

  /** A moment between two turns of different chunks may not be recorded, so it goes on to the next turn. */
  seek(seconds) {
    const next = this.turns.find((turn) => turn.origin + turn.end > seconds) ?? this.turns.at(-1);
    return this.#play(next.chunk_id, Math.min(seconds < next.origin ? next.start : seconds - next.origin, next.end));
  }

  toggle() {
    if (!this.#loaded) return this.playTurn(this.turns[0].n);
    return this.#audio.paused ? this.#audio.play() : this.#audio.pause();
  }

  set rate(rate) {
    this.#audio.defaultPlaybackRate = this.#audio.playbackRate = rate;
  }

  close() {
    this.#request++;
    this.#audio.ontimeupdate = this.#audio.onpause = null;
    this.#audio.pause();
    URL.revokeObjectURL(this.#audio.src);
  }

  #fetch(chunk, start) {
    const key = `${chunk} ${start}`;
    if (!this.#pieces.has(key)) {
      if (this.#pieces.size > 2) this.#pieces.delete(this.#pieces.keys().next().value);
      this.#pieces.set(key, get(`/api/audio/${chunk}`, { start, seconds: PIECE }));
      this.#pieces.get(key).catch(() => this.#pieces.delete(key));
    }
    return this.#pieces.get(key);
  }

  async #play(chunk, at) {
    const [request, start] = [++this.#request, Math.floor(at / PIECE) * PIECE];
    try {
      if (this.#loaded?.chunk !== chunk || this.#loaded.start !== start) {
        const sound = await this.#fetch(chunk, start);
        if (request !== this.#request) return;
        URL.revokeObjectURL(this.#audio.src);
        this.#audio.src = URL.createObjectURL(sound);
        this.#loaded = { chunk, start };
      }
      this.#audio.currentTime = at - start;
      await this.#audio.play();
      const after = this.#after();
      if (after) this.#fetch(after[0], Math.floor(after[1] / PIECE) * PIECE);
    } catch (error) {
      if (error.name !== "AbortError") this.tell({ error });
    }
  }

  /** Where the sound goes on after the loaded piece. */
  #after() {
    const { chunk, start } = this.#loaded;
    const last = this.turns.findLast((turn) => turn.chunk_id === chunk);
    if (last?.end > start + PIECE + 0.5) return [chunk, start + PIECE];
    const next = last && this.turns[this.turns.indexOf(last) + 1];
    return next && [next.chunk_id, next.start < 5 ? 0 : next.start - 1];
  }

  #next() {
    const after = this.#after();
    if (after) this.#play(...after);
  }

  #moved() {
    if (!this.#loaded) return;
    const at = this.#loaded.start + this.#audio.currentTime;
    if (this.stopsAtEnd && at > this.turns.at(-1).end + 0.3) this.#audio.pause();
    const own = this.turns.filter((turn) => turn.chunk_id === this.#loaded.chunk);
    const turn = own.findLast((one) => one.start <= at + 0.2) ?? own[0];
    if (turn) this.tell({ turn: turn.n, seconds: Math.max(turn.origin + at, 0), playing: !this.#audio.paused });
  }
}
