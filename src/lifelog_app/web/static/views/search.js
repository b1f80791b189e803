import { useApi } from "../api.js";
import { dayName, language, t } from "../language.js";
import { Answer, useAnswer } from "../parts/answer.js";
import { Card, Choice, Loaded, Notes, submitted, Title } from "../parts/basics.js";
import { Fact } from "../parts/facts.js";
import { FILTERS, Filters, Passage } from "../parts/hits.js";
import { Rest, useShown } from "../parts/lists.js";
import { episodeLink, setQuery } from "../router.js";
import { html } from "../vendor/preact.js";

/** How many turns each order shows at a time, and the most that the server gives. */
const LIMITS = { best: { step: 30, most: 1000 }, timeline: { step: 40, most: 200 } };

function Answered({ question }) {
  const { answer, evidence } = useAnswer(question);
  // Of an answer that is a quoted turn, the evidence is the passages below.
  const cited = answer?.source === "search" && !answer.written ? evidence.slice(0, 1) : evidence;
  return (
    answer &&
    html`<${Card} class="brief" title=${t("Answer")}>
    <${Answer} answer=${answer} />
    ${cited.map((item) => html`<a class="quote" href=${episodeLink(item.episode_id, item.turn)}>${item.text}</a>`)}
  <//>`
  );
}

const Best = ({ found, q }) => html`
  ${
    found.facts.length > 0 &&
    html`<${Card} title=${t("Facts")}>
    <ul class="plain">${found.facts.map((fact) => html`<${Fact} key=${fact.id} fact=${fact} />`)}</ul>
  <//>`
  }
  ${
    found.passages.length > 0 &&
    html`<ul class="card plain">
    ${found.passages.map((passage) => html`<${Passage} passage=${passage} query=${q} />`)}
  </ul>`
  }
`;

const Moment = ({ fact, passage, q }) =>
  fact ? html`<${Fact} key=${fact.id} fact=${fact} />` : html`<${Passage} passage=${passage} query=${q} />`;

const Timeline = ({ found, q }) => html`
  <div class="timeline">
    ${[...Map.groupBy(found.moments, ({ at, passage }) => (passage?.started_at ?? at).slice(0, 10))].map(
      ([day, moments]) => html`<${Card} key=${day} title=${dayName(day)}>
        <ul class="plain">${moments.map((moment) => html`<${Moment} ...${moment} q=${q} />`)}</ul>
      <//>`,
    )}
  </div>
`;

/** @param {import("../router.js").Route} props */
export default function Search({ query }) {
  const q = query.q ?? "";
  const filters = Object.fromEntries(FILTERS.map((name) => [name, query[name]]));
  const [isFiltered, isTimeline] = [Object.values(filters).some(Boolean), Boolean(query.timeline && q)];
  const { step, most } = isTimeline ? LIMITS.timeline : LIMITS.best;
  const [wanted, more] = useShown("turns", step);
  const turns = Math.min(wanted, most);
  const best = useApi(
    (q || isFiltered) && !isTimeline && "/api/search",
    { q, ...filters, turns, language },
    { keep: true },
  );
  const ordered = useApi(
    isTimeline && "/api/timeline",
    { topic: q, ...filters, limit: turns, language },
    { keep: true },
  );
  const hasMore = Boolean(isTimeline ? ordered.data?.has_more : best.data?.next_offset);
  const change = (values) => setQuery({ ...values, turns: 0 }, { push: true });
  const orders = [
    ["", t("Best first")],
    ["1", t("Timeline")],
  ];
  return html`
    <${Title} text=${t("Search")}>
      ${q && html`<${Choice} label=${t("Order")} value=${isTimeline ? "1" : ""} options=${orders} choose=${(timeline) => change({ timeline })} />`}
    <//>
    <form class="row" role="search" onSubmit=${submitted((typed) => change({ q: typed.q.trim() }))}>
      <input
        key=${q} class="large grow" name="q" type="search" aria-label=${t("Search")}
        placeholder=${t("A word, a name or a question")} defaultValue=${q}
      />
      <button class="primary">${t("Search")}</button>
    </form>
    <${Filters} values=${filters} set=${change} />
    ${!isFiltered && !isTimeline && html`<${Answered} question=${q} />`}
    ${
      (q || isFiltered) &&
      html`<${Loaded} from=${isTimeline ? ordered : best}>
      ${(found) => html`
        <${Notes} notes=${found.notes} /><${isTimeline ? Timeline : Best} found=${found} q=${q} />
        ${
          turns < most
            ? html`<${Rest} shown=${turns} hasMore=${hasMore} more=${more} />`
            : html`<p class="note">${t("At most {} turns are shown at once. Choose a shorter period to see the others.", most)}</p>`
        }
      `}
    <//>`
    }
  `;
}
