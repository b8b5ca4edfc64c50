import type { Hand } from "../hand.ts";
import { potOf } from "../pot.ts";
import { isNurdled } from "../rules/shot-names.ts";
import { distance, radiusOf, type Piece, type Table } from "../rules/table.ts";
import type { Point } from "../shadow.ts";

// Rough odds, for choosing which shots to try and for judging the positions that they leave.

/** Even a true shot can bounce out or slide off. */
const BEST_POT_CHANCE = 0.97;
const BEST_SQUOP_CHANCE = 0.95;
const NURDLED_CHANCE = 0.3;
/** A wink slides and hops on after it lands, and that adds this share of the distance to its scatter. */
const RUN_ON_SCATTER = 0.15;

/** What is left of a squop's chance when the pot stands in the way. */
const ACROSS_THE_POT = 0.25;

/**
 * Range goes as the square of the force, and at these steep angles loses about three times its length per radian.
 * erf(x/√2) is near tanh(0.85x), which gives the chance of an error within `slack`, along and across.
 */
function chanceWithin(slack: number, range: number, hand: Hand, runOn = 0): number {
  const along = range * Math.hypot(2 * hand.force, 3 * hand.angle, runOn);
  return Math.tanh((0.85 * slack) / along) * Math.tanh((0.85 * slack) / (range * hand.aim));
}

export function potChance(table: Table, piece: Piece, hand: Hand): number {
  if (isNurdled(table, piece.id)) return NURDLED_CHANCE;
  const slack = potOf(table.equipment).topRadius - radiusOf(table, piece) / 2;
  return BEST_POT_CHANCE * chanceWithin(slack, distance(piece.position), hand);
}

export function squopChance(table: Table, piece: Piece, target: Piece, hand: Hand): number {
  const slack = 0.7 * (radiusOf(table, piece) + radiusOf(table, target));
  const clear = chanceWithin(slack, distance(piece.position, target.position), hand, RUN_ON_SCATTER);
  return (
    BEST_SQUOP_CHANCE * clear * (crossesPot(table, piece.position, target.position) ? ACROSS_THE_POT : 1)
  );
}

/** Metres. How far from its mark a wink typically stops, when it is played to lie `range` away. */
export function placingError(range: number, hand: Hand): number {
  return range * Math.hypot(2 * hand.force, hand.aim, RUN_ON_SCATTER / 2);
}

function crossesPot(table: Table, from: Point, to: Point): boolean {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const nearest = -(from.x * dx + from.y * dy) / (dx * dx + dy * dy);
  return (
    nearest > 0 &&
    nearest < 1 &&
    distance({ x: from.x + nearest * dx, y: from.y + nearest * dy }) < potOf(table.equipment).topRadius
  );
}

/** What an approach shot costs, in turns: itself, the misses that follow, and more per metre it has to cover. */
const APPROACH_TURNS = 1.15;
const APPROACH_TURNS_A_METRE = 0.6;

/** The turns that will pass before a free wink is potted. A success costs none, since it earns another shot. */
export function turnsToPot(table: Table, piece: Piece, hand: Hand): number {
  const chance = potChance(table, piece, hand);
  const direct = (1 - chance) * (1 + APPROACH_TURNS / 2);
  const afterApproach = APPROACH_TURNS + APPROACH_TURNS_A_METRE * distance(piece.position);
  return Math.min(direct + (1 - chance) ** 2 * distance(piece.position), afterApproach);
}
