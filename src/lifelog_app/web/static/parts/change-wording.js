// A decision of History in words.
import { clock, dayName, daysName, t } from "../language.js";
import { categoryName } from "./categories.js";
import { goalText } from "./time-rules.js";

/** @typedef {import("../../../../../web/types/replies.js").Reply<"/api/history">["changes"][number]["decisions"][number]} Decision */

/** @param {string} time */
export const momentName = (time) => `${dayName(time)}, ${clock(time)}`;

const person = (name) => (name.toLowerCase() === "me" ? t("Me") : name || t("someone forgotten"));
const voice = (name) => (name ? person(name) : t("no name"));
const claim = (sentence) => sentence || t("something that is no longer in the record");

/** @param {Decision} decision */
function commitmentChange({ subject, value, due }) {
  const status = { done: t("Marked as done"), dismissed: t("Dismissed"), open: t("Marked as open") }[value];
  const date = due ? t("Due date set to {}", dayName(due)) : due === "" && t("Due date removed");
  return [[status, date].filter(Boolean).join(" · "), claim(subject)];
}

/** @param {Decision} decision */
const wordsChange = ({ value, since }) => [
  value ? t("Words corrected") : t("Turn taken out"),
  value || (since ? momentName(since) : ""),
];
/** @param {Decision} decision */
const speakerChange = ({ value, since }) => [
  t("Speaker corrected"),
  [value && person(value), since && momentName(since)].filter(Boolean).join(" · "),
];

/** @type {Record<string, (decision: Decision) => string[]>} */
const WORDINGS = {
  claim_rejected: ({ subject }) => [t("Rejected as not true"), claim(subject)],
  claim_restored: ({ subject }) => [t("Rejection taken back"), claim(subject)],
  commitment_changed: commitmentChange,
  person_linked: ({ subject, value }) => [t("Name joined to a person"), `${person(subject)} → ${person(value)}`],
  person_split: ({ subject }) => [t("Name split from a person"), person(subject)],
  voice_enrolled: ({ value }) => [t("Voice enrolled"), person(value)],
  voice_named: ({ subject, value }) => [
    subject === "me" || subject === "Me" ? t("Your name set") : t("Voice named"),
    subject ? `${person(subject)} → ${person(value)}` : person(value),
  ],
  voices_merged: ({ subject, value }) => [t("Voices merged"), `${voice(subject)} → ${voice(value)}`],
  voice_ignored: ({ subject }) => [t("Voice ignored"), voice(subject)],
  words_corrected: wordsChange,
  text_corrected: wordsChange,
  speaker_corrected: speakerChange,
  sender_corrected: speakerChange,
  recording_moved: ({ since, subject }) => [
    t("Recording's time changed"),
    `${subject} ${t("It began at {} before.", momentName(since))}`.trim(),
  ],
  note_written: ({ subject }) => [t("Note written"), subject],
  note_edited: ({ subject }) => [t("Note edited"), subject],
  note_deleted: ({ subject }) => [t("Note deleted"), subject],
  note_undone: ({ subject }) => [t("Note put back as it was"), subject],
  note_linked: ({ subject, value, removed }) => [
    removed ? t("Notes unlinked") : t("Notes linked"),
    `${subject} → ${value}`,
  ],
  time_rule_set: ({ rule }) =>
    rule.category
      ? [t("Rule set"), `${rule.pattern} → ${categoryName(rule.category)}`]
      : [t("Rule removed"), rule.pattern],
  time_goal_set: ({ goal }) =>
    goal.minutes
      ? [t("Goal set"), `${categoryName(goal.category)}: ${goalText(goal)}`]
      : [t("Goal removed"), categoryName(goal.category)],
  trip_declared: ({ value, since, until }) =>
    value
      ? [t("Trip declared"), `${value} · ${daysName(since, until)}`]
      : [t("Trips taken back"), daysName(since, until)],
  place_named: ({ subject, value }) =>
    value ? [t("Place named"), `${subject} → ${value}`] : [t("Place's name removed"), subject],
  chat_blocked: ({ subject, removed }) => [
    removed ? t("Chat unblocked") : t("Chat blocked"),
    subject || t("someone forgotten"),
  ],
  failure_dismissed: ({ removed }) => [removed ? t("Failure listed again") : t("Failure dismissed"), ""],
  episode_reviewed: ({ subject, since }) => [t("Episode reviewed"), subject || (since ? momentName(since) : "")],
};

/**
 * What was done, and to what.
 * @param {Decision} decision
 */
export function wordingOf(decision) {
  const [action, subject] = WORDINGS[decision.type]?.(decision) ?? [decision.type, decision.subject];
  return { action, subject };
}
