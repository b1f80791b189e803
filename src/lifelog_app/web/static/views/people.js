import { catchUp, refresh, send, useAction, useApi } from "../api.js";
import { clock, count, dayName, duration, language, t, who } from "../language.js";
import { Card, Field, Loaded, Notes, Problem, submitted, Title, TONES } from "../parts/basics.js";
import { Forget } from "../parts/forget.js";
import { Fact } from "../parts/hits.js";
import { episodeLink, go, personLink } from "../router.js";
import { html, useRef, useState } from "../vendor/preact.js";

const SHOWN = 120;

function Voice({ voice }) {
  const [action, row] = [useAction(), useRef(null)];
  const decide = (name) =>
    action.run(async () => {
      await send("POST", `/api/voices/${voice.id}`, { name });
      (row.current.nextElementSibling ?? row.current.previousElementSibling)?.querySelector("input").focus();
      refresh();
      catchUp().catch(() => {});
    });
  function pressed(event) {
    const clip = row.current.querySelector("audio");
    const act =
      event.altKey &&
      { KeyP: () => (clip.paused ? clip.play() : clip.pause()), KeyI: () => decide(null), KeyM: () => decide("me") }[
        event.code
      ];
    if (act) (event.preventDefault(), act());
  }
  return html`
    <li ref=${row} class="voice" onKeyDown=${pressed}>
      <div class="row">
        <audio controls preload="none" src="/api/voices/${voice.id}/clip" aria-label=${t("Voice {}", voice.id)} />
        <span class="meta">${count(voice.days, "{} day", "{} days")} · ${duration(voice.seconds)} · ${t("last on {}", dayName(voice.last_heard))}</span>
      </div>
      <form class="row" onSubmit=${submitted(({ name }) => decide(name))}>
        <input name="name" required list="known" autocomplete="off" placeholder=${t("Name")} aria-label=${t("Name for voice {}", voice.id)} />
        <button class="primary">${t("Save")}</button>
        ${voice.suggestions.map((one) => html`<button type="button" title=${one.quote} onClick=${() => decide(one.name)}>${one.name}${one.role && ` (${one.role})`}?</button>`)}
        <button type="button" onClick=${() => decide("me")}>${t("This is me")}</button>
        <button type="button" class="bare" onClick=${() => decide(null)}>${t("Ignore")}</button>
      </form>
      <${Problem} error=${action.error} />
    </li>
  `;
}

const Grid = ({ people }) => html`
  <ul class="plain people">
    ${people.map(
      (one) => html`<li><a class="card" href=${personLink(one.name)}>
        <span class="avatar tone-${[...one.name].reduce((sum, letter) => sum + letter.codePointAt(0), 0) % TONES}" aria-hidden="true">${[...one.name][0]}</span>
        <span><strong>${one.name}</strong><span class="meta">${one.episode_count ? count(one.episode_count, "{} episode", "{} episodes") : t("Mentioned")}${one.last_seen && ` · ${dayName(one.last_seen)}`}</span></span>
      </a></li>`,
    )}
  </ul>
`;

function Everyone() {
  const unnamed = useApi("/api/voices").data?.filter((voice) => voice.worth_naming) ?? [];
  const people = useApi("/api/people");
  const [typed, setTyped] = useState("");
  const wanted = ({ name }) => name.toLowerCase().includes(typed.trim().toLowerCase());
  return html`
    <${Title} text=${t("People")}><input type="search" aria-label=${t("Find a person")} placeholder=${t("Find a person")} onInput=${({ target }) => setTyped(target.value)} /><//>
    ${
      unnamed.length > 0 &&
      html`<${Card} title=${t("Voices worth naming")}>
      <p class="meta">${t("In a name field: Enter saves, Alt+P plays, Alt+M is you, Alt+I ignores.")}</p>
      <ul class="plain lines">${unnamed.slice(0, 12).map((voice) => html`<${Voice} key=${voice.id} voice=${voice} />`)}</ul>
      <datalist id="known">${people.data?.slice(0, 300).map(({ name }) => html`<option value=${name} />`)}</datalist>
    <//>`
    }
    <${Loaded} from=${people}>
      ${(all) => (all.length ? html`<${Grid} people=${all.filter(wanted).slice(0, SHOWN)} />` : html`<${Card}><p>${t("No one has a name yet.")}</p><//>`)}
    <//>
  `;
}

const Together = ({ title, episodes }) =>
  episodes.count > 0 &&
  html`<${Card} title="${title} (${episodes.count})">
    <ul class="plain">
      ${episodes.recent.map(
        (one) => html`<li><a class="row listed" href=${episodeLink(one.episode_id)}>
          <span class="meta">${dayName(one.started_at)}, ${clock(one.started_at)}</span><strong>${one.title}</strong><span class="meta">${one.others.slice(0, 5).join(", ")}</span>
        </a></li>`,
      )}
    </ul>
  <//>`;

