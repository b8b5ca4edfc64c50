import { kindOf, mapKinds } from "../calibration/sheet/row.ts";
import { CONSTANT_SPECS, type ConstantName } from "../engine/constants.ts";

export { describeRows, ROW_KINDS } from "../calibration/sheet/row.ts";

export function titleOf(name: ConstantName): string {
  return CONSTANT_SPECS[name].title;
}

export const KIND_PLURALS = mapKinds((kind) => kindOf(kind).plural);
