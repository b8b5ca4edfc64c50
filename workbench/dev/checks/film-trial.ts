/** Measures rendered clips as a player's would be, and compares each result with the truth. */
import { mean, median } from "d3";
import type { ClipAnalysis, ClipShot } from "../../../calibration/film/clip.ts";
import { fitFootage, watchClip } from "../../../calibration/film/measure-clip.ts";
import { constantsOf, priorProfile } from "../../../calibration/profile/profile.ts";
import { trackRows } from "../../../calibration/track/rows.ts";
import type { Estimate } from "../../../calibration/track/track.ts";
import { openClip } from "../../video/ffmpeg.ts";
import { fitRows } from "../fitting.ts";
import { renderClip, type TrueTrial, type Truth } from "../render/clip.ts";
import type { Recipe } from "../render/scene.ts";

export const MEASURES = ["speed", "elevation", "spin"] as const;
type Measure = (typeof MEASURES)[number];

const TOLERANCES: Record<Measure, (truth: number) => number> = {
  speed: (truth) => 0.03 * truth,
  elevation: () => (1.5 * Math.PI) / 180,
  spin: (truth) => Math.max(1.5, 0.02 * Math.abs(truth)),
};

export interface Match {
  readonly truth: TrueTrial;
  /** Unset if it was missed or rejected. */
  readonly found?: ClipShot;
  /** It turns more than a quarter turn a frame, so an unmarked wink's pictures fit a slower spin too. */
  readonly aliased: boolean;
}

export interface ClipTrial {
  readonly truth: Truth;
  readonly analysis: ClipAnalysis;
  readonly shots: readonly Match[];
  readonly dropsAndSlides: readonly Match[];
  /** Usable results where nothing of that kind happened. */
  readonly falseFinds: readonly ClipShot[];
  /** The fitted pot offset over the mean of the true ones, less 1. Unset if no row informs it. */
  readonly potOffsetError?: number;
}

const kindOf = ({ kind }: TrueTrial): string => (["pot", "potted", "squop"].includes(kind) ? "shot" : kind);

function isSame(trial: TrueTrial, shot: ClipShot): boolean {
  const frames = new Set(trial.centres.map(([frame]) => frame));
  const shared = shot.path.filter(({ frame }) => frames.has(frame));
  return kindOf(trial) === shot.kind && shared.length >= Math.min(frames.size, shot.path.length) / 2;
}

/** The analysis is told nothing. Only for the fit is each shot labelled pot or squop, as a player would do. */
export async function tryClip(recipe: Recipe): Promise<ClipTrial> {
  const { path, truth } = await renderClip(recipe);
  const footage = await watchClip(await openClip(path));
  const constants = constantsOf(priorProfile());
  const analysis = fitFootage(footage, {}, constants);
  const usable = analysis.shots.filter(({ verdict }) => verdict !== "rejected");
  const matches = truth.trials
    .filter((trial) => trial.kind !== "placed")
    .map((trial) => ({
      truth: trial,
      found: usable.find((shot) => isSame(trial, shot)),
      aliased: Math.abs(trial.spin) / truth.settings.fps > Math.PI / 2,
    }))
    .filter((match) => match.truth.steady || match.found);
  const shots = matches.filter((match) => kindOf(match.truth) === "shot");

  const labels = shots.flatMap(({ truth: { kind }, found }) =>
    found ? [[found.id, { tilt: kind === "squop" ? 0 : 1 }] as const] : [],
  );
  const labelled = fitFootage(footage, { shots: Object.fromEntries(labels) }, constants);
  const rows = trackRows(labelled.shots);
  const fitted = new Set(
    labelled.shots
      .filter(({ tilt, spin, verdict }) => tilt === 1 && spin && verdict === "ok")
      .map(({ id }) => id),
  );
  const offset = mean(shots, ({ truth: trial, found }) =>
    found && fitted.has(found.id) ? trial.offset : undefined,
  );
  return {
    truth,
    analysis,
    shots,
    dropsAndSlides: matches.filter((match) => !shots.includes(match)),
    falseFinds: usable.filter((shot) => !matches.some(({ found }) => found === shot)),
    potOffsetError: offset && fitRows(rows).constants.potOffset.value / offset - 1,
  };
}

