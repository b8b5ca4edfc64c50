import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { webApp } from "./workbench/dev/web-app.ts";

const inCheckout = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const root = inCheckout("notebooks");

export default defineConfig({
  root,
  // Relative addresses let the static build run from any sub-path.
  base: "./",
  appType: "mpa",
  plugins: [webApp()],
  worker: { format: "es" },
  optimizeDeps: {
    // Finding a dependency mid-session would reload every open page, so they are listed instead.
    // One that is left out is served unbundled, which works unless it is CommonJS.
    noDiscovery: true,
    include: [
      "@codemirror/autocomplete",
      "@codemirror/lang-javascript",
      "@codemirror/language",
      "@codemirror/view",
      "@e965/xlsx",
      "@lezer/highlight",
      "@observablehq/inputs",
      "@observablehq/inspector",
      "@observablehq/parser",
      "@observablehq/plot",
      "@observablehq/runtime",
      "@preact/signals-core",
      "codemirror",
      "comlink",
      "d3",
      "d3-random",
      "fflate",
      "htl",
      "idb",
      "jstat",
      "katex",
      "marked",
      "mediabunny",
      "ml-levenberg-marquardt",
      "ml-matrix",
      "papaparse",
      "zod",
    ],
  },
  server: {
    cors: false,
    fs: {
      allow: [
        "data",
        "docs",
        "engine",
        "calibration",
        "reports",
        "workbench",
        "notebooks",
        "node_modules",
      ].map(inCheckout),
    },
    // Pages hear of a write-back through api/events, and keep their state.
    watch: {
      ignored: ["**/engine/constants.json", "**/*.history/**", "**/*.studies/**", inCheckout("studies/**")],
    },
  },
  build: {
    outDir: inCheckout("dist/site"),
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      input: readdirSync(root)
        .filter((name) => name.endsWith(".html"))
        .map((name) => join(root, name)),
    },
  },
});
