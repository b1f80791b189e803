// The interface's words, and dates and amounts as its language writes them.
import { inAppWords } from "./messages/index.js";
import vietnamese from "./vietnamese/index.js";

export let language = "en";

export function chooseLanguage(owners) {
  language = (localStorage.language || owners || navigator.language).startsWith("vi") ? "vi" : "en";
  document.documentElement.lang = language;
}

export function t(phrase, ...values) {
  const own = (language === "vi" && Object.hasOwn(vietnamese, phrase) && vietnamese[phrase]) || phrase;
  return own.replace(/\{\}/g, () => values.shift());
}

/**
 * A message of the server's.
 * @param {string} message
 */
export const told = (message) => inAppWords(message, language);

/**
 * A speaker's name. The server has its own words, in English, for the owner, an unnamed voice and a document's page.
 * @param {string} name
 */
export function who(name) {
  const [, word, number] = name?.match(/^(Speaker|Voice|page) ([0-9a-f]+)$/) ?? [];
  if (word) return { Speaker: t("Speaker {}", number), Voice: t("Voice {}", number), page: t("Page {}", number) }[word];
  return name === "Me" ? t("Me") : name;
}

export const count = (number, one, many) => t(number === 1 ? one : many, number.toLocaleString(language));

// The server gives times in the owner's zone, which need not be the browser's, so they are read as text.
export const clock = (time) => time.slice(11, 16);
export const minuteOfDay = (time) => time.slice(11, 13) * 60 + Number(time.slice(14, 16)) + time.slice(17, 19) / 60;

const noon = (day) => new Date(`${day.slice(0, 10)}T12:00:00Z`);
export const isDay = (text) => /^2\d{3}-\d\d-\d\d$/.test(text ?? "") && !Number.isNaN(noon(text).getTime());
export const addDays = (day, days) => new Date(noon(day).getTime() + days * 864e5).toISOString().slice(0, 10);
export const daysBetween = (first, last) => Math.round((noon(last).getTime() - noon(first).getTime()) / 864e5);

/** The first day of an earlier or a later month. */
export function addMonths(day, months) {
  const first = noon(`${day.slice(0, 8)}01`);
  first.setUTCMonth(first.getUTCMonth() + months);
  return first.toISOString().slice(0, 10);
}

const formats = new Map();
/** @param {Intl.DateTimeFormatOptions} options */
function format(options = { day: "numeric", month: "short", year: "numeric" }) {
  const key = language + JSON.stringify(options);
  if (!formats.has(key))
    formats.set(key, new Intl.DateTimeFormat(language === "vi" ? "vi" : "en-GB", { ...options, timeZone: "UTC" }));
  return formats.get(key);
}
export const dayName = (day, options) => format(options).format(noon(day));
export const daysName = (first, last) => format().formatRange(noon(first), noon(last));
export const longDay = (day) => dayName(day, { weekday: "long", day: "numeric", month: "long", year: "numeric" });

export function duration(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds > 0 && seconds < 60) return t("{} s", Math.round(seconds));
  if (minutes && minutes % 60 === 0) return t("{} h", minutes / 60);
  return minutes >= 60 ? t("{} h {} min", Math.floor(minutes / 60), minutes % 60) : t("{} min", minutes);
}

export function bytes(size) {
  const scales = { GB: 1e9, MB: 1e6, kB: 1e3 };
  const [unit, scale] = Object.entries(scales).find(([, least]) => size >= least) ?? ["B", 1];
  return `${(size / scale).toLocaleString(language, { maximumFractionDigits: 1 })} ${unit}`;
}

const KINDS = {
  conversation: () => t("Conversation"),
  meeting: () => t("Meeting"),
  transcript: () => t("Transcript"),
  chat: () => t("Chat"),
  coding: () => t("Coding"),
  read: () => t("Article"),
  note: () => t("Note"),
  image: () => t("Image"),
  mail: () => t("Mail"),
  newsletter: () => t("Newsletter"),
  document: () => t("Document"),
  contact: () => t("Contact"),
  calendar: () => t("Calendar"),
  screen: () => t("Screen"),
  activity: () => t("Activity"),
};
export const kinds = Object.keys(KINDS);
export const kindName = (kind) => KINDS[kind]?.() ?? kind;

/**
 * Talk that has no title of its own is named for its speakers, in the owner's main language.
 * @param {{title: string, kind: string, speakers: string[]}} episode
 */
export function episodeTitle({ title, kind, speakers }) {
  const isNamedForSpeakers = ["conversation", "meeting"].includes(kind) && /^(Conversation|Recording)( |$)/.test(title);
  if (title && !(isNamedForSpeakers && language === "vi")) return title;
  return speakers.slice(0, 4).map(who).join(", ") || kindName(kind);
}
