import { extent, max } from "d3";
import { potOf, potOutline } from "../../../engine/pot.ts";
import type { PlacedWink, Vector } from "../../../engine/scene.ts";
import { allTracks, type Playback, type Ghost, type Track } from "../playback.ts";
import { radiusIn } from "../position.ts";
import { drawScaleBar, ink, line, polygon, write, type Pen, type Surface } from "./canvas.ts";
import { drawGhost, drawWink, pathOf, shapesOf } from "./winks.ts";

/** Pixels round the drawing, and of felt beneath it. */
const MARGIN = 10;
const FELT_DEPTH = 9;
/** Metres. The least stretch of mat shown, and how near the shot the pot must be to appear. */
const LEAST_SPAN = 0.09;
const NEAR = 0.05;
/** Pixels between the flashes of a strobed flight, at least. */
const FLASH_GAP = 13;

const ORIGIN: Vector = { x: 0, y: 0, z: 0 };

/** The shot seen from its right-hand side, so that it always runs left to right, at equal scales. */
export function drawSideView(surface: Surface, playback: Playback | null, time: number): void {
  const { context, colours, width, height } = surface;
  context.fillStyle = colours.air;
  context.fillRect(0, 0, width, height);
  context.fillStyle = colours.felt;
  context.fillRect(0, height - FELT_DEPTH, width, FELT_DEPTH);
  if (playback === null) return;
  const showsPot =
    playback.before.scene.pot &&
    isNearShot(playback, ORIGIN, playback.before.constants.potTopDiameter / 2 + NEAR);
  const pen = penFor(surface, playback, showsPot);
  if (showsPot) drawPot(pen, playback);
  for (const wink of bystanders(playback, showsPot)) drawWink(pen, playback.before.constants, wink);
  for (const track of playback.tracks) {
    ink(pen, pathOf(pen, track, time), { stroke: colours.faint });
    for (const flash of flashesOf(pen, playback, track, time)) drawWink(pen, track.constants, flash, 0.4);
  }
  for (const track of playback.tracks) drawWink(pen, track.constants, track.at(time));
  if (playback.ghost) drawSideGhost(pen, playback, playback.ghost, time);
  drawScaleBar(pen, { x: MARGIN, y: MARGIN + 6 });
}

/** The winks that stay still, and lie in the shot's way. */
function bystanders(playback: Playback, showsPot: boolean): PlacedWink[] {
  const { before, tracks, played } = playback;
  return before.scene.winks.filter((wink) => {
    if (tracks.some(({ samples }) => samples[0]!.id === wink.id)) return false;
    return before.potted.includes(wink.id)
      ? showsPot
      : isNearShot(playback, wink.position, radiusIn(before, wink) + radiusIn(before, played) / 2);
  });
}

function isNearShot(playback: Playback, { x, y }: Vector, reach: number): boolean {
  return allTracks(playback).some(({ samples }) =>
    samples.some(({ position }) => Math.hypot(position.x - x, position.y - y) < reach),
  );
}

function penFor(surface: Surface, playback: Playback, showsPot: boolean): Pen {
  const [cosine, sine] = [Math.cos(playback.aim), Math.sin(playback.aim)];
  const along = ({ x, y }: Vector): number => x * cosine + y * sine;
  const pot = potOf(playback.before.constants);
  const radius = radiusIn(playback.before, playback.played);
  const points = [playback.played, ...allTracks(playback).flatMap(({ samples }) => samples)].map(
    ({ position }) => position,
  );
  const [from = 0, to = 0] = extent([
    ...points.map(along),
    ...(showsPot ? [-pot.topRadius, pot.topRadius] : []),
  ]);
  const top = Math.max(max(points, ({ z }) => z)! + radius, showsPot ? pot.height : 0);
  const floor = surface.height - FELT_DEPTH;
  const scale = Math.min(
    (surface.width - 2 * MARGIN) / Math.max(LEAST_SPAN, to - from + 2 * radius),
    (floor - MARGIN / 2) / top,
  );
  return {
    ...surface,
    scale,
    place: (point) => ({
      x: surface.width / 2 + (along(point) - (from + to) / 2) * scale,
      y: floor - point.z * scale,
    }),
    turn: (direction) => ({
      x: along(direction),
      y: -direction.z,
      z: direction.x * sine - direction.y * cosine,
    }),
  };
}

function drawPot(pen: Pen, { before }: Playback): void {
  const base = pen.place(ORIGIN);
  const half = potOutline(potOf(before.constants));
  const whole = [...half, ...half.map(({ radius, height }) => ({ radius: -radius, height })).reverse()];
  const section = polygon(
    whole.map(({ radius, height }) => ({ x: base.x + radius * pen.scale, y: base.y - height * pen.scale })),
  );
  ink(pen, section, { fill: pen.colours.pot, stroke: pen.colours.faint });
}

/** Evenly spaced along the path, so that they do not heap up where the wink is slow. */
function flashesOf(pen: Pen, playback: Playback, { samples }: Track, until: number): PlacedWink[] {
  const gap = Math.max(FLASH_GAP / pen.scale, 1.2 * radiusIn(playback.before, samples[0]!));
  const flashes: PlacedWink[] = [samples[0]!];
  for (const sample of samples.filter(({ time }) => time < until)) {
    const [last, next] = [flashes.at(-1)!.position, sample.position];
    if (Math.hypot(next.x - last.x, next.y - last.y, next.z - last.z) >= gap) flashes.push(sample);
  }
  return flashes;
}

function drawSideGhost(pen: Pen, playback: Playback, ghost: Ghost, time: number): void {
  const stroke = pen.colours.ghost;
  for (const track of ghost.tracks) {
    for (const flash of flashesOf(pen, playback, track, time))
      ink(pen, shapesOf(pen, track.constants, flash).outline, { stroke, opacity: 0.5 });
  }
  drawGhost(pen, ghost, time);
  const label = ghost.label.length > 24 ? `${ghost.label.slice(0, 23)}…` : ghost.label;
  write(
    pen,
    `╌ ${label}`,
    { x: pen.width - MARGIN, y: MARGIN + 4 },
    { size: 10, colour: stroke, align: "right" },
  );
  if (ghost.measured === undefined) return;
  const { range, sd, height } = ghost.measured;
  const start = pen.place(playback.played.position);
  const [x, y, reach] = [start.x + range * pen.scale, start.y - height * pen.scale, sd * pen.scale];
  ink(
    pen,
    line([
      { x: x - reach, y },
      { x: x + reach, y },
    ]),
    { stroke: pen.colours.ink, width: 1.5 },
  );
  ink(
    pen,
    polygon([
      { x: x - 4, y },
      { x, y: y - 4 },
      { x: x + 4, y },
      { x, y: y + 4 },
    ]),
    { fill: pen.colours.ink },
  );
}
