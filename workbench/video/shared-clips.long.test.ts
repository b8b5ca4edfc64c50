import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { fitFootage, watchClip } from "../../calibration/film/measure-clip.ts";
import { fitSheets } from "../../calibration/fit/fit.ts";
import { priorProfile } from "../../calibration/profile/profile.ts";
import { trackRows } from "../../calibration/track/rows.ts";
import { PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { DEGREE } from "../../engine/units.ts";
import { hasFfmpeg } from "../dev/programs.ts";
import { sharedFolder } from "../dev/shared-data.ts";
import { openClip } from "./ffmpeg.ts";

const folder = sharedFolder("films");
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

async function measure(name, { object = false, ...settings } = {}) {
  return fitFootage(await watchClip(await openClip(folder + name), { object }), settings, PRIOR_CONSTANTS);
}

/** Pixels from each mark to the path, and Infinity for a frame that the path lacks. */
const missesOf = (path, marks) =>
  marks.map(([frame, x, y]) => {
    const point = path.find((found) => found.frame === frame);
    return point ? Math.hypot(point.x - x, point.y - y) : Infinity;
  });

describe.skipIf(!folder || !hasFfmpeg())("clips from other programs and people", { timeout: 300_000 }, () => {
  const pairs = [];

  it.each([
    "square-on",
    "propped-up",
    "into-the-pot",
    "shared-as-30fps",
    "small-portrait-hevc",
    "dim-120fps",
  ])("%s gives every shot and nothing else, and its pot offset within four per cent", async (name) => {
    const { camera, shots: truths } = JSON.parse(readFileSync(`${folder}${name}.json`, "utf8"));
    const { shots, fps, warnings } = await measure(`${name}.mp4`, {
      tilt: truths.map(({ tilt }) => Number(tilt === "pot")),
    });
    expect(fps).toBeCloseTo(camera.fps, 1);
    expect(warnings.map(({ code }) => code)).toEqual(name === "shared-as-30fps" ? ["slow-motion"] : []);
    expect(shots.map(({ kind, verdict, wink, potted }) => [kind, verdict, wink, potted === true])).toEqual(
      truths.map(({ wink }) => ["shot", "ok", wink, name === "into-the-pot"]),
    );
    shots.forEach((shot, at) => {
      expect(median(missesOf(shot.path, truths[at].centres))).toBeLessThan(1.5);
      pairs.push([shot, truths[at]]);
    });
    const { constants } = fitSheets(
      [{ file: name, sha256: name, rows: trackRows(shots), notices: [] }],
      priorProfile(),
    );
    const offset = mean(truths.filter(({ tilt }) => tilt === "pot").map((truth) => truth.offset));
    expect(Math.abs(constants.potOffset.value / offset - 1)).toBeLessThan(0.04);
  });

  it("nine shots in ten are close, and the stated errors hold", () => {
    expect(pairs).toHaveLength(18);
    const missOf = ([shot, truth], key) => Math.abs(shot[key].value - truth[key]);
    const close = pairs.filter(
      (pair) =>
        missOf(pair, "speed") < 0.03 * pair[1].speed &&
        missOf(pair, "elevation") < 1.5 * DEGREE &&
        missOf(pair, "spin") < Math.max(0.02 * pair[1].spin, 1.5),
    );
    expect(close.length / pairs.length).toBeGreaterThanOrEqual(0.9);
    for (const key of ["speed", "elevation", "spin"]) {
      const sds = pairs.map((pair) => missOf(pair, key) / pair[0][key].sd);
      expect(sds.filter((miss) => miss > 2).length, key).toBeLessThanOrEqual(2);
      expect(Math.max(...sds), key).toBeLessThan(3.5);
    }
    expect(median(pairs.map(([{ speed }]) => speed.sd / speed.value))).toBeLessThan(0.025);
  });

  it("a hand alone is no shot", async () => {
    const { shots, warnings } = await measure("no-shot.mp4");
    expect([shots, warnings.map(({ code }) => code)]).toEqual([[], ["no-flight"]]);
  });

  it("the ball toss follows Tracker's marks within 2 pixels", async () => {
    const { shots } = await measure("real/ball-toss.mov", { object: true });
    const lines = readFileSync(`${folder}real/ball-toss.csv`, "utf8").trim().split("\n").slice(1);
    const marks = lines.map((line) => line.split(",").map(Number));
    expect(shots).toHaveLength(1);
    expect(median(missesOf(shots[0].path, marks))).toBeLessThan(2);
  });

  it("the launcher's ball goes forward within 4% of its authors' 1.90 m/s", async () => {
    const { shots } = await measure("real/launcher-45deg.mp4", { object: true, fps: 240 });
    expect(shots).toHaveLength(1);
    expect(Math.abs((shots[0].speed.value * Math.cos(shots[0].elevation.value)) / 1.9 - 1)).toBeLessThan(
      0.04,
    );
  });

  it("a ball that rolls over humps is no flight", async () => {
    expect((await measure("real/rolling-ball.mp4", { object: true })).shots).toEqual([]);
  });
});
