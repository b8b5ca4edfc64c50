import { least } from "d3";
import { GRAVITY } from "../../engine/constants.ts";
import { formatValue } from "../display.ts";
import type { Premises, Scales } from "./premises.ts";
import {
  UNIT_SIZES,
  warning,
  type Cure,
  type Estimate,
  type LengthUnit,
  type TrackWarning,
} from "./track.ts";

/** Good tracks miss gravity by 2%, which is many times their standard error: lenses and rulers are not perfect. */
const GRAVITY_TOLERANCE = 0.05;
/** Beyond this share, gravity is too unsure to check anything. */
const VAGUE_GRAVITY = 0.1;
const FRAME_RATES = [
  24, 25, 30, 48, 50, 60, 90, 100, 120, 180, 200, 240, 250, 300, 400, 480, 500, 600, 960, 1000, 1200, 1920,
];
export const ACCELERATION = { symbol: "m/s²", size: 1 };

function tidy(value: number): number {
  return Number(value.toPrecision(3));
}

function isStandard(gravity: number): boolean {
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

function scaleCure(scale: number): Cure {
  return { label: `${scale} to the metre`, settings: { scale } };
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

/** `fall` is in the file's lengths a frame squared. */
export function gravityWarnings(fall: Estimate, premises: Premises): TrackWarning[] {
  const { secondsPerFrame, metresPerUnit, isScaleSure, isUnitAssumed } = premises;
  if (secondsPerFrame === null || metresPerUnit === null) return [uncheckedGravity(fall.value, premises)];
  const [gravity, share] = [(fall.value * metresPerUnit) / secondsPerFrame ** 2, fall.sd / fall.value];
  const found = `Gravity comes out as ${formatValue(gravity, gravity * share, ACCELERATION)}`;
  if (Math.abs(GRAVITY / gravity - 1) <= BY_CHANCE * share || isStandard(gravity)) {
    const message = `${found}, which is too unsure to check the scale and the frame rate. Track more frames of the flight.`;
    return share > VAGUE_GRAVITY ? [warning("doubt", "gravity", message)] : [];
  }
  const [fps, excess] = [1 / secondsPerFrame, gravity / GRAVITY];
  const causes = [
    ...(isScaleSure ? [] : wrongUnit(fall.value * fps ** 2)),
    ...wrongRate(fall.value * metresPerUnit, fps, premises),
  ];
  if (causes.length === 0 && isUnitAssumed && !isScaleSure)
    causes.push(...wrongUnitAndRate(fall.value, fps, premises));
  if (causes[0]) {
    const isRulerPossible = !isScaleSure && Math.abs(Math.log2(excess)) < 1;
    const ruler = isRulerPossible ? `, unless the lengths are ${tidy(excess)} times too long` : "";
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
  const message = `${found}, not 9.81. Either the lengths are ${tidy(excess)} times too long (is the ruler in the plane of the flight?), or the frame rate is ${tidy(fps / Math.sqrt(excess))} and not ${tidy(fps)}.`;
  return [warning("doubt", isScaleSure ? "frame-rate" : "gravity", message)];
}

/** `gravity` is in the file's lengths a second squared. */
function wrongUnit(gravity: number): Cause[] {
  return Object.entries(UNIT_SIZES)
    .filter(([, size]) => isStandard(gravity * size))
    .map(([unit]) => ({
      code: "unit",
      text: unit,
      cure: { label: unit, settings: { unit: unit as LengthUnit } },
    }));
}

/** `fall` is in metres a frame squared, and `fps` is the rate now taken. */
function wrongRate(fall: number, fps: number, premises: Premises): Cause[] {
  const rate = frameRateFor(fall);
  return rate ? [{ code: "frame-rate", text: describeRate(rate, fps, premises), cure: rateCure(rate) }] : [];
}

function isInMilliseconds(rate: number, fps: number): boolean {
  return Math.abs(rate / (1000 * fps) - 1) < GRAVITY_TOLERANCE;
}

function describeRate(rate: number, fps: number, { isRateGiven }: Premises): string {
  if (isRateGiven) return `${rate} tracked frames a second, and not ${tidy(fps)}`;
  if (isInMilliseconds(rate, fps)) return `times in milliseconds, at ${rate} fps`;
  return tidy(fps) === 1 ? `frame numbers for times, at ${rate} fps` : `${rate} fps saved as ${tidy(fps)}`;
}

/** Two free choices could explain any gravity, so only the commonest are tried. */
function wrongUnitAndRate(fall: number, fps: number, premises: Premises): Cause[] {
  return (["cm", "mm"] as const).flatMap((unit) =>
    wrongRate(fall * UNIT_SIZES[unit], fps, premises).flatMap(({ code, text, cure }) => {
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
    return warning(
      "note",
      "no-frame-rate",
      `There is no frame rate, so no speed or spin. Gravity suggests ${fps} fps, ${spent}`,
      [rateCure(fps)],
    );
  }
  if (secondsPerFrame !== null) {
    const scale = tidy(fall / secondsPerFrame ** 2 / GRAVITY);
    return warning(
      "note",
      "no-scale",
      `There is no scale, so no speed or lengths. Gravity suggests ${scale} pixels to the metre, ${spent}`,
      [scaleCure(scale)],
    );
  }
  return warning(
    "note",
    "no-scale",
    "There is no scale and no frame rate, so only angles and restitution are given, and gravity is not checked.",
  );
}
