import { url, useApi } from "../api.js";
import { clock, count, episodeTitle, kindName, longDay, t, who } from "../language.js";
import { Card, Loaded, Notes, Title } from "../parts/basics.js";
import { Filters, Thumbnail } from "../parts/hits.js";
import { episodeLink, setQuery } from "../router.js";
import { html } from "../vendor/preact.js";

const PAGE = 50;
const NAMED = 5;

const fewNames = (names) =>
  names.slice(0, NAMED).map(who).join(", ") + (names.length > NAMED ? ` +${names.length - NAMED}` : "");

const Row = ({ episode }) => html`
  <li>
    <a class="row listed episode-row" href=${episodeLink(episode.episode_id)}>
      <span class="meta">${clock(episode.started_at)}</span>
      <span class="kind kind-${episode.kind}">${kindName(episode.kind)}</span>
      <strong>${episodeTitle(episode)}</strong>
      <span class="grow meta">${[episode.title && fewNames(episode.speakers), episode.place].filter(Boolean).join(" · ")}</span>
      <span class="meta">${count(episode.turn_count, "{} turn", "{} turns")}</span>
    </a>
  </li>
`;

const Gallery = ({ episodes }) => html`<ul class="plain gallery">
  ${episodes.map(
    ({ episode_id: id, title, place }) => html`<li key=${id}><a class="listed" href=${episodeLink(id)}>
      <${Thumbnail} episodeId=${id} /><span class="meta">${place || title}</span>
    </a></li>`,
  )}
</ul>`;

const Rows = ({ episodes }) =>
  html`<ul class="plain">${episodes.map((episode) => html`<${Row} key=${episode.episode_id} episode=${episode} />`)}</ul>`;

/** @param {import("../router.js").Route} props */
export default function Conversations({ query }) {
  const { kind, since, until } = query;
  const offset = Number(query.offset) || 0;
  const listed = useApi("/api/episodes", { kind, since, until, offset, limit: PAGE });
  const page = (at) => url("/conversations", { kind, since, until, offset: at > 0 && at });
  return html`
    <${Title} text=${t("Conversations")}><${Filters} values=${query} speakers=${false} set=${(changed) => setQuery({ ...changed, offset: 0 }, { push: true })} /><//>
    <${Loaded} from=${listed}>
      ${({ episodes, notes, next_offset: next }) => html`
        <${Notes} notes=${notes} />
        ${!episodes.length && html`<${Card}><p>${t("Nothing is recorded here.")}</p><//>`}
        ${[...Map.groupBy(episodes, (episode) => episode.started_at.slice(0, 10))].map(
          ([day, own]) =>
            html`<${Card} title=${longDay(day)}><${kind === "image" ? Gallery : Rows} episodes=${own} /><//>`,
        )}
        <div class="row">
          ${offset > 0 && html`<a class="button" href=${page(offset - PAGE)}>${t("Later")}</a>`} ${next && html`<a class="button" href=${page(next)}>${t("Earlier")}</a>`}
        </div>
      `}
    <//>
  `;
}
