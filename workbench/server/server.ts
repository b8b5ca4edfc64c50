import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Conflict } from "../../calibration/study/history.ts";
import { InputError, isInputError, messageOf } from "../../engine/input-error.ts";
import { errorCode } from "../store/files.ts";
import { StaleError } from "../store/profile-store.ts";
import { NoSuchStudy } from "../store/study-files.ts";
import { apiFor } from "./api.ts";
import { pathOf, Refusal, refuseStrangers, sendJson, type Handler, type Site } from "./http.ts";

const LOOPBACK = "127.0.0.1";

export interface ServerOptions {
  readonly profileFile: string;
  /** Tried in turn. 0 is any free port. */
  readonly ports: readonly number[];
  readonly site: (server: Server) => Site | Promise<Site>;
}

export interface RunningServer {
  readonly url: string;
  readonly port: number;
  close(): Promise<void>;
}

export async function startServer({
  profileFile,
  ports,
  site: openSite,
}: ServerOptions): Promise<RunningServer> {
  const server = createServer();
  const site = await openSite(server);
  const api = apiFor(profileFile);
  server.on("request", (request, response) => void answer(request, response, api, site.handle));
  async function close(): Promise<void> {
    server.close();
    server.closeAllConnections();
    await site.close();
  }
  try {
    const port = await listen(server, ports);
    return { url: `http://${LOOPBACK}:${port}/`, port, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function listen(server: Server, ports: readonly number[]): Promise<number> {
  let fault = "";
  for (const port of ports) {
    try {
      await once(server.listen(port, LOOPBACK), "listening");
      return (server.address() as AddressInfo).port;
    } catch (error) {
      if (errorCode(error) === "EADDRINUSE")
        fault = `Port ${port} is in use. Stop the program that has it, or`;
      else if (errorCode(error) === "EACCES") fault = `Port ${port} needs more privileges than you have:`;
      else throw error;
    }
  }
  throw new InputError(`${fault} choose another with --port (0 takes any free one).`);
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  api: Handler,
  pages: Handler,
): Promise<void> {
  response.setHeader("X-Content-Type-Options", "nosniff");
  response.setHeader("X-Frame-Options", "SAMEORIGIN");
  try {
    refuseStrangers(request);
    if (pathOf(request).startsWith("/api/")) return await api(request, response);
    if (request.method === "GET" || request.method === "HEAD") return await pages(request, response);
    response.setHeader("Allow", "GET, HEAD");
    throw new Refusal(405, "Pages can only be read.");
  } catch (error) {
    if (response.headersSent) response.destroy();
    else sendJson(response, statusOf(error), { error: messageOf(error) });
  }
}

function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  if (error instanceof NoSuchStudy) return 404;
  if (error instanceof StaleError || error instanceof Conflict) return 409;
  return isInputError(error) ? 422 : 500;
}
