// Long lists. None is cut without saying so and offering the rest.
import { language, t } from "../language.js";
import { setQuery, useRoute } from "../router.js";
import { html } from "../vendor/preact.js";

/**
 * How many rows a list shows, and the call that shows `step` more. The number is kept in the URL under `name`.
 * @param {string} name
 * @param {number} step
 * @returns {[number, () => void]}
 */
export function useShown(name, step) {
  const shown = Math.max(Math.floor(Number(useRoute().query[name])) || 0, step);
  return [shown, () => setQuery({ [name]: shown + Math.max(step, 20) })];
}

/**
 * The foot of a list that is cut. Where the total is not known, give `hasMore` in its place.
 * @param {{shown: number, total?: number, hasMore?: boolean, more: () => void}} props
 */
export function Rest({ shown, total, hasMore = total > shown, more }) {
  if (!hasMore) return null;
  const [first, all] = [shown, total].map((number) => number?.toLocaleString(language));
  return html`<p class="row rest">
    <span class="meta">${total ? t("{} of {} are shown.", first, all) : t("There are more.")}</span>
    <button type="button" class="small" data-repeats onClick=${more}>${t("More")}</button>
  </p>`;
}

/**
 * A list that is all at hand, shown `step` rows at a time. Its child is called with each row, and gives an `li`.
 * @param {{name: string, rows: any[], step?: number, class?: string, children: (row: any) => unknown}} props
 */
export function LongList({ name, rows, step = 20, class: more = "", children }) {
  const [shown, showMore] = useShown(name, step);
  return html`
    <ul class="plain ${more}">${rows.slice(0, shown).map((row) => children(row))}</ul>
    <${Rest} shown=${shown} total=${rows.length} more=${showMore} />
  `;
}

/** @param {Record<string, string>} query */
export const offsetIn = (query) => Math.max(Math.floor(Number(query.offset)) || 0, 0);

/**
 * The foot of a list that the server gives a page at a time. The page's first row is `offset` in the URL.
 * @param {{offset: number, size: number, total: number}} props
 */
export function Pages({ offset, size, total }) {
  if (!offset && total <= size) return null;
  function turnTo(row) {
    setQuery({ offset: Math.max(row, 0) }, { push: true });
    scrollTo(0, 0);
  }
  const last = Math.min(offset + size, total);
  return html`<p class="row rest">
    <button class="small" disabled=${!offset} onClick=${() => turnTo(offset - size)}>${t("Previous")}</button>
    <span class="meta">${t("{} of {} are shown.", `${Math.min(offset + 1, last)}–${last}`, total)}</span>
    <button class="small" disabled=${last === total} onClick=${() => turnTo(offset + size)}>${t("Next")}</button>
  </p>`;
}
