import { GRAVITY, type Constants } from "../constants.ts";
import type { Hand } from "../hand.ts";
import { forceFor } from "../laws/felt.ts";
import { FLAT } from "../pose.ts";
import { potOf } from "../pot.ts";
import type { ShotEffect } from "../rules/effect.ts";
import { polar } from "../rules/placing.ts";
import {
  distance,
  isSquopped,
  pieceOf,
  radiusOf,
  winksBelow,
  type Piece,
  type Table,
} from "../rules/table.ts";
import type { Stroke } from "../scene.ts";
import type { Point } from "../shadow.ts";
import { solveLanding, solvePot } from "../solver.ts";
import { winkOf } from "../wink.ts";
import { placingError, potChance, squopChance } from "./chances.ts";
import { flightToStopAt } from "./touch.ts";
import { DEGREE } from "../units.ts";

export type Plan = "pot" | "bring in" | "approach" | "guard" | "squop" | "free" | "boondock" | "send away";

/**
 * A shot worth thinking about: the stroke, what it is meant to do, and rough odds that it will.
 * Ways of playing the same shot share one `hopedFor`, and the usual way is listed first.
 */
export interface Candidate {
  readonly plan: Plan;
  readonly wink: number;
  readonly stroke: Stroke;
  readonly hopedFor: ShotEffect["moved"];
  readonly chance: number;
  /** A typical miss. Without one, a miss is taken to move nothing. */
  readonly feared?: ShotEffect["moved"];
}

export interface Situation {
  readonly constants: Constants;
  readonly table: Table;
  readonly hand: Hand;
  /** How many targets, and how many places to go, to list for each wink. */
  readonly breadth: number;
  readonly isFriendly: (piece: Piece) => boolean;
}

const POT_CENTRE = { x: 0, y: 0 };

/** Metres from the pot's centre: near enough to pot from, and outside the 1890 game's ring. */
const POTTING_DISTANCE = 0.085;
/** Metres. No squop or knock-off is tried from further away, and beyond half of this only on the nearest wink. */
const ATTACK_RANGE = 0.25;
/** Metres that a boondocked wink is sent. */
const BOONDOCK_RANGE = 0.45;

/** A low shot slides, and stops more surely than one that tumbles; a higher one clears what is in the way. */
const PLACING_ANGLES = [15 * DEGREE, 35 * DEGREE];
const PLACING_CHANCE = 0.5;

/** Shares of the way from the least angle that comes down into the mouth to the vertical. */
const POT_STEEPNESS = [0.55, 0.7];
/** Nearer than this many radii of the pot, only the steeper shot is sure to clear the rim. */
const CLOSE_TO_POT = 2;
/** A missed pot tumbles on past the rim by about this share of the distance. */
const POT_OVERSHOOT = 0.6;

export function potShots({ constants, table, hand }: Situation, piece: Piece): Candidate[] {
  const range = distance(piece.position);
  const pot = potOf(constants);
  const least = Math.atan2(2 * pot.height, range);
  const hopedFor = [restingAt(piece, POT_CENTRE, pot.wall + constants.winkThickness / 2)];
  const feared = [
    restingAt(
      piece,
      beyond(piece, POT_CENTRE, pot.topRadius + POT_OVERSHOOT * range),
      constants.winkThickness / 2,
    ),
  ];
  const steepnesses = range < CLOSE_TO_POT * pot.topRadius ? POT_STEEPNESS.toReversed() : POT_STEEPNESS;
  return steepnesses.flatMap((steepness) => {
    const style = { size: piece.size, tilt: 1, angle: least + steepness * (Math.PI / 2 - least) };
    const solution = solvePot(constants, style, range, piece.position.z - constants.winkThickness / 2);
    if (!solution.solved) return [];
    const stroke = strokeOf(piece, POT_CENTRE, solution.force, style);
    const chance = potChance(table, piece, hand);
    return [{ plan: "pot", wink: piece.id, stroke, hopedFor, feared, chance }];
  });
}

