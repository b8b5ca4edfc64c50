import { expect, test } from "vitest";
import { PRIOR_CONSTANTS } from "../constants.ts";
import { tumbled } from "../pose.ts";
import { potOf, rimCentreHeight } from "../pot.ts";
import { seededRandom } from "../random.ts";
import { winkOf } from "../wink.ts";
import { Body } from "./body.ts";
import { PotWall } from "./pot-wall.ts";

/** The least gap from either edge of the wink to the wall, tried every half degree. */
function sampledGap(pot, side, body, aim) {
  const flare = (pot.topRadius - pot.baseRadius) / rimCentreHeight(pot) ** 2;
  const axis = [body.ax, body.ay, body.az];
  const level = [-Math.sin(aim), Math.cos(aim), 0];
  const sloping = [-axis[2] * level[1], axis[2] * level[0], axis[0] * level[1] - axis[1] * level[0]];
  let least = Infinity;
  for (let sample = 0; sample < 1440; sample++) {
    const angle = (Math.PI * sample) / 360;
    const face = sample < 720 ? body.halfThickness : -body.halfThickness;
    const [x, y, z] = [body.x, body.y, body.z].map(
      (centre, k) =>
        centre + face * axis[k] + body.radius * (Math.cos(angle) * level[k] + Math.sin(angle) * sloping[k]),
    );
    const beyond = Math.hypot(x, y) - pot.baseRadius - flare * z * z + (side < 0 ? pot.wall : 0);
    least = Math.min(least, (side * beyond) / Math.hypot(1, 2 * flare * z));
  }
  return least;
}

test.each([
  ["usual", {}, 3e-6],
  ["most flared", { potHeight: 0.025, potTopDiameter: 0.07, potBaseDiameter: 0.034 }, 100e-6],
])(
  "a wink that touches the wall of the %s pot is found to, on either side and at any attitude",
  (_, changes, limit) => {
    const constants = { ...PRIOR_CONSTANTS, ...changes };
    const pot = potOf(constants);
    for (let seed = 0; seed < 60; seed++) {
      const random = seededRandom("wall", seed);
      const side = seed % 2 ? 1 : -1;
      const aim = random.uniform(0, 2 * Math.PI);
      const position = { x: side > 0 ? 0.05 : 0, y: 0, z: random.uniform(0.012, pot.height - 0.011) };
      const body = new Body(winkOf(constants, "large"), {
        position,
        orientation: tumbled(aim, random.uniform(0, 3.2)),
      });
      for (let round = 0; round < 6; round++) body.x -= side * sampledGap(pot, side, body, aim);
      const wall = new PotWall(pot, side);
      wall.measure(body, null);
      expect(Math.abs(wall.gap - sampledGap(pot, side, body, aim))).toBeLessThan(limit);
    }
  },
);
