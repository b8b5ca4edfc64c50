import { accessSync, constants } from "node:fs";
import type { Server } from "node:http";
import { join } from "node:path";
import { createServer, type Plugin } from "vite";
import { explainFault, makeFolders } from "../store/files.ts";
import { PACKAGE_ROOT } from "../store/locations.ts";
import { withLock } from "../store/lock.ts";
import { markAsServed, pathOf, Refusal, sendJson, type Site } from "./http.ts";

/** A plugin, because merging options with vite.config.ts would drop the null. */
const STOP_WATCHING: Plugin = {
  name: "stop-watching",
  config(config) {
    config.server = { ...config.server, watch: null };
  },
};

/** The notebooks from their sources. With `watch`, a page reloads when its code is edited. */
export async function sourceSite(server: Server, watch: boolean): Promise<Site> {
  const cacheDir = join(PACKAGE_ROOT, "node_modules", ".vite", "notebooks");
  try {
    makeFolders(cacheDir);
    accessSync(cacheDir, constants.W_OK);
  } catch (error) {
    throw explainFault(error, "write", cacheDir);
  }
  // Servers share the pre-bundled dependencies, so the first to start must finish making them.
  const vite = await withLock(cacheDir, () =>
    createServer({
      configFile: join(PACKAGE_ROOT, "vite.config.ts"),
      cacheDir,
      logLevel: "warn",
      plugins: [{ name: "mark-as-served", transformIndexHtml: markAsServed }, !watch && STOP_WATCHING],
      server: { middlewareMode: true, ws: { server } },
    }),
  );
  return {
    handle(request, response) {
      // Vite's own routes, such as the one that opens an editor, are no part of the site.
      if (pathOf(request).startsWith("/__")) throw new Refusal(404, "There is no such page.");
      vite.middlewares(request, response, () => sendJson(response, 404, { error: "There is no such page." }));
    },
    close: () => vite.close(),
  };
}
