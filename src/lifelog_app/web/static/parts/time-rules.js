// The editors of goals, and of the rules that give apps, sites and folders their categories.
import { send, useAction, useApi } from "../api.js";
import { duration, t } from "../language.js";
import { html, useState } from "../vendor/preact.js";
import { Card, Field, Problem, Select, submitted } from "./basics.js";
import { categoryCalled, categoryName } from "./categories.js";
import { changed } from "./undo.js";

/**
 * @import { Reply } from "../../../../../web/types/replies.js"
 * @typedef {Reply<"/api/time/rules">["goals"][number]} Goal
 * @typedef {Reply<"/api/time/rules">["rules"][number]} Rule
 */

const MINUTES_IN = { day: 1440, week: 7 * 1440 };
const SITE = /^(https?:\/\/\S+|localhost(:\d+)?|([\p{L}\d-]+\.)+(?!(exe|app)$)\p{L}{2,}([:/]\S*)?)$/iu;
const FOLDER = /^(~?\/|[a-z]:[\\/]|\\\\)/i;
const OFFERED_NAMES = 100;

const ruleKinds = () => ({ app: t("App"), site: t("Site"), folder: t("Folder") });

/**
 * Such as "at least 1 h a day".
 * @param {Goal} goal
 */
export function goalText({ minutes, per, at_most: atMost }) {
  const time = duration(minutes * 60);
  if (per === "week") return atMost ? t("at most {} a week", time) : t("at least {} a week", time);
  return atMost ? t("at most {} a day", time) : t("at least {} a day", time);
}

const goalKey = (goal) => `${goal.per} ${goal.at_most} ${goal.category}`;
const categoriesOf = (rules) => [...new Set([...rules.map(({ category }) => category), "Other"])];

const Remove = ({ name, remove }) =>
  html`<button class="bare" aria-label=${t("Remove {}", name)} onClick=${remove}>×</button>`;

/** @param {{goal: Reply<"/api/time">["goals"][number], remove: () => void}} props */
function GoalRow({ goal, remove }) {
  const name = `${categoryName(goal.category)}: ${goalText(goal)}`;
  const isMissed = !goal.met && goal.at_most;
  return html`<li class="removable">
    <div>
      <strong>${categoryName(goal.category)}</strong> ${goalText(goal)}
      <div class="row">
        <progress aria-label=${name} value=${goal.seconds} max=${goal.target_seconds || 1} />
        <span class="meta ${isMissed ? "bad" : ""}">
          ${duration(goal.seconds)} / ${duration(goal.target_seconds)} · ${goal.met ? t("met") : t("not met")}
        </span>
      </div>
    </div>
    <${Remove} name=${name} remove=${remove} />
  </li>`;
}

/** @param {{goals: Reply<"/api/time">["goals"]}} props */
export function Goals({ goals }) {
  const categories = categoriesOf(useApi("/api/time/rules").data?.rules ?? []);
  const [per, setPer] = useState("day");
  const action = useAction();
  const save = (text, goal, form) =>
    action.run(async () => {
      await changed(text, () => send("POST", "/api/time/goals", goal));
      if (form) form.elements.minutes.value = "";
    });
  function add({ category, minutes, limit }, form) {
    const goal = { category, per, minutes: Number(minutes), at_most: limit === "most" };
    const replaced = goals.find((other) => goalKey(other) === goalKey(goal));
    save(replaced ? t("This replaces the goal of {}.", goalText(replaced)) : t("The goal is set."), goal, form);
  }
  const remove = ({ category, per, at_most }) =>
    save(t("The goal is removed."), { category, per, at_most, minutes: 0 });
  const periods = Object.entries({ day: t("Day"), week: t("Week") });
  return html`
    <${Card} title=${t("Goals")}>
      <ul class="plain lines">
        ${goals.map((goal) => html`<${GoalRow} key=${goalKey(goal)} goal=${goal} remove=${() => remove(goal)} />`)}
      </ul>
      <form class="row" onSubmit=${submitted(add)}>
        <${Field} label=${t("Category")}>
          <select name="category">
            ${categories.map((category) => html`<option key=${category} value=${category}>${categoryName(category)}</option>`)}
          </select>
        <//>
        <${Field} label=${t("Limit")}>
          <select name="limit"><option value="least">${t("at least")}</option><option value="most">${t("at most")}</option></select>
        <//>
        <${Field} label=${t("Minutes")}><input name="minutes" type="number" min="1" max=${MINUTES_IN[per]} required /><//>
        <${Select} label=${t("Each")} value=${per} options=${periods} choose=${setPer} />
        <button>${t("Set goal")}</button>
      </form>
      <${Problem} error=${action.error} />
    <//>
  `;
}

/**
 * What a typed pattern seems to be. An app that was used may have a name like a site's, as "zoom.us" has.
 * @param {string} pattern
 * @param {string[]} apps
 */
function kindOf(pattern, apps) {
  if (apps.some((app) => app.toLowerCase() === pattern.toLowerCase())) return "app";
  if (FOLDER.test(pattern)) return "folder";
  return SITE.test(pattern) ? "site" : "app";
}

/** @param {{report: Reply<"/api/time">}} props */
export function Rules({ report }) {
  const rules = useApi("/api/time/rules").data?.rules ?? [];
  const [pattern, setPattern] = useState("");
  const [chosenKind, setChosenKind] = useState("");
  const kind = chosenKind || kindOf(pattern.trim(), Object.keys(report.apps));
  const action = useAction();
  const save = (text, rule) => changed(text, () => send("POST", "/api/time/rules", rule));
  const add = ({ category }, form) =>
    action.run(async () => {
      await save(t("The rule is set."), { kind, pattern, category: categoryCalled(category) });
      form.elements.category.value = "";
      setPattern("");
      setChosenKind("");
    });
  const remove = (rule) => action.run(() => save(t("The rule is removed."), { ...rule, category: "" }));
  const seen = [report.apps, report.sites, report.folders].flatMap((totals) =>
    Object.keys(totals).slice(0, OFFERED_NAMES),
  );
  const row = (/** @type {Rule} */ rule) => html`<li class="removable" key="${rule.kind} ${rule.pattern}">
    <div class="row">
      <span class="meta">${ruleKinds()[rule.kind]}</span><span class="grow">${rule.pattern}</span>${categoryName(rule.category)}
    </div>
    <${Remove} name=${rule.pattern} remove=${() => remove(rule)} />
  </li>`;
  return html`
    <${Card} title=${t("Rules")}>
      <p class="meta">${t("The longest match wins. A change holds for past days too.")}</p>
      <form class="row" onSubmit=${submitted(add)}>
        <${Field} label=${t("Matches")}>
          <input list="in-use" required size="14" maxlength="500" value=${pattern}
            onInput=${({ target }) => setPattern(target.value)} />
        <//>
        <${Select} label=${t("Kind")} value=${kind} options=${Object.entries(ruleKinds())} choose=${setChosenKind} />
        <${Field} label=${t("Category")}><input name="category" list="categories" required size="10" maxlength="60" /><//>
        <button>${t("Add rule")}</button>
      </form>
      <datalist id="in-use">${seen.map((name) => html`<option value=${name} />`)}</datalist>
      <datalist id="categories">${categoriesOf(rules).map((name) => html`<option value=${categoryName(name)} />`)}</datalist>
      <${Problem} error=${action.error} />
      <details>
        <summary>${t("All {} rules", rules.length)}</summary>
        <ul class="plain lines">${rules.map(row)}</ul>
      </details>
    <//>
  `;
}
