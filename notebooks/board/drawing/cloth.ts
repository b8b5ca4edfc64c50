import { potOf } from "../../../engine/pot.ts";
import { seededRandom } from "../../../engine/random.ts";
import type { Point } from "../../../engine/shadow.ts";
import { POT_CENTRE, type Position } from "../position.ts";
import { circle, ink, line, polygon, write, type Pen } from "./canvas.ts";
import { paintOf } from "./palette.ts";

/** The light stands a little up and to the left: a shadow falls this share of its caster's height away. */
export const SHADOW_SLANT = 0.16;

const NAP_TILE = 128;
const NAP_FIBRES = 1500;

/** A tile of short pale and dark fibres, which makes a flat colour read as felt. */
function napTile(): HTMLCanvasElement {
  const tile = Object.assign(document.createElement("canvas"), { width: NAP_TILE, height: NAP_TILE });
  const context = tile.getContext("2d")!;
  const random = seededRandom("nap");
  for (let fibre = 0; fibre < NAP_FIBRES; fibre++) {
    const start = { x: random.uniform(0, NAP_TILE), y: random.uniform(0, NAP_TILE) };
    context.strokeStyle = fibre % 2 === 0 ? "rgb(255 255 255 / 3.5%)" : "rgb(0 0 0 / 3%)";
    context.stroke(line([start, { x: random.normal(start.x, 2), y: random.normal(start.y, 2) }]));
  }
  return tile;
}

const nap = napTile();

export function onMat(pen: Pen, { x, y }: Point): Point {
  return pen.place({ x, y, z: 0 });
}

export function drawCloth(pen: Pen, position: Position): void {
  const { context, colours, width, height } = pen;
  context.fillStyle = colours.table;
  context.fillRect(0, 0, width, height);
  const { matLength, matWidth } = position.constants;
  const corner = onMat(pen, { x: -matLength / 2, y: matWidth / 2 });
  const mat = new Path2D();
  mat.rect(
    Math.round(corner.x),
    Math.round(corner.y),
    Math.round(matLength * pen.scale),
    Math.round(matWidth * pen.scale),
  );
  ink(pen, mat, { fill: colours.felt, stroke: colours.feltEdge, width: 2 });
  const fibres = context.createPattern(nap, "repeat")!;
  const middle = onMat(pen, POT_CENTRE);
  fibres.setTransform(new DOMMatrix().translate(Math.round(middle.x), Math.round(middle.y)));
  ink(pen, mat, { fill: fibres });
  drawMarkings(pen, position);
}

function drawMarkings(pen: Pen, { markings: { lines, ringRadius, figure } }: Position): void {
  const chalk = { stroke: pen.colours.faint, width: 1.25 };
  for (const { seat, from, to } of lines) {
    ink(pen, line([onMat(pen, from), onMat(pen, to)]), {
      stroke: paintOf(seat).face,
      width: 2,
      opacity: 0.7,
    });
  }
  if (ringRadius !== null) ink(pen, circle(onMat(pen, POT_CENTRE), ringRadius * pen.scale), chalk);
  for (const { score, outline, label } of figure) {
    ink(pen, polygon(outline.map((point) => onMat(pen, point))), chalk);
    write(pen, String(score), onMat(pen, label), {
      size: Math.max(9, 0.016 * pen.scale),
      colour: pen.colours.faint,
    });
  }
}

/** What lies under the potted winks: the pot's shadow, and its inside. */
export function drawPotFloor(pen: Pen, { constants }: Position): void {
  const pot = potOf(constants);
  const centre = onMat(pen, POT_CENTRE);
  const fall = SHADOW_SLANT * pot.height * pen.scale;
  ink(pen, circle({ x: centre.x + fall / 2, y: centre.y + fall / 2 }, pot.topRadius * pen.scale), {
    fill: pen.colours.shadow,
  });
  ink(pen, circle(centre, pot.topRadius * pen.scale), { fill: pen.colours.potWall });
  ink(pen, circle(centre, (pot.baseRadius - pot.wall) * pen.scale), { fill: pen.colours.potInside });
}

export function drawPotRim(pen: Pen, { constants }: Position): void {
  const pot = potOf(constants);
  const rim = circle(onMat(pen, POT_CENTRE), (pot.topRadius - pot.wall / 2) * pen.scale);
  const width = Math.max(1.5, pot.wall * pen.scale);
  ink(pen, rim, { stroke: pen.colours.potEdge, width: width + 1.5 });
  ink(pen, rim, { stroke: pen.colours.pot, width });
}
