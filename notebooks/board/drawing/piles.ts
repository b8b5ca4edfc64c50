import { max, mean, min } from "d3";
import type { PlacedWink } from "../../../engine/scene.ts";
import { pilesOf } from "../../../engine/squops.ts";
import { lowestFirst, POT_CENTRE, radiusIn, winkIn, type Position } from "../position.ts";
import { ink, line, write, type Pen } from "./canvas.ts";
import { onMat } from "./cloth.ts";
import { markOf, paintOf, seatOfWink } from "./palette.ts";
import { shapesOf } from "./winks.ts";

/** In pixels. */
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

/** The hidden edge of each covered wink, and beside each pile a stack of tags in the order of its winks. */
export function drawPiles(pen: Pen, position: Position): void {
  for (const ids of pilesOf(position.squops)) {
    const pile = lowestFirst(
      position,
      ids.map((id) => winkIn(position, id)!),
    ).reverse();
    for (const wink of pile.filter(({ id }) => isOutOfPlay(position, id))) {
      const { outline } = shapesOf(pen, position.constants, wink);
      ink(pen, outline, { stroke: paintOf(seatOfWink(wink.id)).face, width: 1.25, dash: [2, 3] });
    }
    if (pen.scale >= LEAST_SCALE_FOR_TAGS) drawTags(pen, position, pile);
  }
}

/** On the side away from the pot, where the mat is emptier. */
function drawTags(pen: Pen, position: Position, pile: readonly PlacedWink[]): void {
  const edge = (side: number) => (wink: PlacedWink) =>
    pen.place(wink.position).x + side * radiusIn(position, wink) * pen.scale;
  const [left, right] = [min(pile, edge(-1))!, max(pile, edge(1))!];
  const x = left + right < 2 * onMat(pen, POT_CENTRE).x ? left - TAG.gap - TAG.width : right + TAG.gap;
  const top = mean(pile, (wink) => pen.place(wink.position).y)! - (pile.length * TAG.height) / 2;
  for (const [level, { id }] of pile.entries()) {
    const paint = paintOf(seatOfWink(id));
    const y = top + level * TAG.height;
    const tag = new Path2D();
    tag.roundRect(x, y, TAG.width, TAG.height, 3);
    ink(pen, tag, { fill: paint.face, stroke: pen.colours.halo });
    write(
      pen,
      markOf(id),
      { x: x + TAG.width / 2, y: y + TAG.height / 2 },
      { size: 9.5, colour: paint.print },
    );
  }
}
