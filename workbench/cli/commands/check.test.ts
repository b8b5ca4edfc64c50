import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createSandbox } from "../../dev/cli.ts";

const box = createSandbox({ inProcess: true });
const path = (name) => join(box.folder, name);
const lines = (angles) => angles.map((angle) => `${angle} ± 0.5,large\n`).join("");
function sheet(name, ...angles) {
  writeFileSync(path(name), `slip_angle_deg,wink\n${lines(angles)}`);
  return path(name);
}

beforeAll(() =>
  box.json("fit", sheet("mat.csv", 21.5, 22.1, 21.9, 22.5, 22), "--write", "--save-study", path("s.json")),
);
afterAll(() => box.remove());

test("a verdict of any kind exits 0, with its predictions in SI units, and changes nothing", async () => {
  const before = readFileSync(box.profile, "utf8");
  const result = await box.json("check", sheet("damp.csv", 30, 30.4, 29.8), "--plot", path("damp.svg"));
  expect(result).toMatchObject({ verdict: "fails", held: 0, count: 3 });
  expect(result.predictions[0]).toMatchObject({
    quantity: "slipAngle",
    measured: expect.closeTo(Math.PI / 6, 9),
    predicted: expect.closeTo((22 * Math.PI) / 180, 2),
    interval95: { length: 2 },
  });
  expect(readFileSync(path("damp.svg"), "utf8")).toContain("Fails: 0 of 3");
  expect(readFileSync(box.profile, "utf8")).toBe(before);
  expect((await box.run("check", sheet("dry.csv", 22.3, 21.7, 22.2))).stdout).toMatch(
    /^Verdict: holds\. 3 of 3/,
  );
});

test("of a fitted sheet that has grown, only the new rows are scored", async () => {
  appendFileSync(path("mat.csv"), lines([22.3, 21.7, 22.2]));
  const { count, warnings } = await box.json("check", path("mat.csv"));
  expect(count).toBe(3);
  expect(warnings).toMatchObject([{ code: "seen-rows", rows: { length: 5 } }]);
});

test("a study's rows predict in place of the profile", async () => {
  const args = [sheet("more.csv", 22.4, 21.6, 22.2), "--profile", path("none.json")];
  expect((await box.json("check", ...args)).verdict).toBe("cannot-tell");
  expect((await box.json("check", ...args, "--study", path("s.json"))).verdict).toBe("holds");
});

test.each([
  [[], /Name a sheet/],
  [["missing.csv"], /missing\.csv/],
  [["mat.csv", "--plot", "mat.csv"], /SVG file/],
])("check %j is refused", async (args, reason) => {
  expect(await box.run("check", ...args)).toMatchObject({ code: 2, stderr: expect.stringMatching(reason) });
});
