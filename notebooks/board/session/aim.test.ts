import { signal } from "@preact/signals-core";
import { expect, test } from "vitest";
import { GRAVITY, PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import { DEFAULT_HAND } from "../../../engine/hand.ts";
import { isPotted, squopsOf } from "../../../engine/squops.ts";
import { rehearse } from "../../../engine/game/practice.ts";
import { drill, PLAYED, positionOf, TARGET, withWink } from "../practice/layout.ts";
import { Aim } from "./aim.ts";
import { likeliestWink } from "./targets.ts";
import { DEGREE } from "../../../engine/units.ts";
import { playShot } from "../../../engine/play.ts";
import { leanOf } from "../../../engine/pose.ts";
import { distance } from "../../../engine/rules/table.ts";

function aiming(layout, constants = PRIOR_CONSTANTS) {
  const position = signal(positionOf(constants, layout));
  const aim = new Aim(position, (id) => position.value.squops.some(({ upper }) => upper === id));
  aim.set(PLAYED);
  const endings = (count) =>
    rehearse({ ...position.value, wink: PLAYED, stroke: aim.stroke.value, hand: DEFAULT_HAND, count }).map(
      ({ winks }) => winks,
    );
  return { aim, position, endings };
}
const from = (range, target = "pot", size = "large") => aiming(drill(PRIOR_CONSTANTS, target, range, size));
const played = (winks) => winks.find(({ id }) => id === PLAYED);

test.each(["large", "small"])(
  "pointing at the pot from 10 cm pots a %s wink most times, with hand scatter",
  (size) => {
    const { aim, endings } = from(0.1, "pot", size);
    aim.pointAt({ kind: "pot" });
    expect(endings(30).filter((winks) => isPotted(PRIOR_CONSTANTS, played(winks))).length).toBeGreaterThan(
      20,
    );
  },
);

test("pointing at a wink 4 cm away squops it most times", () => {
  const { aim, endings } = from(0.04, "squop");
  aim.pointAt({ kind: "wink", id: TARGET });
  const squopped = endings(20).filter((winks) =>
    squopsOf(PRIOR_CONSTANTS, { winks, pot: false, edges: true }).some(({ upper }) => upper === PLAYED),
  );
  expect(squopped.length).toBeGreaterThan(12);
});

test("pointing at a spot lands the wink short of it, so that it stops near", () => {
  const { aim, endings } = from(0.3, null);
  aim.stopAt({ x: 0, y: 0 });
  expect(aim.preview.value.landing.position.x).toBeLessThan(0);
  const stops = endings(21)
    .map((winks) => played(winks).position.x)
    .sort((a, b) => a - b);
  expect(Math.abs(stops[10])).toBeLessThan(0.04);
});

test("the force follows a landing point through a change of angle, as v² = gx/sin 2α says", () => {
  // With no spin, the wink touches as its centre comes down.
  const { aim } = aiming(drill(PRIOR_CONSTANTS, null, 0.2, "large"), { ...PRIOR_CONSTANTS, squopOffset: 0 });
  aim.landAt({ x: 0, y: 0 });
  aim.adjust({ angle: 45 * DEGREE });
  const least = aim.stroke.value.force;
  expect(aim.preview.value.track.duration).toBeCloseTo(Math.sqrt((2 * 0.2) / GRAVITY), 6);
  aim.adjust({ angle: 75 * DEGREE });
  expect(aim.stroke.value.force / least).toBeCloseTo(Math.SQRT2, 6);
});

test.each([
  [0, {}],
  [0.5, { backspin: true }],
  [1, { lean: 20 * DEGREE }],
])("at tilt %d the sight is where the shot first strikes the mat, and turned as it is then", (tilt, spin) => {
  const { aim, position } = from(0.2, null);
  aim.landAt({ x: 0, y: 0 });
  aim.adjust({ tilt, angle: 60 * DEGREE, ...spin });
  const { events, trajectory } = playShot(PRIOR_CONSTANTS, position.value.scene, PLAYED, aim.stroke.value, {
    record: true,
  });
  const struck = trajectory.poseAt(PLAYED, events.find(({ kind }) => kind === "impact").time);
  const { landing } = aim.preview.value;
  expect(distance(landing.position, struck.position)).toBeLessThan(0.2e-3);
  expect(Math.abs(leanOf(landing) - leanOf(struck))).toBeLessThan(2 * DEGREE);
  expect(distance(landing.position)).toBeLessThan(0.011);
});

test("a force set by hand stays through a change of angle, and through new constants", () => {
  const { aim, position } = from(0.2, null);
  aim.landAt({ x: 0, y: 0 });
  aim.adjust({ force: 5 });
  aim.adjust({ angle: 30 * DEGREE });
  position.value = { ...position.value, constants: { ...PRIOR_CONSTANTS, feltStiffness: 30e6 } };
  expect(aim.stroke.value.force).toBe(5);
});

test("digging three quarters of the energy doubles the force, so that the top wink lands where it did", () => {
  const under = { id: TARGET, size: "large", x: 0, y: 0 };
  const { aim } = aiming(withWink({ pot: false, winks: [under] }, { ...under, id: PLAYED, x: 0.004 }));
  aim.landAt({ x: 0.08, y: 0 });
  const plain = aim.stroke.value.force;
  aim.adjust({ dig: 0.75 });
  expect(aim.stroke.value.force / plain).toBeCloseTo(2, 9);
  expect(aim.preview.value.landing.position.x).toBeCloseTo(0.08, 5);
});

test("on felt that stiffens, too, digging leaves the top wink landing where it did", () => {
  const under = { id: TARGET, size: "large", x: 0, y: 0 };
  const power = { ...PRIOR_CONSTANTS, felt: "power", feltExponent: 2.5 };
  const { aim, position } = aiming(
    withWink({ pot: false, winks: [under] }, { ...under, id: PLAYED, x: 0.004 }),
    power,
  );
  aim.landAt({ x: 0.08, y: 0 });
  aim.adjust({ dig: 0.75 });
  const { events } = playShot(power, position.value.scene, PLAYED, aim.stroke.value);
  const impact = events.find(
    ({ kind, wink, surface }) => kind === "impact" && wink === PLAYED && surface === "mat",
  );
  expect(impact.position.x).toBeCloseTo(0.08, 2);
  expect(aim.preview.value.landing.position.x).toBeCloseTo(0.08, 5);
});

test("a pot that cannot be reached is explained, and the preview shows what the wink would hit", () => {
  const { aim } = from(0.1);
  aim.pointAt({ kind: "pot" });
  aim.adjust({ angle: 15 * DEGREE });
  expect(aim.advice.value).toContain("raise the angle");
  aim.adjust({ force: 12 });
  expect(aim.advice.value).toBeNull();
  expect(aim.preview.value.description).toContain("Hits the pot’s side");
});

test.each(
  [0, 90 * DEGREE].flatMap((angle) =>
    [0, 50].flatMap((force) => ["vacuum", "air"].map((model) => [angle, force, model])),
  ),
)("a stroke at %f rad with %f N in %s has a finite preview", (angle, force, model) => {
  const { aim } = aiming(drill(PRIOR_CONSTANTS, "pot", 0.1, "small"), { ...PRIOR_CONSTANTS, model });
  aim.adjust({ angle, force });
  expect(aim.preview.value.description).toMatch(/, \d+ mm away/);
});

test("a wink against the pot is passed over while another is free", () => {
  const winks = [0.031, 0.2, 0.12].map((x, id) => ({ id, size: "large", x, y: 0 }));
  const position = positionOf(PRIOR_CONSTANTS, { pot: true, winks });
  expect([likeliestWink(position, [0, 1, 2]), likeliestWink(position, [0])]).toEqual([2, 0]);
});

test.each(["large", "small"])(
  "at any distance from the pot, a %s wink is offered a pot or a way out, never a dud",
  (size) => {
    for (let millimetres = 27; millimetres < 70; millimetres += 2) {
      const { aim, position } = from(millimetres / 1000, "pot", size);
      aim.suggest(PLAYED);
      const rest = played(
        playShot(PRIOR_CONSTANTS, position.value.scene, PLAYED, aim.stroke.value).scene.winks,
      );
      const isPlaced = Math.abs(distance(rest.position) - 0.1) < 0.025;
      expect(isPotted(PRIOR_CONSTANTS, rest) || isPlaced, `from ${millimetres} mm`).toBe(true);
    }
  },
);
