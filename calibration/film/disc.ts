/**
 * Measures a wink by drawing one over the empty scene and moving it until it matches the frame.
 *
 * A thin cylinder's outline is an ellipse stretched across its width by the rim. It is drawn with a soft edge at
 * several instants of the exposure, moving and turning, and their mean is the share of each pixel that it covers.
 * Light adds before the camera's gamma, so lumas mix as squares. Chroma is compared at its own, halved, resolution.
 */
import { clamp } from "../inference/vectors.ts";
import type { Position } from "../track/track.ts";
import { lengthOf, solverOf, unitVector } from "./curve.ts";
import { contrastOf, type Colour } from "./image.ts";
import { Moments, type Ellipse } from "./ellipse.ts";
import type { Patch } from "./reel.ts";

/** What stays much the same through a flight. Lengths are in a reel's samples. */
export interface Look {
  readonly colour: Colour;
  readonly halfLength: number;
  /** As a share of the interval between frames. */
  readonly exposure: number;
  /** Half the width of an edge, as the lens and the codec leave it. */
  readonly softness: number;
}

/** Each for one frame interval. */
export interface Movement {
  readonly velocity: Position;
  readonly turn: number;
}

export interface Disc extends Ellipse, Look {
  /** Of the centre. */
  readonly sd: number;
  /** The share of the difference from the empty scene, near the wink, that the drawing accounts for. */
  readonly explained: number;
  /** Its root mean square difference from the empty scene, over the noise. */
  readonly clarity: number;
}

/** What may vary: everything, to learn the look; or, for a wink that the squidger partly hides, not even the length. */
export type Freedom = "look" | "pose" | "place";

/** The unknowns of one frame: seven of the shape, and three of the colour. */
const X = 0;
const Y = 1;
const ANGLE = 2;
const LENGTH = 3;
const WIDTH = 4;
const EXPOSURE = 5;
const SOFTNESS = 6;
const LUMA = 7;
const BLUE = 8;
const RED = 9;
const SHAPE = 7;
const SIZE = 10;
/** The thinnest rim, as a share of the diameter. A thicker one is drawn as a slightly wider ellipse. */
const RIM = 0.06;
const THINNEST = 0.25;
const MOST_INSTANTS = 9;
const MOST_STEPS = 10;

export function fitDisc(
  patch: Patch,
  guess: Ellipse,
  look: Look,
  movement: Movement,
  freedom: Freedom,
): Disc | null {
  const rim = RIM * look.halfLength;
  const { colour, halfLength, exposure, softness } = look;
  const width = Math.max(THINNEST, guess.halfWidth - rim);
  const start = [guess.x, guess.y, guess.angle, halfLength, width, exposure, softness, ...colour];
  const isFree = freedom === "look";
  const lengthSd = { look: 0.3, pose: 0.1, place: 0.01 }[freedom] * halfLength;
  const [lumaSd, chromaSd] = isFree ? [60, 30] : [0.15 * colour[0] + 3, 4];
  const sds = [halfLength, halfLength, 1, lengthSd, halfLength];
  sds.push(isFree ? 0.5 : 1e-4, isFree ? 0.5 : 1e-4, lumaSd, chromaSd, chromaSd);
  const now = [...start];
  for (let step = 1; ; step++) {
    const { matrix, gradient, misfit, difference, count } = compare(patch, now, rim, movement);
    if (count < 12) return null;
    // Neighbouring samples err together, so that about one in four counts.
    const variance = (4 * misfit) / count + 1;
    sds.forEach((sd, at) => {
      matrix[at * SIZE + at]! += variance / sd ** 2;
      gradient[at]! += (variance * (start[at]! - now[at]!)) / sd ** 2;
    });
    const solve = solverOf(matrix, SIZE);
    const move = solve(gradient);
    const reach = Math.max(
      ...[X, Y, LENGTH, WIDTH].map((at) => Math.abs(move[at]!)),
      Math.abs(move[ANGLE]!) * halfLength,
    );
    if (!Number.isFinite(reach)) return null;
    const share = Math.min(1, (1 + 0.06 * halfLength) / reach);
    move.forEach((change, at) => (now[at]! += share * change));
    now[LENGTH] = clamp(now[LENGTH]!, 0.4 * halfLength, 1.8 * halfLength);
    now[WIDTH] = clamp(now[WIDTH]!, THINNEST, now[LENGTH]);
    now[EXPOSURE] = clamp(now[EXPOSURE]!, 0.02, 1);
    now[SOFTNESS] = clamp(now[SOFTNESS]!, 0.9, 4);
    now[LUMA] = clamp(now[LUMA]!, 5, 270);
    const explained = 1 - misfit / difference;
    const isHopeless = step >= MOST_STEPS / 2 && explained < 0.2;
    if (reach > 0.08 && step < MOST_STEPS && !isHopeless) continue;
    return {
      x: now[X]!,
      y: now[Y]!,
      angle: now[ANGLE]!,
      halfLength: now[LENGTH],
      halfWidth: now[WIDTH] + rim,
      exposure: now[EXPOSURE],
      softness: now[SOFTNESS],
      colour: [now[LUMA], now[BLUE]!, now[RED]!],
      sd: Math.sqrt((variance * (solve(unitVector(SIZE, X))[X]! + solve(unitVector(SIZE, Y))[Y]!)) / 2),
      explained,
      clarity: Math.sqrt(difference / count) / patch.noise,
    };
  }
}

