import { InputError } from "../../engine/input-error.ts";
import { countOf } from "../display.ts";
import type { GridRow } from "../text/grid.ts";
import { checkCount } from "../text/limits.ts";
import { listLines, quote } from "../text/problems.ts";
import { unitSize } from "../text/units.ts";
import { fileText } from "../text/workbook.ts";
import { TrackCells } from "./track-cells.ts";
import {
  assignColumns,
  chosenColumns,
  describeColumn,
  lengthUnitOf,
  nameOf,
  namesPosition,
  UNIT_SIZES,
  type PointColumns,
  type TrackColumn,
} from "./track-columns.ts";
import { readTrackTables, type TrackTable } from "./track-tables.ts";
import {
  warning,
  type Guess,
  type ReadSettings,
  type Track,
  type TrackPoint,
  type TrackWarning,
} from "./track.ts";

export interface TrackFile {
  readonly tracks: readonly Track[];
  readonly guesses: readonly Guess[];
  readonly warnings: readonly TrackWarning[];
}

/** A text export decoded, or the tab of a workbook that has x and y. */
export async function trackText(bytes: Uint8Array, file: string): Promise<string> {
  const hasPositions = (rows: readonly GridRow[]): boolean =>
    rows.some(({ cells }) => namesPosition(cells.map(describeColumn)));
  return (await fileText(bytes, file, hasPositions)).text;
}

/** Every column's header, which is empty where the file has none. */
export function trackHeaders(text: string, file: string): string[] {
  return readTrackTables(text, file).tables[0]?.columns.map((column) => column.header) ?? [];
}

/** Goes by the table's structure, so neither the program's name nor its language matters. */
export function readTracks(text: string, file: string, settings: ReadSettings = {}): TrackFile {
  const { tables, delimiter, skipped } = readTrackTables(text, file);
  const cells = new TrackCells(tables, delimiter, file);
  const read = tables.map((table) => readTable(table, cells, settings));
  cells.throwProblems();
  const found = read.flatMap(({ tracks }) => tracks).filter((track) => track.points.length > 0);
  if (found.length === 0) {
    throw new InputError(
      `${file}, line ${tables[0]?.headerLine}: no row below has both x and y. Mark the wink in some frames, and export again.`,
    );
  }
  checkCount(found.length, "tracks", file);
  const named = found.map((track, at) => ({ ...track, name: track.name || `track ${at + 1}` }));
  const note = `${listLines(skipped)}: not read as points, since they look like a summary.`;
  return {
    tracks: settings.rim ? joinRims(named, file) : named,
    guesses: read.slice(0, 1).map(({ guess }) => guess),
    warnings: [
      ...(skipped.length > 0 ? [warning("note", "skipped-lines", note)] : []),
      ...(cells.assumesDecimalCommas
        ? [warning("note", "decimal-commas", "A number such as 1,234 is read as 1.234.")]
        : []),
    ],
  };
}

function readTable(
  table: TrackTable,
  cells: TrackCells,
  settings: ReadSettings,
): { tracks: Track[]; guess: Guess } {
  const place = `${cells.file}, line ${table.headerLine}`;
  const { points, byPosition } = assignColumns(table.columns, settings, place, (column) =>
    cells.firstValues(table, column),
  );
  const attitudes =
    settings.attitude === undefined ? [] : chosenColumns(settings.attitude, table.columns, place);
  checkCount(points.length * table.rows.length, "points", cells.file);
  cells.checkWidths(table);
  const tracks = points.flatMap((columns, at) => {
    const { clock, x, y } = columns;
    const read = readPoints(table, columns, attitudes[at], cells, place);
    const title = table.names[(x ?? y).index] || (points.length === 1 ? table.names.find(Boolean) : "");
    const name =
      (/^\d*$/.test(y.label) ? "" : y.label) || (table.names[0]?.startsWith("#") ? "" : title) || "";
    const isImageJ = clock?.role === "frame" && x !== undefined && /^XM?\d*$/.test(x.header);
    const unit =
      lengthUnitOf(y) ?? (x && lengthUnitOf(x)) ?? (isImageJ || cells.hasClockTimes(table) ? "px" : null);
    const withAttitude = attitudes[at] ? inRadians(read, attitudes[at], settings, place) : read;
    return splitTracks(withAttitude, table, cells).map((part, index, parts): Track => ({
      file: cells.file,
      name: name && parts.length > 1 ? `${name} ${index + 1}` : name,
      clock: clock?.role === "time" ? "seconds" : "frames",
      unit,
      yDown: cells.hasClockTimes(table) ? false : null,
      points: part,
    }));
  });
  const isGiven = [settings.time, settings.frame, settings.x, settings.y].some(
    (choice) => choice !== undefined,
  );
  const basis = isGiven ? "given" : byPosition ? "assumed" : "file";
  return { tracks, guess: { topic: "columns", value: describeChoice(points, attitudes[0]), basis } };
}

