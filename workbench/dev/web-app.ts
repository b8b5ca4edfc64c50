/** The Vite plugin that makes the static build a web app which installs, and works offline. */
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import type { HtmlTagDescriptor, Plugin } from "vite";

const WORKER = "service-worker.js";
/** Every browser that runs the pages takes the fonts as WOFF2. */
const NOT_KEPT = [WORKER, "**/*.{woff,ttf}"];

/** A browser loads no modules from disk, so this must be a classic script in the page itself. */
const FROM_DISK = `if (location.protocol === "file:") document.body.innerHTML = ${JSON.stringify(
  `<main style="max-width:36rem;margin:3rem auto;padding:0 1rem;font:1.1rem/1.5 system-ui,sans-serif">
<h1>winkbench needs a web server</h1>
<p>A browser will not run these pages straight from the disk. In this folder, run</p>
<pre>python3 -m http.server 8000 --bind 127.0.0.1</pre>
<p>and open <code>http://127.0.0.1:8000</code>. Or put the folder on any web host.</p>
</main>`,
)};`;

const themeColour = (scheme: string, content: string): HtmlTagDescriptor => ({
  tag: "meta",
  attrs: { name: "theme-color", media: `(prefers-color-scheme: ${scheme})`, content },
  injectTo: "head",
});

const TAGS: HtmlTagDescriptor[] = [
  { tag: "link", attrs: { rel: "manifest", href: "./app.webmanifest" }, injectTo: "head" },
  { tag: "link", attrs: { rel: "apple-touch-icon", href: "./icon-192.png" }, injectTo: "head" },
  themeColour("light", "#fdfcf9"),
  themeColour("dark", "#161817"),
  { tag: "script", children: FROM_DISK, injectTo: "body" },
];

/** Workbox's list of the files to keep. Those under assets/ have their hash in their names already. */
function siteFiles(folder: string): { url: string; revision: string | null }[] {
  const hashOf = (file: string): string =>
    createHash("sha256")
      .update(readFileSync(join(folder, file)))
      .digest("hex")
      .slice(0, 16);
  return globSync("**", { cwd: folder, ignore: NOT_KEPT })
    .sort()
    .map((url) => ({ url, revision: url.startsWith("assets/") ? null : hashOf(url) }));
}

export function webApp(): Plugin {
  return {
    name: "web-app",
    apply: "build",
    buildStart() {
      const id = fileURLToPath(new URL("../shell/service-worker.ts", import.meta.url));
      this.emitFile({ type: "chunk", id, fileName: WORKER });
    },
    transformIndexHtml: () => TAGS,
    writeBundle({ dir }, bundle) {
      const worker = bundle[WORKER];
      if (dir === undefined || worker?.type !== "chunk" || worker.imports.length > 0)
        this.error("The service worker is a classic script, so it must share no module with the pages.");
      writeFileSync(join(dir, WORKER), `self.SITE_FILES=${JSON.stringify(siteFiles(dir))};\n${worker.code}`);
    },
  };
}
