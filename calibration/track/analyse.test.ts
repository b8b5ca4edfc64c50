import { describe, expect, it } from "vitest";
import { GRAVITY, PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { isRecovered, trackTrial } from "../../workbench/dev/checks/tracks-trial.ts";
import { film, flightMotion } from "../../workbench/dev/synthetic-track.ts";
import { analyseTrack } from "./analyse.ts";
import { trackRows } from "./rows.ts";
import { moveCut } from "./segments.ts";
import { DEGREE } from "../../engine/units.ts";

const LAUNCH = { speed: 1.6, elevation: 55 * DEGREE, spin: 95 };
const AIR_TIME = (2 * LAUNCH.speed * Math.sin(LAUNCH.elevation)) / GRAVITY;
const SEEDS = [1, 2, 3, 4, 5];

const clip = (filming = {}, launch = LAUNCH) =>
  film(flightMotion(launch), { fps: 240, after: AIR_TIME + 0.05, noise: 1.5e-4, rim: 0.011, ...filming });
const analyse = (track, settings = {}) => analyseTrack(track, settings, PRIOR_CONSTANTS);
const codes = (analysis) => analysis.warnings.map((warning) => warning.code);
const cureOf = (analysis, code) =>
  analysis.warnings.find((warning) => warning.code === code).cures[0].settings;
const mapPoints = (track, change) => ({ ...track, points: track.points.map(change) });
const moved = (track, move) =>
  mapPoints(track, (point) => ({
    ...point,
    ...move(point),
    ...(point.otherEnd && { otherEnd: move(point.otherEnd) }),
  }));
/** Shows the pictures in another order, under the same even times. */
const reordered = (track, order, fps) => ({
  ...track,
  points: order.map((from, at) => ({ ...track.points[from], tick: at / fps })),
});

function expectLaunch(analysis, launch = LAUNCH) {
  expect(Math.abs(analysis.gravity.value / GRAVITY - 1)).toBeLessThan(0.01);
  expect(Math.abs(analysis.speed.value / launch.speed - 1)).toBeLessThan(0.01);
  expect(Math.abs(analysis.elevation.value - launch.elevation)).toBeLessThan(0.5 * DEGREE);
  expect(Math.abs(analysis.spin.value / launch.spin - 1)).toBeLessThan(0.01);
}

describe("a filmed shot", () => {
  it.each([60, 120, 240, 960])("gives its launch at %i fps, in either direction", (fps) => {
    for (const seed of SEEDS) {
      const analysis = analyse(clip({ fps, seed, leftwards: seed % 2 === 0 }));
      expectLaunch(analysis);
      expect(analysis.verdict).toBe("ok");
      expect(analysis.start.isRelease).toBe(true);
      expect(analysis.segments.map((segment) => segment.kind)).toEqual(["rest", "flight", "rest"]);
    }
  });

  it("gives the range, apex and rotation of the textbook parabola", () => {
    const { range, apex, rotation } = analyse(clip());
    expect(range.value).toBeCloseTo((1.6 ** 2 * Math.sin(110 * DEGREE)) / GRAVITY, 3);
    expect(apex.value).toBeCloseTo((1.6 * Math.sin(55 * DEGREE)) ** 2 / (2 * GRAVITY), 3);
    expect(rotation.value).toBeCloseTo(95 * AIR_TIME, 1);
  });

  it("is found among the engine's tumbling bounces and slides", () => {
    for (let seed = 1; seed <= 12; seed++) expect(isRecovered(trackTrial(seed, 240, 2e-4))).toBe(true);
  });

  it("has error bars that match its errors", () => {
    const analyses = Array.from({ length: 60 }, (_, seed) => analyse(clip({ fps: 120, seed, noise: 5e-4 })));
    for (const key of ["speed", "elevation", "spin"]) {
      const squares = analyses.map(({ [key]: { value, sd } }) => ((value - LAUNCH[key]) / sd) ** 2);
      const pull = Math.sqrt(squares.reduce((sum, square) => sum + square) / squares.length);
      expect(pull).toBeGreaterThan(0.4);
      expect(pull).toBeLessThan(1.3);
    }
  });

  it("is measured at its first point, and says so, when no rest precedes it", () => {
    const track = clip({ before: 0 });
    const analysis = analyse({ ...track, points: track.points.slice(6) });
    const rise = LAUNCH.speed * Math.sin(LAUNCH.elevation) - GRAVITY * (6 / 240);
    expect(analysis.speed.value).toBeCloseTo(Math.hypot(LAUNCH.speed * Math.cos(LAUNCH.elevation), rise), 2);
    expect(codes(analysis)).toEqual(["no-release"]);
  });

  it("keeps its launch speed in air, whether or not the profile has drag", () => {
    const air = { ...PRIOR_CONSTANTS, model: "air" };
    const launch = { ...LAUNCH, speed: 2.6 };
    const track = film(flightMotion(launch, air), { fps: 240, after: 0.5, noise: 1.5e-4, rim: 0.011 });
    expectLaunch(analyseTrack(track, {}, air), launch);
    const unaware = analyse(track);
    expectLaunch(unaware, launch);
    expect(unaware.dragCoefficient.value).toBeCloseTo(air.dragCoefficient, 1);
  });

  it("is measured from clicks in a tilted picture, given the scale and a plumb line", () => {
    const toPixels = ({ x, y }) => ({
      x: 3000 * (x * Math.cos(0.2) - y * Math.sin(0.2)),
      y: 900 - 3000 * (x * Math.sin(0.2) + y * Math.cos(0.2)),
    });
    const clicks = mapPoints(moved(clip(), toPixels), (point, tick) => ({ ...point, tick }));
    const vertical = { top: toPixels({ x: 0, y: 0.1 }), bottom: toPixels({ x: 0, y: 0 }) };
    expectLaunch(
      analyse({ ...clicks, clock: "frames", unit: "px", yDown: true }, { fps: 240, scale: 3000, vertical }),
    );
  });

  it("follows a cut that the user moves", () => {
    const track = clip();
    const { segments, speed } = analyse(track);
    const shortened = analyse(track, { segments: moveCut(segments, 2, segments[2].first - 30) });
    expect(shortened.segments[1].last).toBe(segments[1].last - 30);
    expect(shortened.speed.sd).toBeGreaterThan(speed.sd);
  });

  it("offers the second of two shots in one track", () => {
    const second = { speed: 1.3, elevation: 65 * DEGREE, spin: 60 };
    const [one, two] = [flightMotion(LAUNCH), flightMotion(second)];
    const both = (time) => (time < 0.5 ? one(time) : { ...two(time - 0.5), x: one(1).x + two(time - 0.5).x });
    const track = film(both, { fps: 240, after: 0.9, noise: 1.5e-4, rim: 0.011 });
    expectLaunch(analyse(track));
    expectLaunch(analyse(track, cureOf(analyse(track), "more-flights")), second);
  });
});

describe("faults in a track", () => {
  it.each([
    [240, 30],
    [120, 30],
    [960, 30],
    [240, 25],
    [60, 30],
  ])("names %i fps saved as %i, and changes nothing unasked", (fps, saved) => {
    const track = mapPoints(clip({ fps }), (point, at) => ({
      ...point,
      tick: Number((at / saved).toFixed(3)),
    }));
    const analysis = analyse(track);
    expect(analysis.verdict).toBe("suspect");
    expect(analysis.gravity.value / GRAVITY).toBeCloseTo((saved / fps) ** 2, 2);
    expect(cureOf(analysis, "frame-rate")).toEqual({ fps });
    expectLaunch(analyse(track, { fps }));
  });

  it.each([
    ["cm", 100],
    ["mm", 1000],
    ["in", 1 / 0.0254],
  ])("names lengths in %s", (unit, factor) => {
    const track = { ...moved(clip(), ({ x, y }) => ({ x: x * factor, y: y * factor })), unit: null };
    expect(cureOf(analyse(track), "unit")).toEqual({ unit });
    expectLaunch(analyse(track, { unit }));
  });

  it("names a y that points down", () => {
    const track = moved(clip(), ({ x, y }) => ({ x, y: 1 - y }));
    expect(analyse(track).verdict).toBe("rejected");
    expectLaunch(analyse(track, cureOf(analyse(track), "y-direction")));
  });

  it.each([
    [240, 3],
    [480, 3],
    [60, 2],
    [240, 2],
    [120, 2],
  ])("recovers %i fps from times rounded to %i places", (fps, places) => {
    const analysis = analyse(
      mapPoints(clip({ fps }), (point) => ({ ...point, tick: Number(point.tick.toFixed(places)) })),
    );
    expect(analysis.verdict).toBe("ok");
    expect(Math.abs(analysis.speed.value / LAUNCH.speed - 1)).toBeLessThan(0.01);
  });

  it("bridges missed frames, in rounded times too", () => {
    const track = mapPoints(clip(), (point) => ({ ...point, tick: Number(point.tick.toFixed(3)) }));
    const points = track.points.filter((_, at) => at % 7 !== 3 && (at < 30 || at > 38));
    expectLaunch(analyse({ ...track, points }));
    expectLaunch(analyse({ ...track, points }, { fps: 240 }));
  });

  it.each([60, 240])("names swapped frames at %i fps, and mends them when asked", (fps) => {
    const track = clip({ fps });
    const at = Math.round(fps / 8);
    const swapped = reordered(track, [...track.points.keys()].toSpliced(at, 2, at + 1, at), fps);
    expect(analyse(swapped).verdict).toBe("suspect");
    expect(codes(analyse(swapped))).toContain("swapped-frames");
    expectLaunch(analyse(swapped));
    expect(analyse(swapped, { mend: true }).speed.value).toBeCloseTo(analyse(track).speed.value, 9);
  });

  it.each([
    [
      "in a lost frame's place",
      (order) => order.map((from) => (from % 12 === 0 && from > 0 ? from - 1 : from)),
    ],
    ["slipped in once", (order) => order.toSpliced(25, 0, 25)],
    [
      "slipped in after every fourth",
      (order) => order.flatMap((from) => (from % 4 === 0 ? [from, from] : [from])),
    ],
  ])("names repeated frames %s, and mends them when asked", (_, change) => {
    const track = clip();
    const repeated = reordered(track, change([...track.points.keys()]), 240);
    expect(analyse(repeated).verdict).toBe("suspect");
    expect(cureOf(analyse(repeated), "repeated-frames")).toEqual({ mend: true });
    expectLaunch(analyse(repeated, { mend: true }));
  });

  it("names a frame that was lost without a gap in the times, and mends it when asked", () => {
    const track = clip();
    const short = reordered(track, [...track.points.keys()].toSpliced(25, 1), 240);
    expect(analyse(short).verdict).toBe("suspect");
    expectLaunch(analyse(short, cureOf(analyse(short), "dropped-frames")));
  });

  it.each([
    ["dropped-frames", 1],
    ["repeated-frames", -1],
  ])("warns of %s where noise hides the single step", (code, frames) => {
    const ramp = (time) => (time < 0.09 ? time : time + frames / 240);
    for (const seed of SEEDS) {
      const filming = { rim: undefined, noise: 7e-4, seed };
      expect(analyse(clip(filming)).verdict).toBe("ok");
      expect(codes(analyse(clip({ ...filming, ramp })))).toContain(code);
    }
  });

  it.each([
    ["milliseconds", (point) => ({ ...point, tick: 1000 * point.tick })],
    ["frame numbers", (point, tick) => ({ ...point, tick })],
    ["pixels", (point) => ({ ...point, x: 2000 * point.x, y: 2000 * point.y })],
  ])("names %s that pass for seconds or metres", (cause, change) => {
    const { warnings } = analyse({ ...mapPoints(clip({ rim: undefined }), change), unit: null });
    expect(warnings).toMatchObject([{ severity: "doubt", message: expect.stringContaining(cause) }]);
  });

  it("does not pass a shot that has no x for a vertical one", () => {
    const analysis = analyse(mapPoints(clip({ rim: undefined }), (point) => ({ ...point, x: 0 })));
    expect([analysis.verdict, codes(analysis)]).toEqual(["suspect", ["no-x"]]);
  });

  it("does not take a frame repeated just after the release for rest", () => {
    const track = clip();
    const at = analyse(track).segments[1].first + 2;
    const repeated = reordered(track, [...track.points.keys()].toSpliced(at, 0, at), 240);
    expectLaunch(analyse(repeated, cureOf(analyse(repeated), "repeated-frames")));
  });

  it("names irregular times", () => {
    const track = mapPoints(clip({ fps: 60 }), (point, at) => ({
      ...point,
      tick: point.tick + 0.005 * Math.sin(at * at),
    }));
    expect(codes(analyse(track))).toContain("irregular-times");
  });

  it.each([
    ["sudden", (time) => (time < 0.2 ? time : 0.2 + 4 * (time - 0.2))],
    ["early", (time) => (time < 0.02 ? 4 * time : 0.06 + time)],
    ["gradual", (time) => time + 4 * Math.max(0, time - 0.1) ** 2],
  ])("does not pass a %s speed ramp", (_, ramp) => {
    for (const seed of SEEDS) {
      const analysis = analyse(clip({ ramp, seed }));
      expect(analysis.verdict).toBe("suspect");
      expect(codes(analysis)).toContain("speed-ramp");
    }
  });

  it.each([2, 4, 8])(
    "names a clip that changes speed %i times part-way, and blames nothing else",
    (factor) => {
      for (const [seed, share] of [0.25, 0.5, 0.7].entries()) {
        const at = share * AIR_TIME;
        const speedsUp = (time) => (time < at ? time : at + factor * (time - at));
        const slowsDown = (time) => (time < at / factor ? factor * time : at + time - at / factor);
        for (const ramp of [speedsUp, slowsDown])
          expect(codes(analyse(clip({ ramp, seed }), { fps: 30 }))).toEqual(["speed-ramp"]);
      }
    },
  );

  it("asks for marks in ten neighbouring frames to be spread, and does not blame the ruler", () => {
    for (const [seed, from] of [8, 12, 25, 40, 60].entries()) {
      const track = clip({ seed, noise: 3e-4 });
      const { verdict, warnings } = analyse({ ...track, points: track.points.slice(from, from + 10) });
      expect([verdict === "ok", warnings[0].code]).toEqual([false, "short-arc"]);
      expect(JSON.stringify(warnings)).not.toContain("ruler");
    }
  });

  it.each([
    [0.0999, "10 times too short"],
    [0.87, "13% too short"],
    [1.7, "1.7 times too long"],
  ])("says that lengths of %f times the truth are %s", (stretch, words) => {
    expect(analyse(clip({ stretch, noise: 1e-5 })).warnings[0].message).toContain(words);
  });

  it("leaves out a slip of the hand, and names it", () => {
    const track = mapPoints(clip({ rim: undefined }), (point, at) =>
      at === 30 ? { ...point, y: point.y + 0.02 } : point,
    );
    const analysis = analyse(track);
    expect(analysis.warnings.map((warning) => warning.message)).toEqual([
      expect.stringContaining("point 31"),
    ]);
    expect(analysis.speed.value).toBeCloseTo(LAUNCH.speed, 2);
  });

  it.each([
    ["rest", () => ({ x: 0, y: 0 })],
    ["a steady roll", (time) => ({ x: time, y: 0 })],
    ["a straight climb", (time) => ({ x: time, y: time / 2 })],
    ["a wheel's rim", (time) => ({ x: 0.1 * Math.cos(30 * time), y: 0.1 * Math.sin(30 * time) })],
  ])("passes no flight in %s", (_, motion) => {
    for (const seed of SEEDS) {
      const analysis = analyse(
        film((time) => ({ ...motion(time), attitude: 0 }), {
          fps: 120,
          before: 0,
          after: 0.5,
          noise: 2e-4,
          seed,
        }),
      );
      expect(analysis.verdict).toBe("rejected");
      expect(trackRows([analysis])).toEqual([]);
    }
  });
});

describe("spin", () => {
  const leftEndFirst = (point) =>
    point.x < point.otherEnd.x
      ? point
      : { ...point, ...point.otherEnd, otherEnd: { x: point.x, y: point.y } };

  it("needs no marks at 240 fps", () => {
    const analysis = analyse(mapPoints(clip(), leftEndFirst));
    expectLaunch(analysis);
    expect(analysis.warnings).toEqual([]);
  });

  it("is in doubt for an unmarked wink at 60 flashes a second, until the half turns are counted", () => {
    const track = mapPoints(clip({ fps: 60 }), leftEndFirst);
    const analysis = analyse(track);
    expect(analysis.verdict).toBe("suspect");
    expect(analysis.spinCandidates.map(({ spin }) => Math.round(spin / 2) * 2)).toEqual([
      expect.closeTo(95, -0.5),
      expect.closeTo(60 * Math.PI - 95, -0.5),
    ]);
    const counted = analyse(track, { halfTurns: 8 });
    expectLaunch(counted);
    expect(counted.verdict).toBe("ok");
  });

  it("is not in doubt for a marked wink whose only alias is faster and backward", () => {
    const launch = { speed: 2.2, elevation: 55 * DEGREE, spin: 140 };
    const analysis = analyse(clip({ fps: 60 }, launch));
    expectLaunch(analysis, launch);
    expect(analysis.warnings).toMatchObject([{ code: "aliasing", severity: "note" }]);
    expect(analysis.spinCandidates[1]).toMatchObject({
      spin: expect.closeTo(120 * Math.PI - 140, 0),
      sense: "backward",
    });
  });

  it("has an honest error bar from the few flashes of a squop", () => {
    const launch = { speed: 1, elevation: 30 * DEGREE, spin: 20 };
    const spins = Array.from({ length: 80 }, (_, seed) => analyse(clip({ fps: 60, seed }, launch)).spin);
    const pull = Math.hypot(...spins.map(({ value, sd }) => (value - 20) / sd)) / Math.sqrt(spins.length);
    expect(pull).toBeLessThan(1.25);
  });

  it("is recovered beyond half a turn a frame by a count", () => {
    const launch = { ...LAUNCH, spin: 150 };
    const analysis = analyse(clip({ fps: 30, before: 0.1 }, launch), { halfTurns: 13 });
    expect(analysis.spin.value).toBeCloseTo(150, 0);
  });

  it("comes from a count alone, with a count's uncertainty", () => {
    const { spin } = analyse(clip({ rim: undefined }), { halfTurns: 8 });
    expect(spin.value / ((8 * Math.PI) / AIR_TIME)).toBeCloseTo(1, 1);
    expect(spin.sd).toBeGreaterThan(3);
  });

  it("is negative for backspin, whichever way the shot goes", () => {
    for (const leftwards of [false, true])
      expect(analyse(clip({ leftwards }, { ...LAUNCH, spin: -60 })).spin.value).toBeCloseTo(-60, 0);
  });

  it("is not given for one point with no count", () => {
    expect(analyse(clip({ rim: undefined })).spin).toBeNull();
  });
});

describe("bounces", () => {
  /** Let go from a height, and rebounding at `restitution` times its speed, for ever. */
  const dropped =
    (height, restitution, drift = 0, spin = 0) =>
    (time) => {
      let [speed, left] = [Math.sqrt(2 * GRAVITY * height), Math.max(time, 0)];
      const others = { x: drift * left, attitude: spin * left };
      left += speed / GRAVITY;
      while (left > (2 * speed) / GRAVITY && speed > 0.01)
        [left, speed] = [left - (2 * speed) / GRAVITY, speed * restitution];
      return { ...others, y: Math.max(0, speed * left - (GRAVITY * left ** 2) / 2) };
    };

  it.each([
    [240, 0.3],
    [120, 0.38],
    [60, 0.38],
    [30, 0.6],
  ])("give the restitution at %i fps, from the arcs on both sides", (fps, restitution) => {
    for (const seed of SEEDS) {
      const analysis = analyse(
        film(dropped(0.25, restitution), { fps, seed, before: 0.15, after: 0.9, noise: 2e-4 }),
      );
      expect(analysis.verdict).toBe("ok");
      expect(Math.abs(analysis.bounces[0].restitution.value - restitution)).toBeLessThan(0.02);
      const [row, ...others] = trackRows([analysis]);
      expect(others).toEqual([]);
      expect(row.measured.dropHeight.value).toBeCloseTo(0.25, 2);
      expect(row.measured.reboundHeight.value).toBeCloseTo(0.25 * restitution ** 2, 2);
    }
  });

  it("are not taken for bad frames as they die away", () => {
    for (let seed = 1; seed <= 12; seed++) {
      const motion = dropped(0.3, 0.5 + seed / 50);
      expect(analyse(film(motion, { fps: 60, seed, before: 0.1, after: 1.8 })).verdict).toBe("ok");
    }
  });

  it("give drop rows that share no arc, where the rim shows flat landings", () => {
    const analysis = analyse(film(dropped(0.3, 0.6), { fps: 240, after: 1, noise: 1e-4, rim: 0.011 }));
    expect(
      trackRows([analysis])
        .map((row) => row.id)
        .slice(0, 2),
    ).toEqual(["clip bounce 1", "clip bounce 3"]);
  });

  it("give no drop row for a tumbling wink, or for a slanting one unless it is said to be flat", () => {
    const filming = { fps: 240, before: 0, after: 0.6, noise: 1e-4 };
    expect(trackRows([analyse(film(dropped(0.2, 0.4, 0, 40), { ...filming, rim: 0.011 }))])).toEqual([]);
    const slanting = film(dropped(0.2, 0.4, 0.6), filming);
    expect(trackRows([analyse(slanting)])).toEqual([]);
    expect(trackRows([analyse(slanting, { flat: true })]).map((row) => row.kind)).toEqual(["drop"]);
  });
});

describe("rows for the fit", () => {
  it("hold a flight's three free numbers, and nothing that follows from them", () => {
    const [row] = trackRows([analyse(clip(), { tilt: 0.8 })]);
    expect(Object.keys(row.measured).sort()).toEqual(["elevation", "speed", "spin"]);
    expect(row).toMatchObject({ kind: "shot", wink: "large", tilt: 0.8, provenance: "measured" });
  });

  it("hold range and rotation in their place when the flash rate is unknown", () => {
    const track = mapPoints({ ...clip(), clock: "frames" }, (point, tick) => ({ ...point, tick }));
    const analysis = analyse(track);
    expect(analysis.speed).toBeNull();
    expect(Object.keys(trackRows([analysis])[0].measured).sort()).toEqual(["elevation", "range", "rotation"]);
  });

  it("carry a ruler's error, which gravity reveals", () => {
    const [row] = trackRows([analyse(moved(clip(), ({ x, y }) => ({ x: 1.03 * x, y: 1.03 * y })))]);
    expect(row.measured.speed.shared.scale / row.measured.speed.value).toBeCloseTo(-0.03, 2);
  });

  it("allow for the speed lost before the first point, where the track shows how far the wink had climbed", () => {
    const track = clip();
    const { speed } = trackRows([analyse({ ...track, points: track.points.slice(25) })])[0].measured;
    expect(speed.value + speed.shared["late-start"]).toBeCloseTo(LAUNCH.speed, 1.5);
  });

  it("doubt a spin whose wink's size is assumed", () => {
    const doubts = (settings) =>
      trackRows([analyse(clip({ rim: undefined }), { halfTurns: 8, tilt: 1, ...settings })])[0].doubts;
    expect([doubts({}), doubts({ wink: "small" })]).toEqual([["wink-size"], undefined]);
  });

  it("are excluded, with the reason, when the track is suspect", () => {
    expect(trackRows([analyse(clip(), { fps: 30 })])[0].exclude).toContain("240 tracked frames a second");
  });
});
