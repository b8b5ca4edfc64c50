import { rmSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../workbench/dev/browser.ts";
import { fixturePath } from "../workbench/dev/known-answers.ts";
import { buttonNamed, clickAndConfirm, rowText, settled } from "../workbench/dev/notebook-driver.ts";
import { startDevSite, startStaticSite } from "../workbench/dev/sites.ts";

describe.skipIf(!hasChromium())("when things go wrong in the browser", () => {
  let site, browser;
  beforeAll(async () => ([site, browser] = await Promise.all([startStaticSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));

  async function withSheet(url) {
    const tab = await openPage(browser, `${url}calibrate.html`);
    await tab.page.setInputFiles("input[type=file]", fixturePath("typed-clean.csv"));
    await buttonNamed(tab.page, "typed-clean.csv").waitFor();
    await settled(tab.page);
    await tab.page.waitForSelector("html[data-saved=true]");
    return tab;
  }

  test("a full store is reported; the new work stays on the page, and is stored when there is room", async () => {
    const { page, close } = await withSheet(site.url);
    await page.evaluate(() => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("No room", "QuotaExceededError");
      };
    });
    await page.setInputFiles("input[type=file]", fixturePath("exact.csv"));
    expect(await page.getByRole("alert").innerText()).toMatch(/store is full.*not saved yet/);
    expect(await buttonNamed(page, "exact.csv").isVisible()).toBe(true);
    await page.reload();
    for (const file of ["typed-clean.csv", "exact.csv"]) await buttonNamed(page, file).waitFor();
    await close();
  });

  test("work saved by a newer winkbench is reported, and never written over", async () => {
    const { page, close } = await withSheet(site.url);
    const newer = { revision: 9, study: { format: "winkbench-study", version: 99 } };
    const record = (put?) =>
      page.evaluate(async (value) => {
        const answer = (request) =>
          new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
        const store = (await answer(indexedDB.open("winkbench")))
          .transaction("studies", "readwrite")
          .objectStore("studies");
        return answer(value ? store.put(value, "default") : store.get("default"));
      }, put);
    await record(newer);
    await page.reload();
    expect(await page.getByRole("alert").innerText()).toContain("newer winkbench");
    await page.setInputFiles("input[type=file]", fixturePath("exact.csv"));
    await page.getByText("not saved yet").waitFor();
    expect(await record()).toEqual(newer);
    await close();
  });

  test("a worker that cannot start is reported, and trying again works", async () => {
    const { page, close } = await withSheet(site.url);
    await page.context().route(/browser-worker/, (route) => route.abort());
    await page.reload();
    expect(await page.getByRole("alert").innerText()).toContain("worker stopped");
    await page.context().unrouteAll();
    await buttonNamed(page, "Try again").click();
    await settled(page);
    expect(await rowText(page, "Pot offset")).toContain("calibrated");
    await close();
  });

  test("a corrupt profile refuses the write, and the complaint goes when the file does", async () => {
    const served = await startDevSite();
    writeFileSync(served.sandbox.profile, "{oops");
    const { page, close } = await withSheet(served.url);
    const refusal = page.waitForResponse((response) => response.request().postData()?.includes('"write"'));
    await clickAndConfirm(page, "Write to engine", "Write");
    expect((await refusal).ok()).toBe(false);
    await settled(page);
    expect(await page.getByRole("alert").innerText()).toContain("not a valid profile");
    await buttonNamed(page, "Dismiss").click();
    await page.reload();
    expect(await page.getByRole("alert").innerText()).toContain("not a valid profile");
    rmSync(served.sandbox.profile);
    await page.getByRole("alert").waitFor({ state: "detached" });
    await Promise.all([close(), served.close()]);
  });

  test("a stopped server is reported at the write, and the fit is still there", async () => {
    const served = await startDevSite();
    const { page, close } = await withSheet(served.url);
    await served.close();
    await clickAndConfirm(page, "Write to engine", "Write");
    expect(await page.getByRole("alert").innerText()).toContain("server is not answering");
    expect(await rowText(page, "Pot offset")).toContain("calibrated");
    await close();
  });
});
