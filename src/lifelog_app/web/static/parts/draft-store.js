// Where drafts of notes wait in this browser: text in localStorage, which writes at once, and files in IndexedDB.
// A draft belongs to the tab that wrote it, until that tab is gone.
import { deleteStored, getStored, setStored } from "../vendor/drafts.js";

const PREFIX = "draft ";

export const randomId = () =>
  [...crypto.getRandomValues(new Uint32Array(2))].map((number) => number.toString(36)).join("");

// The browser holds this lock for as long as the tab lives, so that other tabs can tell. Plain HTTP has no locks.
const thisTab = randomId();
const lockHeld = new Promise((resolve) =>
  navigator.locks ? navigator.locks.request(thisTab, () => new Promise(() => resolve())) : resolve(),
);

const keyOf = (id) => `${PREFIX}${id} ${thisTab}`;
export const isDraftKey = (key) => Boolean(key?.startsWith(PREFIX));

/** Returns whether there was room for it. */
export function writeDraft(draft) {
  try {
    localStorage.setItem(keyOf(draft.id), JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

export const removeDraft = (id) => localStorage.removeItem(keyOf(id));

/** Gives the draft under a key, or nothing if it is gone. */
export function readDraft(key) {
  const draft = JSON.parse(localStorage.getItem(key));
  if (!draft || draft.id) return draft;
  // The first release kept `{unsaved, version}` under the note's id, or under "new".
  const noteId = key.slice(PREFIX.length);
  return {
    id: `draft-${noteId}`,
    note: noteId === "new" ? {} : { id: noteId, version: draft.version },
    unsaved: draft.unsaved,
  };
}

export const draftKeys = () => Object.keys(localStorage).filter(isDraftKey);

/** The keys of the drafts whose tabs are closed. Without locks, those of all other tabs. */
export async function abandonedKeys() {
  await lockHeld;
  const keys = draftKeys();
  const { held } = (await navigator.locks?.query()) ?? { held: [{ name: thisTab }] };
  return keys.filter((key) => !held.some((lock) => key.endsWith(` ${lock.name}`)));
}

const filesInMemory = new Map();

export function writeFile(id, file) {
  filesInMemory.set(id, file);
  return setStored(id, file);
}

export const readFile = async (id) => filesInMemory.get(id) ?? getStored(id);

export function removeFile(id) {
  filesInMemory.delete(id);
  deleteStored(id).catch(() => {});
}
