import { DEGREES, MILLIMETRES, type DisplayUnit } from "../calibration/display.ts";
import type { Quantity } from "../calibration/sheet/row.ts";

const unit = (symbol: string): DisplayUnit => ({ symbol, size: 1 });

/** How a sheet's quantities are named and shown, in the order of a table's columns. */
export const QUANTITIES: Record<Quantity, { readonly title: string; readonly unit: DisplayUnit }> = {
  force: { title: "Force", unit: unit("N") },
  elevation: { title: "Elevation", unit: DEGREES },
  speed: { title: "Speed", unit: unit("m/s") },
  spin: { title: "Spin", unit: unit("rad/s") },
  range: { title: "Range", unit: MILLIMETRES },
  apex: { title: "Apex", unit: MILLIMETRES },
  flightTime: { title: "Flight time", unit: { symbol: "ms", size: 1e-3 } },
  rotation: { title: "Rotation", unit: DEGREES },
  load: { title: "Load", unit: unit("N") },
  depth: { title: "Depth", unit: MILLIMETRES },
  diameter: { title: "Diameter", unit: MILLIMETRES },
  dropHeight: { title: "Drop height", unit: MILLIMETRES },
  reboundHeight: { title: "Rebound", unit: MILLIMETRES },
  slideDistance: { title: "Slide", unit: MILLIMETRES },
  slipAngle: { title: "Slip angle", unit: DEGREES },
};

/** "Range (mm)", or "Restitution" for a pure number. */
export function labelled(title: string, { symbol }: DisplayUnit): string {
  return symbol === "" ? title : `${title} (${symbol})`;
}
