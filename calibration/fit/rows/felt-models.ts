/** Every measured quantity has error, so the true height, load and speed are unknowns of their rows. */
import { sinkDepth, slipAngle } from "../../../engine/felt-trials.ts";
import type { RowModel, Unknown } from "./row-model.ts";

function positive(size: number): Unknown {
  return { lower: size * 1e-4, upper: Infinity, size };
}

export const DROP_MODEL: RowModel = {
  unknowns: [positive(0.1)],
  start: (_, { measured }) => [measured.dropHeight?.value ?? 0.1],
  predict: ({ constants, trials }, row, quantities, [height]) =>
    quantities.map((quantity) =>
      quantity === "dropHeight" ? height! : trials.resultOf("drop", constants, row.wink, height!),
    ),
  reads: () => ["matRestitution"],
};

export const PRESS_MODEL: RowModel = {
  unknowns: [positive(1), positive(0.02)],
  start: ({ winks }, { measured, wink }) => [
    measured.load?.value ?? 1,
    measured.diameter?.value ?? 2 * winks[wink].radius,
  ],
  predict({ constants, winks }, row, quantities, [load, diameter]) {
    const wink = winks[row.wink];
    const presser = row.measured.diameter === undefined ? wink : { ...wink, radius: diameter! / 2 };
    return quantities.map((quantity) => {
      if (quantity === "depth") return sinkDepth(constants, presser, load!);
      return quantity === "load" ? load! : diameter!;
    });
  },
  reads: () => ["feltStiffness"],
};

export const SLIDE_MODEL: RowModel = {
  unknowns: [positive(1)],
  start: (_, { measured }) => [measured.speed?.value ?? 1],
  predict: ({ constants, trials }, row, quantities, [speed]) =>
    quantities.map((quantity) => {
      if (quantity === "slipAngle") return slipAngle(constants);
      return quantity === "speed" ? speed! : trials.resultOf("slide", constants, row.wink, speed!);
    }),
  reads: () => ["matFriction"],
};
