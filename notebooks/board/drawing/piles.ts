import { greatest, max, mean, min } from "d3";
import { distance } from "../../../engine/rules/table.ts";
import type { PlacedWink } from "../../../engine/scene.ts";
import type { Point } from "../../../engine/shadow.ts";
import { pilesOf } from "../../../engine/squops.ts";
import { lowestFirst, POT_CENTRE, radiusIn, winkIn, type Position } from "../position.ts";
import { ink, line, write, type Pen } from "./canvas.ts";
import { onMat } from "./cloth.ts";
import { markOf, paintOf, seatOfWink } from "./palette.ts";
import { shapesOf } from "./winks.ts";

/** In pixels. */
type Disc = Point & { readonly radius: number };

const TAG = { width: 24, height: 13, gap: 7 };
const HATCH_PITCH = 4.5;
/** Pixels to the metre. Further out than this, tags would hide the winks that they describe. */
const LEAST_SCALE_FOR_TAGS = 600;

export function isOutOfPlay({ squops, dead }: Position, id: number): boolean {
  return dead.includes(id) || squops.some(({ lower }) => lower === id);
}

export function drawHatching(pen: Pen, position: Position, wink: PlacedWink): void {
  const { outline, radius } = shapesOf(pen, position.constants, wink);
  const { x, y } = pen.place(wink.position);
  const hatch = new Path2D();
  for (let shift = -2 * radius; shift <= 2 * radius; shift += HATCH_PITCH) {
    hatch.addPath(
      line([
        { x: x + shift - radius, y: y + radius },
        { x: x + shift + radius, y: y - radius },
      ]),
    );
  }
  pen.context.save();
  pen.context.clip(outline);
  ink(pen, hatch, { stroke: paintOf(seatOfWink(wink.id)).rim, opacity: 0.75 });
  pen.context.restore();
}

/** Dashed, through whatever lies on top. */
export function drawCoveredEdges(pen: Pen, position: Position): void {
  for (const id of new Set(position.squops.map(({ lower }) => lower))) {
    const { outline } = shapesOf(pen, position.constants, winkIn(position, id)!);
    ink(pen, outline, { stroke: paintOf(seatOfWink(id)).face, width: 1.25, dash: [2, 3] });
  }
}

/** Beside each pile, a stack of tags in the order of its winks, on whichever side has most room. */
export function drawPileTags(pen: Pen, position: Position, sight: PlacedWink | undefined): void {
  if (pen.scale < LEAST_SCALE_FOR_TAGS) return;
  const discOf = (wink: PlacedWink): Disc => ({
    ...pen.place(wink.position),
    radius: radiusIn(position, wink) * pen.scale,
  });
  const taken = [...position.scene.winks, ...(sight ? [sight] : [])].map(discOf);
  if (position.scene.pot)
    taken.push({ ...onMat(pen, POT_CENTRE), radius: (position.constants.potTopDiameter / 2) * pen.scale });
  for (const ids of pilesOf(position.squops)) {
    const pile = lowestFirst(
      position,
      ids.map((id) => winkIn(position, id)!),
    ).reverse();
    const height = pile.length * TAG.height;
    const reach = Math.max(TAG.width, height) / 2;
    const room = (place: Point): number =>
      Math.min(
        reach + TAG.gap - 1,
        min(taken, (disc) => distance(place, disc) - disc.radius)!,
      );
    const centre = greatest(placesBeside(pile.map(discOf), height), room)!;
    taken.push({ ...centre, radius: reach });
    pile.forEach(({ id }, level) =>
      drawTag(pen, id, { x: centre.x, y: centre.y - height / 2 + (level + 0.5) * TAG.height }),
    );
  }
}

function placesBeside(pile: readonly Disc[], height: number): Point[] {
  const middle = { x: mean(pile, ({ x }) => x)!, y: mean(pile, ({ y }) => y)! };
  const beyond = (axis: "x" | "y", side: number, size: number): Point => ({
    ...middle,
    [axis]: side * (max(pile, (disc) => side * disc[axis] + disc.radius)! + TAG.gap + size / 2),
  });
  return [
    beyond("x", 1, TAG.width),
    beyond("x", -1, TAG.width),
    beyond("y", -1, height),
    beyond("y", 1, height),
  ];
}

function drawTag(pen: Pen, id: number, centre: Point): void {
  const paint = paintOf(seatOfWink(id));
  const tag = new Path2D();
  tag.roundRect(centre.x - TAG.width / 2, centre.y - TAG.height / 2, TAG.width, TAG.height, 3);
  ink(pen, tag, { fill: paint.face, stroke: pen.colours.halo });
  write(pen, markOf(id), centre, { size: 9.5, colour: paint.print });
}
