// Every change that the owner or an agent has made, each with its Undo.
import { useAction, useApi } from "../api.js";
import { language, t } from "../language.js";
import { Card, Loaded, Problem, Select, Title } from "../parts/basics.js";
import { momentName, wordingOf } from "../parts/change-wording.js";
import { Rest, useShown } from "../parts/lists.js";
import { SystemTabs } from "../parts/system-tabs.js";
import { undoChanges } from "../parts/undo.js";
import { episodeLink, setQuery } from "../router.js";
import { html } from "../vendor/preact.js";

/** @typedef {import("../../../../../web/types/replies.js").Reply<"/api/history">["changes"][number]} Change */

const changeKinds = () => ({
  rejection: t("What was rejected"),
  commitment: t("Commitments"),
  person: t("People"),
  voice: t("Voices"),
  correction: t("Corrections"),
  recording: t("Times of recordings"),
  note: t("Notes"),
  time: t("Rules and goals"),
  trip: t("Trips"),
  place: t("Places"),
  chat: t("Blocked chats"),
  review: t("Reviews by an agent"),
  failure: t("Dismissed failures"),
});

/** @param {{decision: Change["decisions"][number]}} props */
function Decision({ decision }) {
  const { action, subject } = wordingOf(decision);
  const link = decision.note_id
    ? `/notes/${decision.note_id}`
    : decision.episode_id && episodeLink(decision.episode_id);
  return html`<p><strong>${action}</strong> ${link && subject ? html`<a href=${link}>${subject}</a>` : subject}</p>`;
}

/** @param {{change: Change}} props */
function ChangeRow({ change }) {
  const action = useAction();
  const about = [change.ts && momentName(change.ts), change.by_agent && t("by an agent")].filter(Boolean);
  const step = (change.takes_back && t("Undo of")) || (change.puts_back && t("Redo of"));
  const undo = () => action.run(() => undoChanges([change.id]));
  return html`<li class="removable change ${change.undone ? "quiet" : ""}">
    <div id="change-${change.id}">
      <span class="meta">${about.join(" · ")}</span> ${step && html`<span class="kind">${step}</span>`}
      ${change.decisions.map((decision) => html`<${Decision} decision=${decision} />`)}
      <${Problem} error=${action.error} />
    </div>
    ${
      change.undone
        ? html`<span class="kind">${t("Undone")}</span>`
        : html`<button class="small" aria-describedby="change-${change.id}" onClick=${undo}>${t("Undo")}</button>`
    }
  </li>`;
}

/** @param {{query: Record<string, string>}} props */
export default function History({ query }) {
  const kind = Object.hasOwn(changeKinds(), query.kind) ? query.kind : "";
  const [shown, showMore] = useShown("shown", 50);
  const history = useApi("/api/history", { kind, limit: shown, language }, { keep: true });
  const kinds = [["", t("All")], ...Object.entries(changeKinds())];
  return html`
    <${Title} text=${t("History")}><${SystemTabs} current="history" /><//>
    <${Card}>
      <p class="meta">${t("Any change can be undone here, and so can an undo. What you forget is gone for good.")}</p>
      <p class="meta"><a href="/settings">${t("Changes of settings are listed, and undone, in Settings.")}</a></p>
      <div class="row filters">
        <${Select} label=${t("Kind")} value=${kind} options=${kinds}
          choose=${(kind) => setQuery({ kind, shown: "" }, { push: true })} />
      </div>
      <${Loaded} from=${history}>
        ${({ changes, total }) => html`
          <ul class="plain lines" aria-label=${t("Changes")}>
            ${changes.map((change) => html`<${ChangeRow} key=${change.id} change=${change} />`)}
          </ul>
          ${!total && html`<p class="quiet">${t("Nothing has been changed yet.")}</p>`}
          <${Rest} shown=${changes.length} total=${total} more=${showMore} />
        `}
      <//>
    <//>
  `;
}
