// The editors of goals, and of the rules that give apps, sites and folders their categories.
import { refresh, send, useAction, useApi } from "../api.js";
import { duration, t } from "../language.js";
import { html } from "../vendor/preact.js";
import { Card, Field, Problem, submitted } from "./basics.js";

const ruleKinds = () => ({ app: t("App"), site: t("Site"), folder: t("Folder") });

function useSaving(path) {
  const action = useAction();
  const save = (body, form) => action.run(async () => (await send("POST", path, body), form?.reset(), refresh()));
  return [save, action.error];
}

export function Goals({ goals }) {
  const [save, error] = useSaving("/api/time/goals");
  const add = ({ category, minutes, per, limit }, form) =>
    save({ category, per, minutes: Number(minutes), at_most: limit === "most" }, form);
  return html`
    <${Card} title=${t("Goals")}>
      <ul class="plain">
        ${goals.map(
          (goal) => html`<li class="row">
            <strong>${goal.category}</strong>
            <progress aria-label=${goal.category} value=${goal.seconds} max=${goal.target_seconds || 1} />
            <span class="grow meta">${duration(goal.seconds)} / ${goal.at_most ? t("at most") : t("at least")} ${duration(goal.target_seconds)} · ${goal.met ? t("met") : t("not met")}</span>
            <button class="bare" aria-label=${t("Remove {}", goal.category)} onClick=${() => save({ category: goal.category, per: goal.per, minutes: 0 })}>×</button>
          </li>`,
        )}
      </ul>
      <form class="row" onSubmit=${submitted(add)}>
        <${Field} label=${t("Category")}><input name="category" list="categories" required size="10" /><//>
        <${Field} label=${t("Limit")}><select name="limit"><option value="least">${t("at least")}</option><option value="most">${t("at most")}</option></select><//>
        <${Field} label=${t("Minutes")}><input name="minutes" type="number" min="1" max="10080" required /><//>
        <${Field} label=${t("Each")}><select name="per"><option value="day">${t("Day")}</option><option value="week">${t("Week")}</option></select><//>
        <button>${t("Set goal")}</button>
      </form>
      <${Problem} error=${error} />
    <//>
  `;
}

export function Rules({ report }) {
  const rules = useApi("/api/time/rules").data?.rules ?? [];
  const [save, error] = useSaving("/api/time/rules");
  const seen = [report.apps, report.sites, report.folders].flatMap((totals) => Object.keys(totals).slice(0, 30));
  return html`
    <${Card} title=${t("Rules")}>
      <p class="meta">${t("The longest match wins. A change holds for past days too.")}</p>
      <form class="row" onSubmit=${submitted(save)}>
        <${Field} label=${t("Kind")}><select name="kind">${Object.entries(ruleKinds()).map(([kind, name]) => html`<option value=${kind}>${name}</option>`)}</select><//>
        <${Field} label=${t("Matches")}><input name="pattern" list="in-use" required size="14" /><//>
        <${Field} label=${t("Category")}><input name="category" list="categories" required size="10" /><//>
        <button>${t("Add rule")}</button>
      </form>
      <datalist id="in-use">${seen.map((name) => html`<option value=${name} />`)}</datalist>
      <datalist id="categories">${[...new Set(rules.map(({ category }) => category))].map((name) => html`<option value=${name} />`)}</datalist>
      <${Problem} error=${error} />
      <details>
        <summary>${t("All {} rules", rules.length)}</summary>
        <ul class="plain lines">
          ${rules.map(
            (rule) => html`<li class="row">
              <span class="meta">${ruleKinds()[rule.kind]}</span><span class="grow">${rule.pattern}</span>${rule.category}
              <button class="bare" aria-label=${t("Remove {}", rule.pattern)} onClick=${() => save({ ...rule, category: "" })}>×</button>
            </li>`,
          )}
        </ul>
      </details>
    <//>
  `;
}
