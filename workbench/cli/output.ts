import { fstatSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { describeFault, errorCode, explainFault, makeFolders, writeAtomically } from "../store/files.ts";
import { EXIT } from "./exit.ts";

// Control characters could move the cursor or retitle the terminal, and direction overrides could reorder a line.
const UNPRINTABLE = /(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
const WIDEST_PROSE = 100;

function neutralise(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === "\t" ? " " : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Makes output that is cut short end in a message and exit code 2. The command itself still finishes. */
export function guardOutput(): void {
  if (fstatSync(process.stdout.fd).isFile()) {
    // Node's own stream for a file ignores a short write, which is how a disk first says that it is full.
    process.stdout._write = (chunk: Uint8Array, _, done) => {
      try {
        writeFileSync(process.stdout.fd, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    };
  }
  let failed = false;
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: Error) => {
      // A reader such as `head` may leave early, having had all that it wanted.
      if (failed || errorCode(error) === "EPIPE") return;
      failed = true;
      notice(`The output was cut short: ${describeFault(error) ?? error.message}.`);
      process.once("exit", () => (process.exitCode = EXIT.badInput));
    });
  }
}

/** A result, on stdout. */
export function print(text = ""): void {
  process.stdout.write(`${neutralise(text)}\n`);
}

/** Anything that is not the result, on stderr. */
export function notice(text: string): void {
  process.stderr.write(`${neutralise(text)}\n`);
}

/** JSON has no Infinity, so an open end becomes null. The escapes that `print` makes are JSON's own. */
export function printJson(result: unknown): void {
  print(JSON.stringify(result, null, 2));
}

/** Columns two spaces apart. `right` lists those to align on the right. An empty `header` prints none. */
export function formatTable(
  header: readonly string[],
  rows: readonly (readonly string[])[],
  right: readonly number[] = [],
): string {
  const lines = (header.length > 0 ? [header, ...rows] : rows).map((row) =>
    row.map((cell) => neutralise(cell).replaceAll("\n", " ")),
  );
  const widths: number[] = [];
  for (const line of lines) {
    line.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  }
  if (header.length > 0)
    lines.splice(
      1,
      0,
      widths.map((width) => "─".repeat(width)),
    );
  const pad = (cell: string, column: number): string =>
    right.includes(column) ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return lines.map((line) => line.map(pad).join("  ").trimEnd()).join("\n");
}

/** Breaks prose at spaces to suit a terminal, under a bullet such as "- ". Piped, it stays on one line for grep. */
export function wrap(text: string, bullet = ""): string {
  if (!process.stdout.isTTY) return bullet + text;
  const width = Math.min(process.stdout.columns || WIDEST_PROSE, WIDEST_PROSE) - bullet.length;
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return bullet + lines.join(`\n${" ".repeat(bullet.length)}`);
}

/** Whole or not at all. Missing folders are made. */
export function writeOutput(file: string, content: string | Uint8Array): void {
  try {
    makeFolders(dirname(file));
    writeAtomically(file, content);
  } catch (error) {
    throw explainFault(error, "write", file);
  }
}
