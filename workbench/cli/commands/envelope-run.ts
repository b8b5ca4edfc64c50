import { availableParallelism } from "node:os";
import { DEGREES, MILLIMETRES } from "../../../calibration/display.ts";
import { formatChance } from "../../../calibration/envelope/chance.ts";
import { bestShotSimulation, type BestShot } from "../../../calibration/envelope/best-shot.ts";
import {
  curvesSimulation,
  hardestShotOf,
  potCurves,
  squopCurves,
} from "../../../calibration/envelope/curves.ts";
import { envelopeSimulation, USUAL_SAMPLES, type Sampling } from "../../../calibration/envelope/envelope.ts";
import { farthestShotOf, reachOf } from "../../../calibration/envelope/reach.ts";
import { aimAt, whyNoRoom, type Shot, type Target } from "../../../calibration/envelope/shot.ts";
import type { Simulation } from "../../../calibration/envelope/simulation.ts";
import { requireSquidger } from "../../../calibration/profile/offsets.ts";
import { chanceIntervalOf } from "../../../calibration/chance-interval.ts";
import { constantsOf, misfitNotices } from "../../../calibration/profile/profile.ts";
import type { FlightModel } from "../../../engine/constants.ts";
import { handOf, type Hand } from "../../../engine/hand.ts";
import { InputError } from "../../../engine/input-error.ts";
import type { WinkSize } from "../../../engine/wink.ts";
import {
  describeBasis,
  describeObstacle,
  describeStroke,
  outOfReach,
  speedNote,
  steadyHandNote,
  tooLowNote,
} from "../../../reports/figures/envelope/descriptions.ts";
import { describeChanceError, describeHandSource } from "../../../reports/figures/envelope/hand-notes.ts";
import { nodePool } from "../../pool/node.ts";
import { runSimulationOn } from "../../pool/run-simulation.ts";
import type * as EnvelopeTasks from "../../pool/tasks/envelope.ts";
import type { CommonOptions } from "../options.ts";
import { notice, print, printJson, wrap } from "../output.ts";
import { loadProfile } from "../profile.ts";
import { withProgress } from "../progress.ts";
import { bestShotJson, curvesJson, envelopeJson, reachJson } from "./envelope-json.ts";
import { bestShotText, curvesText, envelopeText, reachText } from "./envelope-text.ts";
import { airGapOf, describeAirGap, SWITCH_TO_AIR } from "../../../calibration/air-gap.ts";
import { spinOf, type SpinFlags } from "./shot.ts";

export interface EnvelopeFlags extends CommonOptions, SpinFlags {
  readonly wink: WinkSize;
  readonly tilt: number;
  readonly angle?: number;
  readonly force?: number;
  readonly pot?: number;
  readonly squop?: number;
  readonly trim?: number;
  readonly hand?: Hand;
  readonly squidger?: string;
  readonly byFeel?: boolean;
  readonly best?: boolean;
  readonly curves?: Target["kind"];
  readonly reach?: boolean;
  readonly samples?: number;
  readonly seed: number;
  readonly workers?: number;
  readonly model?: FlightModel;
}

interface Answer {
  readonly json: object;
  readonly text: string;
  /** The shot by which to judge whether air matters, and what to call it. */
  readonly flown: { readonly shot: Shot | null; readonly name?: string };
  /** What must be known to read the numbers. */
  readonly notes: readonly (string | null)[];
}

const USUAL_SQUOP_ANGLE = 45;
/** Each worker compiles the engine afresh, which costs about as much CPU time as this many of the search's quick shots. */
const SHOTS_A_WORKER = 6000;

