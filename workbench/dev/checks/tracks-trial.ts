/** Seeded trials of the measuring of tracks: single shots, one bad click, and whole sessions from tracks to constants. */
import { range } from "d3";
import { fitSheets } from "../../../calibration/fit/fit.ts";
import { Z_95 } from "../../../calibration/inference/distributions.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { readSheet } from "../../../calibration/sheet/read-sheet.ts";
import { writeSheet } from "../../../calibration/sheet/write-sheet.ts";
import { trackRows } from "../../../calibration/track/rows.ts";
import { DEGREE } from "../../../engine/units.ts";
import { analyseTrack, findFlights, measureTogether } from "../../../calibration/track/analyse.ts";
import type { Position, Track, TrackAnalysis } from "../../../calibration/track/track.ts";
import { GRAVITY, PRIOR_CONSTANTS, type Constants } from "../../../engine/constants.ts";
import type { Launch } from "../../../engine/laws/flight.ts";
import { spinRatio } from "../../../engine/laws/launch.ts";
import { seededRandom } from "../../../engine/random.ts";
import { winkOf } from "../../../engine/wink.ts";
import { dropMotion, film, flightMotion, shotMotion, slideMotion } from "../synthetic-track.ts";

export interface TrackTrial {
  readonly launch: Launch;
  readonly analysis: TrackAnalysis;
}

/** Seconds of bouncing and sliding that are filmed after the landing. */
const AFTERMATH = 0.5;

/** A random shot, played to rest by the engine, filmed at both ends of its rim and measured again. */
export function trackTrial(seed: number, fps: number, noise: number): TrackTrial {
  const random = seededRandom(seed, "track trial");
  const size = seed % 3 === 0 ? "small" : "large";
  const wink = winkOf(PRIOR_CONSTANTS, size);
  const speed = random.uniform(1, 2.5);
  const launch = {
    speed,
    elevation: random.uniform(0.55, 1.3),
    spin: speed * spinRatio(wink, random.uniform(0.2e-3, 2.5e-3)),
  };
  const after = (2 * speed * Math.sin(launch.elevation)) / GRAVITY + AFTERMATH;
  const filming = { fps, noise, seed, after, before: 0.1, rim: wink.radius, leftwards: seed % 2 === 0 };
  return {
    launch,
    analysis: analyseTrack(film(shotMotion(launch, PRIOR_CONSTANTS, size), filming), {}, PRIOR_CONSTANTS),
  };
}

/** Speed and spin within 1%, and elevation within 0.5°, or three of their own sds where the frames allow no better. */
export function isRecovered({ launch, analysis }: TrackTrial): boolean {
  const allowed = { speed: launch.speed / 100, spin: launch.spin / 100, elevation: Math.PI / 360 };
  return (["speed", "elevation", "spin"] as const).every((key) => {
    const found = analysis[key];
    return found !== null && Math.abs(found.value - launch[key]) <= Math.max(allowed[key], 3 * found.sd);
  });
}

function airTime({ speed, elevation }: Launch): number {
  return (2 * speed * Math.sin(elevation)) / GRAVITY;
}

export interface BadClickTrial {
  readonly outcome: "right" | "not ok" | "wrong";
  /** Whether the moved point was all that showed where the wink lay. */
  readonly isOnlyRest: boolean;
}

/**
 * Moves one point of a good track by 0.5 mm to 0.5 m, in any direction: half the time near the release, where it does
 * most harm. The result is wrong if it is `ok`, over 3 sds from the truth, and the move took it there and not chance.
 */
export function badClickTrials(seed: number, clicks: number): BadClickTrial[] {
  const random = seededRandom(seed, "bad click");
  const fps = [30, 60, 60, 120, 240][seed % 5]!;
  const hasRim = fps > 30 && random.uniform() < 0.7;
  const launch = {
    speed: random.uniform(fps > 30 ? 1.2 : 1.8, 2.5),
    elevation: random.uniform(0.7, 1.2),
    spin: random.uniform(0.1, 1.2) * Math.min(fps, 120),
  };
  const track = film(flightMotion(launch), {
    fps,
    seed,
    before: [1e-6, 1 / fps, 0.1][seed % 3]!,
    after: airTime(launch) + (random.uniform() < 0.5 ? -1e-3 : 0.05),
    noise: random.uniform(1e-4, 4e-4),
    leftwards: seed % 2 === 0,
    ...(hasRim && { rim: 0.011 }),
  });
  const clean = analyseTrack(track, {}, PRIOR_CONSTANTS);
  if (clean.verdict !== "ok" || !clean.start?.isRelease) return [];
  const release = clean.segments.find(({ kind }) => kind === "flight")!.first;
  return range(clicks).map((click) => {
    const at = Math.floor(
      click % 2 === 0
        ? random.uniform(Math.max(0, release - 2), release + 3)
        : random.uniform(0, track.points.length),
    );
    const [length, direction] = [10 ** random.uniform(-3.3, -0.3), random.uniform(0, 2 * Math.PI)];
    const move = ({ x, y }: Position): Position => ({
      x: x + length * Math.cos(direction),
      y: y + length * Math.sin(direction),
    });
    const point = track.points[at]!;
    const moved = {
      ...point,
      ...move(point),
      ...(point.otherEnd && random.uniform() < 0.6 && { otherEnd: move(point.otherEnd) }),
    };
    const found = analyseTrack({ ...track, points: track.points.with(at, moved) }, {}, PRIOR_CONSTANTS);
    const isWrong = (["speed", "elevation", "spin"] as const).some((key) => {
      const [was, now] = [clean[key], found[key]];
      return (
        was &&
        (!now ||
          (Math.abs(now.value - launch[key]) > 3 * now.sd && Math.abs(now.value - was.value) > 2 * now.sd))
      );
    });
    return {
      outcome: found.verdict !== "ok" ? "not ok" : isWrong ? "wrong" : "right",
      isOnlyRest: at === 0 && release === 1,
    };
  });
}

