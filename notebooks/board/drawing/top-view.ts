import { distance } from "../../../engine/rules/table.ts";
import type { PlacedWink } from "../../../engine/scene.ts";
import type { Point } from "../../../engine/shadow.ts";
import { isPotted } from "../../../engine/squops.ts";
import type { Preview } from "../session/preview.ts";
import { winksAt, type Playback } from "../playback.ts";
import { lowestFirst, radiusIn, winkIn, type Position } from "../position.ts";
import { circle, drawScaleBar, ink, line, type Pen } from "./canvas.ts";
import { drawCloth, drawPotFloor, drawPotRim, onMat, SHADOW_SLANT } from "./cloth.ts";
import { paintOf, seatOfWink } from "./palette.ts";
import { drawCoveredEdges, drawHatching, drawPileTags, isOutOfPlay } from "./piles.ts";
import { drawGhost, drawOutline, drawWink, pathOf, shapesOf } from "./winks.ts";

interface AtRest {
  readonly position: Position;
  readonly playable: readonly number[];
  readonly preview: Preview | null;
  /** Where winks stopped in trials of the previewed stroke. */
  readonly stops: readonly (Point & { readonly id: number })[];
  readonly lastShot: Playback | null;
  /** A wink that is being moved by hand. */
  readonly lifted: PlacedWink | null;
}

/** Metres. Small enough, at any zoom, that the dot of a trial is not taken for a wink. */
const DOT_RADIUS = 1e-3;

export function drawMatAtRest(
  pen: Pen,
  { position, playable, preview, stops, lastShot, lifted }: AtRest,
): void {
  drawCloth(pen, position);
  if (lastShot) drawTrails(pen, lastShot, Infinity);
  const lying = lowestFirst(position, position.scene.winks).filter(({ id }) => id !== lifted?.id);
  drawWinks(pen, position, lifted ? [...lying, lifted] : lying, (id) => isOutOfPlay(position, id));
  if (lifted === null) {
    if (lastShot) drawLastRest(pen, position, lastShot);
    for (const id of playable) drawRing(pen, position, winkIn(position, id)!, false);
    for (const stop of stops) {
      const { face } = paintOf(seatOfWink(stop.id));
      ink(pen, circle(onMat(pen, stop), Math.min(2.25, 0.8 + pen.scale * DOT_RADIUS)), {
        fill: face,
        stroke: "#fff",
        width: 0.5,
        opacity: 0.85,
      });
    }
    if (preview) drawPreview(pen, position, preview);
    drawCoveredEdges(pen, position);
    drawPileTags(pen, position, preview?.landing);
  }
  drawScaleBar(pen, { x: 12, y: pen.height - 12 });
}

export function drawMatInPlay(pen: Pen, playback: Playback, time: number): void {
  drawCloth(pen, playback.before);
  drawTrails(pen, playback, time);
  const stacked = winksAt(playback, time).sort((a, b) => a.position.z - b.position.z);
  drawWinks(pen, playback.before, stacked, (id) => playback.before.dead.includes(id));
  if (playback.ghost) drawGhost(pen, playback.ghost, time);
  drawScaleBar(pen, { x: 12, y: pen.height - 12 });
}

function drawWinks(
  pen: Pen,
  position: Position,
  stacked: readonly PlacedWink[],
  isHatched: (id: number) => boolean,
): void {
  const { constants, scene } = position;
  const draw = (wink: PlacedWink): void => {
    const { x, y, z } = wink.position;
    const fall = SHADOW_SLANT * z + 1 / pen.scale;
    const shadow = shapesOf(pen, constants, { ...wink, position: { x: x + fall, y: y - fall, z } });
    ink(pen, shadow.outline, { fill: pen.colours.shadow });
    drawWink(pen, constants, wink);
    if (isHatched(wink.id)) drawHatching(pen, position, wink);
  };
  if (scene.pot) drawPotFloor(pen, position);
  stacked.filter((wink) => wink.position.z < constants.potHeight).forEach(draw);
  if (scene.pot) drawPotRim(pen, position);
  stacked.filter((wink) => wink.position.z >= constants.potHeight).forEach(draw);
}

function drawTrails(pen: Pen, playback: Playback, time: number): void {
  for (const track of playback.tracks) {
    const { face } = paintOf(seatOfWink(track.samples[0]!.id));
    ink(pen, pathOf(pen, track, time), { stroke: face, width: 1.5, opacity: 0.45 });
  }
}

/** Metres. A wink nearer than this to where it stopped has not been put back. */
const UNMOVED = 1e-3;

function drawLastRest(pen: Pen, position: Position, playback: Playback): void {
  for (const track of playback.tracks) {
    const rest = track.at(Infinity);
    const now = winkIn(position, rest.id)?.position;
    const isThere = now && distance(now, rest.position) < UNMOVED;
    if (isThere || (position.scene.pot && isPotted(position.constants, rest))) continue;
    drawWink(pen, track.constants, rest, 0.35);
    drawOutline(pen, track.constants, rest, pen.colours.faint);
  }
  if (playback.ghost) drawGhost(pen, playback.ghost, Infinity);
}

function drawRing(pen: Pen, position: Position, wink: PlacedWink, isChosen: boolean): void {
  const ring = circle(pen.place(wink.position), radiusIn(position, wink) * pen.scale + (isChosen ? 4 : 2));
  ink(pen, ring, isChosen ? { stroke: pen.colours.ink, width: 2 } : { stroke: pen.colours.faint });
}

/** The line of the shot, and the wink as it will be turned when it comes down, inside a sight. */
function drawPreview(pen: Pen, position: Position, { wink, track, landing }: Preview): void {
  const { ink: dark, halo } = pen.colours;
  ink(pen, pathOf(pen, track), { stroke: dark, width: 1.25, dash: [1, 5] });
  drawWink(pen, position.constants, wink);
  drawRing(pen, position, wink, true);
  drawWink(pen, position.constants, landing, 0.45);
  const centre = pen.place(landing.position);
  const radius = Math.max(7, radiusIn(position, wink) * pen.scale);
  const sight = circle(centre, radius);
  for (const [dx, dy] of [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ] as const) {
    sight.addPath(
      line([radius, radius + 5].map((reach) => ({ x: centre.x + dx * reach, y: centre.y + dy * reach }))),
    );
  }
  ink(pen, sight, { stroke: halo, width: 3 });
  ink(pen, sight, { stroke: dark, width: 1.25 });
}
