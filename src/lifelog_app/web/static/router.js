// Every view has its own URL, which holds its state. Back returns to that state, and to the place on the page.
import { useEffect, useState } from "./vendor/preact.js";

const RESTORING_MS = 3000;

history.scrollRestoration = "manual";
const rememberPlace = () => history.replaceState({ scrollY }, "");
addEventListener("pagehide", rememberPlace);

/** The page grows as its data comes, so this tries until it is long enough, or the reader scrolls or leaves. */
function restorePlace() {
  const [wanted, address, until] = [history.state?.scrollY, location.href, Date.now() + RESTORING_MS];
  let isTakenOver = false;
  for (const type of ["wheel", "touchmove", "keydown", "pointerdown"]) {
    addEventListener(type, () => (isTakenOver = true), { once: true, passive: true });
  }
  function attempt() {
    if (isTakenOver || location.href !== address || Date.now() > until) return;
    if (Math.abs(scrollY - wanted) > 1) scrollTo(0, wanted);
    requestAnimationFrame(attempt);
  }
  if (wanted !== undefined) attempt();
}
addEventListener("popstate", (event) => event.isTrusted && restorePlace());
restorePlace();

/**
 * Opens an address of the app. With `stay`, the page is not scrolled to its top.
 * @param {string} address
 */
export function go(address, { replace = false, stay = replace } = {}) {
  if (!replace) rememberPlace();
  history[replace ? "replaceState" : "pushState"](null, "", address);
  if (!stay) scrollTo(0, 0);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Changes some of the query. An empty value takes its name out. Only with `push` does Back undo it.
 * @param {Record<string, any>} values
 */
export function setQuery(values, { push = false } = {}) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(values)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  const address = location.pathname + (query.size ? `?${query}` : "");
  if (address !== location.pathname + location.search) go(address, { replace: !push, stay: true });
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @typedef {{view: string, id: string, query: Record<string, string>}} Route */

/** @returns {Route} */
function here() {
  const [, view, ...rest] = location.pathname.split("/");
  const query = Object.fromEntries(new URLSearchParams(location.search));
  return { view: view || "day", id: decoded(rest.join("/")), query };
}

export function useRoute() {
  const [route, setRoute] = useState(here);
  useEffect(() => {
    const moved = () => setRoute(here());
    addEventListener("popstate", moved);
    moved();
    return () => removeEventListener("popstate", moved);
  }, []);
  return route;
}

/**
 * @param {string} id
 * @param {number | string} [turn]
 */
export const episodeLink = (id, turn) => `/episode/${id}${turn ? `?turn=${turn}` : ""}`;
/** @param {string} name */
export const personLink = (name) => `/people/${encodeURIComponent(name)}`;
/** @param {string} about */
export const briefLink = (about) => `/brief/${encodeURIComponent(about)}`;

const CONTROLS = "a, button, summary, [role=button], [role=option], [type=checkbox], label:has([type=checkbox])";
const DOUBLE_TAP_MS = 450;
const DOUBLE_TAP_PIXELS = 12;
let lastClick = { control: null, at: -Infinity, x: 0, y: 0 };

/** A touch screen counts no double clicks. One shows as a second tap on a row that slid into the place of the first. */
function isSecondTapOnAnotherRow(event, control) {
  const isSameSpot = Math.hypot(event.x - lastClick.x, event.y - lastClick.y) < DOUBLE_TAP_PIXELS;
  const isSoon = event.timeStamp - lastClick.at < DOUBLE_TAP_MS;
  return event.detail === 1 && isSameSpot && isSoon && control.closest("li") && !lastClick.control.isConnected;
}

// A double click acts once. Its second click would land on whatever the first brought under the pointer.
addEventListener(
  "click",
  (event) => {
    const control = /** @type {Element} */ (event.target).closest?.(CONTROLS);
    if (!control || control.closest("[data-repeats], [contenteditable=true]")) return;
    if (event.detail > 1 || isSecondTapOnAnotherRow(event, control)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (control.closest("li")) {
      lastClick = { control, at: event.timeStamp, x: event.x, y: event.y };
    }
  },
  { capture: true },
);

addEventListener("click", (event) => {
  /** @type {HTMLElement} */
  const link = /** @type {Element} */ (event.target).closest?.("a[href^='/']:not([href^='/api/'], [href^='/phone/'])");
  if (!link || link.isContentEditable || event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey)
    return;
  event.preventDefault();
  go(link.getAttribute("href"));
});
