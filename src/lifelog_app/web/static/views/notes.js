import { send, url, useApi, useShared } from "../api.js";
import { dayName, t } from "../language.js";
import { Choice, Loaded, Problem, Select, Title, unmarked } from "../parts/basics.js";
import { isDraftKey } from "../parts/draft-store.js";
import { BlockEditor } from "../parts/editor.js";
import { useSettled } from "../parts/hits.js";
import { NoteDetails, noteTypes } from "../parts/note-details.js";
import { openNote, unsavedNotes } from "../parts/outbox.js";
import { go } from "../router.js";
import { html, useEffect, useLayoutEffect, useState } from "../vendor/preact.js";

function statusOf(saving) {
  if (saving.dirty && !saving.keptInBrowser)
    return t("Not saved, and this browser has no room for it. Leave this tab open.");
  if (saving.dirty && saving.error) return t("Not saved. It is kept in this browser.");
  if (saving.dirty)
    return saving.now.text.trim() || saving.files.length ? t("Saving…") : t("An empty note is not saved.");
  if (saving.note.deleted || saving.error?.status === 404) return t("Deleted");
  if (saving.unmaskedText) return t("Stored with a mask");
  return saving.note.id && t("Saved");
}

function Notices({ saving }) {
  const { error, notice, masked, unmaskedText, dirty } = saving;
  function discard() {
    saving.discard();
    go("/notes");
  }
  const erased = html`<div class="problem row" role="alert">
    <span class="grow">${t("This note was erased elsewhere.")}</span>
    ${dirty && html`<button onClick=${() => saving.saveAsNew()}>${t("Save as a new note")}</button><button onClick=${discard}>${t("Discard")}</button>`}
  </div>`;
  const cannotBeSaved =
    dirty && ([400, 413, 422].includes(error?.status) || (!saving.now.text.trim() && !saving.files.length));
  return html`
    ${cannotBeSaved && html`<button class="small" onClick=${discard}>${t("Discard")}</button>`}
    ${error?.status === 404 ? erased : html`<${Problem} error=${error} />`} ${notice && html`<p class="note" role="alert">${notice}</p>`}
    ${
      masked &&
      html`<div class="note row" role="alert">
      <span class="grow">${t("Part of this note looks like a secret, so it is stored as a mask.")}</span>
      ${unmaskedText && !dirty && html`<button onClick=${() => saving.showMasks()}>${t("Show what is stored")}</button>`}
    </div>`
    }
  `;
}

function Note({ saving }) {
  const [source, setSource] = useState(false);
  const { revision } = useShared();
  const note = saving.now;
  const deleted = note.deleted && !saving.dirty;
  const act = (method, path) =>
    saving.flush(({ id, version }) => send(method, url(`/api/notes/${id}${path}`, { version })));
  useEffect(() => saving.pull(), [revision]);
  useEffect(() => {
    const savedInAnotherTab = ({ key, newValue }) => isDraftKey(key) && newValue === null && saving.pull();
    addEventListener("storage", savedInAnotherTab);
    return () => removeEventListener("storage", savedInAnotherTab);
  }, []);
  return html`
    <section class="card" aria-label=${t("Note")}>
      <div class="row">
        <span class="grow meta" role="status">${statusOf(saving)}</span>
        <${Choice} label=${t("View")} value=${source} options=${[
          [false, t("Blocks")],
          [true, "Markdown"],
        ]} choose=${setSource} />
        ${note.can_undo && html`<button onClick=${() => act("POST", "/undo")}>${t("Undo")}</button>`}
        ${note.can_redo && html`<button onClick=${() => act("POST", "/redo")}>${t("Redo")}</button>`}
        ${note.id && !note.deleted && html`<button onClick=${() => act("DELETE", "")}>${t("Delete")}</button>`}
      </div>
      <${Notices} saving=${saving} />
      ${
        !deleted &&
        html`<div>
        ${
          source
            ? html`<textarea class="source" aria-label="Markdown" value=${note.text} onInput=${({ target }) => saving.edit({ text: target.value })} />`
            : html`<${BlockEditor} markdown=${note.text} changed=${(text) => saving.edit({ text })} attach=${(file) => saving.attach(file)} />`
        }
        <${NoteDetails} saving=${saving} />
      </div>`
      }
    </section>
  `;
}

