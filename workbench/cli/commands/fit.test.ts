import { existsSync } from "node:fs";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { serialiseProfile } from "../../../calibration/profile/parse.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { writeSheet } from "../../../calibration/sheet/write-sheet.ts";
import { createSandbox, untilPrinted } from "../../dev/cli.ts";
import { rowsWith } from "../../dev/fitting.ts";
import { fixturePath, TRUTHS } from "../../dev/known-answers.ts";

let box;
beforeEach(() => void (box = createSandbox({ inProcess: true })));
afterEach(() => box.remove());

const AREA = Math.PI * 0.011 ** 2;
const MASS = 1200 * AREA * 0.0015;
/** v = F·√(η/(mKA)), for a large wink at 5 N. */
const TRUE_SPEED = 5 * Math.sqrt(TRUTHS.energyReturn / (MASS * TRUTHS.feltStiffness * AREA));
const SHOT = ["shot", "--wink", "large", "--tilt", "pot", "--angle", "60", "--force", "5"];
/** Depth = F/(KA). */
const PRESSES = ["kind,wink,load_N,depth_mm"]
  .concat(
    [5, 10, 20].map(
      (load) => `press,large,${load} ± 0.05,${(1000 * load) / (TRUTHS.feltStiffness * AREA)} ± 0.005`,
    ),
  )
  .join("\n");

const saved = () => JSON.parse(box.read("winkbench.json"));

test("with no sheet it fits the bundled rows, says that they are reconstructed, and writes nothing", async () => {
  const { code, stdout, stderr } = await box.run("fit");
  expect(code).toBe(0);
  expect(stderr).toMatch(/bundled/);
  expect(stdout).toMatch(/potOffset +1\.8 ± 0\.3 mm .* determined +reconstructed/);
  expect(stdout).toMatch(/matFriction .* undetermined/);
  expect(stdout).toMatch(/To replace them/);
  expect(existsSync(box.profile)).toBe(false);
});

test("a written fit is what `shot` plays by, refitting changes nothing, and `undo` takes it back", async () => {
  const before = await box.json(...SHOT);
  const fit = await box.json("fit", fixturePath("exact.csv"), "--write");
  expect(fit).toMatchObject({ converged: true, written: "winkbench.json" });
  for (const [name, truth] of Object.entries(TRUTHS)) {
    const { value, interval95, status } = fit.constants[name];
    expect(Math.abs(value / truth - 1), name).toBeLessThan(0.01);
    expect([interval95[0] < truth && truth < interval95[1], status], name).toEqual([true, "determined"]);
    expect(saved().constants[name].value).toBe(value);
  }
  const after = await box.json(...SHOT);
  expect(Math.abs(after.speed / TRUE_SPEED - 1)).toBeLessThan(0.01);
  expect(after.range).toBeCloseTo((after.speed ** 2 * Math.sin((2 * Math.PI) / 3)) / 9.80665, 9);
  expect((await box.run("fit", fixturePath("exact.csv"), "--write")).stdout).toMatch(
    /already holds this fit/,
  );
  expect((await box.run("undo")).stdout).toMatch(/Pot offset .*calibrated → reconstructed/);
  expect(await box.json(...SHOT)).toEqual(before);
});

test.each(["forces first", "presses first"])(
  "calibrating in stages, %s, reproduces both sheets",
  async (order) => {
    const sheets = [fixturePath("forces-no-press.csv"), box.write("presses.csv", PRESSES)];
    for (const sheet of order === "forces first" ? sheets : sheets.toReversed())
      await box.json("fit", sheet, "--write");
    expect(Math.abs(saved().constants.feltStiffness.value / TRUTHS.feltStiffness - 1)).toBeLessThan(0.01);
    expect(Math.abs((await box.json(...SHOT)).speed / TRUE_SPEED - 1)).toBeLessThan(0.02);
  },
);

test("reconstructed rows replace a calibrated value only with --overwrite", async () => {
  await box.json("fit", box.write("presses.csv", PRESSES), "--write");
  const calibrated = box.read("winkbench.json");
  expect(await box.run("fit", "--write")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/--overwrite/),
  });
  expect(box.read("winkbench.json")).toBe(calibrated);
  const { stdout } = await box.run("fit", "--write", "--overwrite");
  expect(stdout).toMatch(
    /Felt stiffness +90\.\d ± .* kPa\/mm +6\d ± 1\d kPa\/mm .* calibrated → reconstructed/,
  );
});

describe("the profile is left as it was", () => {
  test.each([
    ["by a bad sheet", "range_mm,elevation_deg\n12O,45\n100,x\n", /line 2.*"12O"[^]*line 3/],
    [
      "by a shot that never reaches its landing height",
      "id,tilt,landing_height_mm,speed_m_s,elevation_deg,range_mm,rotation_deg\nlow,pot,38,0.3 ± 0.01,20 ± 1,50 ± 1,360 ± 10\n",
      /low/,
    ],
  ])("%s", async (_, sheet, message) => {
    const original = serialiseProfile(priorProfile("mine"));
    box.write("winkbench.json", original);
    const { code, stdout, stderr } = await box.run("fit", box.write("sheet.csv", sheet), "--write", "--json");
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at /);
    expect(box.read("winkbench.json")).toBe(original);
  });

  test("by Ctrl-C during a bootstrap", async () => {
    const { child, outcome } = box.start("fit", "--write", "--bootstrap", "100000", "--workers", "1");
    await untilPrinted(child, /Bootstrap: \d+\/100000/);
    child.kill("SIGINT");
    expect(await outcome).toMatchObject({ code: 130, stdout: "" });
    expect(existsSync(box.profile)).toBe(false);
  });
});

