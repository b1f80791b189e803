import { useApi } from "../api.js";
import { addDays, dayName, daysBetween, daysName, isDay, language, t } from "../language.js";
import { Card, Loaded, Notes, Title } from "../parts/basics.js";
import { Fact, Reject, useSettled } from "../parts/hits.js";
import { Network } from "../parts/network.js";
import { episodeLink, setQuery } from "../router.js";
import { html, useEffect, useState } from "../vendor/preact.js";

const Entry = ({ entry }) => html`
  <li class="fact">
    <span>${entry.text}</span>
    <span class="meta">
      ${entry.since && (entry.until ? daysName(entry.since, entry.until) : `${dayName(entry.since)} – ${t("now")}`)}
      ${entry.episodes.map((id, at) => html`<a class="cite" href=${episodeLink(id)} aria-label=${t("Evidence {} for {}", at + 1, entry.text)}>${at + 1}</a>`)}
      <${Reject} id=${entry.id} what=${entry.text} />
    </span>
  </li>
`;

export default function Graph({ query }) {
  const [day, setDay] = useState(isDay(query.date) ? query.date : "");
  const asked = useSettled(day, 120);
  const graph = useApi("/api/graph", { as_of: asked, language }, { keep: true });
  const portrait = useApi("/api/profile", { language });
  const [picked, choose] = useState(null);
  const chosen = graph.data?.edges.find(({ fact }) => fact.id === picked?.id)?.fact;
  useEffect(() => void (asked && setQuery({ date: asked })), [asked]);
  return html`
    <${Title} text=${t("Graph")} />
    <div class="columns">
      <${Loaded} from=${graph}>
        ${(data) => html`<div><${Card}>
          ${
            data.first_day &&
            html`<label class="row">
            <span class="meta">${t("As of")}</span>
            <input
              class="grow" type="range" min="0" max=${daysBetween(data.first_day, data.last_day)} value=${daysBetween(data.first_day, day || data.as_of)}
              aria-valuetext=${dayName(day || data.as_of)} onInput=${({ target }) => setDay(addDays(data.first_day, Number(target.value)))}
            />
            <strong>${dayName(day || data.as_of)}</strong>
          </label>`
          }
          <${Network} graph=${data} chosen=${chosen} choose=${choose} />
          <div class="evidence" aria-live="polite">
            ${chosen ? html`<ul class="plain"><${Fact} fact=${chosen} /></ul>` : html`<p class="meta">${t("Choose a line to see the words that it comes from.")}</p>`}
          </div>
          <${Notes} notes=${data.notes} />
        <//></div>`}
      <//>
      <${Card} title=${t("Portrait")} class="portrait">
        <${Loaded} from=${portrait}>
          ${({ sections, notes }) => html`
            ${sections
              .filter(({ entries }) => entries.length)
              .map(
                ({ title, entries }, at) =>
                  html`<details open=${at < 2}><summary>${title}</summary><ul class="plain">${entries.map((entry) => html`<${Entry} entry=${entry} />`)}</ul></details>`,
              )}
            <${Notes} notes=${notes} />
          `}
        <//>
      <//>
    </div>
  `;
}
