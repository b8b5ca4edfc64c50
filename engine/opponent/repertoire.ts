import { isTournament, type State } from "../game/game.ts";
import { parlourMarkings } from "../rules/parlour/cloth.ts";
import type { ParlourState } from "../rules/parlour/state.ts";
import { polar } from "../rules/placing.ts";
import { distance, isSquopped, pieceOf, pottedCount, winksBelow, type Piece } from "../rules/table.ts";
import {
  approaches,
  boondocks,
  drawUpTo,
  knockOffs,
  placing,
  potShots,
  squops,
  type Candidate,
  type Plan,
  type Situation,
} from "./candidates.ts";
import { potChance } from "./chances.ts";

/** Metres. How far a wink hops to get off the one beneath it. */
const STEP_OFF = 0.04;
const BEST_PARTS = 3;
/** A chance of potting that an approach is unlikely to better. */
const WELL_PLACED = 0.7;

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
  if (!situation.isFriendly(piece)) return sendAway(situation, piece);
  if (piece.status === "unplayed")
    return [...approaches(situation, piece, "bring in"), ...joinings(situation, piece, "bring in")];
  // A wink on a pile leaves it only for a reason, and one beside the pot has no need to approach it.
  const mayRoam = winksBelow(situation.table, piece.id).length === 0;
  const isWellPlaced = potChance(situation.table, piece, situation.hand) > WELL_PLACED;
  return [
    ...potShots(situation, piece),
    ...(mayRoam && !isWellPlaced ? approaches(situation, piece, "approach") : []),
    ...(mayRoam ? joinings(situation, piece) : []),
    ...squops(situation, piece),
    ...knockOffs(situation, piece),
    ...boondocks(situation, piece),
    ...stepsOff(situation, piece),
  ];
}

/** Up to the nearest piles, whoever holds them, and to the nearest wink of the opposing colour with most potted. */
function joinings(situation: Situation, piece: Piece, plan?: Plan): Candidate[] {
  const { table, breadth, isFriendly } = situation;
  const uncovered = table.winks
    .filter(({ id, status }) => status === "live" && id !== piece.id && !isSquopped(table, id))
    .sort((a, b) => distance(a.position, piece.position) - distance(b.position, piece.position));
  const tops = uncovered.filter(({ id }) => winksBelow(table, id).length > 0).slice(0, breadth - 1);
  const leaders = uncovered
    .filter((other) => !isFriendly(other))
    .sort((a, b) => pottedCount(table, b.seat) - pottedCount(table, a.seat))
    .slice(0, Math.min(1, breadth - 1));
  return [...new Set([...tops, ...leaders])].flatMap((other) =>
    drawUpTo(situation, piece, other, plan ?? (isFriendly(other) ? "guard" : "approach")),
  );
}

function parlourShots(state: ParlourState, situation: Situation, piece: Piece): Candidate[] {
  if (!situation.isFriendly(piece)) return sendAway(situation, piece);
  const parts = parlourMarkings(state.setup, situation.constants).figure.toSorted(
    (a, b) => b.score - a.score,
  );
  return [
    ...potShots(situation, piece),
    ...approaches(situation, piece, "approach"),
    ...parts.slice(0, BEST_PARTS).flatMap(({ label }) => placing(situation, piece, label, "approach")),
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
