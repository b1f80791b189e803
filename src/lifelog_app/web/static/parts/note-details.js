// What a note has beside its text: type, tags, attachments and links.
import { send } from "../api.js";
import { bytes, t } from "../language.js";
import { html, useState } from "../vendor/preact.js";
import { Field, Select } from "./basics.js";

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

/** Reports each key. While it has the focus it shows what was typed, not what the server made of that. */
function TypedInput({ value, changed, size }) {
  const [typed, setTyped] = useState(null);
  function input({ target }) {
    setTyped(target.value);
    changed(target.value);
  }
  return html`<input size=${size} value=${typed ?? value} onInput=${input} onBlur=${() => setTyped(null)} />`;
}

const tagsIn = (text) =>
  text
    .split(",")
    .map((tag) => tag.trim())
    .filter(Boolean);

export function NoteDetails({ saving }) {
  const note = saving.now;
  const [relation, setRelation] = useState("relates_to");
  const link = (from, body) =>
    saving.flush(
      async ({ id }) => (await send("POST", `/api/notes/${from}/links`, body), send("GET", `/api/notes/${id}`)),
    );
  const unlink = (one) =>
    link(one.outgoing ? note.id : one.id, {
      to: one.outgoing ? one.id : note.id,
      relation: one.relation,
      remove: true,
    });
  const remove = (name, act) => html`<button class="bare" aria-label=${t("Remove {}", name)} onClick=${act}>×</button>`;
  return html`
    <div class="row details">
      <${Select} label=${t("Type")} value=${note.type} options=${noteTypes()} choose=${(type) => saving.edit({ type })} />
      <${Field} label=${t("Tags")}><${TypedInput} size="14" value=${note.tags.join(", ")} changed=${(text) => saving.edit({ tags: tagsIn(text) })} /><//>
      <${Field} label=${t("Project")}><${TypedInput} size="10" value=${note.project ?? ""} changed=${(project) => saving.edit({ project })} /><//>
      <${Field} label=${t("Importance")}><input type="range" min="0" max="1" step="0.1" value=${note.importance} onChange=${({ target }) => saving.edit({ importance: Number(target.value) })} /><//>
      <label class="row tight"><input type="checkbox" checked=${note.pinned} onChange=${({ target }) => saving.edit({ pinned: target.checked })} />${t("Pinned")}</label>
    </div>
    <ul class="plain lines">
      ${note.attachments?.map(
        (file) => html`<li class="row">
          <a class="grow" href="/api/notes/${note.id}/attachments/${file.sha256}" download=${file.name}>${file.name}</a><span class="meta">${bytes(file.size)}</span>
          ${remove(file.name, () => saving.edit({ attachments: note.attachments.filter((one) => one !== file) }))}
        </li>`,
      )}
      ${saving.files.map((file) => html`<li class="row"><span class="grow">${file.name}</span><span class="meta">${t("Not uploaded yet")}</span></li>`)}
      ${note.links?.map(
        (one) => html`<li class="row">
          <span class="meta">${one.outgoing ? "→" : "←"} ${relations()[one.relation]}</span><a class="grow" href="/notes/${one.id}">${one.title}</a>${remove(one.title, () => unlink(one))}
        </li>`,
      )}
    </ul>
    ${
      note.similar?.length > 0 &&
      html`
      <div class="row"><h3 class="grow">${t("Similar notes")}</h3><${Select} label=${t("Link as")} value=${relation} options=${Object.entries(relations())} choose=${setRelation} /></div>
      <ul class="plain lines">
        ${note.similar.map((one) => html`<li class="row"><a class="grow" href="/notes/${one.id}">${one.title}</a><button class="small" onClick=${() => link(note.id, { to: one.id, relation })}>${t("Link")}</button></li>`)}
      </ul>`
    }
  `;
}
