/** What turns frames and the file's lengths into SI units, and the two checks of it: gravity, and the wink's own size. */
import { least } from "d3";
import { GRAVITY, type Constants } from "../../engine/constants.ts";
import { WINK_SIZES, type WinkSize } from "../../engine/wink.ts";
import { formatValue, MILLIMETRES } from "../display.ts";
import type { RowDoubt } from "../sheet/row.ts";
import type { Repaired } from "./repair.ts";
import {
  ACCELERATION,
  UNIT_SIZES,
  warning,
  type Cure,
  type Estimate,
  type Guess,
  type LengthUnit,
  type Track,
  type TrackSettings,
  type TrackWarning,
} from "./track.ts";

/** Each is null where nothing gives it. */
export interface Scales {
  readonly secondsPerFrame: number | null;
  readonly metresPerUnit: number | null;
}

/** What is taken to be true of a track before it is measured, and on what grounds. */
export interface Setup extends Scales {
  readonly wink: WinkSize;
  /** In metres, by the profile. */
  readonly diameters: Readonly<Record<WinkSize, number>>;
  readonly rimSpan: Estimate | null;
  /** Whether the rim's width roughly agrees with the scale. */
  readonly isScaleSure: boolean;
  readonly isUnitAssumed: boolean;
  readonly isRateGiven: boolean;
  readonly isWinkAssumed: boolean;
  /** Which of the two came from gravity, which then checks nothing. */
  readonly fromGravity: TrackSettings["fromGravity"];
  readonly guesses: readonly Guess[];
}

/** A rim within this share of a wink's diameter shows which size it is. The two sizes differ by 27%. */
const RIM_MATCH = 0.12;

export function isInPixels(track: Track, { scale, unit }: TrackSettings): boolean {
  return scale !== undefined || (unit ?? track.unit) === "px";
}

function lengthOf(track: Track, settings: TrackSettings): { metresPerUnit: number | null; guess: Guess } {
  const { scale } = settings;
  const unit = settings.unit ?? track.unit ?? "m";
  // A scale belongs to pixels, so naming a real unit overrules it.
  if (scale !== undefined && (settings.unit ?? "px") === "px") {
    return {
      metresPerUnit: 1 / scale,
      guess: { topic: "unit", value: `${Number(scale.toPrecision(5))} px to the metre`, basis: "given" },
    };
  }
  if (unit === "px")
    return {
      metresPerUnit: null,
      guess: { topic: "unit", value: "pixels, with no scale", basis: "unknown" },
    };
  const basis = settings.unit ? "given" : track.unit ? "file" : "assumed";
  return { metresPerUnit: UNIT_SIZES[unit], guess: { topic: "unit", value: unit, basis } };
}

/** `fall` is that of the first flight, in the file's lengths a frame squared, once it is found. */
export function setupOf(
  track: Track,
  settings: TrackSettings,
  { secondsPerFrame: seconds, rimSpan }: Repaired,
  yDown: boolean,
  constants: Constants,
  fall?: number,
): Setup {
  const { metresPerUnit: metres, guess: unit } = lengthOf(track, settings);
  const lacking = metres === null ? seconds !== null && "scale" : seconds === null && "fps";
  const fromGravity = fall !== undefined && settings.fromGravity === lacking ? lacking : undefined;
  const metresPerUnit = fromGravity === "scale" ? (GRAVITY * seconds! ** 2) / fall! : metres;
  const secondsPerFrame = fromGravity === "fps" ? Math.sqrt((fall! * metres!) / GRAVITY) : seconds;
  const diameters = { large: constants.largeDiameter, small: constants.smallDiameter };
  const seen = rimSpan && metresPerUnit ? sizeAcross(rimSpan.value * metresPerUnit, diameters) : undefined;
  const wink = settings.wink ?? seen ?? "large";
  const rate = secondsPerFrame === null ? "not known" : `${Number((1 / secondsPerFrame).toPrecision(4))} fps`;
  const yBasis = settings.yDown !== undefined ? "given" : track.yDown !== null ? "file" : "assumed";
  const guesses: Guess[] = [
    fromGravity === "scale"
      ? {
          topic: "unit",
          value: `${tidy(1 / metresPerUnit!)} px to the metre, from gravity`,
          basis: "assumed",
        }
      : unit,
    fromGravity === "fps"
      ? { topic: "frame rate", value: `${rate}, from gravity`, basis: "assumed" }
      : {
          topic: "frame rate",
          value: rate,
          basis: settings.fps ? "given" : seconds === null ? "unknown" : "file",
        },
    { topic: "y direction", value: yDown ? "down" : "up", basis: yBasis },
    { topic: "wink", value: wink, basis: settings.wink ? "given" : seen ? "file" : "assumed" },
  ];
  return {
    secondsPerFrame,
    metresPerUnit,
    wink,
    diameters,
    rimSpan,
    isScaleSure: seen === wink,
    isUnitAssumed: unit.basis === "assumed",
    isRateGiven: settings.fps !== undefined,
    isWinkAssumed: !settings.wink && !seen,
    fromGravity,
    guesses,
  };
}

