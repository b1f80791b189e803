// This tab's notes that the server does not have yet. They go on saving in any view, and so do those of closed tabs.
import { change, get, shared } from "../api.js";
import { Autosave } from "./autosave.js";
import { abandonedKeys, draftKeys, isDraftKey, readDraft } from "./draft-store.js";

const ADOPTION_PAUSE = 3000;
const unsaved = new Set();

const tellViews = () => change({ draftRevision: shared.draftRevision + 1 });

function track(saving) {
  if (saving.dirty) unsaved.add(saving);
  else unsaved.delete(saving);
  tellViews();
}

function adopt(key) {
  const draft = readDraft(key);
  if (!draft) return;
  const saving = new Autosave(draft, track);
  if (saving.keptInBrowser) localStorage.removeItem(key);
  track(saving);
}

let abandonedBefore = [];
/** Waits one round before it takes a draft, so that a tab that is only reloading gets its own back. */
async function adoptFromClosedTabs() {
  const abandoned = await abandonedKeys();
  abandoned.filter((key) => abandonedBefore.includes(key)).forEach(adopt);
  abandonedBefore = abandoned;
}

const started = abandonedKeys().then((keys) => keys.forEach(adopt));
if (navigator.locks) setInterval(adoptFromClosedTabs, ADOPTION_PAUSE);
addEventListener("storage", ({ key }) => isDraftKey(key) && tellViews());
addEventListener(
  "beforeunload",
  (event) => [...unsaved].some((saving) => !saving.keptInBrowser) && event.preventDefault(),
);

/** The drafts of all tabs, each with the `address` that opens it and its `text`. */
export function unsavedNotes() {
  const drafts = draftKeys().map(readDraft).filter(Boolean);
  return drafts.map((draft) => ({
    address: draft.note.id ?? draft.id,
    text: draft.unsaved.text ?? draft.note.text ?? "",
  }));
}

/** `address` is a note's id, a draft's id or "new". Gives nothing for a draft that has been saved since. */
export async function openNote(address) {
  await started;
  if (address === "new") return new Autosave({}, track);
  const ownDraft = () => [...unsaved].find((saving) => address === saving.id || address === saving.note.id);
  if (!ownDraft()) {
    const closed = await abandonedKeys();
    const isWanted = (draft, key) =>
      draft?.note.id ? draft.note.id === address && closed.includes(key) : draft?.id === address;
    draftKeys()
      .filter((key) => isWanted(readDraft(key), key))
      .forEach(adopt);
  }
  if (ownDraft() || address.startsWith("draft-")) return ownDraft();
  return new Autosave({ note: await get(`/api/notes/${encodeURIComponent(address)}`) }, track);
}
