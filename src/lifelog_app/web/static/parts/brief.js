// A brief's sections, with each line as a link to the turn that it cites.
import { shared, useApi } from "../api.js";
import { addDays, clock, dayName, language, t } from "../language.js";
import { briefLink, episodeLink } from "../router.js";
import { html } from "../vendor/preact.js";
import { Card, Problem } from "./basics.js";
import { CommitmentRow } from "./commitment.js";
import { Rest, useShown } from "./lists.js";

const SOON_MS = 60 * 60 * 1000;
const BUDGET = 4000;
const MOST_COMMITMENTS = 500;
const COMING_DAYS = 7;
const COMMITMENT_SECTIONS = ["due", "you_owe", "they_owe"];

/** @typedef {import("../../../../../web/types/replies.js").Reply<"/api/agenda">["days"][number]["events"][number]} AgendaEvent */

/**
 * A brief, and the call that makes room for the lines that were left out of it.
 * @param {string} [about]
 */
export function useBrief(about) {
  const [budget, more] = useShown("budget", BUDGET);
  return { ...useApi("/api/brief", { about, language, budget }, { keep: budget > BUDGET }), more };
}

/** @param {{event: AgendaEvent}} props */
const EventLine = ({ event }) => html`
  <li class="row event">
    <span class="meta">${event.all_day ? t("All day") : `${clock(event.started_at)}–${clock(event.ended_at)}`}</span>
    <span class="grow">
      <a class="lead" href=${episodeLink(event.episode_id, event.turn)}>${event.title}</a>${" "}
      <span class="meta">${event.attendees.join(", ")}</span>
    </span>
    ${!event.all_day && html`<a class="meta" href=${briefLink(event.episode_id)} aria-label=${`${t("Brief")}: ${event.title}`}>${t("Brief")}</a>`}
  </li>
`;

function Line({ item, section, commitment }) {
  if (section === "agenda") return html`<${EventLine} event=${item} />`;
  if (commitment) return html`<${CommitmentRow} commitment=${commitment} />`;
  return html`<li><a class="cited-line" href=${episodeLink(item.episode_id, item.turn)}>${item.text}</a></li>`;
}

export function BriefSections({ brief, more }) {
  const shown = brief.sections.flatMap(({ items }) => items).length;
  const open = useApi("/api/commitments", { limit: MOST_COMMITMENTS });
  const commitmentOf = (item, section) =>
    COMMITMENT_SECTIONS.includes(section) && open.data?.commitments.find(({ id }) => id === item.id);
  if (open.loading) return null;
  return html`
    ${brief.sections.map(
      ({ name, heading, items }) => html`
        <h3>${heading}</h3>
        <ul class="plain">
          ${items.map((item) => html`<${Line} key=${item.id} item=${item} section=${name} commitment=${commitmentOf(item, name)} />`)}
        </ul>
      `,
    )}
    <${Rest} shown=${shown} total=${shown + brief.left_out} more=${more} />
  `;
}

/** Shown only if the meeting has a history. */
function MeetingBrief({ id }) {
  const { data: brief, more } = useBrief(id);
  if (!(brief?.sections.length > 1)) return null;
  return html`<${Card} class="brief" title=${brief.title}><${BriefSections} brief=${brief} more=${more} /><//>`;
}

function ComingDays() {
  const { data: agenda } = useApi("/api/agenda", {
    date: addDays(shared.session.today, 1),
    days: COMING_DAYS,
    language,
  });
  const days = agenda?.days.filter(({ events }) => events.some(({ declined }) => !declined)) ?? [];
  return (
    days.length > 0 &&
    html`<${Card} class="brief coming" title=${t("The next seven days")}>
    ${days.map(
      ({ date, events }) => html`
        <h3><a class="lead" href="/day/${date}">${dayName(date, { weekday: "long", day: "numeric", month: "short" })}</a></h3>
        <ul class="plain">${events.map((event) => !event.declined && html`<${EventLine} event=${event} />`)}</ul>
      `,
    )}
  <//>`
  );
}

/** @param {AgendaEvent} event */
const isSoonOrOn = (event) =>
  !event.all_day && Date.parse(event.started_at) - SOON_MS < Date.now() && Date.now() < Date.parse(event.ended_at);

/** The morning brief, the coming days, and the brief of a meeting which begins within the hour or is going on. */
export function TodaysBriefs() {
  const { data: brief, error, more } = useBrief();
  const events = /** @type {AgendaEvent[]} */ (brief?.sections.find(({ name }) => name === "agenda")?.items ?? []);
  const next = events.find(isSoonOrOn);
  return html`
    <div class="briefs">
      <${Card} class="brief morning" title=${t("Morning brief")}>
        ${brief && html`<${BriefSections} brief=${brief} more=${more} />`}
        ${brief?.sections.length === 0 && html`<p class="quiet">${t("Nothing is planned or due, and nobody waits for a reply.")}</p>`}
        <${Problem} error=${!brief && error} />
      <//>
      <${ComingDays} />
    </div>
    ${next && html`<${MeetingBrief} id=${next.episode_id} />`}
  `;
}
