import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { GRAVITY } from "../../engine/constants.ts";
import { winkOf } from "../../engine/wink.ts";
import { EXAMPLE_ENGINE, exampleResult, exampleShot, GYRATION } from "../../workbench/dev/example-result.ts";
import { thinned } from "../drawing/marks.ts";
import { equalScales, rimAt } from "../drawing/side-view.ts";
import { attitudeCurveFigure, sheetShots } from "./attitude/curve.ts";
import { forcesFigure } from "./attitude/forces.ts";
import { attitudeMapFigure } from "./attitude/map.ts";
import { describeAttitude } from "./attitude/descriptions.ts";
import { correlationsFigure } from "./correlations.ts";
import { dropFigure, pressFigure, slideFigure } from "./felt.ts";
import { flightPageCount, flightsFigure } from "./flights.ts";
import { residualsFigure } from "./residuals.ts";
import { rotationLawFigure } from "./rotation-law.ts";
import { DEGREE } from "../../engine/units.ts";
import { loneShot } from "../../engine/play.ts";
import { leanOf } from "../../engine/pose.ts";
import { figureCsv, standaloneSvg } from "../download.ts";
import { strobeFigure } from "./attitude/strobe.ts";

/** Degrees turned per mm of x/cos α by a large wink, pot-style. */
const POT_SLOPE = 2.3e-3 / GYRATION / DEGREE / 1000;
const POT = { size: "large", tilt: 1, angle: 60 * DEGREE, force: 8 } as const;
const result = exampleResult();
const rowsOf = (figure, series) => figure.table().rows.filter(([name]) => name.startsWith(series));

test("a shot is placed at x/cos α, with the errors of its range and its angle combined", () => {
  const rows = [exampleShot("a", { tilt: 1, speed: 1.5, elevation: 60 })];
  const [[, , , path, pathSd, rotation]] = rowsOf(rotationLawFigure({ ...result, rows }), "Pot-style");
  expect(path).toBeCloseTo((1000 * 1.5 ** 2 * Math.sqrt(3)) / GRAVITY, 6);
  expect(pathSd).toBeCloseTo(Math.hypot(2 / 0.5, path * Math.sqrt(3) * DEGREE), 6);
  expect(rotation).toBeCloseTo(POT_SLOPE * path, 6);
});

test("a shot with a speed and a spin but no rotation falls on the same line", () => {
  const shot = exampleShot("a", { tilt: 1, speed: 1.5, elevation: 60 });
  const measured = { speed: { value: 1.5, sd: 0.1 }, spin: { value: shot.launch.spin, sd: 2 } };
  const rows = [{ ...shot, row: { ...shot.row, measured } }];
  const [[, , , path, , rotation]] = rowsOf(rotationLawFigure({ ...result, rows }), "Pot-style");
  expect(rotation).toBeCloseTo(POT_SLOPE * path, 6);
});

test("an excluded shot is not drawn", () => {
  const rows = result.rows.map((row) => (row.row.id === "odd" ? { ...row, use: "excluded" } : row));
  expect(rowsOf(rotationLawFigure({ ...result, rows }), "Pot-style").map(([, id]) => id)).toEqual([
    "near",
    "far",
  ]);
});

test("the fitted line has slope ℓ/k², and its band is the offset's interval", () => {
  const [, , , x, , y, , low, high] = rowsOf(rotationLawFigure(result), "The line, tilt 1").at(-1);
  expect(y / x).toBeCloseTo(POT_SLOPE, 9);
  expect(low / y).toBeCloseTo(0.9, 9);
  expect(high / y).toBeCloseTo(1.1, 9);
});

test("the attitude curve marks flat landings at nπ·k²·cos α/ℓ, and moves a shot at another angle on to its line", () => {
  const rows = [exampleShot("a", { tilt: 1, speed: 1.2, elevation: 40 })];
  const figure = attitudeCurveFigure(result, POT, sheetShots({ ...result, rows }, "large"));
  const flats = rowsOf(figure, "Lands flat");
  expect(flats.length).toBeGreaterThan(5);
  for (const [, , , x, , turned] of flats) expect(x).toBeCloseTo((turned * 0.5) / POT_SLOPE, 4);
  expect(flats.map(([, , , , , turned]) => turned % 180)).toEqual(flats.map(() => 0));
  const [[, , , x, , rotation]] = rowsOf(figure, "Pot-style");
  expect(rotation).toBeCloseTo((POT_SLOPE * x) / 0.5, 6);
});

