/** Shots played on the full engine. Each has a random stream of its own, named by its number. */
import type { Constants } from "../../engine/constants.ts";
import { fly, type Launch } from "../../engine/laws/flight.ts";
import { strayStroke, type Hand } from "../../engine/hand.ts";
import { forceFor, launchSpeed } from "../../engine/laws/felt.ts";
import { flatWink } from "../../engine/place.ts";
import { aimedLaunch, playShot } from "../../engine/play.ts";
import { seededRandom, type Random } from "../../engine/random.ts";
import type { PlacedWink, Scene, ShotOutcome, Stroke } from "../../engine/scene.ts";
import type { Point } from "../../engine/shadow.ts";
import { isAbove, isPotted } from "../../engine/squops.ts";
import { winkOf } from "../../engine/wink.ts";
import { drawConstants, type ConstantSampler } from "./draw-constants.ts";
import { aimAt, hardestForce, heightOf, SQUOPPED_SIZE, type Shot } from "./shot.ts";

/** One shot, to be played again and again. */
export interface Experiment {
  readonly constants: Constants;
  readonly shot: Shot;
  /** Null is a machine. */
  readonly hand: Hand | null;
  /** With this, every shot is played by a fresh draw of the constants. */
  readonly sampler?: ConstantSampler;
  /** The player finds the force by feel, so a draw changes the newtons and not the launch speed. */
  readonly byFeel?: boolean;
  /** Experiments on one stream meet the same luck, shot for shot. */
  readonly stream: string;
  /**
   * For shots that only rank one stroke against another. They are played with longer steps, and the hand's slips
   * cover their distribution evenly, so a few go further. No chance that is reported as final comes from them.
   */
  readonly rough?: boolean;
  /** A shot at the pot stops as soon as its ending is sure, so its `rest` is only where it had got to. */
  readonly endingOnly?: boolean;
}

/** The shots numbered from `from` up to, but not including, `to`. */
export interface Batch extends Experiment {
  readonly from: number;
  readonly to: number;
}

export type Ending = "made" | "bounced-out" | "missed";

/** Places are from where the wink started: x along the intended line, and y to the left of it. */
export interface Trial {
  readonly launch: Launch;
  /** Of the free flight, down to the height at which it started. */
  readonly range: number;
  /** Where the free flight comes down to the target's height. Null if it never gets that high. */
  readonly landing: Point | null;
  readonly rest: Point;
  readonly ending: Ending;
}

const PLAYED = 0;
const COVERED = 1;
/** About twice as quick, and it changes the ending of a few shots in a hundred, either way. */
const ROUGH_REFINEMENT = 0.35;

export function playBatch(batch: Batch): Trial[] {
  return Array.from({ length: batch.to - batch.from }, (_, index) => playTrial(batch, batch.from + index));
}

function playTrial(experiment: Experiment, sample: number): Trial {
  const { shot, hand, sampler, stream, rough } = experiment;
  const constants = sampler
    ? drawConstants(experiment.constants, sampler, seededRandom(stream, "fit", sample))
    : experiment.constants;
  const force = experiment.byFeel ? forceByFeel(experiment, constants) : shot.force;
  const { tilt, angle, lean = 0, backspin = false } = shot;
  const meant = { force, tilt, angle, lean, backspin, aim: 0, dig: 0 };
  const luck = rough ? evenLuck(stream, sample) : seededRandom(stream, "hand", sample);
  return playStroke({ ...experiment, constants }, strayStroke(constants, meant, hand, luck));
}

/** The force that gives the same launch speed on a drawn mat. In air it also makes up for the drawn drag. */
function forceByFeel({ constants: fitted, shot }: Experiment, drawn: Constants): number {
  if (drawn.model === "air" && shot.target)
    return aimAt(drawn, shot, shot.target, shot.trim).shot?.force ?? shot.force;
  const wink = winkOf(drawn, shot.size);
  return forceFor(drawn, wink, launchSpeed(fitted, wink, shot.force));
}

/** One stroke as it came out, in the scene of the shot that was meant. */
export function playStroke(
  { constants, shot, rough, endingOnly }: Pick<Experiment, "constants" | "shot" | "rough" | "endingOnly">,
  strayed: Stroke,
): Trial {
  const wink = winkOf(constants, shot.size);
  const stroke = { ...strayed, force: Math.min(strayed.force, hardestForce(constants, shot.size)) };

  const scene = sceneFor(constants, shot);
  const outcome = playShot(constants, scene, PLAYED, stroke, {
    refinement: rough ? ROUGH_REFINEMENT : 1,
    until: endingOnly && scene.pot ? "pot-decided" : "rest",
  });
  const [start, end] = [winkIn(scene, PLAYED).position, winkIn(outcome.scene, PLAYED).position];
  const launch = aimedLaunch(constants, wink, stroke);
  const reached = fly(constants, wink, launch, heightOf(constants, shot.target))?.range;
  return {
    launch,
    range: fly(constants, wink, launch)?.range ?? 0,
    landing:
      reached === undefined ? null : { x: reached * Math.cos(stroke.aim), y: reached * Math.sin(stroke.aim) },
    rest: { x: end.x - start.x, y: end.y - start.y },
    ending: endingOf(constants, shot, outcome),
  };
}

/** Irrationals that fractions approximate badly, one for each slip in a stroke. */
const STRIDES = [
  (1 + Math.sqrt(5)) / 2,
  Math.sqrt(3),
  Math.SQRT2,
  Math.sqrt(13),
  Math.sqrt(7),
  Math.sqrt(11),
];

/**
 * Quasi-random numbers: from one sample to the next, each draw steps round the unit interval by a stride of its
 * own. Any run of samples then covers every draw's distribution about evenly. The start is random, but near the
 * middle, so that the first stroke is a fair one.
 */
export function evenLuck(stream: string, sample: number): Random {
  const starts = seededRandom(stream, "starts");
  let draw = 0;
  const share = (): number => (starts.uniform(0.35, 0.65) + sample * STRIDES[draw++ % STRIDES.length]!) % 1;
  // Tukey's lambda distribution, which is within a few hundredths of the normal out to 3 sds.
  const quantile = (below: number): number => 4.91 * (below ** 0.14 - (1 - below) ** 0.14);
  return {
    uniform: (low = 0, high = 1) => low + (high - low) * share(),
    normal: (mean = 0, sd = 1) => mean + sd * quantile(share()),
  };
}

/** The target stands at the origin, on a mat with no edges. */
function sceneFor(constants: Constants, { size, target }: Shot): Scene {
  const winks = [flatWink(constants, PLAYED, size, target ? -target.distance : 0, 0)];
  if (target?.kind === "squop") winks.push(flatWink(constants, COVERED, SQUOPPED_SIZE, 0, 0));
  return { winks, pot: target?.kind === "pot", edges: false };
}

function endingOf(constants: Constants, { target }: Shot, { scene, events }: ShotOutcome): Ending {
  if (target === null) return "missed";
  const played = winkIn(scene, PLAYED);
  if (target.kind === "squop") return isAbove(constants, played, winkIn(scene, COVERED)) ? "made" : "missed";
  if (isPotted(constants, played)) return "made";
  return events.some(({ kind }) => kind === "enter-pot") ? "bounced-out" : "missed";
}

function winkIn(scene: Scene, id: number): PlacedWink {
  return scene.winks.find((wink) => wink.id === id)!;
}

export function madeIn(trials: readonly Trial[]): number {
  return trials.filter(({ ending }) => ending === "made").length;
}
