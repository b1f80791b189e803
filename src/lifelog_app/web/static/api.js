// Requests to the server, and the state that every view shares.
import { t } from "./language.js";
import { useEffect, useRef, useState } from "./vendor/preact.js";

/** @import { Reply } from "../../../../web/types/replies.js" */

const listeners = new Set();
export const shared = {
  /** @type {Reply<"/api/session">} */
  session: null,
  signedOut: false,
  offline: false,
  /** Whether the server is making anything. */
  working: false,
  /** It counts up whenever the server's data may have changed. */
  revision: 0,
  draftRevision: 0,
  toast: "",
  /** @type {(() => unknown) | null} */
  undo: null,
  undoLabel: "",
};

/** @param {Partial<typeof shared>} values */
export function change(values) {
  if (Object.entries(values).every(([name, value]) => shared[name] === value)) return;
  Object.assign(shared, values);
  for (const listener of listeners) listener({});
}

export function useShared() {
  const [, redraw] = useState({});
  useEffect(() => {
    listeners.add(redraw);
    redraw({});
    return () => listeners.delete(redraw);
  }, []);
  return shared;
}

/** Has every view read its data again. */
export const refresh = () => change({ revision: shared.revision + 1 });

let toastTimer;
/**
 * A short message at the foot of the page. One that offers `undo` stays until the next view.
 * @param {string} text
 * @param {() => unknown} [undo]
 */
export function toast(text, undo = null, undoLabel = t("Undo")) {
  change({ toast: text, undo, undoLabel });
  clearTimeout(toastTimer);
  if (!undo) toastTimer = setTimeout(() => change({ toast: "" }), 6000);
}

/**
 * An address with a query, less the values that are empty.
 * @param {string} path
 * @param {Record<string, any>} [query]
 */
export function url(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => ![undefined, null, "", false].includes(value));
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** @typedef {Error & {status?: number, reply?: any}} Refusal It has no status if the server was not reached. */

/** @returns {Refusal} */
export const refusal = (status, reply) =>
  Object.assign(new Error(reply?.detail ?? t("The server failed with status {}.", status)), { status, reply });

/** Where the owner was in another time zone, a time is shown as their clock showed it. */
function byLocalClock(_, value) {
  for (const field of ["ts", "started_at", "ended_at"]) {
    if (value?.[`local_${field}`]) value[field] = value[`local_${field}`];
  }
  return value;
}

/**
 * Gives the reply's JSON or Blob, or throws a `Refusal`.
 * @param {string} method
 * @param {string} path
 * @param {object | Blob} [body]
 * @returns {Promise<any>}
 */
export async function send(method, path, body, headers = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  let reply, content;
  try {
    reply = await fetch(path, {
      method,
      headers: { "X-Lifelog": "1", ...(isJson && { "Content-Type": "application/json" }), ...headers },
      body: isJson ? JSON.stringify(body) : /** @type {Blob} */ (body),
    });
    const hasJson = reply.headers.get("Content-Type")?.includes("json");
    if (reply.status === 204) content = null;
    else content = hasJson ? JSON.parse(await reply.text(), byLocalClock) : await reply.blob();
  } catch {
    change({ offline: true });
    throw new Error(t("The server cannot be reached."));
  }
  if (shared.offline) change({ offline: false, revision: shared.revision + 1 });
  if (reply.status === 401) change({ signedOut: true });
  if (!reply.ok) throw refusal(reply.status, content);
  return content;
}

/**
 * @template {string} Path
 * @param {Path} path
 * @param {Record<string, any>} [query]
 * @returns {Promise<Reply<Path>>}
 */
export const get = (path, query) => send("GET", url(path, query));

/**
 * The reply to a GET, read again whenever the server's data changes. An equal reply keeps its identity.
 * With `keep`, the last reply stays while another address loads. With no `path`, nothing is asked.
 * @template {string} Path
 * @param {Path | "" | false | null | undefined} path
 * @param {Record<string, any>} [query]
 * @returns {{data?: Reply<Path>, error?: Refusal, loading?: boolean}}
 */
export function useApi(path, query, { keep = false } = {}) {
  const address = path && url(path, query);
  const { revision } = useShared();
  const [state, setState] = useState(/** @type {{address?: string, data?: any, error?: Refusal}} */ ({}));
  const reading = useRef({ address: "", isBusy: false, isStale: false });

  async function read(own) {
    own.isBusy = true;
    do {
      own.isStale = false;
      const { data, error } = await get(own.address).then(
        (reply) => ({ data: reply, error: undefined }),
        (cause) => ({ data: undefined, error: cause }),
      );
      if (reading.current !== own) return;
      setState((old) => {
        const shown = old.address === own.address ? old.data : undefined;
        // What is shown stays while the server is out of reach.
        if (error) return { address: own.address, error, data: error.status ? undefined : shown };
        return { address: own.address, data: JSON.stringify(shown) === JSON.stringify(data) ? shown : data };
      });
    } while (own.isStale);
    own.isBusy = false;
  }

  useEffect(() => {
    if (reading.current.address !== address)
      reading.current = { address: address || "", isBusy: false, isStale: false };
    if (reading.current.isBusy) reading.current.isStale = true;
    else if (address) read(reading.current);
  }, [address, revision]);
  return state.address === address ? state : { data: keep && address ? state.data : undefined, loading: true };
}

/** Runs a write, one at a time. If it fails the cause is shown, and the form keeps what was typed. */
export function useAction() {
  const [state, setState] = useState(/** @type {{busy?: boolean, error?: Refusal}} */ ({}));
  const busy = useRef(false);
  /** @param {() => unknown} work */
  async function run(work) {
    if (busy.current) return;
    busy.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({});
    } catch (error) {
      setState({ error });
    }
    busy.current = false;
  }
  return { ...state, run };
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** After a write: shows it at once, and has the server make what it left pending. Views follow as that is made. */
export function saved() {
  refresh();
  return send("POST", "/api/sync").then(
    () => change({ working: true }),
    () => {},
  );
}
