// All state is on the disk, since Chrome stops the service worker whenever it likes.
import { sendEvents } from "./shared/server.js";
import { Store } from "./shared/store.js";

const SLICE_SECONDS = 60;
const SLICE_GAP_MS = 3000;

export const store = new Store("lifelog", ["waiting", "refused", "open"]);

export function event(type, at, payload, uid = crypto.randomUUID()) {
  return { uid: `chrome:${uid}`, source: "chrome", type, ts: new Date(at).toISOString(), payload };
}

export const enqueue = (event) => store.change(({ waiting }) => waiting.put(event, event.uid));

const endOf = (slice) => Date.parse(slice.ts) + slice.payload.seconds * 1000;

/** Adds seconds that have just ended to the open slice, or queues that slice and opens another. */
export function addSeconds(page, seconds) {
  const began = Date.now() - seconds * 1000;
  return navigator.locks.request("slice", async () => {
    const slice = await store.read("open", "get", "slice");
    const isSame = slice?.payload.url === page.url && slice.payload.playing === page.playing;
    const goesOn = isSame && Math.abs(began - endOf(slice)) < SLICE_GAP_MS;
    await store.change(({ waiting, open }) => {
      if (goesOn && slice.payload.seconds + seconds <= SLICE_SECONDS) {
        open.put({ ...slice, payload: { ...page, seconds: slice.payload.seconds + seconds } }, "slice");
      } else {
        if (slice) waiting.put(slice, slice.uid);
        open.put(event("visit", began, { ...page, seconds }), "slice");
      }
    });
  });
}

export function closeSlice(idleMs) {
  return navigator.locks.request("slice", async () => {
    const slice = await store.read("open", "get", "slice");
    if (!slice || Math.abs(Date.now() - endOf(slice)) < idleMs) return;
    await store.change(({ waiting, open }) => {
      waiting.put(slice, slice.uid);
      open.delete("slice");
    });
  });
}

export function flush(server) {
  return navigator.locks.request("sending", async () => {
    let batch;
    do {
      // Sent even when empty, so that the server knows that this browser is alive.
      batch = await store.read("waiting", "getAll", null, 100);
      const causes = await sendEvents(server, batch);
      await store.change(({ waiting, refused }) => {
        for (const event of batch) {
          if (causes.has(event.uid)) refused.put({ ...event, cause: causes.get(event.uid) }, event.uid);
          waiting.delete(event.uid);
        }
      });
    } while (batch.length === 100);
  });
}
