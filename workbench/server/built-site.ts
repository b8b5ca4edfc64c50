import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { markAsServed, pathOf, Refusal, type Site } from "./http.ts";

const CONTENT_TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".csv": "text/csv; charset=utf-8",
  ".json": "application/json",
  ".webmanifest": "application/manifest+json",
  ".svg": "image/svg+xml",
  ".mp4": "video/mp4",
  ".png": "image/png",
  ".woff2": "font/woff2",
  ".woff": "font/woff",
  ".ttf": "font/ttf",
};

export async function readSiteFile(folder: string, path: string): Promise<{ type: string; content: Buffer }> {
  const file = join(folder, path.endsWith("/") ? `${path}index.html` : path);
  const content = await readFile(file).catch(() => {
    throw new Refusal(404, "There is no such page.");
  });
  return { type: CONTENT_TYPES[extname(file)] ?? "application/octet-stream", content };
}

export function builtSite(folder: string): Site {
  return {
    async handle(request, response) {
      const { type, content } = await readSiteFile(folder, pathOf(request));
      response.writeHead(200, { "Content-Type": type, "Cache-Control": "no-cache" });
      response.end(type.startsWith("text/html") ? markAsServed(content.toString("utf8")) : content);
    },
    close: () => Promise.resolve(),
  };
}
