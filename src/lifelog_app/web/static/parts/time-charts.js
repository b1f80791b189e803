// The pictures and tables of a report of time use.
import { addDays, dayName, duration, t } from "../language.js";
import { Chart } from "../vendor/chart.js";
import { html, useEffect, useRef } from "../vendor/preact.js";
import { Card } from "./basics.js";
import { categoryName } from "./categories.js";
import { Rest, useShown } from "./lists.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */

const A_MONDAY = "2024-01-01";
const ROWS = 10;
const UNKNOWN_CHANNEL = "(unknown channel)";
/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const BAR_NAMES = { year: { month: "short" }, month: { day: "numeric" }, week: { weekday: "short" } };

/**
 * Hours by category, for each day or, in a year, for each month.
 * @param {{report: Reply<"/api/time">, colours: Map<string, string>}} props
 */
export function Bars({ report, colours }) {
  const canvas = useRef(null);
  const categories = Object.keys(report.categories);
  useEffect(() => {
    const yearly = report.period === "year";
    const groups = [...Map.groupBy(report.days, ({ date }) => date.slice(0, yearly ? 7 : 10)).values()];
    const { color, borderTopColor } = getComputedStyle(canvas.current.parentElement);
    const chart = new Chart(canvas.current, {
      type: "bar",
      data: {
        labels: groups.map(([{ date }]) => dayName(date, BAR_NAMES[report.period])),
        datasets: categories.map((category) => ({
          label: categoryName(category),
          maxBarThickness: 44,
          backgroundColor: colours.get(category),
          data: groups.map((days) => days.reduce((sum, day) => sum + (day.categories[category] ?? 0), 0) / 3600),
        })),
      },
      options: {
        animation: false,
        maintainAspectRatio: false,
        scales: {
          x: { stacked: true, grid: { display: false }, ticks: { color } },
          y: {
            stacked: true,
            grid: { color: borderTopColor },
            ticks: { color },
            title: { display: true, text: t("Hours"), color },
          },
        },
        plugins: {
          legend: { display: false },
          tooltip: { callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${duration(Number(raw) * 3600)}` } },
        },
      },
    });
    return () => chart.destroy();
  }, [report]);
  return html`
    <div class="chart"><canvas ref=${canvas} role="img" aria-label=${t("Hours by category")} /></div>
    <ul class="plain row chart-legend" aria-label=${t("Categories")}>
      ${categories.map((name) => html`<li><i style=${{ background: colours.get(name) }} />${categoryName(name)}</li>`)}
    </ul>
  `;
}

/**
 * Seconds by name, beside those of the period before. One row stands for all that are not shown, so it adds up.
 * `list` names it in the URL. With `colours`, the names are categories.
 * @param {{title: string, list: string, now: Record<string, number>, before: Record<string, number>,
 *   colours?: Map<string, string>}} props
 */
export function Totals({ title, list, now, before, colours }) {
  const [shown, showMore] = useShown(list, ROWS);
  const [own, earlier] = [new Map(Object.entries(now)), new Map(Object.entries(before))];
  const rows = [...new Set([...own.keys(), ...earlier.keys()])]
    .map((name) => ({ name, now: own.get(name) ?? 0, before: earlier.get(name) ?? 0 }))
    .sort((first, second) => second.now - first.now || second.before - first.before);
  if (!rows.length) return null;
  const most = Math.max(1, ...rows.flatMap((row) => [row.now, row.before]));
  const bar = (row, period) =>
    html`<i class=${period} style=${{ width: `${(100 * row[period]) / most}%`, background: colours?.get(row.name) }} />`;
  const sum = (some, period) => duration(some.reduce((seconds, row) => seconds + row[period], 0));
  const line = (name, some, bars) =>
    html`<tr key=${name}>
      <th scope="row">${name}</th><td>${bars}</td><td>${sum(some, "now")}</td><td class="meta">${sum(some, "before")}</td>
    </tr>`;
  const shownName = (name) => (colours ? categoryName(name) : name === UNKNOWN_CHANNEL ? t("(unknown channel)") : name);
  const named = (row) => line(shownName(row.name), [row], [bar(row, "now"), bar(row, "before")]);
  const rest = rows.slice(shown);
  return html`<${Card} title=${title}>
    <table class="totals">
      <thead><tr><th>${t("Name")}</th><td /><th>${t("This period")}</th><th>${t("The one before")}</th></tr></thead>
      <tbody>
        ${rows.slice(0, shown).map(named)} ${rest.length > 0 && line(t("{} more", rest.length), rest)}
      </tbody>
      <tfoot>${rows.length > 1 && line(t("In all"), rows)}</tfoot>
    </table>
    <${Rest} shown=${shown} total=${rows.length} more=${showMore} />
  <//>`;
}

/** @param {{cells: number[][]}} props Seconds by weekday, then by hour. */
export function Heatmap({ cells }) {
  const most = Math.max(1, ...cells.flat());
  const cell = (weekday, hour, seconds) =>
    html`<i title="${weekday} ${hour}:00 · ${duration(seconds)}" style=${{ opacity: 0.07 + (0.93 * seconds) / most }} />`;
  return html`<div class="heatmap" role="img" aria-label=${t("Time in use, by weekday and hour")}>
    ${cells.map((hours, place) => {
      const weekday = dayName(addDays(A_MONDAY, place), { weekday: "short" });
      return [html`<span class="meta">${weekday}</span>`, hours.map((seconds, hour) => cell(weekday, hour, seconds))];
    })}
    <span />${[0, 6, 12, 18].map((hour) => html`<span class="meta hour">${hour}:00</span>`)}
  </div>`;
}
