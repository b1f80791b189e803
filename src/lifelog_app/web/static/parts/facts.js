// A fact with its quote, and the button that rejects it.
import { send, toast, useAction } from "../api.js";
import { dayName, t, told, who } from "../language.js";
import { episodeLink } from "../router.js";
import { html } from "../vendor/preact.js";
import { changed } from "./undo.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */
/** @typedef {Reply<"/api/facts">["facts"][number]} CitedFact */

/**
 * `id` is a fact's or a portrait entry's, and `what` its words. `also` are the other facts that the line stands for.
 * @param {{id: string, what: string, also?: string[], text?: string}} props
 */
export function Reject({ id, what, also = [], text = t("Not true") }) {
  const action = useAction();
  const reject = () =>
    changed(t("Rejected."), () => send("POST", `/api/facts/${id}/reject`, { also })).catch((error) =>
      toast(told(error.message)),
    );
  return html`<button class="bare small" aria-label="${text}: ${what}" onClick=${() => action.run(reject)}>${text}</button>`;
}

/** @param {{fact: CitedFact, rejectText?: string}} props */
export function Fact({ fact, rejectText }) {
  const about = [
    who(fact.said_by),
    dayName(fact.said_at),
    fact.due && t("due {}", dayName(fact.due)),
    fact.replaced_by && t("replaced on {}", dayName(fact.held_until)),
  ];
  return html`<li class="fact">
    <span class=${fact.replaced_by ? "replaced" : ""}>${fact.sentence}</span>
    <a class="quote" href=${episodeLink(fact.episode_id, fact.turn)}>“${fact.quote}”</a>
    <span class="meta">
      ${about.filter(Boolean).join(" · ")} <${Reject} id=${fact.id} what=${fact.sentence} text=${rejectText} />
    </span>
  </li>`;
}
