// The links between System, Settings and History.
import { t } from "../language.js";
import { html } from "../vendor/preact.js";

/** @param {{current: "system" | "settings" | "history"}} props */
export function SystemTabs({ current }) {
  const tabs = { system: t("System"), settings: t("Settings"), history: t("History") };
  return html`<nav class="choice" aria-label=${t("System")}>
    ${Object.entries(tabs).map(([view, name]) => html`<a class="button" href="/${view}" aria-current=${view === current ? "page" : null}>${name}</a>`)}
  </nav>`;
}
