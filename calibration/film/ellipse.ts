/** A disc's outline: from a matrix or from moments, and how it turns. */
import type { Position } from "../track/track.ts";

export interface Ellipse extends Position {
  readonly halfLength: number;
  readonly halfWidth: number;
  /** Radians from the x axis towards the y axis. */
  readonly angle: number;
}

/** The ellipse about (x, y) whose squared half-axes are the eigenvalues of [xx xy; xy yy]. */
export function ellipseOf(x: number, y: number, xx: number, xy: number, yy: number): Ellipse {
  const mean = (xx + yy) / 2;
  const spread = Math.sqrt(((xx - yy) / 2) ** 2 + xy ** 2);
  return {
    x,
    y,
    halfLength: Math.sqrt(Math.max(0, mean + spread)),
    halfWidth: Math.sqrt(Math.max(0, mean - spread)),
    angle: Math.atan2(2 * xy, xx - yy) / 2,
  };
}

export class Moments {
  weight = 0;
  private x = 0;
  private y = 0;
  private xx = 0;
  private xy = 0;
  private yy = 0;

  add(x: number, y: number, weight: number): void {
    this.weight += weight;
    this.x += weight * x;
    this.y += weight * y;
    this.xx += weight * x * x;
    this.xy += weight * x * y;
    this.yy += weight * y * y;
  }

  /** The uniform ellipse with these moments, whose half-axes are twice the sds. */
  ellipse(): Ellipse {
    const { weight } = this;
    const [x, y] = [this.x / weight, this.y / weight];
    const [xx, xy, yy] = [this.xx / weight - x * x, this.xy / weight - x * y, this.yy / weight - y * y];
    return ellipseOf(x, y, 4 * xx, 4 * xy, 4 * yy);
  }
}

/** An ellipse looks the same after half a turn, so its angles are compared in (−π/2, π/2]. */
export function withinQuarterTurn(angle: number): number {
  return angle - Math.PI * Math.round(angle / Math.PI);
}

/**
 * The steady turning that best matches the angles of some outlines: the peak of their periodogram, within a quarter
 * turn each way for every tick. Rates that differ from it by half a turn a tick match as well.
 */
export function steadyTurning(
  outlines: readonly { tick: number; angle: number; halfLength: number; halfWidth: number }[],
): { rate: number; angleAt: (tick: number) => number } {
  const start = outlines[0]!.tick;
  const step = 0.1 / (outlines.at(-1)!.tick - start + 1);
  let best = { rate: 0, power: -1, phase: 0 };
  const consider = (rate: number): void => {
    let cosine = 0;
    let sine = 0;
    for (const { tick, angle, halfLength, halfWidth } of outlines) {
      const phase = 2 * (angle - rate * (tick - start));
      cosine += (1 - halfWidth / halfLength) * Math.cos(phase);
      sine += (1 - halfWidth / halfLength) * Math.sin(phase);
    }
    const power = cosine ** 2 + sine ** 2;
    if (power > best.power) best = { rate, power, phase: Math.atan2(sine, cosine) / 2 };
  };
  for (let rate = -Math.PI / 2; rate < Math.PI / 2; rate += 8 * step) consider(rate);
  const coarse = best.rate;
  for (let offset = -7; offset <= 7; offset++) consider(coarse + offset * step);
  const { rate, phase } = best;
  return { rate, angleAt: (tick) => phase + rate * (tick - start) };
}
