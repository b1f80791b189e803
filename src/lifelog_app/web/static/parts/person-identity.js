// Who a person is: their name, their handles, and who else may be the same person.
import { send, useAction, useApi } from "../api.js";
import { count, t, who } from "../language.js";
import { personLink, setQuery } from "../router.js";
import { html } from "../vendor/preact.js";
import { Card, Dialog, Field, Problem, submitted } from "./basics.js";
import { KNOWN_NAMES, KnownNames } from "./known-names.js";
import { LongList } from "./lists.js";
import { changed } from "./undo.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */
/** @typedef {Reply<"/api/person">["person"]} Person */
/** @typedef {{name: string, me?: boolean}} Named */

/**
 * What the server knows a person by.
 * @param {Named} person
 */
export const keyOf = (person) => (person.me ? "me" : person.name);

/**
 * Renames a person, which joins them to whoever has that name.
 * @param {Named} person
 * @param {string} name
 */
function rename(person, name) {
  let outcome = name === "me" ? t("{} is you.", person.name) : t("{} is now {}.", person.name, name);
  if (person.me) outcome = t("Your name is now {}.", name);
  return changed(outcome, () => send("POST", "/api/person/name", { name: keyOf(person), new_name: name }));
}

/**
 * The address holds both names, so that the page stays with the person after the change and after an Undo.
 * @param {Named} person The one whose page is open.
 * @param {string} name
 */
export async function renameAndFollow(person, name) {
  await rename(person, name);
  if (!person.me) setQuery({ was: person.name, now: name });
}

/** @param {{person: Person, close: () => void}} props */
export function RenameDialog({ person, close }) {
  const action = useAction();
  const save = ({ name }) => action.run(() => renameAndFollow(person, name.trim()).then(close));
  const label = person.me ? t("Your name") : t("Name");
  return html`<${Dialog} label=${t("Rename")} close=${close}>
    <form onSubmit=${submitted(save)}>
      <${Field} label=${label}>
        <input
          name="name" required maxlength="80" autocomplete="off" list=${KNOWN_NAMES} defaultValue=${person.name === "Me" ? "" : person.name}
        />
      <//>
      <p class="meta">${t("If someone has that name already, the two become one person.")}</p>
      <${KnownNames} /><${Problem} error=${action.error} />
      <div class="row end">
        <button type="button" onClick=${close}>${t("Cancel")}</button><button class="primary">${t("Save")}</button>
      </div>
    </form>
  <//>`;
}

/** @param {Reply<"/api/person/duplicates">[number]} duplicate */
function reasonFor({ reason, shared }) {
  const reasons = {
    own_card: t("This looks like your own contact card."),
    phone: t("Both have the number {}.", shared),
    email: t("Both have the address {}.", shared),
    same_name: t("It is the same name, but for its marks or form of address."),
    part_of_name: t("One name is a part of the other."),
  };
  return reasons[reason];
}

/** @param {{person: Person}} props */
export function Duplicates({ person }) {
  const { data: duplicates } = useApi("/api/person/duplicates", { name: keyOf(person) });
  const action = useAction();
  if (!duplicates?.length) return null;
  const join = (other) => action.run(() => (other.me ? renameAndFollow(person, "me") : rename(other, keyOf(person))));
  return html`<${Card} title=${t("Perhaps the same person")} class="duplicates">
    <${LongList} name="duplicates" rows=${duplicates} step=${5} class="lines">
      ${(other) => html`<li key=${other.name} class="row">
        <div class="grow">
          <a href=${personLink(keyOf(other))}>${who(other.name)}</a>
          ${other.episode_count > 0 && html` <span class="meta">${count(other.episode_count, "{} episode", "{} episodes")}</span>`}
          <div class="meta">${reasonFor(other)}</div>
        </div>
        <button class="small" aria-label="${t("Join")}: ${who(other.name)}" onClick=${() => join(other)}>${t("Join")}</button>
      </li>`}
    <//>
    <${Problem} error=${action.error} />
  <//>`;
}

/** @param {{person: Person}} props */
export function Handles({ person }) {
  const action = useAction();
  const link = (name, handle, split = false) => send("POST", "/api/links", { name, handles: [handle], split });
  const voiceIn = (handle) => handle.match(/^voice (\w+)$/)?.[1];
  const claim = (handle) =>
    voiceIn(handle) ? send("POST", `/api/voices/${voiceIn(handle)}`, { name: "me" }) : link("me", handle);
  const run = (outcome, write) => action.run(() => changed(outcome, write));
  function add({ handle }, form) {
    if (handle.trim().toLowerCase() === "me") return action.run(() => renameAndFollow(person, "me"));
    run(t("{} is linked.", handle), () => link(keyOf(person), handle).then(() => form.reset()));
  }
  const button = (text, handle, onClick) =>
    html`<button class="bare small" aria-label="${text}: ${handle}" onClick=${onClick}>${text}</button>`;
  function row(handle) {
    const canSplit = !voiceIn(handle) && (person.me || person.handles.length > 1);
    const split = () => run(t("{} is split off.", handle), () => link(keyOf(person), handle, true));
    return html`<li key=${handle} class="row tight">
      <span class="handle">${voiceIn(handle) ? html`<a href="/people?voices=named">${t("Their voice")}</a>` : handle}</span>
      ${!person.me && person.handles.length > 1 && button(t("This is me"), handle, () => run(t("{} is you.", handle), () => claim(handle)))}
      ${canSplit && button(t("Someone else"), handle, split)}
    </li>`;
  }
  return html`<${Card} title=${t("Also known as")} class="handles">
    <${LongList} name="handles" rows=${person.handles} step=${8} class="lines">${row}<//>
    <form class="row" onSubmit=${submitted(add)}>
      <${Field} label=${t("Handle, alias or e-mail")}><input name="handle" required maxlength="200" size="16" /><//>
      <button>${t("Link")}</button>
    </form>
    <${Problem} error=${action.error} />
    <p class="meta"><a href="/history">${t("Undo an earlier decision in History")}</a></p>
  <//>`;
}