/** The drawing at several instants, which gives a point's cover and how each parameter of the shape changes it. */
class Drawing {
  readonly slopes = new Float64Array(SHAPE);
  /** Samples by which the blur and the soft edge reach past the outline. */
  readonly spread: number;
  private readonly instants: Float64Array;
  private readonly length: number;
  private readonly width: number;
  private readonly softness: number;
  private readonly rim: number;
  private readonly movement: Movement;

  constructor(disc: readonly number[], rim: number, movement: Movement) {
    this.length = disc[LENGTH]!;
    this.width = disc[WIDTH]!;
    this.softness = disc[SOFTNESS]!;
    this.rim = rim;
    this.movement = movement;
    const { velocity, turn } = movement;
    const smear = disc[EXPOSURE]! * (lengthOf(velocity) + Math.abs(turn) * this.length);
    const count = smear < 0.05 ? 1 : clamp(Math.ceil(smear / (1.3 * this.softness)), 2, MOST_INSTANTS);
    this.spread = smear / 2 + this.softness;
    this.instants = new Float64Array(5 * count);
    for (let instant = 0; instant < count; instant++) {
      const share = (instant + 0.5) / count - 0.5;
      const time = share * disc[EXPOSURE]!;
      const angle = disc[ANGLE]! + turn * time;
      const [x, y] = [disc[X]! + velocity.x * time, disc[Y]! + velocity.y * time];
      this.instants.set([x, y, Math.cos(angle), Math.sin(angle), share], 5 * instant);
    }
  }

  coverAt(x: number, y: number): number {
    const { instants, slopes, length, width, softness, rim } = this;
    const { velocity, turn } = this.movement;
    const each = 5 / instants.length;
    let cover = 0;
    for (let at = 0; at < SHAPE; at++) slopes[at] = 0;
    for (let at = 0; at < instants.length; at += 5) {
      const cosine = instants[at + 2]!;
      const sine = instants[at + 3]!;
      const along = (x - instants[at]!) * cosine + (y - instants[at + 1]!) * sine;
      const across = (y - instants[at + 1]!) * cosine - (x - instants[at]!) * sine;
      const pastEnd = Math.abs(along) - length;
      const pastRim = Math.abs(across) - rim;
      if (pastEnd >= softness || pastRim - width >= softness) continue;
      // The distance outside the nearer of the end and the side, and the outward normal there.
      const u = along / length;
      const v = Math.max(pastRim, 0) / width;
      const radius = Math.sqrt(u * u + v * v);
      const steepness = Math.sqrt((u * u) / (length * length) + (v * v) / (width * width)) + 1e-9;
      const half = width * Math.sqrt(Math.max(0, 1 - u * u));
      let outside = (radius * (radius - 1)) / steepness;
      let normalAlong = u / length / steepness;
      let normalAcross = v / width / steepness;
      if (radius < 1 && pastRim - half > outside) {
        outside = pastRim - half;
        normalAlong = 0;
        normalAcross = 1;
      } else if (radius < 1e-6) outside = pastRim - half;
      if (pastEnd > outside) {
        outside = pastEnd;
        normalAlong = Math.sign(along);
        normalAcross = 0;
      }
      if (outside >= softness) continue;
      if (outside <= -softness) {
        cover += each;
        continue;
      }
      // A smooth step at this edge, less one at the far edge where the wink is thinner than the softness.
      const near = outside / softness;
      const far = Math.min(1, (outside + 2 * (half + rim)) / softness);
      cover += each * 0.25 * (far * (3 - far * far) - near * (3 - near * near));
      const nearSlope = (each * 0.75 * (1 - near * near)) / softness;
      const farSlope = (each * 0.75 * (1 - far * far)) / softness;
      const slope = nearSlope - farSlope;
      const signedAcross = across < 0 ? -normalAcross : normalAcross;
      const byX = slope * (normalAlong * cosine - signedAcross * sine);
      const byY = slope * (normalAlong * sine + signedAcross * cosine);
      const byAngle = slope * (signedAcross * along - normalAlong * across);
      slopes[X]! += byX;
      slopes[Y]! += byY;
      slopes[ANGLE]! += byAngle;
      slopes[LENGTH]! += slope * Math.abs(normalAlong) * Math.min(1, Math.abs(u));
      slopes[WIDTH]! += ((nearSlope + farSlope) * normalAcross * Math.max(half, 0.2 * width)) / width;
      slopes[EXPOSURE]! += instants[at + 4]! * (byX * velocity.x + byY * velocity.y + byAngle * turn);
      slopes[SOFTNESS]! += nearSlope * near - farSlope * far;
    }
    return cover;
  }
}

