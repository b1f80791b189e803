// Runs in each page. It only reports; the service worker decides what is kept.
const BEAT_SECONDS = 5;
const READ_SECONDS = 30;
const FIELDS = "input, textarea, select, [contenteditable]:not([contenteditable=false]), [role=textbox]";
const PASSWORD = "input[type=password], input[autocomplete*=password], input[autocomplete*=one-time-code]";
const CHANNEL = `ytd-watch-metadata ytd-channel-name a, ytd-video-owner-renderer ytd-channel-name a,
  ytd-reel-video-renderer yt-reel-channel-bar-view-model a, .slim-owner-channel-name`;

let page = {};

/** Single-page apps change their address without loading. */
function currentPage() {
  const url = location.href.split("#")[0];
  if (page.url !== url) page = { url, seconds: 0, engaged: 0, read: false, secret: false };
  return page;
}

function hasPassword(root) {
  if (root.querySelector(PASSWORD)) return true;
  for (const element of root.querySelectorAll("*")) {
    const custom = element.localName.includes("-") && element instanceof HTMLElement;
    const inner = custom ? chrome.dom.openOrClosedShadowRoot(element) : (element.shadowRoot ?? element.contentDocument);
    if (inner && hasPassword(inner)) return true;
  }
  return false;
}

async function tell(type, more) {
  if (!chrome.runtime?.id) return false; // The extension was reloaded under this page.
  // It stays so, since "show password" turns the field into a plain one.
  if ((currentPage().secret ||= hasPassword(document))) return false;
  return chrome.runtime.sendMessage({ type, url: location.href, title: document.title, ...more }).catch(() => false);
}

function article() {
  const copy = document.cloneNode(true);
  copy.querySelectorAll(FIELDS).forEach((field) => field.remove());
  const found = new Readability(copy, { serializer: (element) => element }).parse();
  if (!found) return null;
  for (const block of found.content.querySelectorAll("p, div, li, h1, h2, h3, h4, h5, h6, pre, blockquote, tr, br")) {
    block.before("\0");
    block.after("\0");
  }
  found.content.querySelectorAll("td, th").forEach((cell) => cell.after(" "));
  const paragraphs = found.content.textContent.split("\0").map((text) => text.replace(/\s+/g, " ").trim());
  return { text: paragraphs.filter(Boolean).join("\n\n"), site: found.siteName, byline: found.byline, lang: found.lang };
}

/** YouTube keeps the pages that were left in its document, hidden. Its metadata is that of the first page loaded. */
function channel() {
  if (!/(^|\.)youtube\.com$/.test(location.hostname) || !/^\/(watch|shorts|live)\b/.test(location.pathname)) return "";
  return [...document.querySelectorAll(CHANNEL)].find((name) => name.checkVisibility())?.textContent.trim() ?? "";
}

async function count() {
  const here = currentPage();
  here.secret ||= Boolean(document.querySelector(PASSWORD));
  if (document.hidden || ++here.seconds < BEAT_SECONDS) return;
  here.seconds = 0;
  const video = [...document.querySelectorAll("video")].some(({ paused, muted, loop }) => !paused && !(muted && loop));
  if (await tell("beat", { seconds: BEAT_SECONDS, video, channel: channel() })) here.engaged += BEAT_SECONDS;
  if (here.engaged >= READ_SECONDS && !here.read && document.designMode !== "on" && (await tell("reader"))) {
    const found = here === currentPage() && article();
    here.read = !found || (await tell("read", found));
  }
}

function copied() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  const selection = getSelection();
  if (focused?.matches(FIELDS) || focused?.isContentEditable || !selection.rangeCount) return;
  const typed = [...document.querySelectorAll(FIELDS)].filter((field) => field.isContentEditable);
  if (!typed.some((field) => selection.containsNode(field, true))) tell("selection", { text: selection.toString() });
}

setInterval(count, 1000);
addEventListener("copy", (event) => event.isTrusted && copied(), true);
