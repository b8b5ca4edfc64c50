/** Two published feats of potting, attempted in the engine with the computer's own strokes. */
import { PRIOR_CONSTANTS as constants } from "../../../engine/constants.ts";
import { strayStroke, type Hand } from "../../../engine/hand.ts";
import { approaches, potShots } from "../../../engine/opponent/candidates.ts";
import { dropWink, flatWink } from "../../../engine/place.ts";
import { playShot } from "../../../engine/play.ts";
import { potOf } from "../../../engine/pot.ts";
import type { Random } from "../../../engine/random.ts";
import { polar } from "../../../engine/rules/placing.ts";
import { isSquopped, tableOf, type Piece } from "../../../engine/rules/table.ts";
import type { PlacedWink, Scene } from "../../../engine/scene.ts";
import { isPotted } from "../../../engine/squops.ts";

/** ETwA's record for 12 small winks from 3 ft, and the score from a heap of 24 that marks an expert. */
export const RECORD_SHOTS = 21;
export const EXPERT_SHOTS = 30;

const THREE_FEET = 0.9144;
/** Metres from the pot's centre to the heap's. The player puts the pot where it suits. */
const HEAP_DISTANCE = 0.07;
/** With a smaller chance of potting than this, an approach saves shots. */
const WORTH_A_TRY = 0.3;

/** Shots to pot 12 small winks from 3 ft, one after another. The first shot is at the pot, or a bring-in. */
export function twelveFromThreeFeet(hand: Hand, random: Random, opening: "pot" | "bring in"): number {
  const start = [flatWink(constants, 0, "small", -THREE_FEET, 0)];
  let shots = 0;
  for (let count = 0; count < 12; count++) shots += shotsToPot(start, hand, random, opening === "pot");
  return shots;
}

/** Shots to pot a whole set, dropped one by one within the outline of the pot's mouth. */
export function twentyFourFromHeap(hand: Hand, random: Random): number {
  let scene: Scene = { winks: [], pot: true, edges: false };
  for (let id = 0; id < 24; id++) {
    const radius = potOf(constants).topRadius * Math.sqrt(random.uniform(0, 1));
    const spot = polar(radius, random.uniform(0, 2 * Math.PI), { x: -HEAP_DISTANCE, y: 0 });
    scene = dropWink(constants, scene, { id, size: id % 3 === 0 ? "large" : "small", ...spot });
  }
  return shotsToPot(scene.winks, hand, random);
}

/** Plays the highest uncovered wink, at the pot unless the odds are poor. Potted winks are taken out. */
function shotsToPot(start: readonly PlacedWink[], hand: Hand, random: Random, opensAtPot = false): number {
  let shots = 0;
  for (let winks = start; winks.length > 0; shots++) {
    const pieces = winks.map((wink, id): Piece => ({ ...wink, id, seat: 0, status: "live" }));
    const table = tableOf(constants, pieces);
    const covered = ({ id }: Piece): number => Number(isSquopped(table, id));
    const piece = pieces.toSorted((a, b) => covered(a) - covered(b) || b.position.z - a.position.z)[0]!;
    const situation = { constants, table, hand, breadth: 1, isFriendly: (): boolean => true };
    const least = opensAtPot && shots === 0 ? 0 : WORTH_A_TRY;
    const { stroke } =
      potShots(situation, piece).find(({ chance }) => chance >= least) ??
      approaches(situation, piece, "approach")[0]!;
    const scene = { winks: pieces, pot: true, edges: false };
    const after = playShot(constants, scene, piece.id, strayStroke(constants, stroke, hand, random)).scene;
    winks = after.winks.filter((wink) => !isPotted(constants, wink));
  }
  return shots;
}
