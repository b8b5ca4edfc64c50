import { InputError } from "../../engine/input-error.ts";
import { countOf, listSome } from "../../engine/words.ts";

export interface Problem {
  /** Counted from 1, as an editor does. */
  readonly line: number;
  /** The index of the cell in its row, or null when the whole row is at fault. */
  readonly column: number | null;
  /** The column's title as it was written. */
  readonly header?: string;
  readonly value: string;
  /** What is wrong and the cure, without the place. */
  readonly message: string;
}

/** Enough to mark every bad cell that anyone will mend by hand. */
export const PROBLEMS_KEPT = 1000;
const PROBLEMS_SHOWN = 50;
const QUOTED_LENGTH = 60;

/** A user's text inside a message: short, on one line, and without codes that a terminal would obey. */
export function quote(text: string): string {
  const short = text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text;
  return `"${short.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd")}"`;
}

export function listLines(lines: readonly number[]): string {
  return `${lines.length === 1 ? "line" : "lines"} ${listSome(lines)}`;
}

function describeProblem(file: string, { line, column, header, message }: Problem): string {
  const where = header ? `, ${quote(header)}` : column === null ? "" : `, column ${column + 1}`;
  return `${file}, line ${line}${where}: ${message}`;
}

/** Bad cells, all at once. The message lists the first of them. */
export class CellsError extends InputError {
  readonly problems: readonly Problem[];

  constructor(file: string, problems: readonly Problem[], total = problems.length) {
    const lines = problems.slice(0, PROBLEMS_SHOWN).map((problem) => describeProblem(file, problem));
    if (total > lines.length) lines.push(`…and ${countOf(total - lines.length, "more problem")}.`);
    super(lines.join("\n"));
    this.problems = problems;
  }
}
