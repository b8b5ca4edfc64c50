import fs from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../workbench/dev/browser.ts";
import { createSandbox } from "../workbench/dev/cli.ts";
import { fixturePath } from "../workbench/dev/known-answers.ts";
import {
  buttonNamed,
  clickAndConfirm,
  downloadedText,
  rowText,
  settled,
  writeFit,
} from "../workbench/dev/notebook-driver.ts";
import { startDevSite, startStaticSite } from "../workbench/dev/sites.ts";
import { startServer } from "../workbench/server/server.ts";
import { sourceSite } from "../workbench/server/source-site.ts";

/** Presses on felt of this stiffness in kPa/mm, under a large wink: d = F/KA. */
function presses(stiffness, loads = [4, 6, 8, 10]) {
  const depth = (load) => (1000 * load) / (stiffness * 1e6 * Math.PI * 0.011 ** 2);
  return `wink,load_N,depth_mm\n${loads.map((load) => `large,${load} ± 0.02,${depth(load).toFixed(4)} ± 0.002\n`).join("")}`;
}
const DROPS = "drop_height_mm,rebound_height_mm\n200 ± 1,50 ± 1\n400 ± 1,100 ± 1\n";
const soon = (read) => expect.poll(read, { timeout: 60_000 });

const cell = (page, label) => page.getByLabel(label, { exact: true });
const stored = (page) => page.waitForSelector("html[data-saved=true]");
const stiffness = async (page) =>
  Math.round(parseFloat(/[\d.]+/.exec(await rowText(page, "Felt stiffness"))?.[0]));
const sheetNames = (page) => page.locator(".sheet-tab").allInnerTexts();
const offer = (page, name, text) =>
  page
    .locator("input[type=file]")
    .first()
    .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

async function go(page, name) {
  await page.goto(new URL(`${name}.html`, page.url()).href);
  await settled(page);
}
async function upload(page, name, text) {
  await offer(page, name, text);
  await buttonNamed(page, name).waitFor();
  await settled(page);
}
async function type(page, label, text) {
  await cell(page, label).fill(text);
  await page.keyboard.press("Tab");
}
async function loading(page, action) {
  await Promise.all([page.waitForEvent("load"), action()]);
  await settled(page);
}
async function startStudy(page, name) {
  await go(page, "studies");
  await buttonNamed(page, "Start a study…").click();
  await cell(page, "Name").fill(name);
  await loading(page, () => buttonNamed(page, "Start").click());
}
const switchTo = (page, label) => loading(page, () => cell(page, "Study").selectOption({ label }));
async function secondTab(page, name = "calibrate") {
  const other = await page.context().newPage();
  await other.goto(new URL(`${name}.html`, page.url()).href);
  await settled(other);
  return other;
}
async function bringBack(page, file) {
  await page.getByText(/^Removed sheets/).click();
  await buttonNamed(page, `Bring back ${file}`).click();
  await buttonNamed(page, file).click();
}

