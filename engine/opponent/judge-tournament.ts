/**
 * A position's worth in game points. Either a colour pots out, or tiddlies decide; and the tiddlies that a wink
 * will end with depend on which side has more winks left to fight with. All the weights are reconstructed.
 */
import type { Hand } from "../hand.ts";
import { distance, pottedCount } from "../rules/table.ts";
import { gamePointsOf, PLACE_POINTS, sidePoints, tiddliesOf } from "../rules/tournament/scoring.ts";
import { SEATS, sideOf, type TournamentState } from "../rules/tournament/state.ts";
import { potOutChances } from "./pot-out.ts";
import {
  fightLeft,
  leadOf,
  logistic,
  sum,
  survey,
  type Attack,
  type Role,
  type Standing,
  type Survey,
} from "./survey.ts";

const POTTED = 3;
/** The tiddlies that a wink can expect while there is plenty of play left: if its side loses the fight, and if it wins. */
const PROSPECTS: Readonly<Record<Role, readonly [lost: number, won: number]>> = {
  loose: [1.6, 3],
  holding: [1.2, 2.4],
  sheltered: [1.1, 2.5],
  captive: [0, 0.7],
};
/** The share of those that a wink loses by being out of potting range. */
const OUT_OF_RANGE = 0.3;
/** The most turns that a colour can spare for one wink, and the chances that a loose or a holding wink gets its try. */
const POTTING_TURNS = 4;
const FREE_TO_POT = 0.9;
const HOLDER_TO_POT = 0.3;
/** Tiddlies for each fighting wink, for the squops and rescues that it can still make. */
const A_FIGHTER = 0.7;
/** What a turn is worth, in tiddlies, beyond any squop that it offers. */
const A_TURN = 0.4;
/** How much a squop counts before it is played, by how many colours play first. */
const THREAT_WEIGHTS = [0.8, 0.45, 0.35, 0.2];
/** What is left of a squop's gain when its target has a guard, which can squop the attacker in return. */
const AGAINST_A_GUARD = 0.7;
/** A squop that is less likely than this is no threat. */
const FAINT_CHANCE = 0.1;
/** Metres from the wink that it guards. */
const GUARD_RANGE = 0.05;
/** Tiddlies that a captive gains if it is sure to be rescued. */
const RESCUE = 1;

/** The lead in tiddlies that makes the odds of finishing ahead e to 1: at the end, and how much more while the fight goes on. */
const FINAL_LEAD_SCALE = 0.7;
const EARLY_LEAD_SCALE = 3;
/** The same after a pot-out, in turns. */
const RACE_LEAD_SCALE = 1;
/** Game points. More than the free shot is worth, so that the duty to free is always met if it can be. */
const FAILURE_TO_FREE = 1;
/** Game points per tiddly of lead, so that a side that is sure of its places still plays sensibly. */
const LEAD = 0.02;

/** The game points that a side can expect from a position. */
export function judgeTournament(state: TournamentState, side: number, hand: Hand): number {
  const tiddlies = SEATS.map((seat) => tiddliesOf(state.table, seat));
  if (state.ending !== null) return sidePoints(gamePointsOf(state), side) + LEAD * leadOf(tiddlies, side);
  const mat = survey(state, hand);
  const race = SEATS.map((seat) => mat.turnsToPotOut[seat]! - shotsInHand(state, seat));
  if (state.pottedOut.length > 0)
    return racePoints(state.pottedOut, race, side) + LEAD * (leadOf(tiddlies, side) - leadOf(race, side));

  const merits = expectedTiddlies(state, mat);
  const leadScale = FINAL_LEAD_SCALE + EARLY_LEAD_SCALE * fightLeft(Math.max(...mat.turns));
  let points = sidePoints(likelyPoints(merits, leadScale), side);
  // From the last chance of a pot-out back to the first: each is taken if it pays, or leaves the game to what follows.
  const outcomes = SEATS.map((seat) => racePoints([[seat]], race, side));
  for (const { seat, chance } of potOutChances(mat).toReversed()) {
    const gain = outcomes[seat]! - points;
    if (sideOf(seat) === side ? gain > 0 : gain < 0) points += chance * gain;
  }
  const failure =
    state.freeShot === null ? 0 : sideOf(state.seat) === side ? FAILURE_TO_FREE : -FAILURE_TO_FREE;
  return points + LEAD * leadOf(merits, side) + failure;
}

