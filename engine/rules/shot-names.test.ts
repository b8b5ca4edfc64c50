import { expect, test } from "vitest";
import { arranged, lastNames, shoot } from "../../workbench/dev/game-script.ts";
import { SHOT_NAMES } from "./shot-names.ts";

const lone = { "blue 1": [100, 0] };
const onGreen = { "blue 1": [100, 0, 1], "green 1": [104, 0] };
const onRed = { "blue 1": [100, 0, 1], "red 1": [104, 0] };
const pileAt = (x) => ({ ...lone, "green 1": [x, 0, 1], "red 1": [x + 4, 0] });
const hitsGreen = { hits: [["blue 1", "green 1"]] };

const SCENARIOS = [
  [["pot"], lone, { "blue 1": "pot" }],
  [["Carnovsky"], {}, { "blue 1": "pot" }],
  [["scrunge"], lone, { "blue 1": [-80, 0] }, { enteredPot: ["blue 1"] }],
  [["nurdle"], lone, { "blue 1": [32, 0] }],
  [["bring-in"], {}, { "blue 1": [-100, 0] }],
  [["approach"], lone, { "blue 1": [60, 0] }],
  [["squop"], { ...lone, "green 1": [150, 0] }, { "blue 1": [145, 0, 1] }],
  [["squop", "bring-in"], { "green 1": [150, 0] }, { "blue 1": [145, 0, 1] }],
  [["doubleton"], { ...lone, "green 1": [150, 12], "yellow 1": [150, -12] }, { "blue 1": [150, 0, 1] }],
  [["sub"], { ...lone, "green 1": [150, 0] }, { "blue 1": [145, 0], "green 1": [151, 0, 1] }],
  [["boondock"], onGreen, { "blue 1": [115, 0], "green 1": [600, 0] }],
  [
    ["John Lennon memorial shot"],
    { ...onGreen, "yellow 1": [130, 0] },
    { "blue 1": [128, 0, 1], "green 1": [600, 0] },
  ],
  [["lunch"], onGreen, { "blue 1": [80, 0], "green 1": "pot" }],
  [["pot"], onRed, { "blue 1": [80, 0], "red 1": "pot" }],
  [["gromp"], { ...onGreen, "yellow 1": [150, 0] }, { "blue 1": [146, 0, 2], "green 1": [142, 0, 1] }],
  [["Bristol"], onGreen, { "blue 1": [140, 0, 1], "green 1": [146, 0] }],
  [["piddle"], onRed, { "blue 1": [98, 0], "red 1": [125, 0] }],
  [["chip-out"], onGreen, { "blue 1": [98, 0], "green 1": [135, 0] }],
  [["pile flip"], onGreen, { "blue 1": [110, 0], "green 1": [106, 0, 1] }],
  [["knock-off"], pileAt(200), { "blue 1": [170, 0], "green 1": [240, 0] }, hitsGreen],
  [["bomb"], pileAt(400), { "blue 1": [440, 0], "green 1": [401, 0, 1] }, hitsGreen],
  [["bomb", "knock-off"], pileAt(400), { "blue 1": [440, 30], "green 1": [450, 0] }, hitsGreen],
  [["Good shot"], pileAt(130), { "blue 1": [220, 30], "green 1": [190, 0] }, hitsGreen],
];

test.each(SCENARIOS)("a shot is named %j", (names, before, after, events) => {
  expect(lastNames(shoot(arranged(before), after, events))).toEqual(names);
});

test("every name has a scenario", () => {
  // A miss is told by its stroke, so game/intent.test.ts plays those.
  const named = ["missed pot", "missed squop", ...SCENARIOS.flatMap(([names]) => names)];
  expect(new Set(named)).toEqual(new Set(Object.keys(SHOT_NAMES)));
});

test("the log gives the wink and the names, before the rulings", () => {
  const { log } = shoot(arranged(lone), { "blue 1": [-32, 0] }, { enteredPot: ["blue 1"] });
  expect(log.map(({ text }) => text)).toEqual([
    "Blue 1: scrunge and nurdle.",
    "Blue 1 bounced out of the pot, and stays where it stopped.",
  ]);
});

test("a wink sent off the mat is no bring-in", () => {
  expect(shoot(arranged(), { "blue 1": { off: [0, 457] } }).log[0].text).toBe("Blue 1: off the mat.");
});

test("a counter potted from the 1890 game's starting line is a pot, and no Carnovsky", () => {
  expect(lastNames(shoot(arranged({}, { rules: "1890" }), { "blue 1": "pot" }))).toEqual(["pot"]);
});
