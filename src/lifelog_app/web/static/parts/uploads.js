// Files dropped anywhere on the app, each followed until it is searchable.
import { catchUp, refusal, url } from "../api.js";
import { count, t } from "../language.js";
import { html, useEffect, useState } from "../vendor/preact.js";

const take = (files) => dispatchEvent(new CustomEvent("upload", { detail: [...files] }));

export const ChooseFiles = ({ class: more = "", label }) => html`
  <label class="button ${more}">
    ${label}
    <input class="unseen" type="file" multiple onChange=${({ target }) => {
      take(target.files);
      target.value = "";
    }} />
  </label>
`;

// Only XMLHttpRequest reports how much has been sent.
const upload = (file, onProgress) =>
  new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("POST", url("/api/uploads", { name: file.name, modified: file.lastModified / 1000 }));
    request.setRequestHeader("X-Lifelog", "1");
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () =>
      request.status === 200 ? resolve(request.response) : reject(refusal(request.status, request.response));
    request.onerror = () => reject(new Error(t("The server cannot be reached.")));
    request.send(file);
  });

function outcome(taken, status) {
  const failure = status.failed.find(({ id }) => taken.chunk_ids.includes(id) || id.startsWith("asset:"));
  if (failure) return { failed: true, text: t("Kept, but not processed: {}", failure.cause) };
  const skipped = taken.problems.length ? ` ${t("Left out: {}", taken.problems.slice(0, 3).join("; "))}` : "";
  const day = taken.started.slice(0, 10);
  if (status.pending_days.includes(day)) return { text: t("Kept. Its day is still pending: see System."), day };
  return { text: (taken.new ? t("Searchable now.") : t("It was here already.")) + skipped, day };
}

export function Uploads() {
  const [rows, setRows] = useState([]);
  useEffect(() => {
    async function taking({ detail: files }) {
      const added = files.map((file) => ({ file, text: t("Waiting…"), share: 0 }));
      const update = (row, values) => setRows((all) => (Object.assign(row, values), [...all]));
      setRows((all) => [...all, ...added]);
      for (const row of added) {
        try {
          row.taken = await upload(row.file, (share) => update(row, { share, text: t("Uploading…") }));
          update(row, { share: undefined, text: t("Processing. A first recording also downloads the speech model.") });
        } catch (error) {
          update(row, { done: true, failed: true, text: error.message });
        }
      }
      const kept = added.filter((row) => row.taken);
      const left = ({ pending_days: { length } }) =>
        length > 1 && kept.forEach((row) => update(row, { text: count(length, "{} day to go", "{} days to go") }));
      const status =
        kept.length && (await catchUp().catch((error) => ({ failed: [{ id: "asset:", cause: error.message }] })));
      for (const row of kept) update(row, { done: true, ...outcome(row.taken, status) });
    }
    function dragged(event) {
      if (!event.dataTransfer?.types.includes("Files") || event.target.closest?.(".editor")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", event.type === "dragover");
      if (event.type === "drop") take(event.dataTransfer.files);
    }
    const handlers = Object.entries({ upload: taking, dragover: dragged, dragleave: dragged, drop: dragged });
    for (const [type, handler] of handlers) addEventListener(type, handler);
    return () => handlers.forEach(([type, handler]) => removeEventListener(type, handler));
  }, []);
  return html`
    <ul class="uploads plain" aria-live="polite">
      ${rows.map(
        (row) => html`<li class="card row">
          <strong>${row.file.name}</strong>
          ${!row.done && html`<progress key=${row.share === undefined} aria-label=${row.file.name} ...${row.share === undefined ? {} : { value: row.share }} />`}
          <span class="grow ${row.failed ? "bad" : "quiet"}">${row.text}</span>
          ${row.day && html`<a href="/day/${row.day}">${t("Open its day")}</a>`}
          ${row.done && html`<button class="bare" aria-label=${t("Dismiss")} onClick=${() => setRows(rows.filter((one) => one !== row))}>×</button>`}
        </li>`,
      )}
    </ul>
  `;
}
