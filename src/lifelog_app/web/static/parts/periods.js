// The choice between a day, its week, its month and its year.
import { url } from "../api.js";
import { t } from "../language.js";
import { go } from "../router.js";
import { html } from "../vendor/preact.js";
import { Choice } from "./basics.js";

/**
 * @param {string} day
 * @param {string} period
 */
export const periodLink = (day, period) =>
  period === "year" ? `/year/${day}` : url(`/day/${day}`, { period: period !== "day" && period });

/** @param {{day: string, period: string}} props */
export function PeriodChoice({ day, period }) {
  const periods = Object.entries({ day: t("Day"), week: t("Week"), month: t("Month"), year: t("Year") });
  return html`<${Choice} label=${t("Period")} value=${period} options=${periods} choose=${(chosen) => go(periodLink(day, chosen))} />`;
}
