import { InputError } from "../../engine/input-error.ts";
import { countOf } from "../../engine/words.ts";

const MEGABYTE = 2 ** 20;

/** For one sheet or one track file. docs/formats.md states them. */
export const LIMITS = {
  bytes: 64 * MEGABYTE,
  /** What a workbook may unpack to. */
  unpackedBytes: 256 * MEGABYTE,
  lines: 500_000,
  columns: 500,
  cells: 15_000_000,
  /** Counting empty cells that have a format, and rows. */
  workbookCells: 5_000_000,
  cellLength: 10_000,
  tracks: 1000,
  points: 1_000_000,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / MEGABYTE).toLocaleString("en-GB")} MB`;
}

/** Call it with a file's size before reading the file. */
export function checkFileSize(bytes: number, file: string): void {
  if (bytes <= LIMITS.bytes) return;
  throw new InputError(
    `${file} is ${megabytes(bytes)}, and the limit is ${megabytes(LIMITS.bytes)}. Split it into smaller files.`,
  );
}

export function checkCount(
  count: number,
  what: "lines" | "columns" | "cells" | "tracks" | "points",
  place: string,
): void {
  if (count <= LIMITS[what]) return;
  const cure =
    what === "columns" ? "Delete the columns that are not needed." : "Split it into smaller files.";
  throw new InputError(`${place} is over the limit of ${countOf(LIMITS[what], what, what)}. ${cure}`);
}
