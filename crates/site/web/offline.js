// The service worker: it keeps a copy of the site, and answers from that.
// A new version takes over once the old one's tabs are closed, so that no page mixes the two.

/** `build.js` fills these in. */
const [VERSION, FILES] = ["", ["./"]];

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const family = `warmath at ${scope.registration.scope} `;

scope.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(family + VERSION).then((cache) => cache.addAll(requests)));
});

async function takeOver() {
  const old = (await caches.keys()).filter((name) => name.startsWith(family) && name !== family + VERSION);
  await Promise.all(old.map((name) => caches.delete(name)));
  await scope.clients.claim();
}

scope.addEventListener("activate", (event) => event.waitUntil(takeOver()));

scope.addEventListener("fetch", (event) => {
  const copy = caches.match(event.request, { cacheName: family + VERSION, ignoreSearch: true });
  event.respondWith(copy.then((found) => found ?? fetch(event.request)));
});
