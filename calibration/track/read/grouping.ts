import { group, median, quantile } from "d3";
import { InputError } from "../../../engine/input-error.ts";
import { countOf } from "../../../engine/words.ts";
import { checkCount } from "../../text/limits.ts";
import { quote } from "../../text/problems.ts";
import { distance, extentOf } from "../path.ts";
import type { TrackTable } from "./headers.ts";
import type { Position, Track, TrackPoint } from "../track.ts";

/** Steps back in time further than this many rows are a new track, and not frames out of order. */
const RESTART_ROWS = 3;

/** A track ends where the file's track number changes, or where its clock starts again. */
export function splitTracks(points: readonly TrackPoint[], table: TrackTable, file: string): TrackPoint[][] {
  const idColumn = table.columns.find((column) => column.role === "track");
  const ids = new Map(idColumn && table.rows.map((row) => [row.line, row.cells[idColumn.index]] as const));
  const groups = new Map<string | undefined, TrackPoint[][]>();
  points.forEach((point, at) => {
    const id = ids.get(point.line ?? 0);
    const parts = groups.get(id) ?? [[]];
    const earlier = parts.at(-1)!.at(-RESTART_ROWS);
    const restarts = (next: TrackPoint | undefined): boolean =>
      !!earlier && !!next && next.tick < earlier.tick && earlier.tick < parts.at(-1)!.at(-1)!.tick;
    if (!idColumn && restarts(point) && (restarts(points[at + 1]) || point.tick <= parts.at(-1)![0]!.tick))
      parts.push([]);
    parts.at(-1)!.push(point);
    groups.set(id, parts);
    checkCount(Math.max(groups.size, parts.length), "tracks", file);
  });
  return [...groups.values()].flat();
}

/** The share of frames that must be listed twice. */
const MOSTLY_PAIRED = 0.7;

/** ImageJ's point tool lists every click, so a rim's two ends take turns under each slice number. */
export function splitAlternating(points: readonly TrackPoint[]): (readonly TrackPoint[])[] {
  const frames = [...group(points, (point) => point.tick).values()];
  const paired = frames.filter((clicks) => clicks.length === 2);
  if (paired.length < Math.max(2, MOSTLY_PAIRED * frames.length)) return [points];
  return [0, 1].map((end) => paired.map((clicks) => clicks[end]!));
}

/** Each two tracks become one, of the rim's two ends. */
export function joinRims(tracks: readonly Track[], file: string): Track[] {
  if (tracks.length % 2 === 1) {
    throw new InputError(
      `${file} has ${countOf(tracks.length, "track")}, and a rim needs two: one for each end. Export both points to one file.`,
    );
  }
  return tracks.flatMap((first, at) => {
    const second = tracks[at + 1];
    if (at % 2 === 1 || !second) return [];
    const points = pairedPoints(first, second);
    if (points.length > 0) return [{ ...first, name: `${first.name} and ${second.name}`, points }];
    throw new InputError(
      `${file}: ${quote(first.name)} and ${quote(second.name)} share no frame. Mark both ends of the rim in the same frames.`,
    );
  });
}

function pairedPoints(first: Track, second: Track): (TrackPoint & { otherEnd: Position })[] {
  // Coarse times can repeat, so ends on one line are paired before ends at one time.
  const byLine = new Map(second.points.map((point) => [point.line, point]));
  const byTick = new Map(second.points.map((point) => [point.tick, point]));
  return first.points.flatMap((point) => {
    const beside = byLine.get(point.line);
    const end = beside?.tick === point.tick ? beside : byTick.get(point.tick);
    return end ? [{ ...point, otherEnd: { x: end.x, y: end.y } }] : [];
  });
}

/** The share of its length by which a rigid span may typically vary. */
const RIGID = 0.05;

/** Whether there are two tracks that travel together, one distance apart. Neither is then the centre's. */
export function looksLikeRim([first, second, ...others]: readonly Track[]): boolean {
  if (!first || !second || others.length > 0) return false;
  const spans = pairedPoints(first, second).map((point) => distance(point, point.otherEnd));
  const span = median(spans) ?? 0;
  const travel = Math.hypot(extentOf(first.points, "x"), extentOf(first.points, "y"));
  return (
    spans.length > 3 &&
    travel > span &&
    quantile(spans, 0.8, (other) => Math.abs(other - span))! < RIGID * span
  );
}
