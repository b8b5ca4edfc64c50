import type { Constants } from "../../engine/constants.ts";
import type { Markings } from "../../engine/rules/rule-set.ts";
import type { PlacedWink, Scene } from "../../engine/scene.ts";
import type { Squop } from "../../engine/squops.ts";
import { winkOf } from "../../engine/wink.ts";

/** Everything at rest on the mat, and what it is played by. A game and practice both show one. */
export interface Position {
  readonly constants: Constants;
  readonly scene: Scene;
  readonly squops: readonly Squop[];
  readonly potted: readonly number[];
  readonly dead: readonly number[];
  readonly markings: Markings;
}

export const POT_CENTRE = { x: 0, y: 0 };

export function winkIn({ scene }: Position, id: number | null): PlacedWink | undefined {
  return scene.winks.find((wink) => wink.id === id);
}

export function unpottedIn({ scene, potted }: Position): PlacedWink[] {
  return scene.winks.filter(({ id }) => !potted.includes(id));
}

export function radiusIn({ constants }: Position, wink: Pick<PlacedWink, "size">): number {
  return winkOf(constants, wink.size).radius;
}

/** How much higher a wink's centre is than that of one lying on the mat. */
export function raisedBy({ constants }: Position, wink: PlacedWink): number {
  return Math.max(0, wink.position.z - constants.winkThickness / 2);
}

/** By what covers what, and then by height: a leaning wink can cover one whose centre is higher than its own. */
export function lowestFirst({ squops }: Position, winks: readonly PlacedWink[]): PlacedWink[] {
  const countBeneath = (id: number): number => {
    const found = new Set([id]);
    for (const each of found) for (const { upper, lower } of squops) if (upper === each) found.add(lower);
    return found.size;
  };
  return winks.toSorted((a, b) => countBeneath(a.id) - countBeneath(b.id) || a.position.z - b.position.z);
}
