import { displayUnitOf, titleOf } from "../../../calibration/display.ts";
import type { FittedName } from "../../../engine/constants.ts";
import { labelled } from "../../quantities.ts";

/** From SI to the unit that people read. */
export function shown(name: FittedName, value: number): number {
  return value / displayUnitOf(name).size;
}

/** "Pot offset (mm)". */
export function axisLabel(name: FittedName): string {
  return labelled(titleOf(name), displayUnitOf(name));
}

/** For a grid with a small panel to each constant. */
export const SMALL_PANEL = { width: 200, height: 160, marginLeft: 30, ticks: 3 };
