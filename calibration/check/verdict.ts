/**
 * From predictions to a verdict.
 *
 * A count of the intervals that held cannot give one. The rows share the profile's errors, so a sound profile misses
 * in runs, and a vague one never misses. Instead each subject's errors are fitted as e = δ·h + G·u + noise, where h is
 * the size of each prediction and u holds the shared errors, as standard normals. That tests the common shift δ, and
 * the χ² that is left tests the spread.
 */
import { greatest, groups, max, mean, sum } from "d3";
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { capitalised, countOf, listOf, listSome } from "../../engine/words.ts";
import { scaledChiSquareTail, studentQuantile } from "../inference/distributions.ts";
import { addScaled, dot, zeros } from "../inference/vectors.ts";
import type { Row } from "../sheet/row.ts";
import { formatPrediction, type CheckResult, type Prediction, type Subject } from "./result.ts";

/** What the predictions of one subject have in common. */
export interface Topic {
  /** A plural, in lower case: "rebound heights". */
  readonly title: string;
  /** What a shift would put in doubt: "the mat restitution". Null if the priors alone would predict these as well. */
  readonly restsOn: string | null;
  /** A sentence on what else could cause a shift. */
  readonly otherCause?: string;
  /** Its shared errors act as factors. */
  readonly isPositive: boolean;
  /** The shift is in how widely the rows scatter, so there is no spread left to test. */
  readonly isOfScatter?: boolean;
  /** In place of `TOLERANCE` and `FEWEST_ROWS`. */
  readonly tolerance?: number;
  readonly fewestRows?: number;
  /** How to say a shift, where "12% above" would mislead. */
  readonly sayShift?: (shift: number) => string;
}

export interface Scored {
  readonly row: Row;
  readonly topic: Topic;
  readonly prediction: Pick<Prediction, "quantity" | "measured" | "predicted" | "interval95" | "score">;
  /** Null where another prediction's errors stand for this one's too. */
  readonly errors: Errors | null;
}

/** A prediction's error, taken apart. All in one unit, which need not be the quantity's. */
export interface Errors {
  readonly error: number;
  /** Of the part that is this prediction's alone. */
  readonly sd: number;
  /** How well `sd` is known, in degrees of freedom. */
  readonly degrees: number;
  /** The error that a shift of 100% would give. */
  readonly size: number;
  /** The error that one sd of each shared error would give. */
  readonly shared: readonly number[];
}

/** How often a sound profile may fail, over all the tests together. */
const FALSE_ALARMS = 0.01;
/** A subject holds once its rows rule out a shift this large. */
const TOLERANCE = 1 / 3;
/** Predictions are made to first order, so no number of rows can show a shift much smaller than this. */
const LEAST_SHIFT_SD = 0.005;
/** Keeps the sums positive definite where the rows are far more exact than the profile. */
const ROUNDING = 1e-12;
/** No two mats differ by this factor. */
const WRONG_UNIT = 5;
const TRIES_A_ROW = 5;
/** Fewer rows than this could hold by luck. */
const FEWEST_ROWS = 3;
/** A few rows this many sds out, among many that are not, are more likely mistyped than a fault of the profile. */
const FAR_OUT = { score: 4.5, share: 0.05, amongRows: 8 };

export function judge(scored: readonly Scored[]): CheckResult {
  const strays = strayRows(scored);
  const subjects = groups(scored, ({ topic }) => topic.title);
  const chance = FALSE_ALARMS / (2 * subjects.length);
  const judged = subjects.map(([, members]) => {
    const sound = members.filter(({ row }) => !strays.has(row));
    return judgeSubject(members, sound.length > 0 ? sound : members, chance);
  });
  const predictions = scored.map(predictionOf);
  const held = predictions.filter((each) => each.held).length;
  const [verdict, reason] = overall(judged, weightOf(new Set(scored.map(({ row }) => row))));
  const tally = `${held.toLocaleString("en-GB")} of ${countOf(scored.length, "prediction")} held`;
  const share = scored.length >= 20 ? ` (${Math.round((100 * held) / scored.length)}%)` : "";
  return {
    verdict,
    headline: `${tally}${share}. ${reason}`,
    held,
    count: scored.length,
    subjects: judged.map(({ subject }) => subject),
    predictions,
    warnings: strayWarnings(predictions.filter((_, index) => strays.has(scored[index]!.row))),
  };
}

function isHeld({ prediction: { measured, interval95 } }: Scored): boolean {
  return measured >= interval95[0] && measured <= interval95[1];
}

