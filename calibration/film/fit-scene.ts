/** Fits each passage alone, to weed its sightings and learn their noise, and then all of them with one camera. */
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { DEGREE } from "../../engine/units.ts";
import { clamp, dot, lowerMedian, sandwich } from "../inference/vectors.ts";
import { withShared, type Estimate } from "../track/track.ts";
import { lookingDownOn, sharedCount, sharedOf } from "./camera.ts";
import { steadyTurning } from "./ellipse.ts";
import { fitJointly, type Block, type JointFit } from "./joint-fit.ts";
import { firstGuess, halfLengthOf, OWN, senseOf, Trajectory, type Subject } from "./trajectory.ts";

/** A subject, with the unknowns that fit it. */
export interface Fitted {
  readonly subject: Subject;
  readonly shared: readonly number[];
  readonly own: readonly number[];
  /** The centres' root mean square miss, in pixels. */
  readonly scatter: number;
}

export const FEWEST_SIGHTINGS = 5;
/** In sds. */
const STRAY = 4;
/** A corrected centre is a click: this many times as rough as a measured one. */
const CLICK = 3;

function spreadsOf({ sightings }: Subject): number[] {
  const typical = lowerMedian(sightings.map(({ sd }) => sd)) + 1e-3;
  return sightings.map(({ sd, halfLength }) =>
    halfLength === 0 ? CLICK : Math.hypot(sd / typical, 1) / Math.SQRT2,
  );
}

function blockOf(subject: Subject, viewpoints: number): Block {
  const spreads = spreadsOf(subject);
  return {
    uses: sharedOf(subject.viewpoint, viewpoints),
    residuals: (shared, own) => new Trajectory(subject, shared, own).residuals(spreads),
  };
}

/** What a sighting's noise is taken to be until the fit says otherwise, from the wink's half-length in pixels. */
export function usualNoise(halfLength: number): Subject["noise"] {
  const pixels = 0.1 + 0.008 * halfLength;
  return [pixels, 2 * pixels, 2 * pixels, 2 * pixels];
}

/** Null where no trajectory fits. */
export function fitAlone(given: Subject): Fitted | null {
  const { passage, frame, isObject } = given;
  const turning = isObject ? { rate: 0, angleAt: () => 0 } : steadyTurning(passage.sightings);
  // An outline looks the same from either side, so the heading starts on each side of the line of sight.
  const middle = passage.sightings[passage.sightings.length >> 1]!;
  const square = (-senseOf(passage) * (middle.x - frame.width / 2)) / Math.max(frame.width, frame.height);
  const headings = isObject || passage.kind !== "flight" ? [0] : [square - 12 * DEGREE, square + 12 * DEGREE];
  const flat = passage.rest ?? (passage.kind === "slide" ? middle : null);
  const above = flat ? Math.asin(clamp(flat.halfWidth / flat.halfLength - 0.06, 0.05, 0.9)) : 12 * DEGREE;
  const shared = lookingDownOn(frame, flat ?? passage.sightings.at(-1)!, above);
  // Loosely at first, so that a stray sighting cannot bend the fit to itself.
  let subject: Subject = { ...given, viewpoint: 0, noise: usualNoise(3 * halfLengthOf(passage)) };
  let fit = headings
    .map((heading) =>
      fitJointly([blockOf(subject, 1)], { shared, own: [firstGuess(subject, heading, turning)] }),
    )
    .reduce((best, other) => (other.chiSquare < best.chiSquare ? other : best));
  let scatter = Infinity;
  for (let round = 0; round < 3; round++) {
    if (!Number.isFinite(fit.chiSquare)) return null;
    subject = weeded(subject, new Trajectory(subject, fit.shared, fit.own[0]!));
    if (subject.sightings.length < FEWEST_SIGHTINGS) return null;
    if (round === 0) fit = fitJointly([blockOf(subject, 1)], fit);
    const measured = noiseOf(subject, new Trajectory(subject, fit.shared, fit.own[0]!));
    [subject, scatter] = [{ ...subject, noise: measured.noise }, measured.scatter];
    fit = fitJointly([blockOf(subject, 1)], fit);
  }
  const isSound = fit.blocks[0]!.covariance.flat().every(Number.isFinite) && fit.own[0]![OWN.speed]! > 0;
  return isSound ? { subject, shared: fit.shared, own: fit.own[0]!, scatter } : null;
}

/** Leaves out the sightings from before the release and after the landing, and those far from the rest. */
function weeded(subject: Subject, trajectory: Trajectory): Subject {
  const { sightings, passage, fps, wink } = subject;
  const [misses, spreads] = [trajectory.misses(), spreadsOf(subject)];
  const missOf = (index: number, part: number): number =>
    Math.abs(misses[5 * index + part]!) / spreads[index]!;
  const usual = usualNoise(halfLengthOf(passage));
  const limits = [0, 1, 2, 3, 4].map((part) => {
    const sd = 1.48 * lowerMedian(sightings.map((_, index) => missOf(index, part)));
    return STRAY * Math.hypot(sd, 0.5 * usual[Math.max(0, part - 1)]!);
  });
  const exposure = passage.exposure / fps / 2;
  const isInAir = (time: number): boolean => {
    if (passage.kind === "drop")
      return Math.abs(time) > exposure && trajectory.poseAt(time + exposure).centre[1] > trajectory.origin[1];
    if (passage.kind === "slide" || !passage.rest) return true;
    const [now, soon] = [trajectory.poseAt(time), trajectory.poseAt(time + exposure + 1e-4)];
    const rim = wink.radius * Math.hypot(soon.normal[0], soon.normal[2]);
    return time > exposure && (soon.centre[1] > now.centre[1] || soon.centre[1] - trajectory.origin[1] > rim);
  };
  const landed = sightings.find(
    (seen) => trajectory.timeOf(seen) > 2 * exposure && !isInAir(trajectory.timeOf(seen)),
  );
  const kept = sightings.filter(
    (seen, index) =>
      seen.halfLength === 0 ||
      (seen.tick < (landed?.tick ?? Infinity) &&
        isInAir(trajectory.timeOf(seen)) &&
        limits.every((limit, part) => missOf(index, part) <= limit)),
  );
  return { ...subject, sightings: kept };
}

