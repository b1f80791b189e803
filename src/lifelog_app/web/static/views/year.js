import { shared, useApi } from "../api.js";
import { addDays, addMonths, count, dayName, daysBetween, isDay, longDay, t } from "../language.js";
import { DayPicker, Loaded, Notes, Title } from "../parts/basics.js";
import { PeriodChoice, periodLink } from "../parts/periods.js";
import { go } from "../router.js";
import { html } from "../vendor/preact.js";

const A_MONDAY = "2024-01-01";
const SHADES = 4;
const range = (length) => Array.from({ length }, (_, at) => at);

/** `episodes` has the count for each day on which anything is recorded, and `most` is the highest. */
function Month({ first, episodes, most }) {
  const days = range(daysBetween(first, addMonths(first, 1))).map((at) => addDays(first, at));
  const blanks = ((daysBetween(A_MONDAY, first) % 7) + 7) % 7;
  function cell(day) {
    const shade = day in episodes ? Math.max(Math.ceil(SHADES * Math.sqrt(episodes[day] / most)), 1) : 0;
    const label = `${longDay(day)}: ${count(episodes[day] ?? 0, "{} episode", "{} episodes")}`;
    const current = day === shared.session.today ? "date" : null;
    return html`<a href="/day/${day}" class="shade-${shade}" title=${label} aria-label=${label} aria-current=${current}>
      ${Number(day.slice(8))}
    </a>`;
  }
  return html`<section class="card">
    <h2><a class="lead" href=${periodLink(first, "month")}>${dayName(first, { month: "long" })}</a></h2>
    <div class="month-grid">
      ${range(7).map((at) => html`<span class="meta" aria-hidden="true">${dayName(addDays(A_MONDAY, at), { weekday: "narrow" })}</span>`)}
      ${range(blanks).map(() => html`<span />`)} ${days.map(cell)}
    </div>
  </section>`;
}

function Months({ year, calendar }) {
  const episodes = Object.fromEntries(calendar.days.map((day) => [day.date, day.episodes]));
  const counts = Object.values(episodes);
  const [most, total] = [Math.max(1, ...counts), counts.reduce((sum, number) => sum + number, 0)];
  return html`
    <${Notes} notes=${calendar.notes} />
    <p class="meta">
      ${count(total, "{} episode", "{} episodes")} · ${count(counts.length, "{} day", "{} days")} · ${t("A stronger colour means more episodes.")}
    </p>
    <div class="year">${range(12).map((at) => html`<${Month} first=${addMonths(`${year}-01-01`, at)} episodes=${episodes} most=${most} />`)}</div>
  `;
}

/** @param {import("../router.js").Route} props `id` is a year, or a day of it. */
export default function Year({ id }) {
  const day = [id, `${id}-01-01`].find(isDay) ?? shared.session.today;
  const year = day.slice(0, 4);
  const calendar = useApi("/api/days", { year });
  const open = (date) => go(periodLink(date, "year"));
  return html`
    <${Title} text=${year}>
      <${PeriodChoice} day=${day} period="year" />
      <${DayPicker} day=${day} before=${addMonths(day, -12)} after=${addMonths(day, 12)} choose=${open} />
    <//>
    <${Loaded} from=${calendar}>${(data) => html`<${Months} year=${year} calendar=${data} />`}<//>
  `;
}
