/** A fitted passage as the page and the sheet take it: its estimates, what to draw, and what to say of it. */
import { FITTED_SPECS, GRAVITY, type Constants } from "../../engine/constants.ts";
import { fly, type Flight, type Launch } from "../../engine/laws/flight.ts";
import { spinRatio } from "../../engine/laws/launch.ts";
import { DEGREE } from "../../engine/units.ts";
import { lowerMedian } from "../inference/vectors.ts";
import type { Estimate, Position, SpinCandidate, TrackWarning } from "../track/track.ts";
import type { Frame } from "./camera.ts";
import type { ClipShot, Outline } from "./clip.ts";
import { withinQuarterTurn } from "./ellipse.ts";
import {
  aliasedSpin,
  leavesPicture,
  NOT_FLAT,
  releaseUnseen,
  tooUncertain,
  UNSTEADY_SPIN,
} from "./findings.ts";
import type { Solved } from "./fit-scene.ts";
import type { Sighting, Passage } from "./passage.ts";
import { boxAround } from "./image.ts";
import { DROP, FLIGHT, halfLengthOf, OWN, senseOf, SLIDE, type Trajectory } from "./trajectory.ts";
import { NO_FLIGHT } from "../track/measure.ts";

export const NOTHING_MEASURED = {
  ...NO_FLIGHT,
  samples: [],
  segments: [],
  start: null,
  curves: [],
  slides: [],
  spinCandidates: [],
} as const satisfies Partial<ClipShot>;

export type Measures = Partial<Pick<ClipShot, keyof typeof NOTHING_MEASURED | "potted">> & {
  readonly warnings: readonly TrackWarning[];
};

/** For what the model leaves out, such as lift and drag that changes with the attitude. As shares, and in radians. */
const FLOORS = { speed: 0.003, elevation: 0.15 * DEGREE, spin: 0.002, height: 0.01 } as const;
/** The same, as a share of the speed, where a clip's shots are all alike. */
const SHARED_FLOOR = 0.004;
/** A speed less sure than this share of itself is not worth a row. */
const ROUGHEST_SPEED = 0.06;

/** Radians of lean at the release that count as none. */
const LEVEL = 10 * DEGREE;

/** Where the pictures put the wink, and where the fit does if there is one. */
export function drawingOf(
  passage: Passage,
  sightings: readonly Sighting[],
  frame: Pick<Frame, "width" | "height">,
  trajectory?: Trajectory,
): Pick<ClipShot, "path" | "outlines" | "box"> {
  const shifts = new Map(passage.frames.map(([number, , x, y]) => [number, { x, y }]));
  const shown = <Point extends Position & { frame: number }>(point: Point): Point => {
    const shift = shifts.get(point.frame) ?? { x: 0, y: 0 };
    return { ...point, x: point.x + shift.x, y: point.y + shift.y };
  };
  const all = sightings.length > 0 ? sightings : passage.sightings;
  const halfLength = halfLengthOf(passage);
  const fitted = (path: Trajectory): Outline[] =>
    passage.frames.flatMap(([number, tick]) => {
      const roughly = path.outlineOf(path.poseAt(path.timeOf({ ...all[0]!, tick })));
      const time = path.timeOf({ ...roughly, tick });
      const isShown = (passage.rest ? time >= 0 : number >= all[0]!.frame) && number <= all.at(-1)!.frame;
      return isShown ? [{ frame: number, ...path.outlineOf(path.poseAt(time)) }] : [];
    });
  const measured = (seen: Sighting): Outline => {
    const { x, y, halfWidth, angle } = seen;
    return { frame: seen.frame, x, y, halfLength: seen.halfLength, halfWidth, angle };
  };
  const outlines = (trajectory ? fitted(trajectory) : all.map(measured)).map(shown);
  return {
    path: sightings.map(({ frame: number, x, y }) => shown({ frame: number, x, y })),
    outlines,
    box: boxAround(
      [...outlines, ...all, ...(passage.rest ? [passage.rest] : [])],
      2 * halfLength + 4,
      frame,
      2,
    ),
  };
}

export function measuresOf(solved: Solved, constants: Constants, halfTurns: number | undefined): Measures {
  const { kind } = solved.subject.passage;
  const measures =
    kind === "flight"
      ? flightOf(solved, constants, halfTurns)
      : kind === "drop"
        ? dropOf(solved)
        : slideOf(solved);
  return { ...inPlane(solved), ...measures };
}

