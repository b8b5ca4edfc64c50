import { z } from "zod";
import { CONSTANT_SPECS, type Constants } from "../../../engine/constants.ts";
import { InputError } from "../../../engine/input-error.ts";
import { putDown } from "../../../engine/game/practice.ts";
import { SIZE_NAMES } from "../../../engine/game/shots.ts";
import { settle } from "../../../engine/place.ts";
import { potOf } from "../../../engine/pot.ts";
import { polar } from "../../../engine/rules/placing.ts";
import { distance, WINKS_A_COLOUR } from "../../../engine/rules/table.ts";
import { baselinesOf } from "../../../engine/rules/tournament/mat.ts";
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

const vector = z.object({ x: coordinate, y: coordinate, z: coordinate });

/**
 * Where each wink is put down, in order. Unlike poses, that suits any profile's sizes. After a shot, `rested` has
 * the poses too, which hold while the sizes do: a wink that leans on the pot cannot be put down as it lies.
 */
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
  rested: z
    .object({
      sizes: z.string(),
      winks: z.array(
        z.object({
          id: z.int(),
          size: z.enum(WINK_SIZES),
          position: vector,
          orientation: vector.extend({ w: z.number() }),
        }),
      ),
    })
    .optional(),
});

export type Layout = z.infer<typeof LAYOUT>;
type Placing = Layout["winks"][number];

/** Metres from the pot at which practice starts, and how far a wink is first aimed when there is no pot. */
export const FIRST_RANGE = 0.1;
export const PLAYED = 0;
export const TARGET = WINKS_A_COLOUR;

function sizesOf(constants: Constants, pot: boolean): string {
  return [pot, ...SIZE_NAMES.map((name) => constants[name])].join();
}

export function positionOf(constants: Constants, { pot, winks, rested }: Layout): Position {
  const posed = rested?.sizes === sizesOf(constants, pot) ? rested.winks : [];
  const unmoved = posed.filter(({ id, position }) =>
    winks.some((wink) => wink.id === id && distance(wink, position) === 0),
  );
  const lying: Scene = { winks: unmoved, pot, edges: true };
  const scene = winks
    .filter((wink) => !unmoved.some(({ id }) => id === wink.id))
    .reduce(
      (laid, wink) => putDown(constants, laid, { ...wink, ...keptOnMat(constants, wink) }),
      // A wink that was taken away may have held another up.
      unmoved.length < posed.length ? settle(constants, lying) : lying,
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
    markings: { lines: baselinesOf(constants), ringRadius: null, figure: [] },
  };
}

export function layoutOf(position: Position): Layout {
  const winks = lowestFirst(position, position.scene.winks).map(({ id, size, position: { x, y } }) => ({
    id,
    size,
    x,
    y,
  }));
  const { pot, winks: rested } = position.scene;
  return { pot, winks, rested: { sizes: sizesOf(position.constants, pot), winks: [...rested] } };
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
