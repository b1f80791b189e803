// What Today shows while the home is empty.
import { shared } from "../api.js";
import { t } from "../language.js";
import { html } from "../vendor/preact.js";
import { Card, Title } from "./basics.js";
import { ChooseFiles } from "./uploads.js";

export const DropZone = () => html`
  <${Card} class="dropzone" title=${t("Drop a recording here")}>
    <p>${t("A voice memo, a meeting or a chat export. It is transcribed on this machine, and then you can search it.")}</p>
    <${ChooseFiles} class="primary" label=${t("Choose files")} />
    <p class="meta">${t("Or copy files into")} <code>${shared.session.inbox}</code></p>
    <p class="meta">${t("Recording other people may need their consent.")}</p>
  <//>
`;

export const Welcome = () => html`
  <${Title} text=${t("Welcome")} />
  <${Card} class="row">
    <p class="grow">${t("Tell lifelog your languages, your name and your voice, and pair your phone.")}</p>
    <a class="button primary" href="/setup">${t("Set up lifelog")}</a>
  <//>
  <${DropZone} />
`;
