import { describe, expect, test } from "vitest";
import { fixtureSheet, madeRows, relativeError } from "../../workbench/dev/fitting.ts";
import { nodePool } from "../../workbench/pool/node.ts";
import { fitSheets } from "../fit/fit.ts";
import { priorProfile } from "../profile/profile.ts";
import { sheetOfRows } from "../synth/synth.ts";
import { bootstrapBatch, bootstrapBatches, summariseBootstrap } from "./bootstrap.ts";
import { contour } from "./contour.ts";
import { profileInterval } from "./profile-interval.ts";

const requestFor = (sheet, options) => ({ sheets: [sheet], profile: priorProfile(), options });
const club = requestFor(fixtureSheet("club-night"));

test("a contour of the hand is refused, with the reason", () => {
  expect(() => contour({ ...club, names: ["forceScatter", "potOffset"] })).toThrow(/hand is fitted apart/);
});
const forces = requestFor(fixtureSheet("forces-no-press"));
const fit = fitSheets(club.sheets, club.profile, { compareModels: false });

describe("profile intervals", () => {
  test.each(["potOffset", "energyReturn", "matRestitution", "potScatter"])(
    "for a well measured %s it is the fit's own",
    (name) => {
      const { interval95, intervalEnds, curve } = profileInterval({ ...club, name });
      const { interval95: own, sd } = fit.constants[name];
      expect(intervalEnds).toEqual(["closed", "closed"]);
      for (const end of [0, 1]) expect(Math.abs(interval95[end] - own[end])).toBeLessThan(0.25 * sd);
      expect(curve.map(({ value }) => value)).toEqual(
        curve.map(({ value }) => value).toSorted((a, b) => a - b),
      );
    },
  );

  test("a constant that no row touches is open at both ends", () => {
    expect(profileInterval({ ...forces, name: "matFriction" })).toMatchObject({
      interval95: [0.1, 1.2],
      intervalEnds: ["open", "open"],
    });
  });

  test("forces alone cap the stiffness, since the felt cannot return more than it stored", () => {
    const { interval95, intervalEnds } = profileInterval({ ...forces, name: "feltStiffness" });
    const [{ value, sd }] = fitSheets(forces.sheets, forces.profile).combinations;
    expect(intervalEnds).toEqual(["open", "closed"]);
    expect(relativeError(interval95[1], 1 / (value - 1.96 * sd))).toBeLessThan(0.005);
  });

  test("an offset of zero has a one-sided interval", () => {
    const request = requestFor(sheetOfRows(madeRows({ shots: 12, noise: 0, truths: { squopOffset: 0 } })));
    expect(profileInterval({ ...request, name: "squopOffset" })).toMatchObject({
      interval95: { 0: 0 },
      intervalEnds: ["bound", "closed"],
    });
  });
});

describe("contours", () => {
  test("where the fit is nearly linear, the 95% outline lies 2.45 sds out by the covariance", () => {
    const names = ["feltStiffness", "energyReturn"];
    const { best, levels } = contour({ ...club, names });
    const [x, y] = names.map((name) => fit.covariance.names.indexOf(name));
    const [xx, xy, yy] = [
      fit.covariance.matrix[x][x],
      fit.covariance.matrix[x][y],
      fit.covariance.matrix[y][y],
    ];
    for (const point of levels[1].outline) {
      const [dx, dy] = point.map((value, axis) => best[axis] * Math.log(value / best[axis]));
      expect(
        relativeError(
          Math.sqrt((yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / (xx * yy - xy * xy)),
          2.448,
        ),
      ).toBeLessThan(0.06);
    }
  });

  test("with no press it is a long ridge along the measured ratio, cut off at a full return", () => {
    const { best, levels } = contour({ ...forces, names: ["feltStiffness", "energyReturn"] });
    const returns = levels[1].outline.map(([, value]) => value);
    for (const [stiffness, value] of levels[1].outline)
      expect(relativeError(value / stiffness, best[1] / best[0])).toBeLessThan(0.07);
    expect(Math.min(...returns)).toBeLessThan(0.15);
    expect(Math.max(...returns)).toBe(1);
  });
});

describe("the bootstrap", () => {
  const run = (request, seed, count) =>
    summariseBootstrap(seed, bootstrapBatch({ ...request, seed, from: 0, to: count }));

  test("agrees with the fit's sds on honest rows", () => {
    const { constants, failed } = run(club, 1, 150);
    expect(failed).toBe(0);
    for (const name of ["squopOffset", "potOffset"])
      expect(relativeError(constants[name].sd, fit.constants[name].sd)).toBeLessThan(0.2);
  });

  test("shows the errors of a lone row and of a ruler, and leaves out what is undetermined", () => {
    const request = requestFor(sheetOfRows(madeRows({ shots: 2, presses: 40, forces: false })), {
      rulerError: 0.05,
    });
    const { constants } = run(request, 1, 150);
    const own = fitSheets(request.sheets, request.profile, request.options).constants;
    expect(Object.keys(constants)).toEqual(["squopOffset", "potOffset", "feltStiffness"]);
    for (const name of Object.keys(constants))
      expect(relativeError(constants[name].sd, own[name].sd)).toBeLessThan(0.25);
  });

  test("depends on its seed, and not on the number of workers", async () => {
    const request = requestFor(sheetOfRows(madeRows({ shots: 8, drops: 5 })));
    const pool = nodePool("fit", 2);
    try {
      const shared = await pool.map("bootstrapBatch", bootstrapBatches(request, 7, 60));
      expect(summariseBootstrap(7, shared.flat())).toEqual(run(request, 7, 60));
    } finally {
      pool.close();
    }
    expect(run(request, 8, 20).constants).not.toEqual(run(request, 7, 20).constants);
  });
});
