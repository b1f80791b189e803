// The choice of the languages that the owner speaks, the main one first.
import { language, t } from "../language.js";
import { html } from "../vendor/preact.js";
import { Field } from "./basics.js";

const OFFERED = "vi en zh ja ko th id ms hi ar fr de es pt it nl pl ru uk tr sv da no fi cs el he ro hu tl km lo";

/** @param {{chosen: string[], disabled: boolean, choose: (codes: string[]) => void, id?: string}} props */
export function SpokenLanguages({ chosen, disabled, choose, id }) {
  const names = new Intl.DisplayNames(language, { type: "language" });
  const codes = [...new Set([...OFFERED.split(" "), ...chosen])];
  const set = (at, code) => choose([...new Set(chosen.toSpliced(at, 1, code).filter(Boolean))]);
  const picker = (code, at) => html`<${Field} key=${at} label=${at ? t("Another language") : t("Main language")}>
    <select id=${at ? null : id} value=${code} disabled=${disabled} onChange=${(event) => set(at, event.target.value)}>
      <option value="">${at ? t("None") : t("Detect it")}</option>
      ${codes.map((option) => html`<option value=${option}>${names.of(option)}</option>`)}
    </select>
  <//>`;
  return html`<div class="row">${[...chosen, ""].map(picker)}</div>`;
}
