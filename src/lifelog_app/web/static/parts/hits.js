// Search results and facts, with the query's words marked.
import { refresh, send, toast, url } from "../api.js";
import { clock, dayName, kindName, kinds, t, who } from "../language.js";
import { episodeLink } from "../router.js";
import { html, useEffect, useState } from "../vendor/preact.js";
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

export const bestTurn = ({ turns }, query) =>
  turns.reduce((best, turn) => (matches(turn.text, query).length > matches(best.text, query).length ? turn : best));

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

export const Passage = ({ passage, query }) => html`
  <li class="passage">
    <${Where} passage=${passage} query=${query} />
    ${passage.turns.map((turn) => html`<a href=${episodeLink(passage.episode_id, turn.n)}><${Said} kind=${passage.kind} turn=${turn} query=${query} /></a>`)}
  </li>
`;

export const Reject = ({ id, what }) => {
  const decide = (undo, ...told) =>
    send("POST", url(`/api/facts/${id}/reject`, { undo })).then(
      () => (toast(...told), refresh()),
      (error) => toast(error.message),
    );
  const reject = () => decide(false, t("Rejected."), () => decide(true, ""));
  return html`<button class="bare small" aria-label=${t("Not true: {}", what)} onClick=${reject}>${t("Not true")}</button>`;
};

export const Fact = ({ fact }) => html`
  <li class="fact">
    <span class=${fact.replaced_by ? "replaced" : ""}>${fact.sentence}</span>
    <a class="quote" href=${episodeLink(fact.episode_id, fact.turn)}>“${fact.quote}”</a>
    <span class="meta">
      ${[who(fact.said_by), dayName(fact.said_at), fact.due && t("due {}", dayName(fact.due)), fact.replaced_by && t("replaced on {}", dayName(fact.held_until))].filter(Boolean).join(" · ")}
      <${Reject} id=${fact.id} what=${fact.sentence} />
    </span>
  </li>
`;

export const KindFilter = ({ value, choose }) =>
  html`<${Select} label=${t("Kind")} value=${value} choose=${choose} options=${[["", t("All")], ...kinds.map((kind) => [kind, kindName(kind)])]} />`;

export function Filters({ values, set, speakers = true, kind = true }) {
  const input = (name, label, type) =>
    html`<${Field} label=${label}><input type=${type} defaultValue=${values[name] ?? ""} onChange=${({ target }) => set({ [name]: target.value })} /><//>`;
  return html`<div class="row filters">
    ${kind && html`<${KindFilter} value=${values.kind} choose=${(chosen) => set({ kind: chosen })} />`}
    ${input("since", t("From"), "date")} ${input("until", t("Until"), "date")} ${speakers && input("speaker", t("Speaker"), "text")}
  </div>`;
}

export function useSettled(value, ms = 200) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
