import * as Plot from "@observablehq/plot";
import { DEGREES, MILLIMETRES } from "../../calibration/display.ts";
import { BAND_OPACITY, COLOURS, type SeriesStyle } from "../theme.ts";

export const inMillimetres = (metres: number): number => metres / MILLIMETRES.size;
export const inDegrees = (radians: number): number => radians / DEGREES.size;

/** `steps` + 1 even values, both ends included. */
export function evenSteps(from: number, to: number, steps: number): number[] {
  return Array.from({ length: steps + 1 }, (_, index) => from + ((to - from) * index) / steps);
}

const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** From 0 to 1. Steps of the golden ratio cover that evenly and never repeat, with no random numbers. */
export function jitter(index: number): number {
  return (0.5 + index * GOLDEN) % 1;
}

/** At most `most` items, evenly spread and in order. Up to half the places go first to those that `matter`. */
export function thinned<T>(items: readonly T[], most: number, matter?: (item: T) => boolean): T[] {
  if (items.length <= most) return [...items];
  const kept = new Set(matter === undefined ? [] : thinned(items.filter(matter), Math.floor(most / 2)));
  const rest = items.filter((item) => !kept.has(item));
  const places = most - kept.size;
  // One from each stretch. A fixed stride would show only pots from a sheet that alternates pots and squops.
  const start = (place: number): number => Math.floor((place * rest.length) / places);
  const chosen = new Set(
    Array.from(
      { length: places },
      (_, place) => rest[start(place) + Math.floor(jitter(place) * (start(place + 1) - start(place)))],
    ),
  );
  return items.filter((item) => kept.has(item) || chosen.has(item));
}

export function xAxis(label: string, options: Plot.ScaleOptions = {}): Plot.ScaleOptions {
  return { label, labelAnchor: "center", labelArrow: "none", labelOffset: 36, tickSize: 4, ...options };
}

export function yAxis(label: string, options: Plot.ScaleOptions = {}): Plot.ScaleOptions {
  return { label, labelArrow: "none", tickSize: 4, grid: true, ...options };
}

/** Rows named down the side. */
export function categoryAxis(domain: readonly string[]): Plot.ScaleOptions {
  return { type: "point", domain, label: null, tickSize: 0, padding: 0.6 };
}

export function baseline(): Plot.Markish {
  return Plot.frame({ anchor: "bottom", strokeOpacity: 0.6 });
}

/** A height that suits a panel of this width. */
export function heightFor(width: number, share = 0.6, most = 360): number {
  return Math.round(Math.min(most, Math.max(250, width * share)));
}

export interface BandPoint {
  readonly x: number;
  readonly y: number;
  readonly low: number;
  readonly high: number;
}

export function bandMark(
  band: readonly BandPoint[],
  colour: string,
  fillOpacity = BAND_OPACITY,
): Plot.Markish {
  return Plot.areaY(band, { x: "x", y1: "low", y2: "high", fill: colour, fillOpacity, clip: true });
}

export function curveMark(
  curve: readonly Pick<BandPoint, "x" | "y">[],
  { colour, dash }: Omit<SeriesStyle, "shape">,
  strokeWidth = 1.6,
): Plot.Markish {
  return Plot.line(curve, { x: "x", y: "y", stroke: colour, strokeDasharray: dash, strokeWidth, clip: true });
}

/** For a line that is there for comparison. */
export const GUIDE = { stroke: COLOURS.muted, strokeOpacity: 0.6, strokeDasharray: "2 3" } as const;