function addressOf(saving) {
  return saving.note.id ?? (saving.dirty ? saving.id : "new");
}

/** A new note's address is its draft's id from the first key, and its own once it is saved. Its editor stays. */
function useOpenNote(id) {
  const [open, setOpen] = useState({});
  const address = open.data && addressOf(open.data);
  useLayoutEffect(() => {
    if (address && address !== id) go(`/notes/${address}`, { replace: true });
  }, [address]);
  useLayoutEffect(() => {
    if (id && id === address) return;
    let wanted = true;
    setOpen({});
    const opened = (saving) => (saving ? setOpen({ data: saving }) : go("/notes", { replace: true }));
    if (id)
      openNote(id).then(
        (saving) => wanted && opened(saving),
        (error) => wanted && setOpen({ error }),
      );
    return () => (wanted = false);
  }, [id]);
  return open;
}

/** The drafts in this browser, but for the open note's own. */
function UnsavedNotes({ openId }) {
  const drafts = unsavedNotes().filter(({ address }) => address !== openId);
  const firstLine = (text) => unmarked(text.trim().split("\n", 1)[0].slice(0, 100));
  return (
    drafts.length > 0 &&
    html`<ul class="plain" aria-label=${t("Not saved yet")}>
    ${drafts.map(
      ({ address, text }) => html`<li><a class="listed" href="/notes/${address}">
      <strong>${firstLine(text) || t("Note")}</strong><span class="meta">${t("Not saved yet")}</span>
    </a></li>`,
    )}
  </ul>`
  );
}

export default function Notes({ id }) {
  const [filters, setFilters] = useState({ q: "", limit: 50 });
  const set = (name) => (value) => setFilters({ ...filters, [name]: value });
  const listed = useApi("/api/notes", { ...filters, q: useSettled(filters.q) }, { keep: true });
  const open = useOpenNote(id);
  return html`
    <${Title} text=${t("Notes")}><a class="button primary" href="/notes/new">${t("New note")}</a><//>
    <div class="notes ${id ? "open" : ""}">
      <section class="card" aria-label=${t("All notes")}>
        <input type="search" aria-label=${t("Find a note")} placeholder=${t("Find a note")} onInput=${({ target }) => set("q")(target.value)} />
        <div class="row filters">
          <${Select} label=${t("Type")} value=${filters.type} options=${[["", t("All")], ...noteTypes()]} choose=${set("type")} />
          <${Select} label=${t("Tag")} value=${filters.tag} options=${[["", t("All")], ...(listed.data?.tags ?? []).map((tag) => [tag, tag])]} choose=${set("tag")} />
          <label class="row tight meta"><input type="checkbox" onChange=${({ target }) => set("deleted")(target.checked)} />${t("Deleted")}</label>
        </div>
        <${UnsavedNotes} openId=${id} />
        <${Loaded} from=${listed}>
          ${({ notes, next_offset: more }) => html`
            <ul class="plain">
              ${notes.map(
                (
                  note,
                ) => html`<li><a class="listed" href="/${note.read_only ? "episode" : "notes"}/${note.id}" aria-current=${note.id === id ? "page" : null}>
                <strong>${note.title}</strong><span class="meta">${[note.pinned && t("Pinned"), dayName(note.updated_at), ...note.tags].filter(Boolean).join(" · ")}</span>
              </a></li>`,
              )}
            </ul>
            ${!notes.length && html`<p class="quiet">${t("No notes.")}</p>`} ${more && filters.limit < 200 && html`<button onClick=${() => set("limit")(filters.limit + 50)}>${t("More")}</button>`}
          `}
        <//>
      </section>
      ${id ? html`<${Loaded} from=${open}>${(saving) => html`<${Note} key=${saving.id} saving=${saving} />`}<//>` : html`<p class="quiet hint">${t("Choose a note, or write a new one. Your agents can read and write them too.")}</p>`}
    </div>
  `;
}