export async function runEnvelope(flags: EnvelopeFlags, isTiltGiven: boolean): Promise<void> {
  const stored = loadProfile(flags).profile;
  const profile = { ...stored, model: flags.model ?? stored.model };
  const samples = flags.samples ?? (flags.curves ? USUAL_SAMPLES.point : USUAL_SAMPLES.shot);
  const squidger = flags.squidger === undefined ? null : requireSquidger(profile, flags.squidger);
  const hand = flags.hand ?? handOf(constantsOf(profile));
  const sampling = { profile, hand, squidger, seed: flags.seed, samples };
  if (flags.curves === "squop" && isTiltGiven)
    throw new InputError("--curves squop has tilts of its own: leave out --tilt.");
  // Unless told otherwise, a squop is played squop-style.
  const asked = flags.squop !== undefined && !isTiltGiven ? { ...flags, tilt: 0 } : flags;
  const answer = await (flags.best
    ? bestShot(flags, sampling, isTiltGiven)
    : (flags.reach ? reach : flags.curves ? curves : oneShot)(asked, sampling));
  const { shot, name } = answer.flown;
  const airGap = shot && airGapOf(constantsOf(profile), shot);
  const airNote = airGap && `${describeAirGap(airGap, name)} ${SWITCH_TO_AIR}`;
  const handSource = flags.reach ? null : describeHandSource(profile, hand);
  const boardNote =
    profile.model !== stored.model && (flags.pot ?? flags.squop) !== undefined
      ? `The practice board plays in the profile's model, ${stored.model}, where this force goes another distance.`
      : null;
  const notes = [...misfitNotices(profile), handSource, ...answer.notes, airNote, boardNote].filter(
    (note) => note !== null,
  );
  if (flags.json) printJson({ ...answer.json, airGap, notes });
  else print(answer.text);
  for (const note of notes) notice(`\n${wrap(note)}`);
}

async function oneShot(flags: EnvelopeFlags, sampling: Sampling): Promise<Answer> {
  const { shot, obstacle } = shotOf(flags, sampling);
  const envelope = await play(envelopeSimulation({ ...sampling, shot, byFeel: flags.byFeel }), flags);
  const { profile, hand } = envelope.question;
  const interval = obstacle === null ? chanceIntervalOf(envelope.question) : null;
  return {
    json: { ...envelopeJson(envelope), chanceInterval95: interval, obstacle },
    text: (obstacle === null ? "" : `${wrap(obstacle)}\n\n`) + envelopeText(envelope, interval),
    flown: { shot },
    notes: [
      flags.json ? obstacle : null,
      flags.json && shot.target ? describeChanceError(interval) : null,
      steadyHandNote(profile, hand, shot.tilt),
      tooLowNote(envelope.hand, shot.target),
      ...describeBasis(profile, shot.tilt, [shot.target?.kind ?? "open"]),
    ],
  };
}

function shotOf(flags: EnvelopeFlags, { profile }: Sampling): { shot: Shot; obstacle: string | null } {
  const target = targetOf(flags);
  if (target === null && flags.force === undefined) {
    throw new InputError("Say how hard to play: give --force NEWTONS, --pot MM or --squop MM.");
  }
  if (flags.angle === undefined) {
    throw new InputError(`Give --angle DEGREES${target ? ", or --best to search for one" : ""}.`);
  }
  const style = { size: flags.wink, tilt: flags.tilt, angle: flags.angle * DEGREES.size, ...spinOf(flags) };
  if (target === null) return { shot: { ...style, force: flags.force!, target }, obstacle: null };
  const { shot, obstacle } = aimAt(constantsOf(profile), style, target, flags.trim);
  if (shot === null) throw new InputError(`${outOfReach(target)} ${obstacle}`);
  return { shot, obstacle: obstacle && describeObstacle(target, obstacle) };
}

function targetOf({ pot, squop }: EnvelopeFlags): Target | null {
  const distance = pot ?? squop;
  if (distance === undefined) return null;
  return { kind: pot === undefined ? "squop" : "pot", distance: distance * MILLIMETRES.size };
}

