// Follows the server: has the views read again when its data changes, and shows what it is working on.
import { change, get, pause, refresh, shared, useShared } from "../api.js";
import { t } from "../language.js";
import { html, useEffect, useState } from "../vendor/preact.js";

const POLL_MS = 1000;
const LEAST_MS_BETWEEN_READS_WHILE_WORKING = 3000;

/** @param {string} name */
function stepName(name) {
  const names = {
    download: t("Downloading a model"),
    speech: t("Finding speech"),
    words: t("Transcribing"),
    "speech to text": t("Transcribing"),
    speaker_turns: t("Telling speakers apart"),
    speakers: t("Telling speakers apart"),
    window_embeddings: t("Indexing"),
    picture_embeddings: t("Looking at pictures"),
  };
  return names[name] ?? t("Updating…");
}

/** Asks while the page is in view. It polls, since a stream for each tab would use up a browser's six connections. */
export function Live() {
  const { working } = useShared();
  const [step, setStep] = useState(null);
  useEffect(() => {
    let [isMounted, shownVersion, readAt] = [true, "", 0];
    async function ask() {
      const changes = await get("/api/changes");
      change({ working: changes.working });
      setStep(changes.steps[0] ?? null);
      const mayRead = !changes.working || Date.now() - readAt > LEAST_MS_BETWEEN_READS_WHILE_WORKING;
      const version = `${changes.version} ${changes.working}`;
      if (version === shownVersion || !mayRead) return;
      // The first reply tells nothing new, unless work is going on that may have ended since the view was read.
      if (shownVersion || changes.working) refresh();
      [shownVersion, readAt] = [version, Date.now()];
    }
    (async () => {
      for (; isMounted; await pause(POLL_MS)) {
        if (!document.hidden && !shared.signedOut) await ask().catch(() => {});
      }
    })();
    return () => (isMounted = false);
  }, []);
  const name = step ? stepName(step.name) : t("Updating…");
  return html`<span class="working">
    <span role="status">${working && name}</span>
    ${working && step?.share > 0 && html`<progress aria-label=${name} value=${step.share} />`}
  </span>`;
}
