/** Smooth paths across the picture, and the small symmetric systems that every fit here solves. */
import { lowerMedian } from "../inference/vectors.ts";
import type { Position } from "../track/track.ts";

/**
 * Factors a positive definite matrix, stored by rows, of which only the lower triangle is read, and gives a function
 * that solves with it. It runs for every step of every frame, where a general matrix class costs more than the fit.
 */
export function solverOf(matrix: Float64Array, size: number): (vector: ArrayLike<number>) => number[] {
  const root = matrix.slice();
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      let sum = root[row * size + column]!;
      for (let at = 0; at < column; at++) sum -= root[row * size + at]! * root[column * size + at]!;
      root[row * size + column] = row === column ? Math.sqrt(sum) : sum / root[column * size + column]!;
    }
  }
  return (vector) => {
    const solution: number[] = [];
    for (let row = 0; row < size; row++) {
      let sum = vector[row]!;
      for (let at = 0; at < row; at++) sum -= root[row * size + at]! * solution[at]!;
      solution.push(sum / root[row * size + row]!);
    }
    for (let row = size - 1; row >= 0; row--) {
      let sum = solution[row]!;
      for (let at = row + 1; at < size; at++) sum -= root[at * size + row]! * solution[at]!;
      solution[row] = sum / root[row * size + row]!;
    }
    return solution;
  };
}

export function unitVector(size: number, index: number): number[] {
  return Array.from({ length: size }, (_, at) => (at === index ? 1 : 0));
}

export function distance(one: Position, other: Position): number {
  return Math.sqrt((one.x - other.x) ** 2 + (one.y - other.y) ** 2);
}

export function lengthOf({ x, y }: Position): number {
  return Math.sqrt(x * x + y * y);
}

export function quantile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.round(share * (values.length - 1))] ?? 0;
}

/** A parabola in each coordinate. */
export class Curve {
  readonly acceleration: Position;
  private readonly middle: number;
  private readonly xs: number[];
  private readonly ys: number[];

  /** By least squares. With `isStraight`, or only two points, it has no acceleration. */
  constructor(points: readonly Position[], times: readonly number[], isStraight = false) {
    this.middle = (times[0]! + times.at(-1)!) / 2;
    const size = isStraight || points.length < 3 ? 2 : 3;
    // Sums of the powers of time, alone and times each coordinate.
    const sums = new Float64Array(11);
    for (let index = 0; index < points.length; index++) {
      const { x, y } = points[index]!;
      const time = times[index]! - this.middle;
      for (let order = 0, power = 1; order < 5; order++, power *= time) {
        sums[order]! += power;
        if (order > 2) continue;
        sums[5 + order]! += power * x;
        sums[8 + order]! += power * y;
      }
    }
    const matrix = new Float64Array(size * size);
    for (let at = 0; at < matrix.length; at++) matrix[at] = sums[(at % size) + Math.floor(at / size)]!;
    const [xs, ys] = [sums.subarray(5), sums.subarray(8)];
    const solve = solverOf(matrix, size);
    [this.xs, this.ys] = [solve(xs), solve(ys)];
    this.acceleration = { x: 2 * (this.xs[2] ?? 0), y: 2 * (this.ys[2] ?? 0) };
  }

  at(time: number): Position {
    const since = time - this.middle;
    return {
      x: this.xs[0]! + since * (this.xs[1]! + (since * this.acceleration.x) / 2),
      y: this.ys[0]! + since * (this.ys[1]! + (since * this.acceleration.y) / 2),
    };
  }

  velocityAt(time: number): Position {
    const since = time - this.middle;
    return { x: this.xs[1]! + since * this.acceleration.x, y: this.ys[1]! + since * this.acceleration.y };
  }
}

/** Refits without the points that lie far off, and gives the median miss of those kept. */
export function robustCurve<Point extends Position>(
  points: readonly Point[],
  timeOf: (point: Point) => number,
): { curve: Curve; kept: Point[]; miss: number } {
  let kept = [...points];
  for (let round = 0; ; round++) {
    const curve = new Curve(kept, kept.map(timeOf));
    const missOf = (point: Point): number => distance(point, curve.at(timeOf(point)));
    const miss = lowerMedian(kept.map(missOf));
    const near = points.filter((point) => missOf(point) <= 3 * miss + 0.5);
    if (round === 3 || near.length === kept.length || near.length < 4) return { curve, kept, miss };
    kept = near;
  }
}
