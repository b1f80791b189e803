// What a note has beside its text: type, tags, attachments and links.
import { send } from "../api.js";
import { bytes, t } from "../language.js";
import { html, useState } from "../vendor/preact.js";
import { Field, Select } from "./basics.js";

/** @import { Autosave } from "./autosave.js" */

export const noteTypes = () =>
  Object.entries({
    context: t("Context"),
    decision: t("Decision"),
    pattern: t("Pattern"),
    preference: t("Preference"),
    style: t("Style"),
    habit: t("Habit"),
    insight: t("Insight"),
  });

const relations = () => ({
  relates_to: t("relates to"),
  leads_to: t("leads to"),
  occurred_before: t("occurred before"),
  prefers_over: t("prefers over"),
  exemplifies: t("exemplifies"),
  contradicts: t("contradicts"),
  reinforces: t("reinforces"),
  invalidated_by: t("invalidated by"),
  evolved_into: t("evolved into"),
  derived_from: t("derived from"),
  part_of: t("part of"),
});

const LONGEST_TAG = 80;
const MOST_TAGS = 50;

/** Reports each key. While it has the focus it shows what was typed, not what the server made of that. */
function TypedInput({ value, changed, ...attributes }) {
  const [typed, setTyped] = useState(null);
  function input({ target }) {
    setTyped(target.value);
    changed(target.value);
  }
  return html`<input ...${attributes} value=${typed ?? value} onInput=${input} onBlur=${() => setTyped(null)} />`;
}

/** Tags that the server would refuse are cut to fit, so that they never keep the text from being saved. */
function Tags({ tags, changed }) {
  const [wereCut, setWereCut] = useState(false);
  function typed(text) {
    const all = text
      .split(",")
      .map((tag) => tag.trim().toLowerCase())
      .filter(Boolean);
    const fitting = all.slice(0, MOST_TAGS).map((tag) => [...tag].slice(0, LONGEST_TAG).join(""));
    setWereCut(fitting.join() !== all.join());
    changed(fitting);
  }
  const limits = t(
    "A note keeps up to {} tags of {} characters each. Put commas between them.",
    MOST_TAGS,
    LONGEST_TAG,
  );
  return html`
    <${Field} label=${t("Tags")}><${TypedInput} size="14" value=${tags.join(", ")} changed=${typed} /><//>
    ${wereCut && html`<p class="note tag-limits" role="alert">${limits}</p>`}
  `;
}

const Remove = ({ name, remove }) =>
  html`<button class="bare" aria-label=${t("Remove {}", name)} onClick=${remove}>×</button>`;

/** Markdown without its pictures of a file. A link to the file keeps its words. */
function withoutFile(markdown, address) {
  const shown = new RegExp(String.raw`(!?)\[((?:\\.|[^\]\\])*)\]\(<?${address}>?(?: "[^"]*")?\)`, "g");
  return markdown.replace(shown, (_, isPicture, words) => (isPicture ? "" : words));
}

/** @param {{saving: Autosave}} props */
function Attachments({ saving }) {
  const note = saving.now;
  const addressOf = (file) => `/api/notes/${note.id}/attachments/${file.sha256}`;
  function remove(file) {
    const attachments = note.attachments.filter((other) => other.sha256 !== file.sha256);
    const text = withoutFile(note.text, addressOf(file));
    // A note with no text is never saved.
    saving.edit(text === note.text ? { attachments } : { attachments, text: text.trim() ? text : file.name });
  }
  const stored = (file) => html`<li class="row" key=${file.sha256}>
    <a class="grow" href=${addressOf(file)} download=${file.name}>${file.name}</a><span class="meta">${bytes(file.size)}</span>
    <${Remove} name=${file.name} remove=${() => remove(file)} />
  </li>`;
  const waiting = (file) => html`<li class="row" key=${file.id}>
    <span class="grow">${file.name}</span><span class="meta">${t("Not uploaded yet")}</span>
  </li>`;
  return html`<ul class="plain lines">${note.attachments?.map(stored)}${saving.files.map(waiting)}</ul>`;
}

/** @param {{saving: Autosave}} props */
function Links({ saving }) {
  const note = saving.now;
  const [relation, setRelation] = useState("relates_to");
  const link = (from, body) =>
    saving.flush(async ({ id }) => {
      await send("POST", `/api/notes/${from}/links`, body);
      return send("GET", `/api/notes/${id}`);
    });
  function unlink(other) {
    const [from, to] = other.outgoing ? [note.id, other.id] : [other.id, note.id];
    link(from, { to, relation: other.relation, remove: true });
  }
  const linked = (other) => html`<li class="row" key="${other.outgoing} ${other.relation} ${other.id}">
    <span class="meta">${other.outgoing ? "→" : "←"} ${relations()[other.relation]}</span>
    <a class="grow" href="/notes/${other.id}">${other.title}</a><${Remove} name=${other.title} remove=${() => unlink(other)} />
  </li>`;
  const similar = (other) => html`<li class="row" key=${other.id}>
    <a class="grow" href="/notes/${other.id}">${other.title}</a>
    <button class="small" onClick=${() => link(note.id, { to: other.id, relation })}>${t("Link")}</button>
  </li>`;
  return html`
    <ul class="plain lines">${note.links?.map(linked)}</ul>
    ${
      note.similar?.length > 0 &&
      html`<div class="row">
          <h3 class="grow">${t("Similar notes")}</h3>
          <${Select} label=${t("Link as")} value=${relation} options=${Object.entries(relations())} choose=${setRelation} />
        </div>
        <ul class="plain lines">${note.similar.map(similar)}</ul>`
    }
  `;
}

/** @param {{saving: Autosave}} props */
export function NoteDetails({ saving }) {
  const note = saving.now;
  const edit = (field) => (value) => saving.edit({ [field]: value });
  return html`
    <div class="row details">
      <${Select} label=${t("Type")} value=${note.type} options=${noteTypes()} choose=${edit("type")} />
      <${Tags} tags=${note.tags} changed=${edit("tags")} />
      <${Field} label=${t("Project")}>
        <${TypedInput} size="10" maxlength="500" value=${note.project ?? ""} changed=${edit("project")} />
      <//>
      <${Field} label=${t("Importance")}>
        <input type="range" min="0" max="1" step="0.1" value=${note.importance}
          onChange=${({ target }) => saving.edit({ importance: Number(target.value) })} />
      <//>
      <label class="row tight">
        <input type="checkbox" checked=${note.pinned} onChange=${({ target }) => saving.edit({ pinned: target.checked })} />
        ${t("Pinned")}
      </label>
    </div>
    <${Attachments} saving=${saving} />
    <${Links} saving=${saving} />
  `;
}
