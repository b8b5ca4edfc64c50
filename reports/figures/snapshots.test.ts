import { parseHTML } from "linkedom";
import { describe, expect, test, vi } from "vitest";
import { EXAMPLE_ENGINE, exampleResult, exampleShot } from "../../workbench/dev/example-result.ts";
import { figureCsv, standaloneSvg } from "../download.ts";
import { airFigure } from "./attitude/air.ts";
import { attitudeCurveFigure, sheetShots } from "./attitude/curve.ts";
import { forcesFigure } from "./attitude/forces.ts";
import { attitudeMapFigure } from "./attitude/map.ts";
import { strobeFigure } from "./attitude/strobe.ts";
import { correlationsFigure } from "./correlations.ts";
import { adviceFigure } from "./diagnostics/advice.ts";
import { bootstrapFigure } from "./diagnostics/bootstrap.ts";
import { comparisonFigure } from "./diagnostics/comparison.ts";
import { contoursFigure } from "./diagnostics/contours.ts";
import { leaveOneOutFigure } from "./diagnostics/leave-one-out.ts";
import { profilesFigure } from "./diagnostics/profiles.ts";
import { dropFigure, pressFigure, slideFigure, slipFigure } from "./felt.ts";
import { flightsFigure } from "./flights.ts";
import { residualsFigure } from "./residuals.ts";
import { rotationLawFigure } from "./rotation-law.ts";

// Closed forms, so that a finer contact step does not move a pixel here. numbers.test.ts uses the real engine.
vi.mock("../../engine/felt-trials.ts", () => ({
  sinkDepth: ({ feltStiffness }, { radius }, load) => load / (feltStiffness * Math.PI * radius ** 2),
  reboundHeight: ({ matRestitution }, _, height) => matRestitution ** 2 * height,
  slideDistance: ({ matFriction }, _, speed) => speed ** 2 / (2 * matFriction * 9.80665),
  slipAngle: ({ matFriction }) => Math.atan(matFriction),
}));

const { document } = parseHTML("<!doctype html><html></html>");
const SHOT = { size: "large", tilt: 0.5, angle: Math.PI / 4, force: 8 } as const;
const steps = (count) => Array.from({ length: count + 1 }, (_, index) => index / count);

const PROFILES = [
  {
    name: "potOffset",
    interval95: [2.1e-3, 2.5e-3],
    intervalEnds: ["closed", "closed"],
    threshold: 4,
    curve: steps(12).map((share) => ({ value: 2e-3 + 0.6e-3 * share, deltaChiSquare: (6 * share - 3) ** 2 })),
  },
  {
    name: "feltStiffness",
    interval95: [50e6, 500e6],
    intervalEnds: ["closed", "open"],
    threshold: 4,
    curve: steps(23).map((share) => ({
      value: 40e6 + 460e6 * share,
      deltaChiSquare: 4 * (50 / (40 + 460 * share)) ** 4,
    })),
  },
];

const ellipse = (size) =>
  steps(24).map((share) => [
    90e6 + 4.5e6 * size * Math.cos(2 * Math.PI * share),
    0.55 + 0.03 * size * Math.cos(2 * Math.PI * share + 0.45),
  ]);
const CONTOUR = {
  names: ["feltStiffness", "energyReturn"],
  best: [90e6, 0.55],
  levels: [
    { probability: 0.68, outline: ellipse(1.5) },
    { probability: 0.95, outline: ellipse(2.4) },
  ],
};

const values = steps(199).map((share) => 2.3e-3 + 0.25e-3 * Math.asin(2 * share - 1) * 0.637);
const BOOTSTRAP = {
  seed: 1,
  replicates: 200,
  failed: 0,
  constants: { potOffset: { sd: 1e-4, interval95: [2.11e-3, 2.49e-3], values } },
};

const DIFFERENCES = [
  {
    name: "matFriction",
    first: { value: 0.42, sd: 0.03 },
    second: { value: 0.62, sd: 0.04 },
    sigmas: 4,
    differs: true,
  },
  {
    name: "potOffset",
    first: { value: 2.3e-3, sd: 3e-4 },
    second: { value: 2e-3, sd: 4e-4 },
    sigmas: -0.6,
    differs: false,
  },
];

