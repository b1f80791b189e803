// The first run. Each step can be skipped, and done again later.
import { refresh, send, useAction, useApi } from "../api.js";
import { chooseLanguage, language, t } from "../language.js";
import { Card, Choice, Field, Loaded, Problem, submitted, Title } from "../parts/basics.js";
import { Devices } from "../parts/devices.js";
import { OwnVoice } from "../parts/own-voice.js";
import { saveSettings, SettingsForm, SettingsProblem } from "../parts/settings-form.js";
import { SpokenLanguages } from "../parts/spoken-languages.js";
import { changed } from "../parts/undo.js";
import { DropZone } from "../parts/welcome.js";
import { go } from "../router.js";
import { html, useState } from "../vendor/preact.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */
/** @typedef {{setup: Reply<"/api/setup">, settings: Reply<"/api/settings">["settings"], next: string}} StepProps */

/** Saves the step's form, if it has one, and goes on. */
function Onward({ next, form = "", busy = false }) {
  const label = next === "/" ? t("Finish") : t("Continue");
  if (!form) return html`<p class="row end"><a class="button primary" href=${next}>${label}</a></p>`;
  return html`<p class="row end">
    <a class="button" href=${next}>${t("Skip")}</a>
    <button class="primary" form=${form} disabled=${busy}>${label}</button>
  </p>`;
}

function showIn(chosen) {
  localStorage.language = chosen;
  chooseLanguage();
  refresh();
}

/** @param {StepProps} props */
function Languages({ settings, next }) {
  const setting = settings.find(({ name }) => name === "language");
  const stored = /** @type {string[]} */ (setting.value);
  const [chosen, setChosen] = useState(stored);
  const action = useAction();
  const save = () =>
    action.run(async () => {
      if (String(chosen) !== String(stored)) await saveSettings({ language: chosen });
      go(next);
    });
  const interfaces = [
    ["en", "English"],
    ["vi", "Tiếng Việt"],
  ];
  return html`
    <${Card} title=${t("Languages that you speak")}>
      <p>${t("Speech is transcribed better when lifelog knows which languages to expect.")}</p>
      <form id="languages" onSubmit=${submitted(save)}>
        <${SpokenLanguages} chosen=${chosen} disabled=${Boolean(setting.variable)} choose=${setChosen} />
      </form>
      ${setting.variable && html`<p class="note">${t("The environment variable {} is set, and wins over this.", setting.variable)}</p>`}
      <${SettingsProblem} error=${action.error} />
    <//>
    <${Card} title=${t("Language of this app")}>
      <${Choice} label=${t("Language of this app")} value=${language} options=${interfaces} choose=${showIn} />
    <//>
    <${Onward} next=${next} form="languages" busy=${action.busy} />
  `;
}

/** @param {StepProps} props */
function You({ setup, next }) {
  const [typed, setTyped] = useState(null);
  const action = useAction();
  const save = ({ name }) =>
    action.run(async () => {
      if (name.trim() && name !== setup.name) await changed(t("Saved"), () => send("PUT", "/api/setup/name", { name }));
      go(next);
    });
  return html`
    <${Card} title=${t("Your name")}>
      <form id="own-name" class="row" onSubmit=${submitted(save)}>
        <${Field} label=${t("What others call you")}>
          <input name="name" maxlength="80" autocomplete="name" value=${typed ?? setup.name} onInput=${(event) => setTyped(event.target.value)} />
        <//>
      </form>
      <${Problem} error=${action.error} />
    <//>
    <${Card} title=${t("Your voice")}>
      <p>${t("Speak alone for about 30 seconds, so that lifelog can tell you from others. The recording stays on this machine.")}</p>
      <${OwnVoice} isKnown=${setup.has_voice} />
    <//>
    <${Onward} next=${next} form="own-name" busy=${action.busy} />
  `;
}

/** @param {StepProps} props */
const FirstImport = ({ next }) => html`<${DropZone} /><${Onward} next=${next} />`;

/** @param {StepProps} props */
const Phone = ({ next }) => html`
  <${Card} title=${t("Devices")}>
    <p>${t("A paired phone records into lifelog from its browser. It needs an HTTPS address of this server, such as a Tailscale one.")}</p>
    <${Devices} />
  <//>
  <${Onward} next=${next} />
`;

function ClientFiles() {
  const [steps, setSteps] = useState("");
  const action = useAction();
  const write = ({ folder }) =>
    action.run(async () => setSteps((await send("POST", "/api/setup/clients", { folder: folder.trim() })).steps));
  return html`<${Card} title=${t("The plugin and the extension")}>
    <p>${t("lifelog can write its Claude Code plugin, Chrome extension, shell hooks and Zalo sensor into a folder.")}</p>
    <form class="row" onSubmit=${submitted(write)}>
      <${Field} label=${t("Folder")}><input name="folder" required defaultValue="~/lifelog-clients" /><//>
      <button disabled=${action.busy}>${t("Write the files")}</button>
    </form>
    <${Problem} error=${action.error} />
    ${steps && html`<p>${t("They are written. Each program loads its own like this:")}</p><pre class="copyable">${steps}</pre>`}
  <//>`;
}

/** @param {StepProps} props */
const Agents = ({ setup, settings, next }) => html`
  <${Card} title=${t("Connect an agent")}>
    <p>${t("Any agent that speaks MCP can search your lifelog. Give it this as its server:")}</p>
    <pre class="copyable">${setup.mcp_command}</pre>
  <//>
  <${Card}><${SettingsForm} settings=${settings} names=${["claude_projects"]} /><//>
  <${ClientFiles} />
  <${Onward} next=${next} />
`;

const steps = () => [
  { name: "languages", title: t("Languages"), Step: Languages },
  { name: "you", title: t("You"), Step: You },
  { name: "import", title: t("First import"), Step: FirstImport },
  { name: "devices", title: t("Devices"), Step: Phone },
  { name: "agents", title: t("Agents"), Step: Agents },
];

/** @param {{id: string}} props */
export default function Setup({ id }) {
  const [setup, settings] = [useApi("/api/setup"), useApi("/api/settings")];
  const all = steps();
  const at = Math.max(
    all.findIndex(({ name }) => name === id),
    0,
  );
  const next = all[at + 1] ? `/setup/${all[at + 1].name}` : "/";
  const both = { data: setup.data && settings.data, error: setup.error ?? settings.error };
  const link = ({ name, title }, index) =>
    html`<a class="listed" href="/setup/${name}" aria-current=${index === at ? "step" : null}>${index + 1}. ${title}</a>`;
  return html`
    <${Title} text=${t("Set up lifelog")} />
    <div class="with-menu">
      <nav aria-label=${t("Steps")}>${all.map(link)}</nav>
      <${Loaded} from=${both}>
        ${() => html`<div><${all[at].Step} setup=${setup.data} settings=${settings.data.settings} next=${next} /></div>`}
      <//>
    </div>
  `;
}
