import type { GridRow } from "../../text/grid.ts";
import { plainCharacters } from "../../text/number.ts";
import { quote } from "../../text/problems.ts";
import { squash, unitSize } from "../../text/units.ts";
import { LENGTH_UNITS, type LengthUnit } from "../track.ts";

export type Role = "time" | "frame" | "x" | "y" | "track" | "rate" | "other";

export interface TrackColumn {
  readonly index: number;
  readonly header: string;
  readonly role: Role;
  /** It has its role only if no column has a plainer name for it: ImageJ's "Height" is a box's. */
  readonly isSecondBest: boolean;
  /** After `squash`, and empty when the header has none. */
  readonly unit: string;
  /** What the header says besides, such as the name of a point. */
  readonly label: string;
}

/** Rows of numbers under one header. A file may hold several, one after another. */
export interface TrackTable {
  readonly headerLine: number;
  readonly columns: readonly TrackColumn[];
  /** The row above the header, where Tracker and WebPlotDigitizer name each point. */
  readonly names: readonly string[];
  readonly rows: GridRow[];
}

/** The first that matches a word wins. Tracker keeps t, x and y in every language, and the rest are for tables that people type. */
const ROLE_WORDS: readonly { role: Role; pattern: RegExp; isSecondBest?: true }[] = [
  {
    role: "rate",
    pattern: /^(?:[vapd][xyz]|vel|veloci.*|speed|vitesse|geschwindigkeit|acc|accel.*|momentum)$/,
  },
  { role: "rate", pattern: /^(?:sd|err|error|delta|δ[xyt]?)$/ },
  { role: "x", pattern: /^(?:x|xpos|posx|horizontal)$/ },
  { role: "y", pattern: /^(?:y|ypos|posy|vertical)$/ },
  { role: "x", pattern: /^(?:xm|distance|abscisse|weite|distancia)$/, isSecondBest: true },
  { role: "y", pattern: /^(?:ym|z|height|hauteur|ordonnee|hohe|altura)$/, isSecondBest: true },
  { role: "time", pattern: /^(?:t|time|timestamp|temps|zeit|tiempo|tempo|tijd|tid|czas)$/ },
  { role: "frame", pattern: /^(?:frames?|slice|image|flash|bild|step)$/ },
  { role: "track", pattern: /^(?:track|trajectory|particle)$/ },
];
/** Tracker's v_{x} and the like: velocity, acceleration, momentum, force and displacement. */
const RATE_LETTER = /^[vapfd]$/;
const FILLER_WORDS = /^(?:in|en|pos|position)$/i;
const PIXELS = /^(?:px|pix|pixels?)$/;
const LONGEST_HEADER = 200;

export function lengthUnitOf({ unit, header }: TrackColumn): LengthUnit | null {
  if (PIXELS.test(unit) || /^pixel/i.test(header)) return "px";
  const size = unitSize(unit, "length");
  return (size && LENGTH_UNITS.find((known) => unitSize(known, "length") === size)) || null;
}

export function isTrackUnit(text: string): boolean {
  const unit = squash(text);
  return (
    PIXELS.test(unit) || (["length", "time", "angle", "speed"] as const).some((kind) => unitSize(unit, kind))
  );
}

export function splitUnit(written: string): { name: string; unit: string } {
  const header = plainCharacters(written);
  // Words may follow the unit, as in Capstone's "Time (ms) Run #1".
  const unit = [...header.matchAll(/[([]([^()[\]]*)[)\]]/g)].findLast(([, inside]) => isTrackUnit(inside!));
  if (unit) return { name: header.replace(unit[0], ""), unit: squash(unit[1]!) };
  const bracketed = /^(.*)[([]([^()[\]]*)[)\]]$/.exec(header);
  if (bracketed) return { name: bracketed[1]!, unit: squash(bracketed[2]!) };
  const [, name = header, last = ""] = /^(.+?)[_ /]+([^_ /]+(?:[_/]s)?)$/.exec(header) ?? [];
  return isTrackUnit(last) ? { name, unit: squash(last) } : { name: header, unit: "" };
}

/** `isLettered` says that the points are called A, B and so on, so that "a_x" is no acceleration. */
function describeColumn(header: string, index: number, isLettered: boolean): TrackColumn {
  const { name, unit } = splitUnit(header.slice(0, LONGEST_HEADER));
  // Vernier starts every header with the name of the data set.
  const written: string[] = name.replace(/^.*:\s/, "").match(/\p{L}+|\d+/gu) ?? [];
  const letterAndAxis = isLettered ? /^(?:[a-z][xy]|[xy][a-z])$/i : /^[xy][A-Z]$/;
  const words = written.flatMap((word) => (letterAndAxis.test(word) ? word.split("") : [word]));
  const named = ROLE_WORDS.find(({ pattern }) => words.some((word) => pattern.test(squash(word))));
  const [first = "", second = ""] = words;
  const namesPoint = isLettered || first === "A" || (/^[A-Z]$/.test(first) && /^\d/.test(second));
  const isRate =
    (/\/\s*s/.test(header) && !unitSize(unit, "time")) || (RATE_LETTER.test(squash(first)) && !namesPoint);
  // MTrackJ's TID numbers the tracks, where a Norwegian's "tid" is the time.
  const role =
    header === "TID"
      ? "track"
      : isRate
        ? "rate"
        : (named?.role ?? (unitSize(unit, "time") ? "time" : "other"));
  const label = words
    .filter((word) => !named?.pattern.test(squash(word)) && !FILLER_WORDS.test(word))
    .join(" ");
  return { index, header, role, isSecondBest: named?.isSecondBest ?? false, unit, label };
}

export function describeColumns(headers: readonly string[]): TrackColumn[] {
  const names = new Set(headers.map((header) => squash(splitUnit(header.slice(0, LONGEST_HEADER)).name)));
  const isLettered = (names.has("bx") || names.has("xb")) && !names.has("x");
  return headers.map((header, index) => describeColumn(header, index, isLettered));
}

/** How many of the clock, x and y a row of cells names. It is 0 unless it names x or y. */
export function rolesNamed(cells: readonly string[]): number {
  const columns = describeColumns(cells);
  const roles = new Set(columns.map(({ role }) => role));
  // ImageJ's summary has a "Distance traveled".
  if (!columns.some(({ role, isSecondBest }) => role === "y" || (role === "x" && !isSecondBest))) return 0;
  const axes = Number(roles.has("x")) + Number(roles.has("y"));
  return axes + Number(roles.has("time") || roles.has("frame"));
}

export function nameOf({ header, index }: TrackColumn): string {
  return header === "" ? `column ${index + 1}` : quote(header);
}