/** Each sighting in metres from the origin, along the way and up: the fitted place, moved by its miss. */
function inPlane({
  subject,
  trajectory,
  own,
}: Solved): Pick<ClipShot, "samples" | "segments" | "start" | "curves"> {
  const { sightings, passage, fps, isObject } = subject;
  const { origin } = trajectory;
  const [misses, scale] = [trajectory.misses(), Math.exp(own[OWN.scale]!)];
  const clock = passage.sightings[0]!.tick / fps + own[OWN.time]!;
  const placeAt = (time: number): Position & { time: number } => {
    const { centre } = trajectory.poseAt(time);
    const [across, away] = [centre[0] - origin[0], centre[2] - origin[2]];
    const x = passage.kind === "drop" ? across : Math.sign(across) * Math.hypot(across, away);
    return { time: clock + time, x, y: centre[1] - origin[1] };
  };
  const times = sightings.map((seen) => trajectory.timeOf(seen));
  const samples = sightings.map((seen, point) => {
    const { time, x, y } = placeAt(times[point]!);
    const attitude =
      isObject || seen.halfLength === 0 ? {} : { attitude: trajectory.camera.roll - seen.angle };
    return {
      time,
      point,
      x: x - misses[5 * point]! / scale,
      y: y + misses[5 * point + 1]! / scale,
      ...attitude,
    };
  });
  const curve = (from: number, to: number): ReturnType<typeof placeAt>[] =>
    Array.from({ length: 41 }, (_, step) => placeAt(from + ((to - from) * step) / 40));
  const [last, end] = [samples.length - 1, times.at(-1)!];
  if (passage.kind !== "drop") {
    const start = passage.kind === "flight" ? { ...placeAt(0), isRelease: passage.rest !== null } : null;
    return { samples, segments: [{ kind: passage.kind, first: 0, last }], start, curves: [curve(0, end)] };
  }
  const impact = times.findLastIndex((time) => time < 0);
  const segments = [
    { kind: "flight", first: 0, last: impact },
    { kind: "bounce", first: impact + 1, last },
  ] as const;
  return { samples, segments, start: null, curves: [curve(times[0]!, 0), curve(0, end)] };
}

function flightOf(solved: Solved, constants: Constants, halfTurns: number | undefined): Measures {
  const { subject, own, trajectory } = solved;
  const { passage, fps, wink, isObject, frame } = subject;
  const launchOf = (at: readonly number[]): Launch => ({
    speed: at[OWN.speed]!,
    elevation: at[FLIGHT.elevation]!,
    spin: 0,
  });
  const fitted = solved.estimate((at) => at[OWN.speed]!, FLOORS.speed * own[OWN.speed]!);
  const air = SHARED_FLOOR * fitted.value;
  const speed = { value: fitted.value, sd: Math.hypot(fitted.sd, air), shared: { ...fitted.shared, air } };
  const elevation = solved.estimate((at) => at[FLIGHT.elevation]!, FLOORS.elevation);
  const whole = fly(trajectory.constants, wink, launchOf(own));
  const ofWhole = (key: keyof Flight): Estimate | null =>
    whole && whole.apex > 0
      ? solved.estimate(
          (at, path) => fly(path.constants, wink, launchOf(at))?.[key] ?? 0,
          2 * FLOORS.speed * whole[key],
        )
      : null;
  const measures = {
    speed,
    elevation,
    range: ofWhole("range"),
    apex: ofWhole("apex"),
    flightTime: ofWhole("flightTime"),
  };
  const warnings = speed.sd > ROUGHEST_SPEED * speed.value ? [tooUncertain(speed.sd / speed.value, fps)] : [];
  if (isObject) return { ...measures, warnings };
  const isAtEdge = ({ x, y }: Position): boolean =>
    Math.min(x, y, frame.width - x, frame.height - y) < 3 * halfLengthOf(passage);
  const end = subject.sightings.at(-1)!;
  const shareSeen = trajectory.timeOf(end) / (whole?.flightTime ?? Infinity);
  if (!passage.rest) warnings.push(releaseUnseen(isAtEdge(subject.sightings[0]!)));
  else if (isAtEdge(end) && shareSeen < 0.8) warnings.push(leavesPicture(shareSeen < 0.5 ? "doubt" : "note"));
  const potted = pottedOf(solved, constants);
  const spins = spinOf(solved, measures.flightTime, halfTurns);
  return {
    ...measures,
    ...spins,
    ...(potted !== null && { potted }),
    warnings: [...warnings, ...spins.warnings],
  };
}

