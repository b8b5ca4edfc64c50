import { expect, test } from "vitest";
import { arranged, lastNames } from "../../workbench/dev/game-script.ts";
import { PRIOR_CONSTANTS as constants } from "../constants.ts";
import { playShot } from "../play.ts";
import { solveLanding, solvePot } from "../solver.ts";
import { DEGREE } from "../units.ts";
import { namePracticeShot } from "./practice.ts";
import { takeShot } from "./shots.ts";
import { sceneOf } from "./view.ts";

const POTTING = { size: "large", tilt: 1, angle: 65 * DEGREE };
const PLACING = { size: "large", tilt: 0, angle: 55 * DEGREE };
const stroke = ({ tilt, angle }, force, aim = 0) => ({ force, tilt, angle, aim, dig: 0 });
const atPot = (share, style = POTTING) => stroke(style, share * solvePot(constants, style, 0.1).force);
const flying = (metres, aim) => stroke(PLACING, solveLanding(constants, PLACING, metres).force, aim);
const NORTH = Math.PI / 2;

test.each([
  ["a good pot", {}, atPot(1), ["pot"]],
  ["a pot that falls short", {}, atPot(0.69), ["missed pot", "nurdle"]],
  ["a pot that flies over", {}, atPot(1.2), ["missed pot"]],
  ["a pot-style shot away from the pot", {}, { ...atPot(1), aim: NORTH }, ["approach"]],
  ["a squop-style shot towards the pot", {}, flying(0.03), ["approach"]],
  ["a squop that falls short", { "green 1": [-100, 150] }, flying(0.08, NORTH), ["missed squop"]],
  ["the same shot towards a friend", { "red 1": [-100, 150] }, flying(0.08, NORTH), ["approach"]],
  ["the same shot past an opponent", { "green 1": [-70, 150] }, flying(0.08, NORTH), ["approach"]],
])("%s has one name in a game and in practice", (_, others, meant, names) => {
  const game = arranged({ "blue 1": [-100, 0], ...others });
  expect(lastNames(takeShot(game, 0, meant, { constants, hand: null }).game)).toEqual(names);
  const scene = sceneOf(game);
  expect(
    namePracticeShot(constants, scene, { wink: 0, meant }, playShot(constants, scene, 0, meant)),
  ).toEqual(names);
});

test("a pot that the hand sends wide is a missed pot", () => {
  const options = { constants, hand: { force: 0, angle: 0, aim: 2 } };
  const { game } = takeShot(arranged({ "blue 1": [-100, 0] }), 0, atPot(1), options);
  expect(game.log[0].text).toBe("Blue 1: missed pot.");
});

test("with no pot on the mat, a shot at its place is neither a missed pot nor a nurdle", () => {
  const scene = { ...sceneOf(arranged({ "blue 1": [-100, 0] })), pot: false };
  for (const meant of [atPot(0.69), atPot(1)]) {
    const outcome = playShot(constants, scene, 0, meant);
    expect(namePracticeShot(constants, scene, { wink: 0, meant }, outcome)).toEqual(["approach"]);
  }
});
