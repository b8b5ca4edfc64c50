import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { readSiteFile } from "../server/built-site.ts";
import { startServer } from "../server/server.ts";
import { sourceSite } from "../server/source-site.ts";
import { PACKAGE_ROOT } from "../store/locations.ts";
import { withLock } from "../store/lock.ts";
import { createSandbox, outcomeOf, type Sandbox } from "./cli.ts";

export interface TestSite {
  /** Ends with a slash. */
  readonly url: string;
  close(this: void): Promise<void>;
}

const SUB_PATH = "/class/physics/winkbench/";
const SITE_SOURCES = ["data", "docs", "engine", "calibration", "reports", "workbench", "notebooks"];

/** What `npm start` serves, on a free port, writing to `sandbox.profile`, which does not exist at first. */
export async function startDevSite(): Promise<TestSite & { readonly sandbox: Sandbox }> {
  const sandbox = createSandbox();
  const server = await startServer({
    profileFile: sandbox.profile,
    ports: [0],
    site: (httpServer) => sourceSite(httpServer, false),
  });
  return { url: server.url, sandbox, close: () => server.close().finally(() => sandbox.remove()) };
}

/** The static build, or a copy of it in `copy`, under a sub-path of a plain web server. */
export async function startStaticSite(copy?: string): Promise<TestSite> {
  const folder = copy ?? (await staticBuild());
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://localhost");
    if (!pathname.startsWith(SUB_PATH)) return void response.writeHead(404).end();
    readSiteFile(folder, pathname.slice(SUB_PATH.length - 1)).then(
      ({ type, content }) => response.writeHead(200, { "Content-Type": type }).end(content),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`,
    async close() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

function sourceFingerprint(): string {
  const files = SITE_SOURCES.flatMap((folder) =>
    fs
      .readdirSync(join(PACKAGE_ROOT, folder), { recursive: true, encoding: "utf8" })
      .map((name) => join(folder, name)),
  );
  const hash = createHash("sha256");
  for (const file of [...files, "vite.config.ts", "package-lock.json"].sort()) {
    const stats = fs.statSync(join(PACKAGE_ROOT, file), { throwIfNoEntry: false });
    if (stats?.isFile() && !/\.test\.ts$|__snapshots__/.test(file)) hash.update(`${file} ${stats.mtimeMs}\n`);
  }
  return hash.digest("hex").slice(0, 12);
}

/** Built once for each state of the sources, however many test files ask at once. */
export async function staticBuild(): Promise<string> {
  const builds = join(PACKAGE_ROOT, "node_modules", ".cache", "winkbench-site");
  fs.mkdirSync(builds, { recursive: true });
  const folder = join(builds, sourceFingerprint());
  await withLock(builds, async () => {
    if (fs.existsSync(folder)) return;
    removeOldBuilds(builds);
    const unfinished = `${folder}-${process.pid}`;
    const vite = join(PACKAGE_ROOT, "node_modules", "vite", "bin", "vite.js");
    // In its own process, because the test runner's NODE_ENV would make a development build.
    const { code, stderr } = await outcomeOf(
      spawn(process.execPath, [vite, "build", "--outDir", unfinished], {
        cwd: PACKAGE_ROOT,
        env: { ...process.env, NODE_ENV: "production" },
      }),
    );
    if (code !== 0) throw new Error(`The static build failed:\n${stderr}`);
    if (!fs.existsSync(folder)) fs.renameSync(unfinished, folder);
  });
  return folder;
}

/** A recent one may still be in use by another run. */
function removeOldBuilds(builds: string): void {
  const anHourAgo = Date.now() - 3_600_000;
  for (const entry of fs.readdirSync(builds, { withFileTypes: true })) {
    const path = join(builds, entry.name);
    if (entry.isDirectory() && fs.statSync(path).mtimeMs < anHourAgo) fs.rmSync(path, { recursive: true });
  }
}
