/**
 * What flights filmed together share: one ruler, one clock, one camera and the air. None of their errors averages
 * away, so they are fitted to all the flights at once, and what remains of them is handed on by name.
 *
 * Each flight's points give a Gaussian estimate of three numbers: the drag coefficient, the camera's roll, and
 * gravity as its ruler and clock show it. Those of flights that agree are then pooled.
 */
import { groups, least, max, median, pairs, range, sum } from "d3";
import { inverse, Matrix } from "ml-matrix";
import { FITTED_SPECS, GRAVITY, type Constants, type FlightModel } from "../../engine/constants.ts";
import { DEGREE } from "../../engine/units.ts";
import { countOf } from "../../engine/words.ts";
import { DEGREES, formatValue, PURE_NUMBER } from "../display.ts";
import { sha256Of } from "../text/hash.ts";
import { launchOf, ownFall, type Conditions, type Flight } from "./flight.ts";
import { AXES, extentOf, fallOf, fitCurve, type Arc } from "./path.ts";
import {
  independentErrors,
  likeliestPool,
  ownValues,
  pool,
  squaredLength,
  type Gaussian,
} from "./pooling.ts";
import { scaled, valueAt } from "./polynomial.ts";
import {
  expectedFall,
  isStandard,
  RIM_MISS,
  rimExcess,
  RULER_RANGE,
  VAGUE_GRAVITY,
  type Setup,
} from "./scale.ts";
import { warning, type Estimate, type TrackWarning } from "./track.ts";

export interface Member {
  /** Null for a track that only slides. */
  readonly flight: Flight | null;
  readonly setup: Setup;
  readonly hasPlumbLine: boolean;
  /** The share by which the rim looks wider for each unit of x, as it does to a camera that is not square to the flight. */
  readonly widening: Estimate | null;
  /** Whether its points and times are free of doubt. */
  readonly isSound: boolean;
}

/** The conditions to measure a flight under, and how they may be wrong. */
export interface Calibration {
  readonly conditions: Conditions;
  /** The conditions with one independent error one sd out. Its whole batch shares each that has a name. */
  readonly errors: readonly { readonly name?: string; readonly conditions: Conditions }[];
  readonly batch: string;
  /** As a multiple of true gravity, where a batch has checked it. */
  readonly gravity?: Estimate;
  readonly dragCoefficient?: Estimate;
  readonly warnings: readonly TrackWarning[];
}

/** The sds of what is not known before the tracks are seen. The ruler's is a share of itself. */
const PRIOR_SD = { drag: 0.6, roll: 3 * DEGREE, rollWithPlumbLine: 0.5 * DEGREE, ruler: 0.03 };
/** What gravity cannot check, as shares: a camera's clock (29.97 fps is called 30), and gravity's change with latitude. */
const UNCHECKED_SD = { clock: 0.001, gravity: 0.0015 };

/** The three unknowns are counted in prior sds from their priors' centres, in this order. */
const UNKNOWNS = ["drag", "roll", "scale"] as const;
type Unknowns = readonly number[];

/** A member with a flight, and what its points say. */
interface Subject extends Member {
  readonly flight: Flight;
  readonly conditionsAt: (unknowns: Unknowns) => Conditions & { readonly fall: number };
  /** The unknowns by the profile: its flight model, a level camera and a true ruler. */
  readonly assumed: Unknowns;
}

/** `model` "vacuum" fits no drag. The result is in the members' order. */
export function calibrate(
  members: readonly Member[],
  constants: Constants,
  model?: FlightModel,
): Calibration[] {
  const assumedDrag = (model ?? constants.model) === "vacuum" ? 0 : constants.dragCoefficient;
  const subjects = new Map(
    members.map((member) => [member, subjectOf(member, assumedDrag, model === "vacuum")]),
  );
  const evidence = new Map(
    [...subjects.values()].filter(isFittable).map((subject) => [subject, ownEvidence(subject)]),
  );
  const pooled = new Map(batchesOf(evidence).flatMap((batch) => together(batch, evidence)));
  const rulerBound = rulerBoundOf(members.filter(({ flight, setup }) => !flight || !expectedFall(setup)));
  return members.map((member) => {
    const subject = subjects.get(member);
    const fromBatch = subject ? pooled.get(subject) : borrowed(member.setup, pooled);
    return (
      fromBatch ??
      withScaleBound(
        alone(member, assumedDrag, subject, subject && evidence.get(subject)),
        member,
        rulerBound,
      )
    );
  });
}

