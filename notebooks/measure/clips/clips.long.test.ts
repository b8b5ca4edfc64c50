import { readFileSync } from "node:fs";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../../../workbench/dev/browser.ts";
import { fixtureBytes } from "../../../workbench/dev/known-answers.ts";
import {
  buttonNamed,
  downloadedText,
  rowText,
  settled,
  writeFit,
} from "../../../workbench/dev/notebook-driver.ts";
import { sharedFolder } from "../../../workbench/dev/shared-data.ts";
import { startStaticSite } from "../../../workbench/dev/sites.ts";

const films = sharedFolder("films");
const sample = readFileSync(new URL("../../../data/synthetic-shots.mp4", import.meta.url));

describe.skipIf(!hasChromium())("a clip on the Measure page", { timeout: 240_000 }, () => {
  let site, browser, tab, page, cards;
  beforeAll(async () => ([site, browser] = await Promise.all([startStaticSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));
  beforeEach(async () => {
    ({ page } = tab = await openPage(browser, `${site.url}measure.html`));
    cards = page.locator(".shot");
  });
  afterEach(async () => {
    await tab.close();
    expect(tab.problems).toEqual([]);
  });

  async function drop(name, bytes) {
    await page.waitForSelector("main");
    const dataTransfer = await page.evaluateHandle(
      ([fileName, base64]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], fileName));
        return transfer;
      },
      [name, Buffer.from(bytes).toString("base64")],
    );
    await page.dispatchEvent("h1", "drop", { dataTransfer });
  }
  async function measured() {
    await cards.first().waitFor({ timeout: 180_000 });
    await settled(page);
  }
  async function fit() {
    await buttonNamed(page, "Fit these shots").click();
    await page.waitForURL(/calibrate/);
    await settled(page);
  }
  const rowsText = () => downloadedText(page, buttonNamed(page, "Download the rows").first());
  const speedOf = async (card) => Number.parseFloat(await card.locator("dd").first().innerText());

  test.skipIf(!films)("goes from a drop to written constants, with no click on the picture", async () => {
    const { shots } = JSON.parse(readFileSync(`${films}into-the-pot.json`, "utf8"));
    await drop("pots.mp4", readFileSync(`${films}into-the-pot.mp4`));
    await measured();
    expect(await cards.count()).toBe(shots.length);
    for (const [at, { speed }] of shots.entries())
      expect(Math.abs((await speedOf(cards.nth(at))) / speed - 1)).toBeLessThan(0.04);
    await buttonNamed(page, "All pots").click();
    await fit();
    expect(await rowText(page, "Pot offset")).toContain("calibrated");
    await writeFit(page);
    await page.goto(`${site.url}constants.html`);
    const { potOffset } = JSON.parse(await downloadedText(page, buttonNamed(page, "Export"))).constants;
    const truth = shots.reduce((sum, { offset }) => sum + offset, 0) / shots.length;
    expect(Math.abs(potOffset.value / truth - 1)).toBeLessThan(0.04);
  });

  test("the sample's shots can be scrubbed, saved, corrected and left out, and never pass for measurements", async () => {
    await buttonNamed(page, "Try the sample clip").click();
    await measured();
    expect(await cards.count()).toBe(6);
    expect(await rowsText()).toContain("guessed-tilt");
    await buttonNamed(page, "The guesses are right").click();
    expect(await page.locator(".labels [aria-pressed=true]").allInnerTexts()).toEqual([
      "Pot",
      "Squop",
      "Pot",
      "Squop",
      "Pot",
      "Squop",
    ]);

    const canvas = cards.first().locator("canvas[aria-busy=false]");
    await canvas.scrollIntoViewIfNeeded();
    const strobe = await canvas.evaluate((element) => element.toDataURL());
    await page.getByLabel("Scrub through shot 1").fill("20");
    expect(await canvas.evaluate((element) => element.toDataURL())).not.toBe(strobe);
    const [saved] = await Promise.all([
      page.waitForEvent("download"),
      buttonNamed(page, "Download: shot 1").click(),
    ]);
    expect(readFileSync(await saved.path()).toString("latin1", 1, 4)).toBe("PNG");

    const before = await rowsText();
    await buttonNamed(page, "Correct: shot 1").click();
    await page.locator("dialog .stage[aria-busy=false]").focus();
    for (let press = 0; press < 2; press++) await page.keyboard.press("ArrowUp");
    await page.getByText("uses your mark").waitFor();
    await buttonNamed(page, "Done").click();
    expect(await rowsText()).not.toBe(before);

    await fit();
    expect(await rowText(page, "Pot offset")).toContain("reconstructed");
    await page.goBack();
    await measured();
    await buttonNamed(page, "Leave out: shot 2").click();
    const rows = await rowsText();
    expect(rows.match(/reconstructed/g)).toHaveLength(5);
    expect(rows).not.toMatch(/measured|guessed-tilt/);
    await buttonNamed(page, "Fit these shots").click();
    await buttonNamed(page.getByRole("dialog"), "Add").click();
    await page.waitForURL(/calibrate/);
    await settled(page);
    expect(await page.locator("main").innerText()).toContain("5 shots");

    await page.goBack();
    await drop("renamed.mp4", sample);
    await measured();
    expect(await cards.count()).toBe(6);
  });

  test("cancelling leaves nothing behind, and the clip can be dropped again", async () => {
    await drop("mine.mp4", sample);
    await page.getByText("Looking for shots in mine.mp4").waitFor();
    await buttonNamed(page, "Cancel").click();
    await page.locator(".watching").waitFor({ state: "hidden" });
    expect(await page.locator(".clip, .notice").count()).toBe(0);
    await drop("mine.mp4", sample);
    await measured();
    expect(await rowsText()).toContain("Synthetic");
  });

  test.each([
    ["words.mov", Buffer.from("not a video at all"), /words\.mov: the file is damaged, or is not a video/],
    ["half.mp4", sample.subarray(0, sample.length / 2), /half\.mp4: the file is cut short/],
    ["spoilt.mp4", Buffer.from(sample).fill(255, 200_000, 260_000), /spoilt\.mp4: the file is damaged/],
    ["old.avi", Buffer.from("RIFF....AVI LIST"), /old\.avi: this page reads MP4.*ffmpeg/s],
  ])("%s is refused with its cause", async (name, bytes, message) => {
    await drop(name, bytes);
    expect(await page.getByRole("alert").innerText()).toMatch(message);
    expect(await cards.count()).toBe(0);
  });

  test.skipIf(!films)("a codec that this browser lacks is named, with three cures", async () => {
    await page.addInitScript(() => (VideoDecoder.isConfigSupported = async () => ({ supported: false })));
    await page.reload();
    await drop("phone.mp4", readFileSync(`${films}small-portrait-hevc.mp4`));
    expect(await page.getByRole("alert").innerText()).toMatch(
      /cannot decode HEVC.*winkbench track.*ffmpeg.*Most Compatible/s,
    );
  });

  test("a clip with no flight says why, and can be marked by clicks", async () => {
    await drop("counter.mp4", fixtureBytes("faults/no-edit-list.mp4"));
    await page.locator(".clip").getByRole("alert").waitFor();
    expect(await buttonNamed(page, "Fit these shots").count()).toBe(0);
    await page.getByText("How this clip was read").click();
    await buttonNamed(page, "Mark a shot by clicks").click();
    await page.getByText("Click one end of a known length").waitFor();
  });
});
