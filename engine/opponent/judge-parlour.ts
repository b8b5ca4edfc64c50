import type { Hand } from "../hand.ts";
import { figureScore, POT_SCORE } from "../rules/parlour/cloth.ts";
import { leadersOf, sideScores } from "../rules/parlour/scoring.ts";
import { parlourSideOf, seatCount, sideCount, upTo, type ParlourState } from "../rules/parlour/state.ts";
import { isSquopped, type Piece } from "../rules/table.ts";
import { turnsToPot } from "./chances.ts";

// Reconstructed weights, in turns.
/** Beyond the turns that it needs, an unpotted counter is this much worse than a potted one. */
const UNPOTTED = 0.3;
const COVERED = 3;
const DEAD = 6;
const WIN = 5;

/** How far a side is ahead of the average of the others. */
export function judgeParlour(state: ParlourState, side: number, hand: Hand): number {
  const { setup } = state;
  const worths = upTo(sideCount(setup)).map(() => 0);
  for (const counter of state.table.winks) {
    const owner = parlourSideOf(setup, counter.seat);
    // Covering an opponent on purpose is forbidden, so it is given no value.
    const isCovered = owner === side && isSquopped(state.table, counter.id);
    worths[owner]! += (setup.variation === 4 ? figureWorth : raceWorth)(state, counter, isCovered, hand);
  }
  const lead = worths.reduce((sum, worth, owner) => {
    // In a race, the last turns before the finish matter most.
    const standing = setup.variation === 4 ? worth : worth + WIN * Math.exp(worth);
    return sum + (owner === side ? standing : -standing / (worths.length - 1));
  }, 0);
  if (state.ending === null) return lead + Number(state.isExtraShot);
  // A loss costs nothing more, or a player who cannot catch up would dawdle until the stalemate.
  return lead + (leadersOf(sideScores(state)).includes(side) ? WIN : 0);
}

function raceWorth({ table }: ParlourState, counter: Piece, isCovered: boolean, hand: Hand): number {
  if (counter.status === "potted") return 0;
  if (counter.status === "dead") return -DEAD;
  return -UNPOTTED - turnsToPot(table, counter, hand) - (isCovered ? COVERED : 0);
}

/** What it scores now, and a part of what potting it would add while there are shots to spare. */
function figureWorth(state: ParlourState, counter: Piece, isCovered: boolean, hand: Hand): number {
  const { setup, table } = state;
  const score = figureScore(setup.figure, counter);
  if (counter.status === "potted" || isCovered) return score;
  const onLine = table.winks.filter(
    ({ seat, status }) => seat === counter.seat && status === "unplayed",
  ).length;
  const spareShots = Math.max(0, setup.shots - Math.ceil(state.turnNumber / seatCount(setup)) - onLine);
  const hope = spareShots / (spareShots + 3) / (1 + turnsToPot(table, counter, hand));
  return score + hope * (POT_SCORE - score);
}
