import { displayUnitOf, formatInterval, type DisplayUnit } from "../calibration/display.ts";
import { countOf, capitalised } from "../engine/words.ts";
import type { FitResult, FittedConstant } from "../calibration/fit/result.ts";
import { QUANTITY_SPECS } from "../calibration/sheet/quantities.ts";
import type { Quantity } from "../calibration/sheet/row.ts";
import type { FittedName } from "../engine/constants.ts";

/** "Flight time", from the column `flight_time`. */
export function quantityTitle(quantity: Quantity): string {
  return capitalised(QUANTITY_SPECS[quantity].column.replaceAll("_", " "));
}

/** "Range (mm)", or "Restitution" for a pure number. */
export function labelled(title: string, { symbol }: DisplayUnit): string {
  return symbol === "" ? title : `${title} (${symbol})`;
}

/** An end that the rows did not set is named, so that it cannot pass for a finding. */
export function intervalText(
  name: FittedName,
  { interval95, intervalEnds: [low, high] }: Pick<FittedConstant, "interval95" | "intervalEnds">,
  sd: number,
): string {
  const span = formatInterval(interval95, sd, displayUnitOf(name));
  if (low === "open" && high === "open") return `${span} (open)`;
  const notes = [
    { closed: "", open: "open below", bound: "lower limit" }[low],
    { closed: "", open: "open above", bound: "upper limit" }[high],
  ].filter(Boolean);
  return notes.length === 0 ? span : `${span} (${notes.join(", ")})`;
}

/** "χ² = 3.1 on 4 degrees of freedom, in the vacuum model." */
export function goodnessOfFit({ model, robust, chiSquare, degreesOfFreedom }: FitResult): string {
  const freedom = countOf(Math.round(degreesOfFreedom), "degree of freedom", "degrees of freedom");
  return `χ² = ${chiSquare.toFixed(1)} on ${freedom}, in the ${model} model${robust ? " with the robust loss" : ""}.`;
}
