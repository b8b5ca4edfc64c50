import { InputError } from "../../engine/input-error.ts";
import { countOf, listSome } from "../../engine/words.ts";
import { decodeText, isZip } from "../text/decode.ts";
import type { GridRow } from "../text/grid.ts";
import { checkCount } from "../text/limits.ts";
import { looksNumeric } from "../text/number.ts";
import { listLines, quote } from "../text/problems.ts";
import { unitSize } from "../text/units.ts";
import { describeTab, workbookTexts, type TabText } from "../text/workbook.ts";
import { inRadians, isMissed, TrackCells } from "./read/cells.ts";
import { assignColumns, chosenColumns, type PointColumns } from "./read/columns.ts";
import { joinRims, looksLikeRim, splitAlternating, splitTracks } from "./read/grouping.ts";
import { lengthUnitOf, nameOf, rolesNamed, type TrackColumn, type TrackTable } from "./read/headers.ts";
import { readTrackTables } from "./read/tables.ts";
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

/** In the text of a workbook, this line starts each tab: its name, and why it is not read, if it is not. */
const TAB_LINE = /^#tab\t([^\t\n]*)\t([^\t\n]*)\n/m;
/** No wink flies this many metres. */
const LEAST_PIXELS = 10;

/** A text export decoded, or all the tabs of a workbook as one text, which `readTracks` takes apart again. */
export async function trackText(bytes: Uint8Array, file: string): Promise<string> {
  if (!isZip(bytes)) return decodeText(bytes, file);
  const tabs = await workbookTexts(bytes, file, holdsTrack);
  if (tabs.length === 1) return tabs[0]!.text;
  return tabs
    .map(({ name, unread = "", text }) => `#tab\t${name.replace(/\s/g, " ")}\t${unread}\n${text}`)
    .join("");
}

/** A header that names x or y with numbers below it, or nothing but numbers. */
function holdsTrack(rows: readonly GridRow[]): boolean {
  const header = rows.findIndex(({ cells }) => rolesNamed(cells) > 0 && cells.filter(Boolean).length >= 2);
  if (header >= 0) return rows.slice(header).some(({ cells }) => cells.filter(looksNumeric).length >= 2);
  return (
    rows.length > 2 && rows.every(({ cells }) => cells.every((cell) => cell === "" || looksNumeric(cell)))
  );
}

/** A text that came from no workbook is one tab without a name. */
function tabsOf(text: string): TabText[] {
  if (!text.startsWith("#tab\t")) return [{ name: "", text }];
  const parts = text.split(TAB_LINE);
  const tabs: TabText[] = parts[0] ? [{ name: "", text: parts[0] }] : [];
  for (let at = 1; at < parts.length; at += 3) {
    tabs.push({ name: parts[at]!, unread: parts[at + 1] || undefined, text: parts[at + 2]! });
  }
  return tabs;
}

/** Every column's header, which is empty where the file has none. */
export function trackHeaders(text: string, file: string): string[] {
  const first = tabsOf(text).find((tab) => !tab.unread)?.text ?? "";
  return readTrackTables(first, file).tables[0]?.columns.map((column) => column.header) ?? [];
}

/** Goes by the table's structure, so neither the program's name nor its language matters. */
export function readTracks(text: string, file: string, settings: ReadSettings = {}): TrackFile {
  const tabs = tabsOf(text);
  const wanted = tabs.filter((tab) => !tab.unread);
  if (wanted.length === 0) throw new InputError(`${file} has no tab with a track. Export t, x and y.`);
  checkCount(wanted.length, "tracks", file);
  const read = wanted.map((tab) => readTab(tab, file, settings));
  const found = read.flatMap(({ tracks }) => tracks);
  checkCount(found.length, "tracks", file);
  const named = found.map((track, at) => ({ ...track, name: track.name || `track ${at + 1}` }));
  const tracks = settings.rim ? joinRims(named, file) : named;
  const unpaired = settings.rim ? pointCount(named) - 2 * pointCount(tracks) : 0;
  const unread = tabs.filter((tab) => tab.unread).map(describeTab);
  const guesses = read.flatMap((tab) => tab.guesses);
  const value = [...new Set(guesses.map((guess) => guess.value))].join(". In another table, ");
  return {
    tracks,
    guesses: [{ ...(guesses.find(({ basis }) => basis === "assumed") ?? guesses[0]!), value }],
    warnings: [
      ...noteIf(unread.length > 0, "skipped-tabs", `Tabs that are not read: ${listSome(unread)}.`),
      ...read.flatMap(({ warnings }) => warnings),
      ...noteIf(
        unpaired > 0,
        "incomplete-points",
        `Only one end of the rim is marked in ${countOf(unpaired, "frame")}, and those marks are not used.`,
      ),
      ...noteIf(
        !settings.rim && looksLikeRim(named),
        "rim",
        "The file's two points stay one distance apart, like the ends of a rim. If they are, read them as a rim: neither follows the centre.",
      ),
    ],
  };
}

function pointCount(tracks: readonly Track[]): number {
  return tracks.reduce((sum, { points }) => sum + points.length, 0);
}

function noteIf(isTrue: boolean, code: string, message: string): TrackWarning[] {
  return isTrue ? [warning("note", code, message)] : [];
}

