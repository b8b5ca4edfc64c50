/** The chance of a pot or of a squop, against distance, for a few styles of shot. */
import { greatest } from "d3";
import type { Constants } from "../../engine/constants.ts";
import type { Style } from "../../engine/solver.ts";
import type { WinkSize } from "../../engine/wink.ts";
import { DEGREES, MILLIMETRES } from "../display.ts";
import { constantsOf } from "../profile/profile.ts";
import { chanceOf, type Chance } from "./chance.ts";
import { withChosenOffsets, type Sampling } from "./envelope.ts";
import {
  ranked,
  shotsIn,
  type Heat,
  doublings,
  tallyOf,
  topUp,
  type Rounds,
  type Simulation,
  type Tally,
} from "./simulation.ts";
import { aimAt, nearestDistance, trimForSpeed, type AimedShot, type Spin, type Target } from "./shot.ts";

/** `samples` is for each point. */
export interface CurvesQuestion extends Sampling {
  readonly kind: Target["kind"];
  readonly size: WinkSize;
  /** A curve for each. */
  readonly styles: readonly (Style & Spin)[];
  readonly distances: readonly number[];
}

export type CurvePoint = { readonly distance: number } & (
  | { readonly shot: AimedShot; readonly made: Chance; readonly bouncedOut: Chance }
  | { readonly shot: null; readonly obstacle: string }
);

export interface Curves {
  readonly question: CurvesQuestion;
  /** In the order of the question's styles, then of its distances. */
  readonly curves: readonly (readonly CurvePoint[])[];
}

const POT_ANGLES = [50, 60, 70, 80];
const POT_DISTANCES = [32, 38, 46, 56, 70, 90, 115, 150, 190, 240, 300, 400];
const SQUOP_TILTS = [0, 0.5, 1];
const SQUOP_DISTANCES = [24, 30, 38, 48, 60, 75, 95, 120, 150];

/** Pots at four angles. */
export function potCurves(sampling: Sampling, size: WinkSize, tilt: number, spin: Spin = {}): CurvesQuestion {
  const styles = POT_ANGLES.map((angle) => ({ ...spin, size, tilt, angle: angle * DEGREES.size }));
  return {
    ...sampling,
    kind: "pot",
    size,
    styles,
    distances: withRoom(sampling, size, "pot", POT_DISTANCES),
  };
}

/** Squops at three tilts. */
export function squopCurves(
  sampling: Sampling,
  size: WinkSize,
  angle: number,
  spin: Spin = {},
): CurvesQuestion {
  const styles = SQUOP_TILTS.map((tilt) => ({ ...spin, size, tilt, angle }));
  return {
    ...sampling,
    kind: "squop",
    size,
    styles,
    distances: withRoom(sampling, size, "squop", SQUOP_DISTANCES),
  };
}

function withRoom(
  { profile }: Sampling,
  size: WinkSize,
  kind: Target["kind"],
  millimetres: number[],
): number[] {
  const nearest = nearestDistance(constantsOf(profile), size, kind);
  return millimetres.map((each) => each * MILLIMETRES.size).filter((distance) => distance >= nearest);
}

/**
 * A pot is played at the middle of the mouth. A wink played at the middle of another tends to run off it, so
 * each squop's force is first chosen from these changes of launch speed, in practice shots that are then set aside.
 */
const TRIMS = { pot: [0], squop: [-0.32, -0.25, -0.19, -0.14, -0.1, -0.07, -0.04, -0.01] };
const PRACTICE_HEATS: Record<Target["kind"], readonly Heat[]> = {
  pot: [],
  squop: [
    { shots: 1, keep: 6 },
    { shots: 5, keep: 3 },
    { shots: 20, keep: 1 },
  ],
};
const FIRST_PICTURE = 4;

type Entrant = Tally & { readonly shot: AimedShot };

interface Place {
  readonly distance: number;
  readonly obstacle: string | null;
  /** The forces still in the running, best first. None where there is an obstacle. */
  field: Entrant[];
}

export function curvesSimulation(asked: CurvesQuestion): Simulation<Curves> {
  const question = withChosenOffsets(asked, asked.size);
  const constants = constantsOf(question.profile);
  const open = placesOf(constants, question)
    .flat()
    .filter(({ obstacle }) => obstacle === null).length;
  const practice = shotsIn(PRACTICE_HEATS[question.kind], TRIMS[question.kind].length);
  return { shots: open * (practice + question.samples), rounds: () => sample(constants, question) };
}

function* sample(constants: Constants, question: CurvesQuestion): Rounds<Curves> {
  const places = placesOf(constants, question);
  const result = (): Curves => ({ question, curves: places.map((curve) => curve.map(pointOf)) });
  const entrants = (): Tally[] => places.flat().flatMap(({ field }) => field);
  let soFar: typeof result | null = null;
  for (const { shots, keep } of PRACTICE_HEATS[question.kind]) {
    yield* topUp(entrants(), () => shots, soFar);
    for (const place of places.flat()) place.field = ranked(place.field).slice(0, keep);
    soFar = result;
  }
  // The practice shots stay on show, and out of the count, until as many fresh ones have been played.
  const practice = PRACTICE_HEATS[question.kind].at(-1);
  if (practice) {
    const practised = result();
    soFar = (): Curves => practised;
    for (const place of places.flat()) place.field = place.field.map(afresh);
  }
  for (const count of doublings(practice?.shots ?? FIRST_PICTURE, question.samples)) {
    yield* topUp(entrants(), () => count, soFar);
    soFar = result;
  }
  return result();
}

function afresh({ shot, experiment }: Entrant): Entrant {
  return { ...tallyOf({ ...experiment, stream: `${experiment.stream}/fresh` }), shot };
}

/** Every point has luck of its own, so their errors are independent, as error bars are taken to be. */
function placesOf(constants: Constants, { kind, styles, distances, hand, seed }: CurvesQuestion): Place[][] {
  return styles.map((style, curve) =>
    distances.map((distance, point) => {
      const aims = TRIMS[kind].map((trim) =>
        aimAt(constants, style, { kind, distance }, trimForSpeed(constants, style.size, trim)),
      );
      const stream = `${seed}/${kind}/${curve}/${point}`;
      const field = aims.flatMap(({ shot, obstacle }) =>
        shot === null || obstacle !== null
          ? []
          : { ...tallyOf({ constants, shot, hand, stream, endingOnly: true }), shot },
      );
      return { distance, obstacle: aims[0]!.obstacle, field };
    }),
  );
}

function pointOf({ distance, obstacle, field: [best] }: Place): CurvePoint {
  if (best === undefined) return { distance, shot: null, obstacle: obstacle! };
  const { shot, trials } = best;
  return { distance, shot, made: chanceOf(trials, "made"), bouncedOut: chanceOf(trials, "bounced-out") };
}

/** The shot with the most force, to which air matters most. Null if the curves have none. */
export function hardestShotOf({ curves }: Curves): AimedShot | null {
  const shots = curves.flat().flatMap(({ shot }) => shot ?? []);
  return greatest(shots, ({ force }) => force) ?? null;
}
