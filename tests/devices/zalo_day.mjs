// A day of Zalo, made of zca-js's own classes and given to the sensor's listener. Nothing connects to Zalo.
import { execFileSync } from "node:child_process";
import { EventEmitter } from "node:events";
import { CloseReason, GroupMessage, Undo, UserMessage } from "zca-js";
import { Folder } from "./folder.js";
import { listen } from "./listening.js";

const ME = "7";
const listener = Object.assign(new EventEmitter(), { start() {}, requestOldMessages() {} });
// It has no way to send, so a sensor that tried would fail.
const api = {
  listener,
  getOwnId: () => ME,
  getUserInfo: async (id) => ({ changed_profiles: { [id]: { displayName: "Mai" } } }),
  getGroupInfo: async (id) => ({ gridInfoMap: { [id]: { name: `Group ${id}`, totalMember: 12 } } }),
};
const data = (msgId, content, more) => ({
  ...{ msgId, cliMsgId: "9", msgType: "webchat", uidFrom: "41", idTo: "0", dName: "Mai", ts: String(Date.now()), content },
  ...more,
});
const direct = (...given) => listener.emit("message", new UserMessage(ME, data(...given)));
const group = (...given) => listener.emit("message", new GroupMessage(ME, data(...given)));

const closed = listen(api, new Folder());
listener.emit("connected");
direct("1", "Trưa nay ăn bún chả nhé, mật khẩu wifi là bongbong123 nhé");
direct("2", "Ừ", { uidFrom: "0", idTo: "41", quote: { ownerId: 41, globalMsgId: 1, fromD: "Mai", msg: "pw: hunter2" } });
direct("3", { title: "Quán mới", href: "https://photo.example/Zebra.jpg" }, { msgType: "chat.photo" });
direct("4", { title: "Zebra", action: "zinstant.bankcard" }, { msgType: "chat.webcontent" });
direct("5", "Nhầm người rồi");
listener.emit("undo", new Undo(ME, data("6", { globalMsgId: 5 }), false));
group("7", "Họp phụ huynh thứ sáu", { idTo: "72" });
group("8", "Zebra", { idTo: "99", uidFrom: "Zebra", dName: "Zebra", mentions: [{ uid: ME, pos: 0, len: 1, type: 0 }] });

execFileSync(process.execPath, ["sensor.js", "pause"]);
const whilePaused = new UserMessage(ME, data("10", "Zebra"));
listener.emit("message", whilePaused);
execFileSync(process.execPath, ["sensor.js", "resume"]);
listener.emit("old_messages", [whilePaused], whilePaused.type);

listener.emit("closed", CloseReason.DuplicateConnection, "");
console.log(await closed);
