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
