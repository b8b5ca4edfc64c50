/** A wink that slides flat to a stop, or the slope on which one starts to slip. */
import type { Constants } from "../../engine/constants.ts";
import { slideDistance, slipAngle } from "../../engine/felt-trials.ts";
import { winkOf, type WinkSize } from "../../engine/wink.ts";
import { byTurns, positive, type Experiment, type Kind } from "./kind.ts";
import { quantity, SPEED } from "./quantity.ts";
import type { Trial } from "./trial-table.ts";

const QUANTITIES = {
  speed: SPEED,
  slideDistance: quantity("length", { sd: 3, sdShare: 0.02, carefulSd: 2, usual: [15, 1500] }),
  slipAngle: quantity("angle", { sd: 2, carefulSd: 1, usual: [8, 50], values: "slope" }),
};
type Quantity = keyof typeof QUANTITIES;

const DISTANCE: Trial = { run: slideDistance, constant: "matFriction", span: [0.05, 5] };

function slideOf(constants: Constants, wink: WinkSize, speed: number): Experiment<Quantity> {
  const values = { speed, slideDistance: slideDistance(constants, winkOf(constants, wink), speed) };
  return { wink, landingHeight: 0, values };
}

export const SLIDE: Kind<Quantity, "slides"> = {
  plural: "slides",
  quantities: QUANTITIES,
  unknowns: [positive(1)],
  start: (_, { measured }) => [measured.speed?.value ?? 1],
  predict({ constants, trials }, row, quantities, unknowns, into) {
    quantities.forEach((quantity, index) => {
      if (quantity === "slideDistance")
        into[index] = trials.resultOf(DISTANCE, constants, row.wink, unknowns[0]!);
      else into[index] = quantity === "speed" ? unknowns[0]! : slipAngle(constants);
    });
    return true;
  },
  usage: ({ measured }) => ((measured.speed && measured.slideDistance) || measured.slipAngle ? {} : null),
  whatToAdd: () => "Give both the speed and the slide distance, or else the slip angle.",
  trend: {
    quantities: ["slideDistance"],
    along: "the speed of the slide",
    cure: "Check that the mat is level and that the wink stays flat.",
  },
  practicals: [
    {
      code: "slip",
      action: "Tilt the mat until a flat wink slips, five times, and note each angle",
      constant: "matFriction",
      expect: (constants) => ({
        wink: "large",
        landingHeight: 0,
        values: { slipAngle: slipAngle(constants) },
      }),
    },
    {
      code: "slide",
      action: "Slide a large wink flat at about 1 m/s five times, and note each speed and distance",
      constant: "matFriction",
      expect: (constants) => slideOf(constants, "large", 1),
    },
  ],
  synthetic: { prefix: "F", usualCount: 5, draw: byTurns([1, 0.55, 0.7, 0.85, 0.4], slideOf) },
};