function subjectOf(member: Member, assumedDrag: number, isVacuum: boolean): Subject | undefined {
  const { flight, setup, hasPlumbLine } = member;
  if (!flight) return undefined;
  const [usualDrag, dragSd] = isVacuum ? [0, 0] : [FITTED_SPECS.dragCoefficient.value, PRIOR_SD.drag];
  const [seen, expected] = [fallOf(flight.seen.y).value, expectedFall(setup)];
  const fall = expected && Math.abs(Math.log(seen / expected)) < RULER_RANGE ? expected : seen;
  return {
    ...member,
    flight,
    assumed: [isVacuum ? 0 : (assumedDrag - usualDrag) / dragSd, 0, 0],
    conditionsAt: ([drag, roll, scale]) => ({
      secondsPerFrame: setup.secondsPerFrame,
      metresPerUnit: setup.metresPerUnit,
      dragCoefficient: usualDrag + drag! * dragSd,
      roll: roll! * (hasPlumbLine ? PRIOR_SD.rollWithPlumbLine : PRIOR_SD.roll),
      fall: fall * (1 + scale! * PRIOR_SD.ruler),
    }),
  };
}

const FEWEST_POINTS = 6;

function isFittable(subject: Subject | undefined): subject is Subject {
  return !!subject?.isSound && subject.flight.seen.samples.length >= FEWEST_POINTS;
}

/** Stands for no knowledge at all of an unknown, such as the roll of a fall that has no x. In prior sds. */
const UNINFORMED_SD = 100;
const NUDGE = 0.01;

/** What a flight's points say of the unknowns, by one Gauss–Newton step from `around`, with its launch left free. */
function evidenceOf({ flight, conditionsAt }: Subject, around: Unknowns): Gaussian {
  const arcAt = (unknowns: Unknowns): Arc => launchOf(flight, conditionsAt(unknowns)).arc;
  const arc = arcAt(around);
  const curve = fitCurve(arc.samples, flight.path);
  const leastNoise = Math.max(Math.hypot(curve.x.scatter, curve.y.scatter) / 4, flight.path.size / 50_000);
  const residualsOf = (fitted: Arc): Matrix =>
    Matrix.columnVector(
      AXES.flatMap((axis) =>
        fitted.samples.map(
          (sample) =>
            (sample[axis] - valueAt(fitted[axis], sample.time)) / Math.max(curve[axis].scatter, leastNoise),
        ),
      ),
    );
  const residuals = residualsOf(arc);
  const hasX = extentOf(flight.seen.samples, "x") > 0;
  const design = new Matrix(
    UNKNOWNS.map((name, at) => {
      const nudged = name === "roll" && !hasX ? arc : arcAt(around.with(at, around[at]! + NUDGE));
      return Matrix.sub(residuals, residualsOf(nudged)).div(NUDGE).to1DArray();
    }),
  );
  const information = design.mmul(design.transpose());
  const covarianceAt = (variance: number): Matrix =>
    inverse(Matrix.div(information, variance).add(Matrix.eye(3, 3, UNINFORMED_SD ** -2)));
  const step = covarianceAt(1).mmul(design.mmul(residuals));
  const squares = residuals.sub(design.transpose().mmul(step)).norm() ** 2;
  const variance = Math.max(squares / (residuals.rows - 7), 0.01);
  return { mean: step.add(Matrix.columnVector(around)), covariance: covarianceAt(variance) };
}

/** Drag's effect is not quite linear, so the step is taken again from where the first one ends. */
function ownEvidence(subject: Subject): Gaussian {
  const first = pool([evidenceOf(subject, subject.assumed)]);
  return evidenceOf(subject, first.mean.to1DArray());
}

function gravityOf({ mean, covariance }: Gaussian): Estimate {
  return { value: 1 + mean.get(2, 0) * PRIOR_SD.ruler, sd: Math.sqrt(covariance.get(2, 2)) * PRIOR_SD.ruler };
}

function estimateOf(
  subject: Subject,
  { mean, covariance }: Gaussian,
  key: "dragCoefficient" | "roll",
): Estimate {
  const centre = mean.to1DArray();
  const value = subject.conditionsAt(centre)[key];
  return {
    value,
    sd: subject.conditionsAt(centre.map((one, at) => one + Math.sqrt(covariance.get(at, at))))[key] - value,
  };
}