/** To within potting distance: on the near side of the pot, or to either hand of it. */
export function approaches(situation: Situation, piece: Piece, plan: Plan): Candidate[] {
  const bearing = Math.atan2(piece.position.y, piece.position.x);
  // The turn that leads towards the middle line of the mat comes first.
  const inward = -0.9 * (Math.sign(piece.position.x * piece.position.y) || 1);
  const spots = [0, inward, -inward]
    .slice(0, situation.breadth)
    .map((turn) => polar(POTTING_DISTANCE, bearing + turn));
  return spots.flatMap((spot) => placing(situation, piece, spot, plan));
}

/** Metres between centres: an easy squop away, with room to stop short. */
const BESIDE = 0.035;

/** To just short of another wink: to guard the pile that it tops, or to threaten it. */
export function drawUpTo(situation: Situation, piece: Piece, other: Piece, plan: Plan): Candidate[] {
  const { x, y } = other.position;
  if (distance(piece.position, other.position) < 1.5 * BESIDE) return [];
  const spot = polar(BESIDE, Math.atan2(piece.position.y - y, piece.position.x - x), other.position);
  return placing(situation, piece, spot, plan);
}

/** Shots that leave the wink lying at `spot`. */
export function placing({ constants, hand }: Situation, piece: Piece, spot: Point, plan: Plan): Candidate[] {
  const range = distance(piece.position, spot);
  const flat = constants.winkThickness / 2;
  const hopedFor = [restingAt(piece, spot, flat)];
  const error = placingError(range, hand);
  // A miss by less than a large wink's width is as good as a hit, and need not be judged separately.
  const feared =
    error < constants.largeDiameter ? hopedFor : [restingAt(piece, beyond(piece, spot, -error), flat)];
  return PLACING_ANGLES.flatMap((angle) => {
    const style = { size: piece.size, tilt: 0, angle };
    const solution = solveLanding(constants, style, flightToStopAt(constants, style, range));
    if (!solution.solved) return [];
    const stroke = strokeOf(piece, spot, solution.force, style);
    return [{ plan, wink: piece.id, stroke, hopedFor, feared, chance: PLACING_CHANCE }];
  });
}

/** Angles, and how far short of the target's centre to land, as a share of the distance. */
const SQUOP_STYLES = [
  { angle: 60 * DEGREE, short: 0.15 },
  { angle: 72 * DEGREE, short: 0.05 },
];
/** Metres. A missed squop slides on about this far, and lies where its target can squop it. */
const OVERSHOOT = 0.035;

export function squops(situation: Situation, piece: Piece): Candidate[] {
  const { constants, table, hand } = situation;
  return targetsOf(situation, piece).flatMap((target) => {
    const hopedFor = [restingAt(piece, target.position, target.position.z + constants.winkThickness)];
    const feared = [restingAt(piece, beyond(piece, target.position, OVERSHOOT), constants.winkThickness / 2)];
    const chance = squopChance(table, piece, target, hand);
    return SQUOP_STYLES.flatMap(({ angle, short }) => {
      const style = { size: piece.size, tilt: 0, angle };
      const range = (1 - short) * distance(piece.position, target.position);
      const solution = solveLanding(constants, style, range, hopedFor[0]!.position.z - piece.position.z);
      if (!solution.solved) return [];
      const stroke = strokeOf(piece, target.position, solution.force, style);
      return [{ plan: "squop", wink: piece.id, stroke, hopedFor, feared, chance }];
    });
  });
}

const KNOCK_OFF_ANGLE = 12 * DEGREE;
/** A knock-off needs the same accuracy as a squop, and some luck besides. */
const KNOCK_OFF_LUCK = 0.6;

