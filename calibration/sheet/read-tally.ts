// A tally's counts, as people note them: 7 beside 10, "7/10", 7 in and 3 missed, or one try a row.
import type { Conditions } from "../kinds/kind.ts";
import { parseNumber } from "../text/number.ts";
import { quote } from "../text/problems.ts";
import { squash } from "../text/units.ts";
import type { TextField } from "./columns.ts";
import { readTarget } from "./keywords.ts";
import type { Refusal, RowCells } from "./row-cells.ts";

type Tally = Pick<Conditions, "target" | "attempts" | "successes">;

/** The columns that may hold the successes. Some say what the target was too. */
export const SUCCESS_FIELDS = ["successes", "potted", "squopped", "inPot"] as const;

const MOST_ATTEMPTS = 100_000;
const OUT_OF = /^(\d+)\s*(?:[/⁄∕]|(?:out\s*)?of)\s*(\d+)$/i;
/** What a spreadsheet makes of 7/10: a day and a month, with or without a year. */
const DATE = /^\d+[-/.]\d+[-/.]\d+|^\d+[- ]\p{L}{3}|^\p{L}{3,9}[- ]\d+$/u;
const ONE_TRY = new Map([
  ..."yes y true in potted squopped made hit".split(" ").map((word) => [word, 1] as const),
  ..."no n false out miss missed".split(" ").map((word) => [word, 0] as const),
]);

function readCount(cells: RowCells, cell: string): number | Refusal {
  const count = parseNumber(cell, cells.layout.style);
  if (typeof count === "number" && Number.isInteger(count) && count >= 0 && count <= MOST_ATTEMPTS)
    return count;
  const cure = DATE.test(cell)
    ? "A spreadsheet turns 7/10 into a date: write 7 of 10, or give the attempts a column of their own."
    : `Give a whole number up to ${MOST_ATTEMPTS.toLocaleString("en-GB")}.`;
  return { problem: `${quote(cell)} is not a count. ${cure}` };
}

function readScore(cells: RowCells, cell: string): { made: number; outOf?: number } | Refusal {
  const once = ONE_TRY.get(squash(cell));
  if (once !== undefined) return { made: once, outOf: 1 };
  const [, ...parts] = OUT_OF.exec(cell) ?? [cell, cell];
  const counts = parts.map((part) => readCount(cells, part));
  const [made, outOf] = counts.filter((count) => typeof count === "number");
  return counts.find((count) => typeof count !== "number") ?? { made: made!, outOf };
}

/** Undefined where a cell has been refused. */
export function readTally(cells: RowCells): Tally | undefined {
  const refused = cells.problems.length;
  const countIn = (field: TextField): number | undefined =>
    cells.word(field, (cell) => readCount(cells, cell));
  const [field, second] = SUCCESS_FIELDS.filter((each) => cells.has(each));
  const score = field && cells.word(field, (cell) => readScore(cells, cell));
  const [tries, misses, stated] = [countIn("attempts"), countIn("misses"), cells.word("target", readTarget)];
  if (cells.problems.length > refused) return undefined;
  if (second)
    return cells.refuse(cells.indexOf(second), "is a second count of successes. Give it a row of its own.");

  const successes = score?.made ?? (tries === undefined || misses === undefined ? undefined : tries - misses);
  if (successes === undefined)
    return cells.refuseRow(
      "this tally does not say how many were made. Fill in its successes, even if they are 0.",
    );
  const place = cells.indexOf(field ?? "misses");
  const totals = [score?.outOf, tries, misses === undefined ? undefined : successes + misses];
  const [attempts, other] = new Set(totals.filter((total) => total !== undefined));
  if (attempts === undefined)
    return cells.refuse(
      place,
      "does not say out of how many. Give the attempts too, or write it as 7 of 10.",
    );
  if (other !== undefined)
    return cells.refuse(
      place,
      `is out of both ${attempts} and ${other} attempts in this row. Correct one of them.`,
    );
  if (attempts === 0)
    return cells.refuse(place, "is out of no attempts. Give at least one, or delete the row.");
  if (successes < 0 || successes > attempts)
    return cells.refuse(place, `is more than the ${attempts} attempts. Check that the two are not swapped.`);

  const implied =
    field === "squopped" ? "squop" : field === "potted" || field === "inPot" ? "pot" : undefined;
  if (stated && implied && stated !== implied)
    return cells.refuse(
      place,
      `counts ${implied}s, but the row's target is ${stated}. Call the column successes.`,
    );
  if (!stated && !implied) cells.remarks.push("default-target");
  return { target: stated ?? implied ?? "pot", attempts, successes };
}