/** Flights whose gravities are further apart than this share, and this many sds, plainly have different rulers. */
const APART = { share: 0.025, sds: 3 };

/** The sets of flights that have one frame rate and agree on gravity. Two alone must agree closely, since that is easily chance. */
function batchesOf(evidence: ReadonlyMap<Subject, Gaussian>): Subject[][] {
  const candidates = [...evidence].flatMap(([subject, own]) => {
    const [seen, expected] = [fallOf(subject.flight.seen.y), expectedFall(subject.setup)];
    const isChecked = !subject.setup.fromGravity && subject.conditionsAt([0, 0, 0]).fall === expected;
    const gravity = { value: gravityOf(pool([own])).value, sd: seen.sd / seen.value };
    return isChecked && gravity.sd < VAGUE_GRAVITY ? [{ subject, ...gravity }] : [];
  });
  const byRate = runsOf(
    candidates,
    ({ subject }) => subject.setup.secondsPerFrame!,
    (slow, fast) => fast.subject.setup.secondsPerFrame! > 1.01 * slow.subject.setup.secondsPerFrame!,
  );
  return byRate
    .flatMap((run) => groups(run, ({ subject }) => subject.hasPlumbLine))
    .flatMap(([, alike]) =>
      runsOf(
        alike,
        ({ value }) => value,
        (low, high) =>
          high.value - low.value > Math.max(APART.share, APART.sds * Math.hypot(low.sd, high.sd)),
      ),
    )
    .filter(
      ([first, second, third]) =>
        third ||
        (second &&
          second.value - first!.value <
            Math.max(SHARP_GRAVITY, APART.sds * Math.hypot(first!.sd, second.sd))),
    )
    .map((batch) => batch.map(({ subject }) => subject));
}

/** Sorts the items, and cuts them apart wherever two neighbours differ. */
function runsOf<Item>(
  items: readonly Item[],
  key: (item: Item) => number,
  differ: (low: Item, high: Item) => boolean,
): Item[][] {
  const sorted = items.toSorted((a, b) => key(a) - key(b));
  const cuts = range(1, sorted.length).filter((at) => differ(sorted[at - 1]!, sorted[at]!));
  return pairs([0, ...cuts, sorted.length], (from, to) => sorted.slice(from, to));
}

/** A miss of gravity by less than this share is put down to the ruler, whatever the rims say. */
const SLIGHT_MISS = 0.015;

/**
 * Gravity goes as the scale over the clock squared, so it corrects one of them and leaves the other unchecked. A
 * camera's clock is far better than a ruler in a picture, so the scale is corrected, unless the rims show it to be right.
 */
