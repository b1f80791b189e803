import { t } from "../language.js";
import { Card, Loaded, Notes, Title } from "../parts/basics.js";
import { BriefSections, useBrief } from "../parts/brief.js";
import { html } from "../vendor/preact.js";

/** @param {import("../router.js").Route} props */
export default function Brief({ id }) {
  const found = useBrief(id);
  const nothing = html`<p>${t("There is nothing to tell.")} <a href="/">${t("Today")}</a></p>`;
  return html`
    <${Title} text=${found.data?.title ?? t("Brief")} />
    <${Loaded} from=${found}>
      ${(brief) => html`
        <${Notes} notes=${brief.notes} />
        <${Card} class="brief">${brief.sections.length ? html`<${BriefSections} brief=${brief} more=${found.more} />` : nothing}<//>
      `}
    <//>
  `;
}
