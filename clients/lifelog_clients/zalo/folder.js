// The sensor's own folder: its link, its sign-in, the allowed groups, and one file for each waiting event.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { sendEvents } from "./shared/server.js";

const BATCH = 100;

export class Folder {
  #sending = Promise.resolve();

  constructor() {
    const data = process.env.XDG_DATA_HOME || join(homedir(), ".local/share");
    this.root = process.env.LIFELOG_ZALO_HOME || join(data, "lifelog-zalo");
    for (const part of ["waiting", "refused"]) fs.mkdirSync(this.path(part), { recursive: true, mode: 0o700 });
  }

  path(...parts) {
    return join(this.root, ...parts);
  }

  read(name, otherwise = null) {
    return fs.existsSync(this.path(name)) ? JSON.parse(fs.readFileSync(this.path(name), "utf8")) : otherwise;
  }

  write(name, value) {
    const draft = this.path(`.${process.pid}.draft`);
    fs.writeFileSync(draft, JSON.stringify(value), { mode: 0o600, flush: true });
    fs.renameSync(draft, this.path(name));
  }

  /** Pauses are kept as spans, since Zalo offers recent messages again at each connection. */
  pause(on) {
    const pauses = this.read("pauses.json", []);
    if (on && !this.pausedAt(Date.now())) pauses.push({ from: Date.now() });
    if (!on && pauses.length) pauses.at(-1).until ??= Date.now();
    this.write("pauses.json", pauses);
  }

  pausedAt(time) {
    return this.read("pauses.json", []).some(({ from, until = Infinity }) => from <= time && time < until);
  }

  enqueue(event) {
    const name = createHash("sha256").update(`${event.uid} ${event.payload.skipped}`).digest("hex").slice(0, 32);
    this.write(join("waiting", `${Date.parse(event.ts)}-${name}.json`), event);
  }

  names(part) {
    return fs.readdirSync(this.path(part)).sort();
  }

  flush() {
    return (this.#sending = this.#sending.catch(() => {}).then(() => this.#flush()));
  }

  async #flush() {
    const names = this.names("waiting");
    for (let at = 0; at < names.length; at += BATCH) {
      const batch = names.slice(at, at + BATCH).map((name) => [name, this.read(join("waiting", name))]);
      const causes = await sendEvents(this.read("server.json"), batch.map(([, event]) => event));
      for (const [name, event] of batch) {
        if (causes.has(event.uid)) this.write(join("refused", name), { ...event, cause: causes.get(event.uid) });
        fs.rmSync(this.path("waiting", name));
      }
    }
  }
}
