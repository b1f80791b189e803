import { url, useApi } from "../api.js";
import { clock, count, kindName, longDay, t, who } from "../language.js";
import { Card, Loaded, Notes, Title } from "../parts/basics.js";
import { Filters } from "../parts/hits.js";
import { episodeLink, setQuery } from "../router.js";
import { html } from "../vendor/preact.js";

const PAGE = 50;

const Row = ({ episode }) => html`
  <li>
    <a class="row listed episode-row" href=${episodeLink(episode.episode_id)}>
      <span class="meta">${clock(episode.started_at)}</span>
      <span class="kind kind-${episode.kind}">${kindName(episode.kind)}</span>
      <strong>${episode.title || episode.speakers.map(who).join(", ") || kindName(episode.kind)}</strong>
      <span class="grow meta">${[episode.title && episode.speakers.slice(0, 5).map(who).join(", "), episode.place].filter(Boolean).join(" · ")}</span>
      <span class="meta">${count(episode.turn_count, "{} turn", "{} turns")}</span>
    </a>
  </li>
`;

export default function Conversations({ query }) {
  const { kind, since, until } = query;
  const offset = Number(query.offset) || 0;
  const listed = useApi("/api/episodes", { kind, since, until, offset, limit: PAGE });
  const page = (at) => url("/conversations", { kind, since, until, offset: at > 0 && at });
  return html`
    <${Title} text=${t("Conversations")}><${Filters} values=${query} speakers=${false} set=${(changed) => setQuery({ ...changed, offset: 0 })} /><//>
    <${Loaded} from=${listed}>
      ${({ episodes, notes, next_offset: next }) => html`
        <${Notes} notes=${notes} />
        ${!episodes.length && html`<${Card}><p>${t("Nothing is recorded here.")}</p><//>`}
        ${[...Map.groupBy(episodes, (one) => one.started_at.slice(0, 10))].map(
          ([day, own]) =>
            html`<${Card} title=${longDay(day)}><ul class="plain">${own.map((episode) => html`<${Row} episode=${episode} />`)}</ul><//>`,
        )}
        <div class="row">
          ${offset > 0 && html`<a class="button" href=${page(offset - PAGE)}>${t("Later")}</a>`} ${next && html`<a class="button" href=${page(next)}>${t("Earlier")}</a>`}
        </div>
      `}
    <//>
  `;
}
