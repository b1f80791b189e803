// Decides what is kept of each page's reports, and sends it.
import { addSeconds, closeSlice, enqueue, event, flush } from "./outbox.js";
import { BLOCKED, describe, isPrivateAddress, mayRecord } from "./privacy.js";
import { mask } from "./shared/masking.js";
import { digest } from "./shared/server.js";

const IDLE_SECONDS = 120;
const READABILITY = "node_modules/@mozilla/readability/Readability.js";

const settings = () => chrome.storage.local.get({ server: null, paused: false, blocked: BLOCKED, problem: "" });

async function isWatched(tab, video) {
  if (!tab.active || !(await chrome.windows.get(tab.windowId)).focused) return false;
  const state = await chrome.idle.queryState(IDLE_SECONDS);
  return state === "active" || (state === "idle" && (video || tab.audible));
}

const REPORTS = {
  async beat(page, { seconds, video, channel }, tab) {
    if (!(await isWatched(tab, video))) return false;
    const playing = video || tab.audible ? { playing: true } : {};
    await addSeconds({ ...page, ...playing, ...(channel ? { channel: mask(channel, 100) } : {}) }, seconds);
  },
  async reader(_page, _report, tab) {
    await chrome.scripting.executeScript({ target: { tabId: tab.id }, files: [READABILITY] }).catch(async (error) => {
      if (await fetch(READABILITY).catch(() => null)) throw error;
      await chrome.storage.session.set({ unbuilt: true });
      throw error;
    });
  },
  async read(page, { text, site, byline, lang }) {
    if (text.length < 300) return;
    const article = { text: mask(text, 100_000), chars: text.length, lang: lang || null };
    const credit = { site: site ? mask(site, 300) : null, byline: byline ? mask(byline, 300) : null };
    const uid = `read:${await digest(`${page.url}\n${article.text}`)}`;
    await enqueue(event("read", Date.now(), { ...page, ...article, ...credit }, uid));
  },
  async selection(page, { text }) {
    if (text.trim().length >= 20) await enqueue(event("selection", Date.now(), { ...page, text: mask(text, 5000) }));
  },
};

/** Whether the report was kept. */
async function take(report, tab) {
  const { server, paused, blocked } = await settings();
  if (!server || paused || tab.incognito || !mayRecord(report.url, blocked)) return false;
  const key = `private:${new URL(report.url).hostname}`;
  if ((await chrome.storage.local.get(key))[key]) return false;
  return (await REPORTS[report.type](describe(report.url, report.title), report, tab)) !== false;
}

async function send() {
  const { server, paused } = await settings();
  await closeSlice(paused ? 0 : 10_000);
  let problem = await flush(server).then(() => "", (error) => error.message);
  if ((await chrome.storage.session.get("unbuilt")).unbuilt) {
    problem ||= "Articles are not read: run `npm install` in the extension's folder, then reload it.";
  }
  await chrome.storage.local.set({ problem });
}

async function showState() {
  const { paused, problem } = await settings();
  await chrome.action.setBadgeText({ text: paused ? "OFF" : problem ? "!" : "" });
  await chrome.action.setBadgeBackgroundColor({ color: paused ? "#5f6368" : "#fbbc04" });
  const state = paused ? "paused. Click to resume" : "recording. Click to pause";
  await chrome.action.setTitle({ title: `lifelog is ${state}. ${problem}` });
}

chrome.runtime.onMessage.addListener((report, sender, reply) => {
  const fromOptions = sender.url.startsWith(chrome.runtime.getURL(""));
  (fromOptions ? send() : take(report, sender.tab)).then(reply, () => reply(false));
  return true;
});

// A public name may lead into a private network. It is remembered, since a page from the cache has no address.
chrome.webRequest.onResponseStarted.addListener(
  ({ url, ip, fromCache }) => {
    if (!ip || fromCache) return;
    const key = `private:${new URL(url).hostname}`;
    isPrivateAddress(ip) ? chrome.storage.local.set({ [key]: true }) : chrome.storage.local.remove(key);
  },
  { urls: ["http://*/*", "https://*/*"], types: ["main_frame"] },
);

chrome.action.onClicked.addListener(async () => {
  const { server, paused } = await settings();
  await (server ? chrome.storage.local.set({ paused: !paused }) : chrome.runtime.openOptionsPage());
});
chrome.runtime.onInstalled.addListener(async () => {
  if (!(await settings()).server) await chrome.runtime.openOptionsPage();
});
chrome.runtime.onStartup.addListener(send);
chrome.storage.local.onChanged.addListener(showState);
chrome.alarms.onAlarm.addListener(send);
chrome.alarms.get("send").then((alarm) => alarm ?? chrome.alarms.create("send", { periodInMinutes: 1 }));
showState();
