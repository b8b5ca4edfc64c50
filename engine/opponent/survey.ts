/** What a tournament player reads from the mat before judging it: who holds whom, and who can reach whom. */
import type { Hand } from "../hand.ts";
import { distance, winksOnTopOf, type Piece, type Table } from "../rules/table.ts";
import { FINAL_ROUNDS, SEATS, sideOf, type TournamentState } from "../rules/tournament/state.ts";
import { potChance, squopChance, turnsToPot } from "./chances.ts";

/**
 * `loose`: playable, and holds no opponent down. `holding`: uncovered, with an opponent's wink under it.
 * `sheltered`: covered only by its own side, which can let it out. `captive`: under an opponent's wink.
 */
export type Role = "loose" | "holding" | "sheltered" | "captive";

/** An unpotted wink. */
export interface Standing {
  readonly piece: Piece;
  readonly side: number;
  readonly role: Role;
  /** The ids of all the winks that lie over it, directly or through others. */
  readonly covers: readonly number[];
  readonly potChance: number;
  readonly turnsToPot: number;
  /** For a captive, from 0 to 1: its side's share of the loose winks near the pile, over the winks that cover it. */
  readonly rescue: number;
}

export interface Attack {
  readonly attacker: Standing;
  readonly target: Standing;
  readonly chance: number;
}

export interface Survey {
  /** By colour. */
  readonly colours: readonly (readonly Standing[])[];
  readonly loose: readonly Standing[];
  /** By colour: the turns that it has left, and how many colours play before it. */
  readonly turns: readonly number[];
  readonly waits: readonly number[];
  /** By colour: its best squop on each uncovered opposing wink. */
  readonly attacks: readonly (readonly Attack[])[];
  /** By colour: the winks that it has to fight with. */
  readonly fighters: readonly number[];
  /** By colour: the turns that it would need if it were left alone. */
  readonly turnsToPotOut: readonly number[];
  /** By side: its chance of winning the fight. */
  readonly control: readonly number[];
}

/** Seconds that a turn is taken to need on a real-time clock. */
const REAL_TURN = 20;
/** Metres from the pot. Beyond about this, a wink needs a turn to join the fight. */
const FIGHTING_RANGE = 0.25;
/** What a wink counts for in its side's strength. */
const STRENGTH: Readonly<Record<Role, number>> = { loose: 1, holding: 0.15, sheltered: 0.5, captive: 0 };
/** The share of that which a wink far from the pot keeps. */
const FAR_OFF = 0.7;
/** A colour's first wink counts for this much more, since a colour with none loses its turns. */
const FIRST_WINK = 0.6;
/** A lead of this many fighting winks makes the odds of winning the fight e to 1. */
const TELLING_LEAD = 3;
/** With this many turns to come after the next, the fight counts for half. */
const HALF_FIGHT_TURNS = 2.5;
/** Metres. A loose wink this far from a pile has half its weight in deciding who holds it. */
const PILE_RANGE = 0.07;
/** The weight that the wink on top has by itself. */
const HOLDER_WEIGHT = 0.5;

export function survey(state: TournamentState, hand: Hand): Survey {
  const { table } = state;
  const winks = standingsOn(table, hand);
  const targets = winks.filter(({ piece, covers }) => piece.status === "live" && covers.length === 0);
  const colours = SEATS.map((seat) => winks.filter(({ piece }) => piece.seat === seat));
  const fighters = colours.map(strengthOf);
  return {
    colours,
    loose: winks.filter(({ role }) => role === "loose"),
    turns: SEATS.map((seat) => turnsLeft(state, seat)),
    waits: SEATS.map((seat) => (seat - state.seat + SEATS.length) % SEATS.length),
    attacks: colours.map((own, seat) => {
      const attackers = own.filter(({ role }) => role === "loose");
      if (attackers.length === 0 || state.forfeits.includes(seat)) return [];
      return targets
        .filter(({ side }) => side !== sideOf(seat))
        .map((target) => bestAttack(table, attackers, target, hand));
    }),
    fighters,
    turnsToPotOut: colours.map((own) => sum(own, (wink) => wink.turnsToPot)),
    control: [0, 1].map((side) => logistic(leadOf(fighters, side) / TELLING_LEAD)),
  };
}