function together(
  batch: readonly Subject[],
  firstEvidence: ReadonlyMap<Subject, Gaussian>,
): [Subject, Calibration][] {
  // The batch knows the drag better than one flight does, so each step is taken again from what the batch says.
  const rough = likeliestPool(batch.map((subject) => firstEvidence.get(subject)!));
  const evidence = batch.map((subject, index) =>
    evidenceOf(subject, ownValues(rough, index, firstEvidence.get(subject)!).mean.to1DArray()),
  );
  const pooled = pool(evidence, rough.spread.diag().map(Math.sqrt));
  const miss = gravityOf(pooled).value - 1;
  const rim = median(batch, ({ setup }) => rimExcess(setup, setup.metresPerUnit));
  const isClockOut = rim !== undefined && Math.abs(miss) > Math.max(SLIGHT_MISS, 3 * Math.abs(rim));
  const clockSd = isClockOut ? Math.abs(miss) / 2 : UNCHECKED_SD.clock;
  const name = sha256Of(
    batch
      .map(({ flight }) =>
        JSON.stringify(
          [flight.seen.x, flight.seen.y].map(({ coefficients }) =>
            coefficients.map((one) => one.toPrecision(6)),
          ),
        ),
      )
      .sort()
      .join(),
  ).slice(0, 8);
  // Drag is a loss per length of path, so a ruler that is too long understates it.
  const drag = scaled(estimateOf(batch[0]!, pooled, "dragCoefficient"), isClockOut ? 1 : 1 + miss);
  const dragCoefficient = {
    value: drag.value,
    sd: Math.hypot(drag.sd, 2 * clockSd * drag.value, UNCHECKED_SD.gravity * drag.value),
  };
  const note = batchNote(
    batch.length,
    gravityOf(pooled),
    isClockOut,
    dragCoefficient,
    estimateOf(batch[0]!, pooled, "roll"),
  );
  // A view from one side mimics drag, and only the rims can show it.
  const widening = wideningOf(batch);
  if (batch.every((subject) => !subject.widening) && drag.value + 3 * drag.sd < 0) return [];
  const sharedErrors = independentErrors(pooled.covariance);
  return batch.flatMap((subject, index): [Subject, Calibration][] => {
    const { secondsPerFrame: seconds, metresPerUnit: metres } = subject.setup;
    const { mean, covariance, own } = ownValues(pooled, index, evidence[index]!);
    const gravity = gravityOf({ mean, covariance: Matrix.add(covariance, pooled.covariance) });
    const isRulerOut =
      Math.abs(rimExcess(subject.setup, metres! / gravity.value) ?? Infinity) < RIM_MISS.remarked;
    if (!isStandard(GRAVITY * gravity.value) && !isRulerOut) return [];
    const at = (unknowns: Matrix): Conditions => {
      const ratio = gravityOf({ mean: unknowns, covariance }).value;
      const scales = isClockOut
        ? { secondsPerFrame: seconds! * Math.sqrt(ratio) }
        : { metresPerUnit: metres! / ratio };
      return { ...subject.conditionsAt(unknowns.to1DArray()), ...scales };
    };
    const conditions = at(mean);
    const errors = [
      ...independentErrors(covariance).map((error) => ({ conditions: at(error.add(mean)) })),
      ...sharedErrors.map((error, unknown) => ({
        name: UNKNOWNS[unknown]!,
        conditions: at(Matrix.add(mean, error).sub(own.mmul(error))),
      })),
      { name: "clock", conditions: stretched(conditions, (1 + clockSd) ** 2, 1 + clockSd) },
      { name: "gravity", conditions: stretched(conditions, 1 + UNCHECKED_SD.gravity, 1) },
      ...perspectiveBound(subject, widening, conditions),
    ];
    return [
      [
        subject,
        {
          conditions,
          errors,
          batch: name,
          gravity,
          ...(dragCoefficient.sd > 0 && widening === 0 && { dragCoefficient }),
          warnings: widening === 0 ? [note] : [note, NOT_SQUARE],
        },
      ],
    ];
  });
}

/** A slide cannot show gravity, but shares a batch's scale if its wink is as wide in the picture as that of a flight. */
function borrowed(setup: Setup, pooled: ReadonlyMap<Subject, Calibration>): Calibration | undefined {
  const differenceFrom = ({ setup: other }: Subject): number => {
    const isAlike =
      other.metresPerUnit === setup.metresPerUnit &&
      Math.abs(other.secondsPerFrame! / setup.secondsPerFrame! - 1) < UNCHECKED_SD.clock;
    return isAlike
      ? Math.abs(
          (rimExcess(other, other.metresPerUnit) ?? NaN) - (rimExcess(setup, setup.metresPerUnit) ?? NaN),
        )
      : NaN;
  };
  const nearest = least(
    [...pooled.keys()].filter((subject) => differenceFrom(subject) < RIM_CHECK),
    differenceFrom,
  );
  if (!nearest) return undefined;
  const { dragCoefficient: _, ...calibration } = pooled.get(nearest)!;
  const own = { conditions: stretched(calibration.conditions, 1 + differenceFrom(nearest), 1) };
  return { ...calibration, errors: [...calibration.errors, own] };
}

/** The flights' mean widening, or 0 where noise could explain it. */
function wideningOf(members: readonly Member[]): number {
  const seen = members.flatMap(({ widening }) => widening ?? []);
  const weight = sum(seen, ({ sd }) => sd ** -2);
  const mean = sum(seen, ({ value, sd }) => value / sd ** 2) / weight;
  return Math.abs(mean) * Math.sqrt(weight) > 2.5 ? mean : 0;
}

/** A flight that nears the camera or leaves it has no one scale. The change along it bounds its error. */
function perspectiveBound(
  { flight }: Subject,
  widening: number,
  conditions: Conditions,
): Calibration["errors"] {
  const change = widening * (flight.seen.samples.at(-1)!.x - flight.seen.samples[0]!.x);
  const roll = conditions.roll + PERSPECTIVE.angle * widening * extentOf(flight.seen.samples, "x");
  if (change === 0) return [];
  return [
    { name: "perspective", conditions: stretched(conditions, 1 + PERSPECTIVE.lengths * change, 1) },
    { name: "skew", conditions: { ...conditions, roll } },
  ];
}

