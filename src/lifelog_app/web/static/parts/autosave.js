// Saves a note as it is typed. Until the server has it, a copy is kept in this browser.
import { get, refresh, send } from "../api.js";

const WAIT = 900;
const AGAIN = 4000;

export class Autosave {
  #queue = Promise.resolve();
  #timer;

  /** `note` is the stored one, or `{}` for a new one. `tell` is called whenever anything here changes. */
  constructor(note, tell) {
    const draft = JSON.parse(localStorage.getItem(this.#key(note.id)) ?? "{}");
    Object.assign(this, { note, tell, unsaved: draft.unsaved ?? {}, version: draft.version ?? note.version, error: null });
    if (this.dirty) this.#later(0);
  }

  #key = (id) => `draft ${id ?? "new"}`;

  get dirty() {
    return Object.keys(this.unsaved).length > 0;
  }

  get now() {
    return { text: "", tags: [], type: "context", importance: 0.5, ...this.note, ...this.unsaved };
  }

  edit(values) {
    this.unsaved = { ...this.unsaved, ...values };
    this.#keep();
    if (this.error?.status !== 409) this.#later(WAIT);
  }

  #keep() {
    if (this.dirty) localStorage.setItem(this.#key(this.note.id), JSON.stringify({ unsaved: this.unsaved, version: this.version }));
    else localStorage.removeItem(this.#key(this.note.id));
    this.tell();
  }

  #later(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), ms);
  }

  /** Saves, and after that runs `request(note)`, whose reply is the note as it then is. */
  flush(request) {
    clearTimeout(this.#timer);
    this.#queue = this.#queue.then(async () => {
      try {
        await this.#save();
        if (request) this.#stored(await request(this.note));
        this.error = null;
        refresh();
      } catch (error) {
        this.error = error;
        if (this.dirty && !(error.status < 500)) this.#later(AGAIN);
      }
      this.#keep();
      return !this.error;
    });
    return this.#queue;
  }

  #stored(note) {
    localStorage.removeItem(this.#key(this.note.id));
    Object.assign(this, { note, version: note.version });
  }

  async #save() {
    const sent = this.unsaved;
    if (!this.dirty || !this.now.text.trim()) return;
    const { id } = this.note;
    this.#stored(await (id ? send("PATCH", `/api/notes/${id}`, { ...sent, version: this.version }) : send("POST", "/api/notes", sent)));
    this.unsaved = Object.fromEntries(Object.entries(this.unsaved).filter(([name, value]) => sent[name] !== value));
  }

  /** After a conflict: write over the other version, or take it. */
  async settle(keepMine) {
    this.#stored(await get(`/api/notes/${this.note.id}`));
    if (!keepMine) this.unsaved = {};
    return this.flush();
  }
}
