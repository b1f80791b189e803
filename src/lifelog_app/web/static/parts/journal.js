// A journal's Markdown as cards, with each item as a link to what it cites.
import { dayName, t } from "../language.js";
import { episodeLink, personLink } from "../router.js";
import { html } from "../vendor/preact.js";
import { Card, unmarked } from "./basics.js";

const TIME = String.raw`(?:\d{4}-\d\d-\d\d )?\d\d:\d\d`;
const CITATION = String.raw`\[([0-9a-z]{15}(?:-\d+)?)(?: #(\d+))?\]`;
/** A name and a time or a count: `- Code: 2 h 5 min`. */
const AMOUNT = /^- (.+?):? (\d+ (?:h \d+ min|min|giờ \d+ phút|phút|episodes?|mục))$/;
/** A time, words and a citation, each of which may be missing. */
const ITEM = new RegExp(String.raw`^(?:- )?(${TIME}(?:–${TIME})? )?(.*?)(?: ${CITATION})?$`, "s");
const CITED_LINE = new RegExp(String.raw`^- (?:${TIME} )?(.*) ${CITATION}$`, "s");
/** A turn of the item's own episode. */
const QUOTED_TURN = new RegExp(String.raw`^- ${TIME} (.*) #(\d+)$`, "s");

/** @param {string} text */
export function sectionsOf(text) {
  const sections = [];
  for (const line of text.split("\n").slice(1)) {
    if (!line || line.startsWith("Note: ")) continue;
    if (line.startsWith("## ")) sections.push({ heading: line.slice(3), items: [] });
    else if (line.startsWith("  ")) sections.at(-1)?.items.at(-1)?.inner.push(line.trim());
    else sections.at(-1)?.items.push({ line, inner: [] });
  }
  return sections;
}

function InnerLine({ line, episodeId, isNote }) {
  const [, cited, citedEpisode, citedTurn] = line.match(CITED_LINE) ?? [];
  if (citedEpisode) return html`<a class="quote" href=${episodeLink(citedEpisode, citedTurn)}>${cited}</a>`;
  const [, words, turn] = line.match(QUOTED_TURN) ?? [];
  if (!words || !episodeId) return html`<p>${line.replace(/^- /, "")}</p>`;
  return html`<a class="quote" href=${episodeLink(episodeId, turn)}>${isNote ? unmarked(words) : words}</a>`;
}

function Item({ line, inner, episodes, isPerson, period }) {
  const [, name, amount] = line.match(AMOUNT) ?? [];
  if (amount) {
    const named = isPerson ? html`<a class="lead" href=${personLink(name)}>${name}</a>` : html`<span>${name}</span>`;
    return html`<li class="row amount">${named}<span class="meta">${amount}</span></li>`;
  }
  const [, when, text, id, turn] = line.match(ITEM);
  const [title, ...about] = id && !turn ? text.split("; ") : [text];
  const isNote = episodes.some((episode) => episode.episode_id === id && episode.kind === "note");
  const dayAs = period === "month" ? { day: "numeric", month: "numeric" } : { weekday: "short" };
  const time = /^\d{4}-/.test(when) ? `${dayName(when, dayAs)} ${when.slice(11, 16)}` : when?.slice(0, 5);
  return html`
    <li class=${when ? "timed" : ""}>
      ${when && html`<span class="meta">${time}</span>`}
      <div>
        ${id ? html`<a class="lead" href=${episodeLink(id, turn)}>${title}</a>` : title}${" "}
        <span class="meta">${about.join(" · ").replace(/(\d) /g, "$1\u00a0")}</span>
        ${inner.map((said) => html`<${InnerLine} line=${said} episodeId=${id} isNote=${isNote} />`)}
      </div>
    </li>
  `;
}

/** @param {{sections: ReturnType<typeof sectionsOf>, episodes: object[], period: string}} props */
export const Journal = ({ sections, episodes, period }) => html`
  <div class="journal ${period}">
    ${sections.map(
      ({ heading, items }) => html`<${Card} key=${heading} title=${heading}>
        <ul class="plain">
          ${items.map((item) => html`<${Item} ...${item} episodes=${episodes} period=${period} isPerson=${heading === t("People met")} />`)}
        </ul>
      <//>`,
    )}
  </div>
`;
