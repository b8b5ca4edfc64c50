import { describe, expect, test } from "vitest";
import { FITTED_SPECS, PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { LINEAR_IN_TILT } from "../../engine/laws/launch.ts";
import { loneShot } from "../../engine/play.ts";
import { seededRandom } from "../../engine/random.ts";
import { fitRows, madeRows, typedRows } from "../../workbench/dev/fitting.ts";
import { priorProfile } from "../profile/profile.ts";
import { updateProfile } from "../profile/update.ts";

/** k² of a large wink, in m². */
const GYRATION = 0.011 ** 2 / 4 + 0.0015 ** 2 / 12;

describe("a launch law that is quadratic in tilt", () => {
  const offsetOf = ({ squopOffset, potOffset, bow }, tilt) =>
    squopOffset + (potOffset - squopOffset) * tilt ** 2 + 4 * bow * tilt * (1 - tilt);
  const bow = {
    ...FITTED_SPECS.squopOffset,
    title: "Bow",
    value: 0,
    bounds: [-3e-3, 3e-3],
    expected: undefined,
  };
  const launchLaw = { ...LINEAR_IN_TILT, constants: { ...LINEAR_IN_TILT.constants, bow }, offset: offsetOf };
  const truths = { squopOffset: 0.4e-3, potOffset: 2.4e-3, bow: 0.3e-3 };

  function shots(seed) {
    const random = seededRandom("quadratic", seed);
    const lines = Array.from({ length: 24 }, (_, index) => {
      const tilt = [0.15, 0.4, 0.65, 0.9][index % 4];
      const speed = random.uniform(1, 2);
      const offset = random.normal(offsetOf(truths, tilt), 0.04e-3 + 0.2e-3 * tilt);
      return `${tilt},${random.normal(speed, 0.02)} ± 0.02,${random.normal((speed * offset) / GYRATION, 1)} ± 1`;
    });
    return typedRows("tilt,speed_m_s,spin_rad_s", ...lines);
  }

  test("has intervals that hold the truth 95% of the time, and sds that match the spread", () => {
    const fits = Array.from(
      { length: 250 },
      (_, seed) => fitRows(shots(seed), { laws: { launchLaw } }).constants,
    );
    for (const [name, truth] of Object.entries(truths)) {
      const held = fits.filter((fit) => fit[name].interval95[0] <= truth && truth <= fit[name].interval95[1]);
      expect(held.length / fits.length, name).toBeGreaterThanOrEqual(0.92);
      expect(held.length / fits.length, name).toBeLessThanOrEqual(0.98);
      const rms =
        Math.hypot(...fits.map((fit) => (fit[name].value - truth) / fit[name].sd)) / Math.sqrt(fits.length);
      expect(Math.abs(rms - 1), name).toBeLessThan(0.15);
    }
  });

  test("is the law that the engine then plays by, and is kept out of profiles", () => {
    const result = fitRows(shots(1), { laws: { launchLaw } });
    const { speed, spin } = loneShot(result.engine, "large", { force: 5, tilt: 0.5, angle: 1 });
    expect((GYRATION * spin) / speed).toBeCloseTo(offsetOf(result.engine, 0.5), 12);
    expect(result.names).toContain("bow");
    expect(() => updateProfile(priorProfile(), result)).toThrow("built-in laws only");
  });
});

test("a felt law with a constant of its own is fitted to presses and to forces", () => {
  // Linear felt under a nap that gives way for nothing, with a launch speed that goes as the root of the force.
  const spring = (constants, { radius }) => {
    const stiffness = constants.feltStiffness * Math.PI * radius ** 2;
    const squashed = (depth) => Math.max(depth - constants.nap, 0);
    return {
      stiffness,
      linearDepth: 0,
      force: (depth) => stiffness * squashed(depth),
      stiffening: () => 1,
      work: (depth) => (stiffness * squashed(depth) ** 2) / 2,
      depthUnder: (load) => constants.nap + load / stiffness,
    };
  };
  const { feltStiffness, energyReturn, squopOffset } = FITTED_SPECS;
  const feltLaw = {
    constants: { feltStiffness, energyReturn, nap: { ...squopOffset, title: "Nap" } },
    spring,
    launchSpeed: (constants, _, force) => constants.energyReturn * Math.sqrt(force),
    forceFor: (constants, _, speed) => (speed / constants.energyReturn) ** 2,
  };
  const rows = typedRows(
    "load_N,depth_m,force_N,speed_m_s",
    ...[2, 5, 10].map(
      (load) => `${load} ± 0.01,${0.1e-3 + load / (80e6 * Math.PI * 0.011 ** 2)} ± 0.000001,,`,
    ),
    ...[4, 9].map((force) => `,,${force} ± 0.01,${0.6 * Math.sqrt(force)} ± 0.001`),
  );
  const { constants } = fitRows(rows, { laws: { feltLaw } });
  expect(constants.nap.value / 0.1e-3).toBeCloseTo(1, 2);
  expect(constants.feltStiffness.value / 80e6).toBeCloseTo(1, 2);
  expect(constants.energyReturn.value).toBeCloseTo(0.6, 3);
});

test("a flight law takes the place of the model's, in the engine and in the fit", () => {
  const { dragCoefficient } = FITTED_SPECS;
  const flightLaw = {
    constants: { drag: { ...dragCoefficient, title: "Drag" } },
    dragPerMetre: ({ drag }) => drag,
  };
  // Straight up, quadratic drag gives an apex of ln(1 + bv²/g)/(2b).
  const apex = (speed) => Math.log(1 + (0.4 * speed ** 2) / 9.80665) / 0.8;
  const rows = typedRows(
    "speed_m_s,elevation_deg,apex_m",
    ...[2, 3].map((v) => `${v} ± 0.001,90 ± 0.01,${apex(v)} ± 0.0001`),
  );
  expect(fitRows(rows, { laws: { flightLaw } }).constants.drag.value).toBeCloseTo(0.4, 2);
  const shot = loneShot({ ...PRIOR_CONSTANTS, flightLaw, drag: 0.4 }, "large", {
    force: 9,
    tilt: 0,
    angle: Math.PI / 2,
  });
  expect(shot.apex).toBeCloseTo(apex(shot.speed), 5);
});

test.each(["vaccum", "Vacuum", ""])("the model %j is refused, by the fit and by the engine", (model) => {
  expect(() => fitRows(madeRows({ shots: 4 }), { model })).toThrow(
    /is not a flight model. Choose "vacuum" or "air"/,
  );
  const stroke = { force: 5, tilt: 1, angle: 1 };
  expect(() => loneShot({ ...PRIOR_CONSTANTS, model }, "large", stroke)).toThrow(/is not a flight model/);
});
