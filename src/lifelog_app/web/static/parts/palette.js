// Search from anywhere, with Ctrl-K.
import { url, useApi } from "../api.js";
import { t } from "../language.js";
import { episodeLink, go, setQuery } from "../router.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { Dialog, Notes, Problem } from "./basics.js";
import { bestTurn, Filters, Said, useSettled, Where } from "./hits.js";

export const openPalette = () => setQuery({ ask: " " }, { push: true });
const close = () => setQuery({ ask: "" });

export function Palette() {
  const [typed, setTyped] = useState("");
  const [filters, setFilters] = useState({});
  const [chosen, setChosen] = useState(0);
  const q = useSettled(typed.trim());
  const found = useApi(q && "/api/search", { q, turns: 16, ...filters }, { keep: true });
  const hits = (found.data?.passages ?? []).map((passage) => ({ passage, turn: bestTurn(passage, q) }));
  const open = (address) => (close(), go(address));
  const openHit = ({ passage, turn }) => open(episodeLink(passage.episode_id, turn.n));
  const all = url("/search", { q: typed.trim(), ...filters });
  useEffect(() => setChosen(0), [found.data]);
  useEffect(() => void document.getElementById(`hit-${chosen}`)?.scrollIntoView({ block: "nearest" }), [chosen]);

  function pressed(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) setChosen((chosen + step + hits.length) % (hits.length || 1));
    else if (hits[chosen] && !found.loading && q === typed.trim()) openHit(hits[chosen]);
    else open(all);
  }

  return html`
    <${Dialog} label=${t("Search")} class="palette" close=${close}>
      <input
        class="large" role="combobox" autofocus aria-label=${t("Search")} placeholder=${t("A word, a name or a question")}
        aria-expanded=${hits.length > 0} aria-controls="hits" aria-activedescendant=${hits.length ? `hit-${chosen}` : null}
        value=${typed} onInput=${({ target }) => setTyped(target.value)} onKeyDown=${pressed}
      />
      <${Filters} values=${filters} set=${(changed) => setFilters({ ...filters, ...changed })} />
      <ul id="hits" class="plain" role="listbox" tabindex="0" aria-label=${t("Results")} hidden=${!hits.length} onKeyDown=${pressed}>
        ${hits.map(
          (
            hit,
            at,
          ) => html`<li id="hit-${at}" role="option" aria-selected=${at === chosen} onClick=${() => openHit(hit)}>
            <${Where} passage=${hit.passage} query=${q} /><${Said} kind=${hit.passage.kind} turn=${hit.turn} query=${q} />
          </li>`,
        )}
      </ul>
      ${q && found.loading && !hits.length && html`<p class="quiet">${t("Loading…")}</p>`}
      <${Problem} error=${q && found.error} /><${Notes} notes=${q ? found.data?.notes : []} />
      ${
        q &&
        html`<div class="row">
        <a href=${all} onClick=${close}>${t("All results")}</a><a href="${all}&timeline=1" onClick=${close}>${t("As a timeline")}</a>
      </div>`
      }
    <//>
  `;
}
