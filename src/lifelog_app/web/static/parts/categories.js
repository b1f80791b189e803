// The categories of time use. The built-in ones are stored in English, and shown in the interface's language.
import { t } from "../language.js";
import { toneColour, TONES } from "./basics.js";

const GOLDEN_ANGLE = 137.508;

/** @returns {Record<string, string>} */
const builtIn = () => ({
  Coding: t("Coding"),
  Communication: t("Communication"),
  Meetings: t("Meetings"),
  Writing: t("Writing"),
  Reading: t("Reading"),
  Entertainment: t("Entertainment"),
  Social: t("Social"),
  Other: t("Other"),
});

/**
 * What to show for a category. Any other name is given back as it is.
 * @param {string} category
 */
export function categoryName(category) {
  const names = builtIn();
  return Object.hasOwn(names, category) ? names[category] : category;
}

/**
 * The category that a typed name means.
 * @param {string} name
 */
export function categoryCalled(name) {
  const typed = name.trim().normalize().toLowerCase();
  return Object.entries(builtIn()).find(([, shown]) => shown.toLowerCase() === typed)?.[0] ?? name;
}

/**
 * A colour of its own for each of these categories: the theme's tones, and then hues spread around the wheel.
 * @param {string[]} categories
 */
export function categoryColours(categories) {
  const colour = (place) =>
    place < TONES ? toneColour(place) : `hsl(${((place * GOLDEN_ANGLE) % 360).toFixed(1)}, 75%, 50%)`;
  return new Map(categories.map((category, place) => [category, colour(place)]));
}
