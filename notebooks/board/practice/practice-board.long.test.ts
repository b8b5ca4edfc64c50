import { rmSync, writeFileSync } from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { serialiseProfile } from "../../../calibration/profile/parse.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { loadGame } from "../../../engine/game/saved-game.ts";
import { hasChromium, launchBrowser, openPage } from "../../../workbench/dev/browser.ts";
import { buttonNamed, downloadedText, settled, writeFit } from "../../../workbench/dev/notebook-driver.ts";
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

  async function open(query = "", { scatter = false, ...options } = {}) {
    ({ page } = tab = await openPage(browser, `${site.url}board.html#practice${query}`, {
      reducedMotion: "reduce",
      ...options,
    }));
    if (!scatter) await page.getByLabel("Hand scatter").uncheck();
  }
  const showPlaces = () => page.getByText("Add, place or remove a wink").click();
  const measured = (name, value) => ({
    ...priorProfile().constants[name],
    value,
    sd: value / 10,
    provenance: "calibrated",
  });
  function writeProfile(values, more = {}) {
    const priors = priorProfile("Club");
    const changed = Object.entries(values).map(([name, value]) => [name, measured(name, value)]);
    const constants = { ...priors.constants, ...Object.fromEntries(changed) };
    writeFileSync(site.sandbox.profile, serialiseProfile({ ...priors, constants, ...more }));
  }
  const rowInPlay = (name) =>
    page.getByRole("table", { name: "Constants in play" }).getByRole("row", { name }).innerText();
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
    await page.getByText("The constants in play").click();
    expect(await rowInPlay("Felt stiffness")).toMatch(/32\.5\d* ± [\d.]+ kPa\/mm\s+calibrated/);
    await buttonNamed(page, "Show the earlier ones as the ghost").click();
    const [after, underEarlier] = millimetres(await shoot());
    await page.reload();
    expect(await page.getByRole("region", { name: "Tries" }).innerText()).toMatch(
      /Try 2[^]*The constants changed: felt stiffness from 65 kPa\/mm to 32\.\d+ kPa\/mm[^]*as the ghost[^]*Try 1/,
    );
    await page.getByLabel("Ghost").selectOption({ label: "The same shot under “Priors”" });
    const [, underPriors] = millimetres(await shoot());
    // At 45° the range is v²/g. A tumbling wink's rim touches down up to a radius sooner.
    const area = Math.PI * 0.011 ** 2;
    const range = (stiffness) => (1000 * 5 ** 2 * 0.45) / (1200 * area * 0.0015 * stiffness * area * 9.80665);
    expect(Math.abs(before - (range(65e6) - 5.5))).toBeLessThan(6);
    expect(Math.abs(after - (range(32.5e6) - 5.5))).toBeLessThan(6);
    expect([underEarlier, underPriors]).toEqual([before, before]);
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
    await showPlaces();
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
    await showPlaces();
    expect(await dial("x (mm)").inputValue()).toBe("-50");
    expect(await shoot()).toContain("Row “pot-near” (reconstructed) came down at 50 mm");
  });

  test("the winks and the last stroke survive a reload, and a bad link changes neither", async () => {
    await open("?target=pot&distance=150&wink=small&angle=70&force=4.5");
    await shoot();
    await page.reload();
    await page.evaluate(() => (location.hash = "#practice?distance=2900"));
    expect(await page.getByRole("alert").innerText()).toContain("off this mat");
    await showPlaces();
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

  test("a refused force leaves the stroke following its target, and the refusal goes with the next shot", async () => {
    await open();
    await dial("Force (N)").selectText();
    await dial("Force (N)").pressSequentially("500");
    await dial("Angle (°)").fill("75");
    expect(await forecast()).toContain("Comes down in the pot, 100 mm away");
    await dial("Tilt").fill("7");
    await buttonNamed(page, "Set up: pot").click();
    expect([await dial("Tilt").inputValue(), await page.getByRole("alert").count()]).toEqual(["1", 0]);
  });

  test("each set shot is made at the first try and named, on other felt and with a shaky hand", async () => {
    writeProfile({ feltStiffness: 140e6, matRestitution: 0.45, forceScatter: 0.3, aimScatter: 0.3 });
    await open("", { scatter: true });
    expect([await dial("Dig").count(), await dial("x (mm)").count()]).toEqual([0, 0]);
    for (const name of ["nurdle", "boondock", "gromp", "Bristol"]) {
      await buttonNamed(page, `Set up: ${name}`).click();
      expect(await page.locator(".caption").innerText()).toBe("");
      expect(await dial("Dig").count()).toBe(name === "nurdle" ? 0 : 1);
      expect(await shoot()).toMatch(new RegExp(`^Try \\d: ${name}`));
      expect(await page.locator(".caption").innerText()).toContain(name);
    }
    await dial("Angle (°)").fill("50");
    expect(await page.locator(".caption").innerText()).toBe("");
  });

  test("a wink that stops against the pot stays there, and is offered a way out", async () => {
    await open("?target=pot&distance=100&wink=large&tilt=1&angle=65&force=5.25");
    await page.getByLabel("Put winks back").uncheck();
    const told = await shoot();
    expect(told).toContain("missed pot and nurdle");
    await showPlaces();
    expect(Number(await dial("x (mm)").inputValue())).toBe(told.match(/stopped at (\d+)/)[1] - 100);
    expect(await forecast()).toContain("Lands on the mat");
  });

  test("dragging the sight while it is on a wink moves the sight, and not the wink", async () => {
    await open("?target=squop&distance=40");
    await showPlaces();
    const places = async () => [await dial("x (mm)").inputValue(), await dial("y (mm)").inputValue()];
    await page.getByLabel("Move", { exact: true }).selectOption({ label: "Green 1" });
    expect(await forecast()).toContain("Lands on green 1");
    // The view is centred between the two winks. Coming in from the right finds green's edge, 31 mm from there.
    const box = await page.getByRole("application").boundingBox();
    const [middle, y] = [box.x + box.width / 2, box.y + box.height / 2];
    let edge = middle + 200;
    do await page.mouse.move((edge -= 5), y);
    while (edge > middle && (await page.locator(".grippable").count()) === 0);
    const onBoth = middle + ((edge - middle) * 14) / 31;
    await page.mouse.move(onBoth, y);
    await page.mouse.down();
    await page.mouse.move(onBoth, y - 120, { steps: 3 });
    await page.mouse.up();
    expect(await places()).toEqual(["0", "0"]);
    expect(await forecast()).toContain("Lands on the mat");
  });

  test("the profile's hand plays unless a link brings another", async () => {
    writeProfile({ forceScatter: 0.4, aimScatter: 0.3 });
    await open("?distance=100&angle=65", { scatter: true });
    async function pottedInTwelve() {
      for (let count = 0; count < 12; count++) await buttonNamed(page, "Shoot").click();
      return parseInt((await page.getByText(/potted in 12 tries/).innerText()).replace(/\D*/, ""));
    }
    // Such a hand pots under one time in ten, and a perfect one nearly always.
    expect(await pottedInTwelve()).toBeLessThan(7);
    await page.evaluate(() => (location.hash = "#practice?distance=100&angle=65&hand=0,0,0"));
    await page.getByText("The constants in play").click();
    expect(await rowInPlay("Force scatter")).toContain("from the link");
    expect(await pottedInTwelve()).toBeGreaterThan(7);
    await buttonNamed(page, "Use my own hand").click();
    expect(await rowInPlay("Force scatter")).toContain("calibrated");
  });

  test("a squidger is picked for a shot, by a link or by hand, and a game keeps each shot's", async () => {
    const offsets = [
      ["Thin <b>", 1e-3],
      ["Thick", 3e-3],
    ].map(([squidger, value]) => ({
      squidger,
      constants: { potOffset: measured("potOffset", value) },
    }));
    writeProfile({}, { offsets });
    await open("?squidger=thick");
    await page.getByText("The constants in play").click();
    expect(await rowInPlay("Pot offset")).toMatch(/3\.0 ± 0\.3 mm\s+calibrated/);
    const attitude = async () => (await forecast()).match(/\(\d+° from level/)[0];
    const thick = await attitude();
    expect(await shoot()).toContain("“Thick”");
    const pick = (label) => page.getByLabel("Squidger", { exact: true }).selectOption({ label });
    await pick("Thin <b>");
    expect(await attitude()).not.toBe(thick);
    expect(await page.locator(".change").count()).toBe(0);

    await page.getByRole("link", { name: "Game", exact: true }).click();
    for (const [name, next] of [
      ["Thin <b>", "Red"],
      ["Thick", "Yellow"],
    ]) {
      await pick(name);
      await buttonNamed(page, "Shoot").click();
      await page.getByRole("region", { name: "Log" }).getByText(`With “${name}”`).waitFor();
      await page.getByText(`${next} to play`).waitFor();
    }
    const { moves } = loadGame(await downloadedText(page, buttonNamed(page, "Save")));
    expect(moves.slice(0, 3).map(({ squidger, constants }) => [squidger, constants.potOffset])).toEqual([
      ["Thin <b>", 1e-3],
      [undefined, 2e-3],
      ["Thick", 3e-3],
    ]);
  });

  test("the simple view fits a small phone and shows no physics, in practice and in a game", async () => {
    await open("?distance=200&view=simple", {
      scatter: true,
      viewport: { width: 360, height: 640 },
      hasTouch: true,
    });
    const button = await buttonNamed(page, "Shoot").boundingBox();
    expect(button.y + button.height).toBeLessThanOrEqual(640);
    await shoot(() => buttonNamed(page, "Shoot").tap());
    writeProfile({ potOffset: 1e-3, feltStiffness: 30e6 });
    await page.getByText("measured again").waitFor();
    expect(await forecast()).toContain("Comes down in the pot");
    await dial("Strength (%)").fill("50");
    expect(await forecast()).toContain("Lands on the mat");
    for (const mode of ["Practice", "Game"]) {
      await page.getByRole("link", { name: mode, exact: true }).tap();
      await page.reload();
      await dial("Strength (%)").waitFor();
      expect(await page.locator("main").textContent()).not.toMatch(
        /offset|prior|\bsds?\b|χ|newton|\d ?N\b|\(N\)/i,
      );
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
    }
    await buttonNamed(page, "Show all the controls").tap();
    await dial("Force (N)").waitFor();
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