/** What a launch is out by, as shares of the change of scale, in views simulated from 3° to 15° off square. */
const PERSPECTIVE = { lengths: 0.7, angle: 0.9 };

const NOT_SQUARE = warning(
  "note",
  "perspective",
  "The wink's size changes across the picture, so the camera is not square to the flight. The errors are widened for it, and the drag cannot be told from it. Film from further away, and square on.",
);

function stretched(conditions: Conditions, lengths: number, times: number): Conditions {
  const { metresPerUnit: metres, secondsPerFrame: seconds } = conditions;
  return {
    ...conditions,
    metresPerUnit: metres && metres * lengths,
    secondsPerFrame: seconds && seconds * times,
  };
}

function describeAirAndRoll(drag: Estimate, roll: Estimate): string {
  const air =
    drag.sd > 0 ? `a drag coefficient of ${formatValue(drag.value, drag.sd, PURE_NUMBER)} and ` : "";
  return `${air}a camera ${formatValue(roll.value, roll.sd, DEGREES)} from level`;
}

function batchNote(
  count: number,
  gravity: Estimate,
  isClockOut: boolean,
  drag: Estimate,
  roll: Estimate,
): TrackWarning {
  const miss = formatValue(Math.abs(gravity.value - 1), gravity.sd, { symbol: "", size: 0.01 });
  const cure = isClockOut
    ? "The wink's size confirms the ruler, so the times are corrected: check the frame rate"
    : "The scale is corrected by that";
  const isRight = Math.abs(gravity.value - 1) < 2 * Math.hypot(gravity.sd, UNCHECKED_SD.gravity);
  const check = isRight
    ? "Their gravity confirms the scale"
    : `Their gravity is ${miss}% too ${gravity.value > 1 ? "high" : "low"}. ${cure}`;
  const message = `${countOf(count, "flight")} were measured together, allowing for ${describeAirAndRoll(drag, roll)}. ${check}.`;
  return warning("note", "batch", message);
}

/** Flights measured alone may still come from one ruler and one room, so their bounds add up as shared errors do. */
const UNPOOLED = "unpooled";
/** In χ² of two unknowns, which chance exceeds once in 400 times. */
const CLEAR = 12;
/** Only past this is a flight corrected. A correction made for a chance departure would be over 3 sds out. */
const CERTAIN = 30;
/** The drag coefficients of discs. */
const DISC_DRAG = { least: 0.3, most: 2 };

/**
 * One flight is taken as the profile and the ruler say, and what it shows against them widens its errors. Only a wink
 * that clearly shows drag or roll is corrected: it may as well be a ball, seen through a poor lens.
 */
function alone(
  member: Member,
  assumedDrag: number,
  subject: Subject | undefined,
  evidence: Gaussian | undefined,
): Calibration {
  const { secondsPerFrame, metresPerUnit } = member.setup;
  const assumed = { secondsPerFrame, metresPerUnit, dragCoefficient: assumedDrag, roll: 0, fall: null };
  const plain = { conditions: assumed, errors: [], batch: UNPOOLED, warnings: [] };
  if (!subject || !evidence) return plain;
  const fitted = pool([evidence]);
  const at = (unknowns: Matrix): Conditions => ({
    ...subject.conditionsAt(unknowns.to1DArray()),
    fall: null,
  });
  const chiSquareAt = (unknowns: Unknowns): number =>
    squaredLength(
      Matrix.columnVector(unknowns).sub(evidence.mean).subMatrix(0, 1, 0, 0),
      inverse(evidence.covariance.subMatrix(0, 1, 0, 1)),
    );
  const departs = chiSquareAt(subject.assumed) > CLEAR;
  const drag = estimateOf(subject, fitted, "dragCoefficient");
  const isDisc = drag.value > Math.max(DISC_DRAG.least, 4 * drag.sd) && drag.value < DISC_DRAG.most;
  if (chiSquareAt(subject.assumed) > CERTAIN && (member.setup.isScaleSure || isDisc)) {
    const widening = wideningOf([member]);
    const errors = [
      ...independentErrors(fitted.covariance)
        .slice(0, 2)
        .map((error) => ({ conditions: at(error.add(fitted.mean)) })),
      ...perspectiveBound(subject, widening, at(fitted.mean)),
    ];
    const note = warning(
      "note",
      "drag",
      `The path shows ${describeAirAndRoll(drag, estimateOf(subject, fitted, "roll"))}, and is measured allowing for that.`,
    );
    return {
      ...plain,
      conditions: at(fitted.mean),
      errors,
      ...(drag.sd > 0 && widening === 0 && { dragCoefficient: drag }),
      warnings: widening === 0 ? [note] : [note, NOT_SQUARE],
    };
  }
  const rulesOutAir = assumedDrag > 0 || chiSquareAt([0, 0, 0]) - chiSquareAt(subject.assumed) > CLEAR;
  const bound =
    departs || (!rulesOutAir && drag.sd > 0) ? [{ name: "drag", conditions: at(fitted.mean) }] : [];
  return { ...plain, errors: bound };
}