function sizeAcross(width: number, diameters: Setup["diameters"]): WinkSize | undefined {
  return WINK_SIZES.find((size) => Math.abs(width / diameters[size] - 1) < RIM_MATCH);
}

/** Gravity in the file's lengths a frame squared, if the scale and the frame rate are right. */
export function expectedFall({ secondsPerFrame, metresPerUnit }: Scales): number | null {
  return secondsPerFrame && metresPerUnit && (GRAVITY * secondsPerFrame ** 2) / metresPerUnit;
}

/** The share by which the rim is wider than the wink, at so many metres to the file's unit. */
export function rimExcess({ rimSpan, diameters, wink }: Setup, metresPerUnit: number | null): number | null {
  return rimSpan && metresPerUnit && (rimSpan.value * metresPerUnit) / diameters[wink] - 1;
}

/** The offset goes as the diameter squared. Past the first share nothing is calibrated on a rim, and past the second its track is suspect. */
export const RIM_MISS = { remarked: 0.03, doubted: 0.07 };

/**
 * Whether the rim is as wide as the wink, and what the rows must carry if neither it nor gravity vouches for the scale.
 * `gravity` is as a multiple of the true one, or null where it checks nothing.
 */
export function checkScale(
  setup: Setup,
  scales: Scales,
  gravity: Estimate | null,
): { warnings: TrackWarning[]; doubts: RowDoubt[] } {
  const { rimSpan, diameters, wink, isUnitAssumed } = setup;
  const metres = setup.fromGravity ? scales.metresPerUnit : setup.metresPerUnit;
  if (metres === null) return { warnings: [], doubts: [] };
  const isChecked = gravity !== null && isStandard(GRAVITY * gravity.value) && gravity.sd < VAGUE_GRAVITY;
  const unchecked: RowDoubt[] = isChecked ? [] : [isUnitAssumed ? "assumed-unit" : "unchecked-scale"];
  if (!rimSpan)
    return { warnings: [], doubts: setup.isWinkAssumed ? [...unchecked, "wink-size"] : unchecked };
  // The ruler and gravity each give a scale, and the wink need agree with only one.
  const isRuler = gravity !== null && Math.abs(Math.log(gravity.value)) < RULER_RANGE;
  const scale = least(isRuler ? [metres, metres / gravity.value] : [metres], (one) =>
    Math.abs(rimExcess(setup, one)!),
  )!;
  const miss = Math.abs(rimExcess(setup, scale)!) - (2 * rimSpan.sd) / rimSpan.value;
  if (miss < RIM_MISS.remarked) return { warnings: [], doubts: [] };
  const width = rimSpan.value * scale;
  const [found, expected] = [width, diameters[wink]].map((length) =>
    formatValue(tidy(length), null, MILLIMETRES),
  );
  const fact = `The rim's ends are ${found} apart, and a ${wink} wink is ${expected} across.`;
  const doubts: RowDoubt[] = [...unchecked, "wink-size"];
  const say = (
    severity: TrackWarning["severity"],
    code: string,
    advice: string,
    cures: Cure[] = [],
  ): ReturnType<typeof checkScale> => ({
    warnings: [warning(severity, code, `${fact} ${advice}`, cures)],
    doubts,
  });
  const other = sizeAcross(width, diameters);
  if (other && other !== wink)
    return say("doubt", "rim-width", `It looks like a ${other} wink.`, [
      { label: `${other} wink`, settings: { wink: other } },
    ]);
  // Gravity has its own warning, which names the cause.
  if (gravity && !isChecked) return say("note", "rim-width", "Check the wink's size and the scale.");
  const unit = REAL_UNITS.find((one) => sizeAcross(rimSpan.value * UNIT_SIZES[one], diameters));
  if (!gravity && !setup.fromGravity && unit && UNIT_SIZES[unit] !== metres)
    return say("doubt", "unit", `It looks like ${unit}.`, [{ label: unit, settings: { unit } }]);
  const first = isChecked
    ? "Gravity confirms the scale, so measure"
    : "Check the scale and the frame rate. If they are right, measure";
  const advice = `${first} the wink and enter its size: ${wink}Diameter in the profile, or on the Constants page. Otherwise mark the very ends of the rim.`;
  return say(miss > RIM_MISS.doubted ? "doubt" : "note", "rim-width", advice);
}

