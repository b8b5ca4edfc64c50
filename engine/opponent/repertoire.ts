import { isTournament, type State } from "../game/game.ts";
import { parlourMarkings } from "../rules/parlour/cloth.ts";
import type { ParlourState } from "../rules/parlour/state.ts";
import { polar } from "../rules/placing.ts";
import { distance, pieceOf, winksBelow, type Piece } from "../rules/table.ts";
import {
  approaches,
  boondocks,
  knockOffs,
  placing,
  potShots,
  squops,
  type Candidate,
  type Situation,
} from "./candidates.ts";

/** Metres. How far a wink hops to get off the one beneath it. */
const STEP_OFF = 0.04;
const BEST_PARTS = 3;
/** A part of the figure is harder to hit than somewhere near the pot. */
const PART_ODDS = 0.7;

/** Every shot that the computer knows how to play with these winks. */
export function repertoire(state: State, situation: Situation, winks: readonly number[]): Candidate[] {
  const pieces = winks.map((id) => pieceOf(state.table, id));
  return withoutTwins(pieces).flatMap((piece) =>
    isTournament(state)
      ? tournamentShots(situation, piece, state.squidgeOff !== null)
      : parlourShots(state, situation, piece),
  );
}

/** Unplayed winks of one size are as good as each other, so only the nearest to the pot is considered. */
function withoutTwins(pieces: readonly Piece[]): Piece[] {
  const nearestFirst = pieces.toSorted((a, b) => distance(a.position) - distance(b.position));
  const isTwin = (a: Piece, b: Piece): boolean =>
    a.status === "unplayed" && b.status === "unplayed" && a.size === b.size;
  return nearestFirst.filter(
    (piece, index) => !nearestFirst.slice(0, index).some((other) => isTwin(piece, other)),
  );
}

function tournamentShots(situation: Situation, piece: Piece, isSquidgeOff: boolean): Candidate[] {
  if (isSquidgeOff) return placing(situation, piece, { x: 0, y: 0 }, "bring in");
  const attacks = [
    ...squops(situation, piece),
    ...knockOffs(situation, piece),
    ...boondocks(situation, piece),
  ];
  if (!situation.isFriendly(piece)) return sendAway(situation, piece);
  if (piece.status === "unplayed") return [...approaches(situation, piece, "bring in"), ...attacks];
  return [
    ...potShots(situation, piece),
    ...approaches(situation, piece, "approach"),
    ...attacks,
    ...stepsOff(situation, piece),
  ];
}

function parlourShots(state: ParlourState, situation: Situation, piece: Piece): Candidate[] {
  if (!situation.isFriendly(piece)) return sendAway(situation, piece);
  const parts = parlourMarkings(state.setup, situation.constants).figure.toSorted(
    (a, b) => b.score - a.score,
  );
  return [
    ...potShots(situation, piece),
    ...approaches(situation, piece, "approach"),
    ...parts
      .slice(0, BEST_PARTS)
      .flatMap(({ label }) => placing(situation, piece, label, "approach", PART_ODDS)),
  ];
}

/** A short hop off a pile, which frees the wink beneath: a partner's, or an opponent's when the rules demand it. */
function stepsOff(situation: Situation, piece: Piece): Candidate[] {
  if (winksBelow(situation.table, piece.id).length === 0) return [];
  const bearing = Math.atan2(piece.position.y, piece.position.x);
  return [1, -1].flatMap((hand) =>
    placing(situation, piece, polar(STEP_OFF, bearing + (hand * Math.PI) / 2, piece.position), "free"),
  );
}

/** An opponent's wink that may be played goes to the nearer end of the mat. */
function sendAway(situation: Situation, piece: Piece): Candidate[] {
  const x = (Math.sign(piece.position.x) || 1) * 0.35 * situation.constants.matLength;
  return placing(situation, piece, { x, y: piece.position.y }, "send away");
}
