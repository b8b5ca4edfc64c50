import { describe, expect, test } from "vitest";
import { seededRandom } from "../../engine/random.ts";
import { fitRows, typedRows, warningsWith } from "../../workbench/dev/fitting.ts";
import { readSheet } from "../sheet/read-sheet.ts";
import { writeSheet } from "../sheet/write-sheet.ts";

/** k² of a large wink, in m². */
const GYRATION = 0.011 ** 2 / 4 + 0.0015 ** 2 / 12;

/** Tracked pots whose offsets stray by a tenth either side of 2 mm, and whose speeds are read `stretch` times too large. */
function pots(count, { stretch = 1, seed = 1 } = {}) {
  const random = seededRandom("pots", seed);
  const lines = Array.from({ length: count }, (_, index) => {
    const speed = random.uniform(1, 2);
    return `pot,${stretch * speed} ± 0.001,60 ± 0.1,${(speed * (index % 2 ? 2.2e-3 : 1.8e-3)) / GYRATION} ± 0.1`;
  });
  return typedRows("tilt,speed_m_s,elevation_deg,spin_rad_s", ...lines);
}

const sharing = (rows, batch, share) =>
  rows.map((row) => {
    const { speed } = row.measured;
    return {
      ...row,
      batch,
      measured: { ...row.measured, speed: { ...speed, shared: { scale: share * speed.value } } },
    };
  });

describe("an error that a batch shares", () => {
  test.each([
    ["as its rows state it", () => fitRows(sharing(pots(100), "clip", 0.04))],
    ["as a ruler error", () => fitRows(pots(100), { rulerError: 0.04 })],
  ])("%s, adds to the offset's sd and does not move it", (_, fit) => {
    const { converged, constants } = fit();
    expect(converged).toBe(true);
    expect(constants.potOffset.value / 2e-3).toBeCloseTo(1, 2);
    expect(constants.potOffset.sd / (2e-3 * Math.hypot(0.04, 0.1 / Math.sqrt(100)))).toBeCloseTo(1, 1);
    expect(constants.potScatter.value / 0.2e-3).toBeCloseTo(1, 1);
  });

  test("averages over batches, and a batch that is out is not taken for scatter", () => {
    const rows = [0.96, 1.04, 0.97, 1.03].flatMap((stretch, seed) =>
      sharing(pots(50, { stretch, seed }), `clip ${seed}`, 0.04),
    );
    const { potOffset } = fitRows(rows).constants;
    expect(potOffset.value / 2e-3).toBeCloseTo(1, 2);
    expect(potOffset.sd / (2e-3 * Math.hypot(0.04 / 2, 0.1 / Math.sqrt(200)))).toBeCloseTo(1, 1);
  });

  test("still counts where the batches are too many to have an unknown each", () => {
    const rows = Array.from({ length: 120 }, (_, seed) =>
      sharing(pots(2, { seed }), `clip ${seed}`, 0.2),
    ).flat();
    const { sd } = fitRows(rows).constants.potOffset;
    expect(sd / (2e-3 * Math.hypot(0.2 / Math.sqrt(120), 0.1 / Math.sqrt(240)))).toBeCloseTo(1, 0.7);
  });

  test("is written to a sheet and read back, with the doubts", () => {
    const rows = sharing(pots(3), "clip", -0.02).map((row) => ({
      ...row,
      doubts: ["guessed-tilt", "wink-size"],
      potted: false,
    }));
    const [row] = readSheet(writeSheet(rows), "clip.csv").rows;
    expect(row).toMatchObject({ batch: "clip", doubts: ["guessed-tilt", "wink-size"], potted: false });
    expect(row.measured.speed.shared.scale / row.measured.speed.value).toBeCloseTo(-0.02, 4);
    expect(() => typedRows("speed_m_s,shared_errors", "1,scale: sped +1 m/s")).toThrow(
      /line 2.*not a list of shared errors/,
    );
  });
});

test("rows that hold only a launch say nothing of the flight model", () => {
  expect(fitRows(pots(10), { compareModels: true }).modelComparison).toBeNull();
});

describe("doubts", () => {
  const forced = typedRows(
    "tilt,force_N,speed_m_s,spin_rad_s,load_N,depth_mm",
    "pot,5,1,60,,",
    "pot,7.4,1.5,95,,",
    "pot,10.3,2,120,,",
    ",,,,20,0.8",
  );
  const doubting = (doubt) =>
    fitRows(forced.map((row) => (row.kind === "shot" ? { ...row, doubts: [doubt] } : row)));
  const labels = ({ constants }) =>
    ["potOffset", "energyReturn", "feltStiffness"].map((name) => constants[name].provenance);

  test("a guessed tilt keeps the offset from being calibrated, and nothing else", () => {
    const result = doubting("guessed-tilt");
    expect(labels(result)).toEqual(["qualified", "calibrated", "calibrated"]);
    expect(result.constants.potOffset.source).toMatch("resting on a tilt that was guessed");
    expect(warningsWith(result, "guessed-tilt")[0].rows).toHaveLength(3);
  });

  test.each(["assumed-unit", "wink-size", "unchecked-scale"])(
    "%s reaches all that the row informs",
    (doubt) => {
      const result = doubting(doubt);
      expect(labels(result)).toEqual(["qualified", "qualified", "calibrated"]);
      expect(warningsWith(result, doubt)).toHaveLength(1);
    },
  );

  test("a row that its track excluded is not said to be left out as asked", () => {
    const rows = pots(4).map((row, at) =>
      at === 0 ? { ...row, exclude: "Suspect track. Gravity is 5 m/s²." } : row,
    );
    expect(warningsWith(fitRows(rows), "excluded").map(({ message }) => message)).toEqual([
      "1 row left out because the track was suspect: line 2. Gravity is 5 m/s².",
    ]);
  });
});