test("a harder shot passes each distance at the same attitude", () => {
  const rows = forcesFigure(result, POT)
    .table()
    .rows.filter((row) => row.at(-1) === "Wink");
  expect(new Set(rows.map(([force]) => force)).size).toBe(3);
  for (const [, distance, , rotation] of rows) expect(rotation).toBeCloseTo((POT_SLOPE * distance) / 0.5, 6);
});

describe("the map", () => {
  const marked = { tilt: 0.33, angle: 47 * DEGREE };
  const figure = attitudeMapFigure(result, { size: "large", distance: 0.1, marked });
  const rows = figure.table().rows.filter((row) => row.at(-1) === "First touch");

  test("holds c·x/cos α at every tilt and angle", () => {
    expect(rows.length).toBeGreaterThan(500);
    for (const [tilt, angle, , , , , byLaw] of rows) {
      const offset = 0.35e-3 + tilt * 1.95e-3;
      expect(byLaw * DEGREE).toBeCloseTo((offset * 0.1) / GYRATION / Math.cos(angle * DEGREE), 9);
    }
  });

  test("gives the lean at which the simulation first strikes the mat", () => {
    for (const [tilt, angle, , lean, , , , force] of rows.filter((_, index) => index % 50 === 0)) {
      const stroke = { tilt, force, angle: angle * DEGREE };
      const { events, trajectory } = loneShot(EXAMPLE_ENGINE, "large", stroke, { record: true }).outcome;
      const { time } = events.find(({ kind }) => kind === "impact");
      expect(Math.abs(leanOf(trajectory.poseAt(0, time + 1e-9)) / DEGREE - lean)).toBeLessThan(2);
    }
  });

  test("is downloaded with its distance, its wink, its mark and its limit", () => {
    const csv = figureCsv(figure);
    expect(csv).toMatch(/^0\.33,47,.*,100,large,Your tilt and angle,/m);
    expect(csv).toMatch(/,100,large,Limit of prediction,/);
    const drawn = standaloneSvg(figure, parseHTML("<html></html>").document);
    expect(drawn).toMatch(/<text[^>]*>Landing attitude at 100 mm</);
    expect(drawn).toMatch(/<text[^>]*>How a large wink is turned/);
  });
});

test("a flight is a parabola that ends at its landing height", () => {
  const rows = [exampleShot("a", { tilt: 1, speed: 1.4, elevation: 60 }, { landingHeight: 0.038 })];
  const flashes = flightsFigure({ ...result, rows })
    .table()
    .rows.filter(([, time]) => time !== null);
  for (const [, time, distance, height] of flashes) {
    expect(distance).toBeCloseTo(700 * time, 6);
    expect(height).toBeCloseTo(700 * Math.sqrt(3) * time - 500 * GRAVITY * time ** 2, 6);
  }
  expect(flashes.at(-1)[3]).toBeCloseTo(38, 6);
});

test("the pages of flights show every shot once", () => {
  const rows = Array.from({ length: 30 }, (_, index) =>
    exampleShot(`S${index}`, { tilt: 1, speed: 1, elevation: 50 }),
  );
  const data = { ...result, rows };
  const pages = Array.from({ length: flightPageCount(data) }, (_, page) => flightsFigure(data, page));
  expect(pages.flatMap((page) => [...new Set(page.table().rows.map(([id]) => id))])).toEqual(
    rows.map(({ row }) => row.id),
  );
});

test.each([
  [900, 40],
  [30, 300],
])("a view %d mm wide and %d mm high has equal scales and shows it all", (right, top) => {
  const { options: view } = equalScales({ left: 0, right, bottom: 0, top }, 500, 300);
  const across = (500 - view.marginLeft - view.marginRight) / view.x.domain[1];
  expect((view.height - view.marginTop - view.marginBottom) / view.y.domain[1]).toBeCloseTo(across, 9);
  expect(view.x.domain[1]).toBeGreaterThan(right - 1e-9);
  expect(view.y.domain[1]).toBeGreaterThan(top - 1e-9);
});

