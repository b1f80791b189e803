import { catchUp, refresh, useApi } from "../api.js";
import { clock, kindName, longDay, t, who } from "../language.js";
import { Loaded, Problem, Title, TONES } from "../parts/basics.js";
import { CorrectionForm, CorrectionList } from "../parts/corrections.js";
import { Forget } from "../parts/forget.js";
import { Player } from "../parts/player.js";
import { go } from "../router.js";
import { html, useEffect, useMemo, useRef, useState } from "../vendor/preact.js";

const turnElement = (n) => document.getElementById(`turn-${n}`);
const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** Names each turn by what it says and where that comes from, since its number can shift. */
function withKeys(turns) {
  const counts = new Map();
  return turns.map((turn) => {
    const name = JSON.stringify([turn.uid, turn.chunk_id, turn.start, turn.end, turn.text]);
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return { ...turn, key: `${name} ${counts.get(name)}` };
  });
}

/** If the turn that is being corrected has changed meanwhile, it stays where it was, with its form. */
function withOpenTurn(turns, open) {
  if (!open || turns.some(({ key }) => key === open.key)) return turns;
  const later = turns.findIndex(({ ts }) => Date.parse(ts) > Date.parse(open.ts));
  return turns.toSpliced(later < 0 ? turns.length : later, 0, { ...open.stored, gone: true });
}

function Controls({ player, heard }) {
  return html`
    <div class="card row player">
      <button class="primary" onClick=${() => player.toggle()}>${heard.playing ? t("Pause") : t("Play")}</button>
      <input
        class="grow" type="range" aria-label=${t("Position")} aria-valuetext=${minutes(heard.seconds ?? 0)} min="0" max=${Math.ceil(player.seconds)} step="1"
        value=${Math.floor(heard.seconds ?? 0)} onInput=${({ target }) => player.seek(Number(target.value))}
      />
      <span class="meta">${minutes(heard.seconds ?? 0)} / ${minutes(player.seconds)}</span>
      <select aria-label=${t("Speed")} onChange=${({ target }) => (player.rate = Number(target.value))}>${[1, 1.25, 1.5, 2].map((rate) => html`<option value=${rate}>${rate}×</option>`)}</select>
      <${Problem} error=${heard.error} />
    </div>
  `;
}

function Transcript({ episode, cited }) {
  const [heard, setHeard] = useState({});
  const [editing, setEditing] = useState(null);
  const [corrected, setCorrected] = useState({});
  const player = useMemo(() => new Player(episode.turns, setHeard), []);
  const scrolledAt = useRef(0);
  useEffect(() => player.setTurns(episode.turns), [episode]);
  useEffect(() => {
    const scrolled = () => (scrolledAt.current = Date.now());
    for (const type of ["wheel", "touchmove"]) addEventListener(type, scrolled, { passive: true });
    return () => (player.close(), ["wheel", "touchmove"].forEach((type) => removeEventListener(type, scrolled)));
  }, []);
  useEffect(() => {
    turnElement(cited)?.scrollIntoView({ block: "center" });
    turnElement(cited)?.focus({ preventScroll: true });
  }, [cited]);
  // Marked outside the render, so that playing does not draw thousands of turns again.
  useEffect(() => {
    const element = turnElement(heard.turn);
    element?.setAttribute("aria-current", "true");
    if (!editing && Date.now() - scrolledAt.current > 4000)
      element?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    return () => element?.removeAttribute("aria-current");
  }, [heard.turn]);

  function edited(turn, changed) {
    setEditing(null);
    turnElement(turn.n)?.focus();
    if (!Object.keys(changed).length) return;
    setCorrected((all) => ({ ...all, [turn.key]: { ...all[turn.key], ...changed } }));
    refresh();
    catchUp().then(
      () => setTimeout(() => setCorrected(({ [turn.key]: _, ...rest }) => rest), 1500),
      () => {},
    );
  }

  const rows = useMemo(() => {
    const turns = withOpenTurn(withKeys(episode.turns), editing?.turn).map((stored) => ({
      ...stored,
      ...corrected[stored.key],
      stored,
    }));
    const open = (turn) => setEditing({ turn, draft: { speaker: turn.speaker, text: turn.text } });
    const speakers = [...new Set(turns.map(({ speaker }) => speaker))];
    const play = (turn) => turn.chunk_id && getSelection().isCollapsed && player.playTurn(turn.n);
    return html`<ol class="card plain turns">
      ${turns.map(
        (
          turn,
          at,
        ) => html`<li key=${turn.key} id=${turn.gone ? null : `turn-${turn.n}`} tabindex="-1" class="tone-${speakers.indexOf(turn.speaker) % TONES} ${turn.n === cited ? "cited" : ""}">
          ${
            turn.chunk_id
              ? html`<button class="bare small" aria-label=${t("Play from {}", turn.ts.slice(11, 19))} onClick=${() => player.playTurn(turn.n)}>${clock(turn.ts)}</button>`
              : html`<span class="meta">${clock(turn.ts)}</span>`
          }
          ${
            editing?.turn.key === turn.key
              ? html`<${CorrectionForm} episode=${episode} turn=${editing.turn} draft=${editing.draft} done=${(changed) => edited(turn, changed)} />`
              : html`<div class=${turn.chunk_id ? "spoken" : ""} onClick=${() => play(turn)}>
                  ${turn.speaker && turn.speaker !== turns[at - 1]?.speaker && html`<b>${who(turn.speaker)}</b>`}
                  <p>${turn.marked && html`<span role="img" aria-label=${t("Marked")}>★ </span>`}${turn.text}</p>
                </div>
                ${episode.kind !== "note" && html`<button class="bare small edit" aria-label=${t("Correct turn {}", turn.n)} onClick=${() => open(turn)}>${t("Correct")}</button>`}`
          }
        </li>`,
      )}
    </ol>`;
  }, [episode, editing, corrected, cited]);
  const history =
    episode.kind !== "note" &&
    html`<${CorrectionList} episodeId=${episode.episode_id} undone=${() => setCorrected({})} />`;
  return [rows, history, player.turns.length > 0 && html`<${Controls} player=${player} heard=${heard} />`];
}

export default function Episode({ id, query }) {
  const [forgetting, setForgetting] = useState(false);
  return html`<${Loaded} from=${useApi(`/api/episodes/${encodeURIComponent(id)}`)}>
    ${(episode) => html`
      <${Title} text=${episode.title || episode.speakers.slice(0, 4).map(who).join(", ") || kindName(episode.kind)}>
        ${episode.kind === "note" && episode.source === "lifelog" && html`<a class="button" href="/notes/${episode.episode_id}">${t("Edit")}</a>`}
        <button onClick=${() => setForgetting(true)}>${t("Forget…")}</button>
      <//>
      <p class="meta">
        <span class="kind kind-${episode.kind}">${kindName(episode.kind)}</span> <a href="/day/${episode.started_at.slice(0, 10)}">${longDay(episode.started_at)}</a>${", "}
        ${clock(episode.started_at)}–${clock(episode.ended_at)}${episode.place && ` · ${episode.place}`}
      </p>
      ${episode.kind === "image" && html`<img class="picture" src="/api/episodes/${episode.episode_id}/image" alt=${episode.title} />`}
      <${Transcript} key=${id} episode=${episode} cited=${Number(query.turn)} />
      ${forgetting && html`<${Forget} what=${{ episode: episode.episode_id }} close=${() => setForgetting(false)} after=${() => go("/conversations")} />`}
    `}
  <//>`;
}
