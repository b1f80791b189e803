// The server writes its messages in English, for a terminal. The app words them in its language, and names no command.
import english from "./english.js";
import vietnamese from "./vietnamese.js";

const LONGEST_MATCHED = 1000;
const COMMAND = /`(?:lifelog|uv) [^`]*`|(?<![\w-])--[a-z]{2}/;
/** Between two sentences, or a subject and its cause. */
const JOINT = /(?<=\.) (?=[A-Z`])|: |; /;

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A value that opens a sentence holds no colon, or "a.pdf: " would be taken for a part of that sentence's subject. */
function formOf(parts) {
  const form = parts.map(escaped).join("(.*?)");
  return new RegExp(`^${form.replace(/^\(\.\*\?\) /, "((?:(?!: ).)*?) ")}$`, "s");
}

/** The most particular first. */
function patternsOf(wordings) {
  return Object.entries(wordings)
    .map(([template, wording]) => ({ parts: template.split("{}"), wording }))
    .sort((first, other) => other.parts.join("").length - first.parts.join("").length)
    .map(({ parts, wording }) => ({ parts, wording, form: formOf(parts) }));
}

/** A message with no command of its own is known too, since its cause may have one. */
const allInEnglish = () =>
  Object.fromEntries(Object.keys(vietnamese).map((template) => [template, english[template] ?? template]));

const patterns = {};

function worded(message, language) {
  const known = (patterns[language] ??= patternsOf(language === "vi" ? vietnamese : allInEnglish()));
  const fits = ({ parts, form }) => parts.every((part) => message.includes(part)) && form.test(message);
  const pattern = message.length <= LONGEST_MATCHED && known.find(fits);
  if (pattern) {
    // A value may be a message too, as a cause is. A single word is more likely a name.
    const values = message.match(pattern.form).slice(1);
    const told = values.map((value) => (/ |^(missing|damaged)$/.test(value) ? worded(value, language) : value));
    return pattern.wording.replace(/\{\}/g, () => told.shift());
  }
  const joint = message.length <= LONGEST_MATCHED && message.match(JOINT);
  if (!joint) return COMMAND.test(message) ? "" : message;
  const sides = [message.slice(0, joint.index), message.slice(joint.index + joint[0].length)];
  return sides
    .map((side) => worded(side, language))
    .filter(Boolean)
    .join(joint[0]);
}

/**
 * A message that is not known is split into clauses. One that is still not known stays, unless it names a command.
 * @param {string} message
 * @param {string} language
 */
export const inAppWords = (message, language) => worded(message.trim(), language);