function readTab({ name: tab, text }: TabText, file: string, settings: ReadSettings): TrackFile {
  const where = tab && `, tab ${quote(tab)}`;
  const { tables, delimiter, skipped, isKinovea } = readTrackTables(text, file + where);
  const cells = new TrackCells(tables, delimiter, file + where);
  const read = tables.map((table) => readTable(table, cells, settings, { delimiter, isKinovea }));
  cells.throwProblems();
  const found = read.flatMap(({ tracks }) => tracks).filter((track) => track.points.length > 0);
  if (found.length === 0) {
    throw new InputError(
      `${cells.file}, line ${tables[0]?.headerLine}: no row below has both x and y. Mark the wink in some frames, and export again.`,
    );
  }
  const incomplete = [...new Set(read.flatMap((table) => table.incomplete))].sort((a, b) => a - b);
  return {
    tracks: found.map((track, at) => ({
      ...track,
      file,
      name: [tab, track.name || (tab && found.length > 1 ? `track ${at + 1}` : "")]
        .filter(Boolean)
        .join(", "),
    })),
    guesses: read.map(({ guess }) => guess),
    warnings: [
      ...noteIf(
        skipped.length > 0,
        "skipped-lines",
        `What looks like a summary or a remark is not read as points: ${listLines(skipped)}${where}.`,
      ),
      ...noteIf(
        incomplete.length > 0,
        "incomplete-points",
        `A point that lacks its x, its y or the other click of its frame is not used: ${listLines(incomplete)}${where}.`,
      ),
      ...noteIf(cells.assumesDecimalCommas, "decimal-commas", "A number such as 1,234 is read as 1.234."),
    ],
  };
}

function readTable(
  table: TrackTable,
  cells: TrackCells,
  settings: ReadSettings,
  { delimiter, isKinovea }: { delimiter: string; isKinovea: boolean },
): { tracks: Track[]; guess: Guess; incomplete: number[] } {
  const place = `${cells.file}, line ${table.headerLine}`;
  const { points, byPosition } = assignColumns(table.columns, settings, place, (column) =>
    cells.firstValues(table, column),
  );
  const attitudes =
    settings.attitude === undefined ? [] : chosenColumns(settings.attitude, table.columns, place);
  const used = [...points.flatMap(({ clock, x, y }) => [clock, x, y]), ...attitudes].filter(
    (column) => !!column,
  );
  checkCount(points.length * table.rows.length, "points", cells.file);
  cells.checkWidths(table);
  if (delimiter === " ") cells.checkShortRows(table, used, points.length);
  const incomplete: number[] = [];
  const tracks = points.flatMap((columns, at) => {
    const { clock, x, y } = columns;
    const read = readPoints(table, columns, attitudes[at], cells, place);
    const name = pointName(table, points, at);
    const isImageJ = clock?.role === "frame" && x !== undefined && /^XM?\d*$/.test(x.header);
    // Kinovea's text names no unit. It writes pixels, unless it was calibrated, with y up.
    const isInPixels =
      isImageJ || (isKinovea && read.some((point) => Math.hypot(point.x, point.y) > LEAST_PIXELS));
    const unit = lengthUnitOf(y) ?? (x && lengthUnitOf(x)) ?? (isInPixels ? "px" : null);
    const withAttitude = attitudes[at] ? inRadians(read, attitudes[at], settings, place) : read;
    const parts = splitTracks(withAttitude, table, cells.file).flatMap((part) =>
      clock?.role === "frame" ? splitAlternating(part) : [part],
    );
    const kept = new Set(parts.flat().map(({ line }) => line));
    for (const { line, cells: row } of table.rows) {
      const isMarked = [x, y].some((column) => column && !isMissed(row[column.index] ?? ""));
      if (isMarked && !kept.has(line)) incomplete.push(line);
    }
    return parts.map((part, index): Track => ({
      file: cells.file,
      name: name && parts.length > 1 ? `${name} ${index + 1}` : name,
      clock: clock?.role === "time" ? "seconds" : "frames",
      unit,
      yDown: isKinovea ? false : null,
      points: part,
    }));
  });
  const isGiven = [settings.time, settings.frame, settings.x, settings.y].some(
    (choice) => choice !== undefined,
  );
  const basis = isGiven ? "given" : byPosition ? "assumed" : "file";
  const unused = table.columns.filter(
    ({ index, role }) =>
      role !== "track" &&
      !used.some((column) => column.index === index) &&
      table.rows.some((row) => row.cells[index]),
  );
  const passedOver = unused.length > 0 ? `; not used: ${listSome([...new Set(unused.map(nameOf))])}` : "";
  const value = describeChoice(points, attitudes[0]) + passedOver;
  return { tracks, guess: { topic: "columns", value, basis }, incomplete };
}

/** From its header, or from the row above. */
function pointName({ names }: TrackTable, points: readonly PointColumns[], at: number): string {
  const { x, y } = points[at]!;
  if (!/^\d*$/.test(y.label)) return y.label;
  if (names[0]?.startsWith("#")) return "";
  const titles = names.filter(Boolean);
  if (points.length === 1 || titles.length === points.length) return titles[at] ?? "";
  return titles.length === 1 && names[0] ? `${names[0]} point ${at + 1}` : (names[(x ?? y).index] ?? "");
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
