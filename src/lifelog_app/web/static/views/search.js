import { useApi } from "../api.js";
import { dayName, t } from "../language.js";
import { Card, Choice, Loaded, Notes, submitted, Title } from "../parts/basics.js";
import { Fact, Filters, Passage } from "../parts/hits.js";
import { setQuery } from "../router.js";
import { html } from "../vendor/preact.js";

const Best = ({ found, q, more }) => html`
  ${found.facts.length > 0 && html`<${Card} title=${t("Facts")}><ul class="plain">${found.facts.map((fact) => html`<${Fact} fact=${fact} />`)}</ul><//>`}
  ${found.passages.length > 0 && html`<ul class="card plain">${found.passages.map((passage) => html`<${Passage} passage=${passage} query=${q} />`)}</ul>`}
  ${found.next_offset && html`<button onClick=${more}>${t("More")}</button>`}
`;

const Timeline = ({ found, q }) => html`
  <div class="timeline">
    ${[...Map.groupBy(found.moments, ({ at }) => at.slice(0, 10))].map(
      ([day, moments]) => html`<${Card} title=${dayName(day)}>
        <ul class="plain">${moments.map(({ fact, passage }) => (fact ? html`<${Fact} fact=${fact} />` : html`<${Passage} passage=${passage} query=${q} />`))}</ul>
      <//>`,
    )}
  </div>
`;

export default function Search({ query }) {
  const { q = "", since, until, kind, speaker, timeline } = query;
  const turns = Math.min(Number(query.turns) || 30, 1000);
  const best = useApi(q && !timeline && "/api/search", { q, since, until, kind, speaker, turns }, { keep: true });
  const ordered = useApi(q && timeline && "/api/timeline", { topic: q, since, until, limit: 40 });
  return html`
    <${Title} text=${t("Search")}>
      <${Choice} label=${t("Order")} value=${timeline ? "1" : ""} options=${[
        ["", t("Best first")],
        ["1", t("Timeline")],
      ]} choose=${(chosen) => setQuery({ timeline: chosen })} />
    <//>
    <form class="row" role="search" onSubmit=${submitted((typed) => setQuery({ q: typed.q.trim(), turns: 0 }))}>
      <input key=${q} class="large grow" name="q" type="search" aria-label=${t("Search")} placeholder=${t("A word, a name or a question")} defaultValue=${q} />
      <button class="primary">${t("Search")}</button>
    </form>
    <${Filters} values=${query} set=${setQuery} speakers=${!timeline} kind=${!timeline} />
    ${
      q &&
      html`<${Loaded} from=${timeline ? ordered : best}>
      ${(found) => html`<${Notes} notes=${found.notes} /><${timeline ? Timeline : Best} found=${found} q=${q} more=${() => setQuery({ turns: turns + 30 })} />`}
    <//>`
    }
  `;
}
