import { cross } from "d3";
import type { Constants } from "../../../engine/constants.ts";
import { nurdleDistance, type ShotName } from "../../../engine/rules/shot-names.ts";
import { distance, WINKS_A_COLOUR } from "../../../engine/rules/table.ts";
import { startingTable } from "../../../engine/rules/tournament/mat.ts";
import type { Stroke } from "../../../engine/scene.ts";
import type { Point } from "../../../engine/shadow.ts";
import { solveLanding } from "../../../engine/solver.ts";
import { DEGREE } from "../../../engine/units.ts";
import { POT_CENTRE, winkIn, type Position } from "../position.ts";
import { bearingOf, solveTarget, usualManner, type Target } from "../session/targets.ts";
import { drill, FIRST_RANGE, PLAYED, TARGET, type Layout } from "./layout.ts";

/** A shot to learn. Its strokes are given by how far they fly, and the engine picks one that works on the felt in play. */
interface SetShot {
  readonly layout: (constants: Constants) => Layout;
  /** Pointing at this gives the first stroke to try. */
  readonly target?: Target;
  /** Likeliest first. */
  readonly strokes: (position: Position) => Stroke[];
  readonly tip: string;
}

/** Metres. */
const SQUOP_RANGE = 0.04;
const BOONDOCK_FLIGHT = 0.3;
/** Of a flight, nearest to the whole first. */
const SHARES = [1, 0.9, 1.1, 0.8, 1.2, 0.7, 1.3, 0.6, 0.5, 0.4];
const YELLOW = 3 * WINKS_A_COLOUR;

/** Squop-style strokes towards a point, for each angle in degrees, each dig and each share of a flight in metres. */
function strokesAt(
  position: Position,
  point: Point,
  flight: number,
  angles: readonly number[],
  digs: readonly number[] = [0],
): Stroke[] {
  const { size, position: start } = winkIn(position, PLAYED)!;
  return cross(angles, SHARES).flatMap(([degrees, share]) => {
    const style = { tilt: 0, angle: degrees * DEGREE };
    const solution = solveLanding(position.constants, { ...style, size }, share * flight);
    if (!solution.solved) return [];
    return digs.map((dig) => ({ ...style, force: solution.force, aim: bearingOf(start, point), dig }));
  });
}

/** Blue on green, `ahead` of it by a share of a wink's width, on the side away from the pot. */
function pile({ largeDiameter }: Constants, ahead: number, ...others: Layout["winks"]): Layout {
  const under = { id: TARGET, size: "large", x: -FIRST_RANGE, y: 0 } as const;
  return {
    pot: true,
    winks: [...others, under, { ...under, id: PLAYED, x: under.x - ahead * largeDiameter }],
  };
}

const AWAY = { x: -1, y: 0 };
const grompRange = ({ largeDiameter }: Constants): number => 1.45 * largeDiameter;

export const SET_SHOTS = {
  pot: {
    layout: (constants) => drill(constants, "pot", FIRST_RANGE, "large"),
    target: { kind: "pot" },
    strokes: (position) =>
      cross([65, 70, 75, 60, 80], [1, 0.5, 0]).flatMap(([degrees, tilt]) =>
        pointedAt(position, { kind: "pot" }, { angle: degrees * DEGREE, tilt }),
      ),
    tip: "Go steeply enough to clear the rim.",
  },
  squop: {
    layout: (constants) => drill(constants, "squop", SQUOP_RANGE, "large"),
    target: { kind: "wink", id: TARGET },
    strokes: (position) => strokesAt(position, POT_CENTRE, 0.8 * SQUOP_RANGE, [55, 65, 45, 75]),
    tip: "Land short, and let it run on.",
  },
  "bring-in": {
    layout(constants) {
      const { size, position } = startingTable(constants).winks[PLAYED]!;
      return { pot: true, winks: [{ id: PLAYED, size, x: position.x, y: position.y }] };
    },
    strokes: (position) =>
      strokesAt(position, POT_CENTRE, 0.65 * distance(winkIn(position, PLAYED)!.position), [55, 45]),
    tip: "Stop near the pot.",
  },
  nurdle: {
    layout: (constants) => drill(constants, "pot", FIRST_RANGE, "large"),
    strokes: (position) =>
      strokesAt(
        position,
        POT_CENTRE,
        0.8 * (FIRST_RANGE - nurdleDistance(position.constants, "large")),
        [40, 55, 25, 65],
      ),
    tip: "Play softly and low, so that it slides up to the pot.",
  },
  boondock: {
    layout: (constants) => pile(constants, -0.25),
    strokes: (position) => strokesAt(position, AWAY, BOONDOCK_FLIGHT, [45, 30], [0.9, 1]),
    tip: "Dig hard, so that the lower wink takes nearly all of the stroke.",
  },
  gromp: {
    layout: (constants) =>
      pile(constants, 0.15, { id: YELLOW, size: "large", x: -FIRST_RANGE - grompRange(constants), y: 0 }),
    strokes: (position) =>
      strokesAt(
        position,
        AWAY,
        1.5 * grompRange(position.constants),
        [60, 70, 80, 50],
        [0.4, 0.45, 0.5, 0.55],
      ),
    tip: "Dig by about half, so that both winks hop together.",
  },
  Bristol: {
    layout: (constants) => pile(constants, -0.35),
    strokes: (position) => strokesAt(position, AWAY, SQUOP_RANGE, [45, 55, 35, 65], [0.5, 0.55, 0.6, 0.45]),
    tip: "Start with the top wink behind, and dig by about half.",
  },
} satisfies Partial<Record<ShotName, SetShot>>;

export type SetShotName = keyof typeof SET_SHOTS;

function pointedAt(position: Position, target: Target, change: Partial<Stroke> = {}): Stroke[] {
  const wink = winkIn(position, PLAYED)!;
  const manner = { ...usualManner(position, wink, target), ...change };
  const solution = solveTarget(position, wink, target, manner);
  return "force" in solution ? [{ ...manner, ...solution }] : [];
}

/** The strokes to try for a set shot, each with the target that it follows, if any. */
export function candidatesFor(name: SetShotName, position: Position): { stroke: Stroke; target?: Target }[] {
  const { target, strokes }: SetShot = SET_SHOTS[name];
  const pointed = target ? pointedAt(position, target).map((stroke) => ({ stroke, target })) : [];
  return [...pointed, ...strokes(position).map((stroke) => ({ stroke }))];
}
