// Everyone, with the voices to name; and one person's page.
import { useAction, useApi } from "../api.js";
import { count, dayName, language, t, who } from "../language.js";
import { Card, Loaded, Notes, Problem, Title, TONES } from "../parts/basics.js";
import { Forget } from "../parts/forget.js";
import { LongList, useShown } from "../parts/lists.js";
import { Details, Facts, LastTalk, NextMeeting, OftenWith, Owed, ROWS, Together } from "../parts/person-cards.js";
import { Duplicates, Handles, keyOf, renameAndFollow, RenameDialog } from "../parts/person-identity.js";
import { Voices } from "../parts/voices.js";
import { go, personLink, setQuery } from "../router.js";
import { html, useState } from "../vendor/preact.js";

/** @import { Reply } from "../../../../../web/types/replies.js" */

/** @param {string} text */
const withoutMarks = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("đ", "d");

/** @param {{name: string}} props */
function Avatar({ name }) {
  const tone = [...name].reduce((sum, letter) => sum + letter.codePointAt(0), 0) % TONES;
  return html`<span class="avatar tone-${tone}" aria-hidden="true">${[...name][0]}</span>`;
}

/** @param {{people: Reply<"/api/people">}} props */
const Grid = ({ people }) => html`<${LongList} name="people" rows=${people} step=${60} class="people">
  ${(person) => html`<li key=${person.name}><a class="card" href=${personLink(keyOf(person))}>
    <${Avatar} name=${person.name} />
    <span class="grow">
      <strong>${who(person.name)}</strong>
      <span class="meta">
        ${person.episode_count ? count(person.episode_count, "{} episode", "{} episodes") : t("Mentioned")}
        ${person.last_seen && ` · ${dayName(person.last_seen)}`}
      </span>
    </span>
  </a></li>`}
<//>`;

/** @param {{query: Record<string, string>}} props */
function Everyone({ query }) {
  const people = useApi("/api/people");
  const words = withoutMarks(query.q ?? "").match(/\S+/g) ?? [];
  function isWanted({ name, handles }) {
    const known = withoutMarks(
      [name, ...handles.map((handle) => handle.replace(/^(voice \w+$|[\w-]+:)/, ""))].join(" "),
    );
    return words.every((word) => known.includes(word));
  }
  function listed(everyone) {
    const wanted = everyone.filter(isWanted);
    if (wanted.length) return html`<${Grid} people=${wanted} />`;
    return html`<${Card}><p>${words.length ? t("No one has that name.") : t("No one has a name yet.")}</p><//>`;
  }
  return html`
    <${Title} text=${t("People")}>
      <a class="button" href=${personLink("me")}>${t("Your page")}</a>
      <input
        type="search" aria-label=${t("Find a person")} placeholder=${t("Find a person")} value=${query.q ?? ""}
        onInput=${({ target }) => setQuery({ q: target.value, people: "" })}
      />
    <//>
    <div hidden=${words.length > 0}><${Voices} query=${query} /></div>
    <${Loaded} from=${people}>${listed}<//>
  `;
}

/** @param {{person: Reply<"/api/person">["person"]}} props */
function Heading({ person }) {
  const [action, [dialog, setDialog]] = [useAction(), useState("")];
  const close = () => setDialog("");
  return html`
    <${Title} text=${who(person.name)}>
      <button onClick=${() => setDialog("rename")}>${person.me ? t("Your name…") : t("Rename…")}</button>
      ${!person.me && html`<button onClick=${() => action.run(() => renameAndFollow(person, "me"))}>${t("This is me")}</button>`}
      ${!person.me && html`<button onClick=${() => setDialog("forget")}>${t("Forget…")}</button>`}
    <//>
    <${Problem} error=${action.error} />
    ${dialog === "rename" && html`<${RenameDialog} person=${person} close=${close} />`}
    ${dialog === "forget" && html`<${Forget} what=${{ person: person.name, exact: true }} close=${close} after=${() => go("/people")} />`}
  `;
}

/** @param {{person: Reply<"/api/person">["person"]}} props */
function Person({ person }) {
  const { name, me } = person;
  const details = new Set(person.details.map(({ id }) => id));
  const facts = person.facts.filter(({ id }) => !details.has(id)).reverse();
  return html`
    <${Heading} person=${person} />
    <div class="columns">
      <div>
        ${
          me &&
          !person.episode_count &&
          html`<${Card}><p>${t("Nothing here is known to be said by you yet. In a conversation or a chat, choose a speaker and “This is me”.")}</p><//>`
        }
        <${Duplicates} person=${person} /><${Details} details=${person.details} />
        ${person.next_meeting && html`<${NextMeeting} meeting=${person.next_meeting} />`}
        <${Owed} title=${me ? t("You owe") : t("{} owes", name)} name="owes" filter=${{ who: keyOf(person) }} />
        <${Owed} title=${me ? t("Owed to you") : t("Owed to {}", name)} name="owed" filter=${{ to: keyOf(person) }} />
        ${person.last_spoke_of && html`<${LastTalk} talk=${person.last_spoke_of} />`}
        <${Facts} title=${t("Facts")} name="facts" facts=${facts} />
        <${Together} title=${t("Conversations")} name="conversations" episodes=${person.conversations} />
        <${Together} title=${t("Meetings")} name="meetings" episodes=${person.meetings} />
        <${Together} title=${t("Chats")} name="chats" episodes=${person.chats} />
        <${Facts} title=${t("Mentioned")} name="mentions" facts=${person.mentions} total=${person.mention_count} />
      </div>
      <div>
        <${OftenWith} counts=${person.often_with} /><${Handles} person=${person} />
      </div>
    </div>
  `;
}

/** @param {{name: string, was?: string, now?: string}} props */
function PersonPage({ name, was, now }) {
  const shown = [
    useShown("conversations", ROWS),
    useShown("meetings", ROWS),
    useShown("chats", ROWS),
    useShown("mentions", ROWS),
  ];
  const query = { language, limit: Math.max(...shown.map(([rows]) => rows)) };
  const asked = useApi("/api/person", { ...query, name }, { keep: true });
  const isRenamed = now && asked.data && asked.data.person?.name !== was;
  const renamed = useApi(isRenamed && "/api/person", { ...query, name: now }, { keep: true });
  return html`<${Loaded} from=${isRenamed && renamed.data?.person !== null ? renamed : asked}>
    ${({ person, matches, notes }) => html`
      ${person ? html`<${Person} key=${person.name} person=${person} />` : html`<${Title} text=${name} />`}
      ${!person && !matches.length && html`<${Card}><p>${t("No one has that name.")} <a href="/people">${t("People")}</a></p><//>`}
      ${matches.length > 0 && html`<h2>${t("Others of that name")}</h2><${Grid} people=${matches} />`}
      <${Notes} notes=${notes} />
    `}
  <//>`;
}

/** @param {{id: string, query: Record<string, string>}} props */
export default function People({ id, query }) {
  return id
    ? html`<${PersonPage} key=${id} name=${id} was=${query.was} now=${query.now} />`
    : html`<${Everyone} query=${query} />`;
}
