import type { Hand } from "../hand.ts";
import { isInPile, isPlayable, isSquopped, winksBelow, type Piece, type Table } from "../rules/table.ts";
import { gamePointsOf, PLACE_POINTS, sidePoints, tiddliesOf } from "../rules/tournament/scoring.ts";
import { FINAL_ROUNDS, SEATS, seatsOf, sideOf, type TournamentState } from "../rules/tournament/state.ts";
import { squopChance, turnsToPot } from "./chances.ts";

// A colour's merit is the tiddlies that it can hope to end with. These weights are reconstructed, and in tiddlies.
const POTTED = 3;
/** A free wink that could be potted at once; each turn that it needs costs `A_TURN`. */
const FREE = 2.6;
const A_TURN = 0.7;
/** A wink that holds an opponent's down cannot leave to be potted. */
const GUARDING = 1.7;
const SQUOPPED = 0.2;
/** A colour with nothing squopped may pot out. The hope fades by e every `POT_OUT_TURNS` that it needs. */
const POT_OUT = 7;
const POT_OUT_TURNS = 2;
/** In turns. Each colour that plays first is a chance for the pot-out to be spoilt. */
const A_WAIT = 0.3;
/** How far a lead can be trusted: at the end, and how much less while there is plenty of play left. */
const LEAST_DOUBT = 0.4;
const EARLY_DOUBT = 3;
/** The same after a pot-out, in turns. */
const RACE_DOUBT = 1.5;
/** A squop takes the victim's worth, but ties down the wink that makes it. */
const SQUOP_GAIN = 1.6;
/** Game points. More than the free shot is worth, so that the duty to free is always met if it can be. */
const FAILURE_TO_FREE = 1;
/** Game points per tiddly of lead, so that a side that is sure of its places still plays sensibly. */
const LEAD = 0.02;
/** With this many turns left, a colour's prospects count as much as its present tiddlies. */
const HALF_HOPE_TURNS = 1.5;
/** Seconds that a turn is taken to need on a real-time clock. */
const REAL_TURN = 20;

/** The game points that a side can expect from a position. */
export function judgeTournament(state: TournamentState, side: number, hand: Hand): number {
  if (state.ending !== null) return sidePoints(gamePointsOf(state), side) + tiddlyLead(state, side);
  if (state.pottedOut.length > 0) return judgeRace(state, side, hand);
  const hopes = SEATS.map((seat) => hopeOf(state, seat));
  const threat = bestSquop(state.table, state.seat, hand);
  const dangers = SEATS.map((seat) => (threat?.victim === seat ? threat.chance : 0));
  const potOuts = SEATS.map((seat) => hopes[seat]! * (1 - dangers[seat]!) * potOutChance(state, seat, hand));
  const merits = SEATS.map((seat) => {
    const prospects = prospectsOf(state, seat, hand) - SQUOP_GAIN * dangers[seat]!;
    return (
      (1 - hopes[seat]!) * tiddliesOf(state.table, seat) + hopes[seat]! * prospects + POT_OUT * potOuts[seat]!
    );
  });
  const doubt = LEAST_DOUBT + EARLY_DOUBT * Math.max(...hopes);
  const bestPotOut = (each: number): number => Math.max(...seatsOf(each).map((seat) => potOuts[seat]!));
  const transfer = bestPotOut(side) - bestPotOut(1 - side);
  const failure =
    state.freeShot === null ? 0 : sideOf(state.seat) === side ? FAILURE_TO_FREE : -FAILURE_TO_FREE;
  return sidePoints(likelyPoints(merits, doubt), side) + transfer + LEAD * leadOf(merits, side) + failure;
}

function leadOf(merits: readonly number[], side: number): number {
  return sidePoints(merits, side) - sidePoints(merits, 1 - side);
}

function tiddlyLead({ table }: TournamentState, side: number): number {
  return (
    LEAD *
    leadOf(
      SEATS.map((seat) => tiddliesOf(table, seat)),
      side,
    )
  );
}

/** From 0 when a colour has had its last shot, towards 1 when there is plenty of play left. */
function hopeOf(state: TournamentState, seat: number): number {
  const { setup, round, starter } = state;
  const placeInRound = (each: number): number => (each - starter + 3) % SEATS.length;
  const secondsLeft = 60 * setup.minutes - state.elapsed;
  const timedRounds = secondsLeft / (SEATS.length * (setup.secondsPerShot ?? REAL_TURN));
  const turns =
    FINAL_ROUNDS - (round ?? 0) + Number(placeInRound(seat) >= placeInRound(state.seat)) + timedRounds;
  return turns / (turns + HALF_HOPE_TURNS);
}

