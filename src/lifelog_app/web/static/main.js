// The frame around every view.
import { change, get, refresh, shared, useShared } from "./api.js";
import { chooseLanguage, t } from "./language.js";
import "./parts/outbox.js";
import { Live } from "./parts/live.js";
import { openPalette, Palette } from "./parts/palette.js";
import { SignIn } from "./parts/sign-in.js";
import { Uploads } from "./parts/uploads.js";
import { useRoute } from "./router.js";
import { html, render, useEffect, useErrorBoundary, useRef, useState } from "./vendor/preact.js";

/** Each view, with the section that it belongs to. */
const SECTION_OF = {
  day: "day",
  year: "day",
  brief: "day",
  setup: "day",
  commitments: "commitments",
  conversations: "conversations",
  episode: "conversations",
  search: "search",
  people: "people",
  time: "time",
  notes: "notes",
  graph: "graph",
  system: "system",
  settings: "system",
  history: "system",
};
const sections = () => [
  ["day", "/", t("Today")],
  ["commitments", "/commitments", t("Commitments")],
  ["conversations", "/conversations", t("Conversations")],
  ["people", "/people", t("People")],
  ["time", "/time", t("Time")],
  ["notes", "/notes", t("Notes")],
  ["graph", "/graph", t("Graph")],
  ["system", "/system", t("System")],
];

let missedCode = false;

/** @param {{route: import("./router.js").Route}} props */
function View({ route }) {
  const name = Object.hasOwn(SECTION_OF, route.view) ? route.view : "day";
  const { offline } = useShared();
  const [loaded, setLoaded] = useState({ View: null, failed: false });
  const [crash] = useErrorBoundary((error) => console.error(error));
  useEffect(() => {
    import(`./views/${name}.js`).then(
      (module) => setLoaded({ View: module.default, failed: false }),
      () =>
        get("/health").then(
          () => setLoaded({ View: null, failed: true }),
          () => (missedCode = true),
        ),
    );
  }, []);
  // A browser remembers a module that it could not fetch, so only a reload gets it.
  useEffect(() => void (missedCode && !offline && location.reload()), [offline]);
  if (crash || loaded.failed)
    return html`<p class="problem" role="alert">${t("This view could not be shown. Reload the page.")}</p>`;
  return loaded.View && html`<${loaded.View} id=${route.id} query=${route.query} />`;
}

function useSession() {
  const { revision, offline } = useShared();
  useEffect(() => {
    get("/api/session").then(
      (session) => {
        chooseLanguage(session.language);
        change({ session, signedOut: false });
      },
      () => {},
    );
  }, [revision]);
  useEffect(() => {
    const timer = offline && !shared.session && setInterval(() => get("/health").catch(() => {}), 3000);
    return () => clearInterval(timer);
  }, [offline]);
}

function App() {
  const { session, signedOut, offline, toast, undo } = useShared();
  const route = useRoute();
  const main = useRef(null);
  useSession();
  useEffect(() => {
    function pressed(event) {
      if (event.key?.toLowerCase() !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      openPalette();
    }
    addEventListener("keydown", pressed);
    return () => removeEventListener("keydown", pressed);
  }, []);
  useEffect(() => {
    if (shared.undo) change({ toast: "", undo: null });
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [route.view, route.id]);

  const down =
    offline &&
    html`<p class="banner problem" role="alert">${t("The server cannot be reached. What you typed is kept.")}</p>`;
  if (signedOut) return html`<${SignIn} />`;
  if (!session) return down;
  const current = SECTION_OF[route.view];
  return html`
    <header class="top">
      <a class="skip" href="#main">${t("Skip to content")}</a>
      <a class="brand" href="/"><img src="/app/icon.svg" alt="" width="24" height="24" />lifelog</a>
      <nav aria-label=${t("Sections")}>
        ${sections().map(([view, href, name]) => html`<a href=${href} aria-current=${view === current ? "page" : null}>${name}</a>`)}
      </nav>
      <${Live} />
      <button class="find" onClick=${openPalette}>${t("Ask")} <kbd>${/Mac|iP/.test(navigator.platform) ? "⌘K" : "Ctrl K"}</kbd></button>
    </header>
    <main id="main" ref=${main} tabindex="-1">
      ${down} ${session.demo && html`<p class="banner">${t("This is a demo. Everyone and everything in it is fictional.")}</p>`}
      <${Uploads} />
      <${View} key=${route.view} route=${route} />
      <div class="toast" role="status">${toast && html`<p>${toast} ${undo && html`<button class="small" onClick=${undo}>${shared.undoLabel}</button>`}</p>`}</div>
    </main>
    ${"ask" in route.query && html`<${Palette} query=${route.query} />`}
  `;
}

chooseLanguage();
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
document.addEventListener("visibilitychange", () => !document.hidden && shared.session && refresh());
render(html`<${App} />`, document.getElementById("app"));
