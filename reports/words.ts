import { countOf, listOf } from "../engine/words.ts";
import type { Row, RowKind } from "../calibration/sheet/row.ts";
import { CONSTANT_SPECS, type ConstantName } from "../engine/constants.ts";

export function titleOf(name: ConstantName): string {
  return CONSTANT_SPECS[name].title;
}

export const KIND_PLURALS: Record<RowKind, string> = {
  shot: "shots",
  press: "presses",
  drop: "drops",
  slide: "slides",
};

export const ROW_KINDS = Object.keys(KIND_PLURALS) as readonly RowKind[];

/** "3 shots, 2 presses and 1 drop". */
export function describeRows(rows: readonly Row[]): string {
  const counts = ROW_KINDS.flatMap((kind) => {
    const count = rows.filter((row) => row.kind === kind).length;
    return count === 0 ? [] : countOf(count, kind, KIND_PLURALS[kind]);
  });
  return counts.length === 0 ? "no rows" : listOf(counts);
}