/** The normal equations of the samples near the wink. Those far from the drawing, such as a shadow's, count for less. */
class Comparison {
  readonly matrix = new Float64Array(SIZE * SIZE);
  readonly gradient = new Float64Array(SIZE);
  misfit = 0;
  difference = 0;
  count = 0;

  /** `byCover` and `byColour` say how the drawn sample changes with its cover and with the wink's own channel. */
  add(
    miss: number,
    weight: number,
    slopes: Float64Array,
    byCover: number,
    channel: number,
    byColour: number,
  ): void {
    const { matrix, gradient } = this;
    if (slopes[SOFTNESS] !== 0) {
      for (let row = 0; row < SHAPE; row++) {
        const slope = weight * byCover * slopes[row]!;
        const scaled = slope * byCover;
        for (let column = 0; column <= row; column++)
          matrix[row * SIZE + column]! += scaled * slopes[column]!;
        matrix[channel * SIZE + row]! += slope * byColour;
        gradient[row]! += slope * miss;
      }
    }
    matrix[channel * SIZE + channel]! += weight * byColour * byColour;
    gradient[channel]! += weight * byColour * miss;
  }
}

function compare(patch: Patch, disc: readonly number[], rim: number, movement: Movement): Comparison {
  const drawing = new Drawing(disc, rim, movement);
  const sums = new Comparison();
  const { seen, behind, width, height, left, top } = patch;
  const [cosine, sine] = [Math.cos(disc[ANGLE]!), Math.sin(disc[ANGLE]!)];
  const [reachAlong, reachAcross] = [
    disc[LENGTH]! + drawing.spread + 1.5,
    disc[WIDTH]! + rim + drawing.spread + 1.5,
  ];
  const luma = disc[LUMA]!;
  const meanSlopes = new Float64Array(SHAPE);
  for (let row = 0; row < height; row += 2) {
    for (let column = 0; column < width; column += 2) {
      const x = left + column + 1 - disc[X]!;
      const y = top + row + 1 - disc[Y]!;
      if (Math.abs(y * cosine - x * sine) > reachAcross || Math.abs(x * cosine + y * sine) > reachAlong)
        continue;
      const block = (row * width) / 4 + column / 2;
      const toBlue = disc[BLUE]! - behind[1][block]!;
      const toRed = disc[RED]! - behind[2][block]!;
      const toLuma = luma - behind[0][row * width + column]!;
      const tolerance =
        0.06 * (toLuma * toLuma + toBlue * toBlue + toRed * toRed) + 9 * patch.noise * patch.noise;
      let meanMix = 0;
      for (let at = 0; at < SHAPE; at++) meanSlopes[at] = 0;
      for (let corner = 0; corner < 4; corner++) {
        const at = (row + (corner >> 1)) * width + column + (corner & 1);
        const back = behind[0][at]!;
        const cover = drawing.coverAt(left + column + (corner & 1) + 0.5, top + row + (corner >> 1) + 0.5);
        const drawn =
          cover === 0 ? back : Math.sqrt(back * back + cover * (luma * luma - back * back)) + 1e-6;
        const miss = seen[0][at]! - drawn;
        sums.misfit += miss * miss;
        sums.difference += (seen[0][at]! - back) * (seen[0][at]! - back);
        if (cover === 0) continue;
        // The share of the way from the scene's level to the wink's, which chroma follows too.
        const mixByCover = (luma + back) / (2 * drawn);
        meanMix += (0.25 * cover * (luma + back)) / (drawn + back);
        for (let shape = 0; shape < SHAPE; shape++)
          meanSlopes[shape]! += 0.25 * mixByCover * drawing.slopes[shape]!;
        const weight = 1 / (1 + (miss * miss) / tolerance);
        sums.add(miss, weight, drawing.slopes, mixByCover * (luma - back), LUMA, (cover * luma) / drawn);
      }
      for (let channel = 1; channel <= 2; channel++) {
        const change = seen[channel]![block]! - behind[channel]![block]!;
        const contrast = channel === 1 ? toBlue : toRed;
        const miss = change - meanMix * contrast;
        sums.misfit += CHROMA_WEIGHT * miss * miss;
        sums.difference += CHROMA_WEIGHT * change * change;
        if (meanMix === 0) continue;
        sums.add(
          miss,
          CHROMA_WEIGHT / (1 + (miss * miss) / tolerance),
          meanSlopes,
          contrast,
          LUMA + channel,
          meanMix,
        );
      }
      sums.count += 6;
    }
  }
  return sums;
}