function predictionOf(scored: Scored): Prediction {
  const { id, file, line, source, kind, attempts, measured } = scored.row;
  return {
    id,
    file,
    line,
    ...(source !== undefined && { source }),
    kind,
    subject: capitalised(scored.topic.title),
    ...(attempts !== undefined && { distance: measured.distance!.value, attempts }),
    ...scored.prediction,
    held: isHeld(scored),
  };
}

function strayRows(scored: readonly Scored[]): Set<Row> {
  const strays = groups(
    scored,
    ({ row }) => row.kind,
    ({ row }) => row,
  ).flatMap(([, rows]) => {
    const far = rows.filter(([, own]) =>
      own.some(({ prediction }) => Math.abs(prediction.score) > FAR_OUT.score),
    );
    const areFew = rows.length >= FAR_OUT.amongRows && far.length <= Math.ceil(FAR_OUT.share * rows.length);
    return areFew ? far.map(([row]) => row) : [];
  });
  return new Set(strays);
}

function strayWarnings(predictions: readonly Prediction[]): CheckResult["warnings"] {
  const worst = greatest(predictions, ({ score }) => Math.abs(score));
  if (worst === undefined) return [];
  const rows = [...new Set(predictions.map(({ id }) => id))];
  const { measured, interval } = formatPrediction(worst);
  const [lie, them] = rows.length === 1 ? ["lies", "it"] : ["lie", "them"];
  const message =
    `${listSome(rows)} ${lie} far out: line ${worst.line} of ${worst.file} has ${measured} where ${interval} was predicted. ` +
    `Look for a slip in typing or measuring. The share that held counts ${them}, and the verdict does not.`;
  return [{ code: "outlier", message, rows }];
}

/** Generalised least squares for the shift, with the shared errors that these rows feel as further unknowns. */
function fitShift(members: readonly Errors[]): { shift: number; variance: number; chiSquare: number } {
  const width = max(members, ({ shared }) => shared.length)!;
  const felt = [...zeros(width).keys()].filter((slot) => members.some(({ shared }) => shared[slot]));
  const gradient = zeros(felt.length + 1);
  const information = gradient.map((_, line) => zeros(gradient.length).with(line, Number(line > 0)));
  let chiSquare = 0;
  for (const { error, sd, size, shared } of members) {
    const slopes = [size, ...felt.map((slot) => shared[slot] ?? 0)];
    addScaled(gradient, slopes, error / sd ** 2);
    slopes.forEach((slope, line) => slope !== 0 && addScaled(information[line]!, slopes, slope / sd ** 2));
    chiSquare += (error / sd) ** 2;
  }
  const symmetric = information.map((row, line) =>
    row.map(
      (_, at) => information[Math.max(line, at)]![Math.min(line, at)]! * (line === at ? 1 + ROUNDING : 1),
    ),
  );
  const inverse = new CholeskyDecomposition(symmetric).solve(Matrix.eye(gradient.length)).to2DArray();
  const best = inverse.map((row) => dot(row, gradient));
  return {
    shift: best[0]!,
    variance: inverse[0]![0]!,
    chiSquare: Math.max(chiSquare - dot(best, gradient), 0),
  };
}

interface Judged {
  readonly subject: Subject;
  readonly topic: Topic;
  readonly rows: readonly Row[];
  /** The rows lean away from the predictions, though not by enough to fail them. */
  readonly isDoubtful: boolean;
}

