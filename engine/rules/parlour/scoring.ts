import type { Ending, Result } from "../rule-set.ts";
import { pottedCount } from "../table.ts";
import { colourOf } from "../colours.ts";
import { countOf, listOf, capitalised } from "../../words.ts";
import { figureScore } from "./cloth.ts";
import { parlourSeatsOf, seatCount, sideCount, upTo, type ParlourState } from "./state.ts";

/** Counters in the pot; in variation 4, the numbers that the counters lie on. */
export function parlourScore({ setup, table }: ParlourState, seat: number): number {
  if (setup.variation !== 4) return pottedCount(table, seat);
  return table.winks.reduce(
    (sum, wink) => sum + (wink.seat === seat ? figureScore(setup.figure, wink) : 0),
    0,
  );
}

export function sideScores(state: ParlourState): number[] {
  return upTo(sideCount(state.setup)).map((side) =>
    parlourSeatsOf(state.setup, side).reduce((sum, seat) => sum + parlourScore(state, seat), 0),
  );
}

/** The indices of the highest scores. Shares of a win are not exact in binary. */
export function leadersOf(scores: readonly number[]): number[] {
  const best = Math.max(...scores);
  return upTo(scores.length).filter((index) => scores[index]! > best - 1e-9);
}

/** The result at the table in play. */
export function tableResult(state: ParlourState, ending: Ending): Result {
  const scores = sideScores(state);
  const leaders = leadersOf(scores);
  const best = scores[leaders[0]!]!;
  const tally =
    state.setup.variation === 4 ? countOf(best, "point") : `${countOf(best, "counter")} in the pot`;
  return {
    ending,
    gamePoints: Object.fromEntries(
      upTo(seatCount(state.setup)).map((seat) => [colourOf(seat), parlourScore(state, seat)]),
    ),
    ...verdict(
      leaders.map((side) => parlourSeatsOf(state.setup, side).map(colourOf)),
      tally,
    ),
  };
}

/** Each leader is the names of one team. */
export function verdict(
  leaders: readonly (readonly string[])[],
  tally: string,
): Pick<Result, "winner" | "summary"> {
  const [team = [], ...others] = leaders;
  if (others.length > 0) {
    const teams = listOf(leaders.map((names) => names.join(" with ")));
    return { winner: "tie", summary: `${capitalised(teams)} tie, with ${tally} each.` };
  }
  const winner = listOf(team);
  return { winner, summary: `${capitalised(winner)} ${team.length === 1 ? "wins" : "win"}, with ${tally}.` };
}
