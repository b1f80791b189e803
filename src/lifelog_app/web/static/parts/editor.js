// The block editor. It reads and writes Markdown, in which HTML is only text.
import { t } from "../language.js";
import {
  CodeBlock,
  Editor,
  HardBreak,
  Image,
  Markdown,
  Paragraph,
  StarterKit,
  TableCell,
  TableHeader,
  TableKit,
  TaskItem,
  TaskList,
} from "../vendor/editor.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { PENDING } from "./autosave.js";
import { readFile } from "./draft-store.js";
import { MarkdownBlocks, markdownReader, SourceBlock } from "./markdown-blocks.js";

const element = (name, values) => Object.assign(document.createElement(name), values);

/** A `mermaid` block shows its diagram below it, as an image, in which nothing can run. */
const Diagrams = CodeBlock.extend({
  renderMarkdown({ attrs, content }) {
    const code = content?.map((text) => text.text).join("") ?? "";
    const longestRun = [...code.matchAll(/`+/g)].reduce((longest, [run]) => Math.max(longest, run.length), 2);
    const fence = "`".repeat(longestRun + 1);
    return `${fence}${attrs?.language ?? ""}\n${code}\n${fence}`;
  },
  addNodeView:
    () =>
    ({ node }) => {
      const [dom, pre, code, figure] = [
        element("div"),
        element("pre"),
        element("code"),
        element("div", { contentEditable: "false", className: "diagram" }),
      ];
      pre.append(code);
      dom.append(pre, figure);
      let timer;
      async function draw(source) {
        try {
          const { renderMermaidSVG } = await import("../vendor/diagram.js");
          const { backgroundColor: bg, color: fg } = getComputedStyle(document.body);
          const svg = renderMermaidSVG(source, { bg, fg, font: "sans-serif" }).replace(/@import url\([^)]*\);?/g, "");
          figure.replaceChildren(
            element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: t("Diagram") }),
          );
        } catch {
          figure.textContent = t("This diagram cannot be drawn yet.");
        }
      }
      function update(now) {
        if (now.type !== node.type) return false;
        clearTimeout(timer);
        if (now.attrs.language === "mermaid") timer = setTimeout(draw, 250, now.textContent);
        else figure.replaceChildren();
        return true;
      }
      update(node);
      return { dom, contentDOM: code, update, ignoreMutation: ({ target }) => figure.contains(target) };
    },
});

/** @param {{src?: string, alt?: string}} attributes */
function pictureElement({ src, alt }) {
  if (/^(\/api\/notes\/\w+\/attachments\/\w+$|data:image\/)/.test(src)) return element("img", { src, alt: alt ?? "" });
  // A picture from another host would tell that host when the note is read, so only its address is shown.
  if (!src?.startsWith(PENDING)) return element("span", { className: "note", textContent: `${alt ?? ""} ${src}` });
  const [picture, reader] = [element("img", { alt: alt ?? "" }), new FileReader()];
  reader.onload = () => (picture.src = String(reader.result));
  readFile(src.slice(PENDING.length)).then(
    (file) => file && reader.readAsDataURL(file),
    () => {},
  );
  return picture;
}

/** As in Markdown, a picture is part of a line, so it can stand in a bullet or a cell. */
const OwnImages = Image.extend({
  addNodeView:
    () =>
    ({ node }) => ({ dom: pictureElement(node.attrs) }),
}).configure({ inline: true, allowBase64: true });

