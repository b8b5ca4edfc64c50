import { writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { serialiseProfile } from "../calibration/profile/parse.ts";
import { priorProfile } from "../calibration/profile/profile.ts";
import { hasChromium, launchBrowser, openPage } from "../workbench/dev/browser.ts";
import { buttonNamed, downloadedText } from "../workbench/dev/notebook-driver.ts";
import { startDevSite } from "../workbench/dev/sites.ts";

describe.skipIf(!hasChromium())("the Envelopes notebook", () => {
  let site, browser, page, problems, spread;

  beforeAll(async () => {
    [site, browser] = await Promise.all([startDevSite(), launchBrowser()]);
    ({ page, problems } = await openPage(browser, `${site.url}envelopes.html`));
    page.setDefaultTimeout(150_000);
    spread = page.locator("#where-will-it-land-and-stop");
    await page.getByLabel("Quick").check();
    await spread.scrollIntoViewIfNeeded();
  });
  afterAll(() => Promise.all([browser?.close(), site?.close()]));

  async function set(name, value) {
    const slider = spread.getByRole("slider", { name: new RegExp(`^${name}`) });
    await slider.scrollIntoViewIfNeeded();
    await slider.fill(String(value));
  }
  const caption = (words) =>
    spread.locator("[data-figure=envelope-side] figcaption", { hasText: words }).waitFor();

  test("draws a first picture from a few shots, refines it, and drops a run whose slider has moved", async () => {
    await spread.getByLabel("Nothing").check();
    await caption(/^\s*200 shots.*open mat/);
    await spread.evaluate((section) => {
      window.counts = [];
      const note = () =>
        window.counts.push(/From\s*(\d+)/.exec(section.querySelector(".readouts").textContent)[1]);
      window.counter = new MutationObserver(note);
      window.counter.observe(section.querySelector(".readouts").parentElement, {
        childList: true,
      });
      const slider = section.querySelector("[aria-label='Angle (°)']");
      for (const angle of [30, 40, 50]) {
        slider.value = angle;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
      }
    });
    await caption(/^\s*200 shots.* 50°/);
    expect(await page.evaluate("window.counter.disconnect(), window.counts.map(Number)")).toEqual([
      8, 16, 32, 64, 128, 200,
    ]);
  });

  test("gives the numbers that its command gives", async () => {
    const command = await spread.locator(".command").textContent();
    const { range, rest } = await site.sandbox.json(...command.split(" ").slice(2));
    const csv = await downloadedText(
      page,
      page.locator("[data-figure=envelope-sources]").getByRole("button", { name: "CSV" }),
    );
    const shown = (row) =>
      new RegExp(`^${row},The hand,200,([\\d.]+),([\\d.]+)`, "m").exec(csv).slice(1).map(Number);
    expect(shown("Lands")).toEqual([
      expect.closeTo(1000 * range.mean, 2),
      expect.closeTo(1000 * range.sd, 2),
    ]);
    // Landings are chaotic, and Node and Chromium differ in their last bits.
    expect(Math.abs(shown("Stops")[0] / 1000 - rest.mean)).toBeLessThan(rest.sd / Math.sqrt(200));
  });

  test("says how far vacuum overstates a long shot, and offers lean and backspin", async () => {
    await spread.getByText(/vacuum model overstates this shot by \d/).waitFor();
    await spread.getByText("Sideways lean and backspin").click();
    await set("Lean to the right", -10);
    await spread.getByRole("checkbox", { name: "Backspin" }).check();
    await caption(/^\s*200 shots.*with backspin, leaning 10° left/);
    expect(await spread.locator(".command").textContent()).toContain("--lean -10 --backspin");
    await set("Lean to the right", 0);
    await spread.getByRole("checkbox", { name: "Backspin" }).uncheck();
  });

  test("says that its constants are reconstructed", async () => {
    expect(await page.locator("main > .live .callout").first().innerText()).toMatch(
      /reconstructed values, not measurements/,
    );
  });

  test("names the best shot, confirms it, and links to it on the practice board", async () => {
    const best = page.locator("#what-is-the-best-shot-from-here");
    await best.getByLabel("A squop").check();
    await best.getByRole("radio", { name: "Squop", exact: true }).check();
    await best.getByText("Leading so far, for a large wink 60 mm away").waitFor();
    await best.getByText("The best shot found, for a large wink 60 mm away").waitFor();
    const [, tilt, angle, chance] = /Tilt\s+(\S+)\s+Angle\s+(\d+)°[^]*fresh shots\s+(.*)/.exec(
      await best.locator(".readouts").innerText(),
    );
    expect(tilt).toBe("0");
    const link = await best.getByRole("link", { name: "practice board" }).getAttribute("href");
    expect(link).toContain(
      `board.html#practice?target=squop&distance=60&wink=large&tilt=${tilt}&angle=${angle}&force=`,
    );
    await buttonNamed(best, "Show its envelope above").click();
    await caption(/^\s*200 shots.*at a large wink/);
    expect(await spread.locator(".readouts").innerText()).toContain(chance);
  });

  test("a chance for the profile's shaky hand comes true on the practice board that its link opens", async () => {
    const club = priorProfile();
    const fitted = (name, value) => ({
      ...club.constants[name],
      value,
      sd: value / 10,
      provenance: "calibrated",
    });
    Object.assign(club.constants, {
      forceScatter: fitted("forceScatter", 0.1),
      aimScatter: fitted("aimScatter", 0.05),
    });
    const offsets = [{ squidger: "<b>Blue</b>", constants: { potOffset: fitted("potOffset", 0.0026) } }];
    writeFileSync(site.sandbox.profile, serialiseProfile({ ...club, offsets }));
    await buttonNamed(page, "Reset every control").click();
    await spread.getByLabel("Squidger").selectOption({ label: "<b>Blue</b>" });
    await set("Distance to the pot", 200);
    await caption(/^\s*1,000 shots.*200 mm away.*strays 10% in force.*squidger “<b>Blue<\/b>”/);
    await spread.getByText(/Allowing for how unsure the hand is, the chance is \d+ to \d+%/).waitFor();
    expect(await page.getByRole("slider", { name: "Scatter in force" }).count()).toBe(1);
    const chance =
      /Chance of the pot\s+([\d.]+)/.exec(await spread.locator(".readouts").innerText())[1] / 100;
    expect(chance).toBeLessThan(0.35);
    const link = await spread.getByRole("link", { name: "practice board" }).getAttribute("href");

    // The link must bring the hand along, so the profile loses it.
    writeFileSync(site.sandbox.profile, serialiseProfile({ ...priorProfile(), offsets }));
    const board = await openPage(browser, site.url + link, { reducedMotion: "reduce" });
    const tries = 150;
    await board.page.getByLabel("Trial shots").uncheck();
    await buttonNamed(board.page, "Shoot").evaluate(async (shoot, count) => {
      while (count-- > 0) {
        shoot.click();
        await new Promise((resume) => setTimeout(resume));
      }
    }, tries);
    const tally = board.page.locator(".tally", { hasText: `in ${tries} tries` });
    const potted = /(\d+) potted/.exec(await tally.innerText())[1] / tries;
    expect(Math.abs(potted - chance)).toBeLessThan(
      3.5 * Math.sqrt(chance * (1 - chance) * (1 / tries + 1 / 1000)),
    );
    expect(board.problems).toEqual([]);
    await board.close();
    await page.getByLabel("Quick").check();
  });

  test("a section that is out of sight waits to be seen before it samples again", async () => {
    const pots = page.locator("#what-is-the-chance-of-a-pot");
    await set("Scatter in aim", 2.5);
    await spread.getByText("This hand was chosen").waitFor();
    await caption(/^\s*200 shots.*2.5° in aim/);
    expect(await pots.getAttribute("class")).toBe("stale");
    await pots.scrollIntoViewIfNeeded();
    await pots.locator("figcaption", { hasText: /30 shots.*2.5° in aim/ }).waitFor();
    await buttonNamed(spread, "Use the profile’s hand").click();
    await spread.getByText("This hand is a guess").waitFor();
  });

  test("states that a pot cannot be reached, or that a hand has no scatter, and breaks no figure", async () => {
    await spread.getByLabel("The pot", { exact: true }).check();
    await set("Angle", 10);
    await spread.getByText(/The pot cannot be reached.*raise the angle/).waitFor();
    for (const name of ["Scatter in force", "Scatter in angle", "Scatter in aim"]) await set(name, 0);
    await spread.locator(".callout", { hasText: "every flight is the same" }).waitFor();
    await caption(/^\s*200 shots.*strays 0% in force, 0° in angle, 0° in aim and 2° in lean/);
    expect(await spread.locator(".readouts").innerText()).toMatch(/Chance of the pot\s+0% \(under/);
    await set("Distance to the pot", 20);
    await spread.getByText(/would overlap the pot/).waitFor();
    await spread.locator("figure.empty").nth(1).waitFor({ state: "attached" });
    expect(await page.locator("main").innerHTML()).not.toMatch(/NaN|Infinity|undefined/);
    expect(await page.locator(".callout.problem").allInnerTexts()).toEqual([]);
    expect(problems).toEqual([]);
  });
});
