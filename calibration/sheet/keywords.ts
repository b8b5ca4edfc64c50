// Cells that hold one of a few words, with the spellings that people use for them.
import { PROVENANCES, type Provenance } from "../../engine/provenance.ts";
import type { WinkSize } from "../../engine/wink.ts";
import { parseNumber, type NumberStyle } from "../text/number.ts";
import { quote } from "../text/problems.ts";
import { nearestWord } from "../text/spelling.ts";
import { squash } from "../text/units.ts";
import type { Refusal } from "./row-cells.ts";
import { DOUBTS, ROW_KINDS, type RowDoubt, type RowKind } from "./row.ts";

function keyword<Value>(words: Record<string, Value>, choices: string): (cell: string) => Value | Refusal {
  const meanings = new Map(Object.entries(words));
  return (cell) => {
    const meaning = meanings.get(cell) ?? meanings.get(squash(cell));
    if (meaning !== undefined) return meaning;
    const near = nearestWord(squash(cell), meanings.keys());
    return {
      problem: `${quote(cell)} is not ${choices}. ${near ? `Did you mean ${near}?` : "Write one of those."}`,
    };
  };
}

/** "shot, drop, … or stop". */
export const ANY_KIND = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(ROW_KINDS);

export const readKind = keyword<RowKind>(Object.fromEntries(ROW_KINDS.map((kind) => [kind, kind])), ANY_KIND);

export const readWink = keyword<WinkSize>(
  {
    large: "large",
    big: "large",
    l: "large",
    "22": "large",
    "22mm": "large",
    small: "small",
    little: "small",
    s: "small",
    "16": "small",
    "16mm": "small",
  },
  "large or small",
);

export const readProvenance = keyword<Provenance>(
  { ...Object.fromEntries(PROVENANCES.map((label) => [label, label])), synthetic: "reconstructed" },
  `${PROVENANCES.join(", ")} or synthetic`,
);

const readStyle = keyword(
  { squop: 0, squopstyle: 0, pot: 1, potstyle: 1 },
  "squop, pot or a number from 0 to 1",
);

export function readTilt(cell: string, style: NumberStyle): number | Refusal {
  const number = /\d/.test(cell) ? parseNumber(cell, style) : null;
  return typeof number === "number" && number >= 0 && number <= 1 ? number : readStyle(cell);
}

export const readSense = keyword<"forward" | "backward">(
  {
    forward: "forward",
    forwards: "forward",
    topspin: "forward",
    backward: "backward",
    backwards: "backward",
    back: "backward",
    backspin: "backward",
  },
  "forward or backward",
);

export const readTarget = keyword<"pot" | "squop">(
  {
    pot: "pot",
    pots: "pot",
    potting: "pot",
    squop: "squop",
    squops: "squop",
    squopping: "squop",
    wink: "squop",
  },
  "pot or squop",
);

export const readInPot = keyword(
  { yes: true, y: true, true: true, "1": true, no: false, n: false, false: false, "0": false },
  "yes or no",
);

const readDoubt = keyword<RowDoubt>(
  Object.fromEntries(DOUBTS.map((doubt) => [squash(doubt), doubt])),
  `one of ${DOUBTS.join(", ")}`,
);

export function readDoubts(cell: string): RowDoubt[] | Refusal {
  const doubts = cell
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(readDoubt);
  return (
    doubts.find((doubt) => typeof doubt !== "string") ?? doubts.filter((doubt) => typeof doubt === "string")
  );
}

/** An unticked box is no reason to exclude a row. */
export function readExclude(cell: string): string | undefined {
  return /^(?:|no|n|false|0|-)$/i.test(cell) ? undefined : cell;
}

export function isSummaryLabel(cell: string): boolean {
  return /^(?:(?:grand |sub)?totals?|sum|mean|average|avg|median|stdev|std dev)[:.]?$/i.test(cell);
}
