import { least } from "d3";
import { InputError } from "../../../engine/input-error.ts";
import { quote } from "../../text/problems.ts";
import { listSome } from "../../../engine/words.ts";
import { squash } from "../../text/units.ts";
import { stepsOf } from "../clock.ts";
import type { ReadSettings } from "../track.ts";
import { lengthUnitOf, nameOf, splitUnit, type Role, type TrackColumn } from "./headers.ts";

/** The columns of one moving point. A fall may be tracked in y alone. */
export interface PointColumns {
  readonly clock?: TrackColumn;
  readonly x?: TrackColumn;
  readonly y: TrackColumn;
}

/** The start of a column, for telling it by its shape. */
type FirstValues = (column: TrackColumn) => number[];

/** Several columns may share a header, as the x of each of Tracker's masses does. */
export function chosenColumns(choice: string, columns: readonly TrackColumn[], place: string): TrackColumn[] {
  const tests = [
    (column: TrackColumn): boolean => column.header === choice,
    (column: TrackColumn): boolean => String(column.index + 1) === choice,
    (column: TrackColumn): boolean =>
      column.header !== "" && squash(splitUnit(column.header).name) === squash(choice),
  ];
  const found = tests.map((test) => columns.filter(test)).find((matching) => matching.length > 0);
  if (found) return found;
  throw new InputError(
    `${place}: there is no column ${quote(choice)}. Give one of ${listSome(columns.map(nameOf), 20)}, or its position counted from 1.`,
  );
}

export function assignColumns(
  columns: readonly TrackColumn[],
  settings: ReadSettings,
  place: string,
  firstValues: FirstValues,
): { points: PointColumns[]; byPosition: boolean } {
  const chosen = (role: "time" | "frame" | "x" | "y" | "attitude"): TrackColumn[] | undefined => {
    const choice = settings[role];
    if (choice === undefined) return undefined;
    return chosenColumns(choice, columns, place).map((column) => ({
      ...column,
      role: role === "attitude" ? "other" : role,
    }));
  };
  const given = (["time", "frame", "x", "y", "attitude"] as const).flatMap((role) => chosen(role) ?? []);
  const free = columns.filter((column) => !given.some(({ index }) => index === column.index));
  // A stack of one slice has the same slice number in every frame.
  const ticking = (role: Role): TrackColumn[] =>
    preferring(named(free, role), (column) => new Set(firstValues(column)).size > 1);

  let clocks = chosen("time") ?? chosen("frame") ?? ticking("time");
  if (clocks.length === 0) clocks = ticking("frame");
  let [xs, ys] = [chosen("x") ?? named(free, "x"), chosen("y") ?? named(free, "y")];
  // A lone "Distance" is as likely to be fallen as flown.
  if (ys.length === 0 && xs.every((x) => x.isSecondBest) && settings.x === undefined) xs = [];
  const byPosition = xs.length === 0 && ys.length === 0;
  let unnamed = free.filter(
    (column) =>
      (column.role === "other" || (byPosition && column.isSecondBest)) && firstValues(column).length > 0,
  );
  if (byPosition && startsWithRowNumbers(unnamed, clocks.length > 0, firstValues)) unnamed = unnamed.slice(1);
  const needed = byPosition ? (settings.rim ? 4 : 2) : 0;
  if (clocks.length === 0 && unnamed.length > needed) {
    const clock = steadiestColumn(unnamed, firstValues);
    // Beside a named x and y, only a count or the first column can be taken for the clock.
    if (clock && (byPosition || clock.role === "frame" || clock.index === 0)) clocks = [clock];
    unnamed = unnamed.filter((column) => column.index !== clocks[0]?.index);
  }
  if (byPosition) {
    ys = unnamed.filter((_, at) => at % 2 === 1);
    xs = unnamed.filter((_, at) => at % 2 === 0).slice(0, ys.length);
  }
  if (ys.length === 0) throw noHeight(columns, place);
  if (xs.length > 0 && xs.length !== ys.length && settings.x === undefined && settings.y === undefined) {
    throw new InputError(
      `${place}: there are ${xs.length} x columns and ${ys.length} y columns. Export both for each point, or choose the two to use.`,
    );
  }
  const points = ys.slice(0, xs.length || ys.length).map((y, at) => ({
    clock: clocks[clocks.length === ys.length ? at : 0],
    x: xs[at],
    y,
  }));
  return { points, byPosition };
}

/** Those that pass the test, or all if none does. */
function preferring(columns: TrackColumn[], test: (column: TrackColumn) => boolean): TrackColumn[] {
  const passed = columns.filter(test);
  return passed.length > 0 ? passed : columns;
}

function named(columns: readonly TrackColumn[], role: Role): TrackColumn[] {
  const plainest = preferring(
    columns.filter((column) => column.role === role),
    (column) => !column.isSecondBest,
  );
  return preferring(plainest, (column) => lengthUnitOf(column) !== "px");
}

/** A count that stands before a clock and whole pairs of x and y is neither. */
function startsWithRowNumbers(
  [first, ...others]: readonly TrackColumn[],
  hasClock: boolean,
  firstValues: FirstValues,
): boolean {
  if (!first || others.length < 2 || !countsRows(firstValues(first))) return false;
  if (hasClock) return others.length % 2 === 0;
  const steps = stepsOf(firstValues(others[0]!));
  return others.length % 2 === 1 && Math.min(...steps) > Math.max(...steps) / 2;
}

/** The share of a clock's steps that must go forward. */
const MOSTLY_RISING = 0.8;

/** The column that rises most evenly: the clock. The first has the benefit of the doubt, since x rises evenly too. */
function steadiestColumn(columns: readonly TrackColumn[], firstValues: FirstValues): TrackColumn | undefined {
  const rising = columns.flatMap((column) => {
    const values = firstValues(column);
    const steps = stepsOf(values);
    if (steps.length === 0 || steps.filter((step) => step > 0).length < MOSTLY_RISING * steps.length)
      return [];
    const spread = 1 - Math.min(...steps) / Math.max(...steps);
    return [{ column: { ...column, role: countsRows(values) ? "frame" : "time" } as const, spread }];
  });
  const first = rising.find(({ column }) => column.index === columns[0]?.index);
  return (first ?? least(rising, ({ spread }) => spread))?.column;
}

/** Whole numbers that mostly go up by one. */
export function countsRows(values: readonly number[]): boolean {
  const steps = stepsOf(values);
  return values.every(Number.isInteger) && steps.filter((step) => step === 1).length > steps.length / 2;
}

function noHeight(columns: readonly TrackColumn[], place: string): InputError {
  const rate = columns.some(({ role }) => role === "rate")
    ? " A velocity or an acceleration is not a height."
    : "";
  return new InputError(
    `${place}: there is no y column among ${listSome(columns.map(nameOf))}.${rate} Export the track again with t, x and y, or choose the column that holds the height.`,
  );
}
