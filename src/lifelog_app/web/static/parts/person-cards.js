// The cards of a person's page: what is known of them, what is owed, and the time spent together.
import { useApi } from "../api.js";
import { clock, dayName, longDay, t, who } from "../language.js";
import { episodeLink, personLink } from "../router.js";
import { html } from "../vendor/preact.js";
import { Card, Problem } from "./basics.js";
import { BriefSections, useBrief } from "./brief.js";
import { CommitmentRow } from "./commitment.js";
import { Fact, Reject } from "./facts.js";
import { LongList, Rest, useShown } from "./lists.js";

/** @import { Person } from "./person-identity.js" */

/** How many rows a list of episodes, mentions or commitments begins with. */
export const ROWS = 8;
const MOST_COMMITMENTS = 500;
const MOST_OTHERS = 5;

const detailNames = () => ({
  address: t("Address"),
  birthday: t("Birthday"),
  phone: t("Phone"),
  email: t("E-mail"),
  employer: t("Employer"),
  allergy: t("Allergy"),
});

/** @param {{details: Person["details"]}} props */
export function Details({ details }) {
  if (!details.length) return null;
  const row = (detail) => html`<li key=${detail.id} class="fact">
    <span class="meta">${detailNames()[detail.kind]}</span>
    <span class=${detail.held_until ? "replaced" : ""}>${detail.value}</span>
    <span class="meta">
      <a href=${episodeLink(detail.episode_id, detail.turn)} title=${detail.quote}>${t("said on {}", dayName(detail.said_at))}</a>
      ${detail.held_until && ` · ${t("replaced on {}", dayName(detail.held_until))}`}${detail.suggested && ` · ${t("unsure")}`}
      <${Reject} id=${detail.id} what=${detail.value} />
    </span>
  </li>`;
  return html`<${Card} title=${t("Details")} class="person-details"><${LongList} name="details" rows=${details}>${row}<//><//>`;
}

/**
 * Open commitments. `filter` has `who` owes them or `to` whom, and `name` is the list's in the URL.
 * @param {{title: string, name: string, filter: {who?: string, to?: string}}} props
 */
export function Owed({ title, name, filter }) {
  const [shown, showMore] = useShown(name, ROWS);
  const { data, error } = useApi(
    "/api/commitments",
    { ...filter, limit: Math.min(shown, MOST_COMMITMENTS) },
    { keep: true },
  );
  if (!data?.total) return html`<${Problem} error=${error} />`;
  return html`<${Card} title="${title} (${data.total})">
    <ul class="plain">${data.commitments.map((commitment) => html`<${CommitmentRow} key=${commitment.id} commitment=${commitment} />`)}</ul>
    ${
      shown >= MOST_COMMITMENTS
        ? html`<a href="/commitments">${t("Commitments")}</a>`
        : html`<${Rest} shown=${shown} total=${data.total} more=${showMore} />`
    }
  <//>`;
}

/** @param {{meeting: Person["next_meeting"]}} props */
export function NextMeeting({ meeting }) {
  const { data: brief, more } = useBrief(meeting.episode_id);
  return html`<${Card} title=${t("Next meeting")} class="brief">
    <a class="lead" href=${episodeLink(meeting.episode_id)}><strong>${meeting.title}</strong></a>
    <p class="meta">${longDay(meeting.started_at)}${!meeting.all_day && `, ${clock(meeting.started_at)}–${clock(meeting.ended_at)}`}</p>
    ${
      brief &&
      html`<details>
        <summary>${t("Brief")}</summary>
        <${BriefSections} brief=${brief} more=${more} />
      </details>`
    }
  <//>`;
}

/** @param {{talk: Person["last_spoke_of"]}} props */
export const LastTalk = ({ talk }) => html`<${Card} title=${t("Last spoke of")}>
  <a class="lead" href=${episodeLink(talk.episode_id)}><span class="meta">${dayName(talk.started_at)}</span> ${talk.topic}</a>
  ${talk.turns.map(
    ({ n, speaker, text }) =>
      html`<a class="quote" href=${episodeLink(talk.episode_id, n)}><b>${who(speaker)}</b> ${text}</a>`,
  )}
<//>`;

/** @param {string[]} names */
function company(names) {
  const listed = names.slice(0, MOST_OTHERS).map(who).join(", ");
  return names.length > MOST_OTHERS ? `${listed} +${names.length - MOST_OTHERS}` : listed;
}

/** @param {{title: string, name: string, episodes: Person["chats"]}} props */
export function Together({ title, name, episodes }) {
  const [shown, showMore] = useShown(name, ROWS);
  if (!episodes.count) return null;
  return html`<${Card} title="${title} (${episodes.count})">
    <ul class="plain">
      ${episodes.recent.slice(0, shown).map(
        (episode) => html`<li key=${episode.episode_id}><a class="row listed" href=${episodeLink(episode.episode_id)}>
          <span class="meta">${dayName(episode.started_at)}, ${clock(episode.started_at)}</span>
          <strong>${episode.title}</strong><span class="meta">${company(episode.others)}</span>
        </a></li>`,
      )}
    </ul>
    <${Rest} shown=${shown} total=${episodes.count} more=${showMore} />
  <//>`;
}

/** @param {{title: string, name: string, facts: Person["facts"], total?: number}} props */
export function Facts({ title, name, facts, total = facts.length }) {
  const [shown, showMore] = useShown(name, ROWS);
  if (!total) return null;
  return html`<${Card} title="${title} (${total})">
    <ul class="plain">${facts.slice(0, shown).map((fact) => html`<${Fact} key=${fact.id} fact=${fact} />`)}</ul>
    <${Rest} shown=${shown} total=${total} more=${showMore} />
  <//>`;
}

/** @param {{counts: Person["often_with"]}} props */
export function OftenWith({ counts }) {
  const rows = Object.entries(counts).sort(([, first], [, second]) => second - first);
  if (!rows.length) return null;
  return html`<${Card} title=${t("Often with")}>
    <${LongList} name="company" rows=${rows} step=${ROWS} class="lines">
      ${([name, times]) => html`<li key=${name} class="row">
        <a class="grow" href=${personLink(name)}>${name}</a><span class="meta">${times}</span>
      </li>`}
    <//>
  <//>`;
}
