import type { Announce } from "../citations.ts";
import { idsOf, type Landing } from "../landing.ts";
import { layFlat, setDown } from "../placing.ts";
import type { Draft } from "../rule-set.ts";
import { labelOf, pieceOf, winksOnTopOf, withPieces, type Piece } from "../table.ts";
import { colourOf } from "../colours.ts";
import { capitalised } from "../../words.ts";
import { isInRing, startingPlace } from "./cloth.ts";
import type { ParlourState } from "./state.ts";

/** Variations 1 to 3: what becomes of the counters that this shot left in the ring. */
export function judgeRing(state: Draft<ParlourState>, { effect, played }: Landing, announce: Announce): void {
  const moved = [played, ...idsOf(effect.moved).filter((id) => id !== played)];
  const fallen = moved.map((id) => pieceOf(state.table, id)).filter(isInRing);
  const say = (rule: Parameters<Announce>[0], ruling: (piece: Piece) => string): void => {
    for (const piece of fallen)
      announce(rule, `${capitalised(labelOf(piece.id))} is in the ring${ruling(piece)}`);
  };
  switch (state.setup.variation) {
    case 1:
      state.table = withPieces(
        state.table,
        fallen.map((piece) => ({ ...piece, status: "dead" })),
      );
      return say("parlour-dead", () => ", and is dead.");
    case 2:
      returnToLine(state, fallen, played);
      return say("parlour-returned", () => ", and goes back to the starting line until its next turn.");
    case 3:
      state.open = [
        ...new Set([...state.open.filter((id) => isInRing(pieceOf(state.table, id))), ...idsOf(fallen)]),
      ];
      return say("parlour-open", ({ seat }) => `: anyone may play it before ${colourOf(seat)}'s next turn.`);
  }
}

function returnToLine(state: Draft<ParlourState>, fallen: readonly Piece[], played: number): void {
  const ids = idsOf(fallen);
  const unsupported = winksOnTopOf(state.table, ids);
  const lifted = withPieces(
    state.table,
    fallen.map((piece) => ({ ...piece, status: "unplayed" })),
  );
  state.table = layFlat(
    setDown(lifted, ids, (piece) => [startingPlace(lifted, piece)]),
    unsupported,
  );
  const waiting = state.returned.filter(
    ({ id }) => id !== played && pieceOf(lifted, id).status === "unplayed",
  );
  state.returned = [...waiting, ...ids.map((id) => ({ id, turn: state.turnNumber }))];
}
