import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, it } from "vitest";
import { createSandbox } from "../../dev/cli.ts";
import { fixturePath } from "../../dev/known-answers.ts";
import { hasFfmpeg } from "../../dev/programs.ts";
import { sharedFolder } from "../../dev/shared-data.ts";

const box = createSandbox();
const films = sharedFolder("films");
const sample = fileURLToPath(new URL("../../../data/synthetic-shots.mp4", import.meta.url));
afterAll(() => box.remove());

describe.skipIf(!hasFfmpeg())("track on a clip", { timeout: 240_000 }, () => {
  it("takes a clip beside a track file, with a tilt for each shot, and keeps synthetic rows apart", async () => {
    const track = fixturePath("rim-track-240fps.csv");
    const tilts = "pot,squop,pot,squop,pot,squop,pot";
    const { code, stdout } = await box.run("track", sample, track, "--rim", "--tilt", tilts, "--csv");
    const rows = stdout.split("\n").filter((line) => line.includes(",shot,"));
    expect(code).toBe(0);
    expect(rows.map((row) => /,(pot|squop),/.exec(row)[1]).join()).toBe(tilts);
    expect(rows.map((row) => row.includes("reconstructed"))).toEqual([...Array(6).fill(true), false]);
    expect(stdout).not.toContain("guessed-tilt");
  });

  it.skipIf(!films)(
    "gives one entry a shot, in time order, with its path in the upright picture",
    async () => {
      const { shots } = JSON.parse(readFileSync(`${films}small-portrait-hevc.json`, "utf8"));
      const { tracks, clips, errors } = await box.json("track", `${films}small-portrait-hevc.mp4`);
      expect(errors).toEqual([]);
      expect(clips[0].height).toBeGreaterThan(clips[0].width);
      expect(tracks).toHaveLength(shots.length);
      shots.forEach(({ centres, speed }, at) => {
        const [frame, x, y] = centres[Math.floor(centres.length / 2)];
        const point = tracks[at].path.find((other) => other.frame === frame);
        expect(Math.hypot(point.x - x, point.y - y)).toBeLessThan(2);
        expect(Math.abs(tracks[at].speed - speed)).toBeLessThan(3 * tracks[at].speedSd);
      });
    },
  );

  it.skipIf(!films)("measures a ball with no spin and no rows", async () => {
    const clip = `${films}real/ball-toss.mov`;
    const { tracks } = await box.json("track", clip, "--object");
    expect(tracks).toMatchObject([{ spin: null, speed: expect.any(Number) }]);
    expect(await box.run("track", clip, "--object", "--csv")).toMatchObject({ code: 0, stdout: "" });
  });

  it("reports a damaged clip and one with no flight among the errors, and goes on", async () => {
    const cut = box.write("cut.mp4", readFileSync(sample).subarray(0, 100_000));
    const files = [cut, fixturePath("faults/no-edit-list.mp4"), fixturePath("rim-track-240fps.csv")];
    const { code, stdout } = await box.run("track", ...files, "--rim", "--json");
    const { tracks, errors } = JSON.parse(stdout);
    expect(code).toBe(2);
    expect(tracks).toHaveLength(1);
    expect(errors.map(({ message }) => message)).toEqual([
      expect.stringContaining("cut short"),
      expect.stringMatching(/No (shot|flight) was found/),
    ]);
  });
});
