import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../dev/browser.ts";
import { createSandbox } from "../dev/cli.ts";
import { fixturePath } from "../dev/known-answers.ts";
import { buttonNamed, offlineCopyMade } from "../dev/notebook-driver.ts";
import { startStaticSite, staticBuild } from "../dev/sites.ts";

/** As a new release would: every script's name changes, and the old ones are gone from the server. */
function release(folder) {
  const renamed = (text) => text.replace(/(-[\w-]{8})\.js\b/g, "$1-next.js");
  for (const name of fs
    .readdirSync(folder, { recursive: true })
    .filter((each) => /\.(js|html)$/.test(each))) {
    const text = renamed(fs.readFileSync(join(folder, name), "utf8")).replaceAll('"revision":"', "$&next-");
    fs.rmSync(join(folder, name));
    fs.writeFileSync(join(folder, renamed(name)), text);
  }
}

describe.skipIf(!hasChromium())("the static build as a web app", () => {
  let browser;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser.close());

  test("a new version leaves open pages working, and takes over once one page is left and asks", async () => {
    const box = createSandbox();
    fs.cpSync(await staticBuild(), join(box.folder, "site"), { recursive: true });
    const site = await startStaticSite(join(box.folder, "site"));
    onTestFinished(() => site.close().finally(() => box.remove()));
    const { page, problems, close } = await openPage(browser, `${site.url}start.html`, {
      serviceWorkers: "allow",
    });
    const isNext = (tab) =>
      tab.evaluate(() => document.querySelector("script[src]").src.endsWith("-next.js"));
    await offlineCopyMade(page);
    await buttonNamed(page, "Begin").click();
    await buttonNamed(page, "In").click();
    const other = await page.context().newPage();
    await other.goto(`${site.url}measure.html`);

    release(join(box.folder, "site"));
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await buttonNamed(page, "Update").click();
    await page.getByText("Another winkbench page is open").waitFor();
    // The decoder and the worker are scripts that this page had not loaded, and that the server no longer has.
    await other.setInputFiles("input[type=file]", fixturePath("faults/no-edit-list.mp4"));
    await other.getByText("No shot was found").waitFor();
    expect([await isNext(page), await isNext(other)]).toEqual([false, false]);

    await other.close();
    await Promise.all([page.waitForNavigation(), buttonNamed(page, "Update").click()]);
    expect(await isNext(page)).toBe(true);
    await site.close();
    await page.reload();
    await page.getByText("1 in, 0 missed").waitFor();
    expect(problems).toEqual([]);
    await close();
  });

  test("its manifest starts under the sub-path, with icons of the sizes that it states", async () => {
    const site = await startStaticSite();
    onTestFinished(site.close);
    const { page, close } = await openPage(browser, site.url);
    const { url, errors, manifest } = await (
      await page.context().newCDPSession(page)
    ).send("Page.getAppManifest");
    expect({ url, errors }).toEqual({ url: `${site.url}app.webmanifest`, errors: [] });
    expect(manifest).toMatchObject({
      startUrl: `${site.url}start.html`,
      scope: site.url,
      display: "kStandalone",
    });
    expect(manifest.icons.map(({ sizes }) => sizes)).toEqual(["192x192", "512x512"]);
    for (const icon of manifest.icons) {
      const png = Buffer.from(await (await fetch(icon.url)).arrayBuffer());
      expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(icon.sizes);
    }
    await close();
  });

  test.each(["index.html", "board.html"])(
    "%s, opened from disk, says that it needs a server",
    async (name) => {
      const { page, close } = await openPage(browser, pathToFileURL(join(await staticBuild(), name)).href);
      expect(await page.locator("body").innerText()).toMatch(/needs a web server[^]*http\.server/);
      await close();
    },
  );
});
