import { existsSync, readFileSync, rmSync } from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../workbench/dev/browser.ts";
import { fixturePath, TRUTHS } from "../workbench/dev/known-answers.ts";
import {
  buttonNamed,
  clickAndConfirm,
  downloadedText,
  rowText,
  settled,
  writeFit,
} from "../workbench/dev/notebook-driver.ts";
import { startDevSite } from "../workbench/dev/sites.ts";

describe.skipIf(!hasChromium())("the Calibrate notebook", () => {
  let site, browser, tab, page;
  beforeAll(async () => ([site, browser] = await Promise.all([startDevSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));
  afterEach(async () => {
    await tab.close();
    for (const end of ["", ".history", ".studies"])
      rmSync(site.sandbox.profile + end, { recursive: true, force: true });
    expect(tab.problems).toEqual([]);
  });

  async function open(sheet?) {
    ({ page } = tab = await openPage(browser, `${site.url}calibrate.html`));
    await settled(page);
    if (sheet) await load(sheet);
  }
  async function load(sheet) {
    await page.setInputFiles(
      "input[type=file]",
      sheet.text
        ? { name: sheet.name, mimeType: "text/csv", buffer: Buffer.from(sheet.text) }
        : fixturePath(sheet),
    );
    await buttonNamed(page, sheet.name ?? sheet).waitFor();
    await settled(page);
  }
  async function type(label, text) {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press("Tab");
    await settled(page);
  }

  test("opens on the bundled data, already fitted, and says that they are not measured", async () => {
    await open();
    expect(await rowText(page, "Pot offset")).toMatch(/1\.8 ± 0\.3 mm.*determined\s+reconstructed/s);
    expect(await page.getByRole("rowheader", { name: "Mat friction" }).count()).toBe(0);
    await page.getByRole("button", { name: /constants that these rows leave alone/ }).click();
    expect(await rowText(page, "Mat friction")).toContain("undetermined");
    expect(await page.locator("#the-constants").innerText()).toContain("There is no slide.");
    expect(await page.locator("#the-constants .callout").innerText()).toContain(
      "reconstructed, not measured",
    );
    await expect.poll(() => page.locator("figure .plot > svg").count(), { timeout: 30_000 }).toBe(3);
  });

  test("a user's sheet is refitted and written back, and `winkbench shot` then gives the new flight", async () => {
    const shot = () =>
      site.sandbox.json("shot", "--wink", "large", "--tilt", "pot", "--angle", "45", "--force", "8");
    await open("exact.csv");
    const before = await shot();
    expect(await buttonNamed(page, "felt-reconstructed.csv").count()).toBe(0);
    await buttonNamed(page, "Write to engine").click();
    expect(await page.getByRole("dialog").innerText()).toMatch(
      /Felt stiffness\s+65 kPa\/mm\s+reconstructed\s+(90|89)\.\d+ ± .* calibrated/,
    );
    await buttonNamed(page, "Write").click();
    await page.getByText("Written.").waitFor();

    const area = Math.PI * 0.011 ** 2;
    const speed = 8 * Math.sqrt(TRUTHS.energyReturn / (1200 * area * 0.0015 * TRUTHS.feltStiffness * area));
    expect((await shot()).range / (speed ** 2 / 9.80665)).toBeCloseTo(1, 2);

    await clickAndConfirm(page, "Undo last write", "Undo");
    await page.getByText("Undone.").waitFor();
    expect(await shot()).toEqual(before);
  });

  test("edits, an exclusion and a fixed constant change the fit, and survive a reload", async () => {
    await open();
    await type("Exclude, line 3", "the wink hit the rim");
    await type("rotation_deg, line 2", "360");
    await page.getByLabel("Fix Felt stiffness", { exact: true }).check();
    await type("Fix Felt stiffness at (kPa/mm)", "120");
    await page.reload();
    await settled(page);
    expect(await page.locator(".sheet-grid .excluded input").first().inputValue()).toBe(
      "the wink hit the rim",
    );
    expect(await rowText(page, "Felt stiffness")).toMatch(/120 kPa\/mm.*fixed/s);
    // One turn in 100 mm at 60°: ℓ = φ·k²·cos α/x = 0.96 mm, against 1.8 before.
    expect(
      Math.abs(parseFloat(/[\d.]+(?= ±)/.exec(await rowText(page, "Pot offset"))[0]) - 0.96),
    ).toBeLessThan(0.15);
  });

  test("a bad cell is named and marked, blocks the write, and can be mended in place", async () => {
    await open({
      name: "mat.csv",
      text: "id,tilt,elevation_deg,range_mm,rotation_deg\n<b>first</b>,pot,60,12O,900\n",
    });
    expect(await page.getByRole("alert").innerText()).toMatch(/mat\.csv, line 2, "range_mm".*12O/);
    expect(await page.getByLabel("range_mm, line 2").getAttribute("aria-invalid")).toBe("true");
    expect(await buttonNamed(page, "Write to engine").isDisabled()).toBe(true);
    await type("range_mm, line 2", "120");
    expect(await buttonNamed(page, "Write to engine").isEnabled()).toBe(true);
    expect(await page.locator("main b").count()).toBe(0);
    expect(existsSync(site.sandbox.profile)).toBe(false);
  });

  test("a sheet dropped anywhere on the page, with no unit in a header, is mended there", async () => {
    await open();
    const dataTransfer = await page.evaluateHandle(() => {
      const files = new DataTransfer();
      files.items.add(new File(["drop_height,rebound_height_cm\n200,5\n"], "drops.csv"));
      return files;
    });
    await page.dispatchEvent("h1", "drop", { dataTransfer });
    await buttonNamed(page, "Go to the first bad cell").click();
    await page.keyboard.press("Enter");
    expect(await page.getByLabel("Header").inputValue()).toBe("drop_height");
    await page.getByLabel("Header").fill("drop_height_mm");
    await buttonNamed(page, "Rename").click();
    await page.getByLabel("drop_height_mm, line 2").waitFor();
    await settled(page);
    expect(await rowText(page, "Mat restitution")).toMatch(/0\.(50|49)/);
  });

  test("a negative range is refused, and the first click on Write after mending it opens the dialog", async () => {
    await open({ name: "mat.csv", text: "id,tilt,elevation_deg,range_mm,rotation_deg\na,pot,60,-5,900\n" });
    expect(await page.getByRole("alert").innerText()).toMatch(/line 2, "range_mm".*-5/);
    await page.getByLabel("range_mm, line 2").fill("120");
    await writeFit(page);
    expect(JSON.parse(readFileSync(site.sandbox.profile, "utf8")).fittedFrom).toMatchObject([
      { file: "mat.csv" },
    ]);
  });

  test("any page of a long sheet can be reached, and a row added at its end", async () => {
    await open("club-night.csv");
    await type("Page of rows", "4");
    expect(await page.getByLabel("id, line 32").inputValue()).toBe("S31");
    await buttonNamed(page, "Add a row").click();
    await page.keyboard.type("late");
    await page.keyboard.press("Tab");
    expect(await page.getByLabel("id, line 57").inputValue()).toBe("late");
  });

  test("pasted cells become a sheet, and its download cannot start a formula", async () => {
    await open();
    await buttonNamed(page, "Paste cells…").click();
    await page
      .getByLabel("Cells to paste")
      .fill("id\tDrop height (cm)\tRebound height (cm)\n=1+1\t20 ± 0,1\t5 ± 0,1\n");
    await buttonNamed(page, "Use these rows").click();
    await buttonNamed(page, "pasted.csv").waitFor();
    await settled(page);
    expect(await rowText(page, "Mat restitution")).toMatch(/0\.(500|499)/);
    expect(await downloadedText(page, buttonNamed(page, "Download sheet"))).toContain("\n'=1+1\t");
  });

  test("replacing calibrated values with reconstructed ones needs a tick", async () => {
    await open("exact.csv");
    await writeFit(page);
    const calibrated = readFileSync(site.sandbox.profile, "utf8");
    await buttonNamed(page, "Remove sheet").click();
    await buttonNamed(page, "felt-reconstructed.csv").waitFor();
    await clickAndConfirm(page, "Write to engine", "Write");
    expect(await page.getByRole("dialog").isVisible()).toBe(true);
    expect(readFileSync(site.sandbox.profile, "utf8")).toBe(calibrated);
    await page.getByLabel("Overwrite the calibrated values").check();
    await buttonNamed(page, "Write").click();
    await expect
      .poll(() => JSON.parse(readFileSync(site.sandbox.profile, "utf8")).constants.potOffset.provenance, {
        timeout: 30_000,
      })
      .toBe("reconstructed");
  });

  test("new rows are scored before they are fitted, the score survives a reload, and a sheet can be tested apart", async () => {
    const slips = (name, ...angles) => ({
      name,
      text: `wink,slip_angle_deg\n${angles.map((angle) => `large,${angle} ± 0.5\n`).join("")}`,
    });
    const score = (page) => page.locator("#did-the-predictions-hold .callout").innerText();
    await open(slips("dry.csv", 21.5, 22.1, 21.9, 22.5, 22));
    await expect.poll(() => page.locator("figure:visible").count(), { timeout: 30_000 }).toBe(1);
    await load(slips("<b>damp.csv", 30, 30.4, 29.8));
    expect(await score(page)).toMatch(/Fails: <b>damp\.csv\s+0 of 3 predictions held.*mat friction/s);
    await writeFit(page);
    await page.reload();
    await settled(page);
    expect(await score(page)).toContain("0 of 3 predictions held");
    await page.locator("[data-figure=predictions] svg").waitFor();

    const { name, text } = slips("later.csv", 25, 25.2, 24.7);
    await page
      .getByLabel("Test a sheet without adding it…")
      .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
    await page.getByText("later.csv, not added").waitFor();
    expect(await score(page)).toContain("3 of 3 predictions held");
    expect(await buttonNamed(page, "later.csv").count()).toBe(0);
  });

  test("a typed tally gives the hand's chance and its figure, with progress, and nothing about flights", async () => {
    await open();
    await buttonNamed(page, "Tallies of pots").click();
    await page.getByText("Type your first tally").waitFor();
    await type("distance_cm, new row", "20");
    await type("attempts, line 2", "60");
    await type("successes, line 2", "30");
    expect(await page.locator("#the-constants .callout").innerText()).toMatch(
      /From 200 mm, this hand pots (4[89]|5[012])%/,
    );
    await page.locator("[data-figure=tallies] svg").waitFor();
    expect(await page.locator("#the-constants tbody tr:visible").count()).toBe(3);
    expect(await page.getByRole("heading", { name: "Does the engine replay each shot?" }).count()).toBe(0);

    await page.evaluate(() => {
      const bar = document.querySelector("#the-constants progress");
      window.shares = [];
      new MutationObserver(() => window.shares.push(bar.value)).observe(bar, { attributes: true });
    });
    await load({ name: "more.csv", text: "distance_cm,tries,potted\n12,20,16\n30,20,6\n" });
    expect(await page.evaluate(() => window.shares.some((share) => share > 0 && share < 1))).toBe(true);
    expect(await page.locator("#did-the-predictions-hold .callout").innerText()).toContain(
      "2 of 2 predictions held",
    );
  });

  test("the report, the figures and the code behind them can all be had", async () => {
    await open("club-night.csv");
    expect(await downloadedText(page, buttonNamed(page, "Download report"))).toMatch(
      /<figure[^]*download="winkbench\.study\.json"[^]*--study winkbench\.study\.json[^]*club-night\.csv/,
    );
    const figure = page.locator("figure:not(.empty)").first();
    expect(await downloadedText(page, buttonNamed(figure, "Download this figure as SVG"))).toContain(
      'xmlns="http://www.w3.org/2000/svg"',
    );
    expect(await downloadedText(page, buttonNamed(figure, "Download this figure as CSV"))).toContain("S40");
    await page.getByText("Show the code").nth(1).click();
    expect(await page.getByLabel("engine/laws/launch.ts").textContent()).toBe(
      readFileSync("engine/laws/launch.ts", "utf8"),
    );
  });
});
