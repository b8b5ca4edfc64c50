import type { IncomingMessage } from "node:http";
import { Refusal } from "./http.ts";

/** Any port will do, so that a tunnel to another one works. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/**
 * Loopback keeps other machines out, but not other sites in the user's own browser.
 * One that points its name at 127.0.0.1 shows in Host; one that calls us directly shows in Origin,
 * or, when it loads a script or an image, in Sec-Fetch-Site.
 */
export function refuseStrangers({ headers, method }: IncomingMessage): void {
  const host = headers.host ?? "";
  if (!LOOPBACK_HOST.test(host)) {
    throw new Refusal(403, "This server answers only to localhost and 127.0.0.1.");
  }
  const foreignOrigin = headers.origin !== undefined && headers.origin !== `http://${host.toLowerCase()}`;
  const followsLink = method === "GET" && headers["sec-fetch-mode"] === "navigate";
  const foreignSite = ["cross-site", "same-site"].includes(headers["sec-fetch-site"] ?? "");
  if (foreignOrigin || (foreignSite && !followsLink)) {
    throw new Refusal(403, "This server answers only its own pages.");
  }
}
