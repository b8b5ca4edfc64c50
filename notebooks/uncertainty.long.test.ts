import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../workbench/dev/browser.ts";
import { fixturePath, TRUTHS } from "../workbench/dev/known-answers.ts";
import { buttonNamed, settled } from "../workbench/dev/notebook-driver.ts";
import { startStaticSite } from "../workbench/dev/sites.ts";

describe.skipIf(!hasChromium())("the notebooks that share Calibrate's sheet", () => {
  let site, browser;
  beforeAll(async () => ([site, browser] = await Promise.all([startStaticSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));

  async function open(name, sheet) {
    const tab = await openPage(browser, `${site.url}calibrate.html`);
    await tab.page.setInputFiles("input[type=file]", fixturePath(sheet));
    await buttonNamed(tab.page, sheet).waitFor();
    await tab.page.goto(`${site.url}${name}.html`);
    await settled(tab.page);
    return tab;
  }

  test("Uncertainty names a miscounted half turn, runs each check on request, and cancels one", async () => {
    const { page, problems, close } = await open("uncertainty", "miscounted.csv");
    expect(await page.locator("#is-any-row-odd .callout").first().innerText()).toMatch(
      /1 outlier.*S12.*half.turn/s,
    );
    // These shots are too short to tell air from vacuum.
    expect(await page.locator("#is-the-model-right .cell").innerText()).toMatch(
      /χ² = [^]*degrees of freedom/,
    );
    expect(await page.locator("#is-the-model-right .cell").innerText()).not.toContain("AIC");
    const checks = page.locator("#do-other-methods-agree");
    await page.getByRole("slider", { name: "Resampled sheets" }).fill("2000");
    await buttonNamed(page, "Run the bootstrap").click();
    await buttonNamed(checks, "Cancel").click();
    await settled(page);
    expect(await checks.locator(".plot > svg").count()).toBe(0);

    await page.getByRole("slider", { name: "Resampled sheets" }).fill("100");
    for (const check of ["Run the bootstrap", "Profile the constants", "Draw the contours"])
      await buttonNamed(page, check).click();
    await checks.locator(".plot > svg").nth(1).waitFor();
    await page.locator("#which-constants-trade-off .plot > svg").nth(1).waitFor();

    await page.setInputFiles("input[type=file]", fixturePath("club-night.csv"));
    await page.locator("#do-two-mats-differ .plot > svg").waitFor();
    expect(problems).toEqual([]);
    await close();
  });

  test("with tallies alone, neither page draws a figure or passes a test that has no rows", async () => {
    const { page, problems, close } = await openPage(browser, `${site.url}felt.html`);
    const buffer = Buffer.from("distance_cm,attempts,potted\n20,30,14");
    await page.setInputFiles("input[type=file]", { name: "pots.csv", mimeType: "text/csv", buffer });
    await page.getByText("Fitted to pots.csv").waitFor();
    await settled(page);
    expect(await page.locator("[data-figure], .problem").count()).toBe(0);
    await page.goto(`${site.url}uncertainty.html`);
    await page.locator("#is-the-model-right").getByText("the study has none").waitFor();
    expect(await page.getByRole("table", { name: "Intervals" }).innerText()).not.toMatch(/offset|stiffness/i);
    expect(await page.locator("[data-figure=leave-one-out], .problem, .callout.good").count()).toBe(0);
    expect(problems).toEqual([]);
    await close();
  });

  test("Felt offers the power law to presses that want it, and then predicts their depth", async () => {
    const { page, problems, close } = await openPage(browser, `${site.url}felt.html`);
    // Force goes as the square of depth, so 16 N sinks 0.4 mm.
    const presses = [0.1, 0.15, 0.2, 0.3, 0.35, 0.45].map(
      (depth) => `press,large,${100 * depth ** 2} ± 0.01,${depth} ± 0.002`,
    );
    const buffer = Buffer.from(["kind,wink,load_N,depth_mm", ...presses].join("\n"));
    await page.setInputFiles("input[type=file]", { name: "presses.csv", mimeType: "text/csv", buffer });
    await page.getByText("Linear, or stiffening?").waitFor();
    expect(await page.locator("[data-figure=drop]").count()).toBe(0);
    await page.getByRole("slider", { name: "Load (N)" }).fill("16");
    await page.getByLabel("Stiffens").check();
    const readouts = page.locator("#how-far-does-a-wink-sink dd");
    await readouts.nth(2).waitFor();
    const [, exponent, depth] = (await readouts.allInnerTexts()).map(parseFloat);
    expect(exponent).toBeCloseTo(2, 1);
    expect(depth).toBeCloseTo(0.4, 2);
    expect(problems).toEqual([]);
    await close();
  });

  test("Felt predicts a rebound of e²H", async () => {
    const { page, problems, close } = await open("felt", "exact.csv");
    await page.getByRole("slider", { name: "Drop height (mm)" }).fill("300");
    await settled(page);
    const shown = parseFloat(await page.locator("#how-high-does-it-bounce dd").last().innerText());
    expect(Math.abs(shown / (300 * TRUTHS.matRestitution ** 2) - 1)).toBeLessThan(0.01);
    expect(problems).toEqual([]);
    await close();
  });
});
