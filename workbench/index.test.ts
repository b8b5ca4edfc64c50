import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import * as api from "./index.ts";

const SUPPORTED = [
  "InputError",
  "analyseTrack",
  "calibrationOf",
  "checkRows",
  "compareLaws",
  "compareSheets",
  "constantsOf",
  "constantsTable",
  "defineFeltLaw",
  "defineLaunchLaw",
  "envelopeOf",
  "figureCsv",
  "figures",
  "fitSheets",
  "flatWink",
  "landingOf",
  "loneShot",
  "parseProfile",
  "playShot",
  "predictChance",
  "predictCount",
  "priorProfile",
  "profileFor",
  "propagate",
  "readSheet",
  "readSheetFile",
  "readTracks",
  "reboundHeight",
  "rowTable",
  "serialiseProfile",
  "shotTable",
  "sinkDepth",
  "slideDistance",
  "squidgerNames",
  "standaloneSvg",
  "throwWink",
  "updateProfile",
  "winkOf",
];

const manual = readFileSync(new URL("../docs/api.md", import.meta.url), "utf8");

test("the package exports exactly the names that it has promised, and the manual has each", () => {
  expect(Object.keys(api).sort()).toEqual(SUPPORTED);
  expect(SUPPORTED.filter((name) => !new RegExp(`\\b${name}\\b`).test(manual))).toEqual([]);
});

test("the manual's table lists exactly the figures", () => {
  const table = manual.slice(manual.indexOf("| `figures.`")).split("\n").slice(2);
  const listed = table.flatMap((line) => line.split("|")[1]?.match(/\w+/g) ?? []);
  expect(listed.sort()).toEqual(Object.keys(api.figures).sort());
});

test("the manual's example draws a figure in Node", () => {
  const example = /```js\n(import \{ parseHTML.*?)```/s.exec(manual)[1].replace(/^import .*$/gm, "");
  const printed = [];
  const scope = { ...api, parseHTML, console: { log: (text) => printed.push(text) } };
  runInNewContext(example, scope);
  expect(printed).toEqual([
    expect.stringMatching(/^<\?xml[^]*<path/),
    expect.stringContaining("About this figure"),
  ]);
});
