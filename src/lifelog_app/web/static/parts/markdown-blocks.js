// Markdown to the editor's blocks and back, losing nothing. A block that was not edited keeps its source to the letter,
// and one that the editor could not write back with the same meaning is shown as source.
import { Marked, Node } from "../vendor/editor.js";

/** HTML is only text, except `<br>`, the one way to break a line in a table's cell. */
export const markdownReader = () =>
  new Marked({
    tokenizer: { html: () => undefined, tag: () => undefined },
    extensions: [
      {
        name: "br",
        level: "inline",
        start: (source) => source.search(/<br ?\/?>/),
        tokenizer(source) {
          const raw = source.match(/^<br ?\/?>/)?.[0];
          return raw && { type: "br", raw };
        },
      },
    ],
  });

export const SourceBlock = Node.create({
  name: "sourceBlock",
  group: "block",
  content: "text*",
  marks: "",
  code: true,
  defining: true,
  parseHTML: () => [{ tag: "pre[data-source]", preserveWhitespace: "full", priority: 60 }],
  renderHTML: () => ["pre", { "data-source": "" }, 0],
  renderMarkdown: (node) => node.content?.[0].text ?? "",
});

const reader = markdownReader();

/** The HTML that Markdown stands for, without the differences that a reader would not see. */
function meaningOf(markdown) {
  const parts = reader.parse(markdown, { async: false }).split(/(<pre>[^]*?<\/pre>)/);
  const loosely = (html) =>
    html
      .replace(/<\/?p>/g, " ")
      .replace(/<\/ul>\s*<ul>/g, "")
      .replace(/\s+/g, " ")
      .replace(/ ?(<[^>]*>) ?/g, "$1")
      .trim();
  return parts.map((part) => (part.startsWith("<pre>") ? part : loosely(part))).join("");
}

/** An underscore inside a word starts no emphasis, and an ampersand with no semicolon after it starts no entity. */
const withoutNeedlessEscapes = (text) =>
  text.replace(/(?<=[\p{L}\p{N}])\\_(?=[\p{L}\p{N}])/gu, "_").replace(/&amp;(?!#?\w+;)/g, "&");

/** Cuts Markdown into its top-level blocks, each with its `source` and the blank `gap` after it. */
function splitBlocks(markdown) {
  const pieces = [];
  let end = 0;
  for (const { raw } of reader.lexer(markdown)) {
    const source = raw.trimEnd();
    const start = source ? markdown.indexOf(source, end) : -1;
    if (start < 0) continue;
    // The lexer leaves some text out, such as a link that is defined twice.
    pieces.push(markdown.slice(end, start), source);
    end = start + source.length;
  }
  pieces.push(markdown.slice(end));
  const blocks = [];
  for (const piece of pieces) {
    const source = piece.trimEnd().replace(/^\s*\n/, "");
    const [before, after] = source
      ? [piece.slice(0, piece.indexOf(source)), piece.slice(piece.trimEnd().length)]
      : [piece, ""];
    if (blocks.length) blocks.at(-1).gap += before;
    if (source) blocks.push({ source, gap: after });
  }
  return blocks;
}

export class MarkdownBlocks {
  #editor;
  #written = new WeakMap();
  /** The blocks that were last read, by how the editor would write their first node. */
  #blocks = new Map();

  constructor(editor) {
    this.#editor = editor;
    // Tiptap escapes every `_` and `&`. That would hide `snake_case` from search, and a key such as `ghp_…` from masking.
    const escape = editor.markdown.escapeMarkdownSyntax.bind(editor.markdown);
    editor.markdown.escapeMarkdownSyntax = (text) => withoutNeedlessEscapes(escape(text));
  }

  /** Gives the editor's document for some Markdown. */
  read(markdown) {
    const { schema } = this.#editor;
    const text = markdown.replace(/\r\n?/g, "\n");
    const blocks = splitBlocks(text);
    const content = [];
    this.#blocks = new Map();
    for (const [index, block] of blocks.entries()) {
      const nodes = this.#nodesOf(block.source);
      const written = nodes.map((node) => this.#write(node));
      if (!this.#blocks.has(written[0])) this.#blocks.set(written[0], []);
      this.#blocks.get(written[0]).push({ ...block, written, index, last: index === blocks.length - 1 });
      content.push(...nodes);
      const emptyParagraphs = index < blocks.length - 1 ? block.gap.split("\n\n").length - 2 : 0;
      for (let count = 0; count < emptyParagraphs; count++) content.push(schema.node("paragraph"));
    }
    if (content.at(-1)?.type.name !== "paragraph") content.push(schema.node("paragraph"));
    return schema.node("doc", null, content);
  }

  /** Gives the Markdown of the editor's document. */
  write(doc) {
    const written = doc.children.map((node) => this.#write(node));
    const used = new Set();
    let [markdown, previous, emptyParagraphs] = ["", null, 0];
    for (let at = 0; at < written.length; at++) {
      if (!written[at].trim()) {
        emptyParagraphs++;
        continue;
      }
      const block = this.#blocks
        .get(written[at])
        ?.find((known) => !used.has(known) && known.written.every((part, offset) => part === written[at + offset]));
      const stillNeighbours =
        block &&
        previous?.index === block.index - 1 &&
        emptyParagraphs === Math.max(previous.gap.split("\n\n").length - 2, 0);
      if (markdown) markdown += stillNeighbours ? previous.gap : "\n\n".repeat(emptyParagraphs + 1);
      markdown += block?.source ?? written[at];
      if (block) at += block.written.length - 1;
      used.add(block);
      [previous, emptyParagraphs] = [block, 0];
    }
    return previous?.last ? markdown + previous.gap : markdown;
  }

  #write(node) {
    if (!this.#written.has(node)) {
      const markdown = this.#editor.markdown.serialize({ type: "doc", content: [node.toJSON()] });
      this.#written.set(node, markdown.replace(/^\n+|\n+$/g, ""));
    }
    return this.#written.get(node);
  }

  #nodesOf(source) {
    const { schema, markdown } = this.#editor;
    try {
      const doc = schema.nodeFromJSON(this.#withParagraphs(markdown.parse(source)));
      doc.check();
      const rewritten = doc.children.map((node) => this.#write(node)).join("\n\n");
      if (rewritten.trim() && meaningOf(rewritten) === meaningOf(source) && !this.#usesDefinition(source))
        return doc.children;
      if (source === "&nbsp;") return doc.children;
    } catch {
      // The editor has no block of that shape.
    }
    return [schema.node("sourceBlock", null, schema.text(source))];
  }

  /** A reference link or a footnote is defined in another block, and the editor would escape its brackets. */
  #usesDefinition(source) {
    const outsideCode = source.replace(/(`+)[^]*?\1/g, "");
    return /(^|[^\\])(\]\[[^\]\n]*\]|\[\^[^\]\n]+\]|\[\[[^\]\n]+\]\])/.test(outsideCode);
  }

  /** The parser gives a picture that stands alone no paragraph, though here a picture is part of a line. */
  #withParagraphs(json) {
    const type = this.#editor.schema.nodes[json.type];
    if (!json.content || type.inlineContent) return json;
    const wrapped = (child) =>
      child.type === "image" ? { type: "paragraph", content: [child] } : this.#withParagraphs(child);
    return { ...json, content: json.content.map(wrapped) };
  }
}
