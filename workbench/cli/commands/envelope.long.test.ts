import { afterAll, expect, test } from "vitest";
import { envelopeSimulation } from "../../../calibration/envelope/envelope.ts";
import { runSimulation } from "../../../calibration/envelope/simulation.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { createSandbox } from "../../dev/cli.ts";
import { serialiseProfile } from "../../../calibration/profile/parse.ts";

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
