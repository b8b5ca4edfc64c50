import { FLAT, leanOf } from "../pose.ts";
import { potOf } from "../pot.ts";
import type { Point } from "../shadow.ts";
import { winkOf } from "../wink.ts";
import { roundedPose } from "./effect.ts";
import { distance, isInPile, pieceOf, radiusOf, withPieces, type Piece, type Table } from "./table.ts";

/** Metres left between a wink that is moved by hand and its neighbours. */
const HAND_GAP = 2e-3;
/** Metres between a wink that is moved by hand and the foot of the pot. */
const POT_GAP = 0.2e-3;
/** Metres between the places tried. */
const SEARCH_STEP = 1e-3;
/** Radians. A wink tipped less than this is lying flat. */
const FLAT_LEAN = (2 * Math.PI) / 180;

export function polar(radius: number, bearing: number, centre: Point = { x: 0, y: 0 }): Point {
  return { x: centre.x + radius * Math.cos(bearing), y: centre.y + radius * Math.sin(bearing) };
}

export function isLeaning(piece: Piece): boolean {
  return leanOf(piece) > FLAT_LEAN;
}

export function lyingAt(
  equipment: Table["equipment"],
  piece: Omit<Piece, "position" | "orientation">,
  { x, y }: Point,
): Piece {
  const z = winkOf(equipment, piece.size).thickness / 2;
  return { ...piece, ...roundedPose({ position: { x, y, z }, orientation: FLAT }) };
}

/** The places to try for a wink, best first. */
type Places = (piece: Piece) => Iterable<Point>;

/**
 * Picks the winks up together, and lays each flat in the first of its places that is `gap` clear of the others.
 * If none is, it goes in the nearest clear place to the first.
 */
export function setDown(table: Table, ids: readonly number[], places: Places, gap = HAND_GAP): Table {
  const lying = table.winks.filter((wink) => wink.status !== "potted" && !ids.includes(wink.id));
  const placed = ids.map((id) => {
    const piece = pieceOf(table, id);
    const firstClear = (points: Iterable<Point>, clearBy: number): Point | undefined => {
      for (const point of points) if (isClear(table, lying, piece, point, clearBy)) return point;
      return undefined;
    };
    const [best = piece.position] = places(piece);
    const point = firstClear(places(piece), gap) ?? firstClear(around(table, best), HAND_GAP)!;
    lying.push(lyingAt(table.equipment, piece, point));
    return lying.at(-1)!;
  });
  return withPieces(table, placed);
}

export function layFlat(table: Table, ids: readonly number[]): Table {
  return setDown(table, ids, (piece) => [piece.position]);
}

/** Each wink goes round the pot, keeping its distance, until it is clear. The lowest moves first, and so least. */
export function moveAside(table: Table, ids: readonly number[]): Table {
  const lowestFirst = ids.toSorted((a, b) => pieceOf(table, a).position.z - pieceOf(table, b).position.z);
  return setDown(table, lowestFirst, function* (piece) {
    const radius = Math.max(distance(piece.position), nearestToPot(table, piece) + POT_GAP);
    const bearing = Math.atan2(piece.position.y, piece.position.x);
    for (const arc of outwards(Math.PI * radius)) yield polar(radius, bearing + arc / radius);
  });
}

export function releaseAll(table: Table): Table {
  const covering = new Set(table.squops.map(({ upper }) => upper));
  const lifted = table.winks.filter(
    (wink) => covering.has(wink.id) || (isInPile(table, wink.id) && isLeaning(wink)),
  );
  return moveAside(
    table,
    lifted.map(({ id }) => id),
  );
}

/** Places with `inset` between the wink and the mat's edge, walking both ways from where it crossed. */
export function* alongEdge(table: Table, piece: Piece, inset: number): Generator<Point> {
  const margin = inset + radiusOf(table, piece);
  const [halfLength, halfWidth] = [
    table.equipment.matLength / 2 - margin,
    table.equipment.matWidth / 2 - margin,
  ];
  const clamp = (value: number, limit: number): number => Math.min(limit, Math.max(-limit, value));
  const [x, y] = [clamp(piece.position.x, halfLength), clamp(piece.position.y, halfWidth)];
  // Half the way round runs along the bottom side and up the right. The other half is its image through the centre.
  const halfWay = 2 * (halfLength + halfWidth);
  const sign = (halfLength - Math.abs(x) < halfWidth - Math.abs(y) ? x : -y) < 0 ? -1 : 1;
  const start = sign * (x + y) + halfLength + halfWidth;
  for (const shift of outwards(halfWay)) {
    const laps = Math.floor((start + shift) / halfWay);
    const walked = start + shift - laps * halfWay;
    const side = laps % 2 === 0 ? sign : -sign;
    yield {
      x: side * clamp(walked - halfLength, halfLength),
      y: side * clamp(walked - 2 * halfLength - halfWidth, halfWidth),
    };
  }
}

/** Stacks everything that is potted flat in the pot: large winks first, then small ones as many abreast as fit. */
export function restackPot(table: Table): Table {
  const { equipment } = table;
  const pot = potOf(equipment);
  const potted = table.winks.filter((wink) => wink.status === "potted");
  const large = potted.filter((wink) => wink.size === "large");
  const small = potted.filter((wink) => wink.size === "small");
  const smallRadius = equipment.smallDiameter / 2;
  // n discs of radius r touch their neighbours when their centres are r / sin(π/n) from the axis.
  const spread = (count: number): number =>
    count === 1 ? 0 : (smallRadius + POT_GAP / 2) / Math.sin(Math.PI / count);
  const abreast = [3, 2].find((count) => spread(count) + smallRadius < pot.baseRadius - pot.wall) ?? 1;
  const inLayer = (piece: Piece, layer: number, point: Point): Piece => {
    const z = pot.wall + (layer + 0.5) * equipment.winkThickness;
    return { ...piece, ...roundedPose({ position: { ...point, z }, orientation: FLAT }) };
  };
  return withPieces(table, [
    ...large.map((piece, layer) => inLayer(piece, layer, { x: 0, y: 0 })),
    ...small.map((piece, index) => {
      const point = polar(spread(abreast), (2 * Math.PI * (index % abreast)) / abreast);
      return inLayer(piece, large.length + Math.floor(index / abreast), point);
    }),
  ]);
}

function nearestToPot(table: Table, piece: Piece): number {
  return potOf(table.equipment).baseRadius + radiusOf(table, piece) + POT_GAP;
}

function isClear(table: Table, others: readonly Piece[], piece: Piece, point: Point, gap: number): boolean {
  const radius = radiusOf(table, piece);
  return (
    Math.abs(point.x) + radius < table.equipment.matLength / 2 &&
    Math.abs(point.y) + radius < table.equipment.matWidth / 2 &&
    distance(point) >= nearestToPot(table, piece) &&
    others.every((other) => distance(point, other.position) >= radius + radiusOf(table, other) + gap)
  );
}

/** 0, then one step either way, then two. */
function* outwards(limit: number): Generator<number> {
  yield 0;
  for (let step = 1; step * SEARCH_STEP <= limit; step++) yield* [step * SEARCH_STEP, -step * SEARCH_STEP];
}

function* around(table: Table, centre: Point): Generator<Point> {
  for (let ring = 1; ring * SEARCH_STEP < table.equipment.matLength; ring++) {
    const count = Math.ceil(2 * Math.PI * ring);
    for (let index = 0; index < count; index++)
      yield polar(ring * SEARCH_STEP, (2 * Math.PI * index) / count, centre);
  }
}
