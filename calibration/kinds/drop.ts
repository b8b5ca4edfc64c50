/** A wink dropped flat. Both heights are of its underside. */
import type { Constants } from "../../engine/constants.ts";
import { reboundHeight } from "../../engine/felt-trials.ts";
import { winkOf, type WinkSize } from "../../engine/wink.ts";
import { byTurns, positive, type Experiment, type Kind } from "./kind.ts";
import { quantity } from "./quantity.ts";
import type { Trial } from "./trial-table.ts";

const QUANTITIES = {
  dropHeight: quantity("length", { sd: 2, carefulSd: 1, usual: [20, 1000] }),
  reboundHeight: quantity("length", {
    sd: 2,
    sdShare: 0.05,
    carefulSd: 1,
    usual: [3, 300],
    values: "small",
    aliases: ["rebound", "bounceheight"],
  }),
};
type Quantity = keyof typeof QUANTITIES;

const REBOUND: Trial = { run: reboundHeight, constant: "matRestitution", span: [0.005, 2] };

function dropOf(constants: Constants, wink: WinkSize, dropHeight: number): Experiment<Quantity> {
  const values = { dropHeight, reboundHeight: reboundHeight(constants, winkOf(constants, wink), dropHeight) };
  return { wink, landingHeight: 0, values };
}

export const DROP: Kind<Quantity, "drops"> = {
  plural: "drops",
  quantities: QUANTITIES,
  unknowns: [positive(0.1)],
  start: (_, { measured }) => [measured.dropHeight!.value],
  predict({ constants, trials }, row, _, unknowns, into) {
    into[0] = unknowns[0]!;
    into[1] = trials.resultOf(REBOUND, constants, row.wink, unknowns[0]!);
    return true;
  },
  usage: ({ measured }) => (measured.dropHeight && measured.reboundHeight ? {} : null),
  whatToAdd: () => "Give both the drop height and the rebound height.",
  trend: {
    quantities: ["reboundHeight"],
    along: "the height of the drop",
    cure: "Measure both heights to the wink's underside, and keep only drops that land flat.",
  },
  practicals: [
    {
      code: "drop",
      action: "Drop a large wink flat from 20 cm five times, and note each rebound",
      constant: "matRestitution",
      expect: (constants) => dropOf(constants, "large", 0.2),
    },
  ],
  synthetic: { prefix: "D", usualCount: 5, draw: byTurns([0.2, 0.08, 0.12, 0.16, 0.04], dropOf) },
};
