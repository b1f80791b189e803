// The graph as it stood on a day, the words behind each of its lines, and the portrait.
import { useApi } from "../api.js";
import { addDays, count, dayName, daysBetween, daysName, isDay, language, t, who } from "../language.js";
import { Card, DayPicker, Loaded, Notes, Problem, Select, Title } from "../parts/basics.js";
import { Fact, Reject } from "../parts/facts.js";
import { Rest, useShown } from "../parts/lists.js";
import { Network } from "../parts/network.js";
import { episodeLink, setQuery } from "../router.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */

const SETTLING_MS = 120;
const ALL_DAYS = 20000;
const SPANS = [7, 30, 90, 365, ALL_DAYS];

/** @param {{graph: Reply<"/api/graph">, day: string, days: number}} props */
function Dates({ graph, day, days }) {
  // The slider moves at once, and the address follows when it rests.
  const [dragged, setDragged] = useState("");
  useEffect(() => {
    if (!dragged) return;
    const timer = setTimeout(() => {
      setQuery({ date: dragged });
      setDragged("");
    }, SETTLING_MS);
    return () => clearTimeout(timer);
  }, [dragged]);
  const [shown, first] = [dragged || day, graph.first_day];
  const spanName = (span) => (span === ALL_DAYS ? t("All days") : count(span, "{} day", "{} days"));
  return html`<div class="row graph-dates">
    <input
      type="range" aria-label=${t("As of")} aria-valuetext=${dayName(shown)} min="0" max=${daysBetween(first, graph.last_day)}
      value=${daysBetween(first, shown)} onInput=${({ target }) => setDragged(addDays(first, Number(target.value)))}
    />
    <${DayPicker} day=${shown} before=${addDays(shown, -1)} after=${addDays(shown, 1)} choose=${(date) => setQuery({ date })} />
    <${Select}
      label=${t("Episodes of")} value=${days} options=${SPANS.map((span) => [span, spanName(span)])}
      choose=${(span) => setQuery({ days: span })}
    />
  </div>`;
}

/** @param {{graph: Reply<"/api/graph">, edge: Reply<"/api/graph">["edges"][number], days: number}} props */
function Evidence({ graph, edge, days }) {
  const { source, target, weight, fact } = edge;
  const [shown, showMore] = useShown("facts", 3);
  const asked = { source, target, as_of: graph.as_of, days, language, limit: shown };
  const { data, error } = useApi(weight > 1 && "/api/graph/edge", asked, { keep: true });
  if (weight === 1) return html`<ul class="plain"><${Fact} fact=${fact} /></ul>`;
  const name = [source, target].map((end) => who(graph.nodes.find(({ id }) => id === end).name)).join(" – ");
  const [first, ...others] = data?.ids ?? [];
  return html`
    <p class="row">
      <strong>${name}</strong><span class="meta grow">${t("This line stands for {} facts.", weight)}</span>
      ${first && html`<${Reject} id=${first} also=${others} what=${name} />`}
    </p>
    <ul class="plain">
      ${(data?.facts ?? [fact]).map((own) => html`<${Fact} key=${own.id} fact=${own} rejectText=${t("Reject only this")} />`)}
    </ul>
    <${Rest} shown=${shown} total=${weight} more=${showMore} /><${Problem} error=${error} />
  `;
}

/** @param {{query: Record<string, string>}} props */
function Drawing({ query }) {
  const [step] = useState(innerWidth < 640 ? 22 : 60);
  const [limit, showMore] = useShown("nodes", step);
  const days = SPANS.includes(Number(query.days)) ? Number(query.days) : 30;
  const day = isDay(query.date) ? query.date : "";
  const found = useApi("/api/graph", { as_of: day, days, limit, rare_topics: limit > step, language }, { keep: true });
  const evidence = useRef(null);
  function choose(ends) {
    setQuery({ ...ends, facts: "" });
    requestAnimationFrame(() => evidence.current?.scrollIntoView({ block: "nearest" }));
  }
  function drawn(graph) {
    if (!graph.first_day) return html`<p>${t("There is nothing to draw yet.")}</p><${Notes} notes=${graph.notes} />`;
    const edge = graph.edges.find(({ source, target }) => source === query.source && target === query.target);
    return html`
      <${Dates} graph=${graph} day=${day || graph.as_of} days=${days} />
      ${graph.since > graph.first_day && html`<p class="meta">${t("Episodes before {} are not drawn.", dayName(graph.since))}</p>`}
      <${Network} graph=${graph} chosen=${edge} choose=${choose} />
      <${Rest} shown=${graph.nodes.length} total=${graph.node_count} more=${showMore} />
      <div ref=${evidence} class="evidence" aria-live="polite">
        ${
          edge
            ? html`<${Evidence} key="${edge.source} ${edge.target}" graph=${graph} edge=${edge} days=${days} />`
            : html`<p class="meta">${t("Choose a line to see the words that it comes from.")}</p>`
        }
      </div>
      <${Notes} notes=${graph.notes} />
    `;
  }
  return html`<${Card} class="drawing"><${Loaded} from=${found}>${drawn}<//><//>`;
}

/** @param {{entry: Reply<"/api/profile">["sections"][number]["entries"][number]}} props */
function Entry({ entry: { id, text, since, until, episodes } }) {
  return html`<li class="fact">
    <span>${text}</span>
    <span class="meta">
      ${since && (until ? daysName(since, until) : `${dayName(since)} – ${t("now")}`)}
      ${episodes.map(
        (episode, at) =>
          html`<a class="cite" href=${episodeLink(episode)} aria-label=${t("Evidence {} for {}", at + 1, text)}>${at + 1}</a>`,
      )}
      <${Reject} id=${id} what=${text} />
    </span>
  </li>`;
}

function Portrait() {
  const section = ({ name, title, entries }, at) => html`<details key=${name} open=${at < 2}>
    <summary>${title}</summary>
    <ul class="plain">${entries.map((entry) => html`<${Entry} key=${entry.id} entry=${entry} />`)}</ul>
  </details>`;
  return html`<${Card} title=${t("Portrait")} class="portrait">
    <${Loaded} from=${useApi("/api/profile", { language })}>
      ${({ sections, notes }) => html`${sections.filter(({ entries }) => entries.length).map(section)}<${Notes} notes=${notes} />`}
    <//>
    <p class="meta">${t("Each part has only its strongest entries. People and Search have the rest.")}</p>
  <//>`;
}

/** @param {{query: Record<string, string>}} props */
export default function Graph({ query }) {
  return html`<${Title} text=${t("Graph")} /><div class="columns"><${Drawing} query=${query} /><${Portrait} /></div>`;
}
