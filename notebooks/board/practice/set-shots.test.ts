import { describe, expect, test } from "vitest";
import { PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import { findStroke } from "../../../engine/game/practice.ts";
import { playShot } from "../../../engine/play.ts";
import { distance } from "../../../engine/rules/table.ts";
import { winkIn } from "../position.ts";
import { PLAYED, positionAt, positionOf, TARGET } from "./layout.ts";
import { candidatesFor, SET_SHOTS } from "./set-shots.ts";

const MATS = {
  "the priors": {},
  "soft, lively, slippery felt in air": {
    feltStiffness: 25e6,
    matRestitution: 0.6,
    matFriction: 0.2,
    model: "air",
  },
  "hard, dead felt and a squidger that spins": {
    feltStiffness: 300e6,
    energyReturn: 0.15,
    matRestitution: 0.12,
    matFriction: 0.9,
    squopOffset: 1.2e-3,
  },
  "felt that stiffens": { felt: "power", feltExponent: 2.5, feltStiffness: 20e6 },
  "thick, wide winks and a tall pot": { winkThickness: 2.4e-3, largeDiameter: 0.025, potHeight: 0.05 },
};

/** Each shot by the manual's definition, from where the winks end. */
const IS_MADE = {
  pot: ({ after }) => after.potted.includes(PLAYED),
  squop: ({ covers }) => covers(PLAYED, TARGET),
  "bring-in": ({ end }) => distance(end(PLAYED)) < 0.4,
  nurdle: ({ end, after: { constants, potted } }) =>
    potted.length === 0 &&
    distance(end(PLAYED)) < (constants.potTopDiameter + constants.largeDiameter) / 2 + 0.005,
  boondock: ({ went }) => went(TARGET) > 0.15 && went(PLAYED) < Math.min(0.15, went(TARGET) / 2),
  gromp: ({ covers }) => covers(PLAYED, TARGET) && (covers(TARGET, 18) || covers(PLAYED, 18)),
  Bristol: ({ covers, went, end }) =>
    covers(PLAYED, TARGET) && went(TARGET) > 0.01 && end(PLAYED).x > end(TARGET).x,
};

describe.each(Object.entries(MATS))("on %s", (_, changes) => {
  const constants = { ...PRIOR_CONSTANTS, ...changes };
  test.each(Object.keys(SET_SHOTS))("the set stroke makes a %s", (name) => {
    const before = positionOf(constants, SET_SHOTS[name].layout(constants));
    const { stroke } = findStroke({ ...before, wink: PLAYED }, name, candidatesFor(name, before));
    const after = positionAt(constants, playShot(constants, before.scene, PLAYED, stroke).scene);
    const end = (id) => winkIn(after, id).position;
    const went = (id) => distance(winkIn(before, id).position, end(id));
    const covers = (top, bottom) =>
      after.squops.some(({ upper, lower }) => upper === top && lower === bottom);
    expect(IS_MADE[name]({ after, end, went, covers })).toBe(true);
  });
});

test("when no stroke makes the shot, none is offered", () => {
  const before = positionOf(PRIOR_CONSTANTS, SET_SHOTS.pot.layout(PRIOR_CONSTANTS));
  expect(findStroke({ ...before, wink: PLAYED }, "gromp", candidatesFor("pot", before))).toBeUndefined();
});
