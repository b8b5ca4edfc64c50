/** Each colour's chances of potting out. They make the computer go for the pot, and make it stop an opponent who could. */
import { SEATS, seatsOf, sideOf } from "../rules/tournament/state.ts";
import { fightLeft, type Survey } from "./survey.ts";

// Reconstructed.
/** The chance that an opposing colour with plenty of winks squops one that has just missed the pot, or come in. */
const PUNISHED = 0.35;
/** The share of an opponent's best squop now that is still on after a miss. */
const LASTING_THREAT = 0.5;
/** The chance that a colour with no captives pots out later on, if its side wins the fight. */
const AFTER_THE_FIGHT = 0.6;
/** The chance that a captive is free in time, from a pile that its side cannot reach: soon, and after the fight. */
const FREED_SOON = 0.02;
const FREED_LATER = 0.25;
/** What a pile that its side has to itself adds to each. */
const RESCUED = 0.45;

export interface PotOutChance {
  readonly seat: number;
  /** Given that none of the chances before it was taken. */
  readonly chance: number;
}

/** In the order that they would come: in each colour's next turn, over its next few turns, and after the fight. */
export function potOutChances(mat: Survey): PotOutChance[] {
  const odds = SEATS.filter((seat) => mat.turns[seat]! > 0).map((seat) => ({ seat, ...oddsOf(mat, seat) }));
  const inTurn = odds.toSorted((a, b) => mat.waits[a.seat]! - mat.waits[b.seat]!);
  const quickestFirst = inTurn.toSorted((a, b) => mat.turnsToPotOut[a.seat]! - mat.turnsToPotOut[b.seat]!);
  return [
    ...inTurn.map(({ seat, atOnce }) => ({ seat, chance: atOnce })),
    ...quickestFirst.map(({ seat, atOnce, soon }) => ({ seat, chance: (soon - atOnce) / (1 - atOnce) })),
    ...quickestFirst.map(({ seat, later }) => ({ seat, chance: later })),
  ];
}

/**
 * A colour must first get past the opponents who play before it. Then each wink that does not go straight in gives
 * them another round. `soon` includes `atOnce`.
 */
function oddsOf(mat: Survey, seat: number): { atOnce: number; soon: number; later: number } {
  const turns = mat.turns[seat]!;
  let unsquopped = 1;
  // A miss needs a turn to spare as well as luck, and half as many turns as the fight does.
  let survival = fightLeft(2 * turns - 1);
  for (const rival of seatsOf(1 - sideOf(seat))) {
    const squops = mat.attacks[rival]!.filter(({ target }) => target.piece.seat === seat);
    const best = Math.max(0, ...squops.map(({ chance }) => chance));
    if (mat.waits[rival]! < mat.waits[seat]!) unsquopped *= 1 - best;
    survival *= (1 - PUNISHED * Math.tanh(mat.fighters[rival]! / 2)) * (1 - LASTING_THREAT * best);
  }
  const later = AFTER_THE_FIGHT * mat.control[sideOf(seat)]! * fightLeft(turns);
  const odds = { atOnce: unsquopped, soon: unsquopped, later };
  for (const { role, covers, potChance, rescue } of mat.colours[seat]!) {
    odds.atOnce *= covers.length > 0 ? 0 : potChance;
    odds.soon *= potChance + (1 - potChance) * survival;
    if (role === "captive") {
      odds.soon *= (FREED_SOON + RESCUED * rescue) * fightLeft(2 * turns - 1);
      odds.later *= FREED_LATER + RESCUED * rescue;
    } else if (covers.length > 0) odds.soon *= survival;
  }
  return odds;
}
