import { expect, test } from "vitest";
import { PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import { playShot } from "../../../engine/play.ts";
import { leanOf } from "../../../engine/pose.ts";
import { distance } from "../../../engine/rules/table.ts";
import { DEGREE } from "../../../engine/units.ts";
import { winkIn } from "../position.ts";
import {
  drill,
  LAYOUT,
  layoutOf,
  PLAYED,
  positionAt,
  positionOf,
  TARGET,
  without,
  withWink,
} from "./layout.ts";

const constants = PRIOR_CONSTANTS;
const stored = (layout) => LAYOUT.parse(JSON.parse(JSON.stringify(layout)));
const large = (id, x, y = 0) => ({ id, size: "large", x, y });

function after(layout, force, degrees, tilt) {
  const stroke = { force, tilt, angle: degrees * DEGREE, aim: 0, dig: 0 };
  return positionAt(
    constants,
    playShot(constants, positionOf(constants, layout).scene, PLAYED, stroke).scene,
  );
}

test("wherever a shot leaves the winks, that is where they lie for the next", () => {
  const layout = withWink(drill(constants, "pot", 0.1, "large"), large(TARGET, -0.04, 0.008));
  const rests = [drill(constants, "pot", 0.1, "large"), layout].flatMap((start) =>
    Array.from({ length: 12 }, (_, step) => after(start, 4.5 + step / 4, 65, 1)),
  );
  const played = rests.map((rest) => winkIn(rest, PLAYED));
  expect(played.some(({ position }) => distance(position) > 0.029 && distance(position) < 0.034)).toBe(true);
  expect(played.some((wink) => leanOf(wink) > 2 * DEGREE)).toBe(true);
  for (const rest of rests) expect(positionOf(constants, stored(layoutOf(rest))).scene).toEqual(rest.scene);
});

test("a wink against the pot stays there when another is added, and when the sizes change", () => {
  const rest = after(drill(constants, "pot", 0.1, "large"), 5.25, 65, 1);
  const { position } = winkIn(rest, PLAYED);
  const added = positionOf(constants, withWink(layoutOf(rest), large(TARGET, 0.1)));
  expect(winkIn(added, PLAYED).position).toEqual(position);
  const resized = positionOf({ ...constants, winkThickness: 2e-3 }, layoutOf(rest));
  expect(distance(winkIn(resized, PLAYED).position, position)).toBeLessThan(0.5e-3);
  expect(winkIn(resized, PLAYED).position.z).toBeCloseTo(1e-3, 5);
});

// The pot's foot is 19 mm in radius and the wink 11 mm, so it cannot lie nearer than 30 mm.
test.each([
  [34, 34],
  [31, 31],
  [25, 30],
])("a wink put down %i mm from the middle of the pot lies flat at %i mm", (put, lies) => {
  const wink = winkIn(positionOf(constants, { pot: true, winks: [large(PLAYED, -put / 1000)] }), PLAYED);
  expect(wink.position.x * 1000).toBeCloseTo(-lies, 0);
  expect(leanOf(wink)).toBe(0);
});

test("a wink falls when the one that it rested on is taken away", () => {
  const pile = positionOf(constants, { pot: true, winks: [large(TARGET, 0.1), large(PLAYED, 0.104)] });
  const left = positionOf(constants, without(layoutOf(pile), TARGET));
  expect(winkIn(left, PLAYED).position.z).toBeCloseTo(constants.winkThickness / 2, 4);
});
