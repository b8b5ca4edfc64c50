import { afterAll, expect, test } from "vitest";
import { createSandbox } from "../../dev/cli.ts";

const box = createSandbox();
afterAll(() => box.remove());

const SHORT = ["selfplay", "--level", "novice", "--minutes", "1", "--games", "2"];

test("tournament games total 7 points, and do not depend on the number of workers", async () => {
  const [one, two] = await Promise.all(["1", "2"].map((workers) => box.json(...SHORT, "--workers", workers)));
  expect(two).toEqual(one);
  expect(one.games).toHaveLength(2);
  expect(Object.values(one.endings).reduce((sum, count) => sum + count)).toBe(2);
  for (const game of one.games) {
    expect(one.endings[game.ending]).toBe(one.games.filter(({ ending }) => ending === game.ending).length);
    expect(Object.keys(game)).toEqual(["ending", "winner", "gamePoints", "shots", "pots", "squops"]);
    expect(Object.keys(game.gamePoints)).toEqual(["blue", "green", "red", "yellow"]);
    expect(Object.values(game.gamePoints).reduce((sum, points) => sum + points)).toBeCloseTo(7, 12);
  }
});

test("a parlour match prints a table and the level's average, with progress on stderr", async () => {
  const flags = "--rules 1890 --variation 4 --shots 2 --players 3 --level club --against novice";
  const { code, stdout, stderr } = await box.run("selfplay", ...flags.split(" "));
  expect(code).toBe(0);
  expect(stdout).toMatch(/Game +Ending +Winner +Blue +Green +Red +Shots[^]*figure.* 6 [^]*Club averaged/);
  expect(stdout).toContain("The game ended on the figure's scores.");
  expect(stderr).toContain("Playing: 1/1");
});

test.each([
  ["--variation 2", "add --rules 1890"],
  ["--rules 1890 --partners --players 3", "partners need 4, 6 or 8"],
  ["--games 0", "at least 1"],
])("%s is the user's mistake, and the cure is given", async (flags, cure) => {
  const { code, stdout, stderr } = await box.run("selfplay", ...flags.split(" "));
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(cure);
});
