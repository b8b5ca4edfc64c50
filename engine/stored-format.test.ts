import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { parseProfile } from "../calibration/profile/parse.ts";
import { fixturePath } from "../workbench/dev/known-answers.ts";
import { loadGame, saveGame } from "./game/saved-game.ts";
import { upgraded } from "./stored-format.ts";

// A later release, which has gained a constant.
vi.mock("./constants.ts", async (original) => {
  const today = await original();
  const specs = {
    ...today.CONSTANT_SPECS,
    rimBevel: { ...today.CONSTANT_SPECS.potWall, title: "Rim bevel" },
  };
  const names = Object.keys(specs);
  return {
    ...today,
    CONSTANT_SPECS: specs,
    CONSTANT_NAMES: names,
    specOf: (name) => specs[name],
    mapConstants: (valueOf) => Object.fromEntries(names.map((name) => [name, valueOf(name)])),
  };
});

const released = (name) => readFileSync(fixturePath(`released/9b17153/${name}`), "utf8");

test("a released profile opens whole after a constant is added, and takes its default", () => {
  const { constants } = parseProfile(released("club.json"), "club.json");
  expect(constants).toMatchObject(JSON.parse(released("club.json")).constants);
  expect(constants.rimBevel).toMatchObject({ value: 1e-3, provenance: "reconstructed" });
});

test("a released game loads whole after a constant is added", () => {
  const { setup, constants, moves } = JSON.parse(released("game.json"));
  const saved = JSON.parse(saveGame(loadGame(released("game.json"))));
  // Version 2 adds no lean and no backspin to each stroke.
  const upright = ({ meant, stroke }) =>
    meant && { meant: [...meant, 0, false], stroke: [...stroke, 0, false] };
  expect(saved).toMatchObject({
    setup,
    constants,
    moves: moves.map((move) => ({ ...move, ...upright(move) })),
  });
  expect(saved.constants[0].rimBevel).toBe(1e-3);
});

test("a profile that lacks one of the first constants is still refused", () => {
  const profile = JSON.parse(released("club.json"));
  delete profile.constants.potOffset;
  expect(() => parseProfile(JSON.stringify(profile), "club.json")).toThrow("constants.potOffset is missing");
});

test("upgrades run in turn from the stored version, and leave a newer one alone", () => {
  const upgrades = [
    (data) => ({ ...data, steps: `${data.steps}a` }),
    (data) => ({ ...data, steps: `${data.steps}b` }),
  ];
  expect([1, 2, 3, 4].map((version) => upgraded({ version, steps: "" }, upgrades))).toEqual([
    { version: 3, steps: "ab" },
    { version: 3, steps: "b" },
    { version: 3, steps: "" },
    { version: 4, steps: "" },
  ]);
});
