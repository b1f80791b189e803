// The short answer to a question, which stands above its evidence.
import { useApi } from "../api.js";
import { language, t } from "../language.js";
import { html } from "../vendor/preact.js";

const LEAST_WORDS_OF_QUESTION = 3;

/**
 * A word or two has an answer only if it names something exact, as "overdue" does. With `quoted`, no language model is
 * asked.
 * @param {string | false} question
 */
export function useAnswer(question, { quoted = false } = {}) {
  const asked = useApi(question && "/api/ask", { q: question, language, quoted });
  const isQuestion = question && (question.endsWith("?") || question.split(/\s+/).length >= LEAST_WORDS_OF_QUESTION);
  const answer = asked.data && (isQuestion || asked.data.source !== "search") ? asked.data : undefined;
  return { answer, evidence: answer?.answered ? answer.evidence : [], loading: question && asked.loading };
}

/** @param {{answer?: import("../../../../../web/types/replies.js").Reply<"/api/ask">}} props */
export const Answer = ({ answer }) => html`
  <div aria-live="polite">
    ${answer && html`<p class="answer ${answer.answered ? "" : "quiet"}">${answer.answer.replace(/^- /gm, "• ")}</p>`}
    ${answer?.written && html`<p class="meta">${t("A language model wrote this from the evidence below.")}</p>`}
  </div>
`;
