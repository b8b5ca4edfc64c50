import type { Constants } from "../../../engine/constants.ts";
import { axisOf } from "../../../engine/pose.ts";
import type { PlacedWink } from "../../../engine/scene.ts";
import { winkOf } from "../../../engine/wink.ts";
import type { Ghost, Track } from "../playback.ts";
import { ink, line, write, type Pen } from "./canvas.ts";
import { markOf, paintOf, seatOfWink } from "./palette.ts";

/** Pixels. However far the view is zoomed out, a wink can be seen. */
const LEAST_RADIUS = 2.5;
const LEAST_HALF_THICKNESS = 0.8;
/** The radii, in pixels, at which there is room for a letter, and for a letter and a number. */
const ROOM_FOR_LETTER = 2.6;
const ROOM_FOR_MARK = 7.5;

/**
 * A disc whose axis is seen as (x, y, z) shows each face as an ellipse, |z| times as wide along (x, y) as across.
 * The faces lie half the thickness either way along (x, y), and the outline joins their outer halves.
 */
export function shapesOf(
  pen: Pen,
  constants: Constants,
  wink: PlacedWink,
): { outline: Path2D; face: Path2D; radius: number; openness: number } {
  const solid = winkOf(constants, wink.size);
  const centre = pen.place(wink.position);
  const axis = pen.turn(axisOf(wink.orientation));
  const heading = Math.atan2(axis.y, axis.x) + (axis.z < 0 ? Math.PI : 0);
  const radius = Math.max(LEAST_RADIUS, solid.radius * pen.scale);
  const openness = Math.abs(axis.z);
  const reach =
    Math.max(LEAST_HALF_THICKNESS, (solid.thickness / 2) * pen.scale) * Math.hypot(axis.x, axis.y);
  const [dx, dy] = [reach * Math.cos(heading), reach * Math.sin(heading)];
  const [outline, face] = [new Path2D(), new Path2D()];
  outline.ellipse(
    centre.x + dx,
    centre.y + dy,
    radius * openness,
    radius,
    heading,
    -Math.PI / 2,
    Math.PI / 2,
  );
  outline.ellipse(
    centre.x - dx,
    centre.y - dy,
    radius * openness,
    radius,
    heading,
    Math.PI / 2,
    1.5 * Math.PI,
  );
  outline.closePath();
  face.ellipse(centre.x + dx, centre.y + dy, radius * openness, radius, heading, 0, 2 * Math.PI);
  return { outline, face, radius, openness };
}

export function drawWink(pen: Pen, constants: Constants, wink: PlacedWink, opacity = 1): void {
  const { outline, face, radius, openness } = shapesOf(pen, constants, wink);
  const paint = paintOf(seatOfWink(wink.id));
  ink(pen, outline, { fill: paint.face, stroke: pen.colours.winkEdge ?? paint.rim, opacity });
  if (openness > 0.1 && openness < 0.999) ink(pen, face, { stroke: paint.rim, width: 0.6, opacity });
  const room = radius * openness;
  if (room < ROOM_FOR_LETTER || opacity < 0.5) return;
  const [text, size] =
    room < ROOM_FOR_MARK
      ? [paint.letter, Math.max(5, 1.55 * room)]
      : [markOf(wink.id), Math.min(1.05 * room, 8 + 0.3 * room)];
  write(pen, text, pen.place(wink.position), { size, colour: paint.print });
}

export function drawOutline(pen: Pen, constants: Constants, wink: PlacedWink, stroke: string): void {
  ink(pen, shapesOf(pen, constants, wink).outline, { stroke, width: 1.25, dash: [3, 3] });
}

export function pathOf(pen: Pen, track: Track, until = Infinity): Path2D {
  const passed = [...track.samples.filter(({ time }) => time < until), track.at(until)];
  return line(passed.map(({ position }) => pen.place(position)));
}

/** Dashed and unfilled, so that it is told from the engine's shot by more than colour. */
export function drawGhost(pen: Pen, ghost: Ghost, time: number): void {
  for (const track of ghost.tracks) {
    ink(pen, pathOf(pen, track, time), { stroke: pen.colours.ghost, width: 1.25, dash: [6, 4] });
    ink(pen, shapesOf(pen, track.constants, track.at(time)).outline, {
      stroke: pen.colours.ghost,
      width: 1.75,
    });
  }
}
