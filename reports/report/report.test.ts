import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { sampleForReport } from "../../calibration/report-shots.ts";
import { priorProfile } from "../../calibration/profile/profile.ts";
import { readSheet } from "../../calibration/sheet/read-sheet.ts";
import { exampleResult, exampleShot } from "../../workbench/dev/example-result.ts";
import { buildReport } from "./report.ts";

// Played once, as the shots are most of the time that a report takes.
const envelope = sampleForReport({ profile: priorProfile(), seed: 1 });

function reportOf(changes = {}, input = {}) {
  const { document } = parseHTML("<!doctype html><html></html>");
  const text = buildReport({
    result: exampleResult(changes),
    profile: priorProfile(),
    options: {},
    version: "1.2.3",
    document,
    envelope,
    ...input,
  });
  const page = parseHTML(text).document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const words = (selector) => all(selector).map(({ textContent }) => textContent.replace(/\s+/g, " ").trim());
  return { text, all, words };
}

const pot = (id, row = {}) => exampleShot(id, { tilt: 1, speed: 1.2, elevation: 50 }, row);

test("the report opens with the verdict, and ends with how to reproduce it", () => {
  const { all, words } = reportOf();
  const ids = all("main > section").map(({ id }) => id);
  const expected = [
    "verdict",
    "constants",
    "rotation",
    "flights",
    "felt",
    "residuals",
    "correlations",
    "attitude",
    "advice",
    "warnings",
    "model",
    "rows",
    "reproduce",
  ];
  expect(ids.filter((id) => expected.includes(id))).toEqual(expected);
  expect(ids[0]).toBe("verdict");
  expect(all("nav a").map((link) => link.getAttribute("href"))).toEqual(ids.slice(1).map((id) => `#${id}`));
  expect(words("#verdict")[0]).toContain("1 reconstructed row (far)");
});

test("each constant has its old value, its new one, its interval and its label", () => {
  expect(reportOf().words("#constants tbody tr:nth-child(2) > *")).toEqual([
    "Pot offset",
    expect.stringMatching(/^2 mm ?reconstructed$/),
    "2.30 ± 0.12 mm",
    "2.07 to 2.53 mm",
    "determined",
    "calibrated",
  ]);
});

test("every drawing is in a figure with a numbered caption, and no id is used twice", () => {
  const { all, words } = reportOf();
  const captions = words("figure > figcaption");
  expect(captions).toHaveLength(all(".plot:not(.phone) > svg").length);
  expect(all("figure svg")).toHaveLength(all("svg").length);
  captions.forEach((caption, index) => expect(caption).toMatch(new RegExp(`^Figure ${index + 1}\\. \\w`)));
  const ids = all("[id]").map((element) => element.getAttribute("id"));
  expect(new Set(ids).size).toBe(ids.length);
});

test("every figure has a drawing that fits a phone without shrinking", () => {
  for (const figure of reportOf().all("figure")) {
    const widths = [...figure.querySelectorAll("svg")].map((svg) => Number(svg.getAttribute("width")));
    expect(Math.min(...widths)).toBeLessThan(390);
  }
});

