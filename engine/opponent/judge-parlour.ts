import type { Hand } from "../hand.ts";
import { figureScore, POT_SCORE } from "../rules/parlour/cloth.ts";
import { leadersOf, sideScores } from "../rules/parlour/scoring.ts";
import { parlourSideOf, seatCount, sideCount, type ParlourState } from "../rules/parlour/state.ts";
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
  let lead = 0;
  for (const counter of state.table.winks) {
    const isOwn = parlourSideOf(setup, counter.seat) === side;
    // Covering an opponent on purpose is forbidden, so it is given no value.
    const isCovered = isOwn && isSquopped(state.table, counter.id);
    const worth = (setup.variation === 4 ? figureWorth : raceWorth)(state, counter, isCovered, hand);
    lead += isOwn ? worth : -worth / (sideCount(setup) - 1);
  }
  if (state.ending === null) return lead + Number(state.isExtraShot);
  return lead + (leadersOf(sideScores(state)).includes(side) ? WIN : -WIN);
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
