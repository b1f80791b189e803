// A day from left to right: what was said, what was in use, and where the recording has gaps.
import { useApi } from "../api.js";
import { clock, duration, kindName, minuteOfDay, t, told } from "../language.js";
import { episodeLink } from "../router.js";
import { html } from "../vendor/preact.js";
import { categoryName } from "./categories.js";

const LANES = {
  conversation: 0,
  meeting: 0,
  transcript: 0,
  calendar: 4,
  chat: 1,
  mail: 1,
  note: 1,
  read: 1,
  coding: 2,
};

function joined(blocks) {
  const runs = [];
  for (const block of blocks) {
    const last = runs.at(-1);
    if (last?.name === (block.category || block.app) && Date.parse(block.start) - Date.parse(last.end) < 180e3)
      last.end = block.end;
    else runs.push({ start: block.start, end: block.end, name: block.category || block.app });
  }
  return runs;
}

export function Ribbon({ day, episodes }) {
  const recorder = useApi("/api/recorder", { date: day }).data;
  const blocks = useApi("/api/time/blocks", { date: day, local: true }).data ?? [];
  const minute = (time) => (time.slice(0, 10) < day ? 0 : time.slice(0, 10) > day ? 1440 : minuteOfDay(time));
  const piece = (lane, kind, start, end, name, href) => ({
    lane,
    kind,
    href,
    from: minute(start),
    to: minute(end),
    label: `${clock(start)}–${clock(end)} ${name}`,
  });
  const pieces = [
    ...joined(blocks).map((run) => piece(2, "work", run.start, run.end, categoryName(run.name))),
    ...episodes
      .filter(({ kind }) => kind in LANES)
      .map((entry) =>
        piece(
          LANES[entry.kind],
          entry.kind,
          entry.started_at,
          entry.ended_at,
          `${kindName(entry.kind)}: ${entry.title}`,
          episodeLink(entry.episode_id),
        ),
      ),
    // The recorder's day is the home zone's.
    ...(episodes.some((entry) => entry.local_started_at) ? [] : (recorder?.gaps ?? []).filter((gap) => gap.lost)).map(
      (gap) => piece(3, "gap", gap.start, gap.end, told(gap.cause)),
    ),
  ].sort((a, b) => b.to - b.from - (a.to - a.from));
  if (!pieces.length) return null;
  const first = Math.floor(Math.min(420, ...pieces.map(({ from }) => from)) / 120) * 120;
  const last = Math.min(Math.ceil(Math.max(1200, ...pieces.map(({ to }) => to + 1)) / 120) * 120, 1440);
  const share = (minutes) => `${(100 * minutes) / (last - first)}%`;
  const lanes = [t("Talk"), t("Written"), t("Work"), t("Gaps"), t("Calendar")];
  return html`
    <section class="card ribbon" aria-label=${t("The day at a glance")}>
      ${lanes.map((name, lane) => {
        const own = pieces.filter((entry) => entry.lane === lane);
        return (
          own.length > 0 &&
          html`<span class="meta">${name}</span>
          <div class="lane">
            ${own.map(({ kind, href, from, to, label }) => {
              const placed = {
                class: `kind-${kind}`,
                title: label,
                "aria-label": label,
                style: { left: share(from - first), width: share(to - from) },
              };
              return href ? html`<a href=${href} ...${placed} />` : html`<span role="img" ...${placed} />`;
            })}
          </div>`
        );
      })}
      <span />
      <div class="hours meta" aria-hidden="true">${Array.from({ length: (last - first) / 120 + 1 }, (_, n) => html`<span>${first / 60 + 2 * n}</span>`)}</div>
      ${recorder?.chunks > 0 && html`<p class="meta">${t("Recorded {}, lost {}", duration(recorder.recorded_s), duration(recorder.lost_s))}</p>`}
    </section>
  `;
}
