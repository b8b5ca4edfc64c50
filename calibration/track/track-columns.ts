import { InputError } from "../../engine/input-error.ts";
import { listSome, quote } from "../text/problems.ts";
import { squash, unitSize } from "../text/units.ts";
import type { LengthUnit, ReadSettings } from "./track.ts";

export const UNIT_SIZES: Readonly<Record<Exclude<LengthUnit, "px">, number>> = {
  m: 1,
  cm: unitSize("cm", "length")!,
  mm: unitSize("mm", "length")!,
  in: unitSize("in", "length")!,
  ft: unitSize("ft", "length")!,
};

type Role = "time" | "frame" | "x" | "y" | "z" | "track" | "rate" | "other";

export interface TrackColumn {
  readonly index: number;
  readonly header: string;
  readonly role: Role;
  /** After `squash`, and empty when the header has none. */
  readonly unit: string;
  /** What the header says besides, such as the name of a point. */
  readonly label: string;
}

/** The columns of one moving point. A fall may be tracked in y alone. */
export interface PointColumns {
  readonly clock?: TrackColumn;
  readonly x?: TrackColumn;
  readonly y: TrackColumn;
}

/** Tracker keeps t, x and y in every language. The longer words are for tables that people type. */
const ROLE_WORDS: readonly (readonly [Role, RegExp])[] = [
  [
    "rate",
    /^(?:[vapfd]|[vapd][xyz]|vel|veloci.*|speed|vitesse|geschwindigkeit|acc|accel.*|momentum|sd|err|error|delta|δ[xyt]?)$/,
  ],
  ["x", /^(?:x|xm|xpos|posx|horizontal)$/],
  ["y", /^(?:y|ym|ypos|posy|vertical|height|hauteur|hohe|altura)$/],
  ["z", /^z$/],
  ["time", /^(?:t|time|timestamp|temps|zeit|tiempo|tempo|tijd|tid|czas)$/],
  ["frame", /^(?:frames?|slice|image|flash|bild|step)$/],
  ["track", /^(?:track|tid|trajectory|particle)$/],
];
const PIXELS = /^(?:px|pix|pixels?)$/;
const LONGEST_HEADER = 200;

export function lengthUnitOf({ unit, header }: TrackColumn): LengthUnit | null {
  if (PIXELS.test(unit) || /^pixel/i.test(header)) return "px";
  const size = unitSize(unit, "length");
  return (
    (Object.entries(UNIT_SIZES).find(([, known]) => known === size)?.[0] as LengthUnit | undefined) ?? null
  );
}

function splitUnit(header: string): { name: string; unit: string } {
  const bracketed = /^(.*)[([]([^()[\]]*)[)\]]$/.exec(header);
  if (bracketed) return { name: bracketed[1]!, unit: squash(bracketed[2]!) };
  const [, name = header, last = ""] = /^(.+?)[_ /]+([^_ /]+(?:[_/]s)?)$/.exec(header) ?? [];
  const unit = squash(last);
  const isKnown =
    PIXELS.test(unit) || (["length", "time", "angle", "speed"] as const).some((kind) => unitSize(unit, kind));
  return isKnown ? { name, unit } : { name: header, unit: "" };
}

export function describeColumn(header: string, index: number): TrackColumn {
  const { name, unit } = splitUnit(header.slice(0, LONGEST_HEADER));
  // Vernier starts every header with the name of the data set.
  const words = name.replace(/^.*:\s/, "").match(/\p{L}+|\d+/gu) ?? [];
  // In "x A" and "xA" the capital names a point, where "a_x" is an acceleration.
  const parts = words.flatMap((word) => (/^[xy][A-Z]$/.test(word) ? word.split("") : [word]));
  const matches = (role: Role, pattern: RegExp, word: string, at: number): boolean =>
    pattern.test(squash(word)) && !(role === "rate" && word.length === 1 && (at > 0 || word === "A"));
  const [named, pattern] =
    ROLE_WORDS.find(([role, words]) => parts.some((word, at) => matches(role, words, word, at))) ?? [];
  const isRate = /\/\s*s/.test(header) && !unitSize(unit, "time");
  const role = isRate ? "rate" : (named ?? (unitSize(unit, "time") ? "time" : "other"));
  return { index, header, role, unit, label: parts.filter((word) => !pattern?.test(squash(word))).join(" ") };
}