function standingsOn(table: Table, hand: Hand): Standing[] {
  const unpotted = table.winks.filter(({ status }) => status !== "potted");
  const covered = new Set(table.squops.map(({ lower }) => lower));
  const covers = unpotted.map(({ id }) => (covered.has(id) ? winksOnTopOf(table, [id]) : []));
  const captors = unpotted.map(({ seat }, index) =>
    covers[index]!.filter((id) => sideOf(table.winks[id]!.seat) !== sideOf(seat)),
  );
  const holders = new Set(captors.flat());
  const loose = unpotted.filter(({ id }) => !covered.has(id) && !holders.has(id));
  return unpotted.map((piece, index) => {
    const uncovered = holders.has(piece.id) ? "holding" : "loose";
    const beneath = captors[index]!.length > 0 ? "captive" : holders.has(piece.id) ? "holding" : "sheltered";
    return {
      piece,
      side: sideOf(piece.seat),
      role: covered.has(piece.id) ? beneath : uncovered,
      covers: covers[index]!,
      potChance: potChance(table, piece, hand),
      turnsToPot: turnsToPot(table, piece, hand),
      rescue: captors[index]!.length > 0 ? shareNear(piece, loose) / covers[index]!.length : 0,
    };
  });
}

function shareNear(captive: Piece, loose: readonly Piece[]): number {
  const weights = [0, 0];
  for (const { seat, position } of loose)
    weights[sideOf(seat)]! += 1 / (1 + (distance(position, captive.position) / PILE_RANGE) ** 2);
  return weights[sideOf(captive.seat)]! / (weights[0]! + weights[1]! + HOLDER_WEIGHT);
}

function bestAttack(table: Table, attackers: readonly Standing[], target: Standing, hand: Hand): Attack {
  const rangeOf = ({ piece }: Standing): number => distance(piece.position, target.piece.position);
  const attacker = attackers.reduce((best, other) => (rangeOf(other) < rangeOf(best) ? other : best));
  return { attacker, target, chance: squopChance(table, attacker.piece, target.piece, hand) };
}

function strengthOf(winks: readonly Standing[]): number {
  const nearness = ({ position }: Piece): number => 1 / (1 + (distance(position) / FIGHTING_RANGE) ** 3);
  const strength = sum(
    winks,
    ({ role, piece }) => STRENGTH[role] * (FAR_OFF + (1 - FAR_OFF) * nearness(piece)),
  );
  return strength + FIRST_WINK * Math.tanh(strength);
}

function turnsLeft(
  { setup, round, starter, seat: toPlay, elapsed, forfeits }: TournamentState,
  seat: number,
): number {
  const placeInRound = (each: number): number => (each - starter + 3) % SEATS.length;
  const timedRounds = (60 * setup.minutes - elapsed) / (SEATS.length * (setup.secondsPerShot ?? REAL_TURN));
  const thisRound = Number(placeInRound(seat) >= placeInRound(toPlay));
  return Math.max(0, FINAL_ROUNDS - (round ?? 0) + thisRound + timedRounds - Number(forfeits.includes(seat)));
}

/** How much the fight still matters: from 0 when a colour has only one turn left, which it needs for potting, towards 1. */
export function fightLeft(turns: number): number {
  const spare = Math.max(0, turns - 1);
  return spare / (spare + HALF_FIGHT_TURNS);
}

/** A side's total of something that is given by colour, less its opponents'. */
export function leadOf(byColour: readonly number[], side: number): number {
  return sum(SEATS, (seat) => (sideOf(seat) === side ? byColour[seat]! : -byColour[seat]!));
}

export function logistic(x: number): number {
  return 1 / (1 + Math.exp(-x));
}

export function sum<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}
