import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../workbench/dev/browser.ts";
import { settled } from "../workbench/dev/notebook-driver.ts";
import { startDevSite } from "../workbench/dev/sites.ts";
import { NOTEBOOKS } from "../workbench/shell/notebooks.ts";

describe.skipIf(!hasChromium())("under npm start", () => {
  let site, browser;
  beforeAll(async () => ([site, browser] = await Promise.all([startDevSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));

  test.each(["index", ...NOTEBOOKS.map(({ page }) => page)])("the %s page loads cleanly", async (name) => {
    const { page, problems, close } = await openPage(browser, `${site.url}${name}.html`);
    await settled(page);
    await page.addStyleTag({ content: ".code-view { display: none }" });
    const text = await page.locator("main").innerText();
    expect(text).toMatch(/\w/);
    expect(text).not.toMatch(/\b(NaN|undefined|Infinity)\b|\[object /);
    expect(problems).toEqual([]);
    await close();
  });
});
