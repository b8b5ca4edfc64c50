import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasChromium, hasFirefox, launchBrowser, openPage } from "../workbench/dev/browser.ts";
import { openInFirefox } from "../workbench/dev/firefox.ts";
import { buttonNamed, downloadedText, offlineCopyMade } from "../workbench/dev/notebook-driver.ts";
import { startStaticSite } from "../workbench/dev/sites.ts";

const PHONE = { width: 360, height: 740 };
const JARGON = /offset|prior|\bsds?\b|χ|newton|\d\s?N\b|\(N\)/i;
const HEADLINE = /From 20 cm you pot (\d+)% \((\d+) to (\d+)%\)/;

async function openInChromium(url, viewport, options = {}) {
  const browser = await launchBrowser();
  const tab = await openPage(browser, url, { viewport, hasTouch: true, serviceWorkers: "allow", ...options });
  tab.page.setDefaultTimeout(180_000);
  return { ...tab, close: () => browser.close() };
}

/** Uses only what Playwright's pages and Puppeteer's have in common. Every screen that it reads is held to the rules. */
function playerOn(page, { plain = true } = {}) {
  const screen = `(document.querySelector("dialog[open]") ?? document.body)`;
  async function find(label) {
    const found = await page.waitForFunction(`[...${screen}.querySelectorAll("button:enabled, a")].find(
      (each) => each.checkVisibility() && [each.ariaLabel, each.textContent.trim()].includes(${JSON.stringify(label)}))`);
    return found.asElement();
  }
  const press = async (label) => (await find(label)).click();
  async function read(pattern) {
    await page.waitForFunction(`${screen} !== null && ${pattern}.test(${screen}.innerText)`);
    const { text, labels, width } = await page.evaluate(() => ({
      text: document.body.innerText,
      labels: [...document.querySelectorAll("[aria-label], [aria-valuetext], [title]")]
        .filter((each) => each.checkVisibility())
        .map((each) => [each.ariaLabel, each.ariaValueText, each.title].join())
        .join("\n"),
      width: document.documentElement.scrollWidth,
    }));
    if (plain) expect(`${text}\n${labels}`).not.toMatch(JARGON);
    expect(text).not.toMatch(/\b(NaN|undefined|Infinity)\b|\[object /);
    expect(width).toBeLessThanOrEqual(PHONE.width);
    return pattern.exec(text).slice(1).map(Number);
  }
  /** As a thumb does: at one place on the screen, without looking again or waiting. */
  async function tap(made, missed) {
    for (const [label, count] of [
      ["In", made],
      ["Missed", missed],
    ]) {
      if (count === 0) continue;
      const target = await find(label);
      await target.evaluate((element) => element.scrollIntoView({ block: "center" }));
      const { x, y } = await target.boundingBox();
      for (let each = 0; each < count; each++) await page.mouse.click(x + 40, y + 40);
    }
  }
  const follow = (label) => Promise.all([page.waitForNavigation(), press(label)]);
  return { press, read, tap, follow };
}

async function visit(open, path, options) {
  const site = await startStaticSite();
  onTestFinished(site.close);
  const tab = await open(`${site.url}${path}`, PHONE, options);
  onTestFinished(tab.close);
  return { ...tab, site };
}

async function fromNothingToTheBoard(open) {
  const { page, problems, site } = await visit(open, "");
  const { press, read, tap, follow } = playerOn(page);
  await read(/How well do you pot/);
  await offlineCopyMade(page);
  // With the server gone, nothing can come from it, whatever the browser's offline switch leaves out.
  await site.close();

  await follow("Start here");
  await read(/Name your mat/);
  await page.type("[aria-label='Name your mat']", "Kitchen <b>table");
  await page.type("[aria-label='Name your winks']", "blue set");
  await follow("Begin");
  await read(/Pot from 10 cm/);
  await tap(4, 2);
  await press("Undo");
  await page.reload();
  await read(/4 in, 1 missed, 5 to go/);
  await press("Undo");
  await read(/4 in, 0 missed/);
  await tap(4, 2);
  await read(/Now move to 20 cm/);
  await tap(5, 5);
  await read(/Now move to 30 cm/);
  await tap(3, 7);
  await read(/Worked out from 30 tries/);
  // Half went in from 20 cm, and about half in all. Thirty tries leave some 15 points of doubt either way.
  const [chance, low, high] = await read(HEADLINE);
  expect(Math.abs(chance - 50)).toBeLessThan(12);
  expect(Math.min(chance - low, high - chance)).toBeGreaterThan(8);
  await read(/Standard pot[^]*16 of 30 went in/);
  expect(await page.evaluate("document.querySelector('#which-shot-suits-you').innerText")).not.toMatch(
    /squop/i,
  );

  const promised = await read(/Try ten more from 25 cm: we expect (\d+) to (\d+)/);
  await press("Try ten more");
  await read(/Ten more from 25 cm/);
  await tap(4, 0);
  await page.reload();
  expect(await read(/We expect (\d+) to (\d+) to go in/)).toEqual(promised);
  // Had these been fitted before they were scored, the interval would have moved up to meet them.
  await tap(6, 0);
  expect(await read(/Better than we expected\.\s+You potted 10, and we expected (\d+) to (\d+)/)).toEqual(
    promised,
  );
  await press("Done");
  await read(/Worked out from 40 tries[^]*Predictions that held: 0 of 1/);
  expect((await read(HEADLINE))[0]).toBeGreaterThan(chance);

  await follow("Play on your mat");
  await press("Shoot");
  await read(/Try 1: /);
  expect(problems).toEqual([]);
  return { page, site };
}

describe.skipIf(!hasChromium())("the guided start in Chromium, at phone size", () => {
  test("goes offline from nothing to a scored prediction and a shot on the board", async () => {
    const { page, site } = await fromNothingToTheBoard(openInChromium);
    await page.goto(`${site.url}studies.html`);
    const study = JSON.parse(await downloadedText(page, buttonNamed(page, "Download study")));
    expect(study).toMatchObject({ name: "Kitchen <b>table, blue set", profile: { model: "air" } });
    expect(study.sheets).toMatchObject([{ date: expect.stringMatching(/^\d{4}-/) }]);
    expect(study.sheets[0].text.match(/\d+,\d+,\d+(?=,measured)/g)).toEqual([
      "10,10,8",
      "20,10,5",
      "30,10,3",
      "25,10,10",
    ]);
    expect(study.profile.fittedFrom).toMatchObject([{ rows: 4 }]);
  });

  test("takes a clip as a series, and words every fault plainly", async () => {
    const { page, problems } = await visit(openInChromium, "start.html", { serviceWorkers: "block" });
    const { press, read, follow } = playerOn(page);
    const choose = (name, buffer) => page.setInputFiles("input[type=file]", { name, mimeType: "", buffer });
    await follow("Begin");
    await read(/Or film ten pots/);
    expect(await page.getAttribute("input[type=file]", "accept")).toContain("video/*");
    await choose("notes.txt", Buffer.from("no video"));
    await read(/notes\.txt is not a video/);
    await choose("broken.mov", Buffer.from("no video"));
    await read(/broken\.mov: the file is damaged/);
    await choose("IMG_0042.mp4", readFileSync(new URL("../data/synthetic-shots.mp4", import.meta.url)));
    await read(/First say which were pots/);
    await press("The guesses are right");
    await press("Use these shots");
    await read(/This is the sample, and not you[^]*6 filmed shots[^]*Your filmed pot[^]*Flat squop/);
    expect(problems).toEqual([]);
  });

  test("a sheet that was spoilt on another page is reported without its terms", async () => {
    const { page, problems, site } = await visit(openInChromium, "start.html", { serviceWorkers: "block" });
    const { read, follow } = playerOn(page);
    await follow("Begin");
    await read(/Pot from/);
    await page.goto(`${site.url}calibrate.html`);
    const buffer = Buffer.from("kind,tilt,range_mm,range_sd,elevation_deg\nshot,pot,200,oops,60\n");
    await page.getByLabel("Choose sheets…").setInputFiles({ name: "bad.csv", mimeType: "text/csv", buffer });
    await page.getByRole("alert").filter({ hasText: "range_sd" }).first().waitFor();
    await page.waitForSelector("html[data-saved=true]");
    await page.goto(`${site.url}start.html`);
    await read(/Your shots are saved, but/);
    expect(await buttonNamed(page, "Play on your mat").count()).toBe(0);
    expect(problems).toEqual([]);
  });
});

describe.skipIf(!hasFirefox())("in Firefox, at phone size", () => {
  test("the guided start goes offline from nothing to a scored prediction and a shot on the board", async () => {
    await fromNothingToTheBoard(openInFirefox);
  });

  test("a clip is measured, fitted and written, and then explored", async () => {
    const { page, problems, site } = await visit(openInFirefox, "measure.html");
    const { press, read, follow } = playerOn(page, { plain: false });
    await press("Try the sample clip");
    await read(/6 shots, filmed at 240 frames a second/);
    await press("The guesses are right");
    await follow("Fit these shots");
    // The clip was drawn with a pot offset of 2.0 mm, give or take 12% from shot to shot.
    const [offset] = await read(/Pot offset\s+(\d\.\d+)/);
    expect(Math.abs(offset - 2)).toBeLessThan(0.25);
    await press("Write to engine");
    await read(/Write these constants/);
    await press("Write");
    await read(/Written\./);
    for (const name of ["attitude", "envelopes"]) {
      await page.goto(`${site.url}${name}.html`);
      await page.waitForSelector(".plot svg");
      await read(/\w/);
    }
    expect(problems).toEqual([]);
  });
});
