/**
 * Cuts a path into stretches with no impact inside them. Dynamic programming first finds pieces that are each a
 * polynomial in time: the cuts minimise χ² plus a price for every coefficient. Differences between frames could not
 * do it, because at 240 fps gravity bends the path by less in a frame than the noise does. Pieces that only drag, a
 * lens, a change in the clip's speed or a stray point had parted are then joined again.
 */
import { mean } from "d3";
import { distance, extentOf, fallOf, fitAxis, positionAt, sizeOf, type Arc, type Path } from "./path.ts";
import { accelerationOf, estimate, slopeAt, type Polynomial } from "./polynomial.ts";
import type { Position, Sample } from "./track.ts";

export interface Stretch {
  readonly samples: readonly Sample[];
  readonly isStill: boolean;
}

interface Piece {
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

type Fitted = Stretch & Arc;

/** Radians. An impact turns the path by more than this. */
const SLIGHT_TURN = 0.14;
/** A change of speed by more than this factor, without a turn, is the video's doing. */
const SLIGHT_CHANGE = 1.25;
const MOST_STRAYS = 2;
const FEWEST_FOR_SLOPE = 3;

function velocityOf({ x, y }: Fitted, time: number): Position & { sd: number } {
  const [across, up] = [
    estimate([x], ([fit]) => slopeAt(fit, time)),
    estimate([y], ([fit]) => slopeAt(fit, time)),
  ];
  return { x: across.value, y: up.value, sd: Math.hypot(across.sd, up.sd) };
}

/** Whether the wink falls freely in `after`, and something still held it up in `before`. */
function isLetGo(before: Polynomial, after: Polynomial): boolean {
  const [held, free] = [fallOf(before), fallOf(after)];
  return free.value > 5 * free.sd && held.value + 3 * held.sd < free.value / 3;
}

/** Only so many of a group's last pieces are looked at, which keeps the cost linear. */
const CREEP_PIECES = 12;

/** A hand that lets go slowly creeps and trembles first, in pieces that are each too short to show that they do not fall. */
function endsCreep(group: readonly Fitted[], next: Fitted, path: Path): boolean {
  const crept = group.slice(-CREEP_PIECES).flatMap(({ samples }) => samples);
  return sizeOf(crept) < sizeOf(next.samples) / 20 && isLetGo(fitAxis(crept, "y", 2, path), next.y);
}

/** Whether `after` carries on where `before` left off, with nothing hit between them. */
function continues(before: Fitted, after: Fitted, { near }: Path): boolean {
  const [end, start] = [before.samples.at(-1)!.time, after.samples[0]!.time];
  const time = (end + start) / 2;
  const gap = distance(positionAt(before, time), positionAt(after, time));
  if (before.isStill && after.isStill) return gap < near;
  if (before.isStill || after.isStill) return false;
  if (Math.min(before.samples.length, after.samples.length) < FEWEST_FOR_SLOPE) return false;
  const [from, to] = [velocityOf(before, time), velocityOf(after, time)];
  const noise = 3 * Math.hypot(from.sd, to.sd);
  // The mat is at the bottom of an arc. Around the apex, noise or one bad click can change the sign of the rise.
  const hasComeDown = before.samples.at(-1)!.y < mean(before.samples, (sample) => sample.y)!;
  const isAloft = [before.samples[0]!, after.samples.at(-1)!].every(
    ({ y }) => y < positionAt(before, time).y - near,
  );
  if (from.y < 0 && to.y > 0 && (hasComeDown || (!isAloft && to.y - from.y > noise))) return false;
  // A short last piece of a fall is a wink whose edge has touched the mat. Drag parts an arc more evenly.
  const isTail = from.y < 0 && extentOf(after.samples, "y") < extentOf(before.samples, "y") / 4;
  if (isTail && hasComeDown && start - end < 1.5) return false;
  const [slower, faster] = [Math.hypot(from.x, from.y), Math.hypot(to.x, to.y)].sort((a, b) => a - b) as [
    number,
    number,
  ];
  if (gap > near + faster * (start - end) * 1.5) return false;
  if (distance(from, to) < noise + Math.abs(accelerationOf(before.y))) return !isLetGo(before.y, after.y);
  const turn = Math.abs(Math.atan2(from.x * to.y - from.y * to.x, from.x * to.x + from.y * to.y));
  // A wink that comes down on its edge is slowed without much turn, but only close to the mat.
  const isHighUp = (stretch: Stretch): boolean =>
    extentOf(stretch.samples, "y") > extentOf([...before.samples, ...after.samples], "y") / 4;
  const isLong = Math.min(before.samples.length, after.samples.length) > 2 * FEWEST_FOR_SLOPE;
  return (
    turn < SLIGHT_TURN + noise / faster &&
    (faster < SLIGHT_CHANGE * slower || from.y > 0 || (isLong && isHighUp(before) && isHighUp(after)))
  );
}

/** Strays between joined pieces are in no stretch. */
export function stretchesOf(path: Path): Stretch[] {
  const sound = path.samples.filter((sample) => !sample.flaw);
  const { tolerance } = path;
  const fitted = ({ first, last, degree }: Piece): Fitted => {
    const samples = sound.slice(first, last + 1);
    const hasDrifted = extentOf(samples, "x") > 8 * tolerance.x || extentOf(samples, "y") > 8 * tolerance.y;
    const isStill = degree.x + degree.y === 0 || (!hasDrifted && degree.y < 2);
    return {
      samples,
      isStill,
      x: fitAxis(samples, "x", isStill ? 0 : degree.x, path),
      y: fitAxis(samples, "y", isStill ? 0 : 2, path),
    };
  };
  const pieces = partition(sound, tolerance).map(fitted);
  const groups: Fitted[][] = [];
  for (let at = 0; at < pieces.length; at++) {
    const last = groups.at(-1)?.at(-1);
    const next = last ? nextOnPath(last, pieces, at, path) : -1;
    if (next < 0 || endsCreep(groups.at(-1)!, pieces[next]!, path)) groups.push([pieces[at]!]);
    else groups.at(-1)!.push(pieces[(at = next)]!);
  }
  return groups.map((group) => ({
    samples: group.flatMap((piece) => piece.samples),
    isStill: group[0]!.isStill,
  }));
}

/** The piece at `from`, or one just beyond a few strays, that continues `last`; or -1. */
function nextOnPath(last: Fitted, pieces: readonly Fitted[], from: number, path: Path): number {
  for (
    let at = from, strays = 0;
    at < pieces.length && strays <= MOST_STRAYS;
    strays += pieces[at++]!.samples.length
  ) {
    if (continues(last, pieces[at]!, path)) return at;
  }
  return -1;
}
