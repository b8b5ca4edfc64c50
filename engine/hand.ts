import type { Constants } from "./constants.ts";
import { offsetScatterAt } from "./laws/launch.ts";
import type { Random } from "./random.ts";
import type { Stroke } from "./scene.ts";
import { DEGREE } from "./units.ts";

/** How far a player's strokes stray from what was meant, as standard deviations. */
export interface Hand {
  /** A share of the force. */
  readonly force: number;
  readonly angle: number;
  readonly aim: number;
}

/** Reconstructed: no one's hand was measured. */
export const DEFAULT_HAND: Hand = { force: 0.04, angle: 1.5 * DEGREE, aim: 1.5 * DEGREE };

/**
 * The stroke that a hand makes of an intended one. The board, the opponent and the envelopes all use it.
 * The offset strays by the profile's fitted scatter. A `null` hand is a machine: nothing strays.
 */
export function strayStroke(constants: Constants, meant: Stroke, hand: Hand | null, random: Random): Stroke {
  if (hand === null) return meant;
  return {
    ...meant,
    force: Math.max(0, meant.force * random.normal(1, hand.force)),
    angle: Math.min(Math.PI / 2, Math.max(0, random.normal(meant.angle, hand.angle))),
    aim: random.normal(meant.aim, hand.aim),
    offsetError: random.normal(0, offsetScatterAt(constants, meant.tilt)),
  };
}
