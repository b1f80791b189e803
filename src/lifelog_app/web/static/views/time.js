// Time at the computer in a day, week, month or year, beside the one before.
import { shared, url, useApi } from "../api.js";
import { addDays, clock, count, dayName, daysName, duration, isDay, language, t } from "../language.js";
import { Card, Choice, DayPicker, Loaded, Notes, Title } from "../parts/basics.js";
import { categoryColours, categoryName } from "../parts/categories.js";
import { LongList } from "../parts/lists.js";
import { Bars, Heatmap, Totals } from "../parts/time-charts.js";
import { Goals, Rules } from "../parts/time-rules.js";
import { go } from "../router.js";
import { html } from "../vendor/preact.js";

/** @typedef {import("../../../../../web/types/replies.js").Reply<"/api/time">} TimeReport */

const Figure = ({ name, value, beside }) =>
  html`<div class="card figure">
    <span class="meta">${name}</span><strong>${value}</strong><span class="meta">${beside}</span>
  </div>`;

/** @param {{report: TimeReport}} props */
function Figures({ report }) {
  const [day] = report.period === "day" ? report.days : [];
  const compared = (name, field) =>
    html`<${Figure} name=${name} value=${duration(report[field])} beside=${t("{} before", duration(report.before[field]))} />`;
  const hasParallel = report.parallel_seconds + report.before.parallel_seconds > 0;
  return html`<div class="figures">
    ${compared(t("In use"), "total_seconds")}
    <${Figure} name=${t("Focus")} value=${duration(report.focus_seconds)} beside=${t("Runs: {}", report.focus_count)} />
    <${Figure} name=${t("Switches an hour")} value=${report.switches_per_hour.toLocaleString(language)} />
    ${hasParallel && compared(t("Coding in parallel"), "parallel_seconds")}
    ${day?.began && html`<${Figure} name=${t("From first to last")} value="${clock(day.began)}–${clock(day.ended)}" />`}
  </div>`;
}

/** @param {{report: TimeReport}} props */
function FocusRuns({ report }) {
  const runs = report.focus_runs.toSorted((first, second) => second.seconds - first.seconds);
  if (!runs.length) return null;
  const shorter = report.focus_count - runs.length;
  const shorterSeconds = runs.reduce((seconds, run) => seconds - run.seconds, report.focus_seconds);
  return html`<${Card} title=${t("Longest focus runs")}>
    <${LongList} name="runs" rows=${runs} step=${8} class="lines">
      ${(run) => html`<li class="row" key=${run.start}>
        <span class="meta">${dayName(run.start, { day: "numeric", month: "short" })}, ${clock(run.start)}</span>
        <span class="grow">${categoryName(run.on)}</span>${duration(run.seconds)}
      </li>`}
    <//>
    ${
      shorter > 0 &&
      html`<p class="meta">
        ${count(shorter, "{} shorter run", "{} shorter runs")} · ${duration(shorterSeconds)} · ${t("A shorter period lists them.")}
      </p>`
    }
  <//>`;
}

/** @param {{report: TimeReport}} props */
function Report({ report }) {
  const colours = categoryColours(Object.keys({ ...report.categories, ...report.before.categories }));
  const totals = (title, list, more = {}) =>
    html`<${Totals} title=${title} list=${list} now=${report[list]} before=${report.before[list]} ...${more} />`;
  const hasBars = report.period !== "day" && report.total_seconds > 0;
  return html`
    <${Notes} notes=${report.notes} />
    <${Figures} report=${report} />
    ${hasBars && html`<${Card} title=${t("Hours by category")}><${Bars} report=${report} colours=${colours} /><//>`}
    <div class="columns even">
      <div>
        ${totals(t("Categories"), "categories", { colours })} ${totals(t("Apps"), "apps")} ${totals(t("Sites"), "sites")}
        ${totals(t("YouTube channels"), "channels")}
      </div>
      <div>
        <${Card} title=${t("When")}><${Heatmap} cells=${report.heatmap} /><//>
        <${Goals} goals=${report.goals} />
        <${FocusRuns} report=${report} />
        <${Rules} report=${report} />
      </div>
    </div>
  `;
}

/** @param {{query: Record<string, string>}} props */
export default function Time({ query }) {
  const periods = { day: t("Day"), week: t("Week"), month: t("Month"), year: t("Year") };
  const date = isDay(query.date) ? query.date : shared.session.today;
  const period = Object.hasOwn(periods, query.period) ? query.period : "week";
  const report = useApi("/api/time", { date, period }, { keep: true });
  const open = (changed) => go(url("/time", { date, period, ...changed }));
  const { first = date, last = date } = report.data ?? {};
  return html`
    <${Title} text=${t("Time")}>
      <span class="meta">${daysName(first, last)}</span>
      <${Choice} label=${t("Period")} value=${period} options=${Object.entries(periods)} choose=${(period) => open({ period })} />
      <${DayPicker} day=${date} before=${addDays(first, -1)} after=${addDays(last, 1)} choose=${(date) => open({ date })} />
    <//>
    <${Loaded} from=${report}>${(data) => html`<${Report} report=${data} />`}<//>
  `;
}
