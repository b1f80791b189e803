// Teaching lifelog the owner's voice, from the microphone or from a file.
import { send, useAction } from "../api.js";
import { t } from "../language.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { Problem } from "./basics.js";
import { changed } from "./undo.js";

const ENOUGH_SECONDS = 30;

/** @param {{recorder: MediaRecorder, stop: () => void, cancel: () => void}} props */
function Recording({ recorder, stop, cancel }) {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const began = Date.now();
    const timer = setInterval(() => setSeconds(Math.floor((Date.now() - began) / 1000)), 250);
    return () => {
      clearInterval(timer);
      for (const track of recorder.stream.getTracks()) track.stop();
    };
  }, []);
  useEffect(() => void (seconds >= ENOUGH_SECONDS && stop()), [seconds]);
  return html`<p class="row">
    <progress aria-label=${t("Recording…")} max=${ENOUGH_SECONDS} value=${seconds} />
    <span>${t("Recording…")} ${t("{} s", seconds)}</span>
    <button class="primary" onClick=${stop}>${t("Stop and use it")}</button>
    <button onClick=${cancel}>${t("Cancel")}</button>
  </p>`;
}

/** @param {{isKnown: boolean}} props */
export function OwnVoice({ isKnown }) {
  const [recorder, setRecorder] = useState(/** @type {MediaRecorder} */ (null));
  const [learning, opening] = [useAction(), useAction()];
  /** @param {Blob} sound */
  const learn = (sound) =>
    learning.run(() => changed(t("Your voice is learned."), () => send("POST", "/api/setup/voice", sound)));
  const record = () =>
    opening.run(async () => {
      const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => {
        throw new Error(t("The browser gave no microphone. Allow it, or choose a recording."));
      });
      const started = new MediaRecorder(stream);
      started.start();
      setRecorder(started);
    });
  function stop() {
    recorder.ondataavailable = (event) => learn(event.data);
    recorder.stop();
    setRecorder(null);
  }
  function chosen({ target }) {
    if (target.files[0]) learn(target.files[0]);
    target.value = "";
  }
  if (recorder) return html`<${Recording} recorder=${recorder} stop=${stop} cancel=${() => setRecorder(null)} />`;
  if (learning.busy)
    return html`<p class="row" role="status"><progress aria-label=${t("Listening…")} />${t("Listening…")}</p>`;
  return html`
    ${isKnown && html`<p class="note">${t("lifelog knows your voice. Another recording, from another room or microphone, helps.")}</p>`}
    <p class="row">
      ${navigator.mediaDevices && html`<button onClick=${record}>${t("Record my voice")}</button>`}
      <label class="button">${t("Choose a recording")}<input class="unseen" type="file" accept="audio/*,video/*" onChange=${chosen} /></label>
    </p>
    <${Problem} error=${learning.error ?? opening.error} />
  `;
}
