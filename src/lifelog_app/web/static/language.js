// The interface's words, and dates and amounts as its language writes them.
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

const escaped = (text) => text.replace(/[^\w\s]/g, (sign) => (sign < "\x80" ? `\\${sign}` : sign));
const SENTENCES = Object.keys(vietnamese)
  .filter((phrase) => phrase.endsWith("."))
  .map((phrase) => [phrase, new RegExp(`^${phrase.split("{}").map(escaped).join("(.+)")}$`)]);

/** A sentence of the server's, which writes in English. */
export function told(sentence) {
  const [phrase, form] = SENTENCES.find(([, one]) => one.test(sentence)) ?? [];
  return phrase ? t(phrase, ...sentence.match(form).slice(1)) : sentence;
}

/** The owner is "Me" until they give their name, which in Vietnamese looks like "mother". */
export const who = (name) => (name === "Me" ? t("Me") : name);

export const count = (number, one, many) => t(number === 1 ? one : many, number.toLocaleString(language));

// The server gives times in the owner's zone, which need not be the browser's, so they are read as text.
export const clock = (time) => time.slice(11, 16);
export const minuteOfDay = (time) => time.slice(11, 13) * 60 + Number(time.slice(14, 16)) + time.slice(17, 19) / 60;

const noon = (day) => new Date(`${day.slice(0, 10)}T12:00:00Z`);
export const isDay = (text) => /^2\d{3}-\d\d-\d\d$/.test(text ?? "") && !Number.isNaN(noon(text).getTime());
export const addDays = (day, days) => new Date(noon(day).getTime() + days * 864e5).toISOString().slice(0, 10);
export const daysBetween = (first, last) => Math.round((noon(last) - noon(first)) / 864e5);

const formats = new Map();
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
  const [unit, scale] = [
    ["GB", 1e9],
    ["MB", 1e6],
    ["kB", 1e3],
  ].find(([, least]) => size >= least) ?? ["B", 1];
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
