// Shows what forgetting would erase, and asks.
import { catchUp, send, toast, useAction } from "../api.js";
import { clock, count, dayName, duration, kindName, t } from "../language.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { Dialog, Loaded, Notes, Problem } from "./basics.js";

export function Forget({ what, close, after }) {
  const [preview, setPreview] = useState({});
  const action = useAction();
  useEffect(() => void send("POST", "/api/forget", what).then((data) => setPreview({ data }), (error) => setPreview({ error })), []);
  const erase = () =>
    action.run(async () => {
      await send("POST", "/api/forget", { ...what, confirm: true });
      toast(t("Erased. Earlier backups still hold it."));
      close();
      after?.();
      await catchUp();
    });
  return html`
    <${Dialog} label=${t("Forget")} close=${close}>
      <h2>${t("Erase this for good?")}</h2>
      <${Loaded} from=${preview}>
        ${(going) => html`
          <ul>
            ${going.episodes.slice(0, 8).map((one) => html`<li>${dayName(one.started_at)}, ${clock(one.started_at)} · ${kindName(one.kind)} ${one.title} ${!one.whole && t("(in part)")}</li>`)}
          </ul>
          <p>${[count(going.episodes.length, "{} episode", "{} episodes"), count(going.events, "{} event", "{} events"), t("{} of audio", duration(going.audio_seconds))].join(" · ")}</p>
          <${Notes} notes=${going.notes} />
        `}
      <//>
      <${Problem} error=${action.error} />
      <div class="row end">
        <button autofocus onClick=${close}>${t("Cancel")}</button>
        <button class="danger" disabled=${!preview.data || action.busy} onClick=${erase}>${action.busy ? t("Erasing…") : t("Erase")}</button>
      </div>
    <//>
  `;
}
