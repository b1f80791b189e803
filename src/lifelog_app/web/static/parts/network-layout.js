// Where the graph's nodes go. One unit is one pixel, so names keep their size, and the picture grows downwards.
import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from "../vendor/force.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

export const LINE_HEIGHT = 16;
/** The widest font that a name is drawn in. */
const FONT = "600 13px system-ui, sans-serif";
const WIDEST_LINE = 110;
const MOST_LINES = 3;
const GAP = 4;

const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: FONT });
const widthOf = (text) => ruler.measureText(text).width;

/**
 * A name in lines that break between words.
 * @param {string} name
 */
function linesOf(name) {
  const lines = [];
  for (const word of name.split(/\s+/)) {
    if (lines.length && widthOf(`${lines.at(-1)} ${word}`) <= WIDEST_LINE) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES - 1), `${lines[MOST_LINES - 1]}…`] : lines;
}

/** @returns {Box} */
function boxAt(node, x, y) {
  const reach = node.halfWidth + GAP;
  const bottom = y + node.radius + node.lines.length * LINE_HEIGHT + GAP;
  return { left: x - reach, right: x + reach, top: y - node.radius - GAP, bottom };
}

const overlap = (first, second) =>
  first.left < second.right && second.left < first.right && first.top < second.bottom && second.top < first.bottom;

/**
 * Moves each node in turn, along a spiral, to the nearest place where it and its name touch no other.
 * @returns {Box[]}
 */
function moveApart(nodes, width) {
  const taken = [];
  for (const node of nodes) {
    const room = Math.max(width / 2 - node.halfWidth - GAP, 0);
    for (let step = 0; ; step++) {
      const x = Math.min(Math.max(node.x + step * Math.cos(step * 2.4), -room), room);
      const y = node.y + step * Math.sin(step * 2.4);
      const box = boxAt(node, x, y);
      if (taken.some((other) => overlap(box, other))) continue;
      Object.assign(node, { x, y });
      taken.push(box);
      break;
    }
  }
  return taken;
}

/**
 * @param {Reply<"/api/graph">} graph
 * @param {number} width
 * @param {Map<string, {x: number, y: number}>} earlier Where the forces left each node last time. It is updated.
 */
export function layOut(graph, width, earlier) {
  const nodes = graph.nodes.map((node) => {
    const lines = linesOf(node.name);
    const radius = node.id === "me" ? 15 : 4 + Math.min(Math.sqrt(node.weight) * 1.6, 8);
    const size = { lines, radius, halfWidth: Math.max(radius, ...lines.map((line) => widthOf(line) / 2)) };
    return { ...node, ...size, x: NaN, y: NaN, ...earlier.get(node.id), ...(node.id === "me" && { fx: 0, fy: 0 }) };
  });
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const edges = graph.edges.map((edge) => ({ ...edge, source: byId.get(edge.source), target: byId.get(edge.target) }));
  const isNarrow = width < 500;
  const lengthOf = ({ target }) => (target.kind === "topic" ? 70 : 120);
  forceSimulation(nodes)
    .force("link", forceLink(edges).distance(lengthOf))
    .force("charge", forceManyBody().strength(-260))
    .force("x", forceX().strength(isNarrow ? 0.2 : 0.04))
    .force("y", forceY().strength(isNarrow ? 0.04 : 0.08))
    .stop()
    .tick(300);
  for (const { id, x, y } of nodes) earlier.set(id, { x, y });
  const squeeze = Math.min(1, (width / 2 - 30) / Math.max(1, ...nodes.map(({ x }) => Math.abs(x))));
  for (const node of nodes) node.x *= squeeze;
  const boxes = moveApart(nodes, width);
  const top = Math.min(-120, ...boxes.map((box) => box.top));
  return { nodes, edges, top, height: Math.max(120, ...boxes.map((box) => box.bottom)) - top };
}
