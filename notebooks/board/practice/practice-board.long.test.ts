import { rmSync } from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../../../workbench/dev/browser.ts";
import { buttonNamed, settled, writeFit } from "../../../workbench/dev/notebook-driver.ts";
import { startDevSite } from "../../../workbench/dev/sites.ts";

describe.skipIf(!hasChromium())("practice on the board", () => {
  let site, browser, tab, page;
  beforeAll(async () => ([site, browser] = await Promise.all([startDevSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));
  afterEach(async () => {
    await tab.close();
    rmSync(site.sandbox.profile, { force: true });
    rmSync(`${site.sandbox.profile}.studies`, { recursive: true, force: true });
    expect(tab.problems).toEqual([]);
  });

  async function open(query = "") {
    ({ page } = tab = await openPage(browser, `${site.url}board.html#practice${query}`, {
      reducedMotion: "reduce",
    }));
    await page.getByLabel("Hand scatter").uncheck();
  }
  const dial = (name) => page.getByRole("spinbutton", { name, exact: true });
  const forecast = () => page.locator(".forecast").innerText();
  const tries = () => page.getByRole("region", { name: "Tries" }).locator("li");
  const millimetres = (text) => [...text.matchAll(/came down at (\d+) mm/g)].map((match) => Number(match[1]));

  async function shoot(by = () => buttonNamed(page, "Shoot").click()) {
    const count = await tries().count();
    await by();
    await tries().nth(count).waitFor();
    return tries().first().innerText();
  }

  test("the same shot goes twice as far after a write-back of felt half as stiff", async () => {
    await open("?target=squop&distance=300&tilt=0&angle=45&force=5");
    const [before] = millimetres(await shoot());

    // F/(KA) at 32.5 kPa/mm, half the prior. Range goes as the square of the speed, and so as 1/K.
    const depth = (load) => (1000 * load) / (32.5e6 * Math.PI * 0.011 ** 2);
    const rows = [4, 6, 8].map((load) => `press,${load} ± 0.01,${depth(load).toFixed(4)} ± 0.002`);
    const calibrate = await page.context().newPage();
    await calibrate.goto(`${site.url}calibrate.html`);
    await calibrate.setInputFiles("input[type=file]", {
      name: "soft.csv",
      mimeType: "text/csv",
      buffer: Buffer.from(["kind,load_N,depth_mm", ...rows].join("\n")),
    });
    await buttonNamed(calibrate, "soft.csv").waitFor();
    await settled(calibrate);
    await writeFit(calibrate);
    await calibrate.close();

    await page.getByText("5 of the 6").waitFor();
    expect(await dial("Force (N)").inputValue()).toBe("5");
    await page.getByLabel("Ghost").selectOption({ label: "The same shot under “Priors”" });
    const [after, underPriors] = millimetres(await shoot());
    // At 45° the range is v²/g. A tumbling wink's rim touches down up to a radius sooner.
    const area = Math.PI * 0.011 ** 2;
    const range = (stiffness) => (1000 * 5 ** 2 * 0.45) / (1200 * area * 0.0015 * stiffness * area * 9.80665);
    expect(Math.abs(before - (range(65e6) - 5.5))).toBeLessThan(6);
    expect(Math.abs(after - (range(32.5e6) - 5.5))).toBeLessThan(6);
    expect(underPriors).toBe(before);
  });

  test("by keyboard alone, the sight is moved, aimed at the pot again, and a wink is potted from 10 cm", async () => {
    await open();
    await page.getByRole("application").focus();
    for (const key of ["Shift+ArrowUp", "Shift+ArrowUp", "Shift+ArrowUp"]) await page.keyboard.press(key);
    expect(await forecast()).toContain(`Lands on the mat, ${Math.round(Math.hypot(100, 60))} mm away`);
    await page.keyboard.press("p");
    expect(await forecast()).toContain("Comes down in the pot, 100 mm away");
    expect(await shoot(() => page.keyboard.press("Enter"))).toContain("potted");
  });

  test("by mouse, a wink is dragged to a new place, and the aim follows the pot", async () => {
    await open();
    const box = await page.getByRole("application").boundingBox();
    // The view is centred between the wink and the pot, so the wink is the first thing to grip on the way in.
    const y = box.y + box.height / 2;
    let x = box.x + box.width / 2;
    do await page.mouse.move((x -= 15), y);
    while (x > box.x && (await page.locator(".grippable").count()) === 0);
    await page.mouse.down();
    await page.mouse.move(x, y - 100, { steps: 3 });
    await page.mouse.up();
    const [east, north] = [
      Number(await dial("x (mm)").inputValue()),
      Number(await dial("y (mm)").inputValue()),
    ];
    expect(east).toBe(-100);
    expect(north).toBeGreaterThan(20);
    expect(Number(await dial("Aim (°)").inputValue())).toBeCloseTo(
      90 + (Math.atan2(north, 100) * 180) / Math.PI,
      0,
    );
  });

  test("a measured shot is set up, and its ghost is labelled with its provenance", async () => {
    await open();
    await page.getByLabel("Ghost").selectOption({ label: "A measured shot" });
    await page.getByLabel("Measured shot").selectOption({ label: "pot-near" });
    expect(await dial("x (mm)").inputValue()).toBe("-50");
    expect(await shoot()).toContain("Row “pot-near” (reconstructed) came down at 50 mm");
  });

  test("the winks and the last stroke survive a reload, and a bad link changes neither", async () => {
    await open("?target=pot&distance=150&wink=small&angle=70&force=4.5");
    await shoot();
    await page.reload();
    await page.evaluate(() => (location.hash = "#practice?distance=2900"));
    expect(await page.getByRole("alert").innerText()).toContain("off this mat");
    expect(
      await Promise.all(["x (mm)", "Angle (°)", "Force (N)"].map((name) => dial(name).inputValue())),
    ).toEqual(["-150", "70", "4.5"]);
  });

  test.each([
    ["Angle (°)", "95", "60", /from 0 to 90\. Still using 60/],
    ["Force (N)", "500", "6.2", /from 0 to \d+\. Still using 6\.2/],
  ])("%s typed as %s gets a reason, and the stroke stays as it was", async (name, typed, kept, reason) => {
    await open("?angle=60&force=6.2");
    const before = await forecast();
    await dial(name).selectText();
    await dial(name).pressSequentially(typed);
    expect(await page.getByRole("alert").innerText()).toMatch(reason);
    expect(await page.getByRole("slider", { name }).inputValue()).toBe(kept);
    expect((await forecast()).split(".")[0]).toBe(before.split(".")[0]);
  });

  test("the force's thumb spans a third either side, and moves on when it is let go at an end", async () => {
    await open("?force=6");
    const thumb = page.getByRole("slider", { name: "Force (N)" });
    await thumb.press("End");
    expect(await dial("Force (N)").inputValue()).toBe("8.1");
    await thumb.press("End");
    expect(Number(await dial("Force (N)").inputValue())).toBeCloseTo(6 * 1.35 ** 2, 1);
  });

  test("a link's lean and backspin are set, played and kept over a reload", async () => {
    await open("?target=squop&distance=80&lean=-15&spin=back");
    await shoot();
    await page.reload();
    expect(await dial("Lean (°)").inputValue()).toBe("-15");
    expect(await page.getByRole("checkbox", { name: "Backspin" }).isChecked()).toBe(true);
  });

  test("with reduced motion, a replay waits to be played, and can be stepped through", async () => {
    await open();
    await shoot();
    await buttonNamed(page, "Replay").click();
    const bar = page.getByRole("group", { name: "Slow-motion replay" });
    expect(await bar.innerText()).toMatch(/Play\s+0\.000 s/);
    await bar.getByRole("slider").press("ArrowRight");
    expect(await bar.innerText()).toContain("0.002 s");
    await page.keyboard.press("Escape");
    expect(await page.evaluate(() => document.activeElement.textContent.trim())).toBe("Replay");
  });
});
