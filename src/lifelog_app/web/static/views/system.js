import { catchUp, change, refresh, send, shared, useAction, useApi } from "../api.js";
import { bytes, chooseLanguage, clock, count, dayName, language, t } from "../language.js";
import { Card, Choice, Field, Loaded, Notes, Problem, submitted, Title, withCode } from "../parts/basics.js";
import { Forget } from "../parts/forget.js";
import { html, useState } from "../vendor/preact.js";

const Lines = ({ rows }) =>
  html`<ul class="plain lines">${rows.map(([name, value]) => html`<li class="row"><span class="grow">${name}</span><span class="meta">${value}</span></li>`)}</ul>`;

function Work({ status }) {
  const action = useAction();
  const retry = (ids) => action.run(async () => (await send("POST", "/api/retry", { ids }), await catchUp()));
  const days = status.pending_days;
  return html`
    <${Card} title=${t("Processing")}>
      <p class="meta">${count(status.chunks, "{} recording", "{} recordings")} · ${count(status.events, "{} event", "{} events")}</p>
      <div class="row">
        <p class="grow">${
          days.length
            ? `${count(days.length, "{} day is pending", "{} days are pending")}: ${days
                .slice(-6)
                .map((day) => dayName(day))
                .join(", ")}`
            : t("No day is pending.")
        }</p>
        ${days.length > 0 && html`<button disabled=${action.busy} onClick=${() => action.run(() => catchUp())}>${t("Sync now")}</button>`}
      </div>
      <ul class="plain lines">
        ${status.failed.slice(0, 30).map(
          (
            one,
          ) => html`<li class="row"><span class="grow"><code>${one.id}</code> <span class="bad">${one.cause}</span></span>
            <button class="small" disabled=${action.busy} aria-label=${t("Retry {}", one.id)} onClick=${() => retry([one.id])}>${t("Retry")}</button></li>`,
        )}
      </ul>
      ${status.failed.length > 1 && html`<button disabled=${action.busy} onClick=${() => retry([])}>${t("Retry all {}", status.failed.length)}</button>`}
      <${Problem} error=${action.error} /><${Notes} notes=${status.notes} />
    <//>
  `;
}

function Devices() {
  return html`<${Card} title=${t("Devices")}>
    <${Loaded} from=${useApi("/api/devices")}>
      ${({ devices }) =>
        devices.length
          ? html`<${Lines} rows=${devices.map((one) => [[one.name, one.quiet && t("gone quiet"), ...one.problems].filter(Boolean).join(" · "), one.last_contact ? `${dayName(one.last_contact)}, ${clock(one.last_contact)}` : t("never")])} />`
          : html`<p>${t("None is paired. To add one:")} <code>lifelog devices add phone</code></p>`}
    <//>
  <//>`;
}

function Forgetting() {
  const [what, setWhat] = useState(null);
  return html`
    <${Card} title=${t("Forget")}>
      <form class="row" onSubmit=${submitted(setWhat)}>
        <${Field} label=${t("From")}><input name="since" type="datetime-local" required /><//><${Field} label=${t("Until")}><input name="until" type="datetime-local" required /><//>
        <button>${t("Forget…")}</button><button type="button" onClick=${() => setWhat({ last: "15m" })}>${t("The last 15 minutes…")}</button>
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
  const signOut = (path) => action.run(() => send("DELETE", path).then(() => change({ signedOut: true })));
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
  const [status, system] = [useApi("/api/status"), useApi("/api/system")];
  const levels = { ok: t("ok"), warn: t("warning"), fail: t("fault") };
  const parts = {
    recordings: t("Recordings and images"),
    ledger: t("Ledger"),
    derived: t("Index, graph and journals"),
    other: t("Other"),
  };
  const { dagster_ui: dagster } = shared.session;
  return html`
    <${Title} text=${t("System")}>${dagster && html`<a class="button" href=${dagster} target="_blank" rel="noreferrer">${t("Lineage and backfills in Dagster")} ↗</a>`}<//>
    <div class="columns even">
      <div>
        <${Loaded} from=${status}>${(data) => html`<${Work} status=${data} />`}<//>
        <${Card} title=${t("Health")}><${Loaded} from=${system}>
          ${({ findings }) => html`<ul class="plain lines">
            ${findings.map((one) => html`<li class="finding"><span class="kind level-${one.level}">${levels[one.level]}</span><span><strong>${one.name}</strong> ${withCode(one.message)}</span></li>`)}
          </ul>`}
        <//><//>
      </div>
      <div>
        <${Devices} />
        ${
          system.data &&
          html`
          <${Card} title=${t("Sent to outside services")}>
            ${Object.keys(system.data.sent_outside).length ? html`<${Lines} rows=${Object.entries(system.data.sent_outside).map(([what, where]) => [t(what), where])} />` : html`<p>${t("Nothing leaves this machine.")}</p>`}
          <//>
          <${Card} title=${t("Disk")}>
            <${Lines} rows=${[...Object.entries(system.data.disk).map(([part, size]) => [parts[part], bytes(size)]), [t("Free"), bytes(system.data.disk_free)]]} />
          <//>`
        }
        <${Forgetting} /><${Appearance} />
      </div>
    </div>
  `;
}
