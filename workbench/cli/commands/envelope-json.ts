/** The keys here are public, and in SI units. */
import type { BestShot } from "../../../calibration/envelope/best-shot.ts";
import type { Chance } from "../../../calibration/envelope/chance.ts";
import type { Curves } from "../../../calibration/envelope/curves.ts";
import { constantSamplerOf } from "../../../calibration/envelope/constant-sampler.ts";
import type { Envelope, Sampling } from "../../../calibration/envelope/envelope.ts";
import type { Reach } from "../../../calibration/envelope/reach.ts";
import type { Shot, Target } from "../../../calibration/envelope/shot.ts";
import type { Spread } from "../../../calibration/envelope/spread.ts";
import { handOrigin } from "../../../calibration/envelope/hand-text.ts";
import { reconstructedOf } from "../../../reports/figures/envelope/descriptions.ts";

export function envelopeJson(envelope: Envelope): object {
  const { question, hand, fit, both } = envelope;
  const kind = question.shot.target?.kind;
  return {
    ...spreadJson(hand, kind),
    shot: shotJson(question.shot),
    fit: {
      ...spreadJson(fit, kind),
      varianceShare: envelope.fitShare,
      fromPrior: constantSamplerOf(question.profile).fromPrior,
    },
    both: spreadJson(both, kind),
    byFeel: question.byFeel,
    ...samplingJson(question, question.shot.tilt),
  };
}

export function bestShotJson({ question, winner, tried, obstacle }: BestShot): object {
  const { kind } = question.target;
  return {
    ...(winner?.confirmed
      ? spreadJson(winner.confirmed, kind)
      : { range: null, rest: null, ...chancesJson(null, null, kind) }),
    shot: winner && shotJson(winner.shot),
    search: { tried, ...chanceJson("chance", winner?.inSearch ?? null) },
    ...samplingJson(question, winner?.shot.tilt ?? null),
    obstacle,
  };
}

export function curvesJson({ question, curves }: Curves): object {
  const { kind, styles, size, samples } = question;
  return {
    curves: styles.map(({ tilt, angle, lean = 0, backspin = false }, index) => ({
      wink: size,
      tilt,
      angle,
      lean,
      backspin,
      points: curves[index]!.map((point) => ({
        distance: point.distance,
        force: point.shot?.force ?? null,
        ...(point.shot ? chancesJson(point.made, point.bouncedOut, kind) : chancesJson(null, null, kind)),
        obstacle: point.shot ? null : point.obstacle,
      })),
    })),
    samples,
    ...samplingJson(question, kind === "pot" ? styles[0]!.tilt : null),
  };
}

export function reachJson({ speed, highest, farthest, farthestPot, bound }: Reach): object {
  return {
    speed,
    highest,
    farthest,
    farthestPot,
    bound: bound.map(({ x, y }) => ({ distance: x, height: y })),
  };
}

function spreadJson(
  { range, rest, made, bouncedOut, samples }: Spread,
  kind: Target["kind"] | undefined,
): object {
  return { range, rest, ...chancesJson(made, bouncedOut, kind), samples };
}

function chancesJson(
  made: Chance | null,
  bouncedOut: Chance | null,
  kind: Target["kind"] | undefined,
): object {
  return {
    ...chanceJson("potChance", kind === "pot" ? made : null),
    ...chanceJson("bounceOutChance", kind === "pot" ? bouncedOut : null),
    ...chanceJson("squopChance", kind === "squop" ? made : null),
  };
}

function chanceJson(key: string, chance: Chance | null): object {
  return {
    [key]: chance && chance.value,
    [`${key}Sd`]: chance && chance.sd,
    [`${key}Interval95`]: chance && chance.interval95,
  };
}

function shotJson({ size, tilt, angle, force, trim, target, lean = 0, backspin = false }: Shot): object {
  return {
    wink: size,
    tilt,
    angle,
    force,
    lean,
    backspin,
    trim: trim ?? null,
    distance: target && target.distance,
  };
}

function samplingJson({ profile, hand, squidger = null, seed }: Sampling, tilt: number | null): object {
  return {
    hand,
    handOrigin: handOrigin(profile, hand),
    squidger,
    seed,
    model: profile.model,
    reconstructed: reconstructedOf(profile, tilt),
  };
}
