/**
 * A kind of measurement that the project does not ship, to show that one file is enough: drop a wink flat, and time the
 * gap between its first two clicks. It leaves at e·√(2gh), so the gap is 2e·√(2h/g).
 */
import { DROP } from "../../calibration/kinds/drop.ts";
import { byTurns, positive, type Experiment, type Kind } from "../../calibration/kinds/kind.ts";
import { quantity } from "../../calibration/kinds/quantity.ts";
import { GRAVITY, type Constants } from "../../engine/constants.ts";
import type { WinkSize } from "../../engine/wink.ts";

type Quantity = "dropHeight" | "clickGap";

function gapAfter(constants: Constants, height: number): number {
  return 2 * constants.matRestitution * Math.sqrt((2 * height) / GRAVITY);
}

function clickOf(constants: Constants, wink: WinkSize, dropHeight: number): Experiment<Quantity> {
  return { wink, landingHeight: 0, values: { dropHeight, clickGap: gapAfter(constants, dropHeight) } };
}

export const CLICK: Kind<Quantity, "clicks"> = {
  plural: "clicks",
  quantities: {
    dropHeight: DROP.quantities.dropHeight,
    clickGap: quantity("time", { sd: 2, carefulSd: 1, usual: [20, 500] }),
  },
  unknowns: [positive(0.1)],
  start: (_, { measured }) => [measured.dropHeight!.value],
  predict({ constants }, _row, _quantities, unknowns, into) {
    into.set([unknowns[0]!, gapAfter(constants, unknowns[0]!)]);
    return true;
  },
  usage: ({ measured }) => (measured.dropHeight && measured.clickGap ? {} : null),
  whatToAdd: () => "Give both the drop height and the click gap.",
  trend: {
    quantities: ["clickGap"],
    along: "the height of the drop",
    cure: "Keep only drops that land flat.",
  },
  practicals: [
    {
      code: "click",
      action: "Drop a wink flat from 20 cm five times, and time the gap between its first two clicks",
      constant: "matRestitution",
      expect: (constants) => clickOf(constants, "large", 0.2),
    },
  ],
  synthetic: { prefix: "C", usualCount: 0, draw: byTurns([0.1, 0.2, 0.3], clickOf) },
};
