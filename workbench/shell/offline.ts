/** The page's side of the static build's offline copy: it starts the service worker, and offers each new version. */
import { signal } from "@preact/signals-core";
import { complain, offer } from "./notify.ts";
import { isServed } from "./stores/start.ts";

/** Whether this device holds a whole copy of the site. */
export const worksOffline = signal(false);

function update(waiting: ServiceWorker): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data: isTakingOver }: MessageEvent<boolean>) => {
    if (isTakingOver) return;
    const again = { label: "Update", run: () => update(waiting) };
    complain("Another winkbench page is open, and still needs this version. Close it, then update.", again);
  };
  waiting.postMessage("update", [port2]);
}

function offerWhenReady(worker: ServiceWorker | null): void {
  const follow = (): void => {
    if (worker?.state !== "installed" || navigator.serviceWorker.controller === null) return;
    const message = "A new version of winkbench is ready. Updating reloads this page, and keeps your work.";
    offer(message, { label: "Update", run: () => update(worker) });
  };
  worker?.addEventListener("statechange", follow);
  follow();
}

async function register(workers: ServiceWorkerContainer): Promise<void> {
  let current = workers.controller;
  workers.addEventListener("controllerchange", () => {
    // The files of this page's version have gone.
    if (current !== null) location.reload();
    current = workers.controller;
    worksOffline.value = true;
  });
  worksOffline.value = current !== null;
  const registration = await workers.register("service-worker.js");
  offerWhenReady(registration.waiting ?? registration.installing);
  registration.addEventListener("updatefound", () => offerWhenReady(registration.installing));
  // An installed app may stay open for weeks without loading a page, which is when browsers look for updates.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) registration.update().catch(() => {});
  });
}

/** Not under `winkbench serve`, whose pages need their server. Where the browser refuses, the site works online. */
export function keepOfflineCopy(): void {
  if (!isServed && "serviceWorker" in navigator) register(navigator.serviceWorker).catch(() => {});
}
