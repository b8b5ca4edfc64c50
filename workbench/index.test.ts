import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as api from "./index.ts";

const SUPPORTED = [
  "InputError",
  "analyseTrack",
  "constantsOf",
  "fitSheets",
  "flatWink",
  "loneShot",
  "parseProfile",
  "playShot",
  "priorProfile",
  "readSheet",
  "readSheetFile",
  "readTracks",
  "serialiseProfile",
  "throwWink",
  "updateProfile",
  "calibrationOf",
  "checkRows",
  "predictChance",
  "predictCount",
  "compareSheets",
  "figureCsv",
  "figures",
  "landingOf",
  "profileFor",
  "reboundHeight",
  "rowTable",
  "sinkDepth",
  "slideDistance",
  "squidgerNames",
  "standaloneSvg",
  "winkOf",
].sort();

test("the package exports exactly the names that it has promised, and the manual has each", () => {
  expect(Object.keys(api).sort()).toEqual(SUPPORTED);
  const manual = readFileSync(new URL("../docs/api.md", import.meta.url), "utf8");
  expect(SUPPORTED.filter((name) => !new RegExp(`\\b${name}\\b`).test(manual))).toEqual([]);
});
