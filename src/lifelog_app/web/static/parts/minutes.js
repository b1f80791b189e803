// An episode's minutes: the lines that sum it up, its decisions and its commitments.
import { useApi } from "../api.js";
import { language, t, who } from "../language.js";
import { episodeLink } from "../router.js";
import { html } from "../vendor/preact.js";
import { Card } from "./basics.js";
import { CommitmentRow } from "./commitment.js";
import { Reject } from "./facts.js";

/** An episode with fewer turns is its own summary. */
const LEAST_TURNS_TO_SUM_UP = 6;

const Line = ({ item, mayBeRejected = item.found_by === "agent" }) => html`
  <li class="row tight">
    <a class="grow cited-line ${item.replaced_by ? "replaced" : ""}" href=${episodeLink(item.episode_id, item.turn)}>
      ${item.said_by && item.found_by !== "agent" && html`<b>${who(item.said_by)} </b>`}${item.text}
    </a>
    ${item.suggested && html`<span class="kind level-warn">${t("unsure")}</span>`}
    ${item.found_by === "agent" && html`<span class="kind">${t("by an agent")}</span>`}
    ${mayBeRejected && html`<${Reject} id=${item.id} what=${item.text} />`}
  </li>
`;

const Section = ({ title, rows }) => rows.length > 0 && html`<h3>${title}</h3><ul class="plain">${rows}</ul>`;

/** @param {string} episodeId */
export const useMinutes = (episodeId) => useApi(`/api/episodes/${encodeURIComponent(episodeId)}/minutes`, { language });

/** @param {{minutes: any, turnCount: number}} props */
export function Minutes({ minutes, turnCount }) {
  const { prose, decisions, commitments } = minutes;
  const summary = minutes.summary.filter((line) => turnCount >= LEAST_TURNS_TO_SUM_UP || line.found_by === "agent");
  if (!prose && !summary.length && !decisions.length && !commitments.length) return null;
  return html`<${Card} class="brief minutes" title=${t("The minutes")}>
    ${prose && html`<p><span class="meta">${t("As a language model tells it:")}</span> ${prose}</p>`}
    <${Section} title=${t("Summary")} rows=${summary.map((item) => html`<${Line} key=${item.id} item=${item} />`)} />
    <${Section} title=${t("Decisions")} rows=${decisions.map((item) => html`<${Line} key=${item.id} item=${item} mayBeRejected />`)} />
    <${Section} title=${t("Commitments")} rows=${commitments.map((item) => html`<${CommitmentRow} key=${item.id} commitment=${item} />`)} />
  <//>`;
}
