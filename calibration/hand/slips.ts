/**
 * One set of simulated shots that serves every hand, by importance sampling.
 *
 * The slips in force, angle and aim are drawn once from a broad mixture. A hand then only changes how much each shot
 * counts: its density at that shot's slips, over the mixture's. So a chance is smooth in the hand, repeats exactly,
 * and costs no further shots however often the fit asks.
 */
import { mean, sum } from "d3";
import { HAND_NAMES, HAND_SPECS, type Constants } from "../../engine/constants.ts";
import { handOf, strayStroke } from "../../engine/hand.ts";
import { seededRandom } from "../../engine/random.ts";
import type { Shot } from "../envelope/shot.ts";
import { evenLuck, playStroke, type Trial } from "../envelope/trial.ts";
import { normalQuantile } from "../inference/distributions.ts";
import type { LogHand } from "./term.ts";

export interface Slips {
  readonly trials: readonly Trial[];
  /** Each shot's share of this hand's shots. They add up to about 1. */
  weights(hand: LogHand): Float64Array;
}

/** `scales` are the hands in the mixture, as multiples of the prior's. */
export function playSlips(constants: Constants, shot: Shot, scales: readonly number[], count: number): Slips {
  const { force, angle, tilt, lean = 0, backspin = false } = shot;
  const steady = { ...handOf(constants), force: 0, angle: 0, aim: 0 };
  const squares = new Float64Array(3 * count);
  const logDensities = new Float64Array(count);
  const trials = Array.from({ length: count }, (_, sample) => {
    const luck = evenLuck("slips", sample);
    const slips = HAND_NAMES.map(() => scales[sample % scales.length]! * normalQuantile(luck.uniform()));
    const squared = slips.map((slip) => slip ** 2);
    squares.set(squared, 3 * sample);
    const radius = sum(squared);
    logDensities[sample] = Math.log(
      count * mean(scales, (scale) => Math.exp(-radius / 2 / scale ** 2) / scale ** 3)!,
    );
    const [ofForce, ofAngle, aim] = HAND_NAMES.map((name, at) => slips[at]! * HAND_SPECS[name].value);
    const slipped = {
      force: force * (1 + ofForce!),
      angle: angle + ofAngle!,
      aim: aim!,
      tilt,
      lean,
      backspin,
      dig: 0,
    };
    // The offset and the lean stray as they always do.
    const stroke = strayStroke(constants, slipped, steady, seededRandom("slips", sample));
    return playStroke({ constants, shot, endingOnly: true }, stroke);
  });
  return {
    trials,
    weights(hand) {
      const [a = 0, b = 0, c = 0] = hand.map((each) => Math.exp(-2 * each) / 2);
      const logScale = sum(hand);
      return logDensities.map((logDensity, at) =>
        Math.exp(
          -a * squares[3 * at]! - b * squares[3 * at + 1]! - c * squares[3 * at + 2]! - logScale - logDensity,
        ),
      );
    },
  };
}