/**
 * From the misses, drawn towards the usual where they are few. Neighbouring frames err alike, since the wink crosses
 * the same background, so each sd is widened by √((1 + ρ)/(1 − ρ)) for a correlation ρ between them.
 */
function noiseOf(subject: Subject, trajectory: Trajectory): { noise: Subject["noise"]; scatter: number } {
  const [misses, spreads] = [trajectory.misses(), spreadsOf(subject)];
  const usual = usualNoise(halfLengthOf(subject.passage));
  const of = (
    channel: number,
    parts: readonly number[],
    unknowns: number,
  ): { sd: number; widened: number } => {
    const series = parts.map((part) => spreads.map((spread, index) => misses[5 * index + part]! / spread));
    const squares = series.reduce((sum, values) => sum + dot(values, values), 0);
    const lagged = series.reduce((sum, values) => sum + dot(values.slice(1), values), 0);
    const freedom = Math.max(1, parts.length * spreads.length - unknowns);
    const sd = Math.sqrt((squares + 4 * usual[channel]! ** 2) / (freedom + 4));
    const correlation = clamp(lagged / (squares + 1e-12) + 3 / spreads.length, 0.2, 0.9);
    return { sd, widened: sd * Math.sqrt((1 + correlation) / (1 - correlation)) };
  };
  const centre = of(0, [0, 1], 6);
  return {
    noise: [centre.widened, of(1, [2], 2).widened, of(2, [3], 3).widened, of(3, [4], 2).widened],
    scatter: centre.sd,
  };
}

/** The most errors that a clip's shots are said to share. What is left over joins each shot's own. */
const SHARED_ERRORS = 4;

export interface Solved extends Fitted {
  readonly trajectory: Trajectory;
  /** Of any smooth function of the unknowns. `floor` is an sd of its own, for what the model leaves out. */
  estimate(of: (own: readonly number[], trajectory: Trajectory) => number, floor: number): Estimate;
}

/** In the order given. */
export function fitTogether(alone: readonly Fitted[]): Solved[] {
  if (alone.length === 0) return [];
  const viewpoints = [...new Set(alone.map(({ subject }) => subject.viewpoint))];
  const subjects = alone.map(({ subject }) => ({
    ...subject,
    viewpoint: viewpoints.indexOf(subject.viewpoint),
  }));
  const shared = Array.from({ length: sharedCount(viewpoints.length) }, (_, index) =>
    lowerMedian(alone.map((fitted) => fitted.shared[index] ?? 0)),
  );
  const fit = fitJointly(
    subjects.map((subject) => blockOf(subject, viewpoints.length)),
    { shared, own: alone.map(({ own }) => own) },
  );
  const modes = modesOf(fit);
  return subjects.map((subject, index) => {
    const own = fit.own[index]!;
    const { covariance, slopes } = fit.blocks[index]!;
    const trajectory = new Trajectory(subject, fit.shared, own);
    const estimate: Solved["estimate"] = (of, floor) => {
      const value = of(own, trajectory);
      const slopeTo = (movedShared: readonly number[], movedOwn: readonly number[]): number =>
        (of(movedOwn, new Trajectory(subject, movedShared, movedOwn)) - value) / 1e-6;
      const byOwn = own.map((old, at) => slopeTo(fit.shared, own.with(at, old + 1e-6)));
      const byShared = fit.shared.map(
        (old, by) =>
          slopeTo(fit.shared.with(by, old + 1e-6), own) +
          dot(
            byOwn,
            slopes.map((row) => row[by]!),
          ),
      );
      const shifts = modes.map((mode) => dot(byShared, mode));
      const leftOver = Math.max(0, sandwich(byShared, fit.sharedCovariance) - dot(shifts, shifts));
      const sd = Math.sqrt(sandwich(byOwn, covariance) + leftOver + floor ** 2);
      return withShared(
        { value, sd },
        Object.fromEntries(shifts.map((shift, at) => [`camera-${at + 1}`, shift])),
      );
    };
    return { subject, shared: fit.shared, own, scatter: alone[index]!.scatter, trajectory, estimate };
  });
}

/** The independent errors of the shared unknowns that move the speeds and elevations most, each one sd long. */
function modesOf({ sharedCovariance, blocks, own }: JointFit): number[][] {
  const { leftSingularVectors, diagonal } = new SingularValueDecomposition(
    new Matrix(sharedCovariance as number[][]),
  );
  const root = leftSingularVectors.mulRowVector(diagonal.map(Math.sqrt));
  const effects = new Matrix(
    blocks.flatMap(({ slopes }, at) => [
      slopes[OWN.speed]!.map((slope) => slope / own[at]![OWN.speed]!),
      slopes[OWN.speed + 1]!,
    ]),
  ).mmul(root);
  const directions = new SingularValueDecomposition(effects.transpose().mmul(effects)).leftSingularVectors;
  return root.mmul(directions).transpose().to2DArray().slice(0, Math.min(SHARED_ERRORS, effects.rows));
}
