// What has failed, each with its cause, a retry and a way to put it out of sight.
import { get, pause, refresh, saved, send, toast, useAction, useApi } from "../api.js";
import { clock, dayName, t, told } from "../language.js";
import { episodeLink } from "../router.js";
import { html, useState } from "../vendor/preact.js";
import { Card, Problem } from "./basics.js";
import { ImportQuestion } from "./import-question.js";
import { LongList } from "./lists.js";
import { showAnswered } from "./upload-queue.js";
import { cancelUpload } from "./uploads.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */
/** @typedef {Reply<"/api/failures">["failures"][number]} Failure */

const POLL_MS = 1000;

/** @param {Failure} failure */
function nameOf({ kind, name }) {
  if (kind !== "step") return name || (kind === "recording" ? t("A recording") : t("An episode"));
  const steps = {
    speech: t("Finding speech"),
    words: t("Transcribing"),
    speaker_turns: t("Telling speakers apart"),
    window_embeddings: t("Indexing"),
    picture_embeddings: t("Looking at pictures"),
  };
  return steps[name] ?? t("The step {}", name);
}

/**
 * Tries these again, waits for the work to end, and tells how it went. Gives the ids that still fail.
 * @param {Failure[]} failures
 */
async function retryAndTell(failures) {
  await send("POST", "/api/retry", { ids: failures.map((failure) => failure.id) });
  await saved();
  // A file is read again by the request itself.
  if (failures.some((failure) => failure.kind !== "file")) {
    while ((await get("/api/changes")).working) await pause(POLL_MS);
  }
  const ids = new Set(failures.map((failure) => failure.id));
  const left = (await get("/api/failures")).failures.filter((failure) => ids.has(failure.id));
  if (failures.length > 1) toast(t("Tried {} again. Still failing: {}.", failures.length, left.length));
  else toast(left.length ? t("{} still fails.", nameOf(failures[0])) : t("{} went through.", nameOf(failures[0])));
  refresh();
  return left.map((failure) => failure.id);
}

/** @param {Failure} failure @param {boolean} dismissed */
async function setDismissed(failure, dismissed) {
  await send("POST", "/api/failures/dismissals", { id: failure.id, dismissed });
  const undo = () => setDismissed(failure, !dismissed).catch((error) => toast(told(error.message)));
  toast(dismissed ? t("Dismissed. Nothing is deleted.") : t("It is listed again."), undo);
  refresh();
}

/** @param {{failure: Failure, failsAgain: boolean, retry: (failures: Failure[]) => Promise<void>}} props */
function FailureRow({ failure, failsAgain, retry }) {
  const { id, at, day, question, is_dismissed: isDismissed } = failure;
  const name = nameOf(failure);
  const [retrying, dismissing] = [useAction(), useAction()];
  const tryAgain = () => retrying.run(() => retry([failure]));
  const putAway = () =>
    dismissing.run(() => (failure.is_upload ? cancelUpload(id) : setDismissed(failure, !isDismissed)));
  const awayLabel = failure.is_upload ? t("Cancel") : isDismissed ? t("List it again") : t("Dismiss");
  return html`<li class="failure">
    <div class="row">
      <div class="grow">
        <strong class="breaking">${failure.episode_id ? html`<a href=${episodeLink(failure.episode_id)}>${name}</a>` : name}</strong>
        <div class="meta">${at ? `${dayName(at)}, ${clock(at)}` : day && dayName(day)}</div>
      </div>
      ${
        !question &&
        html`<button class="small" disabled=${retrying.busy} aria-label=${t("Retry {}", name)} onClick=${tryAgain}>
          ${retrying.busy ? t("Trying…") : t("Retry")}
        </button>`
      }
      <button class="small" disabled=${dismissing.busy} aria-label=${`${awayLabel}: ${name}`} onClick=${putAway}>${awayLabel}</button>
    </div>
    ${failsAgain && !retrying.busy && html`<p role="status">${t("It was tried again, and still fails:")}</p>`}
    ${
      !(question && failure.causes.length === 1) &&
      html`<ul class="causes plain bad" tabindex="0">${failure.causes.map((cause) => html`<li>${told(cause)}</li>`)}</ul>`
    }
    ${question && html`<${ImportQuestion} id=${id} question=${question} imported=${(reply) => showAnswered(id, name, reply)} />`}
    <${Problem} error=${retrying.error ?? dismissing.error} />
  </li>`;
}

export function Failures() {
  const { data, error } = useApi("/api/failures");
  const action = useAction();
  // It is kept here, since a file's row is gone for the moment in which it is read again.
  const [failingAgain, setFailingAgain] = useState([]);
  async function retry(failures) {
    const left = await retryAndTell(failures);
    setFailingAgain((earlier) => [...earlier, ...left]);
  }
  if (!data?.failures.length) return error?.status ? html`<${Problem} error=${error} />` : null;
  const listed = data.failures.filter((failure) => !failure.is_dismissed);
  const dismissed = data.failures.filter((failure) => failure.is_dismissed);
  const retriable = listed.filter((failure) => !failure.question);
  const row = (failure) =>
    html`<${FailureRow} key=${failure.id} failure=${failure} failsAgain=${failingAgain.includes(failure.id)} retry=${retry} />`;
  return html`<${Card} title=${t("Needs your attention")}>
    ${listed.length ? html`<${LongList} name="failures" rows=${listed} step=${10} class="lines">${row}<//>` : html`<p>${t("Nothing does.")}</p>`}
    ${
      retriable.length > 1 &&
      html`<button disabled=${action.busy} onClick=${() => action.run(() => retry(retriable))}>
        ${action.busy ? t("Trying…") : t("Retry all {}", retriable.length)}
      </button>`
    }
    <${Problem} error=${action.error} />
    ${
      dismissed.length > 0 &&
      html`<details>
        <summary>${t("Dismissed: {}", dismissed.length)}</summary>
        <${LongList} name="dismissed" rows=${dismissed} step=${10} class="lines">${row}<//>
      </details>`
    }
  <//>`;
}
