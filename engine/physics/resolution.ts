/** Metres. Surfaces this close are touching: they can strike, and they wake and sleep together. */
export const TOUCH = 20e-6;
/** Metres. Points of hard contact are tracked from this far apart. */
export const NEAR = 0.6e-3;
/** m/s. How fast an overlap is pushed apart: enough to lift a wink by half a micrometre. */
export const RECOVERY_SPEED = 0.003;

/** How finely motion is resolved. Every shot, on the board or in a benchmark, is played at refinement 1. */
export interface Resolution {
  /** Seconds: the longest step in sustained contact. */
  readonly step: number;
  /** Seconds: the same in a deep pile, or for a wink that wobbles on the felt. */
  readonly shortStep: number;
  /** Seconds: the same against the pot alone, where there is no other wink to pass a load on to. */
  readonly potStep: number;
  /** Seconds: the longest step against air. */
  readonly airStep: number;
  /** Radians of the felt's own oscillation in one step of a bounce. */
  readonly phase: number;
  /** Radians that a wink may tilt in one step while it touches the felt. */
  readonly turn: number;
  /** m/s by which turning may change the rim's velocity in one step of a bounce. */
  readonly swerve: number;
  /** The share of its speed that a wink may lose in one step, as it slides and spins flat. */
  readonly slowing: number;
  /** Metres that touching surfaces may pass each other in one step. */
  readonly stride: number;
  /** Metres that two bodies may move before their contact points are found afresh. */
  readonly staleTravel: number;
  /** Metres by which a step may overshoot a touch. */
  readonly slack: number;
  /** m/s. A slower touch does not bounce: it would rise by less than 0.1 mm. */
  readonly gentleSpeed: number;
  /** m/s. Contact impulses are iterated until they change no velocity by more. */
  readonly tolerance: number;
}

/** A refinement of 10 takes steps ten times finer, which is how convergence is checked. */
export function resolutionAt(refinement: number): Resolution {
  return {
    step: 3e-3 / refinement,
    shortStep: 2e-3 / refinement,
    potStep: 4e-3 / refinement,
    airStep: 5e-3 / refinement,
    phase: 0.35 / refinement,
    turn: 0.1 / refinement,
    swerve: 0.012 / refinement,
    slowing: 0.25 / refinement,
    stride: 0.6e-3 / refinement,
    staleTravel: 0.2e-3 / refinement,
    slack: 10e-6 / refinement,
    gentleSpeed: 0.06 / Math.sqrt(refinement),
    tolerance: 2e-4 / refinement,
  };
}

/** When something that closes at `speed`, and gains `acceleration`, has covered `gap`. */
export function timeToCover(gap: number, speed: number, acceleration: number): number {
  const arrival = Math.sqrt(speed * speed + 2 * acceleration * gap);
  return speed > 0 ? (2 * gap) / (speed + arrival) : (arrival - speed) / acceleration;
}