const REAL_UNITS = Object.keys(UNIT_SIZES) as Exclude<LengthUnit, "px">[];
/** As a logarithm. A ruler in the wrong plane may be this far out, and more is another unit or frame rate. */
export const RULER_RANGE = 0.25;
/** Good tracks miss gravity by 2%, which is many times their standard error: lenses and rulers are not perfect. */
const GRAVITY_TOLERANCE = 0.05;
/** Beyond this share, gravity is too unsure to check anything. */
export const VAGUE_GRAVITY = 0.1;
const FRAME_RATES = [
  24, 25, 30, 48, 50, 60, 90, 100, 120, 180, 200, 240, 250, 300, 400, 480, 500, 600, 960, 1000, 1200, 1920,
];

function tidy(value: number): number {
  return Number(value.toPrecision(3));
}

export function isStandard(gravity: number): boolean {
  return Math.abs(gravity / GRAVITY - 1) <= GRAVITY_TOLERANCE;
}

/** The usual frame rate at which a fall, in metres a frame squared, is gravity. */
function frameRateFor(fall: number): number | undefined {
  const miss = (rate: number): number => Math.abs(Math.log((fall * rate ** 2) / GRAVITY));
  return least(
    FRAME_RATES.filter((rate) => isStandard(fall * rate ** 2)),
    miss,
  );
}

function rateCure(fps: number): Cure {
  return { label: `${fps} fps`, settings: { fps } };
}

interface Cause {
  readonly code: string;
  /** It completes "It looks like". */
  readonly text: string;
  readonly cure: Cure;
}

/** In sds of the fitted gravity. */
const BY_CHANCE = 2.5;
/** No ruler is this many times out, so such lengths are pixels. */
const PIXEL_FACTOR = 50;
const SLOW_MOTION_RATES = [120, 240, 480, 960];

/** An arc of under this share of its whole flight bows so little that small slips in the marks decide its gravity. */
const SHORT_ARC = 0.3;

export const SPREAD_THE_MARKS =
  "Spread the marks over the whole flight, from the rest before it to the landing.";

/** `fall` is in the file's lengths a frame squared. The arc covers `shareOfFlight` of the time in the air. */
export function gravityWarnings(fall: Estimate, shareOfFlight: number, setup: Setup): TrackWarning[] {
  const { secondsPerFrame, metresPerUnit, isScaleSure, isUnitAssumed } = setup;
  if (secondsPerFrame === null || metresPerUnit === null) return [uncheckedGravity(fall.value, setup)];
  const [gravity, share] = [(fall.value * metresPerUnit) / secondsPerFrame ** 2, fall.sd / fall.value];
  const found = `Gravity comes out as ${formatValue(gravity, gravity * share, ACCELERATION)}`;
  const miss = Math.abs(GRAVITY / gravity - 1);
  const isRight = isStandard(gravity) || miss <= BY_CHANCE * share;
  const isShort = shareOfFlight < SHORT_ARC && miss < Math.max(0.5, 3 * BY_CHANCE * share);
  const isSharp = isStandard(gravity) && share < GRAVITY_TOLERANCE / 5;
  if ((isRight && share > VAGUE_GRAVITY) || (isShort && !isSharp)) {
    const message = `${found}. The marks cover too little of the flight to show its curve, so they cannot check the scale and the frame rate. ${SPREAD_THE_MARKS}`;
    return [warning("doubt", "short-arc", message)];
  }
  if (setup.fromGravity) {
    const [what, source] =
      setup.fromGravity === "scale"
        ? ["scale", "a ruler in the picture"]
        : ["frame rate", "the camera's setting"];
    return [
      warning(
        "note",
        "from-gravity",
        `The ${what} is taken from gravity, which therefore checks nothing. It is better taken from ${source}.`,
      ),
    ];
  }
  if (isRight) return [];
  const [fps, excess] = [1 / secondsPerFrame, gravity / GRAVITY];
  const causes = [
    ...(isScaleSure ? [] : wrongUnit(fall.value * fps ** 2)),
    ...wrongRate(fall.value * metresPerUnit, fps, setup),
  ];
  if (causes.length === 0 && isUnitAssumed && !isScaleSure)
    causes.push(...wrongUnitAndRate(fall.value, fps, setup));
  if (causes[0]) {
    const isRulerPossible = !isScaleSure && Math.abs(Math.log2(excess)) < 1;
    const ruler = isRulerPossible ? `, unless the lengths are ${tooLong(excess)}` : "";
    const message = `${found}, not 9.81. It looks like ${causes.map(({ text }) => text).join(", or ")}${ruler}.`;
    return [
      warning(
        "doubt",
        causes[0].code,
        message,
        causes.map(({ cure }) => cure),
      ),
    ];
  }
  if (isUnitAssumed && excess > PIXEL_FACTOR) {
    const message = `${found}, not 9.81. It looks like pixels, about ${tidy(excess)} to the metre. Take the scale from a ruler in the picture.`;
    return [warning("doubt", "unit", message, [{ label: "pixels", settings: { unit: "px" } }])];
  }
  const message = `${found}, not 9.81. Either the lengths are ${tooLong(excess)} (is the ruler in the plane of the flight?), or the frame rate is ${tidy(fps / Math.sqrt(excess))} and not ${tidy(fps)}.`;
  return [warning("doubt", isScaleSure ? "frame-rate" : "gravity", message)];
}

