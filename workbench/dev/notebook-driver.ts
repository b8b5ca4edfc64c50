import { readFileSync } from "node:fs";
import type { Locator, Page } from "playwright-core";

/** Waits until the page is built, no background work is showing, and its figures have had a frame. */
export async function settled(page: Page): Promise<void> {
  await page.waitForSelector("main");
  await page.waitForFunction("document.querySelector('.progress:not(.idle)') === null");
  await redrawn(page);
}

/** Waits for the cells and figures that are due in the next frame, however late it comes. */
export async function redrawn(page: Page): Promise<void> {
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
}

/** Waits until the static build has its offline copy. Open the page with `serviceWorkers: "allow"`. */
export async function offlineCopyMade(page: Page): Promise<void> {
  await page.waitForFunction("navigator.serviceWorker.controller?.state === 'activated'");
}

export function buttonNamed(scope: Page | Locator, name: string): Locator {
  return scope.getByRole("button", { name, exact: true });
}

/** Clicks a button, then the one that confirms its dialog. */
export async function clickAndConfirm(page: Page, name: string, confirmation: string): Promise<void> {
  await buttonNamed(page, name).click();
  await buttonNamed(page.getByRole("dialog"), confirmation).click();
}

/** Writes the Calibrate notebook's fit to the engine. */
export async function writeFit(page: Page): Promise<void> {
  await clickAndConfirm(page, "Write to engine", "Write");
  await page.getByText("Written.").waitFor();
}

export async function downloadedText(page: Page, trigger: Locator): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger.click()]);
  return readFileSync(await download.path(), "utf8");
}

/** The text of the table row that this header starts. */
export function rowText(page: Page, header: string): Promise<string> {
  return page
    .locator("tr", { has: page.getByRole("rowheader", { name: header, exact: true }) })
    .first()
    .innerText();
}
