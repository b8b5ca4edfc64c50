/**
 * Cuts a path into pieces that are each a polynomial in time, by dynamic programming: the cuts minimise
 * χ² plus a price for every coefficient. Differences between frames could not do it, because at 240 fps
 * gravity bends the path by less in a frame than the noise does.
 */
import type { Position, Sample } from "./track.ts";

export interface Piece {
  readonly first: number;
  readonly last: number;
  /** The polynomial's degree along each axis. */
  readonly degree: Position;
}

/** In χ²: a coefficient must be over three sds from zero to earn its place. */
const PRICE = 12;
/** Only so many possible starts are kept, which makes the cost linear in the points. */
const OPEN_STARTS = 48;
/** A new start needs some points to prove itself. */
const GRACE = 24;

/** The sums that a quadratic fit along one axis needs. */
class AxisSums {
  private sum = 0;
  private timesTime = 0;
  private timesTimeSquared = 0;
  private squares = 0;
  degree = 0;

  add(value: number, time: number): void {
    this.sum += value;
    this.timesTime += value * time;
    this.timesTimeSquared += value * time * time;
    this.squares += value * value;
  }

  /** In orthogonal polynomials each degree takes its own share off the sum of squares. */
  cost(piece: OpenPiece): number {
    const { count, meanTime, meanSquare, linearNorm, skew, quadraticNorm } = piece;
    const level = this.squares - this.sum ** 2 / count + PRICE;
    const linear = this.timesTime - meanTime * this.sum;
    const line = count > 1 ? level - linear ** 2 / linearNorm + PRICE : Infinity;
    const quadratic = this.timesTimeSquared - meanSquare * this.sum - skew * linear;
    const parabola =
      count > 2 && quadraticNorm > 0 ? line - quadratic ** 2 / quadraticNorm + PRICE : Infinity;
    const least = Math.min(level, line, parabola);
    this.degree = least === level ? 0 : least === line ? 1 : 2;
    return least;
  }
}

/** A piece that starts at `first` and is still growing. */
class OpenPiece {
  readonly x = new AxisSums();
  readonly y = new AxisSums();
  readonly first: number;
  total = 0;
  count = 0;
  meanTime = 0;
  meanSquare = 0;
  linearNorm = 0;
  skew = 0;
  quadraticNorm = 0;
  private readonly origin: Sample;
  private readonly costBefore: number;
  private readonly powers = new Float64Array(4);

  constructor(first: number, origin: Sample, costBefore: number) {
    this.first = first;
    this.origin = origin;
    this.costBefore = costBefore;
  }

  add(sample: Sample, noise: Position): void {
    const { origin, powers } = this;
    const time = sample.time - origin.time;
    for (let power = 0, term = time; power < 4; power++, term *= time) powers[power]! += term;
    this.count++;
    this.meanTime = powers[0]! / this.count;
    this.meanSquare = powers[1]! / this.count;
    this.linearNorm = powers[1]! - this.meanTime * powers[0]!;
    this.skew = (powers[2]! - this.meanTime * powers[1]!) / this.linearNorm;
    this.quadraticNorm = powers[3]! - this.meanSquare * powers[1]! - this.skew ** 2 * this.linearNorm;
    this.x.add((sample.x - origin.x) / noise.x, time);
    this.y.add((sample.y - origin.y) / noise.y, time);
    this.total = this.costBefore + this.x.cost(this) + this.y.cost(this);
  }
}

/** Indices are into `samples`. */
export function partition(samples: readonly Sample[], noise: Position): Piece[] {
  const open: OpenPiece[] = [];
  const bestEndingAt: Piece[] = [];
  let cost = 0;
  samples.forEach((sample, last) => {
    open.push(new OpenPiece(last, sample, cost));
    let [best, worst] = [open.at(-1)!, 0];
    for (const piece of open) piece.add(sample, noise);
    open.forEach((piece, at) => {
      if (piece.total < best.total) best = piece;
      if (piece.count > GRACE && piece.total > open[worst]!.total) worst = at;
    });
    cost = best.total;
    bestEndingAt.push({ first: best.first, last, degree: { x: best.x.degree, y: best.y.degree } });
    if (open.length > OPEN_STARTS) open.splice(worst, 1);
  });
  const pieces: Piece[] = [];
  for (let piece = bestEndingAt.at(-1); piece; piece = bestEndingAt[piece.first - 1]) pieces.push(piece);
  return pieces.reverse();
}
