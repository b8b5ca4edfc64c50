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

  async function halfTurnRange() {
    const csv = await downloaded("rotation-by-distance", "CSV");
    const [, range, turned] = /^Lands flat,,,([\d.]+),,(\d+)/m.exec(csv).map(Number);
    return range / (turned / 180) / 1000;
  }

  test("marks flat landings at multiples of π·k²·cos α/ℓ, and follows the profile when it is rewritten", async () => {
    await set("Tilt", 1);
    await set("Angle", 60);
    await expect.poll(halfTurnRange, { timeout: 30_000 }).toBeCloseTo((Math.PI * GYRATION * 0.5) / 2e-3, 6);

    const { constants, ...rest } = priorProfile("Another mat");
    const potOffset = { ...constants.potOffset, value: 1.5e-3 };
    writeFileSync(
      site.sandbox.profile,
      serialiseProfile({ ...rest, constants: { ...constants, potOffset } }),
    );
    await expect
      .poll(halfTurnRange, { timeout: 60_000, interval: 1000 })
      .toBeCloseTo((Math.PI * GYRATION * 0.5) / 1.5e-3, 6);
  });

  test("plays by the offsets of the squidger that is chosen", async () => {
    const profile = priorProfile("Two squidgers");
    const potOffset = { ...profile.constants.potOffset, value: 2.5e-3 };
    const offsets = [{ squidger: "<b>Glass</b>", constants: { potOffset } }];
    writeFileSync(site.sandbox.profile, serialiseProfile({ ...profile, offsets }));
    await page.getByLabel("Squidger").selectOption({ label: "<b>Glass</b>" });
    await expect
      .poll(halfTurnRange, { timeout: 60_000, interval: 1000 })
      .toBeCloseTo((Math.PI * GYRATION * 0.5) / 2.5e-3, 6);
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

  test("takes a typed force of 7.25 N, and gives a reason for one out of range", async () => {
    const box = page.getByRole("spinbutton", { name: "Force (N)" }).first();
    const caption = page.locator("[data-figure=strobe] figcaption");
    await box.fill("7.25");
    await box.press("Enter");
    await caption.getByText("pressed with 7.25 N").waitFor();
    await box.selectText();
    await box.pressSequentially("150");
    expect(await page.getByRole("alert").innerText()).toMatch(/from 1 to 20\. Still using 7\.25/);
    await caption.getByText("pressed with 7.25 N").waitFor();
  });

  test("with backspin, the same shot has the other rim down", async () => {
    const touch = async () =>
      /^[\d.]+,([\d.]+),[\d.]+,(-?[\d.]+),.*First touch/m
        .exec(await downloaded("strobe", "CSV"))
        .slice(1)
        .map(Number);
    const [distance, rotation] = await touch();
    await page.getByLabel("Backspin").check();
    await expect.poll(touch, { timeout: 30_000 }).toEqual([distance, -rotation]);
  });

  test("plays the flight on request, and ends on the whole of it", async () => {
    const flashes = () => page.locator("[data-figure=strobe] svg circle").count();
    const whole = await flashes();
    await page.getByRole("button", { name: "Play" }).click();
    await expect.poll(flashes, { interval: 10, timeout: 30_000 }).toBeLessThan(whole);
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
    await page
      .locator("[data-figure=rotation-by-distance] svg")
      .getByText("pot-far", { exact: true })
      .waitFor();
    expect(problems).toEqual([]);
  });
});