function tooLong(factor: number): string {
  const [times, way] = factor > 1 ? [factor, "long"] : [1 / factor, "short"];
  return times < 1.5
    ? `${Math.round(100 * Math.abs(factor - 1))}% too ${way}`
    : `${tidy(times)} times too ${way}`;
}

/** `gravity` is in the file's lengths a second squared. */
function wrongUnit(gravity: number): Cause[] {
  return REAL_UNITS.filter((unit) => isStandard(gravity * UNIT_SIZES[unit])).map((unit) => ({
    code: "unit",
    text: unit,
    cure: { label: unit, settings: { unit } },
  }));
}

/** `fall` is in metres a frame squared, and `fps` is the rate now taken. */
function wrongRate(fall: number, fps: number, setup: Setup): Cause[] {
  const rate = frameRateFor(fall);
  return rate ? [{ code: "frame-rate", text: describeRate(rate, fps, setup), cure: rateCure(rate) }] : [];
}

function isInMilliseconds(rate: number, fps: number): boolean {
  return Math.abs(rate / (1000 * fps) - 1) < GRAVITY_TOLERANCE;
}

function describeRate(rate: number, fps: number, { isRateGiven }: Setup): string {
  if (isRateGiven) return `${rate} tracked frames a second, and not ${tidy(fps)}`;
  if (isInMilliseconds(rate, fps)) return `times in milliseconds, at ${rate} fps`;
  return tidy(fps) === 1 ? `frame numbers for times, at ${rate} fps` : `${rate} fps saved as ${tidy(fps)}`;
}

/** Two free choices could explain any gravity, so only the commonest are tried. */
function wrongUnitAndRate(fall: number, fps: number, setup: Setup): Cause[] {
  return (["cm", "mm"] as const).flatMap((unit) =>
    wrongRate(fall * UNIT_SIZES[unit], fps, setup).flatMap(({ code, text, cure }) => {
      const rate = cure.settings.fps!;
      if (!isInMilliseconds(rate, fps) && !(SLOW_MOTION_RATES.includes(rate) && rate > 1.5 * fps)) return [];
      return [
        {
          code,
          text: `${unit}, and ${text}`,
          cure: { label: `${unit} at ${rate} fps`, settings: { unit, fps: rate } },
        },
      ];
    }),
  );
}

function uncheckedGravity(fall: number, { secondsPerFrame, metresPerUnit }: Scales): TrackWarning {
  const spent = "but a value taken from gravity leaves nothing to check the track by.";
  if (metresPerUnit !== null) {
    const fps = frameRateFor(fall * metresPerUnit) ?? tidy(Math.sqrt(GRAVITY / (fall * metresPerUnit)));
    const message = `There is no frame rate, so no speed or spin. Give the camera's. Gravity suggests ${fps} fps, ${spent}`;
    return warning("note", "no-frame-rate", message, [
      { label: "The frame rate from gravity", settings: { fromGravity: "fps" } },
    ]);
  }
  if (secondsPerFrame !== null) {
    const message = `There is no scale, so no speed or lengths. Gravity suggests ${tidy(fall / secondsPerFrame ** 2 / GRAVITY)} pixels to the metre, ${spent}`;
    return warning("note", "no-scale", message, [
      { label: "The scale from gravity", settings: { fromGravity: "scale" } },
    ]);
  }
  const message =
    "There is no scale and no frame rate, so only angles and restitution are given, and gravity is not checked.";
  return warning("note", "no-scale", message);
}
