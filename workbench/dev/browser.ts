import { chromium, type Browser, type BrowserContextOptions, type Page } from "playwright-core";
import { findProgram } from "./programs.ts";

const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Without these, Chromium calls home as it starts. */
const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

function findChromium(): string | undefined {
  return process.env.WINKBENCH_CHROMIUM || findProgram(...CHROMIUM_NAMES);
}

export function findFirefox(): string | undefined {
  return process.env.WINKBENCH_FIREFOX || findProgram("firefox-esr", "firefox");
}

/** Says so when a browser is missing, and in CI that is an error. */
function isFound(path: string | undefined, name: string): boolean {
  if (path !== undefined) return true;
  const cure = `Put ${name} on PATH, or set WINKBENCH_${name.toUpperCase()} to it.`;
  if (process.env.CI) throw new Error(`CI must run the tests in ${name}. ${cure}`);
  process.stderr.write(`SKIPPED: the tests in ${name}. ${cure}\n`);
  return false;
}

/** For `describe.skipIf(!hasChromium())`. */
export const hasChromium = (): boolean => isFound(findChromium(), "Chromium");
export const hasFirefox = (): boolean => isFound(findFirefox(), "Firefox");

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium(), args: QUIET_FLAGS });
}

export interface WatchedPage {
  readonly page: Page;
  /** Console errors, uncaught exceptions and outside requests, from this page and any other in its context. */
  readonly problems: string[];
  close(this: void): Promise<void>;
}

/**
 * Opens `url` with empty storage. For a second tab on the same storage, use `page.context().newPage()`.
 * The static build copies itself for offline use only if `options` has `serviceWorkers: "allow"`.
 */
export async function openPage(
  browser: Browser,
  url: string,
  options: BrowserContextOptions = {},
): Promise<WatchedPage> {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 900 },
    serviceWorkers: "block",
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const problems: string[] = [];
  context.on("console", (message) => {
    if (message.type() === "error") problems.push(`console: ${message.text()} (${message.location().url})`);
  });
  context.on("weberror", (error) => problems.push(`uncaught: ${error.error().stack}`));
  const { origin } = new URL(url);
  context.on("request", (request) => {
    const target = new URL(request.url());
    if (target.protocol.startsWith("http") && target.origin !== origin)
      problems.push(`outside request: ${target.href}`);
  });
  const page = await context.newPage();
  await page.goto(url);
  return { page, problems, close: () => context.close() };
}
