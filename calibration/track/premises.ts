import type { Constants } from "../../engine/constants.ts";
import { WINK_SIZES, winkOf, type WinkSize } from "../../engine/wink.ts";
import { formatValue, MILLIMETRES } from "../display.ts";
import type { Prepared } from "./prepare.ts";
import {
  UNIT_SIZES,
  warning,
  type Guess,
  type Track,
  type TrackSettings,
  type TrackWarning,
} from "./track.ts";

/** What turns frames and the file's lengths into SI units. Each is null where nothing gives it. */
export interface Scales {
  readonly secondsPerFrame: number | null;
  readonly metresPerUnit: number | null;
}

/** What is taken to be true of a track before anything is measured, and on what grounds. */
export interface Premises extends Scales {
  readonly wink: WinkSize;
  /** Whether the rim's width agrees with the scale. */
  readonly isScaleSure: boolean;
  readonly isUnitAssumed: boolean;
  readonly isRateGiven: boolean;
  readonly guesses: readonly Guess[];
  readonly warnings: readonly TrackWarning[];
}

/** How far the tracked rim may be from a wink's diameter, as a share of it. The two sizes differ by 27%. */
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

export function premisesOf(
  track: Track,
  settings: TrackSettings,
  prepared: Prepared,
  yDown: boolean,
  constants: Constants,
): Premises {
  const { secondsPerFrame, rimSpan } = prepared;
  const { metresPerUnit, guess: unitGuess } = lengthOf(track, settings);
  const width = rimSpan !== null && metresPerUnit !== null ? rimSpan * metresPerUnit : null;
  const seen = WINK_SIZES.find(
    (size) => width !== null && Math.abs(width / (2 * winkOf(constants, size).radius) - 1) < RIM_MATCH,
  );
  const wink = settings.wink ?? seen ?? "large";
  const rate = secondsPerFrame === null ? "not known" : `${Number((1 / secondsPerFrame).toPrecision(4))} fps`;
  const yBasis = settings.yDown !== undefined ? "given" : track.yDown !== null ? "file" : "assumed";
  const guesses: Guess[] = [
    unitGuess,
    {
      topic: "frame rate",
      value: rate,
      basis: settings.fps ? "given" : secondsPerFrame === null ? "unknown" : "file",
    },
    { topic: "y direction", value: yDown ? "down" : "up", basis: yBasis },
    { topic: "wink", value: wink, basis: settings.wink ? "given" : seen ? "file" : "assumed" },
  ];
  const warnings: TrackWarning[] = [];
  if (width !== null && seen !== wink) {
    const [found, expected] = [width, 2 * winkOf(constants, wink).radius].map((length) =>
      formatValue(Number(length.toPrecision(3)), null, MILLIMETRES),
    );
    const message = `The rim's ends are ${found} apart, and a ${wink} wink is ${expected} across. Check the wink's size and the scale.`;
    warnings.push(
      warning(
        seen ? "doubt" : "note",
        "rim-width",
        message,
        seen ? [{ label: `${seen} wink`, settings: { wink: seen } }] : [],
      ),
    );
  }
  return {
    secondsPerFrame,
    metresPerUnit,
    wink,
    isScaleSure: seen === wink,
    isUnitAssumed: unitGuess.basis === "assumed",
    isRateGiven: settings.fps !== undefined,
    guesses,
    warnings,
  };
}
