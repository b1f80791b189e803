// Files dropped anywhere on the app, each followed until it is searchable.
import { refresh, send, url, useAction, useShared } from "../api.js";
import { t, told } from "../language.js";
import { useRoute } from "../router.js";
import { html, useEffect, useRef, useState } from "../vendor/preact.js";
import { Problem } from "./basics.js";
import { ImportQuestion } from "./import-question.js";
import { Rest, useShown } from "./lists.js";
import { UploadOutcome } from "./upload-outcome.js";
import {
  addFiles,
  canSendAgain,
  removeRows,
  sendCutOffRows,
  sendRow,
  showAnswered,
  useUploadRows,
} from "./upload-queue.js";

/** @import { UploadRow } from "./upload-queue.js" */

/** @param {{class?: string, label: string}} props */
export function ChooseFiles({ class: more = "", label }) {
  function chosen({ target }) {
    addFiles(target.files);
    target.value = "";
  }
  return html`<label class="button ${more}">${label}<input class="unseen" type="file" multiple onChange=${chosen} /></label>`;
}

/** @param {DragEvent} event */
function dragged(event) {
  if (!event.dataTransfer?.types.includes("Files") || /** @type {Element} */ (event.target).closest?.(".editor"))
    return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") addFiles(event.dataTransfer.files);
}

/** @param {{row: UploadRow}} props */
function RowState({ row }) {
  const { name, share, uploaded } = row;
  if (share !== undefined) {
    const text = share === 0 ? t("Waiting…") : share < 1 ? t("Uploading…") : t("Reading…");
    return html`<p class="row"><progress aria-label=${name} value=${share} /><span class="quiet">${text}</span></p>`;
  }
  if (canSendAgain(row)) {
    return html`<p class="row">
      <span class="bad">${t("The connection was lost. It is sent again when the server is back.")}</span>
      <button class="small" onClick=${() => sendRow(row.id)}>${t("Retry")}</button>
    </p>`;
  }
  if (row.isCutOff) {
    return html`<p class="row">
      <span class="bad">${t("The page was left while it was being sent. Choose it again: nothing is kept twice.")}</span>
      <${ChooseFiles} class="small" label=${t("Choose it again")} />
    </p>`;
  }
  if (!uploaded) return html`<p class="bad">${t("Not taken in: {}", told(row.refused))}</p>`;
  if (!uploaded.question) return html`<${UploadOutcome} name=${name} uploaded=${uploaded} />`;
  const imported = (reply) => showAnswered(uploaded.waiting_id, name, reply);
  return html`<${ImportQuestion} id=${uploaded.waiting_id} question=${uploaded.question} imported=${imported} />`;
}

/**
 * Takes back an upload that waits for an answer. It may have been answered in another tab.
 * @param {string} waitingId
 */
export async function cancelUpload(waitingId) {
  await send("DELETE", url("/api/uploads", { waiting_id: waitingId })).catch((error) => {
    if (error.status !== 404) throw error;
  });
  removeRows((row) => row.uploaded?.waiting_id === waitingId);
  refresh();
}

/** @param {{row: UploadRow}} props */
function Row({ row }) {
  const action = useAction();
  const waitingId = row.uploaded?.waiting_id;
  const close = () => action.run(() => (waitingId ? cancelUpload(waitingId) : removeRows(({ id }) => id === row.id)));
  const label = waitingId ? t("Cancel") : t("Dismiss");
  return html`<li class="card">
    <div class="row">
      <strong class="grow">${row.name}</strong>
      ${row.share === undefined && html`<button class="bare small" aria-label=${`${label}: ${row.name}`} onClick=${close}>×</button>`}
    </div>
    <${RowState} row=${row} />
    <${Problem} error=${action.error} />
  </li>`;
}

/** @param {UploadRow} row */
const isTakenIn = (row) => Boolean(row.uploaded && !row.uploaded.question);

export function Uploads() {
  const { offline } = useShared();
  const rows = useUploadRows();
  const [shown, showMore] = useShown("uploads", 5);
  useEffect(() => void (offline || sendCutOffRows()), [offline]);
  useEffect(() => {
    const types = ["dragover", "dragleave", "drop"];
    for (const type of types) addEventListener(type, dragged);
    return () => types.forEach((type) => removeEventListener(type, dragged));
  }, []);
  // Once the owner goes on to another page, what was taken in folds into one line.
  const { view, id } = useRoute();
  const [foldedIds, setFoldedIds] = useState([]);
  const openedOn = useRef(`${view}/${id}`);
  useEffect(() => {
    if (openedOn.current !== `${view}/${id}`) setFoldedIds(rows.filter(isTakenIn).map((row) => row.id));
    openedOn.current = `${view}/${id}`;
  }, [view, id]);
  const unfolded = rows.filter((row) => !foldedIds.includes(row.id));
  // Where not all fit, those that are under way or need the owner come first.
  const ordered =
    unfolded.length > shown ? unfolded.toSorted((a, b) => Number(isTakenIn(a)) - Number(isTakenIn(b))) : unfolded;
  return html`<div class="uploads">
    <ul class="plain" aria-live="polite">${ordered.slice(0, shown).map((row) => html`<${Row} key=${row.id} row=${row} />`)}</ul>
    <${Rest} shown=${shown} total=${unfolded.length} more=${showMore} />
    ${
      (rows.length > unfolded.length || rows.filter(isTakenIn).length > 1) &&
      html`<p class="row">
      ${
        rows.length > unfolded.length &&
        html`<button class="small" onClick=${() => setFoldedIds([])}>
        ${t("Files taken in: {}", rows.length - unfolded.length)}
      </button>`
      }
      <button class="bare small" onClick=${() => removeRows(isTakenIn)}>${t("Hide those that were taken in")}</button>
    </p>`
    }
  </div>`;
}