function figuresOf(result) {
  const second = { sheets: [{ file: "club.csv" }] };
  return [
    rotationLawFigure(result),
    flightsFigure(result),
    residualsFigure(result),
    correlationsFigure(result),
    ...[pressFigure, dropFigure, slideFigure, slipFigure].flatMap((make) => make(result) ?? []),
    strobeFigure(result, SHOT),
    attitudeCurveFigure(result, SHOT, sheetShots(result, "large")),
    attitudeMapFigure(result, { size: "large", distance: 0.08, marked: SHOT }),
    forcesFigure(result, SHOT),
    airFigure(result, SHOT),
    profilesFigure(PROFILES),
    contoursFigure([CONTOUR]),
    bootstrapFigure(result, BOOTSTRAP, PROFILES),
    leaveOneOutFigure(result),
    adviceFigure(result),
    comparisonFigure({ first: result, second, differences: DIFFERENCES, message: "The mats differ." }),
  ];
}

test.each(figuresOf(exampleResult()))("$name is drawn as its snapshot shows", async (figure) => {
  await expect(standaloneSvg(figure, document)).toMatchFileSnapshot(`__snapshots__/${figure.name}.svg`);
});

test("the rotation law in air, on a phone, is drawn as its snapshot shows", async () => {
  const figure = rotationLawFigure(exampleResult({ engine: { ...EXAMPLE_ENGINE, model: "air" } }));
  await expect(standaloneSvg(figure, document, 320)).toMatchFileSnapshot(
    "__snapshots__/rotation-law-air-phone.svg",
  );
});

const manyShots = steps(9999).map((share, index) =>
  exampleShot(`S${index}`, {
    tilt: index % 3 === 0 ? 0 : 1,
    speed: 1 + share,
    elevation: 30 + (index % 41),
    misses: index === 7777 ? 6 : Math.sin(index),
  }),
);

describe.each([
  ["no rows", { rows: [], advice: [], predictionErrors: [], covariance: { names: [], matrix: [] } }],
  ["one shot", { rows: manyShots.slice(1, 2) }],
  ["a shot straight up", { rows: [exampleShot("up", { tilt: 1, speed: 1, elevation: 90 })] }],
  [
    "no offset",
    { engine: { ...EXAMPLE_ENGINE, squopOffset: 0, potOffset: 0, squopScatter: 0, potScatter: 0 } },
  ],
  [
    "the wildest constants, in air",
    {
      engine: {
        ...EXAMPLE_ENGINE,
        squopOffset: 4e-3,
        feltStiffness: 10e6,
        energyReturn: 1,
        dragCoefficient: 2,
        model: "air",
      },
    },
  ],
  ["10,000 shots", { rows: manyShots }],
])("with %s", (_, changes) => {
  test("every figure is small, described and free of NaN, and its table is square", () => {
    for (const figure of figuresOf(exampleResult(changes))) {
      const svg = standaloneSvg(figure, document, 320);
      expect(svg, figure.name).not.toMatch(/NaN|Infinity|undefined|var\(|currentColor/);
      expect(svg, figure.name).toMatch(/<svg aria-label="[^"]+".* role="img"/);
      expect(svg.length, figure.name).toBeLessThan(200_000);
      const { columns, rows } = figure.table();
      const sound = (row) =>
        row.length === columns.length &&
        row.every((cell) => typeof cell !== "number" || Number.isFinite(cell));
      expect(rows.every(sound), figure.name).toBe(true);
    }
  });
});

test("a thinned figure says so and keeps the outlier, and its table keeps every shot", () => {
  const figure = rotationLawFigure(exampleResult({ rows: manyShots }));
  const svg = standaloneSvg(figure, document);
  expect(svg).toContain("300 of the 10,000 shots");
  expect(svg).toContain(">S7777<");
  expect(figure.table().rows.filter(([, id]) => id !== null)).toHaveLength(10_000);
});

test("an id stays text in a downloaded SVG and CSV", () => {
  const rows = ["<b>a&b</b>\u0007", "=1+1"].map((id) =>
    exampleShot(id, { tilt: 1, speed: 1, elevation: 50 }),
  );
  const figure = rotationLawFigure(exampleResult({ rows }));
  expect(standaloneSvg(figure, document)).toContain(">&lt;b&gt;a&amp;b&lt;/b&gt;\uFFFD<");
  expect(figureCsv(figure)).toContain(",'=1+1,");
});
