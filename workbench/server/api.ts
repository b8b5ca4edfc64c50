import type { IncomingMessage, ServerResponse } from "node:http";
import { MOST_PROFILE_BYTES, parseProfile } from "../../calibration/profile/parse.ts";
import { EDIT_SCHEMA } from "../../calibration/study/edits.ts";
import { checkStudy, MOST_STUDY_BYTES } from "../../calibration/study/study.ts";
import { currentRevision, readProfile, undoProfile, writeProfile } from "../store/profile-store.ts";
import { studyFiles } from "../store/study-files.ts";
import { pathOf, readJson, Refusal, sendJson, type Handler } from "./http.ts";

/** Polled, because a watch on a file is lost when a write replaces it, and cannot start before it exists. */
const POLL_EVERY_MS = 200;

/** `id` is the study that the path names. */
type Route = (request: IncomingMessage, response: ServerResponse, id: string) => void | Promise<void>;

async function readChange(request: IncomingMessage): Promise<{ profile?: unknown; revision: string }> {
  const body = (await readJson(request, MOST_PROFILE_BYTES)) as {
    profile?: unknown;
    revision?: unknown;
  } | null;
  if (typeof body?.revision === "string") return { profile: body.profile, revision: body.revision };
  throw new Refusal(400, 'The body needs the "revision" that GET api/profile gave.');
}

function streamRevisions(response: ServerResponse, revisionNow: () => string): void {
  let sent: string | undefined;
  function announce(): void {
    let revision = "unreadable";
    try {
      revision = revisionNow();
    } catch {
      // The page hears of a change, and learns the reason when it asks for a new copy.
    }
    if (revision !== sent) response.write(`data: ${revision}\n\n`);
    sent = revision;
  }
  response.writeHead(200, { "Content-Type": "text/event-stream", "Cache-Control": "no-store" });
  const timer = setInterval(announce, POLL_EVERY_MS);
  response.on("close", () => clearInterval(timer));
  announce();
}

/** The routes under api/. They reach one profile, which no request can choose, and the folder of its studies. */
export function apiFor(file: string): Handler {
  const studies = studyFiles(file);
  const routes: Readonly<Record<string, Readonly<Record<string, Route>>>> = {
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
    "/api/events": { GET: (_, response) => streamRevisions(response, () => currentRevision(file)) },
    "/api/studies": { GET: async (_, response) => sendJson(response, 200, await studies.list()) },
    "/api/studies/ID": {
      GET: async (_, response, id) => sendJson(response, 200, await studies.load(id)),
      async PUT(request, response, id) {
        await studies.create(id, checkStudy(await readJson(request, MOST_STUDY_BYTES), "The new study"));
        sendJson(response, 200, { id });
      },
    },
    "/api/studies/ID/edits": {
      async POST(request, response, id) {
        const { data } = EDIT_SCHEMA.safeParse(await readJson(request, MOST_STUDY_BYTES));
        if (data === undefined) throw new Refusal(400, "The body is not an edit of a study.");
        sendJson(response, 200, await studies.edit(id, data));
      },
    },
    "/api/studies/ID/events": {
      GET: (_, response, id) => streamRevisions(response, () => studies.revision(id)),
    },
  };
  return (request, response) => {
    const path = pathOf(request);
    const studyId = /(?<=^\/api\/studies\/)[^/]+/;
    const methods = routes[path.replace(studyId, "ID")];
    if (methods === undefined) throw new Refusal(404, "There is no such route.");
    const handle = methods[request.method ?? ""];
    if (handle !== undefined) return handle(request, response, studyId.exec(path)?.[0] ?? "");
    response.setHeader("Allow", Object.keys(methods).join(", "));
    throw new Refusal(405, `This route takes ${Object.keys(methods).join(" or ")}.`);
  };
}
