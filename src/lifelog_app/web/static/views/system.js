// Whether the home is well: what is pending or has failed, its health, its devices, and what leaves it.
import { change, refresh, send, shared, useAction, useApi, useShared } from "../api.js";
import { bytes, chooseLanguage, count, dayName, duration, language, t } from "../language.js";
import { Card, Choice, Field, Loaded, Notes, Problem, submitted, Title } from "../parts/basics.js";
import { Devices } from "../parts/devices.js";
import { Failures } from "../parts/failures.js";
import { Forget } from "../parts/forget.js";
import { Health, useSystem } from "../parts/health.js";
import { LongList } from "../parts/lists.js";
import { SystemTabs } from "../parts/system-tabs.js";
import { UpkeepCard, useUpkeep } from "../parts/upkeep.js";
import { removeRows } from "../parts/upload-queue.js";
import { html, useState } from "../vendor/preact.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */

const Lines = ({ rows }) => html`<ul class="plain lines">
  ${rows.map(([name, value]) => html`<li class="row"><span class="grow">${name}</span><span class="meta breaking">${value}</span></li>`)}
</ul>`;

/** @param {{status: Reply<"/api/status">, upkeep: import("../parts/upkeep.js").Upkeep}} props */
function Processing({ status, upkeep }) {
  const { working } = useShared();
  const days = status.pending_days.toReversed();
  const disabled = upkeep.isBusy || working;
  const hours = upkeep.unapproved_hours;
  const paid =
    hours > 0 && t("Send up to {} of audio to {}, at a charge", duration(hours * 3600), upkeep.speech_service);
  return html`<${Card} title=${t("Processing")}>
    <p class="meta">${count(status.chunks, "{} recording", "{} recordings")} · ${count(status.events, "{} event", "{} events")}</p>
    <div class="row">
      <p class="grow">${days.length ? count(days.length, "{} day is pending", "{} days are pending") : t("No day is pending.")}</p>
      ${days.length > 0 && !paid && html`<button disabled=${disabled} onClick=${() => upkeep.start("sync")}>${t("Sync now")}</button>`}
    </div>
    <${LongList} name="days" rows=${days} step=${6} class="row">
      ${(day) => html`<li key=${day}><a href="/day/${day}">${dayName(day)}</a></li>`}
    <//>
    <${Notes} notes=${status.notes} />
    ${paid && html`<button class="wrapping" disabled=${disabled} onClick=${() => upkeep.start("paid_sync")}>${paid}</button>`}
  <//>`;
}

/** @param {{system: Reply<"/api/system">}} props */
function SentAndStored({ system }) {
  const parts = {
    recordings: t("Recordings and images"),
    ledger: t("Ledger"),
    derived: t("Index, graph and journals"),
    other: t("Other"),
  };
  const sent = Object.entries(system.sent_outside).map(([what, where]) => [t(what), where]);
  const used = Object.entries(system.disk).map(([part, size]) => [parts[part], bytes(size)]);
  return html`
    <${Card} title=${t("Sent to outside services")}>
      ${sent.length ? html`<${Lines} rows=${sent} />` : html`<p>${t("Nothing leaves this machine.")}</p>`}
    <//>
    <${Card} title=${t("Disk")}><${Lines} rows=${[...used, [t("Free"), bytes(system.disk_free)]]} /><//>
  `;
}

function Forgetting() {
  const [what, setWhat] = useState(null);
  return html`
    <${Card} title=${t("Forget")}>
      <form class="row" onSubmit=${submitted(setWhat)}>
        <${Field} label=${t("From")}><input name="since" type="datetime-local" required /><//>
        <${Field} label=${t("Until")}><input name="until" type="datetime-local" required /><//>
        <button>${t("Forget…")}</button>
        <button type="button" onClick=${() => setWhat({ last: "15m" })}>${t("The last 15 minutes…")}</button>
      </form>
      ${what && html`<${Forget} what=${what} close=${() => setWhat(null)} />`}
    <//>
  `;
}

function Appearance() {
  function choose(name, value) {
    localStorage[name] = value;
    document.documentElement.dataset.theme = localStorage.theme ?? "";
    chooseLanguage(shared.session.language);
    refresh();
  }
  const action = useAction();
  const signOut = (path) =>
    action.run(() =>
      send("DELETE", path).then(() => {
        removeRows(() => true);
        change({ signedOut: true });
      }),
    );
  return html`<${Card} title=${t("This browser")}>
    <div class="row">
      <${Choice} label=${t("Language")} value=${language} options=${[
        ["en", "English"],
        ["vi", "Tiếng Việt"],
      ]} choose=${(value) => choose("language", value)} />
      <${Choice} label=${t("Theme")} value=${localStorage.theme ?? ""} options=${[
        ["", t("Auto")],
        ["light", t("Light")],
        ["dark", t("Dark")],
      ]} choose=${(value) => choose("theme", value)} />
      <button onClick=${() => signOut("/api/session")}>${t("Sign out")}</button>
      <button onClick=${() => signOut("/api/sessions")}>${t("End all sessions")}</button>
    </div>
    <${Problem} error=${action.error} />
  <//>`;
}

export default function System() {
  const status = useApi("/api/status");
  const upkeep = useUpkeep();
  const settings = useApi("/api/settings");
  const isKnown = !settings.loading && !upkeep.loading;
  const system = useSystem(isKnown && JSON.stringify([upkeep.task?.state, settings.data?.settings, shared.offline]));
  const { dagster_ui: dagster } = shared.session;
  return html`
    <${Title} text=${t("System")}><${SystemTabs} current="system" /><//>
    <div class="columns even">
      <div>
        <${Failures} />
        <${Loaded} from=${status}>${(data) => html`<${Processing} status=${data} upkeep=${upkeep} />`}<//>
        <${UpkeepCard} upkeep=${upkeep} system=${system.data} />
        <${Health} system=${system} upkeep=${upkeep} />
      </div>
      <div>
        <${Card} title=${t("Devices")}><${Devices} /><//>
        ${system.data && html`<${SentAndStored} system=${system.data} />`}
        <${Forgetting} /><${Appearance} />
        <p class="row">
          <a href="/setup">${t("Set up lifelog")}</a>
          ${dagster && html`<a href=${dagster} target="_blank" rel="noreferrer">${t("Lineage and backfills in Dagster")} ↗</a>`}
        </p>
      </div>
    </div>
  `;
}
