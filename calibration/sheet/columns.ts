import { isFiller, type GridRow } from "../text/grid.ts";
import { looksNumeric } from "../text/number.ts";
import { nearestWord } from "../text/spelling.ts";
import { isUnit, squash, unitSize, type Dimension } from "../text/units.ts";
import { columnName, QUANTITIES, QUANTITY_SPECS } from "./quantities.ts";
import type { Quantity } from "./row.ts";

export type TextField =
  | "id"
  | "kind"
  | "wink"
  | "tilt"
  | "provenance"
  | "source"
  | "note"
  | "exclude"
  | "sense"
  | "inPot"
  | "doubts"
  | "sharedBy"
  | "sharedErrors"
  | "series"
  | "target"
  | "attempts"
  | "successes"
  | "potted"
  | "squopped"
  | "misses";
export type NumberField = Quantity | "landingHeight" | "rulerError";

export interface NumberColumn {
  readonly role: "value" | "sd";
  readonly header: string;
  readonly field: NumberField;
  /** The size in SI of the header's unit. An sd may instead be a share of its value. */
  readonly unit?: number | "%";
  /** What stands where the unit should, when it is no unit of this quantity. */
  readonly badUnit?: string;
}

/** What a column was understood as. */
export type Column =
  | NumberColumn
  | { readonly role: "text"; readonly header: string; readonly field: TextField }
  | { readonly role: "ignored"; readonly header: string; readonly suggestion?: string };

function byName<Field>(entries: readonly (readonly [Field, string])[]): ReadonlyMap<string, Field> {
  return new Map(entries.flatMap(([field, names]) => names.split(" ").map((name) => [name, field] as const)));
}

const TEXT_NAMES = byName<TextField>([
  ["id", "id shot shotid shotno shotnumber trial run name label no"],
  ["kind", "kind"],
  ["wink", "wink winksize size"],
  ["tilt", "tilt style squidgertilt"],
  ["provenance", "provenance"],
  ["source", "source"],
  ["note", "note notes comment comments remark remarks"],
  ["exclude", "exclude excluded"],
  ["sense", "sense spinsense spindirection"],
  ["inPot", "inpot"],
  ["doubts", "doubts"],
  ["sharedBy", "sharedby"],
  ["sharedErrors", "sharederrors"],
  ["series", "series"],
  ["target", "target"],
  ["attempts", "attempts attempted tries tried shots goes trials outof total n"],
  ["successes", "successes success made hits scored score result tally"],
  ["potted", "potted pots in"],
  ["squopped", "squopped squops"],
  ["misses", "misses missed out"],
]);

const OUTCOME_FIELDS: readonly string[] = ["successes", "potted", "squopped", "misses", "rest", "sideways"];
const HAND_FIELDS = new Set([...OUTCOME_FIELDS, "attempts", "target", "distance"]);

/** Only tallies and stops read these. They are everyday words, so beside other rows they are the sheet's own columns. */
export function isHandColumn(column: Column): boolean {
  return column.role !== "ignored" && HAND_FIELDS.has(column.field);
}

const NUMBER_NAMES = byName<NumberField>([
  ...QUANTITIES.map(
    (name) => [name, [name.toLowerCase(), ...QUANTITY_SPECS[name].aliases].join(" ")] as const,
  ),
  ["landingHeight", "landingheight"],
  ["rulerError", "rulererror"],
]);

/** Too vague to act on, but worth a hint. */
const VAGUE_NAMES: ReadonlyMap<string, string> = new Map([
  ["distance", "range or slide_distance, or a tally with attempts and successes"],
  ["height", "apex, landing_height or drop_height"],
  ["time", "flight_time"],
  ["mass", "load"],
  ["weight", "load"],
  ["turns", "rotation_turns"],
  ["flips", "rotation_half_turns"],
  ["drop", "drop_height"],
  ["type", "kind"],
]);

const SD_WORDS = "sd|stdev|stddev|std|sigma|error|err|uncertainty|unc";
const SD_BEFORE = new RegExp(`^(?:${SD_WORDS})`);
const SD_AFTER = new RegExp(`(?:${SD_WORDS})$`);
const LONGEST_HEADER = 80;
const NAMES_LONGEST_FIRST = [...NUMBER_NAMES].sort(([a], [b]) => b.length - a.length);

export function dimensionOf(field: NumberField): Dimension {
  if (field === "rulerError") return "share";
  return field === "landingHeight" ? "length" : QUANTITY_SPECS[field].dimension;
}

function numberColumn(header: string, field: NumberField, rest: string, saysSd: boolean): NumberColumn {
  const bare = rest.replace(SD_BEFORE, "").replace(SD_AFTER, "");
  const role = saysSd || bare !== rest ? "sd" : "value";
  if (bare === "") return { role, header, field };
  if (role === "sd" && unitSize(bare, "share")) return { role, header, field, unit: "%" };
  // "Range in mm".
  const unit = unitSize(bare, dimensionOf(field)) ?? unitSize(bare.replace(/^in/, ""), dimensionOf(field));
  return unit === undefined ? { role, header, field, badUnit: bare } : { role, header, field, unit };
}

function understand(header: string, previous: Column | undefined): Column {
  if (header.length > LONGEST_HEADER) return { role: "ignored", header };
  const name = header === "#" ? "id" : squash(header);
  const text = TEXT_NAMES.get(name);
  if (text) return { role: "text", header, field: text };
  const afterSd = name.replace(SD_BEFORE, "");
  const [known, field] = NAMES_LONGEST_FIRST.find(([start]) => afterSd.startsWith(start)) ?? [];
  if (known && field) return numberColumn(header, field, afterSd.slice(known.length), afterSd !== name);
  // A bare "±" or "sd" belongs to the column on its left.
  if (afterSd !== name && previous?.role === "value") {
    const column = numberColumn(header, previous.field, afterSd, true);
    if (!column.badUnit) return column;
  }
  return { role: "ignored", header };
}

