import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { practiceStrobe } from "../../../reports/practice-strobe.ts";
import { hasChromium, launchBrowser, openPage } from "../../../workbench/dev/browser.ts";
import { FILM, filmShot } from "../../../workbench/dev/film-shot.ts";
import { fixtureBytes } from "../../../workbench/dev/known-answers.ts";
import {
  buttonNamed,
  downloadedText,
  rowText,
  settled,
  writeFit,
} from "../../../workbench/dev/notebook-driver.ts";
import { startStaticSite } from "../../../workbench/dev/sites.ts";

const upload = (name, content, mimeType = "text/plain") => ({ name, mimeType, buffer: Buffer.from(content) });

/** The rim's ends of a large wink, by algebra, at 3,000 px a metre. It leaves at 0.02 s, at 1.5 m/s and 55°. */
function rimAt(time, offset) {
  const t = Math.max(0, time - 0.02);
  const elevation = (55 * Math.PI) / 180;
  const turn = (1.5 * t * offset) / (0.011 ** 2 / 4 + 0.0015 ** 2 / 12);
  const x = 120 + 3000 * 1.5 * Math.cos(elevation) * t;
  const y = 330 - 3000 * (1.5 * Math.sin(elevation) * t - 4.903325 * t * t);
  return [x + 33 * Math.cos(turn), y + 33 * Math.sin(turn), x - 33 * Math.cos(turn), y - 33 * Math.sin(turn)];
}

/** The middle of the pure red or pure green spot that the stage shows, as an eye would find it. */
function spotOnStage(channel) {
  const canvas = document.querySelector(".stage");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const sum = { x: 0, y: 0, count: 0 };
  for (let at = 0; at < data.length; at += 4) {
    const [x, y] = [(at / 4) % canvas.width, Math.floor(at / 4 / canvas.width)];
    const inLoupe = y < 132 && (x < 132 || x > canvas.width - 132);
    if (inLoupe || data[at + channel] < 150 || data[at + 1 - channel] > 90 || data[at + 2] > 90) continue;
    Object.assign(sum, { x: sum.x + x + 0.5, y: sum.y + y + 0.5, count: sum.count + 1 });
  }
  return { x: sum.x / sum.count, y: sum.y / sum.count };
}

/** The number that a frame shows in binary, in eight bars with the lowest on the left. */
function numberOnStage(canvas) {
  const context = canvas.getContext("2d");
  const isLit = (bit) =>
    context.getImageData(((bit + 0.5) * canvas.width) / 8, 0.7 * canvas.height, 1, 1).data[1] > 128;
  return [0, 1, 2, 3, 4, 5, 6, 7].reduce((sum, bit) => sum + (isLit(bit) << bit), 0);
}

async function storedTracks() {
  const resultOf = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const store = (await resultOf(indexedDB.open("winkbench"))).transaction("studies").objectStore("studies");
  return (await resultOf(store.getAll()))[0].study.pages.tracks;
}

