/** A load stood on a flat wink, or on another disc whose diameter is given. */
import { GRAVITY, type Constants } from "../../engine/constants.ts";
import { sinkDepth } from "../../engine/felt-trials.ts";
import { winkOf, type WinkSize } from "../../engine/wink.ts";
import { byTurns, positive, type Experiment, type Kind } from "./kind.ts";
import { quantity } from "./quantity.ts";

const QUANTITIES = {
  load: quantity("force", { sd: 0.05, sdShare: 0.02, carefulSd: 0.05, usual: [1.5, 100] }),
  depth: quantity("length", {
    sd: 0.05,
    carefulSd: 0.02,
    usual: [0.04, 3],
    values: "small",
    aliases: ["sinkdepth"],
  }),
  diameter: quantity("length", { sd: 0.2, carefulSd: 0.1, usual: [8, 80] }),
};
type Quantity = keyof typeof QUANTITIES;

function pressOf(constants: Constants, wink: WinkSize, load: number): Experiment<Quantity> {
  return {
    wink,
    landingHeight: 0,
    values: { load, depth: sinkDepth(constants, winkOf(constants, wink), load) },
  };
}

export const PRESS: Kind<Quantity, "presses"> = {
  plural: "presses",
  quantities: QUANTITIES,
  unknowns: [positive(1), positive(0.02)],
  start: ({ winks }, { measured, wink }) => [
    measured.load!.value,
    measured.diameter?.value ?? 2 * winks[wink].radius,
  ],
  predict({ constants, winks }, row, _, unknowns, into) {
    const wink = winks[row.wink];
    const presser = row.measured.diameter === undefined ? wink : { ...wink, radius: unknowns[1]! / 2 };
    into[0] = unknowns[0]!;
    into[1] = sinkDepth(constants, presser, unknowns[0]!);
    if (presser !== wink) into[2] = unknowns[1]!;
    return true;
  },
  usage: ({ measured }) => (measured.load && measured.depth ? {} : null),
  whatToAdd: () => "Give both the load and the depth.",
  needsWink: ({ measured }) => measured.diameter === undefined,
  trend: {
    quantities: ["depth"],
    along: "the load",
    cure: "Check the zero of the depth gauge, and try lighter loads.",
  },
  practicals: [
    {
      code: "press",
      action: "Stand 1 kg on a large wink five times, and note how far it sinks",
      constant: "feltStiffness",
      expect: (constants) => pressOf(constants, "large", 1 * GRAVITY),
    },
    {
      code: "light-press",
      action: "Stand 200 g on a large wink five times, and note how far it sinks",
      constant: "feltExponent",
      expect: (constants) => pressOf(constants, "large", 0.2 * GRAVITY),
    },
    {
      code: "heavy-press",
      action: "Stand 2 kg on a small wink five times, and note how far it sinks",
      constant: "feltExponent",
      expect: (constants) => pressOf(constants, "small", 2 * GRAVITY),
    },
  ],
  synthetic: { prefix: "P", usualCount: 5, draw: byTurns([10, 4, 6, 8, 2], pressOf) },
};
