// Small pieces that several views use.
import { t, told } from "../language.js";
import { html, useEffect, useLayoutEffect, useRef } from "../vendor/preact.js";

export function Title({ text, children }) {
  useEffect(() => void (document.title = `${text} · lifelog`), [text]);
  return html`<div class="title"><h1>${text}</h1>${children && html`<div class="row">${children}</div>`}</div>`;
}

export const Problem = ({ error }) =>
  error && html`<p class="problem" role="alert">${withCode(told(error.message))}</p>`;

/** Calls its child with the data, once that is there. */
export function Loaded({ from, children }) {
  if (from.data) return children(from.data);
  return from.error ? html`<${Problem} error=${from.error} />` : html`<p class="quiet loading">${t("Loading…")}</p>`;
}

export const Card = ({ title, children, class: more = "" }) =>
  html`<section class="card ${more}">${title && html`<h2>${title}</h2>`}${children}</section>`;

/** The server writes commands and settings between backticks. */
export const withCode = (sentence) =>
  sentence.split(/`([^`]+)`/).map((part, at) => (at % 2 ? html`<code>${part}</code>` : part));

export const Notes = ({ notes }) => notes?.map((note) => html`<p class="note">${withCode(told(note))}</p>`);

/** A note's Markdown as a line of plain words. */
export const unmarked = (text) =>
  text
    .replace(/```\w*|\*\*|(?<=^|[\s“])(#+|- \[[ x]\]) |\|( *:?-{3,}:? *\|)+/g, (mark) =>
      mark.startsWith("- ") ? "• " : "",
    )
    .replace(/(\s*\|)+/g, " ·")
    .replace(/^ ·| ·$/g, "");

export const Field = ({ label, children }) => html`<label class="field"><span>${label}</span>${children}</label>`;

export const Choice = ({ label, value, options, choose }) => html`
  <div class="choice" role="group" aria-label=${label}>
    ${options.map(([key, name]) => html`<button type="button" aria-pressed=${key === value} onClick=${() => choose(key)}>${name}</button>`)}
  </div>
`;

export const Select = ({ label, value, options, choose }) => html`
  <${Field} label=${label}>
    <select value=${value ?? ""} onChange=${(event) => choose(event.target.value)}>
      ${options.map(([key, name]) => html`<option value=${key}>${name}</option>`)}
    </select>
  <//>
`;

export const DayPicker = ({ day, before, after, choose }) => html`
  <div class="row tight" data-repeats>
    <button aria-label=${t("Earlier")} onClick=${() => choose(before)}>‹</button>
    <input type="date" aria-label=${t("Date")} min="2000-01-01" value=${day} onChange=${({ target }) => target.value >= "2000" && choose(target.value)} />
    <button aria-label=${t("Later")} onClick=${() => choose(after)}>›</button>
  </div>
`;

export function Dialog({ label, close, children, class: more }) {
  const dialog = useRef(null);
  const isMounted = useRef(true);
  useLayoutEffect(() => {
    const opened = dialog.current;
    opened.showModal();
    return () => {
      isMounted.current = false;
      opened.close();
    };
  }, []);
  const outside = (event) => event.target === dialog.current && close();
  return html`<dialog ref=${dialog} class=${more} aria-label=${label} onClose=${() => isMounted.current && close()} onClick=${outside}><div>${children}</div></dialog>`;
}

/** A form's handler, given its named values. */
export const submitted = (handle) => (event) => {
  event.preventDefault();
  handle(Object.fromEntries(new FormData(event.currentTarget)), event.currentTarget);
};

export const TONES = 8;
export const toneColour = (number) => {
  const probe = document.body.appendChild(Object.assign(document.createElement("i"), { className: `tone-${number}` }));
  probe.style.color = "var(--tone)";
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
};