describe.skipIf(!hasChromium())("tracks and clicks on the Measure page", () => {
  let site, browser, tab, page, stage;
  beforeAll(async () => ([site, browser] = await Promise.all([startStaticSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));
  beforeEach(async () => {
    ({ page } = tab = await openPage(browser, `${site.url}measure.html`));
    stage = page.locator(".stage[aria-busy=false]");
  });
  afterEach(async () => {
    await tab.close();
    expect(tab.problems).toEqual([]);
  });

  async function clickEnds([x1, y1, x2, y2], pictureWidth) {
    await stage.waitFor();
    const scale = (await stage.boundingBox()).width / pictureWidth;
    for (const [x, y] of [
      [x1, y1],
      [x2, y2],
    ])
      await stage.click({ position: { x: x * scale, y: y * scale } });
  }
  const open = (...files) =>
    page.getByLabel("Choose tracks, or a picture or clip to mark…").setInputFiles(files);
  const goToFrame = (number) => page.getByRole("slider", { name: "Frame", exact: true }).fill(String(number));
  async function type(label, text) {
    await page.getByLabel(label).fill(text);
    await page.keyboard.press("Tab");
  }
  const drawn = (name) =>
    [...practiceStrobe().matchAll(new RegExp(`<line ([^>]*) class="${name}"`, "g"))].map(([, ends]) =>
      ends.match(/(?<=")[\d.]+/g).map(Number),
    );
  async function fittedPotOffset() {
    await page.getByLabel("Tilt", { exact: true }).selectOption({ label: "Pot-style" });
    await buttonNamed(page, "Add the rows to the fit").click();
    await page.getByText("See the fit in Calibrate").waitFor();
    await page.goto(`${site.url}calibrate.html`);
    await settled(page);
    const row = await rowText(page, "Pot offset");
    await writeFit(page);
    await page.goto(`${site.url}constants.html`);
    return {
      row,
      offset: JSON.parse(await downloadedText(page, buttonNamed(page, "Export"))).constants.potOffset.value,
    };
  }

  test("the practice strobe is digitised by clicks, with a slip undone, a flash skipped and a reload", async () => {
    await buttonNamed(page, "Practise on a synthetic strobe").click();
    await clickEnds(drawn("ruler")[0], 1500);
    await page.getByLabel("Vertical", { exact: true }).check();
    await clickEnds(drawn("plumb")[0], 1500);
    for (const [flash, ends] of drawn("wink").entries()) {
      if (flash === 2) {
        await stage.click({ position: { x: 400, y: 40 } });
        await page.keyboard.press("z");
      }
      if (flash === 8) await page.reload();
      if (flash === 5) await buttonNamed(page, "Skip").click();
      else await clickEnds(ends, 1500);
    }
    expect(await rowText(page, "practice-synthetic.svg")).toContain("ok");
    const { row, offset } = await fittedPotOffset();
    expect(Math.abs(offset / 1.6e-3 - 1)).toBeLessThan(0.03);
    expect(row).toContain("reconstructed");
  });

  test("a slow-motion video is stepped through and digitised where its frames show the wink", async () => {
    const frames = Array.from({ length: 32 }, (_, index) => rimAt(index / 120, 1.2e-3));
    await open(upload("pot.webm", await filmShot(page, frames, 30), "video/webm"));
    await clickEnds([120, 380, 720, 380], FILM.width);
    await type("Length of the scale (mm)", "200");
    await page.getByRole("slider", { name: "Frames to a step" }).fill("3");
    await goToFrame(2);
    for (let mark = 0; mark < 11; mark++) {
      if (mark === 10) await goToFrame(12);
      await stage.waitFor();
      const ends = [await page.evaluate(spotOnStage, 0), await page.evaluate(spotOnStage, 1)];
      for (const position of ends) await stage.click({ position });
    }
    await buttonNamed(page, "Use 120 fps").click();
    expect(await rowText(page, "pot.webm")).toContain("ok");
    const { row, offset } = await fittedPotOffset();
    expect(Math.abs(offset / 1.2e-3 - 1)).toBeLessThan(0.03);
    expect(row).toContain("calibrated");
  });

  // ffmpeg drew frame N, counted from 0, in grey level 20 N at 30 fps, then cut the clip with `-ss 0.11 -c copy`.
  test("a clip trimmed between two frames shows each of its frames once", async () => {
    await open(upload("trimmed.mp4", fixtureBytes("trimmed.mp4"), "video/mp4"));
    const shown = [];
    for (let frame = 0; frame < 8; frame++) {
      await stage.waitFor();
      const grey = await stage.evaluate(
        (canvas) => canvas.getContext("2d").getImageData(400, 200, 1, 1).data[1],
      );
      shown.push(Math.round(grey / 20));
      await buttonNamed(page, "Skip").click();
    }
    expect(shown).toEqual([4, 5, 6, 7, 8, 9, 10, 11]);
  });

  test("every frame of a clip with no edit list is itself, on both sides of its key frames", async () => {
    await open(upload("counter.mp4", fixtureBytes("faults/no-edit-list.mp4"), "video/mp4"));
    const frames = [0, 1, 27, 28, 29, 30, 31, 58, 59, 60, 89, 98, 99];
    const shown = [];
    for (const frame of frames) {
      await goToFrame(frame + 1);
      shown.push(await stage.evaluate(numberOnStage));
    }
    expect(shown).toEqual(frames);
  });

  test("steps of 2 and 3 ticks are 240 fps, marks are spread, and copied settings leave that rate alone", async () => {
    await open(upload("fast.mov", fixtureBytes("faults/240fps-timescale-600.mov"), "video/quicktime"));
    await page.getByPlaceholder("240, says the file").waitFor();
    await page.getByLabel("Rim’s ends", { exact: true }).check();
    const shown = [];
    for (let mark = 0; mark < 5; mark++) {
      shown.push(await stage.evaluate(numberOnStage));
      await clickEnds([100 + 20 * mark, 60, 110 + 20 * mark, 60], 320);
    }
    expect(shown).toEqual([0, 5, 6, 11, 16]);

    await buttonNamed(page, "Practise on a synthetic strobe").click();
    await page.getByText("The engine drew this shot").waitFor();
    await buttonNamed(page, "Use these settings for every track").click();
    await buttonNamed(page, "fast.mov").click();
    const [, rate] = /Frame rate: ([\d.]+) fps \(from the file/.exec(
      await page.getByLabel("How it was read").innerText(),
    );
    expect(Number(rate)).toBeCloseTo(240, 0);
  });

  test("centres alone give no spin, and a ruler that is typed later takes over from gravity", async () => {
    await buttonNamed(page, "Practise on a synthetic strobe").click();
    await clickEnds(drawn("ruler")[0], 1500);
    await type("Length of the scale (mm)", "");
    await page.getByLabel("Centre", { exact: true }).check();
    const scale = (await stage.boundingBox()).width / 1500;
    for (const [x1, y1, x2, y2] of drawn("wink"))
      await stage.click({ position: { x: (scale * (x1 + x2)) / 2, y: (scale * (y1 + y2)) / 2 } });
    await page.getByLabel("Gravity gives").selectOption({ label: "The scale, if none is set" });
    const speed = async () =>
      Number((await rowText(page, "practice-synthetic.svg")).match(/([\d.]+) ± [\d.]+ m\/s/)[1]);
    expect(await speed()).toBeCloseTo(1.6, 1);
    expect(await rowText(page, "practice-synthetic.svg")).not.toContain("rad/s");
    await type("Length of the scale (mm)", "400");
    expect(await speed()).toBeCloseTo(3.2, 0);
  });

  test("every tab of a workbook is a track, and two rim tracks are paired by a button", async () => {
    await open(upload("three-tabs.xlsx", fixtureBytes("faults/three-tabs.xlsx")));
    await page.getByRole("rowheader", { name: "three-tabs.xlsx" }).nth(2).waitFor();
    await open(upload("rim.csv", fixtureBytes("rim-track-240fps.csv")));
    await buttonNamed(page, "Read them as a rim").click();
    expect(await rowText(page, "rim.csv")).toMatch(/ok.*1(09|10)\.\d+ ±/s);
  });

  test("the tracks and clicks that the last release stored come back whole", async () => {
    const stored = JSON.parse(new TextDecoder().decode(fixtureBytes("released/9b17153/local-storage.json")));
    const [track, { clicks }] = JSON.parse(stored["winkbench:tracks"]).value;
    const origin = new URL(site.url).origin;
    const localStorage = Object.entries(stored).map(([name, value]) => ({ name, value }));
    await tab.close();
    const storageState = { cookies: [], origins: [{ origin, localStorage }] };
    ({ page } = tab = await openPage(browser, `${site.url}measure.html`, { storageState }));
    await buttonNamed(page, `${track.file}, rim B`).waitFor();
    await buttonNamed(page, "practice-synthetic.svg").click();
    await page.getByText(`Flash ${clicks.marks.at(-1).frame + 2}:`).waitFor();
    expect(await page.getByLabel("Length of the scale (mm)").inputValue()).toBe("200");
  });

  test("a point is placed and nudged by keyboard alone", async () => {
    await buttonNamed(page, "Practise on a synthetic strobe").click();
    await stage.focus();
    for (const key of ["Enter", "Enter", "Shift+ArrowRight", "ArrowRight", "ArrowUp"])
      await page.keyboard.press(key);
    await page.locator("html[data-saved=true]").waitFor();
    const [{ clicks }] = await page.evaluate(storedTracks);
    const [first, second] = clicks.ruler;
    expect(second.x - first.x).toBeCloseTo(10.5);
    expect(second.y - first.y).toBeCloseTo(-0.5);
  });

  test("a bad file does not stop its batch, and a wrong frame rate is cured only on request", async () => {
    await open(
      upload("no-y.txt", "t\tx\tvx\n0\t0\t1\n0.1\t0.1\t1\n0.2\t0.2\t1\n"),
      upload("slow.csv", fixtureBytes("rim-track-saved-as-30fps.csv")),
    );
    await page.getByLabel("Two tracks are").selectOption({ label: "The ends of one rim" });
    expect(await rowText(page, "no-y.txt")).toMatch(/unreadable.*line 1/s);
    expect(await rowText(page, "slow.csv")).not.toContain("ok");
    await buttonNamed(page, "Use 240 fps").click();
    expect(await rowText(page, "slow.csv")).toMatch(/ok\s+1\.4[45]\d* ±.*\s5[78]\.\d+ ±.*\s1(09|10)\.\d+ ±/s);

    await page.getByText("Move the cuts").click();
    await page.getByLabel("First point of part 2").fill("30");
    expect(await page.locator(".cut").first().innerText()).toContain("points 1 to 29");
    await buttonNamed(page, "Cut automatically").click();
    expect(await downloadedText(page, buttonNamed(page, "Download the rows"))).toMatch(/\nslow,shot,large/);

    await buttonNamed(page, "no-y.txt").click();
    expect(await page.getByRole("alert").innerText()).toMatch(/no-y\.txt, line 1/);
  });
});
