// The graph, laid out by forces with the owner held at the centre.
import { t } from "../language.js";
import { go, personLink } from "../router.js";
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "../vendor/force.js";
import { html, useMemo, useRef } from "../vendor/preact.js";

const TONE = { person: 0, project: 1, place: 2, organisation: 3, topic: 7 };
const radius = (node) => (node.id === "me" ? 15 : 4 + Math.min(Math.sqrt(node.weight) * 1.6, 8));

function layOut(graph, earlier, narrow) {
  const wanted = graph.nodes.slice(0, narrow ? 22 : 60);
  const nodes = wanted.map((node) => ({ ...node, ...earlier.get(node.id), ...(node.id === "me" && { fx: 0, fy: 0 }) }));
  const ids = new Set(nodes.map(({ id }) => id));
  const edges = graph.edges
    .filter(({ source, target }) => ids.has(source) && ids.has(target))
    .map((edge) => ({ ...edge }));
  forceSimulation(nodes)
    .force(
      "link",
      forceLink(edges)
        .id(({ id }) => id)
        .distance(({ target }) => (target.kind === "topic" ? 70 : 120)),
    )
    .force("charge", forceManyBody().strength(-220))
    .force(
      "apart",
      forceCollide((node) => 18 + Math.min(node.name.length, 18) * 1.9),
    )
    .force("x", forceX().strength(narrow ? 0.2 : 0.04))
    .force("y", forceY().strength(narrow ? 0.05 : 0.08))
    .stop()
    .tick(300);
  for (const { id, x, y } of nodes) earlier.set(id, { x, y });
  const reach = (axis, least, margin) => Math.max(least, ...nodes.map((node) => Math.abs(node[axis]) + margin));
  return { nodes, edges, width: reach("x", narrow ? 170 : 340, 55), height: reach("y", 220, 35) };
}

const pressable = (label, act) => ({
  role: "button",
  tabindex: 0,
  "aria-label": label,
  onClick: act,
  onKeyDown: (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), act()),
});

export function Network({ graph, chosen, choose }) {
  const earlier = useRef(new Map());
  const { nodes, edges, width, height } = useMemo(() => layOut(graph, earlier.current, innerWidth < 640), [graph]);
  const open = (node) =>
    go(
      node.kind === "person"
        ? personLink(node.id === "me" ? "me" : node.name)
        : `/search?timeline=1&q=${encodeURIComponent(node.name)}`,
    );
  return html`
    <svg class="network" viewBox="${-width} ${-height} ${2 * width} ${2 * height}" role="group" aria-label=${t("Graph")}>
      ${edges.map(({ source, target, weight, fact }) => {
        const ends = { x1: source.x, y1: source.y, x2: target.x, y2: target.y };
        return html`<g key="${source.id} ${target.id}" class="edge ${fact.id === chosen?.id ? "chosen" : ""}" ...${pressable(`${source.name} – ${target.name}`, () => choose(fact))}>
          <line class="reach" ...${ends} /><line ...${ends} stroke-width=${Math.min(0.6 + Math.sqrt(weight) * 0.6, 4)} />
        </g>`;
      })}
      ${nodes.map(
        (
          node,
        ) => html`<g key=${node.id} class="node ${node.kind} tone-${node.id === "me" ? 4 : TONE[node.kind]}" transform="translate(${node.x} ${node.y})" ...${pressable(node.name, () => open(node))}>
          <circle r=${radius(node)} /><text y=${radius(node) + 13}>${node.name.length > 20 ? `${node.name.slice(0, 19)}…` : node.name}</text>
        </g>`,
      )}
    </svg>
  `;
}
