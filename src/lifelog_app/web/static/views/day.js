import { shared, url, useApi } from "../api.js";
import { addDays, addMonths, dayName, daysName, isDay, language, longDay, t } from "../language.js";
import { Card, DayPicker, Loaded, Notes, Title } from "../parts/basics.js";
import { TodaysBriefs } from "../parts/brief.js";
import { Journal, sectionsOf } from "../parts/journal.js";
import { PeriodChoice, periodLink } from "../parts/periods.js";
import { Ribbon } from "../parts/ribbon.js";
import { ChooseFiles } from "../parts/uploads.js";
import { Welcome } from "../parts/welcome.js";
import { go, setQuery } from "../router.js";
import { html } from "../vendor/preact.js";

/** A day of the period before or after. */
const shifted = (day, period, by) =>
  period === "month" ? addMonths(day, by) : addDays(day, period === "week" ? 7 * by : by);

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

function titleOf(day, period, journal) {
  if (period === "month") return capitalised(dayName(day, { month: "long", year: "numeric" }));
  if (period === "week") return journal ? daysName(journal.first, journal.last) : t("Week");
  return longDay(day);
}

function Nothing({ day }) {
  const { latest_day: latest } = shared.session;
  if (shared.working)
    return html`<${Card}><p>${t("Nothing is here yet. Work is going on, and this page follows it.")}</p><//>`;
  return html`<${Card}>
    <p>${t("Nothing is recorded here.")} ${latest && latest !== day && html`<a href="/day/${latest}">${t("Go to {}", longDay(latest))}</a>`}</p>
  <//>`;
}

function Period({ journal, day, period, isWhole }) {
  const sections = sectionsOf(journal.text);
  return html`
    <${Notes} notes=${journal.notes} />
    ${period === "day" && html`<${Ribbon} day=${day} episodes=${journal.episodes} />`}
    ${sections.length ? html`<${Journal} sections=${sections} episodes=${journal.episodes} period=${period} />` : html`<${Nothing} day=${day} />`}
    ${
      sections.length > 0 &&
      html`<p class="row">
      <button aria-pressed=${isWhole} onClick=${() => setQuery({ detail: !isWhole && "1" })}>${t("In full detail")}</button>
      <a href=${url("/conversations", { since: journal.first, until: journal.last })}>${t("All episodes")}</a>
    </p>`
    }
  `;
}

/** @param {import("../router.js").Route} props */
export default function Day({ id, query }) {
  const { today, empty } = shared.session;
  const [day, period] = [isDay(id) ? id : today, ["week", "month"].includes(query.period) ? query.period : "day"];
  const isWhole = Boolean(query.detail);
  const journal = useApi("/api/summary", { date: day, period, language, detail: isWhole });
  if (empty) return html`<${Welcome} />`;
  const open = (date) => go(periodLink(date, period));
  return html`
    <${Title} text=${titleOf(day, period, journal.data)}>
      <${PeriodChoice} day=${day} period=${period} />
      <${DayPicker} day=${day} before=${shifted(day, period, -1)} after=${shifted(day, period, 1)} choose=${open} />
      <${ChooseFiles} label=${t("Add files")} />
    <//>
    ${day === today && period === "day" && html`<${TodaysBriefs} />`}
    <${Loaded} from=${journal}>${(data) => html`<${Period} journal=${data} day=${day} period=${period} isWhole=${isWhole} />`}<//>
  `;
}
