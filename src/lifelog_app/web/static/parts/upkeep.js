// The long tasks that System starts: downloading the models, backing up, checking and syncing.
import { refresh, send, useAction, useApi } from "../api.js";
import { clock, dayName, t, told } from "../language.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { Card, Field, Problem, submitted } from "./basics.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */

const POLL_MS = 2000;

/** The last task, followed until it ends, and the call that starts another. */
export function useUpkeep() {
  const { data, loading } = useApi("/api/upkeep");
  const action = useAction();
  const isRunning = data?.task?.state === "running";
  useEffect(() => {
    const timer = isRunning && setInterval(refresh, POLL_MS);
    return () => clearInterval(timer);
  }, [isRunning]);
  /** @param {string} name */
  const start = (name, folder = "") => action.run(() => send("POST", "/api/upkeep", { name, folder }).then(refresh));
  return { ...data, loading, start, isBusy: isRunning || action.busy, error: action.error };
}
/** @typedef {ReturnType<typeof useUpkeep>} Upkeep */

/** @param {{task: Upkeep["task"]}} props */
function TaskOutcome({ task }) {
  const names = { models: t("Download the models"), backup: t("Back up now"), check: t("Check and repair") };
  const states = { running: t("Working…"), done: t("Finished."), failed: t("It did not succeed.") };
  const name = names[task.name] ?? t("Sync now");
  return html`<div role="status" class=${task.state === "failed" ? "problem" : "note"}>
    <p class="row"><strong>${name}</strong>${states[task.state]} ${task.state === "running" && html`<progress aria-label=${name} />`}</p>
    ${task.lines.length > 0 && html`<ul class="causes plain" tabindex="0">${task.lines.map((line) => html`<li>${told(line)}</li>`)}</ul>`}
  </div>`;
}

/** @param {{upkeep: Upkeep, system?: Reply<"/api/system">}} props */
export function UpkeepCard({ upkeep: { task, start, isBusy, error }, system }) {
  const [typed, setTyped] = useState(null);
  const at = system?.backed_up_at;
  return html`<${Card} title=${t("Upkeep")}>
    <form class="row" onSubmit=${submitted(({ folder }) => start("backup", folder.trim()))}>
      <${Field} label=${t("Folder for the backup")}>
        <input id="backup-folder" name="folder" required value=${typed ?? system?.backup_folder ?? ""} onInput=${(event) => setTyped(event.target.value)} />
      <//>
      <button disabled=${isBusy}>${t("Back up now")}</button>
    </form>
    <p class="meta">
      ${at && t("The last backup is from {}.", `${dayName(at)}, ${clock(at)}`)} <a href="/settings/keeping">${t("Back up each day")}</a>
    </p>
    <p class="row">
      <button disabled=${isBusy} onClick=${() => start("check")}>${t("Check and repair")}</button>
      <button disabled=${isBusy} onClick=${() => start("models")}>${t("Download the models")}</button>
    </p>
    <${Problem} error=${error} />
    ${task && html`<${TaskOutcome} task=${task} />`}
  <//>`;
}
