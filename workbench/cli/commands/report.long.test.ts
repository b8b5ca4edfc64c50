import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, describe, expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../../dev/browser.ts";
import { createSandbox } from "../../dev/cli.ts";
import { fixturePath } from "../../dev/known-answers.ts";
import { findProgram } from "../../dev/programs.ts";

const box = createSandbox();
afterAll(() => box.remove());

const HEADER = "id,tilt,elevation_deg,range_mm,rotation_deg\n";
const ONE_SHOT = `${HEADER}<b>first</b>,pot,60,100,720\n`;

test("the command printed in a report writes that report again, and leaves the profile alone", async () => {
  box.write("one.csv", ONE_SHOT);
  const first = await box.run(
    "report",
    "one.csv",
    "--fix",
    "matFriction=0.4",
    "--intervals",
    "--out",
    "first.html",
  );
  expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining("1 shot determines") });
  const report = box.read("first.html");
  expect(report).toContain(createHash("sha256").update(ONE_SHOT).digest("hex"));
  expect(report).toContain('id="figure-profile-intervals"');
  const [, command] = /npx winkbench (report [^<]*)/.exec(report.replace(/<\/?span[^>]*>/g, ""));
  await box.run(...command.replace(/--profile \S+ /, "").split(" "));
  expect(box.read("report.html")).toBe(report);
  expect(existsSync(box.profile)).toBe(false);
});

test.each(["mat.csv", "mat.txt"])("a report will not replace the sheet %s", async (name) => {
  box.write(name, ONE_SHOT);
  expect(await box.run("report", name, "--out", name)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("report.html"),
  });
  expect(box.read(name)).toBe(ONE_SHOT);
});

test("a bad sheet writes no report", async () => {
  box.write("bad.csv", `${HEADER}a,pot,60,12O,720\n`);
  expect(await box.run("report", "bad.csv", "--out", "bad.html")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("line 2"),
  });
  expect(existsSync(join(box.folder, "bad.html"))).toBe(false);
});

test("--figures writes each figure at the width asked for, with its numbers", async () => {
  box.write("one.csv", ONE_SHOT);
  const { written, figures } = await box.json("report", "one.csv", "--figures", "paper", "--width", "85mm");
  expect(written).toBeNull();
  expect(figures.map(({ name }) => name)).toContain("rotation-law");
  for (const { name } of figures) {
    const svg = box.read(`paper/${name}.svg`);
    const pixels = Number(/<svg [^>]*viewBox="\S+ \S+ (\S+)[^>]* width="85mm"/.exec(svg)[1]);
    const sizes = Array.from(svg.matchAll(/font-size="([\d.]+)/g), ([, size]) => Number(size));
    // In points, on paper.
    expect(((Math.min(...sizes) * 85) / pixels / 25.4) * 72).toBeGreaterThan(6);
    expect(svg).not.toMatch(/<b>|var\(/);
  }
  expect(box.read("paper/rotation-law.svg")).toContain("<title>&lt;b&gt;first&lt;/b&gt;: one.csv, line 2");
  expect(box.read("paper/rotation-law.csv")).toMatch(/<b>first<\/b>,measured,200,/);
});

test("--figures will not replace a sheet that has a figure's name", async () => {
  box.write("flights.csv", ONE_SHOT);
  const { code, stderr } = await box.run("report", "flights.csv", "--figures", ".");
  expect([code, stderr]).toEqual([2, expect.stringContaining("would replace flights.csv")]);
  expect(box.read("flights.csv")).toBe(ONE_SHOT);
  expect(existsSync(join(box.folder, "rotation-law.svg"))).toBe(false);
});

test.each([
  [[], "--out FILE"],
  [["--out", "r.html", "--width", "85mm"], "--figures FOLDER too"],
  [["--figures", "f", "--width", "2cm"], "from 60mm to 300mm"],
  [["--figures", "f", "--width", "wide"], "from 60mm to 300mm"],
])("report %j is refused", async (flags, cure) => {
  expect(await box.run("report", ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(cure) });
});

describe.skipIf(!hasChromium())("in Chromium", () => {
  test("the bundled report fits a phone, and a printed page, with no script", async () => {
    expect(await box.json("report", "--out", "bundled.html")).toMatchObject({
      verdict: expect.stringContaining("reconstructed"),
    });
    const browser = await launchBrowser();
    try {
      const url = pathToFileURL(join(box.folder, "bundled.html")).href;
      const { page, problems } = await openPage(browser, url, {
        javaScriptEnabled: false,
        viewport: { width: 390, height: 800 },
      });
      const pageWidth = () => page.evaluate(() => document.documentElement.scrollWidth);
      expect(await pageWidth()).toBe(390);
      // A4 less its margins: 176 mm.
      await page.setViewportSize({ width: 665, height: 1000 });
      await page.emulateMedia({ media: "print" });
      expect(await pageWidth()).toBe(665);
      expect(problems).toEqual([]);
    } finally {
      await browser.close();
    }
  });

  test.skipIf(!findProgram("pdftoppm"))(
    "on A4 and Letter, every page but the last is filled past two thirds",
    async () => {
      await box.run("report", fixturePath("club-night.csv"), "--out", "club.html");
      const browser = await launchBrowser();
      try {
        const { page } = await openPage(browser, pathToFileURL(join(box.folder, "club.html")).href);
        for (const format of ["A4", "Letter"]) {
          // Each page as 100 rows of 100 grey levels, after a short header. The footer is below row 94.
          const input = await page.pdf({ format });
          const images = execFileSync(
            "pdftoppm",
            ["-gray", "-scale-to-x", "100", "-scale-to-y", "100", "-"],
            { input },
          );
          const pages = images.toString("latin1").split("P5\n100 100\n255\n").slice(1, -1);
          const lastInkedRows = pages.map(
            (pixels) =>
              Buffer.from(pixels.slice(0, 9300), "latin1").findLastIndex((grey) => grey < 240) / 100,
          );
          expect(pages.length).toBeGreaterThan(4);
          expect(Math.min(...lastInkedRows), format).toBeGreaterThan(67);
        }
      } finally {
        await browser.close();
      }
    },
  );
});
