import { readFileSync } from "node:fs";
import { range } from "d3";
import { describe, expect, it } from "vitest";
import { PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { seededRandom } from "../../engine/random.ts";
import { DEGREE } from "../../engine/units.ts";
import { tracksFigure } from "../../reports/figures/tracks.ts";
import { PRACTICE, practiceStrobe } from "../../reports/practice-strobe.ts";
import { badClickTrials } from "../../workbench/dev/checks/tracks-trial.ts";
import { fixturePath } from "../../workbench/dev/known-answers.ts";
import { film, flightMotion, shotMotion, slideMotion } from "../../workbench/dev/synthetic-track.ts";
import { analyseTrack, findFlights, measureTogether } from "./analyse.ts";
import { readTracks } from "./read-track.ts";
import { trackRows } from "./rows.ts";

const analyse = (track, settings = {}) => analyseTrack(track, settings, PRIOR_CONSTANTS);
const everyFlight = (track) => measureTogether([findFlights(track, {}, PRIOR_CONSTANTS)], PRIOR_CONSTANTS)[0];
const fixture = (name) => readTracks(readFileSync(fixturePath(`faults/${name}`), "utf8"), name).tracks[0];
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const kinds = ({ segments }) => segments.map(({ kind }) => kind);

describe("clicks on the practice strobe", () => {
  const random = seededRandom(1, "clicks");
  const click = (x, y) => ({ x: random.normal(Number(x), 0.7), y: random.normal(Number(y), 0.7) });
  const lines = practiceStrobe().matchAll(/x1="(\S+)" y1="(\S+)" x2="(\S+)" y2="(\S+)" class="wink"/g);
  const points = [...lines].map(([, x1, y1, x2, y2], tick) => ({
    tick,
    ...click(x1, y1),
    otherEnd: click(x2, y2),
  }));
  const SETTINGS = { fps: PRACTICE.flashRate, scale: 4600, tilt: 1 };
  const clicked = (marks, settings = {}) =>
    analyse(
      { file: "strobe", name: "clicks", clock: "frames", unit: "px", yDown: true, points: marks },
      { ...SETTINGS, ...settings },
    );
  const centreOf = ({ tick, x, y, otherEnd }) => ({ tick, x: (x + otherEnd.x) / 2, y: (y + otherEnd.y) / 2 });

  function expectLaunch({ verdict, speed, elevation }) {
    expect(verdict).toBe("ok");
    expect(Math.abs(speed.value - PRACTICE.speed)).toBeLessThan(Math.min(3 * speed.sd, 0.02));
    expect(Math.abs(elevation.value - PRACTICE.elevation)).toBeLessThan(Math.min(3 * elevation.sd, DEGREE));
  }

  it.each([
    ["flash 3's second click on flash 4", 2, (point) => ({ ...point, otherEnd: points[3].otherEnd })],
    [
      "both of flash 5's ends 60 pixels low",
      4,
      (point) => ({ ...point, y: point.y + 60, otherEnd: { ...point.otherEnd, y: point.otherEnd.y + 60 } }),
    ],
  ])("lose only the one point with %s", (_, at, spoil) => {
    const analysis = clicked(points.with(at, spoil(points[at])));
    expectLaunch(analysis);
    expect(kinds(analysis)).toEqual(["rest", "flight"]);
    expect(analysis.samples.filter(({ flaw }) => flaw).map(({ point }) => point)).toEqual([at]);
    expect(analysis.warnings.find(({ code }) => code === "stray-points").message).toContain(
      `point ${at + 1}.`,
    );
  });

  it.each([
    ["once", centreOf],
    ["twice", (point) => ({ ...centreOf(point), otherEnd: centreOf(point) })],
    [
      "twice by an unsteady hand",
      (point) => ({ ...centreOf(point), otherEnd: click(centreOf(point).x, centreOf(point).y) }),
    ],
  ])("give no spin when the centre is clicked %s", (_, mark) => {
    const analysis = clicked(points.map(mark));
    expectLaunch(analysis);
    expect(analysis.spin).toBeNull();
    expect(Object.keys(trackRows([analysis])[0].measured).sort()).toEqual(["elevation", "speed"]);
  });

  it("widen the error when the one flash at rest is moved along the path, which its attitude shows", () => {
    const [{ x, y, otherEnd }] = points;
    const [dx, dy] = [20 * Math.cos(PRACTICE.elevation), -20 * Math.sin(PRACTICE.elevation)];
    const { speed } = clicked(
      points.with(0, { tick: 0, x: x + dx, y: y + dy, otherEnd: { x: otherEnd.x + dx, y: otherEnd.y + dy } }),
    );
    expect(Math.abs(speed.value - PRACTICE.speed)).toBeLessThan(3 * speed.sd);
  });

  it("name a plumb line that was clicked from the bottom", () => {
    const analysis = clicked(points, { vertical: { top: { x: 60, y: 470 }, bottom: { x: 60, y: 80 } } });
    expect([analysis.verdict, codes(analysis)]).toEqual(["rejected", ["plumb-line"]]);
    expectLaunch(clicked(points, analysis.warnings[0].cures[0].settings));
  });

  it("can take the scale from gravity, which a ruler then overrules", () => {
    const { settings } = clicked(points, { scale: undefined }).warnings.find(
      ({ code }) => code === "no-scale",
    ).cures[0];
    const circular = clicked(points.map(centreOf), { ...settings, scale: undefined });
    expectLaunch(circular);
    expect(circular).toMatchObject({ gravity: null, doubts: ["unchecked-scale"] });
    expect(clicked(points, { ...settings, scale: undefined }).doubts).toEqual([]);
    expect(clicked(points, { ...settings, scale: 4500 }).gravity.value).toBeCloseTo(
      (9.80665 * 4600) / 4500,
      1,
    );
  });
});

it("one moved point leaves the result right within 3 sds, or not ok", () => {
  const trials = range(30).flatMap((seed) => badClickTrials(seed, 6));
  expect(trials.filter(({ outcome }) => outcome === "wrong")).toEqual([]);
  // Most moves of the only point of rest lose the release, and are rightly not ok.
  const others = trials.filter(({ isOnlyRest }) => !isOnlyRest);
  expect(others.filter(({ outcome }) => outcome === "right").length).toBeGreaterThan(0.9 * others.length);
});

describe("the cuts", () => {
  it("put no bounce in mid-air for one low click at the apex", () => {
    const analysis = analyse(fixture("apex-click.csv"));
    expect([analysis.verdict, kinds(analysis)]).toEqual(["ok", ["flight"]]);
    expect(analysis.gravity.value).toBeCloseTo(9.8, 2);
    expect(analysis.speed.value).toBeCloseTo(3.85, 2);
    expect(analysis.elevation.value / DEGREE).toBeCloseTo(62.2, 1);
  });

  it("find a drop that is let go slowly", () => {
    const { verdict, bounces } = analyse(fixture("slow-release-drop.csv"));
    expect(verdict).toBe("ok");
    expect(bounces[0].restitution.value).toBeCloseTo(0.376, 3);
  });

  it("call no rebound from the pot's rim a bounce on the mat", () => {
    const [up, off] = [
      { speed: 1.5, elevation: 55 * DEGREE, spin: 0 },
      { speed: 0.8, elevation: 45 * DEGREE, spin: 0 },
    ];
    const hit = flightMotion(up)(0.2);
    const motion = (time) => {
      if (time < 0.2) return flightMotion(up)(time);
      const [since, part] = [time - 0.2, off.speed * Math.SQRT1_2];
      return { x: hit.x + part * since, y: hit.y + part * since - 4.903 * since ** 2, attitude: 0 };
    };
    const analysis = analyse(film(motion, { fps: 240, after: 0.37, noise: 1e-4 }));
    expect(kinds(analysis)).toEqual(["rest", "flight", "other"]);
    expect(analysis.speed.value).toBeCloseTo(1.5, 2);
  });
});

describe("a track of several shots", () => {
  const LAUNCHES = [
    { speed: 1.5, elevation: 60 * DEGREE, spin: 90 },
    { speed: 0.9, elevation: 35 * DEGREE, spin: 3 },
    { speed: 2.1, elevation: 55 * DEGREE, spin: 120 },
  ];
  const inTurn = (motions, each) => (time) => {
    const number = Math.min(Math.max(Math.floor((time + 0.1) / each), 0), motions.length - 1);
    return motions[number](time - number * each);
  };
  const expectEach = (analyses) => {
    expect(analyses.map(({ flight, verdict }) => [flight, verdict])).toEqual([
      [1, "ok"],
      [2, "ok"],
      [3, "ok"],
    ]);
    analyses.forEach(({ speed }, at) => expect(speed.value).toBeCloseTo(LAUNCHES[at].speed, 1.5));
  };

  it("gives each, low or high, and none of their bounces", () => {
    const motion = inTurn(
      LAUNCHES.map((launch) => shotMotion(launch)),
      1.5,
    );
    const analyses = everyFlight(film(motion, { fps: 240, after: 4.3, noise: 1e-4, rim: 0.011 }));
    expectEach(analyses);
    // Each flight's panel shows its own points, and the figure's table has every point once.
    expect(tracksFigure(analyses).table().rows).toHaveLength(analyses[0].samples.length);
    const ids = trackRows(analyses)
      .filter(({ kind }) => kind === "shot")
      .map(({ id }) => id);
    expect(ids).toEqual(["clip wink", "clip wink, flight 2", "clip wink, flight 3"]);
  });

  it("gives each where only the flights were marked", () => {
    const track = film(
      inTurn(
        LAUNCHES.map((launch) => flightMotion(launch)),
        1,
      ),
      { fps: 240, after: 2.5, noise: 1e-4 },
    );
    const airborne = track.points.filter(
      (_, at) => track.points[at + 2]?.y > 0.051 || track.points[at].y > 0.051,
    );
    expectEach(everyFlight({ ...track, points: airborne }));
  });
});

describe("a slide", () => {
  const filming = { fps: 240, after: 0.4, noise: 1e-4 };

  it.each([0, 4 * DEGREE])(
    "gives a row whose speed and distance hold the friction, with the camera %f from level",
    (roll) => {
      const analysis = analyse(film(slideMotion(1, 0.42), { ...filming, rim: 0.011, roll }));
      const [{ kind, measured, doubts }] = trackRows([analysis]);
      expect([analysis.verdict, kind, doubts]).toEqual(["ok", "slide", undefined]);
      expect(measured.speed.value ** 2 / (2 * 9.80665 * measured.slideDistance.value)).toBeCloseTo(0.42, 2);
    },
  );

  it("says what it assumes without a rim, and is suspect at the wrong frame rate", () => {
    const track = film(slideMotion(1, 0.42), filming);
    expect(analyse(track)).toMatchObject({
      warnings: [{ code: "assumed-flat" }],
      doubts: ["unchecked-scale"],
    });
    expect(analyse(track, { flat: false }).verdict).toBe("rejected");
    expect(codes(analyse(track, { fps: 30 }))).toContain("friction");
  });

  it.each([
    ["rolls on its edge", (time) => ({ ...slideMotion(1, 0.42)(time), attitude: 1.2 })],
    [
      "is moved by hand",
      (time) => ({
        x: 0.05 * (1 - Math.cos(10 * Math.min(Math.max(time, 0), Math.PI / 10))),
        y: 0,
        attitude: 0,
      }),
    ],
  ])("is not found in a wink that %s", (_, motion) => {
    expect(analyse(film(motion, { ...filming, rim: 0.011 })).slides).toEqual([]);
  });
});
