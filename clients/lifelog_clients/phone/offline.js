// The service worker: the recorder opens with the server away, and takes its new files when it is there.
const FILES = [
  ...["./", "app.js", "chunks.js", "recorder.js", "recorder.css", "manifest.webmanifest", "icon-192.png"],
  ...["shared/page.css", "shared/server.js", "shared/store.js"],
];
const keepFiles = () => caches.open("recorder").then((cache) => cache.addAll(FILES));

addEventListener("install", (event) => event.waitUntil(keepFiles().then(() => skipWaiting())));
addEventListener("fetch", (event) => {
  if (event.request.method !== "GET" || !event.request.url.startsWith(registration.scope)) return;
  event.respondWith(caches.match(event.request, { ignoreSearch: true }).then((kept) => kept ?? fetch(event.request)));
  if (event.request.mode === "navigate") event.waitUntil(keepFiles().catch(() => {}));
});
