/**
 * Regions that hold a stated share of shots, seen from above. Shots are not normal: range goes as the square
 * of force, and a few winks roll. So a region is an oval with a near end and a far end of its own, bent along
 * the arc that errors in aim sweep, and grown until it holds its share. Growing it to the ⌈p(n + 1)⌉-th of
 * n shots leaves a fresh shot inside with chance p, whatever their distribution.
 */
import { median, quantileSorted, range } from "d3";
import type { Point } from "../../engine/shadow.ts";

export interface Region {
  readonly share: number;
  readonly centre: Point;
  /** Half-axes: back along the line of the shot, onward, and to either side. Any may be zero. */
  readonly near: number;
  readonly far: number;
  readonly side: number;
  /** The oval's middle line falls back by this times y². */
  readonly bend: number;
}

/** Metres. Differences smaller than this are rounding. */
const NO_SPREAD = 1e-9;
/** The arc is taken no tighter than this many half-widths in radius, for shots that go nowhere much. */
const TIGHTEST_ARC = 2;
const OUTLINE_STEPS = 64;

/** `points` must not be empty. */
export function regionOf(points: readonly Point[], share: number): Region {
  const y = median(points, (point) => point.y)!;
  const side = reachOf(
    points.map((point) => Math.abs(point.y - y)),
    share,
  );
  // On an arc of radius R about the start, x ≈ R − y²/2R.
  const radius = Math.max(
    median(points, (point) => Math.hypot(point.x, point.y))!,
    TIGHTEST_ARC * side,
  );
  const bend = radius > NO_SPREAD ? 1 / (2 * radius) : 0;
  const straightened = points.map((point) => point.x + bend * (point.y - y) ** 2);
  const x = median(straightened)!;
  const near = reachOf(
    straightened.filter((along) => along <= x).map((along) => x - along),
    share,
  );
  const far = reachOf(
    straightened.filter((along) => along >= x).map((along) => along - x),
    share,
  );
  const shape = { share, centre: { x, y }, near, far, side, bend };
  const growths = Float64Array.from(points, (point) => growthTo(shape, point)).sort();
  const growth = growths[Math.min(points.length, Math.ceil(share * (points.length + 1))) - 1]!;
  return { ...shape, near: near * growth, far: far * growth, side: side * growth };
}

export function holds(region: Region, point: Point): boolean {
  return growthTo(region, point) <= 1 + 1e-9;
}

/** A closed curve. */
export function outlineOf({ centre, near, far, side, bend }: Region): Point[] {
  return range(OUTLINE_STEPS + 1).map((step) => {
    const turn = (2 * Math.PI * step) / OUTLINE_STEPS;
    const [along, across] = [Math.cos(turn), side * Math.sin(turn)];
    return { x: centre.x + along * (along < 0 ? near : far) - bend * across ** 2, y: centre.y + across };
  });
}

/** How far out a half-axis starts. Where that share of shots did not stray at all, the rest set it. */
function reachOf(distances: readonly number[], share: number): number {
  const sorted = distances.toSorted((a, b) => a - b);
  const reach = quantileSorted(sorted, share)!;
  return reach > NO_SPREAD ? reach : (sorted.find((distance) => distance > NO_SPREAD) ?? 0);
}

/** The factor by which the oval must grow to pass through the point. */
function growthTo({ centre, near, far, side, bend }: Region, point: Point): number {
  const across = point.y - centre.y;
  const along = point.x + bend * across ** 2 - centre.x;
  const inAxes = (offset: number, axis: number): number =>
    Math.abs(offset) <= NO_SPREAD ? 0 : offset / axis;
  return Math.hypot(inAxes(along, along < 0 ? near : far), inAxes(across, side));
}
