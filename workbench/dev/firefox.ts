/** Firefox as it ships, over WebDriver BiDi. Puppeteer drives it, because Playwright needs a patched or newer build. */
import { launch, type Page } from "puppeteer-core";
import { findFirefox } from "./browser.ts";

/** Opens `url` in a new browser with empty storage. `problems` are console errors and uncaught exceptions. */
export async function openInFirefox(
  url: string,
  viewport: { width: number; height: number },
): Promise<{ page: Page; problems: string[]; close(this: void): Promise<void> }> {
  const browser = await launch({
    browser: "firefox",
    executablePath: findFirefox(),
    defaultViewport: viewport,
  });
  const page = await browser.newPage();
  const problems: string[] = [];
  page.setDefaultTimeout(180_000);
  page.on("console", (message) => message.type() === "error" && problems.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`uncaught: ${String(error)}`));
  await page.goto(url);
  return { page, problems, close: () => browser.close() };
}
