import type { Constants } from "../constants.ts";
import { idsOf } from "../rules/landing.ts";
import { labelOf, pieceOf } from "../rules/table.ts";
import { capitalised } from "../words.ts";
import type { Pose } from "../scene.ts";
import type { Point } from "../shadow.ts";
import type { Game, Shot } from "./game.ts";
import { SIZE_NAMES, strokeProblem } from "./shots.ts";

/** Metres. The engine may notice a fast wink's crossing a little late. */
const SLACK = 0.05;
/** Metres. Every wink of the largest game, stacked on the tallest pot, is lower. */
const HIGHEST_REST = 0.25;
const QUATERNION_SLACK = 1e-4;

/** What is impossible about a saved shot, whatever the position was; null if nothing is. */
export function shotProblem(
  { equipment, state }: Game,
  { wink, constants, meant, stroke, effect }: Shot,
): string | null {
  const resized = SIZE_NAMES.find((name) => constants[name] !== equipment[name]);
  if (resized !== undefined) return `${resized} is not what the game began with.`;
  const ended = [...idsOf(effect.moved), ...idsOf(effect.offMat)];
  const stranger = [wink, ...ended, ...effect.enteredPot, ...effect.hits.flat()].find(
    (id) => id >= state.table.winks.length,
  );
  if (stranger !== undefined) return `There is no wink numbered ${stranger}.`;
  const problems = [
    [ended.find((id, place) => ended.indexOf(id) !== place), "ends in two places"],
    [effect.moved.find((pose) => !canRestAt(equipment, pose))?.id, "rests where no wink can"],
    [effect.moved.find((pose) => !isUnitTurn(pose))?.id, "has an impossible attitude"],
    [
      effect.offMat.find((point) => Math.abs(beyondEdge(equipment, point)) > SLACK)?.id,
      "leaves the mat far from its edge",
    ],
  ] as const;
  for (const [id, problem] of problems)
    if (id !== undefined) return `${capitalised(labelOf(id))} ${problem}.`;
  const { size } = pieceOf(state.table, wink);
  return strokeProblem(constants, size, meant) ?? strokeProblem(constants, size, stroke);
}

function beyondEdge({ matLength, matWidth }: Constants, { x, y }: Point): number {
  return Math.max(Math.abs(x) - matLength / 2, Math.abs(y) - matWidth / 2);
}

function canRestAt(equipment: Constants, { position }: Pose): boolean {
  return beyondEdge(equipment, position) <= 0 && position.z > 0 && position.z < HIGHEST_REST;
}

function isUnitTurn({ orientation: { x, y, z, w } }: Pose): boolean {
  return Math.abs(Math.hypot(x, y, z, w) - 1) < QUATERNION_SLACK;
}