async function bestShot(flags: EnvelopeFlags, sampling: Sampling, isTiltGiven: boolean): Promise<Answer> {
  const target = targetOf(flags);
  if (target === null) throw new InputError("--best needs a target: give --pot MM or --squop MM.");
  const crowded = whyNoRoom(constantsOf(sampling.profile), flags.wink, target);
  if (crowded !== null) throw new InputError(crowded);
  const angle = flags.angle === undefined ? null : flags.angle * DEGREES.size;
  const search = bestShotSimulation({
    ...sampling,
    size: flags.wink,
    target,
    spin: spinOf(flags),
    ...(isTiltGiven && { tilts: [flags.tilt] }),
    ...(angle !== null && { angles: [angle, angle] as const }),
  });
  const workers = flags.workers ?? Math.min(availableParallelism(), Math.ceil(search.shots / SHOTS_A_WORKER));
  const best = await play(search, { ...flags, workers }, leaderNotice());
  const tilt = best.winner?.shot.tilt ?? null;
  const { profile, hand } = best.question;
  const interval = best.winner && chanceIntervalOf({ profile, hand, shot: best.winner.shot });
  return {
    json: { ...bestShotJson(best), chanceInterval95: interval },
    text: bestShotText(best, interval),
    flown: { shot: best.winner?.shot ?? null },
    notes: [
      flags.json ? (best.obstacle ?? describeChanceError(interval)) : null,
      steadyHandNote(profile, hand, tilt),
      ...describeBasis(profile, tilt, [target.kind]),
    ],
  };
}

async function curves(flags: EnvelopeFlags, sampling: Sampling): Promise<Answer> {
  const isPot = flags.curves === "pot";
  if (isPot && flags.angle !== undefined)
    throw new InputError("--curves pot has angles of its own: leave out --angle.");
  const question = isPot
    ? potCurves(sampling, flags.wink, flags.tilt, spinOf(flags))
    : squopCurves(sampling, flags.wink, (flags.angle ?? USUAL_SQUOP_ANGLE) * DEGREES.size, spinOf(flags));
  const result = await play(curvesSimulation(question), flags);
  const { profile, hand } = result.question;
  const tilt = isPot ? flags.tilt : null;
  return {
    json: curvesJson(result),
    text: curvesText(result),
    flown: { shot: hardestShotOf(result), name: "the hardest of these shots" },
    notes: [
      describeChanceError(null),
      steadyHandNote(profile, hand, tilt),
      ...describeBasis(profile, tilt, [question.kind]),
    ],
  };
}

/** Says which shot leads, each time that changes. */
function leaderNotice(): (soFar: BestShot) => void {
  let leader: Shot | undefined;
  return ({ winner }) => {
    if (winner === null || winner.shot === leader) return;
    leader = winner.shot;
    // On a terminal the progress bar is on this line, and draws itself again on the next.
    if (process.stderr.isTTY) process.stderr.write("\r\u001B[K");
    notice(`Leading so far: ${describeStroke(leader)}, ${formatChance(winner.inSearch)} (unconfirmed).`);
  };
}

function reach(flags: EnvelopeFlags, { profile }: Sampling): Answer {
  if (flags.force === undefined) throw new InputError("--reach needs a force: give --force NEWTONS.");
  const result = reachOf(constantsOf(profile), flags.wink, flags.force);
  return {
    json: reachJson(result),
    text: reachText(result),
    flown: { shot: farthestShotOf(result), name: "the farthest flight" },
    notes: [speedNote(profile)],
  };
}

async function play<Result>(
  simulation: Simulation<Result>,
  { workers }: EnvelopeFlags,
  onRound?: (soFar: Result) => void,
): Promise<Result> {
  const pool = nodePool<typeof EnvelopeTasks>("envelope", workers);
  try {
    return await withProgress("Playing shots", simulation.shots, async ({ advance, signal }) => {
      let left = simulation.shots;
      const onShots = (count: number): void => {
        left -= count;
        advance(count);
      };
      const result = await runSimulationOn(pool, simulation, { signal, onShots, onRound });
      // A search can finish with shots to spare.
      advance(left);
      return result;
    });
  } finally {
    pool.close();
  }
}
