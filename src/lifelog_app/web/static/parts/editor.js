// The block editor. It reads and writes Markdown, in which HTML is only text.
import { t } from "../language.js";
import { CodeBlock, Editor, Image, Markdown, Marked, StarterKit, TableKit, TaskItem, TaskList } from "../vendor/editor.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";

const element = (name, values) => Object.assign(document.createElement(name), values);

/** A `mermaid` block shows its diagram below it, as an image, in which nothing can run. */
const Diagrams = CodeBlock.extend({
  addNodeView: () => ({ node }) => {
    const [dom, pre, code, figure] = [element("div"), element("pre"), element("code"), element("div", { contentEditable: "false", className: "diagram" })];
    pre.append(code);
    dom.append(pre, figure);
    let timer;
    async function draw(source) {
      try {
        const { renderMermaidSVG } = await import("../vendor/diagram.js");
        const { backgroundColor: bg, color: fg } = getComputedStyle(document.body);
        const svg = renderMermaidSVG(source, { bg, fg, font: "sans-serif" }).replace(/@import url\([^)]*\);?/g, "");
        figure.replaceChildren(element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: t("Diagram") }));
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

/** A picture from another host would tell that host when the note is read, so only its address is shown. */
const OwnImages = Image.extend({
  addNodeView: () => ({ node: { attrs } }) => ({
    dom: /^(\/api\/notes\/\w+\/attachments\/\w+$|data:image\/)/.test(attrs.src)
      ? element("img", { src: attrs.src, alt: attrs.alt ?? "" })
      : element("p", { className: "note", textContent: `${attrs.alt ?? ""} ${attrs.src}` }),
  }),
});

const tools = () => [
  [t("Heading"), "heading", (chain) => chain.toggleHeading({ level: 2 })],
  [t("Bold"), "bold", (chain) => chain.toggleBold()],
  [t("List"), "bulletList", (chain) => chain.toggleBulletList()],
  [t("Tasks"), "taskList", (chain) => chain.toggleTaskList()],
  [t("Quote"), "blockquote", (chain) => chain.toggleBlockquote()],
  [t("Code"), "codeBlock", (chain) => chain.toggleCodeBlock()],
  [t("Table"), null, (chain) => chain.insertTable({ rows: 3, cols: 2, withHeaderRow: true })],
  [t("Diagram"), null, (chain) => chain.insertContent({ type: "codeBlock", attrs: { language: "mermaid" }, content: [{ type: "text", text: "graph LR\n  A --> B" }] })],
];
const tableTools = () => [
  [t("Add row"), null, (chain) => chain.addRowAfter()],
  [t("Add column"), null, (chain) => chain.addColumnAfter()],
  [t("Delete row"), null, (chain) => chain.deleteRow()],
  [t("Delete column"), null, (chain) => chain.deleteColumn()],
];

// Else what is typed just after a click would go to the button.
const keepFocus = (event) => event.target.matches("button") && event.preventDefault();

/** `attach(file)` gives the address at which the file is kept, or nothing. */
export function BlockEditor({ markdown, changed, attach }) {
  const [place, editor, latest] = [useRef(), useRef(), useRef()];
  const [, redraw] = useState();
  latest.current = { changed, attach };

  async function insert(files) {
    for (const file of files) {
      const src = await latest.current.attach(file);
      if (src && /\.(png|jpe?g|gif|webp)$/i.test(file.name)) editor.current.chain().focus().setImage({ src, alt: file.name }).run();
    }
  }

  useLayoutEffect(() => {
    const taken = (files) => files?.length > 0 && Boolean(insert([...files]));
    editor.current = new Editor({
      element: place.current,
      injectCSS: false,
      content: markdown,
      contentType: "markdown",
      autofocus: !markdown,
      extensions: [
        StarterKit.configure({ codeBlock: false, underline: false, link: { openOnClick: false } }),
        Markdown.configure({ marked: new Marked({ tokenizer: { html() {}, tag() {} } }) }),
        TaskItem.configure({ nested: true }),
        ...[Diagrams, OwnImages, TableKit, TaskList],
      ],
      editorProps: {
        attributes: { role: "textbox", "aria-multiline": "true", "aria-label": t("Note") },
        handlePaste: (_, event) => taken(event.clipboardData?.files),
        handleDrop: (_, event) => taken(event.dataTransfer?.files),
      },
      onUpdate: ({ editor, transaction }) => transaction.docChanged && latest.current.changed(editor.getMarkdown()),
      onTransaction: () => redraw({}),
    });
    return () => editor.current.destroy();
  }, []);

  return html`
    <div class="editor">
      <div class="row tight tools" role="group" aria-label=${t("Formatting")} onMouseDown=${keepFocus}>
        ${[...tools(), ...(editor.current?.isActive("table") ? tableTools() : [])].map(
          ([name, active, apply]) =>
            html`<button class="bare small" aria-pressed=${active && Boolean(editor.current?.isActive(active))} onClick=${() => apply(editor.current.chain().focus()).run()}>${name}</button>`,
        )}
        <label class="button bare small">${t("Image or file")}<input class="unseen" type="file" multiple onChange=${({ target }) => insert([...target.files])} /></label>
      </div>
      <div ref=${place} />
    </div>
  `;
}