export function namesPosition(columns: readonly TrackColumn[]): boolean {
  return columns.some(({ role }) => role === "x" || role === "y");
}

export function nameOf({ header, index }: TrackColumn): string {
  return header === "" ? `column ${index + 1}` : quote(header);
}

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

/** `firstValues` gives the start of a column, for telling a table without a header by its shape. */
export function assignColumns(
  columns: readonly TrackColumn[],
  settings: ReadSettings,
  place: string,
  firstValues: (column: TrackColumn) => number[],
): { points: PointColumns[]; byPosition: boolean } {
  const chosen = (choice: string | undefined): TrackColumn[] | undefined =>
    choice === undefined ? undefined : chosenColumns(choice, columns, place);
  const given = [settings.time, settings.frame, settings.x, settings.y, settings.attitude].flatMap(
    (choice) => chosen(choice) ?? [],
  );
  const free = columns.filter((column) => !given.includes(column));
  const named = (role: Role): TrackColumn[] =>
    withoutPixelCopies(free.filter((column) => column.role === role));
  const as = (role: Role, list?: TrackColumn[]): TrackColumn[] | undefined =>
    list?.map((column) => ({ ...column, role }));

  let clocks = as("time", chosen(settings.time)) ?? as("frame", chosen(settings.frame)) ?? named("time");
  if (clocks.length === 0) clocks = named("frame");
  let xs = chosen(settings.x) ?? named("x");
  let ys = chosen(settings.y) ?? (named("y").length > 0 ? named("y") : named("z"));
  const byPosition = xs.length === 0 && ys.length === 0;
  let rest = free.filter((column) => column.role === "other" && firstValues(column).length > 0);
  if (clocks.length === 0 && rest.length >= (byPosition ? 3 : 1)) {
    const clock = steadiestColumn(rest, firstValues);
    // Beside a named x and y, only a count or the first column can be taken for the clock.
    if (clock && (byPosition || clock.role === "frame" || clock.index === 0)) clocks = [clock];
    rest = rest.filter((column) => column.index !== clocks[0]?.index);
  }
  if (byPosition) {
    ys = rest.filter((_, at) => at % 2 === 1);
    xs = rest.filter((_, at) => at % 2 === 0).slice(0, ys.length);
  }
  if (ys.length === 0) throw noHeight(columns, place);
  if (xs.length > 0 && xs.length !== ys.length && settings.x === undefined && settings.y === undefined) {
    throw new InputError(
      `${place}: there are ${xs.length} x columns and ${ys.length} y columns. Export both for each point, or choose the two to use.`,
    );
  }
  const points = ys.slice(0, xs.length || ys.length).map((y, at) => ({
    clock: clocks.findLast((clock) => clock.index < y.index && ys.length === clocks.length) ?? clocks[0],
    x: xs[at],
    y,
  }));
  return { points, byPosition };
}

function withoutPixelCopies(columns: TrackColumn[]): TrackColumn[] {
  const scaled = columns.filter((column) => lengthUnitOf(column) !== "px");
  return scaled.length > 0 ? scaled : columns;
}

/** The column that rises most evenly: the clock. The first has the benefit of the doubt, since x rises evenly too. */
function steadiestColumn(
  columns: readonly TrackColumn[],
  firstValues: (column: TrackColumn) => number[],
): TrackColumn | undefined {
  const rising = columns.flatMap((column) => {
    const values = firstValues(column);
    const steps = values.slice(1).map((value, at) => value - values[at]!);
    if (steps.length === 0 || steps.filter((step) => step > 0).length < 0.8 * steps.length) return [];
    const isCount =
      values.every(Number.isInteger) && steps.filter((step) => step === 1).length > steps.length / 2;
    const spread = (Math.max(...steps) - Math.min(...steps)) / Math.max(...steps);
    return [{ column: { ...column, role: isCount ? "frame" : "time" } as const, spread }];
  });
  const first = rising.find(({ column }) => column.index === columns[0]?.index);
  return (first ?? rising.sort((a, b) => a.spread - b.spread)[0])?.column;
}

function noHeight(columns: readonly TrackColumn[], place: string): InputError {
  const rate = columns.some(({ role }) => role === "rate")
    ? " A velocity or an acceleration is not a height."
    : "";
  return new InputError(
    `${place}: there is no y column among ${listSome(columns.map(nameOf))}.${rate} Export the track again with t, x and y, or choose the column that holds the height.`,
  );
}
