// The three-way merge of a note that was changed in two places.
import { diff3Merge } from "../vendor/drafts.js";

// A "piece" is a paragraph, or a line of a list. This is set after each, so that changes to two neighbours are not taken for one clash.
const BREAK = Symbol("break");
const LIST_START = /^([-*+]|\d+[.)]) /;

/** Splits at blank lines, except in a code fence. */
function paragraphsOf(text) {
  const paragraphs = [];
  let fence = null;
  for (const part of text.trim() ? text.trimEnd().split("\n\n") : []) {
    paragraphs.push(fence ? `${paragraphs.pop()}\n\n${part}` : part);
    for (const [, marks, rest] of part.matchAll(/^ *(`{3,}|~{3,})([^`\n]*)$/gm)) {
      if (!fence) fence = marks;
      else if (marks.startsWith(fence) && !rest.trim()) fence = null;
    }
  }
  return paragraphs;
}

/**
 * Resolves a region that both sides changed. It keeps every piece that either side wrote, and those of the base that both left alone.
 * It has `clashed` if both sides wrote something for the same place.
 */
function keepBoth(base, mine, theirs) {
  const onlyMine = mine.filter((piece) => !base.includes(piece) && !theirs.includes(piece));
  const onlyTheirs = theirs.filter((piece) => !base.includes(piece) && !mine.includes(piece));
  const removedByMe = (piece) => base.includes(piece) && !mine.includes(piece);
  const pieces = theirs.filter((piece) => !removedByMe(piece));
  const firstKept = mine.findIndex((piece) => base.includes(piece));
  if (firstKept >= 0) {
    // I kept part of the base, so what I wrote goes on the side of it where I put it.
    const isEarlier = (piece) => mine.indexOf(piece) < firstKept;
    return {
      pieces: [...onlyMine.filter(isEarlier), ...pieces, ...onlyMine.filter((piece) => !isEarlier(piece))],
      clashed: false,
    };
  }
  // What I wrote takes the place of what I removed. If they removed that too, it follows what they wrote.
  const place = theirs.findIndex(removedByMe);
  pieces.splice(place < 0 ? pieces.length : place, 0, ...onlyMine);
  return { pieces, clashed: place < 0 && onlyMine.length > 0 && onlyTheirs.length > 0 };
}

/** Merges three arrays of pieces. `resolve(base, mine, theirs)` decides each region that both sides changed. */
function mergePieces(base, mine, theirs, resolve) {
  const withBreaks = (pieces) => pieces.flatMap((piece) => [piece, BREAK]);
  const withoutBreaks = (tokens) => tokens.filter((token) => token !== BREAK);
  const regions = diff3Merge(withBreaks(mine), withBreaks(base), withBreaks(theirs)).map(({ ok, conflict }) =>
    ok ? { pieces: withoutBreaks(ok) } : resolve(...[conflict.o, conflict.a, conflict.b].map(withoutBreaks)),
  );
  return { pieces: regions.flatMap((region) => region.pieces), clashed: regions.some((region) => region.clashed) };
}

/** Items that both sides added at one place are no clash. */
function resolveListLines(base, mine, theirs) {
  const { pieces, clashed } = keepBoth(base, mine, theirs);
  return { pieces, clashed: clashed && base.length > 0 };
}

/** A list is one paragraph, but is merged by line, so that edits to two of its items do not double it. */
function resolveParagraphs(base, mine, theirs) {
  const versions = [base, mine, theirs];
  if (!versions.every((paragraphs) => paragraphs.length === 1 && LIST_START.test(paragraphs[0])))
    return keepBoth(...versions);
  const { pieces: lines, clashed } = mergePieces(...versions.map(([list]) => list.split("\n")), resolveListLines);
  return { pieces: lines.length ? [lines.join("\n")] : [], clashed };
}

/** Gives the merged `text`, and whether it `clashed`: whether it holds two versions of some paragraph or list item. */
export function mergeText(base, mine, theirs) {
  if (theirs === base || theirs === mine) return { text: mine, clashed: false };
  if (mine === base) return { text: theirs, clashed: false };
  const { pieces, clashed } = mergePieces(...[base, mine, theirs].map(paragraphsOf), resolveParagraphs);
  return { text: pieces.join("\n\n"), clashed };
}

/** Their list, with what I added and without what I removed. */
function mergeList(base, mine, theirs, keyOf) {
  const has = (list, item) => list.some((other) => keyOf(other) === keyOf(item));
  return [
    ...theirs.filter((item) => has(mine, item) || !has(base, item)),
    ...mine.filter((item) => !has(base, item) && !has(theirs, item)),
  ];
}

/** Moves `changes` that were made to the note `base` onto the note `theirs`. In a field of one value, mine holds. */
export function mergeChanges(base, changes, theirs) {
  const merged = { ...changes };
  let clashed = false;
  if ("text" in changes) ({ text: merged.text, clashed } = mergeText(base.text ?? "", changes.text, theirs.text));
  if (changes.tags) merged.tags = mergeList(base.tags ?? [], changes.tags, theirs.tags, (tag) => tag.toLowerCase());
  if (changes.attachments)
    merged.attachments = mergeList(
      base.attachments ?? [],
      changes.attachments,
      theirs.attachments,
      (file) => file.sha256,
    );
  return { changes: merged, clashed };
}
