/** Where a hand came from, and what a chance that rests on it leaves out. */
import { handOrigin } from "../../../calibration/envelope/hand-text.ts";
import type { Interval } from "../../../calibration/inference/problem.ts";
import type { Profile } from "../../../calibration/profile/profile.ts";
import { HAND_NAMES } from "../../../engine/constants.ts";
import type { Hand } from "../../../engine/hand.ts";
import { listOf } from "../../../engine/words.ts";
import { sheetName, cites } from "../../../calibration/profile/labels.ts";

const SHEETS_NAMED = 3;

export function describeHandSource(profile: Profile, hand: Hand): string {
  const origin = handOrigin(profile, hand);
  if (origin === "given") return "This hand was chosen, and is not the profile’s.";
  if (origin === "guessed") return "This hand is a guess: the profile’s has not been measured.";
  const sources = HAND_NAMES.map((name) => profile.constants[name]);
  const sheets = profile.fittedFrom
    .filter(({ file }) => sources.some(({ source }) => cites(source, file)))
    .map(({ file }) => sheetName(file));
  const fittedTo = sheets.length > 0 ? listOf([...new Set(sheets)], SHEETS_NAMED) : "its rows";
  const caveat = sources.some(({ provenance }) => provenance === "reconstructed")
    ? " Not every part of it is measured: see its labels among the constants."
    : "";
  return `This is the profile’s hand, fitted to ${fittedTo}.${caveat}`;
}

/** For a figure, whose download stands alone. */
export function handNote(profile: Profile, hand: Hand): string {
  const whose = { fitted: "the profile’s", guessed: "a guess", given: "a chosen one" }[
    handOrigin(profile, hand)
  ];
  return `The hand is ${whose}, and is taken as exact.`;
}

/** `interval95` allows for the doubt in a fitted hand, where that was worked out. */
export function describeChanceError(interval95: Interval | null): string {
  if (interval95 === null)
    return "The error beside a chance is that of the sampling alone, and does not allow for how unsure the hand is.";
  // Rounded outwards, so that no simulation makes a shot certain or impossible.
  const [low, high] = [Math.floor(100 * interval95[0]), Math.ceil(100 * interval95[1])];
  return `Allowing for how unsure the hand is, the chance is ${low} to ${high}% (a 95% interval). The ± is that of the sampling alone.`;
}
