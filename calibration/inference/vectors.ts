export function dot(first: ArrayLike<number>, second: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < first.length; index++) sum += first[index]! * second[index]!;
  return sum;
}

/** `dot`, for the loops over rows. It meets only arrays from `zeros`, and runs twice as fast for that. */
export function rowDot(first: readonly number[], second: readonly number[]): number {
  let sum = 0;
  for (let index = 0; index < first.length; index++) sum += first[index]! * second[index]!;
  return sum;
}

/** target += factor · source */
export function addScaled(target: number[], source: ArrayLike<number>, factor: number): void {
  for (let index = 0; index < target.length; index++) target[index]! += factor * source[index]!;
}

const ZEROS: number[][] = [];

/** Copied from an array that V8 stores as doubles: it is no longer than it need be, and every loop sees one kind of array. */
export function zeros(length: number): number[] {
  return (ZEROS[length] ??= Array.from({ length }, () => 0.5).fill(0)).slice();
}

export function multiply(matrix: readonly ArrayLike<number>[], vector: ArrayLike<number>): number[] {
  return matrix.map((row) => dot(row, vector));
}

/** firstᵀ · matrix · second, skipping the zeros of `first`, which are most of it. */
export function sandwich(
  first: ArrayLike<number>,
  matrix: readonly ArrayLike<number>[],
  second: ArrayLike<number> = first,
): number {
  let sum = 0;
  for (let index = 0; index < first.length; index++) {
    const factor = first[index]!;
    if (factor === 0) continue;
    const line = matrix[index]!;
    for (let column = 0; column < line.length; column++) sum += factor * line[column]! * second[column]!;
  }
  return sum;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** Of an even count, the lower of the two middle values, so that half of them may be far too large. Zero if there are none. */
export function lowerMedian(values: readonly number[]): number {
  return Float64Array.from(values).sort()[Math.floor((values.length - 1) / 2)] ?? 0;
}
