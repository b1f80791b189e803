// The form that corrects a turn, and an episode's corrections beside what they replaced.
import { saved, send, useAction, useApi } from "../api.js";
import { clock, t, who } from "../language.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { Card, Field, Problem, submitted } from "./basics.js";
import { changed } from "./undo.js";

/** `turn` is as the server gave it when the form opened. `draft` holds what is typed. */
export function CorrectionForm({ episode, turn, draft, done }) {
  const [action, form] = [useAction(), useRef(null)];
  const [confirming, setConfirming] = useState(false);
  useLayoutEffect(() => form.current.elements.text.focus(), []);
  function save({ speaker, text }) {
    if (!text.trim() && !confirming) return setConfirming(true);
    action.run(async () => {
      const news = {
        ...(speaker.trim() && speaker !== turn.speaker && { speaker }),
        ...(text !== turn.text && { text }),
      };
      const write = () => send("POST", `/api/episodes/${episode.episode_id}/corrections`, { turn, ...news });
      if (Object.keys(news).length) await changed(t("Corrected."), write);
      done();
    });
  }
  function typed({ target }) {
    draft[target.name] = target.value;
    setConfirming(false);
  }
  function pressed(event) {
    if (event.key === "Escape") done();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.current.requestSubmit();
  }
  return html`
    <form ref=${form} class="correction" onSubmit=${submitted(save)} onKeyDown=${pressed} onInput=${typed}>
      <${Field} label=${t("Speaker")}><input name="speaker" list="speakers" defaultValue=${draft.speaker} /><//>
      <datalist id="speakers">${episode.speakers.map((name) => html`<option value=${name} />`)}</datalist>
      <${Field} label=${t("Words")}><textarea name="text" rows="3" defaultValue=${draft.text} /><//>
      <p class="meta">${t("Before this correction:")} ${turn.speaker && `${who(turn.speaker)}: `}${turn.text}</p>
      ${confirming && html`<p class="problem" role="alert">${t("With no words, the turn is taken out. Remove it?")}</p>`}
      <${Problem} error=${action.error} />
      <div class="row">
        <button class="primary">${confirming ? t("Remove the turn") : t("Save")}</button><button type="button" onClick=${() => done()}>${t("Cancel")}</button>
      </div>
    </form>
  `;
}

function outcomeOf({ speaker, text }) {
  if (speaker !== null) return t("Given to {}", who(speaker));
  return text ? t("Changed to: {}", text) : t("Taken out");
}

export function CorrectionList({ episodeId }) {
  const { data: corrections } = useApi(`/api/episodes/${episodeId}/corrections`);
  const action = useAction();
  const undo = ({ id }) =>
    action.run(async () => {
      await send("DELETE", `/api/corrections/${id}`);
      saved();
    });
  return (
    corrections?.length > 0 &&
    html`
    <${Card} title=${t("Corrections")} class="corrections">
      <ul class="plain lines">
        ${corrections.map(
          (correction) => html`<li class="row" key=${correction.id}>
          <span class="meta">${clock(correction.ts)}</span>
          <div class="grow">
            <div class="meta">${correction.original_speaker && `${who(correction.original_speaker)}: `}${correction.original_text}</div>
            <div>${outcomeOf(correction)}</div>
          </div>
          <button class="small" onClick=${() => undo(correction)}>${t("Undo")}</button>
        </li>`,
        )}
      </ul>
      <${Problem} error=${action.error} />
    <//>
  `
  );
}
