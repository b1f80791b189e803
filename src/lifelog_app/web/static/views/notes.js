import { get, send, url, useApi } from "../api.js";
import { dayName, t } from "../language.js";
import { Autosave } from "../parts/autosave.js";
import { Choice, Loaded, Problem, Select, Title } from "../parts/basics.js";
import { BlockEditor } from "../parts/editor.js";
import { useSettled } from "../parts/hits.js";
import { NoteDetails, noteTypes } from "../parts/note-details.js";
import { go } from "../router.js";
import { html, useEffect, useState } from "../vendor/preact.js";

function Note({ saving }) {
  const [source, setSource] = useState(false);
  const [reloads, setReloads] = useState(0);
  const { now: note, error } = saving;
  const reloading = (work) => work.then(() => setReloads(reloads + 1), () => {});
  const act = (method, path) => reloading(saving.flush(({ id, version }) => send(method, url(`/api/notes/${id}${path}`, { version }))));
  async function attach(file) {
    if (!saving.now.text.trim()) saving.edit({ text: file.name });
    const kept = await saving.flush(({ id }) => send("POST", url(`/api/notes/${id}/attachments`, { name: file.name }), file));
    return kept && `/api/notes/${saving.note.id}/attachments/${saving.note.attachments.at(-1).sha256}`;
  }
  const state = error ? t("Not saved. It is kept in this browser.") : saving.dirty ? (note.text.trim() ? t("Saving…") : t("An empty note is not saved.")) : note.id && t("Saved");
  return html`
    <section class="card" aria-label=${t("Note")}>
      <div class="row">
        <span class="grow meta" role="status">${note.deleted ? t("Deleted") : state}</span>
        <${Choice} label=${t("View")} value=${source} options=${[[false, t("Blocks")], [true, "Markdown"]]} choose=${setSource} />
        ${note.can_undo && html`<button onClick=${() => act("POST", "/undo")}>${t("Undo")}</button>`}
        ${note.id && !note.deleted && html`<button onClick=${() => act("DELETE", "")}>${t("Delete")}</button>`}
      </div>
      ${error?.status === 409
        ? html`<div class="problem row" role="alert">
            <span class="grow">${t("This note was changed elsewhere.")}</span>
            <button onClick=${() => reloading(saving.settle(true))}>${t("Keep mine")}</button><button onClick=${() => reloading(saving.settle(false))}>${t("Take the other")}</button>
          </div>`
        : html`<${Problem} error=${error} />`}
      ${!note.deleted && html`<div key=${reloads}>
        ${source
          ? html`<textarea class="source" aria-label="Markdown" defaultValue=${note.text} onInput=${({ target }) => saving.edit({ text: target.value })} />`
          : html`<${BlockEditor} markdown=${note.text} changed=${(text) => saving.edit({ text })} attach=${attach} />`}
        <${NoteDetails} saving=${saving} />
      </div>`}
    </section>
  `;
}

/** A new note takes its id as its address once it is saved, and its editor stays as it is. */
function useOpenNote(id) {
  const [open, setOpen] = useState({});
  const [, redraw] = useState();
  useEffect(() => {
    if (id && id === open.data?.note.id) return;
    let wanted = true;
    setOpen({});
    function told() {
      redraw({});
      if (wanted && id === "new" && saving.note.id) go(`/notes/${saving.note.id}`, { replace: true });
    }
    let saving;
    const loading = id === "new" ? Promise.resolve({}) : id && get(`/api/notes/${encodeURIComponent(id)}`);
    if (loading) loading.then((note) => wanted && setOpen({ data: (saving = new Autosave(note, told)), key: Math.random() }), (error) => wanted && setOpen({ error }));
    return () => (wanted = false);
  }, [id]);
  return open;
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
        <${Loaded} from=${listed}>
          ${({ notes, next_offset: more }) => html`
            <ul class="plain">
              ${notes.map((note) => html`<li><a class="listed" href="/notes/${note.id}" aria-current=${note.id === id ? "page" : null}>
                <strong>${note.title}</strong><span class="meta">${[note.pinned && t("Pinned"), dayName(note.updated_at), ...note.tags].filter(Boolean).join(" · ")}</span>
              </a></li>`)}
            </ul>
            ${!notes.length && html`<p class="quiet">${t("No notes.")}</p>`} ${more && filters.limit < 200 && html`<button onClick=${() => set("limit")(filters.limit + 50)}>${t("More")}</button>`}
          `}
        <//>
      </section>
      ${id ? html`<${Loaded} from=${open}>${(saving) => html`<${Note} key=${open.key} saving=${saving} />`}<//>` : html`<p class="quiet hint">${t("Choose a note, or write a new one. Your agents can read and write them too.")}</p>`}
    </div>
  `;
}