test("it needs no script and no other file, and the same input gives the same bytes", () => {
  const { text, all } = reportOf();
  expect(all("script, link, img, iframe, [src]")).toEqual([]);
  expect(text).not.toMatch(/https?:|@import|url\((?!#)|href="(?!#)/);
  expect(reportOf().text).toBe(text);
});

test("markup in an id, a note, a reason, a warning or a name stays text", () => {
  const sly = '<b>first</b>"><script>x</script>';
  const rows = [
    pot("<b>first</b>", { note: sly, source: sly }),
    { ...pot(sly, { file: sly }), use: "excluded", reason: sly, launch: null },
  ];
  const warnings = [{ code: "outlier", message: sly, rows: [] }];
  const { all, words } = reportOf(
    { rows, warnings, sheets: [{ file: sly, sha256: "0", rows: 2 }] },
    { profile: priorProfile(sly) },
  );
  expect(all("b, script")).toEqual([]);
  expect(words("#rows tbody th")).toEqual(["<b>first</b>", sly]);
  expect(words("#rotation svg text")).toContain("<b>first</b>");
});

test("10,000 shots make a short report that still holds every row", () => {
  const rows = Array.from({ length: 10_000 }, (_, index) => pot(`S${index}`));
  const { text, all, words } = reportOf({ rows });
  expect(text.length).toBeLessThan(2_500_000);
  expect(words("#rows caption")).toEqual(["The first 150 of 10,000 shots"]);
  expect(readSheet(all("#rows pre")[0].textContent, "copy.csv").rows.map(({ id }) => id)).toEqual(
    rows.map(({ row }) => row.id),
  );
});

test("the command carries every option, and quotes a file's name for the shell", () => {
  const options = {
    fix: { potOffset: 0.002, matFriction: null },
    free: ["energyReturn"],
    robust: true,
    rulerError: 0.007,
    felt: "power",
    by: ["squidger", "my mat"],
    trend: ["force"],
  };
  const sheets = [{ file: "Ann's $mat.csv", sha256: "abc123", rows: 1 }];
  const { words } = reportOf({ sheets }, { options, seed: 7, profileFile: "club.json" });
  expect(words("#reproduce pre")).toEqual([
    "npx winkbench report 'Ann'\\''s $mat.csv' --profile club.json --model vacuum --felt power " +
      "--by 'squidger,my mat' --trend force --fix potOffset=0.002 --fix matFriction " +
      "--free energyReturn --robust --ruler-error 0.7 --seed 7 --out report.html",
  ]);
  expect(words("#reproduce")[0]).toMatch(/winkbench 1\.2\.3.*abc123/);
});

test("a fit that did not converge has no report", () => {
  expect(() => reportOf({ converged: false })).toThrow("did not converge");
});

test("forty shots draw one figure of a few flights: the outlier, and then the extremes", () => {
  const shot = (id, speed) => exampleShot(id, { tilt: 1, speed, elevation: 50 });
  const rows = Array.from({ length: 40 }, (_, index) => shot(`S${index}`, 1 + index / 100));
  rows[7] = { ...rows[7], outlier: true };
  const { words } = reportOf({ rows });
  expect(words("#flights figure")).toHaveLength(1);
  expect(words("#flights .page .panel > text")).toEqual([
    "S7 (outlier)",
    "Longest pot: S39",
    "Shortest pot: S0",
  ]);
});

test("a point's title names its row", () => {
  const rows = [pot("A<1>", { file: "club.csv", line: 12 })];
  expect(reportOf({ rows }).words("#rotation .page title")).toEqual(["A<1>: club.csv, line 12"]);
});

test("a sheet of drops gets no figure of shots or presses, and its constant comes first", () => {
  const whole = exampleResult();
  const constants = Object.fromEntries(
    Object.entries(whole.constants).map(([name, constant]) => [
      name,
      name === "matRestitution" ? constant : { ...constant, origin: "profile", status: "undetermined" },
    ]),
  );
  const { all, words } = reportOf({ constants, rows: whole.rows.filter(({ row }) => row.kind === "drop") });
  expect(all("#rotation, #flights, #attitude, #correlations")).toEqual([]);
  expect(all("#felt figure").map(({ id }) => id)).toEqual(["figure-drop"]);
  expect(words("#constants > .table-frame tbody th")).toEqual(["Mat restitution"]);
  expect(words("#constants details tbody th")).toContain("Pot offset");
});

test.each([true, false])("the flight models are compared only if that is decisive: %s", (decisive) => {
  const score = { aic: 10, chiSquare: 8, degreesOfFreedom: 8 };
  const modelComparison = { vacuum: score, air: score, preferred: "air", decisive, shots: 4, message: "" };
  expect(reportOf({ modelComparison }).words("#residuals")[0].includes("AIC")).toBe(decisive);
});

test("tallies get a section, with a figure whose points name their rows", () => {
  const tally = {
    target: "pot",
    distance: 0.2,
    attempts: 20,
    successes: 9,
    chance: 0.45,
    interval95: [0.26, 0.66],
  };
  const hand = { steadiness: null, message: "From 200 mm…", tallies: [{ ...tally, rows: ["<b>T1</b>"] }] };
  const { all, words } = reportOf({ hand });
  expect(words("#hand tbody td")).toEqual(["200 mm", "9 of 20", "45% (26 to 66%)"]);
  expect(words("#hand .page title")).toEqual(["<b>T1</b>: 9 of 20"]);
  expect([all("b"), reportOf().all("#hand")]).toEqual([[], []]);
});
