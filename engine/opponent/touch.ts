import type { Constants } from "../constants.ts";
import { loneShot } from "../play.ts";
import type { Stroke } from "../scene.ts";
import { solveLanding, type Style } from "../solver.ts";

/** Metres. The flights that are practised. */
const PRACTICE_RANGES = [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1];
/** Each is tried a little short and long too, since one landing may be a fluke. */
const SPREAD = [0.85, 1, 1.15];

interface Practice {
  readonly range: number;
  readonly rest: number;
}

/** Only a cache: practice depends on nothing but its key. */
const practised = new Map<string, readonly Practice[]>();
const MOST_PRACTISED = 64;

/** How far a wink must fly to stop `distance` away on this felt, once it has bounced and slid. */
export function flightToStopAt(
  constants: Constants,
  style: Style & Pick<Stroke, "backspin">,
  distance: number,
): number {
  const shots = practise(constants, style);
  const beyond = shots.findIndex(({ rest }) => rest >= distance);
  const far = shots.at(beyond);
  if (far === undefined) return distance;
  const near = beyond > 0 ? shots[beyond - 1]! : { range: 0, rest: 0 };
  return near.range + ((distance - near.rest) * (far.range - near.range)) / (far.rest - near.rest);
}

function practise(constants: Constants, style: Style): readonly Practice[] {
  const key = JSON.stringify([constants, style]);
  if (practised.size > MOST_PRACTISED) practised.clear();
  const shots = practised.get(key) ?? PRACTICE_RANGES.flatMap((range) => practiseAt(constants, style, range));
  practised.set(key, shots);
  return shots;
}

function practiseAt(constants: Constants, style: Style, range: number): Practice[] {
  const ratios = SPREAD.flatMap((share) => {
    const solution = solveLanding(constants, style, share * range);
    if (!solution.solved) return [];
    return [loneShot(constants, style.size, { ...style, force: solution.force }).rest / (share * range)];
  });
  const median = ratios.sort((a, b) => a - b)[Math.floor(ratios.length / 2)];
  return median === undefined || median <= 0 ? [] : [{ range, rest: range * median }];
}