/** A chroma sample stands for four pixels, and neither shading nor shadows disturb it much. */
const CHROMA_WEIGHT = 3;

/** Calls `visit` with the place and the colours of each sample within `reach` of a point. */
function eachSample(
  { seen, behind, left, top, width, height }: Patch,
  centre: Position,
  reach: number,
  visit: (x: number, y: number, colour: Colour, back: Colour) => void,
): void {
  const [colour, back]: [[number, number, number], [number, number, number]] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const x = left + column + 0.5;
      const y = top + row + 0.5;
      if ((x - centre.x) * (x - centre.x) + (y - centre.y) * (y - centre.y) > reach * reach) continue;
      const block = (row >> 1) * (width >> 1) + (column >> 1);
      colour[0] = seen[0][row * width + column]!;
      colour[1] = seen[1][block]!;
      colour[2] = seen[2][block]!;
      back[0] = behind[0][row * width + column]!;
      back[1] = behind[1][block]!;
      back[2] = behind[2][block]!;
      visit(x, y, colour, back);
    }
  }
}

/** The outline and mean colour of whatever stands out most near a point. */
export function boldestNear(
  patch: Patch,
  centre: Position,
  reach: number,
): (Ellipse & { colour: Colour; contrast: number }) | null {
  const contrastIn = (colour: Colour, back: Colour): number =>
    contrastOf(colour[0], colour[1], colour[2], back[0], back[1], back[2]);
  let contrast = 0;
  eachSample(
    patch,
    centre,
    reach,
    (_x, _y, colour, back) => (contrast = Math.max(contrast, contrastIn(colour, back))),
  );
  if (contrast < 5 * patch.noise) return null;
  const moments = new Moments();
  const sums = [0, 0, 0];
  eachSample(patch, centre, reach, (x, y, colour, back) => {
    const weight = Math.min(1, (3 * contrastIn(colour, back)) / contrast - 1);
    if (weight <= 0) return;
    moments.add(x, y, weight);
    for (let channel = 0; channel < 3; channel++) sums[channel]! += weight * colour[channel]!;
  });
  const { weight } = moments;
  return {
    ...moments.ellipse(),
    colour: [sums[0]! / weight, sums[1]! / weight, sums[2]! / weight],
    contrast,
  };
}

/** The moments of the samples near a point that have changed towards a colour. Their weight is an area. */
export function momentsOfColour(patch: Patch, centre: Position, reach: number, target: Colour): Moments {
  const moments = new Moments();
  const floor = 30 * patch.noise ** 2;
  eachSample(patch, centre, reach, (x, y, colour, back) => {
    let towards = 0;
    let whole = floor;
    let changed = 0;
    for (let channel = 0; channel < 3; channel++) {
      const weight = channel === 0 ? 1 : 2 * CHROMA_WEIGHT;
      const change = colour[channel]! - back[channel]!;
      const contrast = target[channel]! - back[channel]!;
      towards += weight * change * contrast;
      whole += weight * contrast * contrast;
      changed += weight * change * change;
    }
    const isAlike = towards * towards > 0.7 * changed * (whole - floor);
    if (isAlike && towards > 0.25 * whole) moments.add(x, y, Math.min(1, towards / whole));
  });
  return moments;
}
