// Shows what forgetting would erase, and asks.
import { saved, send, toast, useAction } from "../api.js";
import { clock, count, dayName, duration, kindName, t, who } from "../language.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";
import { Dialog, Loaded, Notes, Problem } from "./basics.js";

/** One thing that was found by its words alone. The owner ticks whether it goes. */
function Match({ match, request, choose }) {
  // The choice shows at once, though the preview that confirms it is still on its way.
  const ticked = request.also.includes(match.id) || (match.erased && !request.keep.includes(match.id));
  return html`<li><label><input type="checkbox" checked=${ticked} onChange=${(event) => choose(match, event.target.checked)} /> ${match.text}</label></li>`;
}

function ErasedEpisode({ episode }) {
  const when = `${dayName(episode.started_at)}, ${clock(episode.started_at)}`;
  const about = [when, kindName(episode.kind), episode.speakers.map(who).join(", ")];
  return html`<li>
    ${episode.title && html`<strong>${episode.title}</strong>`} ${!episode.whole && t("(in part)")}
    <div class="meta">${about.filter(Boolean).join(" · ")}</div>
  </li>`;
}

function Preview({ going, request, choose }) {
  return html`
    <ul class="scrolling plain lines" tabindex="0">
      ${going.episodes.map((episode) => html`<${ErasedEpisode} key=${episode.episode_id} episode=${episode} />`)}
    </ul>
    <p>${[count(going.episodes.length, "{} episode", "{} episodes"), count(going.events, "{} event", "{} events"), t("{} of audio", duration(going.audio_seconds))].join(" · ")}</p>
    ${going.quotations > 0 && html`<p>${t("Replies that lose their quotation of it: {}", going.quotations)}</p>`}
    ${
      going.matches.length > 0 &&
      html`<p>${t("These were found by their words. What is ticked goes, and a ticked note goes whole:")}</p>
      <ul class="scrolling plain">
        ${going.matches.map((match) => html`<${Match} key=${match.id} match=${match} request=${request} choose=${choose} />`)}
      </ul>`
    }
    <${Notes} notes=${going.notes} />
  `;
}

/** The name fits several people, or several accounts. */
function WhichOne({ question, choose }) {
  const isPerson = question.kind === "person";
  return html`<div class="question">
    <p>${isPerson ? t("Several people have that name. Which one do you mean?") : t("Several accounts have that name. Which one do you mean?")}</p>
    <div class="row">
      ${question.choices.map((person) => html`<button key=${person} onClick=${() => choose({ person, exact: true })}>${person}</button>`)}
      ${!isPerson && html`<button onClick=${() => choose({ exact: true })}>${t("All of them")}</button>`}
    </div>
  </div>`;
}

/**
 * @param {object} props
 * @param {{episode?: string, person?: string, exact?: boolean, since?: string, until?: string, last?: string}} props.what
 * @param {() => void} props.close
 * @param {() => void} [props.after] It is called once the things are erased.
 */
export function Forget({ what, close, after }) {
  const [request, setRequest] = useState({ ...what, mentions: false, keep: [], also: [] });
  const [preview, setPreview] = useState(/** @type {{data?: any, error?: import("../api.js").Refusal}} */ ({}));
  const [loading, setLoading] = useState(true);
  const hasLoosened = useRef(false);
  const action = useAction();
  useEffect(() => {
    let current = true;
    function show(result) {
      if (!current) return;
      setPreview(result);
      setLoading(false);
    }
    function failed(error) {
      // A person's page may show a shortened name, "Tuấn" for the handle "anh Tuấn", which only a partial match finds.
      if (current && error.status === 404 && request.exact && !hasLoosened.current) {
        hasLoosened.current = true;
        setRequest({ ...request, exact: false });
      } else show({ error });
    }
    setLoading(true);
    send("POST", "/api/forget", request).then((data) => show({ data }), failed);
    return () => (current = false);
  }, [request]);
  const choose = (match, erased) => {
    const others = (ids) => ids.filter((id) => id !== match.id);
    const [keep, also] = [others(request.keep), others(request.also)];
    (erased ? also : keep).push(match.id);
    setRequest({ ...request, keep, also });
  };
  const erase = () =>
    action.run(async () => {
      try {
        await send("POST", "/api/forget", { ...request, shown: preview.data.shown, confirm: true });
      } catch (error) {
        if (error.status === 409) setRequest({ ...request }); // Something changed, so the preview is made again.
        throw error;
      }
      toast(t("Erased. Earlier backups still hold it."));
      close();
      after?.();
      saved();
    });
  const shownPreview = (going) => html`<${Preview} going=${going} request=${request} choose=${choose} />`;
  const question = preview.error?.reply?.question;
  const askAgain = (values) => setRequest({ ...request, ...values, keep: [], also: [] });
  return html`
    <${Dialog} label=${t("Forget")} close=${close}>
      <h2>${t("Erase this for good?")}</h2>
      ${what.person && html`<label><input type="checkbox" checked=${request.mentions} onChange=${(event) => askAgain({ mentions: event.target.checked })} /> ${t("Also where others name them")}</label>`}
      ${question ? html`<${WhichOne} question=${question} choose=${askAgain} />` : html`<${Loaded} from=${preview}>${shownPreview}<//>`}
      <${Problem} error=${action.error} />
      <div class="row end">
        <button autofocus onClick=${close}>${t("Cancel")}</button>
        <button class="danger" disabled=${!preview.data || loading || action.busy} onClick=${erase}>${action.busy ? t("Erasing…") : t("Erase")}</button>
      </div>
    <//>
  `;
}