test("the cross-checks and residuals reach the JSON, and do not depend on the number of workers", async () => {
  const flags = [
    "--residuals",
    "--intervals",
    "--contour",
    "potOffset,squopOffset",
    "--bootstrap",
    "20",
    "--seed",
    "3",
  ];
  const alone = await box.json("fit", ...flags, "--workers", "1");
  expect(await box.json("fit", ...flags, "--workers", "2")).toEqual(alone);
  expect(alone.bootstrap).toMatchObject({ seed: 3, replicates: 20 });
  expect(alone.profileIntervals.find(({ name }) => name === "matFriction").intervalEnds).toEqual([
    "open",
    "open",
  ]);
  expect(alone.contours[0].names).toEqual(["potOffset", "squopOffset"]);
  expect(alone.rows).toHaveLength(7);
});

test("--compare tells a mat twice as stiff from the noise", async () => {
  const stiffer = PRESSES.replace(/large,(\d+)/g, (_, load) => `large,${2 * load}`);
  const { stdout } = await box.run(
    "fit",
    "--compare",
    box.write("a.csv", PRESSES),
    box.write("b.csv", stiffer),
  );
  expect(stdout).toMatch(/feltStiffness +90\.\d ± .* 180.* differs/);
});

test("a synthetic sheet gives back its truths, and is never called calibrated", async () => {
  const { truths } = await box.json(
    "synth",
    "--hidden",
    "--reveal",
    "--truth",
    "potOffset=2.5mm",
    "--noise",
    "0",
    "--scatter",
    "0",
    "--out",
    "class/s.csv",
  );
  expect(truths.potOffset).toBe(2.5e-3);
  const { constants } = await box.json("fit", "class/s.csv", "--fix", `matFriction=${truths.matFriction}`);
  expect(constants.matFriction).toMatchObject({ value: truths.matFriction, status: "fixed" });
  for (const name of ["potOffset", "feltStiffness", "matRestitution"]) {
    expect(Math.abs(constants[name].value / truths[name] - 1), name).toBeLessThan(0.02);
    expect(constants[name].provenance).toBe("reconstructed");
  }
  expect((await box.json("synth", "--hidden")).truths).toBe(null);
});

describe("groups, trends and tables", () => {
  beforeEach(() => {
    const rows = Object.entries({ thin: 1.3e-3, thick: 2.6e-3 }).flatMap(([Squidger, potOffset]) =>
      rowsWith({ Squidger }, { shots: 16, truths: { potOffset } }),
    );
    box.write("club.csv", writeSheet(rows));
  });

  test("--by and --trend give the promised keys, and a saved study keeps both", async () => {
    const fit = await box.json(
      "fit",
      "club.csv",
      "--by",
      "squidger",
      "--trend",
      "force",
      "--save-study",
      "club.json",
    );
    expect(fit.groups).toMatchObject([
      { by: { squidger: "thick" }, constants: { potOffset: { value: expect.closeTo(2.6e-3, 3) } } },
      { by: { squidger: "thin" }, constants: { potOffset: { value: expect.closeTo(1.3e-3, 3) } } },
    ]);
    expect(fit.groupTests).toContainEqual(
      expect.objectContaining({ column: "squidger", constant: "potOffset", differs: true }),
    );
    expect(fit.trends[1]).toMatchObject({
      column: "force",
      constant: "potOffset",
      slope: expect.any(Number),
      sd: expect.any(Number),
    });
    expect(fit.warnings.map(({ code }) => code)).toEqual(["combination"]);
    expect(await box.json("fit", "--study", "club.json")).toMatchObject({
      groups: fit.groups,
      trends: fit.trends,
    });
  });

  test("--table prints nothing but the table, and warns beside it", async () => {
    const { stdout, stderr } = await box.run("fit", "club.csv", "--table", "latex");
    expect(stdout).toMatch(/^\\begin\{tabular\}.*Pot offset & \$.* qualified.*\\end\{tabular\}\n$/s);
    expect(stderr).toMatch(/group-effect/);
  });

  test("--shots writes one row a shot, replaces its own file, and never a sheet", async () => {
    for (const _ of [1, 2]) expect((await box.run("fit", "club.csv", "--shots", "shots.csv")).code).toBe(0);
    const lines = box.read("shots.csv").trim().split("\n");
    expect([lines.length, lines[0]]).toEqual([33, expect.stringMatching(/Squidger.*fitted_offset_sd_mm/)]);
    const sheet = box.read("club.csv");
    expect(await box.run("fit", "club.csv", "--shots", "club.csv")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/would replace/),
    });
    expect(box.read("club.csv")).toBe(sheet);
  });
});
