import { shared, url, useApi } from "../api.js";
import { addDays, clock, dayName, daysName, duration, isDay, language, t } from "../language.js";
import { Card, Choice, DayPicker, Loaded, Notes, Title, toneColour, TONES } from "../parts/basics.js";
import { Goals, Rules } from "../parts/time-rules.js";
import { go } from "../router.js";
import { Chart } from "../vendor/chart.js";
import { html, useEffect, useRef } from "../vendor/preact.js";

const A_MONDAY = "2024-01-01";

/** Hours by category, for each day or, in a year, for each month. */
function Bars({ report }) {
  const canvas = useRef(null);
  useEffect(() => {
    const yearly = report.period === "year";
    const groups = [...Map.groupBy(report.days, ({ date }) => date.slice(0, yearly ? 7 : 10)).values()];
    const naming = { year: { month: "short" }, month: { day: "numeric" }, week: { weekday: "short" } }[report.period];
    const { color, borderTopColor } = getComputedStyle(canvas.current.parentElement);
    const chart = new Chart(canvas.current, {
      type: "bar",
      data: {
        labels: groups.map(([{ date }]) => dayName(date, naming)),
        datasets: Object.keys(report.categories).map((label, at) => ({
          label,
          maxBarThickness: 44,
          backgroundColor: toneColour(at % TONES),
          data: groups.map((days) => days.reduce((sum, day) => sum + (day.categories[label] ?? 0), 0) / 3600),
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
          tooltip: { callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${duration(raw * 3600)}` } },
        },
      },
    });
    return () => chart.destroy();
  }, [report]);
  return html`<div class="chart"><canvas ref=${canvas} role="img" aria-label=${t("Hours by category")} /></div>`;
}

function Totals({ title, now, before, toned }) {
  const names = [...new Set([...Object.keys(now), ...(toned ? Object.keys(before) : [])])].slice(0, 10);
  const most = Math.max(1, ...names.flatMap((name) => [now[name] ?? 0, before[name] ?? 0]));
  const bar = (seconds, kind) => html`<i class=${kind} style=${{ width: `${(100 * seconds) / most}%` }} />`;
  return (
    names.length > 0 &&
    html`<${Card} title=${title}>
    <table class="totals">
      <thead><tr><th>${t("Name")}</th><td /><th>${t("This period")}</th><th>${t("The one before")}</th></tr></thead>
      <tbody>
        ${names.map(
          (name, at) => html`<tr class="tone-${toned ? at % TONES : 0}">
          <th scope="row">${name}</th><td>${bar(now[name] ?? 0, "now")}${bar(before[name] ?? 0, "before")}</td><td>${duration(now[name] ?? 0)}</td><td class="meta">${duration(before[name] ?? 0)}</td>
        </tr>`,
        )}
      </tbody>
    </table>
  <//>`
  );
}

function Heatmap({ cells }) {
  const most = Math.max(1, ...cells.flat());
  return html`<div class="heatmap" role="img" aria-label=${t("Time in use, by weekday and hour")}>
    ${cells.map((hours, weekday) => {
      const name = dayName(addDays(A_MONDAY, weekday), { weekday: "short" });
      return [
        html`<span class="meta">${name}</span>`,
        hours.map(
          (seconds, hour) =>
            html`<i title="${name} ${hour}:00 · ${duration(seconds)}" style=${{ opacity: 0.07 + (0.93 * seconds) / most }} />`,
        ),
      ];
    })}
    <span />${[0, 6, 12, 18].map((hour) => html`<span class="meta hour">${hour}:00</span>`)}
  </div>`;
}

const Figure = ({ name, value, beside }) =>
  html`<div class="card figure"><span class="meta">${name}</span><strong>${value}</strong><span class="meta">${beside}</span></div>`;

function Report({ report }) {
  const [day] = report.period === "day" ? report.days : [];
  return html`
    <${Notes} notes=${report.notes} />
    <div class="figures">
      <${Figure} name=${t("In use")} value=${duration(report.total_seconds)} beside=${t("{} before", duration(report.before.total_seconds))} />
      <${Figure} name=${t("Focus")} value=${duration(report.focus_seconds)} beside=${t("Runs: {}", report.focus_count)} />
      <${Figure} name=${t("Switches an hour")} value=${report.switches_per_hour.toLocaleString(language)} />
      ${day?.began && html`<${Figure} name=${t("From first to last")} value="${clock(day.began)}–${clock(day.ended)}" />`}
    </div>
    ${report.period !== "day" && report.total_seconds > 0 && html`<${Card} title=${t("Hours by category")}><${Bars} report=${report} /><//>`}
    <div class="columns even">
      <div>
        <${Totals} title=${t("Categories")} now=${report.categories} before=${report.before.categories} toned />
        <${Totals} title=${t("Apps")} now=${report.apps} before=${report.before.apps} /><${Totals} title=${t("Sites")} now=${report.sites} before=${report.before.sites} />
        <${Rules} report=${report} />
      </div>
      <div>
        <${Card} title=${t("When")}><${Heatmap} cells=${report.heatmap} /><//>
        <${Goals} goals=${report.goals} />
        ${
          report.focus_runs.length > 0 &&
          html`<${Card} title=${t("Longest focus runs")}>
          <ul class="plain lines">
            ${report.focus_runs
              .toSorted((a, b) => b.seconds - a.seconds)
              .slice(0, 8)
              .map(
                (run) =>
                  html`<li class="row"><span class="meta">${dayName(run.start, { day: "numeric", month: "short" })}, ${clock(run.start)}</span><span class="grow">${run.on}</span>${duration(run.seconds)}</li>`,
              )}
          </ul>
        <//>`
        }
      </div>
    </div>
  `;
}

export default function Time({ query }) {
  const periods = { day: t("Day"), week: t("Week"), month: t("Month"), year: t("Year") };
  const [date, period] = [
    isDay(query.date) ? query.date : shared.session.today,
    Object.hasOwn(periods, query.period) ? query.period : "week",
  ];
  const report = useApi("/api/time", { date, period }, { keep: true });
  const open = (changed) => go(url("/time", { date, period, ...changed }));
  const { first = date, last = date } = report.data ?? {};
  return html`
    <${Title} text=${t("Time")}>
      <span class="meta">${daysName(first, last)}</span>
      <${Choice} label=${t("Period")} value=${period} options=${Object.entries(periods)} choose=${(chosen) => open({ period: chosen })} />
      <${DayPicker} day=${date} before=${addDays(first, -1)} after=${addDays(last, 1)} choose=${(chosen) => open({ date: chosen })} />
    <//>
    <${Loaded} from=${report}>${(data) => html`<${Report} report=${data} />`}<//>
  `;
}
