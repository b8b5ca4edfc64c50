import type { IncomingMessage, ServerResponse } from "node:http";
import { MOST_PROFILE_BYTES, parseProfile } from "../../calibration/profile/parse.ts";
import { currentRevision, readProfile, undoProfile, writeProfile } from "../store/profile-store.ts";
import { pathOf, readJson, Refusal, sendJson, type Handler } from "./http.ts";

/** Polled, because a watch on the file is lost when a write replaces it, and cannot start before it exists. */
const POLL_EVERY_MS = 200;

async function readChange(request: IncomingMessage): Promise<{ profile?: unknown; revision: string }> {
  const body = (await readJson(request, MOST_PROFILE_BYTES)) as {
    profile?: unknown;
    revision?: unknown;
  } | null;
  if (typeof body?.revision === "string") return { profile: body.profile, revision: body.revision };
  throw new Refusal(400, 'The body needs the "revision" that GET api/profile gave.');
}

function streamRevisions(file: string, response: ServerResponse): void {
  let sent: string | undefined;
  function announce(): void {
    let revision = "unreadable";
    try {
      revision = currentRevision(file);
    } catch {
      // The page hears of a change, and learns the reason when it asks for the profile.
    }
    if (revision !== sent) response.write(`data: ${revision}\n\n`);
    sent = revision;
  }
  response.writeHead(200, { "Content-Type": "text/event-stream", "Cache-Control": "no-store" });
  const timer = setInterval(announce, POLL_EVERY_MS);
  response.on("close", () => clearInterval(timer));
  announce();
}

/** The routes under api/. They reach one file, which no request can choose. */
export function profileApi(file: string): Handler {
  const routes: Readonly<Record<string, Readonly<Record<string, Handler>>>> = {
    "/api/profile": {
      GET: (_, response) => sendJson(response, 200, readProfile(file)),
      async PUT(request, response) {
        const { profile = null, revision } = await readChange(request);
        const checked = parseProfile(JSON.stringify(profile), "The new profile");
        sendJson(response, 200, await writeProfile(file, checked, revision));
      },
    },
    "/api/undo": {
      async POST(request, response) {
        const { revision } = await readChange(request);
        sendJson(response, 200, await undoProfile(file, revision));
      },
    },
    "/api/events": { GET: (_, response) => streamRevisions(file, response) },
  };
  return (request, response) => {
    const methods = routes[pathOf(request)];
    if (methods === undefined) throw new Refusal(404, "There is no such route.");
    const handle = methods[request.method ?? ""];
    if (handle !== undefined) return handle(request, response);
    response.setHeader("Allow", Object.keys(methods).join(", "));
    throw new Refusal(405, `This route takes ${Object.keys(methods).join(" or ")}.`);
  };
}
