import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { serialiseProfile } from "../calibration/profile/parse.ts";
import { priorProfile } from "../calibration/profile/profile.ts";
import { hasChromium, launchBrowser, openPage } from "../workbench/dev/browser.ts";
import { GYRATION } from "../workbench/dev/example-result.ts";
import { startDevSite } from "../workbench/dev/sites.ts";

describe.skipIf(!hasChromium())("the Attitude notebook", () => {
  let site, browser, page, problems;

  beforeAll(async () => {
    [site, browser] = await Promise.all([startDevSite(), launchBrowser()]);
    ({ page, problems } = await openPage(browser, `${site.url}attitude.html`));
    await page.locator("[data-figure=rotation-in-air] svg").waitFor();
  });
  afterAll(() => Promise.all([browser?.close(), site?.close()]));

  const set = (name, value) => page.getByRole("slider", { name }).first().fill(String(value));

  async function downloaded(figure, format) {
    const button = page.locator(`[data-figure=${figure}]`).getByRole("button", { name: format });
    const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
    return readFileSync(await download.path(), "utf8");
  }

  async function firstFlatLanding() {
    const csv = await downloaded("rotation-by-distance", "CSV");
    return Number(/^Lands flat,,,([\d.]+)/m.exec(csv)[1]) / 1000;
  }

  test("marks the first flat landing at π·k²·cos α/ℓ, and follows the profile when it is rewritten", async () => {
    await set("Tilt", 1);
    await set("Angle", 60);
    expect(await firstFlatLanding()).toBeCloseTo((Math.PI * GYRATION * 0.5) / 2e-3, 6);

    const { constants, ...rest } = priorProfile("Another mat");
    const potOffset = { ...constants.potOffset, value: 3e-3 };
    writeFileSync(
      site.sandbox.profile,
      serialiseProfile({ ...rest, constants: { ...constants, potOffset } }),
    );
    await page.getByText("Another mat").waitFor();
    expect(await firstFlatLanding()).toBeCloseTo((Math.PI * GYRATION * 0.5) / 3e-3, 6);
  });

  test("redraws a figure in the frame after its slider moves", async () => {
    await page.locator("[data-figure=strobe]").scrollIntoViewIfNeeded();
    const captions = await page.evaluate(async () => {
      const frame = () => new Promise(requestAnimationFrame);
      // Lets a redraw that was put off while the figure was out of sight happen first.
      await new Promise((resolve) => setTimeout(resolve, 500));
      const slider = document.querySelector('[type=range][aria-label^="Force"]');
      const seen = [];
      for (const force of [5, 6, 7]) {
        slider.value = force;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await frame();
        seen.push(document.querySelector("[data-figure=strobe] desc").textContent);
      }
      return seen;
    });
    expect(captions.map((caption) => /with (\d+) N/.exec(caption)[1])).toEqual(["5", "6", "7"]);
  });

  test("plays the flight on request, and ends on the whole of it", async () => {
    const flashes = () => page.locator("[data-figure=strobe] svg circle").count();
    const whole = await flashes();
    await page.getByRole("button", { name: "Play" }).click();
    await expect.poll(flashes, { interval: 10 }).toBeLessThan(whole);
    await expect.poll(flashes, { timeout: 30_000 }).toBe(whole);
  });

  test("downloads an SVG that is valid XML and holds its legend", async () => {
    const svg = await downloaded("attitude-map", "SVG");
    const legend = await page.evaluate((text) => {
      const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
      return parsed.querySelector("parsererror") ? "invalid" : parsed.querySelector(".legend").textContent;
    }, svg);
    expect(legend).toContain("On edge");
  });

  test("shows the sheets' shots, keeps its sliders over a reload, and logs no error", async () => {
    await set("Distance", 150);
    await page.reload();
    await page.getByRole("heading", { name: "Landing attitude at 150 mm" }).waitFor();
    await page.locator("[data-figure=rotation-by-distance] svg").getByText("pot-far").waitFor();
    expect(problems).toEqual([]);
  });
});
