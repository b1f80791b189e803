// A fact with its quote, and the button that rejects it.
import { refresh, send, toast, url } from "../api.js";
import { dayName, t, told, who } from "../language.js";
import { episodeLink } from "../router.js";
import { html } from "../vendor/preact.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */
/** @typedef {Reply<"/api/facts">["facts"][number]} CitedFact */

/** @param {{id: string, what: string}} props `id` is a fact's or a portrait entry's, and `what` its words. */
export function Reject({ id, what }) {
  const decide = (undo, text, takeBack) =>
    send("POST", url(`/api/facts/${id}/reject`, { undo })).then(
      () => (toast(text, takeBack), refresh()),
      (error) => toast(told(error.message)),
    );
  const reject = () => decide(false, t("Rejected."), () => decide(true, ""));
  return html`<button class="bare small" aria-label=${t("Not true: {}", what)} onClick=${reject}>${t("Not true")}</button>`;
}

/** @param {{fact: CitedFact}} props */
export function Fact({ fact }) {
  const about = [
    who(fact.said_by),
    dayName(fact.said_at),
    fact.due && t("due {}", dayName(fact.due)),
    fact.replaced_by && t("replaced on {}", dayName(fact.held_until)),
  ];
  return html`<li class="fact">
    <span class=${fact.replaced_by ? "replaced" : ""}>${fact.sentence}</span>
    <a class="quote" href=${episodeLink(fact.episode_id, fact.turn)}>“${fact.quote}”</a>
    <span class="meta">${about.filter(Boolean).join(" · ")} <${Reject} id=${fact.id} what=${fact.sentence} /></span>
  </li>`;
}