/** Text at the start of a line must not be read back as a list, a heading, a rule or indented code. */
const Paragraphs = Paragraph.extend({
  renderMarkdown(node, helpers, context) {
    const lines = Paragraph.config.renderMarkdown.call(this, node, helpers, context).replace(/^[ \t]+/gm, "");
    return lines.replace(/^(?=[-+](\s|$)|--|==*\s*$|#+(\s|$)|\||:-)/gm, "\\").replace(/^(\d+)(?=[.)](\s|$))/gm, "$1\\");
  },
});

/** Two spaces and a newline break a line only after some text in a paragraph. */
const LineBreaks = HardBreak.extend({
  renderMarkdown: (node, helpers, { parentType, previousNode }) =>
    parentType === "paragraph" && previousNode?.type === "text" ? "  \n" : "<br>",
});

/** A Markdown table's cell holds only lines of text, so the editor offers no list or other block in one. */
const cells = [TableCell, TableHeader].map((cell) => cell.extend({ content: "paragraph+" }));

const DIAGRAM = {
  type: "codeBlock",
  attrs: { language: "mermaid" },
  content: [{ type: "text", text: "graph LR\n  A --> B" }],
};

/** Puts the caret after what is selected, so that what is inserted next replaces nothing. */
const afterSelection = (chain) => chain.command(({ tr, commands }) => commands.setTextSelection(tr.selection.to));

/** Changes only the part of the document that differs, so that the caret stays where it is. */
function showDocument(editor, doc) {
  const { tr } = editor.state;
  const start = tr.doc.content.findDiffStart(doc.content);
  if (start === null) return;
  const { a: oldEnd, b: newEnd } = tr.doc.content.findDiffEnd(doc.content);
  const overlap = Math.max(start - Math.min(oldEnd, newEnd), 0);
  tr.replace(start, oldEnd + overlap, doc.slice(start, newEnd + overlap));
  if (!tr.doc.eq(doc)) tr.replaceWith(0, tr.doc.content.size, doc.content);
  editor.view.dispatch(
    tr.setMeta("addToHistory", false).setMeta("preventUpdate", true).setMeta("preventAutolink", true),
  );
}

/** Each tool is its label, the mark or node that shows it as pressed (or null), and its command. */
const tools = () => [
  [t("Heading"), "heading", (chain) => chain.toggleHeading({ level: 2 })],
  [t("Bold"), "bold", (chain) => chain.toggleBold()],
  [t("List"), "bulletList", (chain) => chain.toggleBulletList()],
  [t("Tasks"), "taskList", (chain) => chain.toggleTaskList()],
  [t("Quote"), "blockquote", (chain) => chain.toggleBlockquote()],
  [t("Code"), "codeBlock", (chain) => chain.toggleCodeBlock()],
  [t("Table"), null, (chain) => afterSelection(chain).insertTable({ rows: 3, cols: 2, withHeaderRow: true })],
  [t("Diagram"), null, (chain) => afterSelection(chain).insertContent(DIAGRAM)],
];
const tableTools = () => [
  [t("Bold"), "bold", (chain) => chain.toggleBold()],
  [t("Add row"), null, (chain) => chain.addRowAfter()],
  [t("Add column"), null, (chain) => chain.addColumnAfter()],
  [t("Delete row"), null, (chain) => chain.deleteRow()],
  [t("Delete column"), null, (chain) => chain.deleteColumn()],
];

// Else what is typed just after a click would go to the button.
const keepFocus = (event) => event.target.matches("button") && event.preventDefault();

/**
 * `attach(file)` gives the address of the file. When `markdown` is not what was last typed, the editor shows it.
 * @param {{markdown: string, readOnly: boolean, changed: (markdown: string) => void, attach: (file: File) => string}} props
 */
export function BlockEditor({ markdown, readOnly, changed, attach }) {
  const [place, editor, latest, blocks, shown] = [useRef(null), useRef(null), useRef(null), useRef(null), useRef(null)];
  const [, redraw] = useState(null);
  latest.current = { changed, attach };

  function insert(files) {
    for (const file of files) {
      const src = latest.current.attach(file);
      if (!/\.(png|jpe?g|gif|webp)$/i.test(file.name)) continue;
      const picture = { type: "image", attrs: { src, alt: file.name.replace(/[[\]\\`]/g, " ") } };
      const inCode = editor.current.state.selection.$to.parent.type.spec.code;
      const chain = afterSelection(editor.current.chain());
      (inCode ? chain.exitCode() : chain).insertContent(picture).run();
    }
    editor.current.view.focus();
  }

  function chosen({ target }) {
    insert([...target.files]);
    target.value = "";
  }

  function updated() {
    const text = blocks.current.write(editor.current.state.doc);
    if (text === shown.current) return;
    shown.current = text;
    latest.current.changed(text);
  }

  useLayoutEffect(() => {
    function taken(files) {
      if (files?.length) insert([...files]);
      return files?.length > 0;
    }
    editor.current = new Editor({
      element: place.current,
      injectCSS: false,
      autofocus: !markdown,
      extensions: [
        StarterKit.configure({
          codeBlock: false,
          hardBreak: false,
          paragraph: false,
          underline: false,
          link: { openOnClick: false },
        }),
        // Tiptap's type asks for the module `marked`, and uses only what an instance has too.
        Markdown.configure({ marked: /** @type {any} */ (markdownReader()) }),
        TaskItem.configure({ nested: true }),
        TableKit.configure({ tableCell: false, tableHeader: false }),
        ...[Diagrams, LineBreaks, OwnImages, Paragraphs, SourceBlock, TaskList, ...cells],
      ],
      editorProps: {
        attributes: { role: "textbox", "aria-multiline": "true", "aria-label": t("Note") },
        handlePaste: (_, event) => taken(event.clipboardData?.files),
        handleDrop: (_, event) => taken(event.dataTransfer?.files),
      },
      onUpdate: ({ transaction }) => transaction.docChanged && updated(),
      onTransaction: () => redraw({}),
    });
    blocks.current = new MarkdownBlocks(editor.current);
    return () => editor.current.destroy();
  }, []);

  useLayoutEffect(() => {
    if (markdown === shown.current) return;
    const opening = shown.current === undefined;
    shown.current = markdown;
    showDocument(editor.current, blocks.current.read(markdown));
    if (opening) editor.current.commands.setTextSelection(0);
  }, [markdown]);

  useLayoutEffect(() => editor.current.setEditable(!readOnly, false), [readOnly]);

  function toolButton([name, active, apply]) {
    const pressed = active && Boolean(editor.current?.isActive(active));
    const use = () => apply(editor.current.chain().focus()).run();
    return html`<button class="bare small" aria-pressed=${pressed} onClick=${use}>${name}</button>`;
  }

  return html`
    <div class="editor">
      <div class="row tight tools" role="group" aria-label=${t("Formatting")} hidden=${readOnly} onMouseDown=${keepFocus}>
        ${(editor.current?.isActive("table") ? tableTools() : tools()).map(toolButton)}
        <label class="button bare small">${t("Image or file")}<input class="unseen" type="file" multiple onChange=${chosen} /></label>
      </div>
      <div ref=${place} />
    </div>
  `;
}