function describeChoice(points: readonly PointColumns[], attitude: TrackColumn | undefined): string {
  const { clock, x, y } = points[0]!;
  return [
    clock ? `${clock.role} from ${nameOf(clock)}` : "one frame a row",
    x ? `x from ${nameOf(x)}` : "no x",
    `y from ${nameOf(y)}`,
    ...(attitude ? [`attitude from ${nameOf(attitude)}`] : []),
    ...(points.length > 1 ? [`and so on for ${countOf(points.length, "point")}`] : []),
  ].join(", ");
}

function readPoints(
  table: TrackTable,
  { clock, x, y }: PointColumns,
  attitude: TrackColumn | undefined,
  cells: TrackCells,
  place: string,
): TrackPoint[] {
  const tickSize = clock?.role === "time" ? (unitSize(clock.unit, "time") ?? 1) : 1;
  const xSize = x ? sizeInUnitsOf(x, y, place) : 1;
  return table.rows.flatMap((row, index) => {
    const [across, up] = [x ? cells.number(row, x) : 0, cells.number(row, y)];
    if (across === null || up === null) return [];
    const tick = clock ? cells.tick(row, clock, tickSize) : index;
    const angle = attitude && cells.number(row, attitude);
    return tick === null
      ? []
      : [{ tick, x: across * xSize, y: up, line: row.line, ...(angle != null && { attitude: angle }) }];
  });
}

function sizeInUnitsOf(x: TrackColumn, y: TrackColumn, place: string): number {
  const [across, up] = [lengthUnitOf(x), lengthUnitOf(y)];
  if (!across || !up || across === up) return 1;
  if (across !== "px" && up !== "px") return UNIT_SIZES[across] / UNIT_SIZES[up];
  throw new InputError(
    `${place}: ${nameOf(x)} and ${nameOf(y)} are not both in pixels. Choose two columns with one unit.`,
  );
}

const TURN = 2 * Math.PI;
/** Radians. A column this close to the polar angle in every row is the polar angle, rounded. */
const POLAR_MATCH = 0.02;

function inRadians(
  points: TrackPoint[],
  column: TrackColumn,
  settings: ReadSettings,
  place: string,
): TrackPoint[] {
  const known = points.filter((point) => point.attitude !== undefined);
  const isPolarIn = (unit: number): boolean =>
    known.every(
      ({ x, y, attitude = 0 }) => Math.cos(attitude * unit - Math.atan2(y, x)) > Math.cos(POLAR_MATCH),
    );
  if (known.length > 2 && (isPolarIn(1) || isPolarIn(TURN / 360))) {
    throw new InputError(
      `${place}: ${nameOf(column)} is the point's polar angle about the origin, as Tracker's θ is, and says nothing of spin. Track both ends of the rim, or count the half turns.`,
    );
  }
  const isSmall = known.every(({ attitude = 0 }) => Math.abs(attitude) <= TURN + POLAR_MATCH);
  const size = unitSize(settings.attitudeUnit ?? column.unit, "angle");
  if (size === undefined && (isSmall || known.length === 0)) {
    throw new InputError(
      `${place}: ${nameOf(column)} could be in degrees or in radians. Say which, or put the unit in its header.`,
    );
  }
  return points.map((point) =>
    point.attitude === undefined ? point : { ...point, attitude: point.attitude * (size ?? TURN / 360) },
  );
}

/** Steps back in time further than this many rows are a new track, and not frames out of order. */
const RESTART_ROWS = 3;

/** A track ends where the file's track number changes, or where its clock starts again. */
function splitTracks(points: readonly TrackPoint[], table: TrackTable, cells: TrackCells): TrackPoint[][] {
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
    checkCount(Math.max(groups.size, parts.length), "tracks", cells.file);
  });
  return [...groups.values()].flat();
}

function joinRims(tracks: readonly Track[], file: string): Track[] {
  if (tracks.length % 2 === 1) {
    throw new InputError(
      `${file} has ${countOf(tracks.length, "track")}, and a rim needs two: one for each end. Export both points to one file.`,
    );
  }
  return tracks.flatMap((first, at) => {
    const second = tracks[at + 1];
    if (at % 2 === 1 || !second) return [];
    // Coarse times can repeat, so ends on one line are paired before ends at one time.
    const byLine = new Map(second.points.map((point) => [point.line, point]));
    const byTick = new Map(second.points.map((point) => [point.tick, point]));
    const points = first.points.flatMap((point) => {
      const beside = byLine.get(point.line);
      const end = beside?.tick === point.tick ? beside : byTick.get(point.tick);
      return end ? [{ ...point, otherEnd: { x: end.x, y: end.y } }] : [];
    });
    if (points.length > 0) return [{ ...first, name: `${first.name} and ${second.name}`, points }];
    throw new InputError(
      `${file}: ${quote(first.name)} and ${quote(second.name)} share no frame. Mark both ends of the rim in the same frames.`,
    );
  });
}
