import { readFileSync } from "node:fs";
import { afterAll, expect, it } from "vitest";
import { createSandbox } from "../../dev/cli.ts";
import { fixturePath, TRUTHS } from "../../dev/known-answers.ts";

const box = createSandbox();
const [fast, slow] = ["240fps", "saved-as-30fps"].map((name) => fixturePath(`rim-track-${name}.csv`));
afterAll(() => box.remove());

it("measures the rest of a batch when one file cannot be read, and exits with 2", async () => {
  const bad = box.write("bad.txt", "t,x,v_{x}\n0,1,2\n");
  const { code, stdout, stderr } = await box.run("track", fast, bad, slow, "--rim", "--json");
  const { tracks, errors } = JSON.parse(stdout);
  expect(code).toBe(2);
  expect(stderr).toMatch(/bad.txt, line 1: there is no y column/);
  expect(errors).toHaveLength(1);
  expect(tracks).toMatchObject([
    {
      points: 85,
      verdict: "ok",
      speed: expect.closeTo(1.45, 2),
      elevation: expect.closeTo((58 * Math.PI) / 180, 2),
      bounces: [],
    },
    { verdict: "suspect", warnings: [{ code: "frame-rate", cures: ["--fps 240"] }] },
  ]);
});

it("shows its guesses, and the flag that would cure a warning", async () => {
  const { code, stdout } = await box.run("track", slow, "--rim");
  expect(code).toBe(0);
  expect(stdout).toMatch(/Unit +m \(assumed\)/);
  expect(stdout).toContain("240 fps saved as 30. Try --fps 240.");
});

it("labels the rows of a synthetic track reconstructed, when told that it is one", async () => {
  const { stdout } = await box.run("track", fast, "--rim", "--synthetic", "--csv");
  expect(stdout).toMatch(/reconstructed,Synthetic: tracked in rim-track-240fps/);
});

it("writes a sheet from which fit recovers the offset", async () => {
  const { stdout } = await box.run("track", slow, "--rim", "--fps", "240", "--csv");
  const { constants } = await box.json("fit", box.write("shots.csv", stdout));
  expect(Math.abs(constants.potOffset.value / TRUTHS.potOffset - 1)).toBeLessThan(0.01);
});

it("gives each track its own tilt from a list, and refuses a list of the wrong length", async () => {
  const copy = box.write("other.csv", readFileSync(slow));
  const { tracks } = await box.json("track", fast, copy, "--rim", "--fps", "240", "--tilt", "pot,0.25");
  expect(tracks.map(({ tilt }) => tilt)).toEqual([1, 0.25]);
  const { code, stderr } = await box.run("track", fast, "--rim", "--tilt", "pot,squop");
  expect(code).toBe(2);
  expect(stderr).toMatch(/--tilt lists 2 tilts, for 1 track in .*240fps/);
});

it("counts a file that is named twice once", async () => {
  const { stdout, stderr } = await box.run("track", fast, fast, "--rim", "--json");
  expect(JSON.parse(stdout).tracks).toHaveLength(1);
  expect(stderr).toContain("is named twice");
});

it("refuses a scale from gravity beside a given one", async () => {
  const { code, stderr } = await box.run("track", fast, "--from-gravity", "scale", "--scale", "1000");
  expect(code).toBe(2);
  expect(stderr).toContain("Give one or the other");
});