function judgeSubject(all: readonly Scored[], sound: readonly Scored[], chance: number): Judged {
  const { topic } = all[0]!;
  const members = sound.flatMap(({ errors }) => errors ?? []);
  const { shift, variance, chiSquare } = fitShift(members);
  const within = members.length - 1;
  const known = 1 / mean(members, ({ degrees }) => 1 / degrees)!;
  // Measurements that are larger all round may scatter more in proportion, which the shift has already counted.
  const spread = chiSquare / Math.max(1, 1 + shift) ** 2;
  // As in a two-sample t test, the new rows' own scatter is pooled with what the profile knew of it.
  const pooled = Number.isFinite(known) ? Math.max((known + spread) / (known + within), 1) : 1;
  const sd = Math.sqrt(pooled * variance + LEAST_SHIFT_SD ** 2);
  const distance = topic.isPositive && shift > 0 ? Math.log1p(shift) : Math.abs(shift);
  const reach = studentQuantile(0.975, known + within) * sd;

  // Shared errors that act as factors reach further upwards than downwards.
  const ofRows = fitShift(members.map((each) => ({ ...each, shared: [] }))).variance;
  const stretch = distance > 0 ? Math.abs(shift) / distance : 1;
  const ofShift = sd ** 2 + pooled * (variance - ofRows) * (stretch ** 2 - 1);
  const isShifted = scaledChiSquareTail(shift ** 2 / ofShift, 1, known + within) < chance;
  const isScattered = within > 0 && !topic.isOfScatter && scaledChiSquareTail(spread, within, known) < chance;
  const rows = [...new Set(sound.map(({ row }) => row))];
  const areEnough = rows.length >= (topic.fewestRows ?? FEWEST_ROWS);
  const isSharp = areEnough && distance + reach < (topic.tolerance ?? TOLERANCE);
  const isDoubtful = !isSharp && distance > reach;

  const lean =
    topic.sayShift?.(shift) ?? `${percent(shift)} ${shift > 0 ? "above" : "below"} what was predicted`;
  const they = `The ${topic.title}`;
  const [verdict, message] = ((): [Subject["verdict"], string] => {
    if (isShifted)
      return [
        "fails",
        `${they} came out ${lean}, which is more than chance allows. ${suspects(topic, shift)}`,
      ];
    if (isScattered) {
      const times = Math.sqrt(chiSquare / within).toFixed(1);
      return [
        "fails",
        `${they} stray ${times} times as far as predicted. The rows differ in a way that the profile misses, or their stated errors are too small.`,
      ];
    }
    if (isSharp) return ["holds", `${they} came out ${lean}, which chance allows.`];
    if (isDoubtful)
      return ["cannot-tell", `${they} came out ${lean}, which may be chance. Measure more of them.`];
    const isVague = ofRows < variance / 4;
    return [
      "cannot-tell",
      isVague && topic.restsOn !== null
        ? `${they} are predicted too loosely to fail, because the profile is unsure of ${topic.restsOn}.`
        : `${they} came out ${lean}, but it takes more of them to tell.`,
    ];
  })();
  const counts = { held: all.filter(isHeld).length, count: all.length };
  const subject = { title: capitalised(topic.title), verdict, ...counts, shift, shiftSd: sd, message };
  return { subject, topic, rows, isDoubtful };
}

function percent(share: number): string {
  const size = 100 * Math.abs(share);
  return `${size.toFixed(size < 1.95 ? 1 : 0)}%`;
}

function suspects({ restsOn, otherCause, sayShift }: Topic, shift: number): string {
  if (sayShift === undefined && !(Math.abs(Math.log1p(shift)) < Math.log(WRONG_UNIT)))
    return "So large a gap is most often a wrong unit: check the columns' headers.";
  return restsOn === null
    ? "Check the units, the frame rate, the landing heights and the flight model."
    : `That puts ${restsOn} in doubt.${otherCause === undefined ? "" : ` ${otherCause}`}`;
}

/** A tally of sixty tries is more of a sheet than one drop is. */
function weightOf(rows: Iterable<Row>): number {
  return sum(rows, ({ attempts }) => (attempts === undefined ? 1 : attempts / TRIES_A_ROW));
}

/** The profile holds only if most rows, and most of its own predictions, were a real test. A flight that obeys gravity is none. */
function overall(judged: readonly Judged[], whole: number): [Subject["verdict"], string] {
  const say = (some: readonly Judged[]): string =>
    some
      .slice(0, 2)
      .map(({ subject }) => subject.message)
      .join(" ");
  const withVerdict = (verdict: Subject["verdict"]): Judged[] =>
    judged.filter(({ subject }) => subject.verdict === verdict);
  const failed = withVerdict("fails");
  if (failed.length > 0) return ["fails", say(failed)];
  const doubtful = judged.filter(({ isDoubtful }) => isDoubtful);
  if (doubtful.length > 0) return ["cannot-tell", say(doubtful)];

  const untested = withVerdict("cannot-tell").sort((a, b) => b.rows.length - a.rows.length);
  const passed = withVerdict("holds").filter(({ topic }) => topic.restsOn !== null);
  const ofProfile = untested.filter(({ topic }) => topic.restsOn !== null);
  const countIn = (some: readonly Judged[]): number => sum(some, ({ rows }) => weightOf(rows));
  const coversRows = 2 * weightOf(new Set(passed.flatMap(({ rows }) => rows))) >= whole;
  if (!coversRows || countIn(passed) <= countIn(ofProfile)) {
    return [
      "cannot-tell",
      untested.length === 0
        ? "Most of these rows test only the flight, which any profile would pass. Note each shot's tilt and rotation, or its force."
        : say(ofProfile.length > 0 ? ofProfile : untested),
    ];
  }
  const titles = listOf(
    untested.map(({ topic }) => topic.title),
    3,
  );
  const gap = untested.length === 0 ? "" : ` It could not be tested on the ${titles}.`;
  return ["holds", `The profile agrees with these rows, and they were exact enough to have failed it.${gap}`];
}