export const SESSION_CONSTANTS = ["potOffset", "squopOffset", "matRestitution", "matFriction"] as const;

export interface SessionTrial {
  /** Whether each constant's 95% interval held the truth. The drag may go unstated. */
  readonly held: Readonly<
    Record<(typeof SESSION_CONSTANTS)[number] | "dragCoefficient", boolean | undefined>
  >;
  readonly suspect: number;
  readonly tracks: number;
}

const SESSION = { shotsOfEachStyle: 8, drops: 3, slides: 3 };

/**
 * A session filmed in air by one camera, whose ruler (sd 3%), level (sd 2°) and clock (sd 0.1%) are all out. Its tracks
 * go through a written sheet to a fit, all by a new profile, which knows nothing of the air.
 */
export function sessionTrial(seed: number): SessionTrial {
  const random = seededRandom(seed, "session");
  const truths: Constants = {
    ...PRIOR_CONSTANTS,
    model: "air",
    dragCoefficient: random.uniform(0.4, 1.4),
    potOffset: random.uniform(1.2e-3, 2.6e-3),
    squopOffset: random.uniform(0.2e-3, 0.6e-3),
    matRestitution: random.uniform(0.25, 0.5),
    matFriction: random.uniform(0.25, 0.6),
  };
  const [scatter, clock] = [random.uniform(0.03, 0.15), random.normal(1, 0.001)];
  const camera = {
    fps: seed % 2 === 0 ? 120 : 240,
    noise: random.uniform(1e-4, 5e-4),
    stretch: random.normal(1, 0.03),
    roll: random.normal(0, 2 * DEGREE),
    ramp: (time: number) => time * clock,
    rim: PRIOR_CONSTANTS.largeDiameter / 2,
  };
  let count = 0;
  const filmed = (motion: Parameters<typeof film>[0], after: number): Track => ({
    ...film(motion, { ...camera, after, seed: 100 * seed + ++count, leftwards: count % 3 === 0 }),
    file: `${count}.csv`,
  });
  const shots = [0, 1].flatMap((tilt) =>
    range(SESSION.shotsOfEachStyle).map(() => {
      const [speed, offset] = [random.uniform(1.2, 2.4), tilt ? truths.potOffset : truths.squopOffset];
      const spin = speed * spinRatio(winkOf(truths, "large"), offset * random.normal(1, scatter));
      const launch = { speed, elevation: random.uniform(0.6, 1.2), spin };
      return findFlights(
        filmed(flightMotion(launch, truths), airTime(launch) + 0.03),
        { tilt },
        PRIOR_CONSTANTS,
      );
    }),
  );
  const others = [
    ...range(SESSION.drops).map(() =>
      filmed(dropMotion(random.uniform(0.15, 0.3), truths.matRestitution, truths), 0.5),
    ),
    ...range(SESSION.slides).map(() =>
      filmed(slideMotion(random.uniform(0.7, 1.2), truths.matFriction), 0.55),
    ),
  ].map((track) => findFlights(track, {}, PRIOR_CONSTANTS));
  const analyses = measureTogether([...shots, ...others], PRIOR_CONSTANTS).flat();
  const sheet = readSheet(writeSheet(trackRows(analyses)), "tracks.csv");
  const { constants } = fitSheets([sheet], priorProfile(), { compareModels: false });
  const holds = (name: (typeof SESSION_CONSTANTS)[number]): boolean =>
    constants[name].interval95[0] <= truths[name] && truths[name] <= constants[name].interval95[1];
  const drag = analyses.find(({ dragCoefficient }) => dragCoefficient)?.dragCoefficient;
  return {
    held: {
      potOffset: holds("potOffset"),
      squopOffset: holds("squopOffset"),
      matRestitution: holds("matRestitution"),
      matFriction: holds("matFriction"),
      dragCoefficient: drag && Math.abs(drag.value - truths.dragCoefficient) < Z_95 * drag.sd,
    },
    suspect: analyses.filter(({ verdict }) => verdict !== "ok").length,
    tracks: analyses.length,
  };
}
