// Saves a note as it is typed. Until the server has it, a draft is kept in this browser.
import { get, refresh, send, url } from "../api.js";
import { t, told } from "../language.js";
import { randomId, readFile, removeDraft, removeFile, writeDraft, writeFile } from "./draft-store.js";
import { mergeChanges } from "./note-merge.js";

/**
 * @import { Refusal } from "../api.js"
 * @typedef {Partial<import("../../../../../web/types/replies.js").Reply<"/api/notes/{note_id}">>} NoteFields
 * @typedef {object} Draft
 * @property {string} [id]
 * @property {NoteFields} [note] The server's version that the `unsaved` fields were changed from. Empty for a new note.
 * @property {NoteFields} [unsaved]
 * @property {{key: string, fields: NoteFields} | null} [request] A write that has had no reply.
 * @property {{id: string, name: string}[]} [files] They wait to be uploaded.
 */

const TYPING_PAUSE = 900;
const RETRY_PAUSE = 4000;
/** @type {NoteFields} */
const BLANK = { text: "", tags: [], type: "context", importance: 0.5 };

/** Begins the address of a picture that is not uploaded yet. */
export const PENDING = "pending:";

/**
 * Whether the same request would be refused again.
 * @param {Refusal} error
 */
const isRefusal = ({ status }) => [400, 404, 409, 413, 422].includes(status);
const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);
const differing = (changes, note) =>
  Object.fromEntries(Object.entries(changes).filter(([name, value]) => !same(value, note[name])));

export class Autosave {
  #queue = Promise.resolve();
  #timer;
  #tell;
  #isPullWaiting = false;
  /** @type {Refusal | null} */
  error = null;
  /** A sentence on what was done to the note without asking, such as a merge. */
  notice = "";
  /** The text on screen, where the server has it with a mask. It stays, so that typing a secret is not cut short. */
  unmaskedText = null;
  masked = false;
  keptInBrowser = true;

  /**
   * @param {Draft} draft
   * @param {(saving: Autosave) => void} tell Is called whenever anything here changes.
   */
  constructor({ id = `draft-${randomId()}`, note = {}, unsaved = {}, request = null, files = [] }, tell) {
    this.id = id;
    this.note = note;
    this.unsaved = unsaved;
    this.request = request;
    this.files = files;
    this.#tell = tell;
    if (!this.dirty) return;
    this.#writeDraft();
    this.#flushAfter(0);
  }

  get dirty() {
    return Object.keys(this.unsaved).length > 0 || this.files.length > 0 || this.request !== null;
  }

  /** The note as the screen shows it. */
  get now() {
    return { ...BLANK, ...this.note, ...(this.unmaskedText && { text: this.unmaskedText }), ...this.unsaved };
  }

  edit(values) {
    this.unsaved = { ...this.unsaved, ...values };
    if (!this.note.id && !this.request) this.unsaved = differing(this.unsaved, BLANK);
    this.#changed();
    this.#flushAfter(TYPING_PAUSE);
  }

  /** Gives the address that stands for the file until it is uploaded. */
  attach(file) {
    const id = randomId();
    this.files = [...this.files, { id, name: file.name }];
    writeFile(id, file).catch(() => {
      this.notice = t("This browser cannot keep {}. Leave this tab open until it is saved.", file.name);
      this.#changed();
    });
    this.edit({});
    return PENDING + id;
  }

  showMasks() {
    this.unmaskedText = null;
    this.#changed();
  }

  discard() {
    for (const file of this.files) removeFile(file.id);
    Object.assign(this, { unsaved: {}, request: null, files: [], error: null });
    this.#changed();
  }

  /** For a note that was erased while it was being edited. */
  saveAsNew() {
    const { text, type, tags, importance, project, pinned } = this.now;
    Object.assign(this, { note: {}, request: null, unsaved: { text, type, tags, importance, project, pinned } });
    return this.flush();
  }

