// The voices that have been heard, by group. Each can be heard, named, renamed or ignored.
import { send, url, useAction, useApi } from "../api.js";
import { count, dayName, duration, t, who } from "../language.js";
import { episodeLink, personLink, setQuery } from "../router.js";
import { html, useRef } from "../vendor/preact.js";
import { Card, Choice, Problem, submitted } from "./basics.js";
import { KNOWN_NAMES, KnownNames } from "./known-names.js";
import { Rest, useShown } from "./lists.js";
import { changed } from "./undo.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */
/** @typedef {Reply<"/api/voice-group">["voices"][number]} Voice */

const LONGEST_SAMPLE_SECONDS = 20;

const groupNames = () => ({
  worth_naming: t("Worth naming"),
  passing: t("Heard briefly"),
  named: t("Named"),
  ignored: t("Ignored"),
});

/** @param {Voice} voice */
function sampleAddress({ id, quote, clip }) {
  if (!quote?.chunk_id) return clip && `/api/voices/${id}/clip`;
  const seconds = Math.min(Math.max(quote.end - quote.start, 1), LONGEST_SAMPLE_SECONDS);
  return url(`/api/audio/${quote.chunk_id}`, { start: quote.start, seconds });
}

/** @param {{voice: Voice}} props */
function Heard({ voice }) {
  const { quote, last_heard: lastHeard } = voice;
  const [name, sample] = [who(voice.shown_as), sampleAddress(voice)];
  const about = [
    quote && quote.label !== voice.shown_as && who(quote.label),
    ...(lastHeard ? [count(voice.days, "{} day", "{} days"), duration(voice.seconds)] : []),
    lastHeard && t("last on {}", dayName(lastHeard)),
  ];
  const isPerson = voice.me || voice.name;
  return html`
    <div class="row">
      <strong>${isPerson ? html`<a href=${personLink(voice.me ? "me" : voice.shown_as)}>${name}</a>` : name}</strong>
      <span class="meta grow">${about.filter(Boolean).join(" · ")}</span>
      ${sample && html`<audio controls preload="none" src=${sample} aria-label=${t("Voice {}", voice.id)} />`}
    </div>
    ${quote && html`<a class="quote" href=${episodeLink(quote.episode_id, quote.turn)}>“${quote.text}”</a>`}
  `;
}

/** @param {{voice: Voice}} props */
function VoiceRow({ voice }) {
  const [action, row] = [useAction(), useRef(null)];
  const label = who(voice.shown_as);
  function outcome(name) {
    if (name === null) return t("{} is ignored.", label);
    return name === "me" ? t("{} is you.", label) : t("{} is now {}.", label, name);
  }
  const decide = (name) =>
    action.run(async () => {
      const next = voice.name ? null : (row.current.nextElementSibling ?? row.current.previousElementSibling);
      await changed(outcome(name), () => send("POST", `/api/voices/${voice.id}`, { name }));
      next?.querySelector("input").focus();
    });
  function play() {
    const audio = row.current.querySelector("audio");
    if (audio?.paused) audio.play();
    else audio?.pause();
  }
  function pressed(event) {
    const act = event.altKey && { KeyP: play, KeyI: () => decide(null), KeyM: () => decide("me") }[event.code];
    if (!act) return;
    event.preventDefault();
    act();
  }
  return html`<li ref=${row} class="voice" onKeyDown=${pressed}>
    <${Heard} voice=${voice} />
    <form class="row" onSubmit=${submitted(({ name }) => decide(name))}>
      <input
        key=${voice.name} name="name" required maxlength="80" list=${KNOWN_NAMES} autocomplete="off" defaultValue=${voice.name}
        placeholder=${t("Name")} aria-label=${t("Name for voice {}", voice.id)}
      />
      <button class="primary">${voice.name ? t("Rename") : t("Save")}</button>
      ${voice.suggestions.map(
        ({
          name,
          role,
          quote,
        }) => html`<button type="button" class="wrapping" title=${quote} onClick=${() => decide(name)}>
          ${name}${role && ` (${role === "in the calendar" ? t("in the calendar") : role})`}?
        </button>`,
      )}
      ${!voice.me && html`<button type="button" onClick=${() => decide("me")}>${t("This is me")}</button>`}
      ${!voice.me && !voice.ignored && html`<button type="button" class="bare" onClick=${() => decide(null)}>${t("Ignore")}</button>`}
    </form>
    <${Problem} error=${action.error} />
  </li>`;
}

/**
 * Shows nothing until a voice has been heard.
 * @param {{query: Record<string, string>}} props
 */
export function Voices({ query }) {
  const names = groupNames();
  const group = Object.hasOwn(names, query.voices ?? "") ? query.voices : "worth_naming";
  const [shown, showMore] = useShown("voice-rows", 5);
  const { data, error } = useApi("/api/voice-group", { group, limit: shown }, { keep: true });
  if (!data || !Object.values(data.counts).some(Boolean)) return html`<${Problem} error=${error} />`;
  const options = Object.entries(names).map(([key, name]) => [key, `${name} (${data.counts[key]})`]);
  const choose = (voices) => setQuery({ voices, "voice-rows": "" }, { push: true });
  return html`<${Card} title=${t("Voices")} class="voices">
    <${Choice} label=${t("Voices")} value=${group} options=${options} choose=${choose} />
    ${data.voices.length > 0 && html`<p class="meta keys">${t("In a name field: Enter saves, Alt+P plays, Alt+M is you, Alt+I ignores.")}</p>`}
    <ul class="plain lines">${data.voices.map((voice) => html`<${VoiceRow} key=${voice.id} voice=${voice} />`)}</ul>
    <${Rest} shown=${shown} total=${data.counts[group]} more=${showMore} />
    ${["named", "ignored"].includes(group) && html`<p class="meta"><a href="/history">${t("Undo an earlier decision in History")}</a></p>`}
    <${KnownNames} />
  <//>`;
}
