import { PRIOR_CONSTANTS, type Constants, type HandName } from "./constants.ts";
import { offsetScatterAt } from "./laws/launch.ts";
import type { Random } from "./random.ts";
import { MOST_LEAN, type Stroke } from "./scene.ts";
import { DEGREE } from "./units.ts";

/** How far a player's strokes stray from what was meant, as standard deviations. */
export interface Hand {
  /** A share of the force. */
  readonly force: number;
  readonly angle: number;
  readonly aim: number;
  /** A hand without it holds the lean that was meant. */
  readonly lean?: number;
}

/** Reconstructed: no kind of row measures it. */
const LEAN_SCATTER = 2 * DEGREE;

export function handOf(constants: Pick<Constants, HandName>): Required<Hand> {
  return {
    force: constants.forceScatter,
    angle: constants.angleScatter,
    aim: constants.aimScatter,
    lean: LEAN_SCATTER,
  };
}

/** The priors' hand, which is no one's: a player's is `handOf` their profile's constants. */
export const DEFAULT_HAND = handOf(PRIOR_CONSTANTS);

/**
 * The stroke that a hand makes of an intended one. The board, the opponent and the envelopes all use it.
 * The offset strays by the profile's fitted scatter. A `null` hand is a machine: nothing strays.
 */
export function strayStroke(constants: Constants, meant: Stroke, hand: Hand | null, random: Random): Stroke {
  if (hand === null) return meant;
  const strayed = {
    ...meant,
    force: Math.max(0, meant.force * random.normal(1, hand.force)),
    angle: Math.min(Math.PI / 2, Math.max(0, random.normal(meant.angle, hand.angle))),
    aim: random.normal(meant.aim, hand.aim),
    offsetError: random.normal(0, offsetScatterAt(constants, meant.tilt)),
  };
  if (!hand.lean) return strayed;
  // Drawn last, so that a seed gives the same slips in the rest whether or not the hand leans.
  const lean = random.normal(meant.lean ?? 0, hand.lean);
  return { ...strayed, lean: Math.max(-MOST_LEAN, Math.min(MOST_LEAN, lean)) };
}