/** By colour, at the end of the rounds. */
function expectedTiddlies(state: TournamentState, mat: Survey): number[] {
  const merits = SEATS.map(
    (seat) =>
      POTTED * pottedCount(state.table, seat) +
      sum(
        mat.colours[seat]!,
        (wink) => worthOf(mat, wink, wink.role) + RESCUE * wink.rescue * fightLeft(mat.turns[seat]!),
      ) +
      (A_FIGHTER * mat.fighters[seat]! + A_TURN * shotsInHand(state, seat)) * fightLeft(mat.turns[seat]!),
  );
  for (const seat of SEATS) {
    if (mat.turns[seat] === 0) continue;
    let best = { gain: 0, victim: 0 };
    for (const attack of mat.attacks[seat]!) {
      const gain = expectedGain(mat, attack);
      if (gain > best.gain) best = { gain, victim: attack.target.piece.seat };
    }
    merits[best.victim]! -= THREAT_WEIGHTS[mat.waits[seat]!]! * best.gain;
  }
  return merits;
}

/** The tiddlies that a wink can expect in a role: what the fight will make of it, and what it scores without one. */
function worthOf(mat: Survey, wink: Standing, role: Role): number {
  const left = mat.turns[wink.piece.seat]!;
  const isCovered = role === "captive" || wink.covers.length > 0;
  const now = isCovered || wink.piece.status === "unplayed" ? 0 : 1;
  if (left === 0) return now;
  const potting = left <= 1 ? wink.potChance : Math.exp(-wink.turnsToPot / Math.min(left, POTTING_TURNS));
  const unopposed = isCovered
    ? 0
    : now + (role === "loose" ? FREE_TO_POT : HOLDER_TO_POT) * potting * (POTTED - now);
  const [lost, won] = PROSPECTS[role];
  const fought = (lost + mat.control[wink.side]! * (won - lost)) * (1 - OUT_OF_RANGE * (1 - potting));
  return unopposed + fightLeft(left) * (fought - unopposed);
}

/** A squop takes its target's worth, but ties down the wink that makes it. That costs half as much, since it was at risk too. */
function expectedGain(mat: Survey, { attacker, target, chance }: Attack): number {
  if (chance < FAINT_CHANCE) return 0;
  const taken = worthOf(mat, target, target.role) - worthOf(mat, target, "captive");
  const tied = worthOf(mat, attacker, "loose") - worthOf(mat, attacker, "holding");
  const guarded = mat.loose.some(
    (other) =>
      other !== target &&
      other.side === target.side &&
      distance(other.piece.position, target.piece.position) < GUARD_RANGE,
  );
  return chance * (taken - tied / 2) * (guarded ? AGAINST_A_GUARD : 1);
}

/** After a pot-out only the order of finishing matters. `race` holds the turns that each colour needs. */
function racePoints(pottedOut: TournamentState["pottedOut"], race: readonly number[], side: number): number {
  const outOfReach = 100;
  const merits = SEATS.map((seat) => {
    const place = pottedOut.findIndex((group) => group.includes(seat));
    return place < 0 ? -race[seat]! : outOfReach * (SEATS.length - place);
  });
  const transfer = pottedOut[0]!.some((seat) => sideOf(seat) === side) ? 1 : -1;
  return sidePoints(likelyPoints(merits, RACE_LEAD_SCALE), side) + transfer;
}

/** An extra shot gains a turn, and a forfeit loses one. */
function shotsInHand(state: TournamentState, seat: number): number {
  return (
    (state.seat === seat && state.isExtraShot ? state.shotsLeft : 0) - Number(state.forfeits.includes(seat))
  );
}

/** Each colour's expected points, if it beats each other with a chance that is logistic in its lead. */
function likelyPoints(merits: readonly number[], leadScale: number): number[] {
  // The places earn 4, 2, 1 and 0: a point for each colour beaten, and one more for beating all three.
  const winnersBonus = PLACE_POINTS[0]! - (SEATS.length - 1);
  const best = Math.max(...merits);
  const strengths = merits.map((merit) => Math.exp((merit - best) / leadScale));
  const total = sum(strengths, (strength) => strength);
  return merits.map(
    (merit, seat) =>
      sum(merits, (rival) => logistic((merit - rival) / leadScale)) -
      logistic(0) +
      (winnersBonus * strengths[seat]!) / total,
  );
}