/** More than this share is a wrong unit or frame rate, which is warned of and is no error bar. */
const LARGEST_SCALE_ERROR = 0.3;
/** Shares. A rim checks a ruler no better than the first, and a gravity surer than the second needs no allowance. */
const RIM_CHECK = 0.01;
const SHARP_GRAVITY = 0.005;

/**
 * The scale's error where gravity cannot show it. All such tracks get one bound, since the fit would take differences
 * between their bounds for evidence of the error's size.
 */
function rulerBoundOf(members: readonly Member[]): number {
  const bounds = members.flatMap(({ setup }) => {
    if (setup.metresPerUnit === null) return [];
    return setup.isScaleSure ? Math.hypot(rimExcess(setup, setup.metresPerUnit)!, RIM_CHECK) : PRIOR_SD.ruler;
  });
  return max(bounds) ?? 0;
}

/**
 * Scatter alone would claim a speed to a tenth of a per cent, from a ruler that is not so good. Whatever gravity
 * misses by, beyond its own sd, is taken as the scale's error. Without gravity, `rulerBound` is.
 */
function withScaleBound(
  calibration: Calibration,
  { flight, setup }: Member,
  rulerBound: number,
): Calibration {
  const bounded = (conditions: Conditions, share: number): Calibration => ({
    ...calibration,
    conditions,
    errors: [...calibration.errors, { name: "scale", conditions: stretched(conditions, 1 + share, 1) }],
  });
  const expected = expectedFall(setup);
  if (!flight || !expected) return bounded(calibration.conditions, rulerBound);
  if (setup.fromGravity) return scaledByGravity(calibration, flight, setup, expected);
  const fall = ownFall(flight, calibration.conditions);
  const [miss, sd] = [fall.value / expected - 1, fall.sd / expected];
  const shown = Math.sqrt(Math.max(0, miss ** 2 - sd ** 2));
  const hidden = sd > SHARP_GRAVITY ? Math.min(sd, PRIOR_SD.ruler) : 0;
  return shown < LARGEST_SCALE_ERROR
    ? bounded(calibration.conditions, (miss > 0 ? -1 : 1) * Math.hypot(shown, hidden))
    : calibration;
}

/** The scale or the clock follows the flight's own fall, under every one of its errors. */
function scaledByGravity(
  calibration: Calibration,
  flight: Flight,
  { fromGravity }: Setup,
  expected: number,
): Calibration {
  const scaled = (conditions: Conditions, sds = 0): Conditions => {
    const fall = ownFall(flight, conditions);
    const ratio = (fall.value + sds * fall.sd) / expected;
    const held = { ...conditions, fall: ratio * expected };
    return fromGravity === "scale" ? stretched(held, 1 / ratio, 1) : stretched(held, 1, Math.sqrt(ratio));
  };
  const conditions = scaled(calibration.conditions);
  const unchecked =
    fromGravity === "scale"
      ? {
          name: "clock",
          conditions: stretched(conditions, (1 + UNCHECKED_SD.clock) ** 2, 1 + UNCHECKED_SD.clock),
        }
      : {
          name: "scale",
          conditions: stretched(conditions, 1 + PRIOR_SD.ruler, Math.sqrt(1 + PRIOR_SD.ruler)),
        };
  const errors = calibration.errors.map((error) => ({ ...error, conditions: scaled(error.conditions) }));
  return {
    ...calibration,
    conditions,
    errors: [...errors, { conditions: scaled(calibration.conditions, 1) }, unchecked],
  };
}
