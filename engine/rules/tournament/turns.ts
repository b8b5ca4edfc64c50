import type { Announce } from "../citations.ts";
import { moveAside } from "../placing.ts";
import { STALEMATE_ROUNDS, type Draft, type Ending } from "../rule-set.ts";
import { isInPile, labelOf, winksOnTopOf } from "../table.ts";
import { colourOf } from "../colours.ts";
import { countOf, listOf, capitalised } from "../../words.ts";
import { tiddliesOf, tournamentResult } from "./scoring.ts";
import {
  canPlay,
  FINAL_ROUNDS,
  SEATS,
  sideCanPlay,
  sideName,
  sideOf,
  type TournamentState,
} from "./state.ts";

type State = Draft<TournamentState>;

/** Ends the present turn, and any after it that cannot be played, until someone has a shot or the game is over. */
export function passTurn(state: State, announce: Announce): void {
  let wasPlayed = true;
  do {
    const failedToFree = countFreeTurn(state, wasPlayed, announce);
    countRound(state, announce);
    if (state.ending !== null) return;
    noticeSquopUp(state, announce);
    state.seat = nextSeat(state);
    state.skipped = state.skipped.filter(({ seat }) => seat !== state.seat);
    state.turnNumber++;
    state.shotsLeft = 1;
    state.isExtraShot = false;
    state.freeShot = failedToFree ? { nominated: null } : null;
    wasPlayed = false;
  } while (state.freeShot === null && !openTurn(state, announce));
}

/** Takes the shot that a colour owes, if it owes one. */
export function payForfeit(state: State, announce: Announce): void {
  if (!state.forfeits.includes(state.seat)) return;
  state.forfeits = state.forfeits.filter((seat) => seat !== state.seat);
  state.shotsLeft--;
  if (state.shotsLeft === 0) skip(state, "a shot forfeited for going off the mat");
  announce(
    "forfeit",
    `${capitalised(colourOf(state.seat))} misses this shot, for sending its wink off the mat.`,
  );
}

export function finish(state: State, ending: Ending, announce: Announce): void {
  state.ending = ending;
  const { summary } = tournamentResult(state, ending);
  if (state.pottedOut.length > 0) {
    announce(
      "transfer",
      `Colours rank in the order they went out, and the losers give up a point. ${summary}`,
    );
    return;
  }
  const tiddlies = SEATS.map((seat) => `${colourOf(seat)} ${tiddliesOf(state.table, seat)}`);
  announce("game-points", `Tiddlies: ${listOf(tiddlies)}. ${summary}`);
}

function skip(state: State, why: string): void {
  state.skipped = [...state.skipped, { seat: state.seat, why }];
}

function nextSeat(state: State): number {
  return (state.seat + 1) % SEATS.length;
}

/** Whether the colour whose turn it is has a shot to play. */
function openTurn(state: State, announce: Announce): boolean {
  if (canPlay(state.table, state.seat)) {
    payForfeit(state, announce);
    return state.shotsLeft > 0;
  }
  const isOut = state.pottedOut.flat().includes(state.seat);
  skip(state, isOut ? "potted out" : "no free wink");
  const needsNoNotice = isOut || state.squopUp?.side === sideOf(state.seat);
  if (!needsNoNotice)
    announce("squopped", `${capitalised(colourOf(state.seat))} has no free wink, and cannot play.`);
  return false;
}

function countRound(state: State, announce: Announce): void {
  if (state.pottedOut.length > 0) {
    if (state.turnNumber - state.lastPotTurn < STALEMATE_ROUNDS * SEATS.length) return;
    announce(
      "stalemate",
      `Nothing was potted in ${STALEMATE_ROUNDS} rounds, so winks potted settle the other places.`,
    );
    finish(state, "stalemate", announce);
  } else if (state.round === FINAL_ROUNDS && state.seat === state.starter) {
    announce("rounds", "The last round is over.");
    finish(state, "rounds", announce);
  } else if (state.round !== null && state.seat === state.starter) {
    state.round++;
    announce("rounds", `Round ${state.round} of ${FINAL_ROUNDS} begins.`);
  }
}

function noticeSquopUp(state: State, announce: Announce): void {
  const { table } = state;
  const side = [0, 1].find((each) => !sideCanPlay(table, each));
  if (state.squopUp !== null || side === undefined) return;
  const loose = table.winks.filter((wink) => wink.status === "live" && !isInPile(table, wink.id)).length;
  state.squopUp = { side, turns: loose + 1, used: 0 };
  announce(
    "squop-up",
    `${capitalised(sideName(side))} are squopped up. With ${countOf(loose, "wink")} in play outside piles, ` +
      `${sideName(1 - side)} have ${countOf(loose + 1, "free turn")}, and must free a wink by the end of the last.`,
  );
}

/** Returns whether this turn ended in a failure to free. */
function countFreeTurn(state: State, wasPlayed: boolean, announce: Announce): boolean {
  const { squopUp } = state;
  if (squopUp === null || squopUp.side === sideOf(state.seat)) return false;
  // A single free turn waits for the first colour that is able to play.
  if (!wasPlayed && squopUp.turns === 1) return false;
  const used = squopUp.used + 1;
  if (!wasPlayed)
    announce("free-turn-used", `Free turn ${used} of ${squopUp.turns} is used up all the same.`);
  state.squopUp = used < squopUp.turns ? { ...squopUp, used } : null;
  if (state.squopUp !== null) return false;
  announce(
    "failure-to-free",
    `${capitalised(sideName(1 - squopUp.side))} have failed to free, so ${colourOf(nextSeat(state))} has a free shot.`,
  );
  releaseOne(state, squopUp.side, announce);
  return true;
}

/** The wink that disturbs the fewest others; among equals, one of the colour that plays next. */
function releaseOne(state: State, side: number, announce: Announce): void {
  const { id, covers } = state.table.winks
    .filter((wink) => sideOf(wink.seat) === side && wink.status !== "potted")
    .map((wink) => ({
      id: wink.id,
      covers: winksOnTopOf(state.table, [wink.id]),
      later: wink.seat !== nextSeat(state),
    }))
    .sort((a, b) => a.covers.length - b.covers.length || Number(a.later) - Number(b.later))[0]!;
  state.table = moveAside(state.table, covers);
  const verb = covers.length === 1 ? "is" : "are";
  announce(
    "moved-aside",
    `${capitalised(listOf(covers.map(labelOf)))} ${verb} moved aside to release ${labelOf(id)}.`,
  );
}
