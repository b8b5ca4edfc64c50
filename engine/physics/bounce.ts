import { GRAVITY } from "../constants.ts";
import type { Body } from "./body.ts";
import type { Felt, FeltContact } from "./felt.ts";
import type { Resolution } from "./resolution.ts";

/** m/s. After a faster bounce, what is left of the speed is a small difference of large ones, and needs finer steps. */
export const HARD_BOUNCE = 0.5;
/** A bounce is over when what is left of it is below this share of the gentle speed. */
const SPENT = 0.25;
/** No step is cut to less than this share, to end where a point turns round or stops slipping. */
const SHORTEST_CUT = 1 / 16;
/** How many times longer the steps of a slow bounce are. */
const COARSE = 2.5;
const MOST_TURNING_STEPS = 6;
/** A bounce on the edge takes about 3.5·(1 + 1/e)/ω. Felt that is pressed for longer bears a steady load, such as a roll. */
const LONGEST_BOUNCE = 5;
/** At the bottom of a bounce on a power law, the frequency is √(p(p + 1)/2) times the bounce's own: under this. */
const STIFFEST = 4;

/** Chooses the steps of a bounce on the felt: a fixed share of its period, cut short wherever a force jumps. */
export class BounceSteps {
  /** Seconds since a point last moved in fast. */
  elapsed = 0;
  /** Whether slow points may take longer steps. Energy balances at any length, so only their timing suffers. */
  coarse = false;
  /** No `entryStep` is longer. */
  readonly longestEntry: number = 0;
  private turningSteps = 0;
  /** Rad/s, for the speed at which a point last moved in fast. */
  private frequency = 0;
  declare private readonly body: Body;
  declare private readonly felt: Felt;
  declare private readonly resolution: Resolution;

  constructor(body: Body, felt: Felt, resolution: Resolution) {
    this.body = body;
    this.felt = felt;
    this.resolution = resolution;
    this.frequency = felt.frequency;
    this.longestEntry = felt.isLinear ? (COARSE * resolution.phase) / felt.frequency : resolution.step;
  }

  /** `speed` is that of a point that is moving in, with what the felt has stored of it. */
  restart(speed: number): void {
    this.elapsed = this.turningSteps = 0;
    this.frequency = this.frequencyAt(speed);
  }

  hasLastedTooLong(): boolean {
    return this.elapsed >= (LONGEST_BOUNCE * (1 + 1 / this.felt.restitution)) / this.frequency;
  }

  /** For a point that is about to enter the felt. */
  entryStep(point: FeltContact): number {
    const longest = this.felt.isLinear
      ? this.longestEntry
      : Math.min(this.longestEntry, (COARSE * this.resolution.phase) / this.frequencyAt(point.closing));
    const usual = point.closing < HARD_BOUNCE / 2 ? longest : longest / COARSE;
    return Math.min(usual, this.crushStep(point));
  }

  /**
   * For a point in the felt; Infinity if its part in the bounce is over. Steps are cut only for a wink that
   * is `alone`, because the pushes of others cannot be foreseen.
   */
  step(point: FeltContact, faceDown: boolean, alone: boolean): number {
    const { felt, resolution } = this;
    const { closing } = point;
    const spring = felt.speedStoredAt(-point.gap);
    const loading = closing > 1e-3 * felt.restitution * spring;
    const speed = Math.sqrt(closing * closing + (loading ? spring : felt.restitution * spring) ** 2);
    if (speed < SPENT * resolution.gentleSpeed) return Infinity;

    let frequency = felt.frequency * Math.sqrt(felt.stiffening(-point.gap));
    if (!felt.isLinear) {
      // The stiffness here is a poor guide to that a step further on, where it starts from nothing or from infinity.
      const overall = this.frequencyAt(loading ? speed : speed / felt.restitution);
      frequency = Math.max(overall, Math.min(frequency, STIFFEST * overall));
    }
    const fine = ((this.coarse && speed < HARD_BOUNCE ? COARSE : 1) * resolution.phase) / frequency;
    const usual = Math.min(
      loading ? fine : Math.min(fine / felt.restitution, speed / (2 * GRAVITY)),
      this.crushStep(point),
    );
    const step = loading ? this.cutAtTurn(point, usual, speed, frequency, faceDown, alone) : usual;
    if (!alone) return step;
    const slipping = point.timeToStopSlipping(resolution.gentleSpeed / 10) / 2;
    return Math.min(step, Math.max(slipping, SHORTEST_CUT * step));
  }

  /** The force drops where the point turns round, so end a step there. Slowing at a, it stops when v = t·(a + ω²·v·t/4). */
  private cutAtTurn(
    point: FeltContact,
    usual: number,
    speed: number,
    frequency: number,
    faceDown: boolean,
    alone: boolean,
  ): number {
    const { closing } = point;
    // On an edge the point has more of the wink's mass behind it than its share, and is slower to turn.
    const mobility = faceDown ? 1 : point.share * point.nn * this.body.mass;
    const slowing = mobility * this.felt.force(-point.gap) * this.body.inverseMass - GRAVITY;
    const turning =
      (2 * closing) / (slowing + Math.sqrt(slowing ** 2 + mobility * (frequency * closing) ** 2));
    if (turning >= usual && closing > this.resolution.gentleSpeed) this.restart(speed);
    if (turning >= usual || !alone || this.turningSteps++ >= MOST_TURNING_STEPS) return usual;
    return Math.max(turning, SHORTEST_CUT * usual);
  }

  private frequencyAt(speed: number): number {
    return this.felt.frequencyAt(Math.max(speed, this.resolution.gentleSpeed));
  }

  /** Where the felt is crushed, a step crosses only a small share of what is left of it. */
  private crushStep(point: FeltContact): number {
    const left = this.felt.thickness + Math.min(0, point.gap);
    const share = this.resolution.phase / (left < this.felt.thickness / 2 ? 4 : 2);
    return (share * Math.max(left, 1e-6 * this.felt.thickness)) / Math.abs(point.closing);
  }
}
