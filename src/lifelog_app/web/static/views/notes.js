// Notes: their list, and the open one in its editor.
import { send, url, useShared } from "../api.js";
import { language, t } from "../language.js";
import { Choice, Loaded, Problem, Title } from "../parts/basics.js";
import { isDraftKey } from "../parts/draft-store.js";
import { BlockEditor } from "../parts/editor.js";
import { NoteDetails } from "../parts/note-details.js";
import { noteLink, NoteList } from "../parts/note-list.js";
import { openNote } from "../parts/outbox.js";
import { episodeLink, go } from "../router.js";
import { html, useEffect, useLayoutEffect, useState } from "../vendor/preact.js";

/** @import { Autosave } from "../parts/autosave.js" */

const LONGEST_TEXT = 100_000;

/** @param {Autosave} saving */
function statusOf(saving) {
  if (saving.dirty && !saving.keptInBrowser)
    return t("Not saved, and this browser has no room for it. Leave this tab open.");
  if (saving.dirty && saving.error) return t("Not saved. It is kept in this browser.");
  if (saving.dirty)
    return saving.now.text.trim() || saving.files.length ? t("Saving…") : t("An empty note is not saved.");
  if (saving.note.deleted || saving.error?.status === 404) return t("Deleted");
  if (saving.note.read_only) return t("Read-only");
  if (saving.unmaskedText) return t("Stored with a mask");
  return saving.note.id && t("Saved");
}

/** @param {{saving: Autosave}} props */
function Notices({ saving }) {
  const { error, notice, masked, unmaskedText, dirty } = saving;
  function discard() {
    saving.discard();
    go(noteLink());
  }
  const erased = html`<div class="problem row" role="alert">
    <span class="grow">${t("This note was erased elsewhere.")}</span>
    ${dirty && html`<button onClick=${() => saving.saveAsNew()}>${t("Save as a new note")}</button>`}
    ${dirty && html`<button onClick=${discard}>${t("Discard")}</button>`}
  </div>`;
  const isTooLong = error?.status === 422 && saving.now.text.length > LONGEST_TEXT;
  const tooLong = { message: t("A note has at most {} characters.", LONGEST_TEXT.toLocaleString(language)) };
  const cannotBeSaved =
    dirty && ([400, 413, 422].includes(error?.status) || (!saving.now.text.trim() && !saving.files.length));
  return html`
    ${cannotBeSaved && html`<button class="small" onClick=${discard}>${t("Discard")}</button>`}
    ${error?.status === 404 ? erased : html`<${Problem} error=${isTooLong ? tooLong : error} />`}
    ${notice && html`<p class="note" role="alert">${notice}</p>`}
    ${
      masked &&
      html`<div class="note row" role="alert">
      <span class="grow">${t("Part of this note looks like a secret, so it is stored as a mask.")}</span>
      ${unmaskedText && !dirty && html`<button onClick=${() => saving.showMasks()}>${t("Show what is stored")}</button>`}
    </div>`
    }
  `;
}

/** Says why a note can only be read. */
function WhyReadOnly({ note, restore }) {
  if (!note.read_only)
    return html`<div class="note row">
      <span class="grow">${t("This note is deleted.")}</span><button onClick=${restore}>${t("Restore")}</button>
    </div>`;
  return html`<div class="note row">
    <span class="grow">${t("This note follows its file, {}. Edit it there.", note.path || note.title)}</span>
    <a href=${episodeLink(note.id)}>${t("Open its episode")}</a>
  </div>`;
}

/** @param {{saving: Autosave, asSource: boolean, readOnly: boolean}} props */
function NoteText({ saving, asSource, readOnly }) {
  const { text } = saving.now;
  const changed = (text) => saving.edit({ text });
  if (asSource)
    return html`<textarea class="source" aria-label="Markdown" readonly=${readOnly} value=${text}
      onInput=${({ target }) => changed(target.value)} />`;
  return html`<${BlockEditor} markdown=${text} readOnly=${readOnly} changed=${changed} attach=${(file) => saving.attach(file)} />`;
}

/** @param {{saving: Autosave}} props */
function Note({ saving }) {
  const [asSource, setAsSource] = useState(false);
  const { revision } = useShared();
  const note = saving.now;
  const readOnly = Boolean(note.read_only || (note.deleted && !saving.dirty));
  const act = (method, path) => () =>
    saving.flush(({ id, version }) => send(method, url(`/api/notes/${id}${path}`, { version })));
  useEffect(() => saving.pull(), [revision]);
  useEffect(() => {
    const savedInAnotherTab = ({ key, newValue }) => isDraftKey(key) && newValue === null && saving.pull();
    addEventListener("storage", savedInAnotherTab);
    return () => removeEventListener("storage", savedInAnotherTab);
  }, []);
  const views = [
    [false, t("Blocks")],
    [true, "Markdown"],
  ];
  return html`
    <section class="card" aria-label=${t("Note")}>
      <div class="row">
        <span class="grow meta" role="status">${statusOf(saving)}</span>
        <${Choice} label=${t("View")} value=${asSource} options=${views} choose=${setAsSource} />
        ${!readOnly && note.can_undo && html`<button onClick=${act("POST", "/undo")}>${t("Undo")}</button>`}
        ${note.can_redo && html`<button onClick=${act("POST", "/redo")}>${t("Redo")}</button>`}
        ${!readOnly && note.id && !note.deleted && html`<button onClick=${act("DELETE", "")}>${t("Delete")}</button>`}
      </div>
      <${Notices} saving=${saving} />
      ${readOnly && html`<${WhyReadOnly} note=${note} restore=${act("POST", "/undo")} />`}
      <${NoteText} saving=${saving} asSource=${asSource} readOnly=${readOnly} />
      ${!readOnly && html`<${NoteDetails} saving=${saving} />`}
    </section>
  `;
}

function addressOf(saving) {
  return saving.note.id ?? (saving.dirty ? saving.id : "new");
}

/** A new note's address is its draft's id from the first key, and its own once it is saved. Its editor stays. */
function useOpenNote(id) {
  const { revision } = useShared();
  const [open, setOpen] = useState(/** @type {{data?: Autosave, error?: Error}} */ ({}));
  const [attempt, setAttempt] = useState(0);
  const address = open.data && addressOf(open.data);
  useLayoutEffect(() => {
    if (address && address !== id) go(noteLink(address), { replace: true });
  }, [address]);
  // The revision also changes when the connection is back.
  useEffect(() => void (open.error && setAttempt(attempt + 1)), [revision]);
  useLayoutEffect(() => {
    if (id && id === address) return;
    let wanted = true;
    setOpen({});
    const opened = (saving) => (saving ? setOpen({ data: saving }) : go(noteLink(), { replace: true }));
    if (id)
      openNote(id).then(
        (saving) => wanted && opened(saving),
        (error) => wanted && setOpen({ error }),
      );
    return () => (wanted = false);
  }, [id, attempt]);
  return open;
}

/** @param {{id: string, query: Record<string, string>}} props */
export default function Notes({ id, query }) {
  const open = useOpenNote(id);
  return html`
    <${Title} text=${t("Notes")}><a class="button primary" href="/notes/new">${t("New note")}</a><//>
    <div class="notes ${id ? "open" : ""}">
      <${NoteList} query=${query} openId=${id} />
      ${
        id
          ? html`<${Loaded} from=${open}>${(saving) => html`<${Note} key=${saving.id} saving=${saving} />`}<//>`
          : html`<p class="quiet hint">${t("Choose a note, or write a new one. Your agents can read and write them too.")}</p>`
      }
    </div>
  `;
}
