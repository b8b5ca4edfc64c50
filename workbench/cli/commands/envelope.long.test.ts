import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { envelopeSimulation } from "../../../calibration/envelope/envelope.ts";
import { runSimulation } from "../../../calibration/envelope/simulation.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { createSandbox } from "../../dev/cli.ts";
import { predictChance } from "../../../calibration/hand/predict.ts";
import { parseProfile, serialiseProfile } from "../../../calibration/profile/parse.ts";

const box = createSandbox({ inProcess: true });
afterAll(() => box.remove());

const run = (line) => box.run("envelope", ...line.split(" "));
const json = (line) => box.json("envelope", ...line.split(" "));

test("the JSON is the same for any number of workers, and is what one thread gives", async () => {
  const line = "--wink small --tilt 0.5 --angle 45 --force 4 --hand 5,0,0 --samples 150 --seed 3";
  const one = await json(`${line} --workers 1`);
  expect(await json(`${line} --workers 3`)).toEqual(one);
  const shot = { size: "small", tilt: 0.5, angle: Math.PI / 4, force: 4, target: null };
  const hand = { force: 0.05, angle: 0, aim: 0 };
  const alone = runSimulation(
    envelopeSimulation({ profile: priorProfile(), shot, hand, seed: 3, samples: 150 }),
  );
  expect(one).toMatchObject({
    range: alone.hand.range,
    rest: alone.hand.rest,
    fit: { range: alone.fit.range },
    potChance: null,
  });
  expect(one.reconstructed).toContain("energyReturn");
});

test("a pot gives its chance with its error on stdout, and progress and caveats on stderr", async () => {
  const { code, stdout, stderr } = await run("--angle 65 --pot 200 --samples 30 --workers 1");
  expect(code).toBe(0);
  expect(stdout).toMatch(/Chance of the pot +\d+ ± \d+%/);
  expect(stderr).toMatch(/Playing shots: 90\/90[^]*reconstructed/);
});

test("a pot that the angle cannot reach has no chance, and a steady hand has no spread in range", async () => {
  expect(await json("--angle 15 --pot 100 --hand 0,0,0 --samples 10 --workers 1")).toMatchObject({
    potChance: 0,
    range: { mean: expect.closeTo(0.1, 6), sd: 0 },
    obstacle: expect.stringMatching(/cannot be reached.*raise the angle/),
    notes: expect.arrayContaining([expect.stringContaining("no scatter")]),
  });
});

test("the command printed for the best shot repeats its chance", async () => {
  const { stdout } = await run("--best --squop 110 --samples 60 --workers 2");
  const [chance] = /Chance of the squop.*/.exec(stdout);
  const again = await run(`${/npx winkbench envelope (.*)/.exec(stdout)[1]} --workers 1`);
  expect(again.stdout).toContain(chance);
  expect(stdout).toContain("board.html#practice?target=squop&distance=110");
});

test("the curves and the reach come as JSON", async () => {
  const { curves } = await json("--curves pot --samples 2 --workers 1");
  expect(curves.map(({ angle }) => Math.round((angle * 180) / Math.PI))).toEqual([50, 60, 70, 80]);
  expect(curves[0].points[0]).toMatchObject({ potChance: null, obstacle: expect.any(String) });
  expect(curves[0].points.at(-1)).toMatchObject({
    distance: 0.4,
    potChanceSd: expect.any(Number),
    obstacle: null,
  });
  const { highest, farthest } = await json("--reach --force 8");
  expect(farthest.distance).toBeCloseTo(2 * highest, 8);
});

test.each([
  ["--angle 45", /--force NEWTONS, --pot MM or --squop MM/],
  ["--pot 100", /--angle DEGREES, or --best/],
  ["--angle 45 --force 5 --pot 100", /cannot be used with/],
  ["--angle 45 --force 5 --hand 5,1", /three numbers/],
  ["--angle 45 --force 5 --hand -5,1,1", /three numbers/],
  ["--angle 45 --force 5 --samples 0", /at least 1/],
  ["--angle 45 --force 5000", /at most 183 N/],
  ["--angle 80 --pot 10", /overlap the pot: give a distance of 31 mm/],
  ["--angle 90 --pot 100", /cannot be reached.*lower the angle/],
  ["--best", /needs a target/],
  ["--reach", /needs a force/],
  ["--curves pot --angle 60", /leave out --angle/],
])("envelope %s is refused with the cure", async (line, cure) => {
  expect(await run(line)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(cure) });
});

test.each([
  ["--angle 45 --force 11 --samples 2", /overstates this shot/],
  ["--reach --force 11", /overstates the farthest flight/],
  ["--curves pot --samples 1", /overstates the hardest of these shots/],
])("`%s` says what vacuum overstates, and is silent in air", async (line, statement) => {
  const { airGap, notes } = await json(`${line} --workers 1`);
  expect(airGap.overstatement).toBeGreaterThan(0.03);
  expect(notes.join(" ")).toMatch(statement);
  expect(notes.join(" ")).toContain("--model air");
  expect((await json(`${line} --workers 1 --model air`)).airGap).toBeNull();
});

