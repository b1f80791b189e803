// What became of a file that the server has taken in.
import { send, useAction, useShared } from "../api.js";
import { clock, count, dayName, daysName, t, told } from "../language.js";
import { episodeLink } from "../router.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { Field, Notes, Problem, submitted } from "./basics.js";
import { changed } from "./undo.js";

/** @import { components } from "../../../../../web/types/routes.js" */
/** @import { Uploaded } from "./import-question.js" */
/** @typedef {components["schemas"]["Outcome"]} Outcome */

/** @param {Uploaded} uploaded */
function useOutcome({ chunk_ids, uids }) {
  const { revision } = useShared();
  const [outcome, setOutcome] = useState(/** @type {Outcome} */ (null));
  const [isAsking, setAsking] = useState(false);
  const [askedAt, setAskedAt] = useState(-1);
  useEffect(() => {
    if (isAsking || askedAt === revision) return;
    setAsking(true);
    setAskedAt(revision);
    send("POST", "/api/uploads/outcome", { chunk_ids, uids })
      .then(setOutcome, () => {})
      .finally(() => setAsking(false));
  }, [revision, isAsking]);
  return outcome;
}

/** @param {Uploaded} uploaded @param {Outcome} outcome @param {boolean} working */
function status(uploaded, { state, cause }, working) {
  if (uploaded.blocked === uploaded.read) return t("This chat is blocked, so it is not kept.");
  if (state === "forgotten") {
    // The server follows a file's recordings, and its first and last events. It may have had others.
    const followed = new Set([...uploaded.chunk_ids, ...uploaded.uids]).size;
    if (uploaded.read - uploaded.forgotten <= followed) return t("It was forgotten, so it is not kept.");
    if (followed) return t("It was taken in. Some or all of it is forgotten.");
    return uploaded.new ? t("It was taken in.") : t("It was here already.");
  }
  if (state === "failed") return t("Kept, but not processed: {}", told(cause));
  if (state === "silent") return t("Kept, but no speech was heard in it.");
  if (state === "pending") return working ? t("Kept, and being processed.") : t("Kept, and waiting to be processed.");
  return uploaded.new ? t("Searchable now.") : t("It was here already.");
}

/** @param {Outcome} outcome */
function beginning({ began, time_from: source, is_time_guessed: isGuessed }) {
  const time = `${dayName(began)}, ${clock(began)}`;
  if (!isGuessed) return t("It began on {}.", time);
  return source === "its modification time"
    ? t("Its start is a guess from when the file was last changed: {}.", time)
    : t("Its name gives only the day, so its start is a guess: {}.", time);
}

/** @param {{chunk: string, outcome: Outcome}} props */
function RecordingTime({ chunk, outcome }) {
  const [typed, setTyped] = useState(null);
  const action = useAction();
  const save = ({ started_at }) =>
    action.run(async () => {
      await changed(t("The recording is moved."), () => send("PUT", `/api/episodes/${chunk}/time`, { started_at }));
      setTyped(null);
    });
  if (typed === null) {
    return html`<p class="row">
      <span class="meta">${beginning(outcome)}</span>
      <button class="small" onClick=${() => setTyped(outcome.began.slice(0, 16))}>${t("Change the time")}</button>
    </p>`;
  }
  return html`<form class="row" onSubmit=${submitted(save)}>
      <${Field} label=${t("It began at")}>
        <input name="started_at" type="datetime-local" required value=${typed} onInput=${(event) => setTyped(event.target.value)} />
      <//>
      <button class="primary" disabled=${action.busy}>${t("Save")}</button>
      <button type="button" onClick=${() => setTyped(null)}>${t("Cancel")}</button>
    </form>
    <${Problem} error=${action.error} />`;
}

/** @param {{uploaded: Uploaded}} props */
function LeftOut({ uploaded: { problems, unreadable } }) {
  if (!problems.length) return null;
  return html`<details open=${problems.length < 4}>
    <summary>${t("Left out: {}", Math.max(problems.length, unreadable))}</summary>
    <ul class="causes" tabindex="0">${problems.map((problem) => html`<li>${told(problem)}</li>`)}</ul>
    ${unreadable > problems.length && html`<p class="meta">${t("Only the first {} are named.", problems.length)}</p>`}
  </details>`;
}

/** @param {{name: string, uploaded: Uploaded}} props */
export function UploadOutcome({ name, uploaded }) {
  const { working } = useShared();
  const outcome = useOutcome(uploaded);
  if (!outcome) return html`<p class="quiet">${t("Loading…")}</p>`;
  const { state, first_day: first, last_day: last } = outcome;
  const items = [
    count(uploaded.read, "{} item", "{} items"),
    uploaded.new < uploaded.read && t("{} new", uploaded.new),
    uploaded.forgotten > 0 && t("{} forgotten", uploaded.forgotten),
    first && daysName(first, last),
  ];
  return html`
    <p class="row">
      ${state === "pending" && working && html`<progress aria-label=${name} />`}
      <span class=${state === "failed" ? "bad" : ""}>${status(uploaded, outcome, working)}</span>
      ${outcome.episode_id && html`<a href=${episodeLink(outcome.episode_id)}>${t("Open it")}</a>`}
      ${state === "searchable" && html`<a href="/day/${last}">${t("Open its day")}</a>`}
      ${(state === "failed" || (state === "pending" && !working)) && html`<a href="/system">${t("Open System")}</a>`}
    </p>
    ${outcome.began && html`<${RecordingTime} chunk=${uploaded.chunk_ids[0]} outcome=${outcome} />`}
    ${first && !outcome.began && html`<p class="meta">${items.filter(Boolean).join(" · ")}</p>`}
    <${Notes} notes=${uploaded.remarks} />
    <${LeftOut} uploaded=${uploaded} />
  `;
}
