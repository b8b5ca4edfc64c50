import type { Constants } from "../../engine/constants.ts";
import type { Row } from "./row.ts";

/** In metres. Wide enough that 38 mm and 1½ in both count. */
const POT_TOLERANCE = 3e-3;

/** A sheet does not say that a shot was at the pot, but a landing at the height of its mouth does. */
export function isAtPot(constants: Constants, row: Row): boolean {
  return Math.abs(row.landingHeight - constants.potHeight) <= POT_TOLERANCE;
}
