import { z } from "zod";
import { CONSTANT_SPECS, type Constants } from "../../../engine/constants.ts";
import { InputError } from "../../../engine/input-error.ts";
import { dropWink } from "../../../engine/place.ts";
import { potOf } from "../../../engine/pot.ts";
import { polar } from "../../../engine/rules/placing.ts";
import { distance, WINKS_A_COLOUR } from "../../../engine/rules/table.ts";
import { SEATS } from "../../../engine/rules/tournament/state.ts";
import { colourOf } from "../../../engine/rules/colours.ts";
import type { Scene } from "../../../engine/scene.ts";
import type { Point } from "../../../engine/shadow.ts";
import { isPotted, squopsOf } from "../../../engine/squops.ts";
import { WINK_SIZES, type WinkSize } from "../../../engine/wink.ts";
import { inMillimetres } from "../session/preview.ts";
import { lowestFirst, POT_CENTRE, type Position } from "../position.ts";

const MOST_WINKS = SEATS.length * WINKS_A_COLOUR;
const coordinate = z
  .number()
  .min(-CONSTANT_SPECS.matLength.bounds[1])
  .max(CONSTANT_SPECS.matLength.bounds[1]);

/** Where each wink is put down, in order. Unlike poses, that suits any profile's felt and sizes. */
export const LAYOUT = z.object({
  pot: z.boolean(),
  winks: z
    .array(
      z.object({
        id: z
          .int()
          .min(0)
          .max(MOST_WINKS - 1),
        size: z.enum(WINK_SIZES),
        x: coordinate,
        y: coordinate,
      }),
    )
    .max(MOST_WINKS),
});

export type Layout = z.infer<typeof LAYOUT>;
type Placing = Layout["winks"][number];

export const PLAYED = 0;
export const TARGET = WINKS_A_COLOUR;

export function positionOf(constants: Constants, layout: Layout): Position {
  const empty: Scene = { winks: [], pot: layout.pot, edges: true };
  const scene = layout.winks.reduce(
    (laid, wink) => dropWink(constants, laid, { ...wink, ...keptOnMat(constants, wink) }),
    empty,
  );
  return positionAt(constants, scene);
}

export function positionAt(constants: Constants, scene: Scene): Position {
  return {
    constants,
    scene,
    squops: squopsOf(constants, scene),
    potted: scene.winks.filter((wink) => scene.pot && isPotted(constants, wink)).map(({ id }) => id),
    dead: [],
    markings: { lines: [], ringRadius: null, figure: [] },
  };
}

export function layoutOf(position: Position): Layout {
  const winks = lowestFirst(position, position.scene.winks).map(({ id, size, position: { x, y } }) => ({
    id,
    size,
    x,
    y,
  }));
  return { pot: position.scene.pot, winks };
}

export function keptOnMat({ matLength, matWidth, largeDiameter }: Constants, { x, y }: Point): Point {
  const within = (value: number, side: number): number =>
    Math.sign(value) * Math.min(Math.abs(value), (side - largeDiameter) / 2);
  return { x: within(x, matLength), y: within(y, matWidth) };
}

/** One wink, `range` from a target in the middle of the mat: along the mat if that fits, or else towards a corner. */
export function drill(
  constants: Constants,
  target: "pot" | "squop" | null,
  range: number,
  size: WinkSize,
): Layout {
  const places = [Math.PI, Math.atan2(constants.matWidth, -constants.matLength)].map((bearing) =>
    polar(range, bearing),
  );
  const start = places.find((place) => distance(place, keptOnMat(constants, place)) === 0);
  if (start === undefined)
    throw new InputError(
      `A wink ${inMillimetres(range)} from the middle would be off this mat: choose a shorter shot.`,
    );
  const covered: Placing[] = target === "squop" ? [{ id: TARGET, size: "large", ...POT_CENTRE }] : [];
  return { pot: target === "pot", winks: [...covered, { id: PLAYED, size, ...start }] };
}

export function without(layout: Layout, id: number): Layout {
  return { ...layout, winks: layout.winks.filter((wink) => wink.id !== id) };
}

/** It is put down last, and so on top of whatever is there. */
export function withWink(layout: Layout, wink: Placing): Layout {
  return { ...layout, winks: [...without(layout, wink.id).winks, wink] };
}

/** Radians. Successive turns by the golden angle never come back to the same bearing. */
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** Metres by which each place tried is further out than the last. */
const SPIRAL_STEP = 1e-3;

/** A colour's next wink, in a clear place near the pot. */
export function nextWink(constants: Constants, { winks }: Layout, seat: number, size: WinkSize): Placing {
  const ids = Array.from({ length: WINKS_A_COLOUR }, (_, index) => seat * WINKS_A_COLOUR + index);
  const id = ids.find((each) => !winks.some((wink) => wink.id === each));
  if (id === undefined)
    throw new InputError(
      `All ${WINKS_A_COLOUR} ${colourOf(seat)} winks are on the mat: choose another colour.`,
    );
  const nearest = potOf(constants).topRadius + 1.5 * constants.largeDiameter;
  for (let step = 1; ; step++) {
    const place = polar(nearest + step * SPIRAL_STEP, step * GOLDEN_ANGLE);
    if (winks.every((wink) => distance(wink, place) > 1.5 * constants.largeDiameter))
      return { id, size, ...place };
  }
}
