// Asks what a file leaves open, and imports it with the answers.
import { send, useAction } from "../api.js";
import { dayName, t } from "../language.js";
import { html, useState } from "../vendor/preact.js";
import { Problem } from "./basics.js";

/** @import { components } from "../../../../../web/types/routes.js" */
/** @typedef {components["schemas"]["Question"]} Question */
/** @typedef {components["schemas"]["Uploaded"]} Uploaded */

const LONG_DATE = /** @type {const} */ ({ day: "numeric", month: "long", year: "numeric" });

/**
 * @param {Question} question
 * @returns {{text: string, options: [string, object][]}}
 */
function wording({ kind, choices, example }) {
  if (kind === "sender") {
    return {
      text: t("Which of these senders is you?"),
      options: [...choices, ""].map((name) => [name || t("None of them"), { me: name }]),
    };
  }
  return {
    text: t("Which day is {}?", example),
    options: ["dmy", "mdy"].map((order, at) => [dayName(choices[at], LONG_DATE), { date_order: order }]),
  };
}

/** @param {{id: string, question: Question, imported: (uploaded: Uploaded) => void}} props */
export function ImportQuestion({ id, question, imported }) {
  const [asking, setAsking] = useState({ question, answers: {} });
  const action = useAction();
  const answer = (given) =>
    action.run(async () => {
      const answers = { ...asking.answers, ...given };
      const reply = await send("POST", "/api/uploads/answers", { id, ...answers });
      if (reply.question) setAsking({ question: reply.question, answers });
      else imported(reply);
    });
  const { text, options } = wording(asking.question);
  return html`<div class="question" role="group" aria-label=${text}>
    <p>${text}</p>
    <div class="row">
      ${options.map(([name, given]) => html`<button key=${name} disabled=${action.busy} onClick=${() => answer(given)}>${name}</button>`)}
    </div>
    <${Problem} error=${action.error} />
  </div>`;
}
