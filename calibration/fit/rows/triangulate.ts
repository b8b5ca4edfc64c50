import { dot, zeros } from "../../inference/vectors.ts";

/** A column that keeps less than this share of its length is a blend of those before it. */
const DEPENDENT = 1e-5;

/**
 * Givens rotations of `count` readings, given each unknown's slopes. Each unknown that the row can see takes one blend
 * of the readings, its pivot, which no earlier unknown enters. The spare blends are blind to all the unknowns.
 */
export function triangulate(
  columns: readonly (readonly number[])[],
  count: number,
): { pivots: (number[] | undefined)[]; spare: number[][] } {
  const spare: number[][] = [];
  for (let index = 0; index < count; index++) {
    spare.push(zeros(count));
    spare[index]![index] = 1;
  }
  return { pivots: columns.map((column) => takePivot(spare, column)), spare };
}

function takePivot(spare: number[][], column: readonly number[]): number[] | undefined {
  let seen = 0;
  for (const mix of spare) seen += dot(mix, column) ** 2;
  if (!(seen > DEPENDENT ** 2 * dot(column, column))) return undefined;
  const pivot = spare.pop()!;
  let gathered = dot(pivot, column);
  for (const mix of spare) {
    const share = dot(mix, column);
    const length = Math.sqrt(gathered ** 2 + share ** 2);
    if (length > 0) rotate(pivot, mix, gathered / length, share / length);
    gathered = length;
  }
  return pivot;
}

function rotate(first: number[], second: number[], cosine: number, sine: number): void {
  for (let index = 0; index < first.length; index++) {
    const kept = first[index]!;
    first[index] = cosine * kept + sine * second[index]!;
    second[index] = cosine * second[index]! - sine * kept;
  }
}
