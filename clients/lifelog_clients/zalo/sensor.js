import fs from "node:fs";
import { createInterface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { LoginQRCallbackEventType as Step, Zalo } from "zca-js";
import { Folder } from "./folder.js";
import { listen, noteStatus } from "./listening.js";
import { ask, parseLink } from "./shared/server.js";

const RISK = `Zalo has no API for personal accounts. This sensor signs in as Zalo Web through an unofficial library, which
is against Zalo's terms: the account may be locked or banned. Opening Zalo Web elsewhere disconnects the sensor.`;
const USAGE = `node sensor.js COMMAND

  pair [LINK]    Keep the link that \`lifelog devices add\` printed
  login          Sign in to Zalo with a QR code
  run            Listen until stopped
  groups         List your groups and their ids
  allow ID…      Keep these groups in full. Others are only counted
  deny ID…       Go back to counting them
  pause, resume  Keep nothing of the messages in between
  status         Show the pause and the queue

${RISK}`;

const folder = new Folder();
const zalo = new Zalo({ selfListen: true, checkUpdate: false, logging: false });

async function answerTo(question) {
  const terminal = createInterface(process.stdin, process.stdout);
  return terminal.question(question).finally(() => terminal.close());
}

function signIn() {
  if (!folder.read("zalo.json")) throw new Error("Not signed in to Zalo: run `node sensor.js login`.");
  return zalo.login(folder.read("zalo.json"));
}

function chooseGroups(ids, allowed) {
  ids = ids.flatMap((typed) => typed.split(/[\s,;]+/)).filter(Boolean).map((id) => id.replace(/^g/i, ""));
  if (!ids.length || !ids.every((id) => /^\d+$/.test(id))) throw new Error("Give ids, as `node sensor.js groups` lists them.");
  const others = folder.read("groups.json", []).filter((id) => !ids.includes(id));
  folder.write("groups.json", allowed ? [...others, ...ids] : others);
  COMMANDS.status();
}

const report = (...problems) => ask(folder.read("server.json"), "/devices/report", "warnings", { problems }).catch(() => {});

async function keepSending() {
  for (let said = ""; ; await sleep(5000)) {
    const state = await folder.flush().then(() => "Sending.", (error) => error.message);
    const now = folder.pausedAt(Date.now()) ? "Paused." : state;
    if (now !== said) console.log((said = now));
  }
}

const COMMANDS = {
  async pair(link) {
    const server = parseLink(link ?? (await answerTo("Pairing link: ")));
    await ask(server, "/events", "received", []);
    folder.write("server.json", server);
    console.log(`Paired with ${server.address}.`);
  },
  async login() {
    if (!/^y/i.test(await answerTo(`${RISK}\nGo on? [y/N] `))) return;
    const picture = folder.path("qr.png");
    await zalo.loginQR({}, ({ type, data, actions }) => {
      if (type === Step.QRCodeGenerated) actions.saveToFile(picture).then(() => console.log(`Scan ${picture} with Zalo.`));
      if (type === Step.QRCodeExpired) actions.retry();
      if (type === Step.QRCodeDeclined) actions.abort();
      if (type === Step.GotLoginInfo) folder.write("zalo.json", data);
    });
    fs.rmSync(picture, { force: true });
    console.log("Signed in.");
  },
  async run() {
    if (!folder.read("zalo.json")) await signIn();
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.on(signal, () => {
        noteStatus(folder, "stopped");
        process.exit();
      });
    }
    keepSending();
    for (let minutes = 1; ; minutes = Math.min(minutes * 2, 30)) {
      try {
        const api = await signIn();
        await report();
        // After being put out, it waits, so as not to put the owner out of Zalo Web in turn.
        minutes = (await listen(api, folder)) ? 30 : 1;
      } catch (error) {
        console.error(`Signing in failed: ${error.message}. If it lasts, run \`node sensor.js login\`.`);
        noteStatus(folder, "needs_login", { reason: error.message });
        await report("Zalo cannot be reached, or needs a new sign-in");
      }
      await sleep(minutes * 60_000);
    }
  },
  async groups() {
    const api = await signIn();
    const ids = Object.keys((await api.getAllGroups()).gridVerMap);
    for (let at = 0; at < ids.length; at += 20) {
      for (const [id, { name }] of Object.entries((await api.getGroupInfo(ids.slice(at, at + 20))).gridInfoMap)) {
        console.log(id, folder.read("groups.json", []).includes(id) ? "in full" : "counted", JSON.stringify(name));
      }
    }
  },
  allow: (...ids) => chooseGroups(ids, true),
  deny: (...ids) => chooseGroups(ids, false),
  pause() {
    folder.pause(true);
    COMMANDS.status();
  },
  resume() {
    folder.pause(false);
    COMMANDS.status();
  },
  status() {
    console.log(folder.pausedAt(Date.now()) ? "Paused." : "Not paused.");
    console.log(`${folder.names("waiting").length} waiting, ${folder.names("refused").length} refused, in ${folder.root}`);
    console.log(`Groups in full: ${folder.read("groups.json", []).join(", ") || "none"}`);
  },
};

const [command, ...given] = process.argv.slice(2);
try {
  if (!Object.hasOwn(COMMANDS, command)) throw new Error(USAGE);
  await COMMANDS[command](...given);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
