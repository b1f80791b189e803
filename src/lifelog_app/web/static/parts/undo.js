// Undo for any write. The server lists what each request changed, so a view needs no inverse of its own.
import { get, saved, send, toast } from "../api.js";
import { t, told } from "../language.js";

/** Writes wait for each other, so that none is taken for a part of another. */
let lastWrite = Promise.resolve();

/**
 * Runs a write, and gives its result with the ids of the changes that it made, newest first.
 * @template Result
 * @param {() => Promise<Result>} write
 */
async function withChanges(write) {
  // No change lies past the largest number, so this asks for the ledger's position alone.
  const { position } = await get("/api/history", { after: Number.MAX_SAFE_INTEGER });
  const result = await write();
  // The write is done, so a connection that is lost now costs only the Undo button.
  const since = await get("/api/history", { after: position, limit: 1000 }).catch(() => null);
  return { result, ids: (since?.changes ?? []).filter((change) => change.in_app).map((change) => change.id) };
}

/**
 * Runs a write, shows its effect, and says `text` beside an Undo for all that it changed. If it fails, this throws.
 * `write` may make several requests, but must not call `changed` itself.
 * @template Result
 * @param {string | ((result: Result) => string)} text
 * @param {() => Promise<Result>} write
 * @returns {Promise<Result>}
 */
export async function changed(text, write, undoLabel = t("Undo")) {
  const writing = lastWrite.then(() => withChanges(write));
  lastWrite = writing.then(
    () => {},
    () => {},
  );
  const { result, ids } = await writing;
  saved();
  const undo = () => {
    toast("");
    return undoChanges(ids).catch((error) => toast(told(error.message)));
  };
  toast(typeof text === "function" ? text(result) : text, ids.length ? undo : null, undoLabel);
  return result;
}

/**
 * Takes changes back in the order given, and offers to undo that in turn.
 * @param {string[]} ids
 * @returns {Promise<void>}
 */
export function undoChanges(ids) {
  async function write() {
    for (const id of ids) await send("POST", `/api/history/${id}/undo`);
  }
  return changed(t("Undone."), write, t("Redo"));
}