export function isWithin({ truth, found }: Match, measure: Measure): boolean {
  const value = found?.[measure]?.value ?? NaN;
  return Math.abs(value - truth[measure]) <= TOLERANCES[measure](truth[measure]);
}

export function listsTrueSpin({ truth, found }: Match): boolean {
  const size = Math.abs(truth.spin);
  return (found?.spinCandidates ?? []).some(
    ({ spin }) => Math.abs(Math.abs(spin ?? NaN) - size) <= TOLERANCES.spin(size),
  );
}

/** The error in stated standard deviations, if there is a result. */
export function standardError(estimate: Estimate | null | undefined, truth: number): number | undefined {
  return estimate ? (estimate.value - truth) / estimate.sd : undefined;
}

/** Passed as sound, yet outside the tolerance and more than four stated sds from the truth. */
export function isConfidentlyWrong(match: Match): boolean {
  const { truth, found } = match;
  const isFar = (measure: Measure): boolean =>
    !isWithin(match, measure) && Math.abs(standardError(found?.[measure], truth[measure]) ?? 0) > 4;
  return found?.verdict === "ok" && MEASURES.some(isFar);
}

export interface Figure {
  readonly label: string;
  readonly value: string;
  readonly passes: boolean;
}

export function figuresOf(trials: readonly ClipTrial[]): Figure[] {
  const shots = trials.flatMap((trial) => trial.shots);
  const percent = (part = NaN): string => `${(100 * part).toFixed(1)}%`;
  const share = <Item>(
    label: string,
    items: readonly Item[],
    holds: (item: Item) => unknown,
    least = 0,
  ): Figure => {
    const count = items.filter(holds).length;
    return { label, value: `${count} of ${items.length}`, passes: count >= least * items.length };
  };
  const none = (label: string, { length }: readonly unknown[]): Figure => ({
    label,
    value: `${length}`,
    passes: length === 0,
  });
  const spinHolds = (match: Match): boolean =>
    isWithin(match, "spin") || (match.aliased && listsTrueSpin(match));
  const speedSd = median(shots, ({ found }) => found?.speed && found.speed.sd / found.speed.value) ?? NaN;
  const offsetErrors = trials.flatMap(({ potOffsetError }) =>
    potOffsetError === undefined ? [] : Math.abs(potOffsetError),
  );
  const honesty = MEASURES.map((measure) => {
    const errors = shots.flatMap(({ truth, found }) => standardError(found?.[measure], truth[measure]) ?? []);
    return share(`${measure} within 2 stated sds`, errors, (error) => Math.abs(error) <= 2, 0.9);
  });
  return [
    share("Shots found", shots, ({ found }) => found, 1),
    share("  and passed as sound", shots, ({ found }) => found?.verdict === "ok"),
    none(
      "False finds",
      trials.flatMap((trial) => trial.falseFinds),
    ),
    share("Speed within 3%", shots, (match) => isWithin(match, "speed"), 0.9),
    share("Elevation within 1.5°", shots, (match) => isWithin(match, "elevation"), 0.9),
    share("Spin within 2% or 1.5 rad/s", shots, (match) => isWithin(match, "spin")),
    share("  or listed, where frames are too few", shots, spinHolds, 0.9),
    share(
      "All three",
      shots,
      (match) => isWithin(match, "speed") && isWithin(match, "elevation") && spinHolds(match),
      0.9,
    ),
    ...honesty,
    none("Sound, yet out of tolerance by over 4 sds", shots.filter(isConfidentlyWrong)),
    { label: "Median stated error of speed", value: percent(speedSd), passes: speedSd < 0.025 },
    share("Clips whose fitted pot offset is within 4%", offsetErrors, (error) => error <= 0.04, 0.9),
    { label: "  its median error", value: percent(median(offsetErrors)), passes: true },
    share(
      "Potted shots seen to go in",
      shots.filter(({ truth }) => truth.potted),
      ({ found }) => found?.potted,
    ),
    none(
      "Others said to go in",
      shots.filter(({ truth, found }) => found?.potted && !truth.potted),
    ),
  ];
}
