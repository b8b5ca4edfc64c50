import { CONSTANT_NAMES, specOf, type Constants } from "./constants.ts";
import { InputError } from "./input-error.ts";

const millimetres = (length: number): string => `${Number((length * 1000).toFixed(2))} mm`;

/** Constants are immutable, and a game plays thousands of shots by the same ones. */
const checked = new WeakSet<Constants>();

/** Refuses a constant outside its bounds, and sizes that are possible one by one but not together. */
export function checkEquipment(constants: Constants): void {
  if (checked.has(constants)) return;
  for (const name of CONSTANT_NAMES) {
    const { title, unit, bounds } = specOf(name, constants.felt);
    if (constants[name] >= bounds[0] && constants[name] <= bounds[1]) continue;
    const suffix = unit === "1" ? "" : ` ${unit}`;
    throw new InputError(
      `${title} is ${constants[name]}${suffix}: give a value from ${bounds[0]} to ${bounds[1]}${suffix}.`,
    );
  }
  const problem = conflictIn(constants);
  if (problem !== null) throw new InputError(problem);
  checked.add(constants);
}

function conflictIn(constants: Constants): string | null {
  const { smallDiameter, largeDiameter, potBaseDiameter, potTopDiameter, potWall } = constants;
  if (smallDiameter > largeDiameter) {
    return `The small wink (${millimetres(smallDiameter)}) is wider than the large one (${millimetres(largeDiameter)}): swap or correct the diameters.`;
  }
  if (potBaseDiameter > potTopDiameter) {
    return `The pot's base (${millimetres(potBaseDiameter)}) is wider than its top (${millimetres(potTopDiameter)}): swap or correct the diameters.`;
  }
  const floor = potBaseDiameter - 2 * potWall;
  if (floor <= largeDiameter) {
    return `A large wink (${millimetres(largeDiameter)}) cannot lie on the pot's floor (${millimetres(floor)} inside): widen the base or thin the wall.`;
  }
  const toCorner = Math.hypot(constants.matLength, constants.matWidth) / 2;
  if (constants.baselineDistance >= toCorner) {
    return `The baselines (${millimetres(constants.baselineDistance)} from the centre) lie beyond the mat's corners (${millimetres(toCorner)}): bring them in or enlarge the mat.`;
  }
  return null;
}