/** Low, hard shots at an opposing wink that covers a friendly one. */
export function knockOffs(situation: Situation, piece: Piece): Candidate[] {
  const { constants, table, hand, isFriendly } = situation;
  const guards = targetsOf(situation, piece).filter(({ id }) =>
    winksBelow(table, id).some((lower) => isFriendly(pieceOf(table, lower))),
  );
  return guards.flatMap((guard) => {
    const style = { size: piece.size, tilt: 0, angle: KNOCK_OFF_ANGLE };
    const solution = solveLanding(constants, style, distance(piece.position, guard.position));
    if (!solution.solved) return [];
    const stroke = strokeOf(piece, guard.position, solution.force, style);
    const carriedOn = (moved: Piece, radii: number): ShotEffect["moved"][number] =>
      restingAt(
        moved,
        beyond(piece, guard.position, radii * radiusOf(table, guard)),
        constants.winkThickness / 2,
      );
    const chance = KNOCK_OFF_LUCK * squopChance(table, piece, guard, hand);
    return [
      { plan: "free", wink: piece.id, stroke, hopedFor: [carriedOn(piece, 3), carriedOn(guard, 6)], chance },
    ];
  });
}

const BOONDOCK_DIGS = [0.85, 0.95];
const BOONDOCK_ANGLE = 45 * DEGREE;
const BOONDOCK_CHANCE = 0.6;

/** Sends the opposing wink beneath towards an end of the mat, while the top wink stays. */
export function boondocks({ constants, table, isFriendly }: Situation, piece: Piece): Candidate[] {
  const victim = winksBelow(table, piece.id)
    .map((id) => pieceOf(table, id))
    .find((lower) => !isFriendly(lower));
  if (victim === undefined) return [];
  const outward = Math.sign(victim.position.x) || 1;
  const far = {
    x: outward * Math.min(Math.abs(victim.position.x) + BOONDOCK_RANGE, 0.4 * constants.matLength),
    y: victim.position.y,
  };
  const hopedFor = [
    restingAt(victim, far, constants.winkThickness / 2),
    restingAt(piece, piece.position, constants.winkThickness / 2),
  ];
  // The lower wink skims away low, and slides to a stop in v²/(2μg).
  const speed = Math.sqrt(2 * constants.matFriction * GRAVITY * distance(victim.position, far));
  const [top, lower] = [winkOf(constants, piece.size), winkOf(constants, victim.size)];
  return BOONDOCK_DIGS.map((dig) => {
    const force = forceFor(constants, top, speed * Math.sqrt(lower.mass / (dig * top.mass)));
    const stroke = { ...strokeOf(victim, far, force, { tilt: 0, angle: BOONDOCK_ANGLE }), dig };
    return {
      plan: "boondock",
      wink: piece.id,
      stroke,
      hopedFor,
      chance: BOONDOCK_CHANCE,
    };
  });
}

/** The nearest opposing winks that are in play and uncovered. */
function targetsOf({ table, breadth, isFriendly }: Situation, piece: Piece): Piece[] {
  const rangeTo = (other: Piece): number => distance(piece.position, other.position);
  return table.winks
    .filter(
      (other) =>
        !isFriendly(other) &&
        other.id !== piece.id &&
        other.status === "live" &&
        !isSquopped(table, other.id),
    )
    .sort((a, b) => rangeTo(a) - rangeTo(b))
    .filter((other, order) => rangeTo(other) < (order === 0 ? ATTACK_RANGE : ATTACK_RANGE / 2))
    .slice(0, breadth);
}

function strokeOf(
  from: Piece,
  to: Point,
  force: number,
  { tilt, angle }: Pick<Stroke, "tilt" | "angle">,
): Stroke {
  return { force, tilt, angle, aim: Math.atan2(to.y - from.position.y, to.x - from.position.x), dig: 0 };
}

/** The point `length` past `mark`, as the wink sees it. */
function beyond({ position }: Piece, mark: Point, length: number): Point {
  return polar(length, Math.atan2(mark.y - position.y, mark.x - position.x), mark);
}

function restingAt({ id }: Piece, { x, y }: Point, z: number): ShotEffect["moved"][number] {
  return { id, position: { x, y, z }, orientation: FLAT };
}
