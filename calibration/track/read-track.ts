import { InputError } from "../../engine/input-error.ts";
import { countOf } from "../../engine/words.ts";
import type { GridRow } from "../text/grid.ts";
import { checkCount } from "../text/limits.ts";
import { listLines } from "../text/problems.ts";
import { unitSize } from "../text/units.ts";
import { fileText } from "../text/workbook.ts";
import { inRadians } from "./read/attitude-column.ts";
import { TrackCells } from "./read/cells.ts";
import { assignColumns, chosenColumns, type PointColumns } from "./read/columns.ts";
import { joinRims, looksLikeRim, splitAlternating, splitTracks } from "./read/grouping.ts";
import { lengthUnitOf, nameOf, rolesNamed, type TrackColumn } from "./read/headers.ts";
import { readTrackTables, type TrackTable } from "./read/tables.ts";
import {
  UNIT_SIZES,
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
  const hasPositions = (rows: readonly GridRow[]): boolean => rows.some(({ cells }) => rolesNamed(cells) > 0);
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
  const remarks: [isTrue: boolean, code: string, message: string][] = [
    [
      skipped.length > 0,
      "skipped-lines",
      `What looks like a summary or a remark is not read as points: ${listLines(skipped)}.`,
    ],
    [cells.assumesDecimalCommas, "decimal-commas", "A number such as 1,234 is read as 1.234."],
    [
      !settings.rim && looksLikeRim(named),
      "rim",
      "The file's two points stay one distance apart, like the ends of a rim. If they are, read them as a rim: neither follows the centre.",
    ],
  ];
  return {
    tracks: settings.rim ? joinRims(named, file) : named,
    guesses: read.slice(0, 1).map(({ guess }) => guess),
    warnings: remarks.filter(([isTrue]) => isTrue).map(([, code, message]) => warning("note", code, message)),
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
    const name = pointName(table, points, at);
    const isImageJ = clock?.role === "frame" && x !== undefined && /^XM?\d*$/.test(x.header);
    const unit =
      lengthUnitOf(y) ?? (x && lengthUnitOf(x)) ?? (isImageJ || cells.isKinovea(table) ? "px" : null);
    const withAttitude = attitudes[at] ? inRadians(read, attitudes[at], settings, place) : read;
    const parts = splitTracks(withAttitude, table, cells.file).flatMap((part) =>
      clock?.role === "frame" ? splitAlternating(part) : [part],
    );
    return parts.map((part, index): Track => ({
      file: cells.file,
      name: name && parts.length > 1 ? `${name} ${index + 1}` : name,
      clock: clock?.role === "time" ? "seconds" : "frames",
      unit,
      yDown: cells.isKinovea(table) ? false : null,
      points: part,
    }));
  });
  const isGiven = [settings.time, settings.frame, settings.x, settings.y].some(
    (choice) => choice !== undefined,
  );
  const basis = isGiven ? "given" : byPosition ? "assumed" : "file";
  return { tracks, guess: { topic: "columns", value: describeChoice(points, attitudes[0]), basis } };
}

/** From its header, or from the row above. */
function pointName({ names }: TrackTable, points: readonly PointColumns[], at: number): string {
  const { x, y } = points[at]!;
  if (!/^\d*$/.test(y.label)) return y.label;
  if (names[0]?.startsWith("#")) return "";
  const titles = names.filter(Boolean);
  return (points.length === 1 || titles.length === points.length ? titles[at] : names[(x ?? y).index]) ?? "";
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