const Facts = ({ title, facts }) =>
  facts.length > 0 &&
  html`<${Card} title=${title}><ul class="plain">${facts.map((fact) => html`<${Fact} fact=${fact} />`)}</ul><//>`;

function Person({ person, owner }) {
  const [action, [forgetting, setForgetting]] = [useAction(), useState(false)];
  const link = (handle, split, form) =>
    action.run(
      async () => (
        await send("POST", "/api/links", { name: person.name, handles: [handle], split }),
        form?.reset(),
        refresh()
      ),
    );
  const often = Object.entries(person.often_with);
  return html`
    <${Title} text=${who(person.name)}>${!owner && html`<button onClick=${() => setForgetting(true)}>${t("Forget…")}</button>`}<//>
    <div class="columns">
      <div>
        <${Facts} title=${t("Open commitments")} facts=${person.commitments} /><${Facts} title=${t("Facts")} facts=${person.facts} />
        <${Together} title=${t("Conversations")} episodes=${person.conversations} /><${Together} title=${t("Meetings")} episodes=${person.meetings} />
        <${Together} title=${t("Chats")} episodes=${person.chats} /><${Facts} title=${t("Mentioned")} facts=${person.mentions} />
      </div>
      <div>
        ${
          often.length > 0 &&
          html`<${Card} title=${t("Often with")}>
          <ul class="plain lines">${often.map(([name, times]) => html`<li class="row"><a class="grow" href=${personLink(name)}>${name}</a><span class="meta">${times}</span></li>`)}</ul>
        <//>`
        }
        <${Card} title=${t("Also known as")}>
          <ul class="plain lines">
            ${person.handles.map(
              (handle) => html`<li class="row"><span class="grow">${handle}</span>
              ${/[:@]/.test(handle) && person.handles.length > 1 && html`<button class="bare small" onClick=${() => link(handle, true)}>${t("Someone else")}</button>`}
            </li>`,
            )}
          </ul>
          <form class="row" onSubmit=${submitted(({ handle }, form) => link(handle, false, form))}>
            <${Field} label=${t("Handle, alias or e-mail")}><input name="handle" required size="16" /><//><button>${t("Link")}</button>
          </form>
          <${Problem} error=${action.error} />
        <//>
      </div>
    </div>
    ${forgetting && html`<${Forget} what=${{ person: person.name, exact: true }} close=${() => setForgetting(false)} after=${() => go("/people")} />`}
  `;
}

export default function People({ id }) {
  const found = useApi(id && "/api/person", { name: id, language });
  if (!id) return html`<${Everyone} />`;
  return html`<${Loaded} from=${found}>
    ${({ person, matches, notes }) => html`
      ${person ? html`<${Person} key=${id} person=${person} owner=${id === "me"} />` : html`<${Title} text=${id} />`}
      ${!person && !matches.length && html`<${Card}><p>${t("No one has that name.")}</p><//>`}
      ${matches.length > 0 && html`<h2>${t("Others of that name")}</h2><${Grid} people=${matches} />`}<${Notes} notes=${notes} />
    `}
  <//>`;
}
