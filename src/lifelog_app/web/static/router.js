// Every view has its own URL.
import { useEffect, useState } from "./vendor/preact.js";

export function go(address, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  if (!replace) scrollTo(0, 0);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Changes some of the query, without a new entry in the history. */
export function setQuery(values) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(values)) value ? query.set(name, value) : query.delete(name);
  go(location.pathname + (query.size ? `?${query}` : ""), { replace: true });
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function here() {
  const [, view, ...rest] = location.pathname.split("/");
  return { view: view || "day", id: decoded(rest.join("/")), query: Object.fromEntries(new URLSearchParams(location.search)) };
}

export function useRoute() {
  const [route, setRoute] = useState(here);
  useEffect(() => {
    const moved = () => setRoute(here());
    addEventListener("popstate", moved);
    return () => removeEventListener("popstate", moved);
  }, []);
  return route;
}

export const episodeLink = (id, turn) => `/episode/${id}${turn ? `?turn=${turn}` : ""}`;
export const personLink = (name) => `/people/${encodeURIComponent(name)}`;
export const briefLink = (about) => `/brief/${encodeURIComponent(about)}`;

addEventListener("click", (event) => {
  const link = event.target.closest?.("a[href^='/']:not([href^='/api/'])");
  if (!link || link.isContentEditable || event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  go(link.getAttribute("href"));
});
