import { useApi } from "../api.js";
import { t } from "../language.js";
import { Card, Choice, Loaded, Notes, Title } from "../parts/basics.js";
import { CommitmentRow } from "../parts/commitment.js";
import { Pages, offsetIn } from "../parts/lists.js";
import { setQuery } from "../router.js";
import { html } from "../vendor/preact.js";

const PAGE = 50;

/** @param {import("../router.js").Route} props */
export default function Commitments({ query }) {
  const statuses = { open: t("Open"), overdue: t("Overdue"), done: t("Done"), dismissed: t("Dismissed") };
  const sides = { "": t("All"), mine: t("I owe"), theirs: t("Owed to me") };
  const status = Object.hasOwn(statuses, query.status) ? query.status : "open";
  const [side, offset] = [query.side ?? "", offsetIn(query)];
  const parties = { who: side === "mine" && "me", to: side === "theirs" && "me" };
  const listed = useApi("/api/commitments", { status, ...parties, limit: PAGE, offset });
  const choose = (name) => (value) => setQuery({ [name]: value, offset: 0 }, { push: true });
  return html`
    <${Title} text=${t("Commitments")}>
      <${Choice} label=${t("Whose")} value=${side} options=${Object.entries(sides)} choose=${choose("side")} />
      <${Choice} label=${t("Status")} value=${status} options=${Object.entries(statuses)} choose=${choose("status")} />
    <//>
    <${Loaded} from=${listed}>
      ${({ commitments, total, notes }) => html`
        <${Notes} notes=${notes} />
        <${Card}>
          ${!total && html`<p>${t("There are none. Promises in your talk, chats, mail and notes are listed here.")}</p>`}
          <ul class="plain lines">
            ${commitments.map((commitment) => html`<${CommitmentRow} key=${commitment.id} commitment=${commitment} />`)}
          </ul>
          <${Pages} offset=${offset} size=${PAGE} total=${total} />
        <//>
      `}
    <//>
  `;
}