test("a lean, backspin and a hand's scatter in lean reach the shots", async () => {
  const line = "--angle 50 --force 6 --samples 20 --workers 1 --hand 0,0,0";
  const [plain, back, shaky] = [
    await json(line),
    await json(`${line} --backspin --lean -10`),
    await json(`${line},5`),
  ];
  expect(back.shot).toMatchObject({ backspin: true, lean: expect.closeTo(-Math.PI / 18) });
  expect(shaky.hand.lean).toBeCloseTo(Math.PI / 36);
  for (const other of [back, shaky]) {
    expect(other.range).toEqual(plain.range);
    expect(other.rest.mean).not.toBe(plain.rest.mean);
  }
});

test("the search says which shot leads as it goes", async () => {
  const { stderr } = await run("--best --squop 40 --samples 20 --workers 1");
  expect(stderr).toMatch(/Leading so far: tilt [\d.]+, \d+° and [\d.]+ N, .*unconfirmed/);
});

test("a misfit that the profile holds is repeated, by `shot` too", async () => {
  const misfits = [{ message: "The ranges do not fit.", constants: ["potOffset"] }];
  const file = box.write("misfit.json", serialiseProfile({ ...priorProfile(), misfits }));
  for (const command of [["shot"], ["envelope", "--samples", "2", "--workers", "1"]]) {
    const line = [...command, "--angle", "45", "--force", "4", "--profile", file];
    expect((await box.json(...line)).notes[0]).toContain("The ranges do not fit.");
    expect((await box.run(...line)).stderr).toMatch(/may be off by more than their error bars/);
  }
});

test("a fitted hand plays unless another is given, and its chance agrees with the hand's own prediction", async () => {
  const sheet = box.write("tallies.csv", "target,distance_mm,attempts,successes\npot,200,60,20\n");
  const profile = join(box.folder, "hand.json");
  await box.run("fit", sheet, "--write", "--profile", profile);
  const fitted = parseProfile(box.read("hand.json"), "hand.json");
  const line = `--pot 200 --angle 60 --workers 1 --profile ${profile}`;
  const own = await json(`${line} --samples 600`);
  const { chance, interval95 } = predictChance(fitted, {
    target: "pot",
    distance: 0.2,
    elevation: Math.PI / 3,
  });
  expect(own).toMatchObject({
    handOrigin: "fitted",
    byFeel: true,
    hand: { force: fitted.constants.forceScatter.value },
  });
  expect(own.notes).toContain("This is the profile’s hand, fitted to tallies.csv.");
  expect(Math.abs(own.potChance - chance)).toBeLessThan(3 * own.potChanceSd);
  expect(Math.abs(own.both.potChance - own.potChance)).toBeLessThan(0.1);
  expect(own.chanceInterval95).toEqual(interval95.map((end) => expect.closeTo(end, 1)));
  const other = await json(`${line} --samples 2 --hand 4,1,1`);
  expect(other).toMatchObject({ handOrigin: "given", chanceInterval95: null });
  expect(other.notes.join(" ")).toContain("does not allow for how unsure the hand is");
});

test("squidgers that a fit wrote are chosen in `shot` and `envelope`, and undo takes them away", async () => {
  // φ = ℓ·x/(k²·cos α), where k² = 30.44 mm² for a large wink.
  const rows = Object.entries({ Blue: 1.3, "Tom's": 2.6 }).flatMap(([name, offset]) =>
    [80, 100, 120, 140, 160, 180].map(
      (range) => `${name},pot,60,${range},${(offset * range * 2 * 180) / 30.4375 / Math.PI}`,
    ),
  );
  const sheet = box.write(
    "squidgers.csv",
    ["squidger,tilt,elevation_deg,range_mm,rotation_deg", ...rows].join("\n"),
  );
  const profile = ["--profile", join(box.folder, "squidgers.json")];
  expect((await box.run("fit", sheet, "--by", "squidger", "--write", ...profile)).stdout).toContain(
    "Squidger “Blue”: pot offset",
  );
  const shot = ["shot", "--angle", "60", "--force", "5", ...profile, "--squidger"];
  const [blue, toms] = [await box.json(...shot, "blue"), await box.json(...shot, "Tom's")];
  expect([blue.squidger, toms.spin / blue.spin]).toEqual(["Blue", expect.closeTo(2, 1)]);
  const { stdout } = await run(
    `--pot 150 --angle 60 --samples 2 --workers 1 --squidger Tom's ${profile.join(" ")}`,
  );
  expect(stdout).toContain("&squidger=Tom%27s&hand=4,1.5,1.5,2");
  await box.run("undo", ...profile);
  expect(await box.run(...shot, "Blue")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no squidger named"),
  });
});
