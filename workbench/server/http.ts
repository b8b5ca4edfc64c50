import type { IncomingMessage, ServerResponse } from "node:http";

export type Handler = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;

/** What serves the pages: Vite in a checkout, and the built files otherwise. */
export interface Site {
  readonly handle: Handler;
  close(): Promise<void>;
}

/** Tells a page that the routes under api/ exist. Without it, a page keeps its studies in the browser. */
export function markAsServed(html: string): string {
  return html.replace(/<head\b[^>]*>/i, '$&<meta name="winkbench-server" content="1">');
}

export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, {
    "Content-Type": "application/json; charset=utf-8",
    "Cache-Control": "no-store",
  });
  response.end(JSON.stringify(body));
}

/** The decoded path, without its query. One that climbs out of the site is refused, however it is spelt. */
export function pathOf(request: IncomingMessage): string {
  let path: string;
  try {
    path = decodeURIComponent((request.url ?? "").replace(/[?#].*/s, ""));
  } catch {
    throw new Refusal(400, "The address is not well formed.");
  }
  if (!path.startsWith("/") || path.includes("\0") || path.split(/[/\\]/).includes("..")) {
    throw new Refusal(403, "That path is outside the site.");
  }
  return path;
}

export async function readJson(request: IncomingMessage, limit: number): Promise<unknown> {
  // A form on another site can post text, but cannot send this type without our leave.
  if (!/^application\/json\s*(;|$)/i.test(request.headers["content-type"] ?? "")) {
    throw new Refusal(415, "Send JSON, with the header Content-Type: application/json.");
  }
  const tooLarge = new Refusal(413, `The body is over the limit of ${limit} bytes.`);
  if (Number(request.headers["content-length"]) > limit) throw tooLarge;
  const body = await new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    // The excess is read and dropped: closing the socket instead would cut off the answer.
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > limit) reject(tooLarge);
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", () => reject(new Refusal(400, "The body was cut short.")));
  });
  try {
    return JSON.parse(body.toString("utf8"));
  } catch {
    throw new Refusal(400, "The body is not valid JSON.");
  }
}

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
