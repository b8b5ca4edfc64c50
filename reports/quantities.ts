import type { DisplayUnit } from "../calibration/display.ts";
import { QUANTITY_SPECS } from "../calibration/sheet/quantities.ts";
import type { Quantity } from "../calibration/sheet/row.ts";
import { capitalised } from "./words.ts";

/** "Flight time", from the column `flight_time`. */
export function quantityTitle(quantity: Quantity): string {
  return capitalised(QUANTITY_SPECS[quantity].column.replaceAll("_", " "));
}

/** "Range (mm)", or "Restitution" for a pure number. */
export function labelled(title: string, { symbol }: DisplayUnit): string {
  return symbol === "" ? title : `${title} (${symbol})`;
}
