// One commitment: tick it, dismiss it, change its date, and hear or read where it was made.
import { get, send, useAction } from "../api.js";
import { dayName, isDay, t, who } from "../language.js";
import { episodeLink } from "../router.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";
import { Problem, submitted } from "./basics.js";
import { Player } from "./player.js";
import { changed } from "./undo.js";

/** @typedef {import("../../../../../web/types/replies.js").Reply<"/api/commitments">["commitments"][number]} Commitment */

/** Plays one spoken turn. */
function Hear({ episodeId, turn }) {
  const [heard, setHeard] = useState(/** @type {import("./player.js").Heard} */ ({}));
  const [action, player] = [useAction(), useRef(null)];
  useEffect(() => () => player.current?.close(), []);
  async function toggle() {
    if (heard.playing) return player.current.toggle();
    const { turns } = await get(`/api/episodes/${episodeId}`, { first_turn: turn, last_turn: turn });
    player.current ??= new Player(turns, setHeard, { stopsAtEnd: true });
    await player.current.playTurn(turn);
  }
  return html`
    <button class="bare small" onClick=${() => action.run(toggle)}>${heard.playing ? t("Pause") : t("Hear it")}</button>
    <${Problem} error=${action.error ?? heard.error} />
  `;
}

function DueForm({ commitment, save, close }) {
  return html`<form class="row tight" onSubmit=${submitted(({ due }) => save(isDay(due) ? due : null))}>
    <input type="date" name="due" min="2000-01-01" aria-label=${t("Due date")} defaultValue=${commitment.due ?? ""} />
    <button class="primary small">${t("Save")}</button>
    ${commitment.due && html`<button type="button" class="small" onClick=${() => save(null)}>${t("No date")}</button>`}
    <button type="button" class="bare small" onClick=${close}>${t("Cancel")}</button>
  </form>`;
}

/** @param {{commitment: Commitment}} props */
export function CommitmentRow({ commitment }) {
  const { id, text, quote, status, due, closed_by: closing } = commitment;
  // lifelog never rewords, so a text of its own finding that is not the quote is the request that was accepted.
  const answersRequest = commitment.found_by === "lifelog" && !text.includes(quote) && !quote.includes(text);
  const isSpoken = !commitment.uid; // Only a written turn has an event.
  const action = useAction();
  const [isDating, setIsDating] = useState(false);
  const set = (values, told) =>
    action.run(() =>
      changed(told, () => send("PATCH", `/api/commitments/${id}`, values)).then(() => setIsDating(false)),
    );
  const reopen = () => set({ status: "open" }, t("It is open again."));
  function ticked(event) {
    event.preventDefault(); // The box shows what the server has.
    if (status === "done") reopen();
    else set({ status: "done" }, t("Done: {}", quote));
  }
  const parties = [who(commitment.who) || t("Someone"), commitment.to && who(commitment.to)]
    .filter(Boolean)
    .join(" → ");
  const dueText = due && (commitment.overdue ? t("overdue since {}", dayName(due)) : t("due {}", dayName(due)));
  return html`
    <li class="commitment ${status}">
      <input type="checkbox" checked=${status === "done"} aria-label=${t("Done: {}", quote)} onClick=${ticked} />
      <div>
        <a class="lead" href=${episodeLink(commitment.episode_id, commitment.turn)}>${answersRequest ? quote : text}</a>
        ${answersRequest && html`<span class="quote">${t("In reply to: {}", text)}</span>`}
        ${!answersRequest && !text.includes(quote) && html`<span class="quote">“${quote}”</span>`}
        ${
          closing &&
          html`<a class="quote" href=${episodeLink(closing.episode_id, closing.turn)}>
          ${who(closing.said_by)}: “${closing.quote}”
        </a>`
        }
        <div class="row tight meta">
          <span>${parties} · ${dayName(commitment.said_at)}</span>
          ${dueText && html`<span class="kind ${commitment.overdue ? "level-fail" : "level-ok"}">${dueText}</span>`}
          ${commitment.suggested && html`<span class="kind level-warn">${t("unsure")}</span>`}
          ${commitment.found_by === "agent" && html`<span class="kind">${t("by an agent")}</span>`}
          <span class="actions">
            ${isSpoken && html`<${Hear} episodeId=${commitment.episode_id} turn=${commitment.turn} />`}
            <button class="bare small" aria-expanded=${isDating} onClick=${() => setIsDating(!isDating)}>${t("Change date")}</button>
            ${
              status === "dismissed"
                ? html`<button class="bare small" onClick=${reopen}>${t("Reopen")}</button>`
                : html`<button class="bare small" onClick=${() => set({ status: "dismissed" }, t("Dismissed: {}", quote))}>${t("Dismiss")}</button>`
            }
          </span>
        </div>
        ${
          isDating &&
          html`<${DueForm}
          commitment=${commitment} close=${() => setIsDating(false)} save=${(day) => set({ due: day }, t("The date is changed."))}
        />`
        }
        <${Problem} error=${action.error} />
      </div>
    </li>
  `;
}
