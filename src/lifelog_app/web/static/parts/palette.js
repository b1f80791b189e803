// Ask from anywhere, with Ctrl-K. The question and its filters are in the URL, so Back from a result returns to them.
import { url, useApi } from "../api.js";
import { t } from "../language.js";
import { episodeLink, go, setQuery } from "../router.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { Answer, useAnswer } from "./answer.js";
import { Dialog, Notes, Problem } from "./basics.js";
import { FILTERS, Filters, Marked, Said, useSettled, Where } from "./hits.js";

const TURNS = 16;
const NO_QUESTION = " ";
/** Its filters have names of their own in the URL, since the page under it may have filters too. */
const inUrl = (filters) => Object.fromEntries(Object.entries(filters).map(([name, value]) => [`ask_${name}`, value]));

export function openPalette() {
  if (!new URLSearchParams(location.search).has("ask")) setQuery({ ask: NO_QUESTION }, { push: true });
}

const close = () => setQuery({ ask: "", ...inUrl(Object.fromEntries(FILTERS.map((name) => [name, ""]))) });

/** The answer's evidence, then the best turn of each other passage. Each has the `link` to its turn and its `content`. */
function optionsOf(evidence, passages, query) {
  const cited = evidence.map((item) => ({
    link: episodeLink(item.episode_id, item.turn),
    content: html`<span><${Marked} text=${item.text} query=${query} /></span>`,
  }));
  const found = passages.map((passage) => {
    const turn = passage.turns.find(({ n }) => n === passage.best_turn) ?? passage.turns[0];
    const said = html`<${Said} kind=${passage.kind} turn=${turn} query=${query} />`;
    return {
      link: episodeLink(passage.episode_id, turn.n),
      content: [html`<${Where} passage=${passage} query=${query} />`, said],
    };
  });
  // A passage says more of where its turn is, so it takes the place of the same turn among the evidence.
  return [...new Map([...cited, ...found].map((option) => [option.link, option])).values()];
}

/** @param {{query: Record<string, string>}} props */
export function Palette({ query }) {
  const [typed, setTyped] = useState(query.ask.trim());
  const [chosen, setChosen] = useState(0);
  const filters = Object.fromEntries(FILTERS.map((name) => [name, query[`ask_${name}`]]));
  const isFiltered = Object.values(filters).some(Boolean);
  const q = useSettled(typed.trim());
  const found = useApi((q || isFiltered) && "/api/search", { q, turns: TURNS, ...filters }, { keep: true });
  const { answer, evidence, loading } = useAnswer(!isFiltered && q, { quoted: true });
  const options = optionsOf(evidence, found.data?.passages ?? [], q);
  const all = url("/search", { q: typed.trim(), ...filters });
  const keepQuestion = () => setQuery({ ask: typed.trim() || NO_QUESTION });
  useEffect(keepQuestion, [q]);
  useEffect(() => setChosen(0), [found.data, answer]);
  useEffect(() => void document.getElementById(`hit-${chosen}`)?.scrollIntoView({ block: "nearest" }), [chosen]);

  function open(address) {
    keepQuestion();
    go(address);
  }
  function pressed(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    const isCurrent = !found.loading && !loading && q === typed.trim();
    if (step) setChosen((chosen + step + options.length) % (options.length || 1));
    else open(isCurrent && options[chosen] ? options[chosen].link : all);
  }

  return html`
    <${Dialog} label=${t("Ask")} class="palette" close=${close}>
      <input
        class="large" role="combobox" autofocus aria-label=${t("Search")} placeholder=${t("A word, a name or a question")}
        aria-expanded=${options.length > 0} aria-controls="hits" aria-activedescendant=${options.length ? `hit-${chosen}` : null}
        aria-busy=${Boolean(loading)} value=${typed} onInput=${({ target }) => setTyped(target.value)} onKeyDown=${pressed}
      />
      <${Filters} values=${filters} set=${(changed) => setQuery(inUrl(changed))} />
      <${Answer} answer=${answer} />
      <ul id="hits" class="plain" role="listbox" tabindex="0" aria-label=${t("Results")} hidden=${!options.length} onKeyDown=${pressed}>
        ${options.map(
          ({ link, content }, at) =>
            html`<li id="hit-${at}" role="option" aria-selected=${at === chosen} onClick=${() => open(link)}>${content}</li>`,
        )}
      </ul>
      ${q && found.loading && !options.length && html`<p class="quiet">${t("Loading…")}</p>`}
      <${Problem} error=${found.error} /><${Notes} notes=${answer?.answered ? answer.notes : found.data?.notes} />
      <div class="row">
        ${(q || isFiltered) && html`<a href=${all}>${t("All results")}</a>`}
        ${q && html`<a href="${all}&timeline=1">${t("As a timeline")}</a>`}
        <span class="grow" /><button class="bare small" onClick=${close}>${t("Close")}</button>
      </div>
    <//>
  `;
}
