// Search results with the query's words marked, and their filters.
import { clock, dayName, isDay, kindName, kinds, t, who } from "../language.js";
import { episodeLink } from "../router.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { Field, Select, unmarked } from "./basics.js";

const plain = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("đ", "d");
const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
const COMMON = new Set(
  "a an and are at did do for how i in is it of on or the to was we what when who with".split(" "),
);

/** Where the query's words are in a text, whatever their case. Marks count only if both have them: mái is not Mai. */
function matches(text, query) {
  const typed = query.normalize("NFC").match(WORD) ?? [];
  const fold =
    plain(query) !== query.toLowerCase() && plain(text) !== text.toLowerCase()
      ? (word) => word.toLowerCase().normalize("NFC")
      : plain;
  const wanted = typed.map(fold).filter((word) => typed.length < 3 || !COMMON.has(word));
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const inside = UNSPACED.test(word) && typed.find((one) => word.includes(one));
    if (inside) return [[index + word.indexOf(inside), index + word.indexOf(inside) + inside.length]];
    const own = fold(word);
    return wanted.some((one) => own === one || (one.length > 3 && own.startsWith(one)))
      ? [[index, index + word.length]]
      : [];
  });
}

export function Marked({ text, query, most = 320 }) {
  const from = text.length > most ? Math.max((matches(text, query)[0]?.[0] ?? 0) - 60, 0) : 0;
  const shown = `${from ? "…" : ""}${text.slice(from, from + most)}${text.length > from + most ? "…" : ""}`;
  let at = 0;
  const parts = matches(shown, query).flatMap(([start, end]) => [
    shown.slice(at, start),
    html`<mark>${shown.slice(start, (at = end))}</mark>`,
  ]);
  return [...parts, shown.slice(at)];
}

export const Where = ({ passage, query }) => html`
  <span class="meta">
    <span class="kind kind-${passage.kind}">${kindName(passage.kind)}</span>
    <strong><${Marked} text=${passage.title} query=${query} most=${80} /></strong>
    ${dayName(passage.started_at)}, ${clock(passage.started_at)}${passage.place && ` · ${passage.place}`}
  </span>
`;

export const Said = ({ kind, turn, query }) =>
  kind === "note"
    ? html`<span><${Marked} text=${unmarked(turn.text)} query=${query} /></span>`
    : html`<span>${turn.speaker && html`<b>${who(turn.speaker)}</b> `}<${Marked} text=${turn.text} query=${query} /></span>`;

/** @param {{episodeId: string}} props */
export const Thumbnail = ({ episodeId }) =>
  html`<img class="thumbnail" loading="lazy" alt="" src="/api/episodes/${episodeId}/image?side=320" />`;

export const Passage = ({ passage, query }) => html`
  <li class="passage">
    <${Where} passage=${passage} query=${query} />
    ${passage.kind === "image" && html`<${Thumbnail} episodeId=${passage.episode_id} />`}
    ${passage.turns.map((turn) => html`<a href=${episodeLink(passage.episode_id, turn.n)}><${Said} kind=${passage.kind} turn=${turn} query=${query} /></a>`)}
  </li>
`;

export const FILTERS = ["kind", "since", "until", "speaker"];

/**
 * Its fields always show `values`, so that what is shown is what is applied.
 * @param {{values: Record<string, string>, set: (changed: Record<string, string>) => void, speakers?: boolean}} props
 */
export function Filters({ values, set, speakers = true }) {
  const options = [["", t("All")], ...kinds.map((kind) => [kind, kindName(kind)])];
  return html`<div class="row filters">
    <${Select} label=${t("Kind")} value=${values.kind} options=${options} choose=${(kind) => set({ kind })} />
    <${Filter} label=${t("From")} type="date" value=${values.since} choose=${(since) => set({ since })} />
    <${Filter} label=${t("Until")} type="date" value=${values.until} choose=${(until) => set({ until })} />
    ${speakers && html`<${Filter} label=${t("Speaker")} type="text" value=${values.speaker} choose=${(speaker) => set({ speaker })} />`}
  </div>`;
}

function Filter({ label, type, value = "", choose }) {
  const input = useRef(null);
  useLayoutEffect(() => void (input.current.value !== value && (input.current.value = value)), [value]);
  // While a year is typed, the field holds such years as 0002.
  const changed = ({ target }) => (type !== "date" || !target.value || isDay(target.value)) && choose(target.value);
  return html`<${Field} label=${label}><input ref=${input} type=${type} onChange=${changed} /><//>`;
}

export function useSettled(value, ms = 200) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
