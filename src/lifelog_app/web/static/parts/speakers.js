// Who speaks or writes in an episode. A voice can be named here, and anyone can be said to be the owner.
import { send, useAction, useApi } from "../api.js";
import { t, who } from "../language.js";
import { personLink } from "../router.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { Field, Problem, TONES } from "./basics.js";
import { KNOWN_NAMES, KnownNames } from "./known-names.js";
import { Rest, useShown } from "./lists.js";
import { changed } from "./undo.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */
/** @typedef {Reply<"/api/episodes/{episode_id}/speakers">[number]} Speaker */

/** @param {{speaker: Speaker, decide: (name: string, everywhere: boolean) => void}} props */
function NameForm({ speaker, decide }) {
  const input = useRef(null);
  useLayoutEffect(() => input.current.select(), []);
  function save(event) {
    event.preventDefault();
    decide(input.current.value, event.submitter?.value === "everywhere");
  }
  const isRenamable = speaker.named && !speaker.me;
  return html`<form class="row" onSubmit=${save}>
    <${Field} label=${t("Name for {}", who(speaker.name))}>
      <input ref=${input} required maxlength="80" list=${KNOWN_NAMES} autocomplete="off" defaultValue=${isRenamable ? speaker.name : ""} />
    <//>
    ${speaker.is_voice && html`<button class="primary">${speaker.named ? t("Change it only here") : t("Save")}</button>`}
    ${isRenamable && html`<button value="everywhere">${t("Rename everywhere")}</button>`}
    <${KnownNames} />
  </form>`;
}

/** @param {{address: string, speaker: Speaker, isTranscript: boolean, close: () => void}} props */
function SpeakerActions({ address, speaker, isTranscript, close }) {
  const action = useAction();
  const decide = (name, everywhere = false) =>
    action.run(async () => {
      const said = name === "me" ? t("{} is you.", who(speaker.name)) : t("{} is now {}.", who(speaker.name), name);
      await changed(said, () => send("POST", address, { key: speaker.key, name, everywhere }));
      close();
    });
  return html`<div class="card" onKeyDown=${({ key }) => key === "Escape" && close()}>
    ${(speaker.is_voice || (isTranscript && !speaker.me)) && html`<${NameForm} speaker=${speaker} decide=${decide} />`}
    <div class="row">
      ${speaker.changeable && !speaker.me && html`<button onClick=${() => decide("me")}>${t("This is me")}</button>`}
      ${
        speaker.named &&
        html`<a class="button" href=${personLink(speaker.me ? "me" : speaker.name)}>
          ${speaker.me ? t("Open your page") : t("Open their page")}
        </a>`
      }
      <button class="bare" onClick=${close}>${t("Cancel")}</button>
    </div>
    <${Problem} error=${action.error} />
  </div>`;
}

/** @param {{episode: {episode_id: string, kind: string, speakers: string[]}}} props */
export function Speakers({ episode }) {
  const address = `/api/episodes/${episode.episode_id}/speakers`;
  /** @type {Speaker[]} */
  const speakers = useApi(address).data ?? [];
  const [openKey, setOpenKey] = useState(null);
  const [shown, showMore] = useShown("speakers", 12);
  const row = useRef(null);
  if (!speakers.length) return null;
  const open = speakers.find(({ key }) => key === openKey);
  function close() {
    row.current?.querySelector("[aria-expanded=true]")?.focus();
    setOpenKey(null);
  }
  const toneOf = ({ name }) => Math.max(episode.speakers.indexOf(name), 0) % TONES;
  return html`<div class="speakers">
    <div ref=${row} class="row tight" role="group" aria-label=${t("Speakers")}>
      ${speakers.slice(0, shown).map(
        (speaker) => html`<button
          key=${speaker.key} class="small tone-${toneOf(speaker)}" aria-expanded=${speaker === open}
          onClick=${() => setOpenKey(speaker === open ? null : speaker.key)}
        >
          ${who(speaker.name)}${!speaker.named && html` <span class="quiet">· ${t("Who is this?")}</span>`}
        </button>`,
      )}
    </div>
    <${Rest} shown=${shown} total=${speakers.length} more=${showMore} />
    ${open && html`<${SpeakerActions} key=${open.key} address=${address} speaker=${open} isTranscript=${episode.kind === "transcript"} close=${close} />`}
  </div>`;
}