function suggestionFor(header: string): string | undefined {
  const words = header
    .slice(0, LONGEST_HEADER)
    .split(/[\s_([/]+/)
    .map(squash);
  for (let count = words.length; count > 0; count--) {
    const stem = words.slice(0, count).join("");
    const near = nearestWord(stem, [...NUMBER_NAMES.keys(), ...TEXT_NAMES.keys()]) ?? "";
    const field = NUMBER_NAMES.get(near) ?? TEXT_NAMES.get(near);
    const isMisspelt = field !== undefined && !(HAND_FIELDS.has(field) && (near === stem || near.length < 6));
    const suggestion = VAGUE_NAMES.get(stem) ?? (isMisspelt && columnName(field));
    if (suggestion) return suggestion;
  }
  return undefined;
}

function understandAll(headers: readonly string[]): Column[] {
  const columns: Column[] = [];
  for (const header of headers) columns.push(understand(header, columns.at(-1)));
  return columns;
}

function isUnderstood(column: Column): boolean {
  return column.role === "text" || (column.role !== "ignored" && !column.badUnit);
}

/** "Range (yards)" is a range with a bad unit, and "range predicted mm" or "Speed notes" is someone's own column. */
function isStranger(column: NumberColumn, columns: readonly Column[]): boolean {
  if (!column.badUnit) return false;
  const lastWord = /[^\s_([]+$/.exec(column.header)?.[0] ?? "";
  const readElsewhere = columns.some(
    (other) => other.role === column.role && other.field === column.field && isUnderstood(other),
  );
  const looksLikeUnit = isUnit(column.badUnit) || squash(lastWord) === column.badUnit;
  return readElsewhere || !looksLikeUnit || TEXT_NAMES.has(column.badUnit);
}

function hasOwnName(column: Column): boolean {
  return column.role !== "ignored" && squash(column.header).includes(column.field.toLowerCase());
}

/** Beside "elevation", a column called "angle" is some other angle; beside "id", "Name" is the player's. */
function isUpstaged(column: Column, columns: readonly Column[]): boolean {
  if (column.role === "ignored" || column.role === "sd" || hasOwnName(column)) return false;
  return columns.some(
    (other) => other.role === column.role && other.field === column.field && hasOwnName(other),
  );
}

/** A sheet of tallies or stops has a distance and an outcome. Where all else is of a tally, "range" is that distance. */
function withHandColumnsSettled(columns: readonly Column[]): Column[] {
  const has = (...fields: readonly string[]): boolean =>
    columns.some((column) => column.role !== "ignored" && fields.includes(column.field));
  if (has("distance") && has(...OUTCOME_FIELDS, "inPot", "attempts")) return [...columns];
  const values = columns.flatMap((column) => (column.role === "value" ? column.field : []));
  if (values.join() === "range" && has(...OUTCOME_FIELDS))
    return columns.map((column) => (column.role === "value" ? { ...column, field: "distance" } : column));
  return columns.map((column) =>
    isHandColumn(column) ? { role: "ignored", header: column.header } : column,
  );
}

export function columnsOf(headers: readonly string[]): Column[] {
  return withHandColumnsSettled(understandAll(headers)).map((column, index, columns) => {
    const owner = column.role === "sd" && !hasOwnName(column) ? columns[index - 1] : column;
    if (owner && isUpstaged(owner, columns)) return { role: "ignored", header: column.header };
    if (column.role === "text" || (column.role !== "ignored" && !isStranger(column, columns))) return column;
    const suggestion = column.role === "ignored" ? suggestionFor(column.header) : undefined;
    return { role: "ignored", header: column.header, ...(suggestion && { suggestion }) };
  });
}

const HEADER_SEARCH_ROWS = 200;

/** How many columns a row would name, were it the header. */
export function headerScore({ cells }: GridRow): number {
  return understandAll(cells).filter(isUnderstood).length;
}

/**
 * The index of the first row that names a quantity and another column. A row of group names above
 * the real header may do that too, so a better row directly below wins. Gives -1 when no row names a quantity.
 */
export function findHeader(rows: readonly GridRow[]): number {
  const scores = rows.slice(0, HEADER_SEARCH_ROWS).map((row) => {
    const namesQuantity = columnsOf(row.cells).some((column) => column.role === "value");
    return namesQuantity ? Math.max(headerScore(row), 0.5) : 0;
  });
  const first = scores.findIndex((score) => score >= 2);
  if (first >= 0) return (scores[first + 1] ?? 0) > (scores[first] ?? 0) ? first + 1 : first;
  const best = Math.max(0, ...scores);
  return best > 0 ? scores.indexOf(best) : -1;
}

/** A row such as "(mm), (deg)" under the header. */
export function isUnitsRow(row: GridRow | undefined, columns: readonly Column[]): row is GridRow {
  if (!row || isFiller(row) || row.cells.some(looksNumeric)) return false;
  const cells = row.cells.filter((cell, index) => squash(cell) !== "" && columns[index]?.role === "value");
  return cells.length > 0 && cells.every((cell) => !/^\d/.test(cell)) && cells.some(isUnit);
}

/** A quantity may have two columns, such as load_N and load_g. Each takes the next sd column, or else the last. */
export function sdColumnOf(column: Column, index: number, columns: readonly Column[]): number {
  if (column.role !== "value") return -1;
  const matches = (other: Column): boolean => other.role === "sd" && other.field === column.field;
  const next = columns.findIndex((other, at) => at > index && matches(other));
  return next >= 0 ? next : columns.findLastIndex(matches);
}
