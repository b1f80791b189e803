// The files of this tab, sent one at a time. Their rows are kept across a reload; the server knows their outcome.
import { change, refusal, saved, url } from "../api.js";
import { t } from "../language.js";
import { useEffect, useState } from "../vendor/preact.js";

/**
 * @typedef {object} UploadRow
 * @property {string} id
 * @property {string} name
 * @property {number} [share] How much is sent, while it waits or is being sent.
 * @property {string} [refused] The server's cause.
 * @property {boolean} [isCutOff] Whether the connection was lost, or the page left, before the server's reply.
 * @property {import("./import-question.js").Uploaded} [uploaded]
 */

const STORED = "uploads";
const listeners = new Set();
/** @type {Map<string, File>} The files that the server does not have yet, by row. */
const unsent = new Map();
let sending = Promise.resolve();

/** @type {UploadRow[]} */
let rows = JSON.parse(sessionStorage.getItem(STORED) ?? "[]").map(({ share, ...row }) =>
  share === undefined ? row : { ...row, isCutOff: true },
);

/** @param {UploadRow[]} next */
function setRows(next) {
  rows = next;
  for (const listener of listeners) listener(rows);
  try {
    sessionStorage.setItem(STORED, JSON.stringify(rows));
  } catch {
    sessionStorage.removeItem(STORED);
  }
}

export function useUploadRows() {
  const [, redraw] = useState(rows);
  useEffect(() => {
    listeners.add(redraw);
    redraw(rows);
    return () => listeners.delete(redraw);
  }, []);
  return rows;
}

/** @param {string} id @param {Partial<UploadRow>} state */
const setState = (id, state) => setRows(rows.map((row) => (row.id === id ? { id, name: row.name, ...state } : row)));
const newRow = (name) => ({ id: `${Date.now()}-${Math.random()}`, name });

/** @param {(row: UploadRow) => boolean} isRemoved */
export function removeRows(isRemoved) {
  for (const row of rows.filter(isRemoved)) unsent.delete(row.id);
  setRows(rows.filter((row) => !isRemoved(row)));
}

/**
 * Shows what became of a file that waited for an answer, in its own row if it has one here.
 * @param {string} waitingId
 * @param {string} name
 * @param {UploadRow["uploaded"]} uploaded
 */
export function showAnswered(waitingId, name, uploaded) {
  const row = rows.find((waiting) => waiting.uploaded?.waiting_id === waitingId);
  if (row) setState(row.id, { uploaded });
  else setRows([...rows, { ...newRow(name), uploaded }]);
  saved();
}

// Only XMLHttpRequest reports how much has been sent.
const upload = (file, onProgress) =>
  new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("POST", url("/api/uploads", { name: file.name, modified: file.lastModified / 1000, may_ask: true }));
    request.setRequestHeader("X-Lifelog", "1");
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () =>
      request.status === 200 ? resolve(request.response) : reject(refusal(request.status, request.response));
    request.onerror = () => reject(new Error(t("The server cannot be reached.")));
    request.send(file);
  });

const MOST_TRIES_UNASKED = 3;
const failedTries = new Map();

/**
 * An outage may be too short for any other request to meet it, and the file is sent again only when one ends. A file that
 * keeps failing while the server answers is left to Retry.
 */
function noteLostConnection(id) {
  failedTries.set(id, (failedTries.get(id) ?? 0) + 1);
  if (failedTries.get(id) < MOST_TRIES_UNASKED) change({ offline: true });
}

/** @param {string} id */
export function sendRow(id) {
  setState(id, { share: 0 });
  sending = sending.then(async () => {
    try {
      const uploaded = await upload(unsent.get(id), (share) => setState(id, { share }));
      unsent.delete(id);
      setState(id, { uploaded });
      if (!uploaded.question) saved();
    } catch (error) {
      if (error.status) unsent.delete(id);
      if (error.status === 401) change({ signedOut: true });
      setState(id, error.status ? { refused: error.message } : { isCutOff: true });
      if (!error.status) noteLostConnection(id);
    }
  });
}

/** @param {UploadRow} row */
export const canSendAgain = (row) => Boolean(row.isCutOff) && unsent.has(row.id);
export const sendCutOffRows = () => rows.filter(canSendAgain).forEach((row) => sendRow(row.id));

/** @param {Iterable<File>} files */
export function addFiles(files) {
  for (const file of [...files]) {
    const row = newRow(file.name);
    unsent.set(row.id, file);
    removeRows((earlier) => earlier.isCutOff && earlier.name === file.name);
    setRows([...rows, row]);
    sendRow(row.id);
  }
}

addEventListener("beforeunload", (event) => rows.some((row) => row.share !== undefined) && event.preventDefault());