  /** Takes in what was changed elsewhere. It is called whenever anything on the server changes, even mid-word. */
  pull() {
    if (this.#isPullWaiting) return;
    this.#isPullWaiting = true;
    this.#queue = this.#queue.then(async () => {
      this.#isPullWaiting = false;
      if (!this.note.id || this.request) return;
      try {
        const latest = await get(`/api/notes/${this.note.id}`);
        if (latest.version === this.note.version && latest.text === this.note.text) this.note = latest;
        else this.#mergeWith(latest);
        // Why an action was refused stays on the screen until the next one.
        if (!this.dirty && !this.error?.status) this.error = null;
      } catch (error) {
        if (error.status === 404) this.error = error;
      }
      this.#changed();
    });
  }

  /** Saves, and after that runs `action(note)`, whose reply is the note as it then is. */
  flush(action) {
    clearTimeout(this.#timer);
    this.#queue = this.#queue.then(async () => {
      try {
        await this.#saveAll();
        if (action) await this.#run(action);
        this.error = null;
        refresh();
      } catch (error) {
        this.error = error;
        if (this.dirty && !isRefusal(error)) this.#flushAfter(RETRY_PAUSE);
      }
      this.#changed();
    });
    return this.#queue;
  }

  #flushAfter(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), ms);
  }

  #writeDraft() {
    const { id, note, unsaved, request, files } = this;
    this.keptInBrowser = writeDraft({ id, note, unsaved, request, files });
  }

  #changed() {
    if (this.dirty) this.#writeDraft();
    else removeDraft(this.id);
    this.#tell(this);
  }

  async #run(action) {
    // An emptied text is never saved, and would hide what the action does.
    if (!this.now.text.trim()) this.unsaved = differing(this.unsaved, { text: this.unsaved.text });
    try {
      this.#mergeWith(await action(this.note));
      this.notice = "";
    } catch (error) {
      if (error.status !== 409) throw error;
      const latest = await get(`/api/notes/${this.note.id}`);
      if (latest.version === this.note.version) throw error;
      this.#mergeWith(latest);
      this.notice = t("This note was changed elsewhere, so nothing was done. This is how it stands now.");
    }
  }

  /** Saves what is unsaved now. What is typed meanwhile waits for its own pause. */
  async #saveAll() {
    for (;;) {
      try {
        if (this.request) await this.#sendRequest();
        if (this.files.length && (!this.note.id || this.note.deleted)) {
          this.unsaved = { ...this.unsaved, text: this.now.text.trim() ? this.now.text : this.files[0].name };
          await this.#saveFields();
        }
        while (this.files.length) await this.#upload(this.files[0]);
        return await this.#saveFields();
      } catch (error) {
        if (error.status !== 409) throw error;
        const latest = await get(`/api/notes/${this.note.id}`);
        if (latest.version === this.note.version && latest.deleted === this.note.deleted) throw error;
        this.#mergeWith(latest);
        this.#changed();
      }
    }
  }

  async #saveFields() {
    if (!Object.keys(this.unsaved).length || !this.now.text.trim()) return;
    this.request = { key: randomId(), fields: this.unsaved };
    this.#changed();
    await this.#sendRequest();
  }

  /** A request whose reply was lost is sent again as it was, and the server knows it by its key. */
  async #sendRequest() {
    const { key, fields } = this.request;
    const { id, version = 0, deleted } = this.note;
    const headers = { "Idempotency-Key": key };
    let reply;
    try {
      reply = await (id
        ? send("PATCH", `/api/notes/${id}`, { ...fields, version, restore: deleted }, headers)
        : send("POST", "/api/notes", fields, headers));
    } catch (error) {
      if (isRefusal(error)) this.request = null;
      throw error;
    }
    this.request = null;
    this.unsaved = differing(this.unsaved, fields);
    if (deleted) this.notice = t("This note was deleted elsewhere. Your edit has brought it back.");
    if ("text" in fields) this.unmaskedText = reply.text === fields.text ? null : fields.text;
    this.masked = reply.masked.length > 0 || this.unmaskedText !== null;
    const changedSince = reply.version > version + 1;
    if (changedSince) {
      this.note = { ...this.note, ...fields };
      this.#mergeWith(reply);
    } else this.note = reply;
    this.#changed();
  }

  async #upload({ id, name }) {
    let address;
    try {
      const file = await readFile(id);
      if (!file) throw Object.assign(new Error(t("This browser no longer has it.")), { status: 400 });
      const reply = await send(
        "POST",
        url(`/api/notes/${this.note.id}/attachments`, { name, version: this.note.version }),
        file,
      );
      this.#mergeWith(reply);
      address = `/api/notes/${reply.id}/attachments/${reply.attachments.at(-1).sha256}`;
    } catch (error) {
      if (!isRefusal(error) || [404, 409].includes(error.status)) throw error;
      this.notice = `${t("{} was not attached.", name)} ${told(error.message)}`;
      address = encodeURIComponent(name);
    }
    if (this.now.text.includes(PENDING + id))
      this.unsaved = { ...this.unsaved, text: this.now.text.replaceAll(PENDING + id, address) };
    this.files = this.files.filter((file) => file.id !== id);
    this.#changed();
    removeFile(id);
  }

  #mergeWith(latest) {
    const { changes, clashed } = mergeChanges(this.note, this.unsaved, latest);
    if (latest.text !== this.note.text) Object.assign(this, { unmaskedText: null, masked: false });
    if (clashed) this.notice = t("This note was also changed elsewhere. Where the two differ, both versions are kept.");
    Object.assign(this, { note: latest, unsaved: changes });
  }
}
