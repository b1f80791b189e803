// Everyone's name, for a name field to complete from.
import { useApi } from "../api.js";
import { html } from "../vendor/preact.js";

/** The `list` of a name field. A page has one `KnownNames`. */
export const KNOWN_NAMES = "known-names";

export function KnownNames() {
  const { data: people } = useApi("/api/people");
  return html`<datalist id=${KNOWN_NAMES}>${people?.map(({ name }) => html`<option value=${name} />`)}</datalist>`;
}
