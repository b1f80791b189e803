// Requests to the server, and the state that every view shares.
import { t } from "./language.js";
import { useEffect, useRef, useState } from "./vendor/preact.js";

const listeners = new Set();
export const shared = { session: null, signedOut: false, offline: false, working: false, revision: 0, draftRevision: 0, toast: "" };

export function change(values) {
  if (Object.entries(values).every(([name, value]) => shared[name] === value)) return;
  Object.assign(shared, values);
  for (const listener of listeners) listener({});
}

export function useShared() {
  const [, redraw] = useState();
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
/** One that offers `undo` stays until the next view. */
export function toast(text, undo) {
  change({ toast: text, undo });
  clearTimeout(toastTimer);
  if (!undo) toastTimer = setTimeout(() => change({ toast: "" }), 6000);
}

export function url(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => ![undefined, null, "", false].includes(value));
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const refusal = (status, reply) =>
  Object.assign(new Error(reply?.detail ?? t("The server failed with status {}.", status)), { status });

/** Where the owner was in another time zone, a time is shown as their clock showed it. */
function byLocalClock(_, value) {
  for (const field of ["ts", "started_at", "ended_at"]) if (value?.[`local_${field}`]) value[field] = value[`local_${field}`];
  return value;
}

export async function send(method, path, body, headers = {}) {
  const json = body !== undefined && !(body instanceof Blob);
  let reply;
  try {
    reply = await fetch(path, {
      method,
      headers: { "X-Lifelog": "1", ...(json && { "Content-Type": "application/json" }), ...headers },
      body: json ? JSON.stringify(body) : body,
    });
  } catch {
    change({ offline: true });
    throw new Error(t("The server cannot be reached."));
  }
  change({ offline: false, ...(reply.status === 401 && { signedOut: true }) });
  const type = reply.headers.get("Content-Type") ?? "";
  const content = reply.status === 204 ? null : await (type.includes("json") ? reply.text().then((text) => JSON.parse(text, byLocalClock)) : reply.blob());
  if (!reply.ok) throw refusal(reply.status, content);
  return content;
}

export const get = (path, query) => send("GET", url(path, query));

/** The reply to a GET. With `keep`, the last one stays while another address loads. */
export function useApi(path, query, { keep = false } = {}) {
  const address = path && url(path, query);
  const { revision } = useShared();
  const [state, setState] = useState({});
  useEffect(() => {
    let wanted = true;
    if (address) {
      get(address).then(
        (data) => wanted && setState({ address, data }),
        (error) => wanted && setState((old) => ({ address, error, data: old.address === address && !error.status ? old.data : undefined })),
      );
    }
    return () => (wanted = false);
  }, [address, revision]);
  return state.address === address ? state : { data: keep && address ? state.data : undefined, loading: true };
}

/** Runs a write. If it fails the cause is shown, and the form keeps what was typed. */
export function useAction() {
  const [state, setState] = useState({});
  const busy = useRef(false);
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

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let catchingUp;
/** Has the server make what is pending, and gives its status when that is done. */
export async function catchUp(onProgress) {
  await send("POST", "/api/sync");
  change({ working: true });
  const mine = (catchingUp = {});
  let status;
  do {
    await pause(1000);
    status = await get("/api/status").catch(() => ({ working: !shared.signedOut, pending_days: [], failed: [] }));
    onProgress?.(status);
  } while (status.working);
  if (catchingUp === mine) change({ working: false });
  refresh();
  return status;
}
