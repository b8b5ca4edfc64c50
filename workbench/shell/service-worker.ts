/**
 * Keeps a whole copy of the static build, so that it works with no network. A new version waits beside the old one,
 * whose files open pages may still ask for, until those pages have closed or the last of them asks for the change.
 */
import { precacheAndRoute, type PrecacheEntry } from "workbox-precaching";

/** The little of a service worker's scope that is used here: its full types clash with the page's. */
declare const self: {
  /** Filled in by the build. */
  readonly SITE_FILES: PrecacheEntry[];
  readonly clients: {
    claim(): Promise<void>;
    matchAll(options: { type: "window"; includeUncontrolled: true }): Promise<{ url: string }[]>;
  };
  readonly registration: ServiceWorkerRegistration;
  skipWaiting(): Promise<void>;
  addEventListener(
    type: "activate" | "message",
    listener: (event: { ports: readonly MessagePort[]; waitUntil(work: Promise<unknown>): void }) => void,
  ): void;
};

precacheAndRoute(self.SITE_FILES, { ignoreURLParametersMatching: [/./] });

// So that the very first page works offline too, without a reload.
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

/** Takes over if the page that asks is the only one open, and says whether it did. */
async function takeOver(answer: MessagePort | undefined): Promise<void> {
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const isAlone = windows.filter(({ url }) => url.startsWith(self.registration.scope)).length <= 1;
  answer?.postMessage(isAlone);
  if (isAlone) await self.skipWaiting();
}

self.addEventListener("message", (event) => event.waitUntil(takeOver(event.ports[0])));
