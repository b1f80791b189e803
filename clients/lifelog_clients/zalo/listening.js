// Listens, and asks for names. It never sends a message, a reaction or a read receipt.
import { CloseReason, ThreadType } from "zca-js";
import { event, messageEvent, undoEvent } from "./events.js";
import { mask } from "./shared/masking.js";

const KICKED = [CloseReason.DuplicateConnection, CloseReason.KickConnection];

export function noteStatus(folder, state, more = {}) {
  folder.enqueue(event("status", `status:${crypto.randomUUID()}`, Date.now(), { state, ...more }));
}

async function contactOf(api, id, isGroup) {
  if (isGroup) {
    const group = (await api.getGroupInfo(id)).gridInfoMap[id];
    return { name: mask(group.name), members: group.totalMember ?? null };
  }
  const [profile] = Object.values((await api.getUserInfo(id)).changed_profiles);
  return { name: mask(profile.displayName || profile.zaloName) };
}

/** Resolves when Zalo ends the connection, with whether another sign-in took its place. */
export function listen(api, folder) {
  const { listener } = api;
  const named = new Set();
  const inFull = (id, isGroup) => !isGroup || folder.read("groups.json", []).includes(id);
  let connected = false;
  let naming = Promise.resolve();

  async function name(thread_id, isGroup) {
    const thread_kind = isGroup ? "group" : "user";
    const contact = { thread_id, thread_kind, ...(await contactOf(api, thread_id, isGroup)) };
    folder.enqueue(event("contact", `${thread_kind}:${thread_id}:${crypto.randomUUID()}`, Date.now(), contact));
  }

  function take(message) {
    const [id, isGroup] = [message.threadId, message.type === ThreadType.Group];
    if (folder.pausedAt(Number(message.data.ts)) || message.data.content?.action === "zinstant.bankcard") return;
    folder.enqueue(messageEvent(message, api.getOwnId(), inFull(id, isGroup)));
    if (!named.has(id)) {
      named.add(id);
      // One at a time, since a burst of requests looks like a robot.
      naming = naming.then(() => name(id, isGroup)).catch(() => named.delete(id));
    }
  }

  listener.on("message", take);
  listener.on("old_messages", (messages) => messages.forEach(take));
  listener.on("undo", (undo) => folder.enqueue(undoEvent(undo, inFull(undo.threadId, undo.isGroup))));
  listener.on("error", (error) => console.error(`Zalo: ${error?.message ?? error}`));
  listener.on("disconnected", () => (connected = false));
  listener.on("connected", () => {
    connected = true;
    noteStatus(folder, "connected");
  });
  // Replies cannot be read before the key has come.
  listener.on("cipher_key", () => [ThreadType.User, ThreadType.Group].forEach((type) => listener.requestOldMessages(type)));
  const ticking = setInterval(() => noteStatus(folder, "tick", { connected, queued: folder.names("waiting").length }), 300_000);

  return new Promise((resolve) => {
    listener.on("closed", (code, reason) => {
      clearInterval(ticking);
      noteStatus(folder, "closed", { code, reason, kicked: KICKED.includes(code) });
      naming.then(() => resolve(KICKED.includes(code)));
    });
    listener.start({ retryOnClose: true });
  });
}
