import { expect, test } from "vitest";
import { fitSheets } from "../fit/fit.ts";
import { priorProfile } from "../profile/profile.ts";
import { updateProfile } from "../profile/update.ts";
import { readStudy } from "./fit-study.ts";
import { checkAgainstStudy, nextRecord, withNewRowsScored } from "./scoring.ts";
import { newStudy, parseStudy, presentChecks, serialiseStudy } from "./study.ts";

const sheet = (id, angles, more = {}) => ({
  id,
  file: `${id}.csv`,
  date: null,
  text: `slip_angle_deg,player\n${angles.map((angle) => `${angle} ± 0.5,Ann\n`).join("")}`,
  ...more,
});
const MONDAY = [21.5, 22.1, 21.9, 22.5, 22];
const withSheets = (study, ...sheets) => withNewRowsScored({ ...study, sheets });
const first = withSheets(newStudy("Club", priorProfile()), sheet("monday", MONDAY));
const written = (study) => ({
  ...study,
  profile: updateProfile(study.profile, fitSheets(readStudy(study), study.profile)).profile,
});
const open = (text) => parseStudy(new TextEncoder().encode(text), "club.study.json");
const inDegrees = ({ predicted }) => (predicted * 180) / Math.PI;

test("the first rows have nothing to be scored by, and are scored only once", () => {
  expect(first.checks).toMatchObject([{ count: 0 }]);
  expect(nextRecord(first)).toBeNull();
});

test.each([
  ["has not been written", first],
  ["has been written", written(first)],
])("a new sheet is predicted by the mean of the earlier rows, when their fit %s", (_, study) => {
  const { checks } = withSheets(
    study,
    ...study.sheets,
    sheet("friday", [30, 30.4, 29.8], { date: "2026-10-09" }),
  );
  expect(checks[1]).toMatchObject({
    verdict: "fails",
    held: 0,
    count: 3,
    files: ["friday.csv"],
    date: "2026-10-09",
  });
  expect(inDegrees(checks[1].predictions[0])).toBeCloseTo(22, 1);
});

test("rows added one by one are scored together, by the same predictions, until the next write", () => {
  const grow = (study, ...angles) => withSheets(study, sheet("monday", [...MONDAY, ...angles]));
  const three = grow(grow(grow(written(first), 23), 23, 22.9), 23, 22.9, 21.2);
  expect(three.checks.map(({ count }) => count)).toEqual([0, 3]);
  for (const prediction of three.checks[1].predictions) expect(inDegrees(prediction)).toBeCloseTo(22, 1);
  expect(grow(written(three), 23, 22.9, 21.2, 22.3).checks.map(({ count }) => count)).toEqual([0, 3, 1]);
});

test("a slip that is mended is scored afresh, by what was known before, even after a write", () => {
  const slipped = withSheets(first, first.sheets[0], sheet("friday", [22.2, 32, 21.8]));
  expect(slipped.checks[1].held).toBe(2);
  const mended = withSheets(written(slipped), first.sheets[0], sheet("friday", [22.2, 22.4, 21.8]));
  expect(mended.checks).toMatchObject([{ count: 0 }, { held: 3, verdict: "holds" }]);
  expect(inDegrees(mended.checks[1].predictions[0])).toBeCloseTo(22, 1);
});

test("rows that the profile was fitted to, and examples, are not scored", () => {
  expect(nextRecord({ ...written(first), checks: [] })).toBeNull();
  expect(nextRecord({ ...first, checks: [], sheets: [sheet("demo", MONDAY, { example: true })] })).toBeNull();
});

test("a sheet is tested against a study without joining it", () => {
  const visitor = readStudy({ ...first, sheets: [sheet("visitor", [22.3, 21.7, 22.2])] });
  expect(checkAgainstStudy(visitor, first)).toMatchObject({ verdict: "holds", held: 3 });
  expect(checkAgainstStudy(readStudy(first), first).warnings[0].code).toBe("seen-rows");
});

test("the record is handed over with the study, and goes with a sheet that is removed", () => {
  const study = withSheets(first, first.sheets[0], sheet("friday", [22.2, 22.4, 21.8]));
  expect(open(serialiseStudy(study)).checks).toEqual(study.checks);
  const without = { ...study, sheets: [study.sheets[0], { ...study.sheets[1], removed: true }] };
  expect(presentChecks(without)).toHaveLength(1);
  expect(serialiseStudy(without)).not.toContain("friday");
});

test("a version 1 study opens whole, with no scores yet", () => {
  const { checks: _, ...earlier } = { ...first, version: 1, options: { robust: true }, pages: { game: 7 } };
  expect(open(JSON.stringify(earlier))).toEqual({ ...earlier, version: 2, checks: [] });
});