test("a forward tumble takes the leading rim down first", () => {
  const [x, y] = rimAt(winkOf(EXAMPLE_ENGINE, "large"), { distance: 0, height: 0, rotation: 30 * DEGREE });
  expect([x, y]).toEqual([expect.closeTo(11 * Math.cos(30 * DEGREE)), expect.closeTo(-5.5)]);
  expect([10, 45, 95, 135, 365].map((turned) => describeAttitude(turned * DEGREE))).toEqual([
    "flat",
    "nose first",
    "on edge",
    "tail first",
    "flat",
  ]);
});

test("backspin takes the leading rim up first, so the same turn lands tail first", () => {
  const [forward, backward] = [false, true].map(
    (backspin) => strobeFigure(result, { ...POT, backspin }).table().rows,
  );
  expect(backward.map(([, , , rotation]) => rotation + 0)).toEqual(
    forward.map(([, , , rotation]) => 0 - rotation),
  );
  expect([-45, -135].map((turned) => describeAttitude(turned * DEGREE))).toEqual([
    "tail first",
    "nose first",
  ]);
});

test.each([25, 40, 55, 70])(
  "no wink of a strobe at %d° is drawn in the mat, and the last is on it",
  (angle) => {
    const { rows } = strobeFigure(result, { ...POT, angle: angle * DEGREE }).table();
    const lowest = rows.map(
      ([, , height, , lean]) => height + 0.75 - 11 * Math.sin(lean * DEGREE) - 0.75 * Math.cos(lean * DEGREE),
    );
    expect(Math.min(...lowest)).toBeGreaterThan(-0.2);
    expect(lowest.at(-1)).toBeCloseTo(0, 1);
  },
);

test.each([
  ["press", pressFigure, (load) => (1000 * load) / (90e6 * Math.PI * 0.011 ** 2)],
  ["drop", dropFigure, (height) => 0.38 ** 2 * height],
  ["slide", slideFigure, (speed) => (1000 * speed ** 2) / (2 * 0.42 * GRAVITY)],
])("the engine's %s curve is within 1%% of its closed form, inside its band", (_, make, closedForm) => {
  for (const [, , , x, , y, , low, high] of rowsOf(make(result), "Engine").slice(3)) {
    expect(Math.abs(y / closedForm(x) - 1)).toBeLessThan(0.01);
    expect(low).toBeLessThan(y);
    expect(high).toBeGreaterThan(y);
  }
});

test("a press on a disc half as wide counts as four times the load", () => {
  const press = result.rows.find(({ row }) => row.kind === "press");
  const measured = {
    load: { value: 2, sd: 0.1 },
    depth: { value: 2e-4, sd: 1e-5 },
    diameter: { value: 0.011, sd: 1e-4 },
  };
  const [[, , , load]] = rowsOf(
    pressFigure({ ...result, rows: [{ ...press, row: { ...press.row, measured } }] }),
    "Rows",
  );
  expect(load).toBeCloseTo(8, 9);
});

test("a correlation is a covariance over both sds", () => {
  expect(correlationsFigure(result).table().rows).toContainEqual([
    "Energy return",
    "Felt stiffness",
    expect.closeTo(0.9, 9),
  ]);
});

test("a residual is the leave-one-out error in its own sds, and a huge one is said to be at the edge", () => {
  const shot = exampleShot("a", { tilt: 1, speed: 1, elevation: 50 });
  const figure = residualsFigure({
    ...result,
    rows: [{ ...shot, readings: [{ ...shot.readings[0], leaveOneOut: { error: 6, sd: 0.2 } }] }],
  });
  expect(figure.table().rows[0].at(-1)).toBeCloseTo(30, 9);
  expect(figure.draw({ document: parseHTML("<html></html>").document, width: 900 }).textContent).toContain(
    "beyond 8 sd",
  );
});

test("a sample of a sheet that alternates pots and squops holds both", () => {
  const sample = thinned(
    Array.from({ length: 1200 }, (_, index) => index),
    300,
  );
  expect(new Set(sample).size).toBe(300);
  expect(sample.filter((index) => index % 2 === 0).length / 300).toBeCloseTo(0.5, 1);
});
