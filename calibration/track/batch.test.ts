import { readdirSync, readFileSync } from "node:fs";
import { mean, range } from "d3";
import { describe, expect, it } from "vitest";
import { PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { DEGREE } from "../../engine/units.ts";
import { fixturePath } from "../../workbench/dev/known-answers.ts";
import { dropMotion, film, flightMotion, slideMotion } from "../../workbench/dev/synthetic-track.ts";
import { fitSheets } from "../fit/fit.ts";
import { priorProfile } from "../profile/profile.ts";
import { readSheet } from "../sheet/read-sheet.ts";
import { writeSheet } from "../sheet/write-sheet.ts";
import { findFlights, measureTogether } from "./analyse.ts";
import { readTracks } from "./read-track.ts";
import { trackRows } from "./rows.ts";

const together = (tracks, settings = {}, constants = PRIOR_CONSTANTS, options = {}) =>
  measureTogether(
    tracks.map((track) => findFlights(track, settings, constants)),
    constants,
    options,
  ).flat();
const rimTrack = (name) =>
  readTracks(readFileSync(fixturePath(`faults/${name}`), "utf8"), name, { rim: true }).tracks[0];
const folder = (name) =>
  readdirSync(fixturePath(`faults/${name}`)).map((file) => rimTrack(`${name}/${file}`));
const fitted = (analyses, options = {}) =>
  fitSheets([readSheet(writeSheet(trackRows(analyses)), "tracks.csv")], priorProfile(), options);
const sdsFrom = ({ value, sd }, truth) => Math.abs(value - truth) / sd;
const codes = ({ warnings }) => warnings.map(({ code }) => code);

describe("from tracks, through a sheet, to the fit", () => {
  it("gives the offset and the drag of flights in air, to a profile that has none", () => {
    const analyses = together(folder("air-tracks"), { tilt: 1 });
    expect(analyses.filter(({ verdict }) => verdict !== "ok")).toEqual([]);
    expect(analyses[0].dragCoefficient.value).toBeCloseTo(1.1, 1);
    const result = fitted(analyses);
    expect(sdsFrom(result.constants.potOffset, 2e-3)).toBeLessThan(2);
    expect(result.constants.potOffset.provenance).toBe("calibrated");
    expect(JSON.stringify(result)).not.toContain("favours");
  });

  it("corrects a ruler that is 4.5% out, and adds a further ruler error when told of one", () => {
    const analyses = together(folder("ruler-tracks"), { tilt: 1 });
    expect(analyses[0].warnings.at(-1).message).toMatch(/gravity is 4\.5\d* ± .*% too high/);
    const { potOffset } = fitted(analyses).constants;
    expect(sdsFrom(potOffset, 2e-3)).toBeLessThan(2);
    const wider = fitted(analyses, { rulerError: 0.03 }).constants.potOffset;
    expect(wider.sd / Math.hypot(potOffset.sd, 0.03 * 2e-3)).toBeCloseTo(1, 1);
  });

  it("does not average a ruler's error away when each track is measured by itself", () => {
    const analyses = folder("ruler-tracks").flatMap((track) => together([track], { tilt: 1 }));
    expect(sdsFrom(fitted(analyses).constants.potOffset, 2e-3)).toBeLessThan(2);
  });

  it("calibrates nothing on a guessed tilt, and guesses it from the profile's offsets", () => {
    const tracks = folder("low-offset-tracks");
    const result = fitted(together(tracks));
    expect(codes(result)).toContain("guessed-tilt");
    for (const name of ["potOffset", "squopOffset"])
      expect(result.constants[name].provenance).not.toBe("calibrated");
    const known = together(tracks, {}, { ...PRIOR_CONSTANTS, potOffset: 1.1e-3 });
    expect(known.map(({ tilt }) => tilt)).toEqual(Array(10).fill(1));
  });

  it("suspects winks of another size, until their size is entered", () => {
    const tracks = folder("inch-wink");
    for (const analysis of together(tracks, { tilt: 1 })) {
      expect(analysis).toMatchObject({ verdict: "suspect", doubts: ["wink-size"] });
      expect(analysis.warnings[0].message).toMatch(/25\.\d mm apart.*enter its size/);
    }
    const entered = together(tracks, { tilt: 1 }, { ...PRIOR_CONSTANTS, largeDiameter: 0.0254 });
    expect(entered.map(({ verdict, doubts }) => [verdict, doubts])).toEqual(Array(4).fill(["ok", []]));
  });

  it("suspects centimetres from the rim's width where there is no frame rate", () => {
    const track = rimTrack("rim-frames-cm.csv");
    const [analysis] = together([track], { tilt: 1 });
    expect(analysis.verdict).toBe("suspect");
    const { settings } = analysis.warnings.find(({ code }) => code === "unit").cures[0];
    expect(settings).toEqual({ unit: "cm" });
    expect(fitted(together([track], { tilt: 1, ...settings })).constants.potOffset.value).toBeCloseTo(
      1.52e-3,
      4,
    );
  });
});

const AIR = { ...PRIOR_CONSTANTS, model: "air", dragCoefficient: 1.1 };
const launchFor = (seed) => ({
  speed: 1.3 + 0.25 * (seed % 6),
  elevation: (42 + 5 * (seed % 5)) * DEGREE,
  spin: 80,
});
const shots = (count, filming, first = 0) =>
  range(first, first + count).map((seed) => ({
    ...film(flightMotion(launchFor(seed), AIR), {
      fps: 120,
      after: 0.5,
      noise: 2e-4,
      rim: 0.011,
      seed,
      leftwards: seed % 2 === 0,
      ...filming(seed),
    }),
    file: `${seed}.csv`,
  }));

function expectLaunches(analyses) {
  for (const key of ["speed", "elevation", "spin"]) {
    const pulls = analyses.map((analysis, seed) => sdsFrom(analysis[key], launchFor(seed)[key]));
    expect(Math.sqrt(mean(pulls, (pull) => pull ** 2))).toBeLessThan(1.5);
  }
  analyses.forEach(({ speed }, seed) => expect(speed.value / launchFor(seed).speed).toBeCloseTo(1, 1.5));
}

describe("a batch", () => {
  it("takes out a camera's roll, and has one name whatever the order of its tracks", () => {
    const tracks = shots(6, () => ({ roll: 3 * DEGREE }));
    const analyses = together(tracks);
    expectLaunches(analyses);
    expect(new Set([...analyses, ...together(tracks.toReversed())].map(({ batch }) => batch)).size).toBe(1);
  });

  it("leaves the clock unchecked, which moves speed up as far as it moves spin down", () => {
    const [{ speed, spin, elevation }] = together(shots(3, () => ({})));
    expect(speed.shared.clock / speed.value).toBeCloseTo(0.001, 4);
    expect(spin.shared.clock / spin.value).toBeCloseTo(-0.001, 4);
    expect(elevation.shared.clock).toBeUndefined();
  });

  it("is two batches where two rulers plainly differ", () => {
    const analyses = together(shots(8, (seed) => ({ stretch: seed < 4 ? 0.97 : 1.04 })));
    expectLaunches(analyses);
    expect(new Set(analyses.map(({ batch }) => batch)).size).toBe(2);
  });

  it("lets each flight keep its own scale and roll where they scatter", () => {
    expectLaunches(
      together(shots(10, (seed) => ({ stretch: 0.975 + 0.005 * seed, roll: ((seed % 4) - 1.5) * DEGREE }))),
    );
  });

  it("corrects a ruler that is far out only if the wink's size agrees", () => {
    expectLaunches(together(shots(4, () => ({ stretch: 1.09 }))));
    const centres = together(shots(4, () => ({ stretch: 1.09, rim: undefined })));
    expect(centres.map(({ verdict }) => verdict)).toEqual(Array(4).fill("suspect"));
  });

  it("blames the clock where the wink's size confirms the ruler", () => {
    const analyses = together(shots(4, () => ({ ramp: (time) => 1.02 * time })));
    expectLaunches(analyses);
    expect(analyses[0].warnings.at(-1).message).toContain("check the frame rate");
  });

  it("widens its errors for a camera that is 8° from square, and gives no drag", () => {
    const [sin, cos] = [Math.sin(8 * DEGREE), Math.cos(8 * DEGREE)];
    const projected = ({ x, y }) => ({
      x: ((x - 0.3) * cos) / (1 + (x - 0.3) * sin),
      y: (y - 0.1) / (1 + (x - 0.3) * sin),
    });
    const analyses = together(
      shots(5, () => ({})).map((track) => ({
        ...track,
        points: track.points.map((point) => ({
          ...point,
          ...projected(point),
          otherEnd: projected(point.otherEnd),
        })),
      })),
    );
    analyses.forEach((analysis, seed) => {
      expect(sdsFrom(analysis.speed, launchFor(seed).speed)).toBeLessThan(2);
      expect(codes(analysis)).toContain("perspective");
      expect(analysis.dragCoefficient).toBeUndefined();
    });
  });

  it("is not made of two unrelated tracks whose gravities happen to be near", () => {
    const analyses = together(shots(2, (seed) => ({ stretch: 1 + 0.02 * seed })));
    expect(analyses.map(({ batch }) => batch)).toEqual(["unpooled", "unpooled"]);
  });

  it("lends its scale to a slide, and its air to a drop", () => {
    const filming = { fps: 120, after: 0.55, noise: 1e-4, rim: 0.011, stretch: 1.04 };
    const others = [film(slideMotion(1, 0.4), filming), film(dropMotion(0.3, 0.45, AIR), filming)];
    const [slide, drop] = together([...others, ...shots(4, () => ({ stretch: 1.04 }))]);
    expect(slide.slides[0].friction.value).toBeCloseTo(0.4, 2);
    expect(slide.doubts).toEqual([]);
    expect(drop.bounces[0].restitution.value).toBeCloseTo(0.45, 2.5);
  });

  it("fits no drag when told that there is no air", () => {
    const [analysis] = together(
      shots(3, () => ({})),
      {},
      PRIOR_CONSTANTS,
      { model: "vacuum" },
    );
    expect(analysis.dragCoefficient).toBeUndefined();
    expect(analysis.speed.shared.drag).toBeUndefined();
  });
});
