/** How groups, tests and trends are named, wherever they are shown. */
import { isOfHand, type FittedName, type HandName } from "../../../engine/constants.ts";
import type { DisplayUnit } from "../../display.ts";
import { quote } from "../../text/problems.ts";
import type { FitParameters } from "../parameters.ts";
import type { Compared, FittedGroup } from "../result.ts";

export const BLANK = "(blank)";
export const STEADINESS = "the hand's steadiness";
/** A test with a smaller chance than this is worth a sentence of its own. */
export const NOTABLE_CHANCE = 0.05;

/** "Big red, Ann". */
export function groupLabel(by: FittedGroup["by"]): string {
  return Object.values(by)
    .map((value) => value || BLANK)
    .join(", ");
}

/** For a sentence: `squidger "Big red", player "Ann"`. */
export function groupInWords(by: FittedGroup["by"]): string {
  return Object.entries(by)
    .map(([column, value]) => `${quote(column).slice(1, -1)} ${value ? quote(value) : BLANK}`)
    .join(", ");
}

/** Smaller chances than this rest on tails that no sheet can check. */
const LEAST_SHOWN = 1e-4;

/** "p = 0.032", or "p < 0.0001". */
export function formatPValue(pValue: number): string {
  return pValue < LEAST_SHOWN ? `p < ${LEAST_SHOWN}` : `p = ${Number(pValue.toPrecision(2))}`;
}

/** "mm per N". */
export function slopeUnit(ofConstant: DisplayUnit, ofColumn: DisplayUnit): DisplayUnit {
  const per = ofColumn.symbol === "°" ? "degree" : ofColumn.symbol || "unit";
  return { symbol: `${ofConstant.symbol} per ${per}`.trim(), size: ofConstant.size / ofColumn.size };
}

export function isOfAnyHand(name: Compared): name is HandName | "steadiness" {
  return name === "steadiness" || isOfHand(name);
}

export function wordsForCompared(parameters: FitParameters, name: Compared): string {
  return name === "steadiness" ? STEADINESS : parameters.wordsFor(name);
}

/** The constants that one of these speaks for: an offset for its scatter too, and steadiness for the whole hand. */
export function constantsUnder(parameters: FitParameters, name: Compared): FittedName[] {
  return parameters.all.filter((each) =>
    name === "steadiness" ? isOfHand(each) : each === name || parameters.informedAs(each) === name,
  );
}
