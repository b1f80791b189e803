// zca-js's messages as lifelog's events. What is left out here never reaches the disk.
import { ThreadType } from "zca-js";
import { mask } from "./shared/masking.js";

const KINDS = new Map(
  Object.entries({
    webchat: "text",
    "chat.photo": "photo",
    "chat.sticker": "sticker",
    "chat.voice": "voice",
    "chat.video.msg": "video",
    "share.file": "file",
    "chat.gif": "gif",
    "chat.doodle": "drawing",
    "chat.location.new": "location",
    "chat.link": "link",
    "chat.recommended": "link",
    "chat.todo": "todo",
  }),
);

export function event(type, uid, at, payload) {
  return { uid: `zalo:${uid}`, source: "zalo", type, ts: new Date(Number(at) || Date.now()).toISOString(), payload };
}

/** Media is a label with its caption or name. Its address is left out, since that opens it for anyone. */
function textOf(kind, content) {
  const field = (name) => (typeof content?.[name] === "string" ? content[name] : "");
  if (kind === "text") return typeof content === "string" ? content : field("title");
  if (field("action").match(/calltime|misscall/)) return field("action").includes("miss") ? "[missed call]" : "[call]";
  const caption = ["photo", "video", "file", "link", "todo"].includes(kind) ? field("title") : "";
  const address = kind === "link" && !caption.includes(field("href")) ? field("href") : "";
  return [`[${kind}]`, caption, address].filter(Boolean).join(" ");
}

export function messageEvent({ type, data, threadId, isSelf }, ownId, inFull) {
  const thread_kind = type === ThreadType.Group ? "group" : "user";
  const msg_type = KINDS.get(data.msgType) ?? "other";
  const text = textOf(msg_type, data.content);
  const mentions = (data.mentions ?? []).map(({ uid }) => String(uid));
  const calls = { mentions_me: mentions.includes(ownId), mentions_all: mentions.includes("-1") };
  const payload = { thread_id: threadId, thread_kind, msg_id: String(data.msgId), is_self: isSelf, msg_type };
  if (inFull) {
    const { quote } = data;
    Object.assign(payload, mentions.length ? { mentions, ...calls } : {}, {
      cli_msg_id: data.cliMsgId ? String(data.cliMsgId) : null,
      from_id: String(data.uidFrom),
      from_name: data.dName || null,
      text: mask(text, 20_000),
      raw_type: msg_type === "other" ? data.msgType : undefined,
      quote: quote
        ? { from_id: quote.ownerId, from_name: quote.fromD, msg_id: String(quote.globalMsgId), text: mask(quote.msg ?? "", 2000) }
        : undefined,
    });
  } else {
    Object.assign(payload, calls, { skipped: true, chars: text.length });
  }
  return event("message", `msg:${thread_kind}:${threadId}:${data.msgId}`, data.ts, payload);
}

export function undoEvent({ data, threadId, isSelf, isGroup }, inFull) {
  const thread_kind = isGroup ? "group" : "user";
  const msg_id = String(data.content?.globalMsgId ?? "");
  const payload = { thread_id: threadId, thread_kind, msg_id, from_id: inFull ? String(data.uidFrom) : "", is_self: isSelf };
  return event("undo", `undo:${thread_kind}:${threadId}:${msg_id || data.msgId}`, data.ts, payload);
}
