import type { Constants } from "./constants.ts";

/** A thin cup about the z axis. Its floor is as thick as its wall, and its rim is rounded. */
export interface Pot {
  readonly height: number;
  /** Outside radii. */
  readonly topRadius: number;
  readonly baseRadius: number;
  readonly wall: number;
}

export function potOf(constants: Constants): Pot {
  return {
    height: constants.potHeight,
    topRadius: constants.potTopDiameter / 2,
    baseRadius: constants.potBaseDiameter / 2,
    wall: constants.potWall,
  };
}

/** The height of the centre of the rim's rounding, where the wall's curve ends. */
export function rimCentreHeight(pot: Pot): number {
  return pot.height - pot.wall / 2;
}

/** The wall is a parabola that leaves the base upright and flares to the rim, so it is concave from outside. */
export function outerRadiusAt(pot: Pot, height: number): number {
  const share = Math.min(1, Math.max(0, height / rimCentreHeight(pot)));
  return pot.baseRadius + (pot.topRadius - pot.baseRadius) * share * share;
}

const OUTLINE_STEPS = 12;

/** Half the pot's section as a closed polygon, for drawing: out along the base, over the rim, back along the floor. */
export function potOutline(pot: Pot): { radius: number; height: number }[] {
  const shares = Array.from({ length: OUTLINE_STEPS + 1 }, (_, index) => index / OUTLINE_STEPS);
  const top = rimCentreHeight(pot);
  const outside = shares.map((share) => ({ radius: outerRadiusAt(pot, share * top), height: share * top }));
  const rim = shares.slice(1, -1).map((share) => ({
    radius: pot.topRadius - (pot.wall / 2) * (1 - Math.cos(Math.PI * share)),
    height: top + (pot.wall / 2) * Math.sin(Math.PI * share),
  }));
  const inside = shares
    .map((share) => top - share * (top - pot.wall))
    .map((height) => ({ radius: outerRadiusAt(pot, height) - pot.wall, height }));
  return [{ radius: 0, height: 0 }, ...outside, ...rim, ...inside, { radius: 0, height: pot.wall }];
}
