export { Editor } from "@tiptap/core";
export { CodeBlock } from "@tiptap/extension-code-block";
export { Image } from "@tiptap/extension-image";
export { TaskItem, TaskList } from "@tiptap/extension-list";
export { TableKit } from "@tiptap/extension-table";
export { Markdown } from "@tiptap/markdown";
export { StarterKit } from "@tiptap/starter-kit";
export { Marked } from "marked";
