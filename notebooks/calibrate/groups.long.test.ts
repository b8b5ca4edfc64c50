import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { writeSheet } from "../../calibration/sheet/write-sheet.ts";
import { hasChromium, launchBrowser, openPage } from "../../workbench/dev/browser.ts";
import { rowsWith } from "../../workbench/dev/fitting.ts";
import { buttonNamed, downloadedText, rowText, settled } from "../../workbench/dev/notebook-driver.ts";
import { startDevSite } from "../../workbench/dev/sites.ts";

const MARKUP = "<b>thick</b>";

describe.skipIf(!hasChromium())("groups and trends in Calibrate", () => {
  let site, browser;
  beforeAll(async () => ([site, browser] = await Promise.all([startDevSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));

  test("a warning leads to groups, which outlast a reload and can be undone when their column goes", async () => {
    const tab = await openPage(browser, `${site.url}calibrate.html`);
    const { page } = tab;
    const panel = page.locator("section.groups");
    const rows = Object.entries({ thin: 1.3e-3, [MARKUP]: 2.6e-3 }).flatMap(([squidger, potOffset]) =>
      rowsWith({ squidger }, { shots: 16, truths: { potOffset } }),
    );
    await settled(page);
    await page.setInputFiles("input[type=file]", {
      name: "club.csv",
      mimeType: "text/csv",
      buffer: Buffer.from(writeSheet(rows)),
    });
    await panel.getByText(/The column "squidger" explains/).waitFor();

    await page.getByLabel("Group by squidger").check();
    await page.getByLabel("Trend against force").check();
    await panel.locator("[data-figure=trends] svg").waitFor();
    await page.waitForSelector("html[data-saved=true]");
    await page.reload();
    await panel.locator("[data-figure=groups] svg").waitFor();
    expect(await rowText(page, MARKUP)).toMatch(/2\.[4-7]\d* ± /);
    expect(await panel.locator("b").count()).toBe(0);
    expect(await panel.innerText()).toMatch(/Pot offset differs by "squidger"/);
    const shots = await downloadedText(page, buttonNamed(panel, "Download one row a shot"));
    expect(shots.trim().split("\n")).toHaveLength(33);

    await buttonNamed(page, "Remove sheet").click();
    await page.setInputFiles("input[type=file]", {
      name: "plain.csv",
      mimeType: "text/csv",
      buffer: Buffer.from(writeSheet(rows.map((row) => ({ ...row, columns: undefined })))),
    });
    await panel.getByText(/no column "squidger"/).waitFor();
    await page.getByLabel("Group by squidger").click();
    await panel.locator("[data-figure=trends] svg").waitFor();
    await tab.close();
    expect(tab.problems).toEqual([]);
  });
});