describe.skipIf(!hasChromium()).each([
  ["with the server", startDevSite],
  ["in the static build", startStaticSite],
])("studies %s", (_, startSite) => {
  const isServed = startSite === startDevSite;
  let site, browser, tab;
  beforeAll(async () => ([site, browser] = await Promise.all([startSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));
  afterEach(async () => {
    await tab.close();
    for (const end of isServed ? ["", ".history", ".studies"] : [])
      fs.rmSync(site.sandbox.profile + end, { recursive: true, force: true });
    expect(tab.problems).toEqual([]);
  });
  async function open(name = "calibrate") {
    tab = await openPage(browser, `${site.url}${name}.html`);
    await settled(tab.page);
    return tab.page;
  }
  /** For a journey that does not depend on where the study is kept. */
  const once = test.skipIf(isServed);

  test("two mats keep their own sheets and constants, through a recalibration and a switch", async () => {
    const page = await open("studies");
    await startStudy(page, "Club mat");
    await upload(page, "club.csv", presses(92));
    await writeFit(page);
    await startStudy(page, "Home mat");
    await upload(page, "home.csv", presses(56));
    expect([await sheetNames(page), await stiffness(page)]).toEqual([["home.csv"], 56]);
    await writeFit(page);

    await switchTo(page, "Club mat");
    await offer(page, "club.csv", presses(80));
    await page.getByLabel("A corrected copy").check();
    await buttonNamed(page, "Add it").click();
    await soon(() => stiffness(page)).toBe(80);
    await buttonNamed(page, "Write to engine").click();
    await buttonNamed(
      page.getByRole("dialog", { name: "Write these constants to “Club mat”?" }),
      "Write",
    ).click();
    await page.getByText("Written.").waitFor();

    await go(page, "constants");
    await switchTo(page, "Home mat");
    expect(await stiffness(page)).toBe(56);
    await switchTo(page, "Club mat");
    expect(await stiffness(page)).toBe(80);
    expect(await cell(page, "Study").locator("option").count()).toBe(3);
  });

  once("a Fix that was ticked on the example holds neither your own sheet nor another mat", async () => {
    const page = await open();
    const fix = cell(page, "Fix Felt stiffness");
    await fix.check();
    await upload(page, "mat.csv", presses(92));
    expect([await fix.isChecked(), await stiffness(page)]).toEqual([false, 92]);

    await fix.check();
    await type(page, "Fix Felt stiffness at (kPa/mm)", "50");
    await go(page, "uncertainty");
    await offer(page, "other.csv", presses(92, [5, 7, 9]));
    await page.getByText("The two sheets agree within their noise").first().waitFor();
  });

  test("Undo edit in one tab leaves another tab's sheet, and has a redo", async () => {
    const first = await open();
    await upload(first, "a.csv", presses(92));
    const second = await secondTab(first);
    await type(first, "load_N, line 2", "4.1");
    await stored(first);
    await upload(second, "b.csv", DROPS);
    await buttonNamed(first, "b.csv").waitFor();
    expect(await first.locator(".undo-lines").innerText()).toContain(
      'Changing load_N from "4 ± 0.02" to "4.1" on line 2 of a.csv',
    );
    await buttonNamed(first, "Undo edit").click();
    await buttonNamed(second, "a.csv").click();
    for (const page of [first, second]) {
      await soon(() => cell(page, "load_N, line 2").inputValue()).toBe("4 ± 0.02");
      expect(await sheetNames(page)).toEqual(["a.csv", "b.csv"]);
    }
    await buttonNamed(first, "Redo edit").click();
    await soon(() => cell(second, "load_N, line 2").inputValue()).toBe("4.1");
  });

  test("Undo last write shows what it will undo, asks before undoing another tab's, undoes one, and has a redo", async () => {
    const first = await open();
    await upload(first, "a.csv", presses(92));
    await writeFit(first);
    const second = await secondTab(first, "constants");
    await cell(second, "Pot height (mm)").fill("40");
    await clickAndConfirm(second, "Write equipment", "Write");
    await second.getByText("Written.").waitFor();
    await go(first, "constants");

    await buttonNamed(first, "Undo last write").dblclick();
    const dialog = first.getByRole("dialog");
    expect(await dialog.innerText()).toMatch(/writing the equipment.*another tab.*Pot height\s+40 mm/s);
    await buttonNamed(dialog, "Undo").click();
    expect(await dialog.isVisible()).toBe(true);
    await first.getByLabel("Undo the other write").check();
    await buttonNamed(dialog, "Undo").dblclick();
    await soon(() => cell(second, "Pot height (mm)").inputValue()).toBe("38.1");
    expect(await stiffness(second)).toBe(92);
    await clickAndConfirm(first, "Redo write", "Redo");
    await soon(() => cell(second, "Pot height (mm)").inputValue()).toBe("40");
  });

  once(
    "typing outlives an upload, whether it was in the example or in a sheet of the same name",
    async () => {
      const page = await open();
      await type(page, "id, new row", "mine");
      await offer(page, "mat.csv", presses(92));
      await buttonNamed(page, "Set it aside").click();
      await type(page, "load_N, line 2", "4.1");
      await offer(page, "mat.csv", presses(92));
      await page.getByLabel("A corrected copy").check();
      await buttonNamed(page, "Add it").click();
      await loading(page, () => page.reload());
      expect(await cell(page, "load_N, line 2").inputValue()).toBe("4 ± 0.02");

      await bringBack(page, "mat-2.csv");
      expect(await cell(page, "load_N, line 2").inputValue()).toBe("4.1");
      await buttonNamed(page, "Bring back tucker-1979-reconstructed.csv").click();
      expect(
        await page.locator(".sheet-grid input").evaluateAll((all) => all.map(({ value }) => value)),
      ).toContain("mine");
    },
  );

  once("forces typed into rows from a track are still there when another track is added", async () => {
    const page = await open("measure");
    async function addTrack(file) {
      await page.getByLabel(/^Choose tracks/).setInputFiles(fixturePath(file));
      await buttonNamed(page, `Remove ${file}`).waitFor();
      await buttonNamed(page, "Read them as a rim").click();
      await settled(page);
      await buttonNamed(page, "Add the rows to the fit").click();
      const question = buttonNamed(page.getByRole("dialog"), "Add");
      await question.or(page.getByText("See the fit in Calibrate")).waitFor();
      if (await question.isVisible()) await question.click();
      await page.getByText("See the fit in Calibrate").waitFor();
      await go(page, "calibrate");
    }
    await addTrack("rim-track-240fps.csv");
    await buttonNamed(page, "Add a column…").click();
    await page.getByLabel("Header").fill("force_N");
    await buttonNamed(page, "Add").click();
    await type(page, "force_N, line 2", "7.5");
    await go(page, "measure");
    await addTrack("rim-track-strobe-60hz.csv");
    expect(await cell(page, "force_N, line 2").inputValue()).toBe("7.5");
    expect(await downloadedText(page, buttonNamed(page, "Download sheet"))).toContain(
      "rim-track-strobe-60hz",
    );
  });

  test("a removed sheet comes back after leaving the page, and a reload keeps the cell being typed in", async () => {
    const page = await open();
    await upload(page, "mat.csv", presses(92));
    await cell(page, "load_N, line 3").fill("6.1");
    await loading(page, () => page.reload());
    expect(await cell(page, "load_N, line 3").inputValue()).toBe("6.1");
    await buttonNamed(page, "Remove sheet").click();
    await go(page, "constants");
    await go(page, "calibrate");
    await bringBack(page, "mat.csv");
    expect(await cell(page, "load_N, line 3").inputValue()).toBe("6.1");
  });

  once("two pasted sheets that are fitted in turn each keep their provenance", async () => {
    const page = await open();
    for (const text of [presses(92), DROPS]) {
      await buttonNamed(page, "Paste cells…").click();
      await page.getByLabel("Cells to paste").fill(text);
      await buttonNamed(page, "Use these rows").click();
      await page.locator(".sheet-tab", { hasText: "pasted" }).waitFor();
      await writeFit(page);
      await buttonNamed(page, "Remove sheet").click();
    }
    await go(page, "constants");
    expect(await rowText(page, "Felt stiffness")).toContain("pasted.csv");
    expect(await rowText(page, "Mat restitution")).toContain("pasted-2.csv");
    const { fittedFrom } = JSON.parse(await downloadedText(page, buttonNamed(page, "Export")));
    expect(fittedFrom).toEqual(
      expect.arrayContaining(
        [
          ["pasted.csv", 4],
          ["pasted-2.csv", 2],
        ].map(([file, rows]) => expect.objectContaining({ file, rows })),
      ),
    );
  });

  test.skipIf(!isServed)("another port, in another browser, has the same studies", async () => {
    const page = await open("studies");
    await startStudy(page, "Club mat");
    await upload(page, "club.csv", presses(92));
    await stored(page);
    const other = await startServer({
      profileFile: site.sandbox.profile,
      ports: [0],
      site: (server) => sourceSite(server, false),
    });
    const elsewhere = await openPage(browser, `${other.url}calibrate.html`);
    await switchTo(elsewhere.page, "Club mat");
    expect(await stiffness(elsewhere.page)).toBe(92);
    await elsewhere.close();
    await other.close();
  });

  test("the release's browser store opens whole", async () => {
    const page = await open("constants");
    const released = JSON.parse(fs.readFileSync(fixturePath("released/9b17153/local-storage.json"), "utf8"));
    await page.evaluate(
      (entries) => entries.forEach(([key, text]) => localStorage.setItem(key, text)),
      Object.entries(released),
    );
    await go(page, "calibrate");
    expect(await sheetNames(page)).toEqual(["tuesday-club.csv"]);
    expect(await page.getByLabel("Give outliers less weight").isChecked()).toBe(true);
    await go(page, "measure");
    for (const file of ["first-pot.csv", "practice-synthetic.svg"])
      await buttonNamed(page, `Remove ${file}`).waitFor();
    await go(page, "attitude");
    expect(await page.getByRole("spinbutton", { name: /^Tilt/ }).first().inputValue()).toBe("0.7");
    await page.goto(`${site.url}board.html#game`);
    expect(await page.getByRole("timer").innerText()).toContain("14:00");
    await go(page, "constants");
    await switchTo(page, "Kitchen mat");
    expect(await rowText(page, "Pot offset")).toMatch(/2\.312.*calibrated/s);
    expect(await cell(page, "Study").locator("option").count()).toBe(2);
  });

  once(
    "a term's sheets are dated, an odd day is named and left out, and a constant is drawn by date",
    async () => {
      const page = await open();
      await upload(page, "2026-10-06.csv", presses(92));
      await upload(page, "2026-10-13.csv", presses(92, [5, 7, 9]));
      await upload(page, "damp.csv", presses(56));
      await cell(page, "Measured on").fill("2026-10-20");
      await page.getByText("damp.csv disagrees with 2026-10-06.csv and 2026-10-13.csv").waitFor();
      await page.getByText("Leave out a day").click();
      await cell(page, "20 Oct 2026: damp.csv").uncheck();
      await soon(() => stiffness(page)).toBe(92);
      await cell(page, "Presses").uncheck();
      await page.getByText("every row is excluded").waitFor();
      await cell(page, "Presses").check();

      await go(page, "studies");
      const table = await downloadedText(page, buttonNamed(page, "Download this figure as CSV"));
      const rows = table
        .trim()
        .split("\n")
        .slice(1)
        .map((line) => line.split(","));
      expect(rows.map((row) => [row[0], Math.round(row[3]), row[7]])).toEqual([
        ["2026-10-06", 92, "yes"],
        ["2026-10-13", 92, "yes"],
        ["2026-10-20", 56, "no"],
      ]);
    },
  );

  once("Felt takes rows, refuses one that cannot be, and writes them", async () => {
    const page = await open("felt");
    await cell(page, "Dropped from (mm)").fill("400");
    await type(page, "Rebounded to (mm)", "-5");
    await page.getByText("Enter a number of 0 or more.").waitFor();
    for (const rebound of ["99", "101"]) {
      await cell(page, "Rebounded to (mm)").fill(rebound);
      await buttonNamed(page, "Add this drop").click();
      await page.getByText("Added a drop to felt-tests.csv").waitFor();
    }
    await writeFit(page);
    await go(page, "constants");
    expect(await rowText(page, "Mat restitution")).toMatch(/0\.(50|49).*calibrated.*2 drops/s);
  });

  once("a study that is handed over gives the same numbers in another page and by command", async () => {
    const page = await open();
    await upload(page, "mat.csv", presses(92));
    await page.getByRole("spinbutton", { name: /^Ruler error/ }).fill("2.25");
    await settled(page);
    const shown = await rowText(page, "Felt stiffness");
    await go(page, "studies");
    const text = await downloadedText(page, buttonNamed(page, "Download study"));

    await offer(page, "cut.json", text.slice(0, -100));
    expect(await page.getByRole("alert").innerText()).toContain("cut.json is damaged");
    await loading(page, () => offer(page, "mat.study.json", text));
    expect(await cell(page, "Study").locator("option").allInnerTexts()).toEqual(["Default", "Default 2"]);
    await go(page, "calibrate");
    expect(await rowText(page, "Felt stiffness")).toBe(shown);

    const box = createSandbox();
    const { value, sd } = (await box.json("fit", "--study", box.write("mat.study.json", text))).constants
      .feltStiffness;
    box.remove();
    const [shownValue, shownSd] = shown.match(/[\d.]+/g).map(Number);
    expect([value / 1e6 - shownValue, sd / 1e6 - shownSd].map((gap) => Math.abs(gap) < 0.06)).toEqual([
      true,
      true,
    ]);
    expect(shownSd).toBeGreaterThan(0.02 * 92);
  });

  once(
    "a sheet past the old 5 MB limit is kept, and its 10,000 rows stay editable during a fit",
    async () => {
      const page = await open();
      const rows = Array.from(
        { length: 10_000 },
        (_, index) =>
          `pot,${50 + (index % 20)},${100 + index / 100},${800 + (index % 97)},${"x".repeat(550)}\n`,
      );
      await offer(page, "long.csv", `tilt,elevation_deg,range_mm,rotation_deg,note\n${rows.join("")}`);
      await buttonNamed(page, "long.csv").waitFor();
      await type(page, "Page of rows", "900");
      await type(page, "note, line 8995", "checked");
      expect(await page.locator(".undo-lines").innerText()).toContain("line 8995 of long.csv");
      await stored(page);
      await page.reload();
      await type(page, "Page of rows", "900");
      expect(await cell(page, "note, line 8995").inputValue()).toBe("checked");
    },
  );
});
