// Who speaks in an episode.
import { who } from "../language.js";
import { html } from "../vendor/preact.js";

/** @param {{episode: {episode_id: string, speakers: string[]}}} props */
export const Speakers = ({ episode }) => html`<p class="meta">${episode.speakers.map(who).join(", ")}</p>`;
