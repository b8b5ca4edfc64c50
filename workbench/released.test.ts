/** What a release printed and stored, against what today's code makes of the same input. */
import { cpSync, readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { parseProfile } from "../calibration/profile/parse.ts";
import { createSandbox } from "./dev/cli.ts";
import { fixturePath } from "./dev/known-answers.ts";

const RELEASE = "released/9b17153";
const released = (name) => readFileSync(fixturePath(`${RELEASE}/${name}`), "utf8");

const box = createSandbox({ inProcess: true });
cpSync(fixturePath(""), box.folder, { recursive: true });
cpSync(fixturePath(RELEASE), box.folder, { recursive: true });
afterAll(() => box.remove());

/** Sentences may be reworded. */
const PROSE = /\.(message|explanation|reason)$|^\.(first\.|second\.)?verdict$|\.guesses\.\d+\.value$/;
/** What an sd beside them is the error of. */
const ESTIMATES = new Set(["value", "interval95", "values", "measured", "predicted", "error"]);

/** A hundredth of the number's own sd where it has one, and otherwise of the number. */
function toleranceOf(holder, key) {
  if (key === "matrix")
    return (_, row, column) => 0.02 * Math.sqrt(holder.matrix[row][row] * holder.matrix[column][column]);
  const sd = holder[`${key}Sd`] ?? (ESTIMATES.has(key) ? holder.sd : undefined);
  if (sd > 0) return () => 0.01 * sd;
  const isInSds = /^(residual|sigmas|chiSquare|deltaChiSquare|weight)$/.test(key);
  if (key === "rms") return () => 0.01 * holder.expectedRms;
  return (value) => 0.01 * Math.max(Math.abs(value), Number(isInSds));
}

/** Keys may be added, and none may go. */
function* differences(then, now, path = "", tolerance = () => 0, ...indices) {
  if (typeof then === "number") {
    if (!(Math.abs(now - then) <= tolerance(then, ...indices))) yield `${path}: ${then} is now ${now}`;
  } else if (typeof then !== "object" || then === null || typeof now !== "object" || now === null) {
    if (PROSE.test(path) ? typeof now !== typeof then : now !== then) yield `${path}: ${then} is now ${now}`;
  } else if (Array.isArray(then)) {
    if (then.length !== now.length) yield `${path}: ${then.length} items are now ${now.length}`;
    else
      for (const [at, item] of then.entries())
        yield* differences(item, now[at], `${path}.${at}`, tolerance, ...indices, at);
  } else {
    for (const key of Object.keys(then))
      yield* differences(then[key], now[key], `${path}.${key}`, toleranceOf(then, key));
  }
}

/** Results of the release that were wrong. */
const CORRECTED = {
  // The miscounted shot, which is still in the fit, inflates this scatter.
  "fit miscounted.csv": [".constants.squopScatter.provenance: calibrated is now qualified"],
};

describe("--json agrees with the release to a hundredth of an sd", () => {
  test.each(Object.entries(JSON.parse(released("outputs.json"))))("%s", async (command, then) => {
    const now = await box.json(...command.split(" "));
    expect([...differences(then, now)]).toEqual(CORRECTED[command] ?? []);
  });
});

describe("the release's profile", () => {
  test("opens with the same values and labels", () => {
    const { version: _, ...stored } = JSON.parse(released("club.json"));
    expect(parseProfile(released("club.json"), "club.json")).toMatchObject(stored);
  });

  test("plays the flight that its constants give", async () => {
    const { constants } = JSON.parse(released("club.json"));
    const [eta, stiffness, mass] = ["energyReturn", "feltStiffness", "largeMass"].map(
      (name) => constants[name].value,
    );
    const shot = await box.json(
      "shot",
      "--angle",
      "60",
      "--force",
      "5",
      "--wink",
      "large",
      "--profile",
      "club.json",
    );
    expect(shot.speed).toBeCloseTo(5 * Math.sqrt(eta / (mass * stiffness * Math.PI * 0.011 ** 2)), 9);
  });

  test("undoes to what its history holds", async () => {
    const earlier = JSON.parse(released("club.json.history/0002-b0eee32e980a4d30-34191174feb334d8.json"));
    expect((await box.run("undo", "--profile", "club.json")).code).toBe(0);
    expect(parseProfile(box.read("club.json"), "club.json").constants).toMatchObject(earlier.constants);
  });
});