function prospectsOf(state: TournamentState, seat: number, hand: Hand): number {
  const { table } = state;
  const winks = table.winks.filter((wink) => wink.seat === seat);
  const worth = winks.reduce((sum, wink) => sum + worthOf(table, wink, hand), 0);
  return worth - A_TURN * turnsLost(state, seat);
}

function potOutChance(state: TournamentState, seat: number, hand: Hand): number {
  if (state.table.winks.some((wink) => wink.seat === seat && isSquopped(state.table, wink.id))) return 0;
  const wait = (seat - state.seat + SEATS.length) % SEATS.length;
  const turns = turnsToPotOut(state, seat, hand) + Number(state.forfeits.includes(seat)) + wait * A_WAIT;
  return Math.exp(-turns / POT_OUT_TURNS);
}

function worthOf(table: Table, wink: Piece, hand: Hand): number {
  if (wink.status === "potted") return POTTED;
  if (isSquopped(table, wink.id)) return SQUOPPED;
  const free = FREE - A_TURN * turnsToPot(table, wink, hand);
  const isGuarding = winksBelow(table, wink.id).some(
    (id) => sideOf(table.winks[id]!.seat) !== sideOf(wink.seat),
  );
  return isGuarding ? Math.min(free, GUARDING) : free;
}

/** A forfeit loses a turn, and an extra shot in hand gains one. */
function turnsLost(state: TournamentState, seat: number): number {
  return (
    Number(state.forfeits.includes(seat)) - (state.seat === seat && state.isExtraShot ? state.shotsLeft : 0)
  );
}

function turnsToPotOut({ table }: TournamentState, seat: number, hand: Hand): number {
  const unpotted = table.winks.filter((wink) => wink.seat === seat && wink.status !== "potted");
  return unpotted.reduce((sum, wink) => sum + turnsToPot(table, wink, hand), 0);
}

/** The best chance that the colour to play has of squopping a loose opposing wink. */
function bestSquop(table: Table, seat: number, hand: Hand): { victim: number; chance: number } | null {
  const attackers = table.winks.filter(
    (wink) => wink.seat === seat && isPlayable(table, wink) && !isInPile(table, wink.id),
  );
  let best = null;
  for (const victim of table.winks) {
    if (sideOf(victim.seat) === sideOf(seat) || victim.status !== "live" || isSquopped(table, victim.id))
      continue;
    for (const attacker of attackers) {
      const chance = squopChance(table, attacker, victim, hand);
      if (best === null || chance > best.chance) best = { victim: victim.seat, chance };
    }
  }
  return best;
}

/** After a pot-out, only the order of finishing matters. */
function judgeRace(state: TournamentState, side: number, hand: Hand): number {
  const turns = SEATS.map((seat) => turnsToPotOut(state, seat, hand) + turnsLost(state, seat));
  const outOfReach = 100;
  const merits = SEATS.map((seat) => {
    const place = state.pottedOut.findIndex((group) => group.includes(seat));
    return place < 0 ? -turns[seat]! : outOfReach * (SEATS.length - place);
  });
  const points = sidePoints(likelyPoints(merits, RACE_DOUBT), side);
  const transfer = state.pottedOut[0]!.some((seat) => sideOf(seat) === side) ? 1 : -1;
  return points + transfer + tiddlyLead(state, side) - LEAD * leadOf(turns, side);
}

/** Each colour's expected points, if it beats each other with a chance that is logistic in its lead. */
function likelyPoints(merits: readonly number[], doubt: number): number[] {
  return merits.map((merit, seat) => {
    let places = [1];
    for (const rival of merits.filter((_, other) => other !== seat)) {
      const beaten = 1 / (1 + Math.exp((merit - rival) / doubt));
      places = [...places, 0].map(
        (chance, place, all) => chance * (1 - beaten) + (all[place - 1] ?? 0) * beaten,
      );
    }
    return places.reduce((sum, chance, place) => sum + chance * PLACE_POINTS[place]!, 0);
  });
}
