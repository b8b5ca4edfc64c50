import { potOf } from "../../pot.ts";
import type { ShotEffect } from "../effect.ts";
import { idsOf, land } from "../landing.ts";
import type { Draft, Minutes } from "../rule-set.ts";
import { distance, labelOf, pieceOf, radiusOf, type Table } from "../table.ts";
import { colourOf } from "../colours.ts";
import { listOf, capitalised } from "../../words.ts";
import { startingTable, TOURNAMENT_CUSTOMS } from "./mat.ts";
import type { SquidgeOff, TournamentState } from "./state.ts";

/** Metres. Winks closer than this to the same distance cannot be told apart with a ruler. */
const TIE = 0.5e-3;
/** Reconstructed: players with no scatter could tie for ever. */
const MOST_ATTEMPTS = 5;

export function playSquidgeOff(
  draft: Draft<TournamentState>,
  squidgeOff: SquidgeOff,
  wink: number,
  effect: ShotEffect,
  minutes: Minutes,
): void {
  draft.table = land(draft.table, wink, effect, TOURNAMENT_CUSTOMS, () => {}).after;
  const shot = [...squidgeOff.shot, wink];
  const lost = [...squidgeOff.lost, ...idsOf(effect.offMat)];
  const missOf = (id: number): number => (lost.includes(id) ? Infinity : gapToPot(draft.table, id));
  minutes.shot([], `${capitalised(labelOf(wink))}: squidge-off, ${describeMiss(missOf(wink))}.`, null);
  if (shot.length < squidgeOff.contenders.length) {
    draft.squidgeOff = { ...squidgeOff, shot, lost };
    draft.seat = squidgeOff.contenders[shot.length]!;
    return;
  }
  const least = Math.min(...shot.map(missOf));
  const nearest = shot.filter((id) => missOf(id) <= least + TIE).map((id) => pieceOf(draft.table, id).seat);
  decide(draft, nearest, squidgeOff.attempt, minutes);
}

function decide(
  draft: Draft<TournamentState>,
  nearest: number[],
  attempt: number,
  { ruling }: Minutes,
): void {
  const first = nearest[0]!;
  const colours = capitalised(listOf(nearest.map(colourOf)));
  draft.table = startingTable(draft.table.equipment);
  draft.seat = draft.starter = first;
  draft.squidgeOff = null;
  if (nearest.length === 1) {
    ruling("squidge-off", `${colours} is nearest, and starts. The winks go back to their corners.`);
  } else if (attempt < MOST_ATTEMPTS) {
    ruling("squidge-off", `${colours} are equally near, and shoot again.`);
    draft.squidgeOff = { contenders: nearest, shot: [], lost: [], attempt: attempt + 1 };
  } else {
    ruling(
      "squidge-off-limit",
      `${colours} are still level after ${attempt} tries, so ${colourOf(first)} starts.`,
    );
  }
}

/** From the wink's edge to the pot's foot. A potted wink beats one that touches the pot. */
function gapToPot(table: Table, id: number): number {
  const piece = pieceOf(table, id);
  if (piece.status === "potted") return -Infinity;
  return Math.max(0, distance(piece.position) - radiusOf(table, piece) - potOf(table.equipment).baseRadius);
}

function describeMiss(gap: number): string {
  if (gap === -Infinity) return "in the pot";
  return gap === Infinity ? "off the mat" : `${Math.round(gap * 1000)} mm from the pot`;
}
