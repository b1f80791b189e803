// The list of notes beside the open one. Its filters, and how many it shows, are in the URL.
import { url, useApi } from "../api.js";
import { dayName, t } from "../language.js";
import { setQuery } from "../router.js";
import { html } from "../vendor/preact.js";
import { Loaded, Select, unmarked } from "./basics.js";
import { useSettled } from "./hits.js";
import { Rest, useShown } from "./lists.js";
import { noteTypes } from "./note-details.js";
import { unsavedNotes } from "./outbox.js";

/** The most that the server gives at once. */
const PAGE = 500;

/**
 * The address of a note, or with none of the list alone, at which the list stays as it is now.
 * @param {string} [id]
 */
export function noteLink(id) {
  const { q, type, tag, deleted, shown } = Object.fromEntries(new URLSearchParams(location.search));
  return url(id ? `/notes/${id}` : "/notes", { q, type, tag, deleted, shown });
}

/** The drafts in this browser, but for the open note's own. */
function UnsavedNotes({ openId }) {
  const drafts = unsavedNotes().filter(({ address }) => address !== openId);
  if (!drafts.length) return null;
  const firstLine = (text) => unmarked(text.trim().split("\n", 1)[0].slice(0, 100));
  const row = ({ address, text }) => html`<li><a class="listed" href=${noteLink(address)}>
    <strong>${firstLine(text) || t("Note")}</strong><span class="meta">${t("Not saved yet")}</span>
  </a></li>`;
  return html`<ul class="plain" aria-label=${t("Not saved yet")}>${drafts.map(row)}</ul>`;
}

/** @param {{notes: import("../../../../../web/types/replies.js").Reply<"/api/notes">["notes"], openId: string}} props */
const Rows = ({ notes, openId }) =>
  notes.map((note) => {
    const about = [
      note.read_only && t("Read-only"),
      note.pinned && t("Pinned"),
      dayName(note.updated_at),
      ...note.tags,
    ];
    return html`<li key=${note.id}>
      <a class="listed" href=${noteLink(note.id)} aria-current=${note.id === openId ? "page" : null}>
        <strong>${note.title}</strong><span class="meta">${about.filter(Boolean).join(" · ")}</span>
      </a>
    </li>`;
  });

function LaterPage({ filters, offset, shown, openId }) {
  const page = useApi("/api/notes", { ...filters, offset, limit: Math.min(shown - offset, PAGE) }, { keep: true });
  return html`<${Rows} notes=${page.data?.notes ?? []} openId=${openId} />`;
}

/** @param {{query: Record<string, string>, openId: string}} props */
export function NoteList({ query, openId }) {
  const [shown, showMore] = useShown("shown", 50);
  const type = noteTypes().some(([known]) => known === query.type) ? query.type : "";
  const filters = { q: useSettled(query.q), type, tag: query.tag, deleted: Boolean(query.deleted) };
  const listed = useApi("/api/notes", { ...filters, limit: Math.min(shown, PAGE) }, { keep: true });
  const filter = (values, push = true) => setQuery({ ...values, shown: "" }, { push });
  const tags = [...new Set([...(listed.data?.tags ?? []), query.tag])].filter(Boolean).map((tag) => [tag, tag]);
  const laterOffsets = (total) =>
    Array.from({ length: Math.ceil(Math.min(shown, total) / PAGE) }, (_, page) => page * PAGE).slice(1);
  return html`<section class="card" aria-label=${t("All notes")}>
    <input type="search" aria-label=${t("Find a note")} placeholder=${t("Find a note")} value=${query.q ?? ""}
      onInput=${({ target }) => filter({ q: target.value }, false)} />
    <div class="row filters">
      <${Select} label=${t("Type")} value=${type} options=${[["", t("All")], ...noteTypes()]} choose=${(type) => filter({ type })} />
      <${Select} label=${t("Tag")} value=${query.tag} options=${[["", t("All")], ...tags]} choose=${(tag) => filter({ tag })} />
      <label class="row tight meta">
        <input type="checkbox" checked=${filters.deleted} onChange=${({ target }) => filter({ deleted: target.checked })} />
        ${t("Deleted")}
      </label>
    </div>
    <${UnsavedNotes} openId=${openId} />
    <${Loaded} from=${listed}>
      ${({ notes, total }) => html`
        <ul class="plain">
          <${Rows} notes=${notes} openId=${openId} />
          ${laterOffsets(total).map(
            (offset) =>
              html`<${LaterPage} key=${offset} filters=${filters} offset=${offset} shown=${shown} openId=${openId} />`,
          )}
        </ul>
        ${!total && html`<p class="quiet">${t("No notes.")}</p>`}
        <${Rest} shown=${shown} total=${total} more=${showMore} />
      `}
    <//>
  </section>`;
}