/** An unmarked wink looks the same after half a turn, so spins that differ by that much in a frame look alike, but for their blur. */
function spinOf(solved: Solved, flightTime: Estimate | null, halfTurns: number | undefined): Measures {
  const { subject, own, trajectory } = solved;
  const { wink, fps, sightings, passage } = subject;
  const misses = trajectory.misses();
  const turned = lowerMedian(
    sightings.map(
      ({ halfLength, halfWidth }, at) => Math.abs(misses[5 * at + 4]!) / (halfLength - halfWidth + 1e-6),
    ),
  );
  if (turned > 12 * DEGREE) return { warnings: [UNSTEADY_SPIN] };
  const seen = solved.estimate(
    (at) => 100 * at[FLIGHT.spin]!,
    Math.hypot(0.1, FLOORS.spin * 100 * own[FLIGHT.spin]!),
  );
  const fastest = own[OWN.speed]! * spinRatio(wink, FITTED_SPECS.potOffset.bounds[1]);
  const aliases = passage.turns.map((turn) => {
    const halves = Math.round((senseOf(passage) * turn - seen.value / fps) / Math.PI);
    return seen.value + halves * Math.PI * fps;
  });
  const possible = aliases.filter((spin, at) => at === 0 || Math.abs(spin) < fastest);
  // A wink leaves the mat level. Each alias agrees with the frames, but gives its own lean between them.
  const leanOf = (spin: number): number =>
    Math.abs(withinQuarterTurn(own[FLIGHT.phase]! + (seen.value - spin) * trajectory.timeOf(sightings[0]!)));
  const isOneLevel = passage.rest !== null && possible.some((spin) => leanOf(spin) < LEVEL);
  const spins = possible.filter((spin) => !isOneLevel || leanOf(spin) < 3 * LEVEL);
  const duration = flightTime?.value ?? trajectory.timeOf(sightings.at(-1)!);
  const turnsOf = (spin: number): number => (Math.abs(spin) * duration) / Math.PI;
  if (halfTurns !== undefined)
    spins.sort((one, other) => Math.abs(turnsOf(one) - halfTurns) - Math.abs(turnsOf(other) - halfTurns));
  const spinCandidates = spins.map((spin): SpinCandidate => ({
    spin: Math.abs(spin),
    halfTurns: Number(turnsOf(spin).toFixed(1)),
    sense: spin < 0 ? "backward" : "forward",
  }));
  if (spins.length > 1 && halfTurns === undefined)
    return { spinCandidates, warnings: [aliasedSpin(spinCandidates, fps)] };
  const spin = { ...seen, value: spins[0]! };
  const rotation = flightTime && {
    value: spin.value * duration,
    sd: Math.hypot(spin.sd * duration, spin.value * flightTime.sd),
  };
  return { spin, rotation, spinCandidates, warnings: [] };
}

/** True if it vanished, at a pot's height, into something of a pot's width; false if it was seen to reach the mat. */
function pottedOf({ subject, trajectory }: Solved, { potHeight, potTopDiameter }: Constants): boolean | null {
  const { passage, sightings, wink, fps } = subject;
  if (!passage.rest) return null;
  const end = sightings.at(-1)!;
  const heightAt = (time: number): number => trajectory.poseAt(time).centre[1] - trajectory.origin[1];
  const time = trajectory.timeOf(end);
  const [height, next] = [heightAt(time), heightAt(time + 1 / fps)];
  if (next > height) return null;
  if (passage.hiddenBy !== null && height > 0.5 * potHeight && next < potHeight + 2 * wink.radius) {
    const width = (passage.hiddenBy * wink.radius) / trajectory.outlineOf(trajectory.poseAt(time)).halfLength;
    if (Math.abs(Math.log(width / potTopDiameter)) < 0.3) return true;
  }
  return height < 0.5 * potHeight || (next < wink.radius && passage.hiddenBy === null) ? false : null;
}

/** Radians from level, within which a landing counts as flat. */
const FLAT = 12 * DEGREE;

function dropOf(solved: Solved): Measures {
  const { subject, own, trajectory } = solved;
  const heightOf = (index: number): Estimate =>
    solved.estimate(
      (at) => at[index]! ** 2 / (2 * GRAVITY),
      (FLOORS.height * own[index]! ** 2) / (2 * GRAVITY),
    );
  const landing = subject.sightings
    .filter((seen) => seen.halfLength > 0 && trajectory.timeOf(seen) < 0)
    .slice(-4);
  const leans = landing.map((seen) => {
    const level = trajectory.outlineOf(trajectory.poseAt(trajectory.timeOf(seen)));
    return Math.hypot(
      withinQuarterTurn(seen.angle - level.angle),
      (seen.halfWidth - level.halfWidth) / seen.halfLength,
    );
  });
  const flat = leans.length > 0 && lowerMedian(leans) < FLAT;
  const bounce = {
    time: subject.passage.sightings[0]!.tick / subject.fps + own[OWN.time]!,
    restitution: solved.estimate((at) => at[DROP.rebound]! / at[OWN.speed]!, 0.002),
    flat,
    dropHeight: heightOf(OWN.speed),
    reboundHeight: heightOf(DROP.rebound),
  };
  return { bounces: [bounce], warnings: flat ? [] : [NOT_FLAT] };
}

function slideOf(solved: Solved): Measures {
  const { subject, own } = solved;
  const distanceOf = (at: readonly number[]): number =>
    at[OWN.speed]! ** 2 / (2 * GRAVITY * at[SLIDE.friction]!);
  const slide = {
    time: subject.passage.sightings[0]!.tick / subject.fps,
    speed: solved.estimate((at) => at[OWN.speed]!, 2 * FLOORS.speed * own[OWN.speed]!),
    distance: solved.estimate(distanceOf, FLOORS.height * distanceOf(own)),
    friction: solved.estimate((at) => at[SLIDE.friction]!, FLOORS.height * own[SLIDE.friction]!),
  };
  return { slides: [slide], warnings: [] };
}
