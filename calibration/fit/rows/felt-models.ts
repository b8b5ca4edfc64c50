/**
 * Every measured quantity has error, so the true height, load and speed are unknowns of their rows.
 * A drop or a press that takes part always has its first two quantities, in the order of KIND_QUANTITIES.
 */
import { sinkDepth, slipAngle } from "../../../engine/felt-trials.ts";
import type { RowModel, Unknown } from "./row-model.ts";

function positive(size: number): Unknown {
  return { lower: size * 1e-4, upper: Infinity, size };
}

export const DROP_MODEL: RowModel = {
  unknowns: [positive(0.1)],
  start: (_, { measured }) => [measured.dropHeight?.value ?? 0.1],
  predict({ constants, trials }, row, _, unknowns, into) {
    into[0] = unknowns[0]!;
    into[1] = trials.resultOf("drop", constants, row.wink, unknowns[0]!);
    return true;
  },
  reads: () => ["matRestitution"],
};

export const PRESS_MODEL: RowModel = {
  unknowns: [positive(1), positive(0.02)],
  start: ({ winks }, { measured, wink }) => [
    measured.load?.value ?? 1,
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
  reads: () => ["feltStiffness"],
};

export const SLIDE_MODEL: RowModel = {
  unknowns: [positive(1)],
  start: (_, { measured }) => [measured.speed?.value ?? 1],
  predict({ constants, trials }, row, quantities, unknowns, into) {
    quantities.forEach((quantity, index) => {
      if (quantity === "slideDistance")
        into[index] = trials.resultOf("slide", constants, row.wink, unknowns[0]!);
      else into[index] = quantity === "speed" ? unknowns[0]! : slipAngle(constants);
    });
    return true;
  },
  reads: () => ["matFriction"],
};
