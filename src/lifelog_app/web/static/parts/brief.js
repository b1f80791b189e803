// A brief's sections, with each line as a link to the turn that it cites.
import { useApi } from "../api.js";
import { language, t } from "../language.js";
import { briefLink, episodeLink } from "../router.js";
import { html } from "../vendor/preact.js";
import { Card } from "./basics.js";

const SOON_MS = 60 * 60 * 1000;

function Line({ item, section }) {
  const isTodaysEvent = section === "agenda";
  return html`
    <li>
      <a href=${episodeLink(item.episode_id, item.turn)}>${isTodaysEvent ? item.text.replace(/^\D+[\d-]{10}: /, "") : item.text}</a>
      ${isTodaysEvent && !item.all_day && html` <a class="meta" href=${briefLink(item.episode_id)}>${t("Brief")}</a>`}
    </li>
  `;
}

export const BriefSections = ({ brief }) => html`
  ${brief.sections.map(
    ({ name, heading, items }) => html`
      <h3>${heading}</h3>
      <ul class="plain">${items.map((item) => html`<${Line} item=${item} section=${name} />`)}</ul>
    `,
  )}
  ${brief.left_out > 0 && html`<p class="meta">${t("Left out for length: {}", brief.left_out)}</p>`}
`;

/** Shown only if the meeting has a history. */
function MeetingBrief({ id }) {
  const { data: brief } = useApi("/api/brief", { about: id, language });
  return (
    brief?.sections.length > 1 &&
    html`<${Card} class="brief" title=${brief.title}><${BriefSections} brief=${brief} /><//>`
  );
}

/** The morning brief, and that of a meeting which begins within the hour or is going on. */
export function TodaysBriefs() {
  const { data: brief } = useApi("/api/brief", { language, budget: 4000 });
  if (!brief?.sections.length) return null;
  const events = brief.sections.find(({ name }) => name === "agenda")?.items ?? [];
  const next = events.find(
    (event) =>
      !event.all_day && Date.parse(event.started_at) - SOON_MS < Date.now() && Date.now() < Date.parse(event.ended_at),
  );
  return html`
    <${Card} class="brief" title=${t("Morning brief")}><${BriefSections} brief=${brief} /><//>
    ${next && html`<${MeetingBrief} id=${next.episode_id} />`}
  `;
}
