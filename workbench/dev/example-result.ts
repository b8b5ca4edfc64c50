/** A fit's result made up by algebra, so that tests of figures do not change when the fit is refined. */
import type { FitResult, FittedConstant, FittedRow, Reading } from "../../calibration/fit/result.ts";
import type { Quantity, Row } from "../../calibration/sheet/row.ts";
import {
  FITTED_NAMES,
  isInUse,
  FITTED_SPECS,
  GRAVITY,
  PRIOR_CONSTANTS,
  type FittedName,
} from "../../engine/constants.ts";
import { TRUTHS } from "./known-answers.ts";
import { DEGREE } from "../../engine/units.ts";

/** k² of a large wink, in m². */
export const GYRATION = 0.011 ** 2 / 4 + 0.0015 ** 2 / 12;
export const EXAMPLE_ENGINE = { ...PRIOR_CONSTANTS, ...TRUTHS, squopScatter: 0.03e-3, potScatter: 0.1e-3 };

type Truths = Partial<Record<Quantity, readonly [value: number, sd: number]>>;

/** Each reading misses its truth by `misses` sds, alternately up and down. */
function exampleRow(row: Pick<Row, "id" | "kind"> & Partial<Row>, truths: Truths, misses: number): FittedRow {
  const readings = Object.entries(truths).map(([quantity, [predicted, sd]], index): Reading => {
    const residual = index % 2 === 0 ? misses : -misses;
    return {
      quantity: quantity as Quantity,
      measured: predicted + residual * sd,
      sd,
      predicted,
      residual,
      leaveOneOut: null,
    };
  });
  const measured = Object.fromEntries(
    readings.map(({ quantity, measured: value, sd }) => [quantity, { value, sd }]),
  );
  const defaults = {
    file: "example.csv",
    line: 2,
    wink: "large",
    landingHeight: 0,
    provenance: "measured",
  } as const;
  return {
    row: { ...defaults, measured, ...row },
    use: "fitted",
    launch: null,
    readings,
    weight: 1,
    outlier: Math.abs(misses) > 4,
  };
}

/** A large wink's shot in vacuum. The elevation is in degrees. */
export function exampleShot(
  id: string,
  shot: { tilt: 0 | 1; speed: number; elevation: number; misses?: number },
  row: Partial<Row> = {},
): FittedRow {
  const { tilt, speed, misses = 0 } = shot;
  const elevation = shot.elevation * DEGREE;
  const offset = tilt === 1 ? TRUTHS.potOffset : TRUTHS.squopOffset;
  const [spin, upward] = [(speed * offset) / GYRATION, speed * Math.sin(elevation)];
  const time = (upward + Math.sqrt(upward ** 2 - 2 * GRAVITY * (row.landingHeight ?? 0))) / GRAVITY;
  const truths: Truths = {
    rotation: [spin * time, 30 * DEGREE],
    elevation: [elevation, DEGREE],
    range: [speed * Math.cos(elevation) * time, 0.002],
    apex: [upward ** 2 / (2 * GRAVITY), 0.002],
  };
  return {
    ...exampleRow({ id, kind: "shot", tilt, ...row }, truths, misses),
    launch: { speed, elevation, spin, offset },
  };
}

const sunk = (load: number): number => load / (TRUTHS.feltStiffness * Math.PI * 0.011 ** 2);

const ROWS = [
  exampleShot("near", { tilt: 1, speed: 1.1, elevation: 70, misses: 0.6 }, { landingHeight: 0.038 }),
  exampleShot("far", { tilt: 1, speed: 1.3, elevation: 55, misses: -1.1 }, { provenance: "reconstructed" }),
  exampleShot("odd", { tilt: 1, speed: 1.2, elevation: 45, misses: 5 }),
  exampleShot("squop", { tilt: 0, speed: 0.9, elevation: 40, misses: 0.3 }),
  ...[5, 12].map((load) =>
    exampleRow({ id: `press-${load}`, kind: "press" }, { load: [load, 0.1], depth: [sunk(load), 3e-5] }, 0.8),
  ),
  ...[0.1, 0.3].map((height) =>
    exampleRow(
      { id: `drop-${1000 * height}`, kind: "drop" },
      { dropHeight: [height, 0.002], reboundHeight: [TRUTHS.matRestitution ** 2 * height, 0.002] },
      -0.5,
    ),
  ),
  exampleRow(
    { id: "slide", kind: "slide" },
    { speed: [1, 0.03], slideDistance: [1 / (2 * TRUTHS.matFriction * GRAVITY), 0.005] },
    0.4,
  ),
  exampleRow({ id: "slip", kind: "slide" }, { slipAngle: [Math.atan(TRUTHS.matFriction), DEGREE] }, 1.2),
];

/** Every constant is known to 5%. */
function exampleConstant(name: FittedName): FittedConstant {
  const value = EXAMPLE_ENGINE[name];
  return {
    value,
    sd: 0.05 * value,
    interval95: [0.9 * value, 1.1 * value],
    intervalEnds: ["closed", "closed"],
    unit: FITTED_SPECS[name].unit,
    status: "determined",
    provenance: "calibrated",
    origin: "rows",
    source: "An example.",
    explanation: "The rows determine it.",
  };
}

export function exampleResult(changes: Partial<FitResult> = {}): FitResult {
  const names = ["squopOffset", "potOffset", "feltStiffness", "energyReturn"] as const;
  const correlations = [
    [1, 0, 0, 0],
    [0, 1, -0.3, 0],
    [0, -0.3, 1, 0.9],
    [0, 0, 0.9, 1],
  ];
  const sds = names.map((name) => exampleConstant(name).sd);
  return {
    converged: true,
    model: "vacuum",
    robust: false,
    chiSquare: 9.5,
    degreesOfFreedom: 8,
    names: FITTED_NAMES.filter((name) => isInUse(name, { model: "vacuum" })),
    constants: Object.fromEntries(
      FITTED_NAMES.map((name) => [name, exampleConstant(name)]),
    ) as FitResult["constants"],
    engine: EXAMPLE_ENGINE,
    covariance: {
      names,
      matrix: correlations.map((line, row) =>
        line.map((share, column) => share * (sds[row] ?? 0) * (sds[column] ?? 0)),
      ),
    },
    combinations: [],
    widening: { shot: 1, drop: 1, press: 1, slide: 1, tally: 1, stop: 1 },
    rows: ROWS,
    outliers: [
      {
        id: "odd",
        quantity: "rotation",
        cause: "unknown",
        suggested: null,
        message: "odd is far from the rest.",
      },
    ],
    predictionErrors: [
      { kind: "shot", quantity: "range", count: 4, rms: 0.003, expectedRms: 0.004 },
      { kind: "shot", quantity: "rotation", count: 4, rms: 1.2, expectedRms: 0.6 },
    ],
    advice: [
      {
        code: "drop",
        action: "Drop a wink five times",
        constant: "matRestitution",
        sdNow: 0.03,
        sdAfter: 0.01,
        message: "Drop a wink from 20 cm five times: restitution ±0.03 becomes ±0.01.",
        rows: [],
      },
    ],
    modelComparison: null,
    restsOnReconstructed: true,
    sheets: [{ file: "example.csv", sha256: "0".repeat(64), rows: ROWS.length }],
    warnings: [],
    ...changes,
  };
}
