import { useApi } from "../api.js";
import { language, t } from "../language.js";
import { Card, Loaded, Notes, Title } from "../parts/basics.js";
import { BriefSections } from "../parts/brief.js";
import { html } from "../vendor/preact.js";

export default function Brief({ id }) {
  const found = useApi("/api/brief", { about: id, language, budget: 4000 });
  return html`
    <${Title} text=${found.data?.title ?? t("Brief")} />
    <${Loaded} from=${found}>
      ${(brief) => html`
        <${Notes} notes=${brief.notes} />
        <${Card} class="brief">
          ${brief.sections.length ? html`<${BriefSections} brief=${brief} />` : html`<p>${t("There is nothing to tell.")} <a href="/">${t("Today")}</a></p>`}
        <//>
      `}
    <//>
  `;
}
