// The paired devices: pairing one by a QR code, and revoking one.
import { refresh, send, toast, url, useAction, useApi } from "../api.js";
import { clock, dayName, t, told } from "../language.js";
import { html, useState } from "../vendor/preact.js";
import { Dialog, Field, Loaded, Problem, submitted } from "./basics.js";
import { SettingsProblem } from "./settings-form.js";

function PairingCode({ pairing, close }) {
  return html`<${Dialog} label=${t("Pair {}", pairing.name)} close=${close} class="pairing">
    <h2>${t("Pair {}", pairing.name)}</h2>
    <img src=${pairing.qr} alt=${t("QR code of the pairing link")} />
    <p>${t("Scan it with the phone's camera, or paste the link into the extension or the desktop agent.")}</p>
    <${Field} label=${t("Pairing link")}><input readonly value=${pairing.link} onFocus=${(event) => event.target.select()} /><//>
    <p class="meta">${t("It is shown only now. It lets the device add to the memory, but not read it.")}</p>
    ${pairing.is_local && html`<p class="note">${t("This address works only on this computer. For a phone, pair with an HTTPS address, such as a Tailscale one.")}</p>`}
    <div class="row end"><button class="primary" onClick=${close}>${t("Close")}</button></div>
  <//>`;
}

function Pairing() {
  const { data: setup } = useApi("/api/setup");
  const [pairing, setPairing] = useState(null);
  const action = useAction();
  const pair = ({ name, address }, form) =>
    action.run(async () => {
      setPairing({ name, ...(await send("POST", "/api/devices", { name, url: address.trim() || null })) });
      form.reset();
      refresh();
    });
  return html`
    <form class="row" onSubmit=${submitted(pair)}>
      <${Field} label=${t("Name of the device")}><input name="name" required maxlength="80" placeholder=${t("phone")} /><//>
      <${Field} label=${t("This server's address from there")}><input name="address" inputmode="url" placeholder=${setup?.device_address} /><//>
      <button disabled=${action.busy}>${t("Pair")}</button>
    </form>
    <${SettingsProblem} error=${action.error} />
    ${pairing && html`<${PairingCode} pairing=${pairing} close=${() => setPairing(null)} />`}
  `;
}

function Revoking({ name, close }) {
  const action = useAction();
  const revoke = () =>
    action.run(async () => {
      await send("DELETE", url("/api/devices", { name }));
      toast(t("{} can no longer send.", name));
      close();
      refresh();
    });
  return html`<${Dialog} label=${t("Revoke {}", name)} close=${close}>
    <h2>${t("Revoke {}", name)}</h2>
    <p>${t("What it sent is kept. To have it send again, you pair it again.")}</p>
    <${Problem} error=${action.error} />
    <div class="row end">
      <button autofocus onClick=${close}>${t("Cancel")}</button>
      <button class="danger" disabled=${action.busy} onClick=${revoke}>${t("Revoke")}</button>
    </div>
  <//>`;
}

function Device({ device: { name, last_contact: contact, quiet, problems }, revoke }) {
  const heard = contact ? t("Last contact: {}", `${dayName(contact)}, ${clock(contact)}`) : t("No contact yet");
  return html`<li class="row">
    <div class="grow">
      <strong>${name}</strong> ${quiet && html`<span class="kind level-warn">${t("gone quiet")}</span>`}
      <div class="meta">${heard}</div>
      ${problems.map((problem) => html`<div class="bad">${told(problem)}</div>`)}
    </div>
    <button class="small" aria-label=${t("Revoke {}", name)} onClick=${revoke}>${t("Revoke")}</button>
  </li>`;
}

export function Devices() {
  const [revoking, setRevoking] = useState("");
  const row = (device) =>
    html`<${Device} key=${device.name} device=${device} revoke=${() => setRevoking(device.name)} />`;
  return html`
    <${Loaded} from=${useApi("/api/devices")}>
      ${({ devices }) => (devices.length ? html`<ul class="plain lines devices">${devices.map(row)}</ul>` : html`<p>${t("No device is paired.")}</p>`)}
    <//>
    <${Pairing} />
    ${revoking && html`<${Revoking} name=${revoking} close=${() => setRevoking("")} />`}
  `;
}
