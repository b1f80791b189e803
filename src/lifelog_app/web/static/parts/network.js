// The graph as a picture, with the owner at its centre. A node opens its page, and a line is chosen.
import { url } from "../api.js";
import { t, who } from "../language.js";
import { go, personLink } from "../router.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact.js";
import { layOut, LINE_HEIGHT } from "./network-layout.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */
/** @typedef {{source: string, target: string}} Ends */

const TONE = { person: 0, project: 1, place: 2, organisation: 3, topic: 7 };

const pressable = (label, act) => ({
  role: "button",
  tabindex: 0,
  "aria-label": label,
  onClick: act,
  onKeyDown(event) {
    if (!["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    act();
  },
});

function pageOf({ id, kind, name, latest }) {
  if (kind !== "person") return url("/search", { timeline: 1, q: name });
  // A speaker with no name has no page, but can be named in an episode.
  if (id.startsWith("voice ")) return `/episode/${latest}`;
  return personLink(id === "me" ? "me" : name);
}

/** @param {{graph: Reply<"/api/graph">, width: number, chosen?: Ends, choose: (ends: Ends) => void}} props */
function Picture({ graph, width, chosen, choose }) {
  const earlier = useRef(new Map());
  const { nodes, edges, top, height } = useMemo(() => {
    const named = graph.nodes.map((node) => (node.kind === "person" ? { ...node, name: who(node.name) } : node));
    return layOut({ ...graph, nodes: named }, width, earlier.current);
  }, [graph, width]);
  function open(node) {
    const latest = edges.find(({ source, target }) => source === node || target === node)?.fact.episode_id;
    go(pageOf({ ...node, latest }));
  }
  return html`<svg class="network" viewBox="${-width / 2} ${top} ${width} ${height}" role="group" aria-label=${t("Graph")}>
    ${edges.map(({ source, target, weight }) => {
      const ends = { x1: source.x, y1: source.y, x2: target.x, y2: target.y };
      const isChosen = source.id === chosen?.source && target.id === chosen?.target;
      const press = pressable(`${source.name} – ${target.name}`, () =>
        choose({ source: source.id, target: target.id }),
      );
      return html`<g key="${source.id} ${target.id}" class="edge ${isChosen ? "chosen" : ""}" ...${press}>
        <line class="reach" ...${ends} /><line ...${ends} stroke-width=${Math.min(0.6 + Math.sqrt(weight) * 0.6, 4)} />
      </g>`;
    })}
    ${nodes.map(
      (node) => html`<g
        key=${node.id} class="node ${node.kind} tone-${node.id === "me" ? 4 : (TONE[node.kind] ?? 7)}"
        transform="translate(${node.x} ${node.y})" ...${pressable(node.name, () => open(node))}
      >
        <title>${node.name}</title>
        <circle r=${node.radius} />
        ${node.lines.map((line, at) => html`<text y=${node.radius + 13 + at * LINE_HEIGHT}>${`${line} `}</text>`)}
      </g>`,
    )}
  </svg>`;
}

/** @param {{graph: Reply<"/api/graph">, chosen?: Ends, choose: (ends: Ends) => void}} props */
export function Network(props) {
  const [frame, [width, setWidth]] = [useRef(null), useState(0)];
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(Math.floor(contentRect.width)));
    observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  return html`<div ref=${frame}>${width > 0 && html`<${Picture} ...${props} width=${width} />`}</div>`;
}
