import { shared, url, useApi } from "../api.js";
import { addDays, dayName, daysName, isDay, language, longDay, t } from "../language.js";
import { Card, Choice, DayPicker, Loaded, Notes, Title, unmarked } from "../parts/basics.js";
import { TodaysBriefs } from "../parts/brief.js";
import { Ribbon } from "../parts/ribbon.js";
import { ChooseFiles } from "../parts/uploads.js";
import { episodeLink, go, personLink } from "../router.js";
import { html } from "../vendor/preact.js";

// The journal is headings and lists. An item ends with the episode that it cites, and a quote with its turn.
function sectionsOf(text) {
  const sections = [];
  for (const line of text
    .split("\n")
    .slice(1)
    .filter((one) => one && !one.startsWith("Note: "))) {
    if (line.startsWith("## ")) sections.push({ heading: line.slice(3), items: [] });
    else if (line.startsWith("  ")) sections.at(-1)?.items.at(-1)?.inner.push(line.trim());
    else sections.at(-1)?.items.push({ line, inner: [] });
  }
  return sections;
}

function Item({ line, inner, episodes, people }) {
  const [, name, amount] = line.match(/^- (.+?):? (\d+ (?:h \d+ min|min|giờ \d+ phút|phút|episodes?|mục))$/) ?? [];
  if (amount)
    return html`<li class="row amount">${people ? html`<a class="lead" href=${personLink(name)}>${name}</a>` : html`<span>${name}</span>`}<span class="meta">${amount}</span></li>`;
  const [, when, text, id, turn] = line.match(
    /^(?:- )?((?:\d{4}-\d\d-\d\d )?\d\d:\d\d(?:–\d\d:\d\d)? )?(.*?)(?: \[([0-9a-z]{15}(?:-\d+)?)(?: #(\d+))?\])?$/s,
  );
  const [title, ...about] = id && !turn ? text.split("; ") : [text];
  const note = episodes.some((one) => one.episode_id === id && one.kind === "note");
  const dated = when?.match(/^\d{4}-/)
    ? `${dayName(when, { weekday: "short" })} ${when.slice(11, 16)}`
    : when?.slice(0, 5);
  return html`
    <li class=${when ? "timed" : ""}>
      ${when && html`<span class="meta">${dated}</span>`}
      <div>
        ${id ? html`<a class="lead" href=${episodeLink(id, turn)}>${title}</a>` : title} <span class="meta">${about.join(" · ").replace(/(\d) /g, "$1\u00a0")}</span>
        ${inner.map((said) => {
          const [, cited, episode, number] =
            said.match(/^- (?:(?:\d{4}-\d\d-\d\d )?\d\d:\d\d )?(.*) \[([0-9a-z]{15}(?:-\d+)?)(?: #(\d+))?\]$/s) ?? [];
          if (episode) return html`<a class="quote" href=${episodeLink(episode, number)}>${cited}</a>`;
          const [, words, n] = said.match(/^- (?:\d{4}-\d\d-\d\d )?\d\d:\d\d (.*) #(\d+)$/s) ?? [];
          return words && id
            ? html`<a class="quote" href=${episodeLink(id, n)}>${note ? unmarked(words) : words}</a>`
            : html`<p>${said.replace(/^- /, "")}</p>`;
        })}
      </div>
    </li>
  `;
}

const FirstSteps = () => html`
  <${Title} text=${t("Welcome")} />
  <${Card} class="dropzone" title=${t("Drop a recording here")}>
    <p>${t("A voice memo, a meeting or a chat export. It is transcribed on this machine, and then you can search it.")}</p>
    <${ChooseFiles} class="primary" label=${t("Choose files")} />
    <p class="meta">${t("Or copy files into")} <code>${shared.session.inbox}</code></p>
    <p class="meta">${t("Recording other people may need their consent.")}</p>
  <//>
`;

export default function Day({ id, query }) {
  const { today, empty, latest_day: latest } = shared.session;
  const [day, period] = [isDay(id) ? id : today, query.period === "week" ? "week" : "day"];
  const journal = useApi("/api/summary", { date: day, period, language });
  if (empty) return html`<${FirstSteps} />`;
  const open = (date, chosen = period) => go(url(`/day/${date}`, { period: chosen === "week" && chosen }));
  const step = period === "week" ? 7 : 1;
  const week = journal.data && daysName(journal.data.first, journal.data.last);
  return html`
    <${Title} text=${period === "week" ? (week ?? t("Week")) : longDay(day)}>
      <${Choice} label=${t("Period")} value=${period} options=${[
        ["day", t("Day")],
        ["week", t("Week")],
      ]} choose=${(chosen) => open(day, chosen)} />
      <${DayPicker} day=${day} before=${addDays(day, -step)} after=${addDays(day, step)} choose=${open} />
      <${ChooseFiles} label=${t("Add files")} />
    <//>
    ${day === today && period === "day" && html`<${TodaysBriefs} />`}
    <${Loaded} from=${journal}>
      ${({ text, episodes, notes }) => {
        const sections = sectionsOf(text);
        return html`
          <${Notes} notes=${notes} />
          ${period === "day" && html`<${Ribbon} day=${day} episodes=${episodes} />`}
          ${
            !sections.length &&
            html`<${Card}>
            <p>${t("Nothing is recorded here.")} ${latest && latest !== day && html`<a href="/day/${latest}">${t("Go to {}", longDay(latest))}</a>`}</p>
          <//>`
          }
          <div class="journal ${period}">
            ${sections.map(({ heading, items }) => html`<${Card} title=${heading}><ul class="plain">${items.map((item) => html`<${Item} ...${item} episodes=${episodes} people=${heading === t("People met")} />`)}</ul><//>`)}
          </div>
        `;
      }}
    <//>
  `;
}
