import { execFileSync } from "node:child_process";
import { readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../dev/browser.ts";
import { fixturePath } from "../dev/known-answers.ts";
import { hasFfmpeg } from "../dev/programs.ts";
import { startDevSite } from "../dev/sites.ts";

const WHOLE = { left: 0, top: 0, width: 320, height: 180 };

/** Runs in the page. Each frame shows its number in binary, in bars 40 pixels wide, under a red corner. */
async function readCounter([base64, request]) {
  const video = await globalThis.decoder.openVideo(
    new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], "clip"),
  );
  const frames = [];
  for await (const { frame, time, box, planes, bits } of video.read(request)) {
    const at = ({ data, offset, stride, step, width, height }, x, y) => {
      const [column, row] = [((x - box.left) * width) / box.width, ((y - box.top) * height) / box.height];
      return data[offset + Math.floor(row) * stride + Math.floor(column) * step] / 2 ** bits;
    };
    const shown = [0, 1, 2, 3, 4, 5, 6].reduce(
      (sum, bit) => sum + ((at(planes[0], 40 * bit + 20, 100) > 0.5) << bit),
      0,
    );
    frames.push({ frame, time, shown, isRed: at(planes[2], 20, 16) > 0.8 && at(planes[1], 20, 16) < 0.45 });
  }
  const { width, height, upright, rotation, frameRate, frameCount, ticks } = video;
  video.close();
  return { width, height, upright, rotation, frameRate, frameCount, ticks, frames };
}

describe.skipIf(!hasChromium())("decoding in the browser", () => {
  let site, browser, tab;
  beforeAll(async () => {
    [site, browser] = await Promise.all([startDevSite(), launchBrowser()]);
    tab = await openPage(browser, `${site.url}icon.svg`);
    // As text, since the test runner would rewrite an import.
    const module = JSON.stringify(`/@fs${new URL("webcodecs.ts", import.meta.url).pathname}`);
    await tab.page.evaluate(`import(${module}).then((loaded) => void (globalThis.decoder = loaded))`);
  });
  afterAll(() => Promise.all([browser.close(), site.close()]));

  const read = (path, request) =>
    tab.page.evaluate(readCounter, [
      readFileSync(path).toString("base64"),
      { spans: [{ first: 0, last: Infinity, box: WHOLE }], every: 1, shrink: 1, ...request },
    ]);
  function remade(name, options, inputOptions = "-nostdin") {
    const path = join(site.sandbox.folder, name);
    const source = fixturePath("faults/no-edit-list.mp4");
    execFileSync("ffmpeg", [
      "-v",
      "error",
      ...inputOptions.split(" "),
      "-i",
      source,
      ...options.split(" "),
      path,
    ]);
    return path;
  }

  test.each([
    ["faults/no-edit-list.mp4", 100, 240],
    ["faults/240fps-timescale-600.mov", 240, 240],
  ])("every frame of %s is itself", async (name, count, rate) => {
    const { frames, frameRate, ticks } = await read(fixturePath(name));
    const numbers = Array.from({ length: count }, (_, frame) => frame);
    expect(frames.map(({ shown }) => shown)).toEqual(numbers.map((frame) => frame % 128));
    expect(ticks).toEqual(numbers);
    expect(frameRate).toBeCloseTo(rate, 0);
    expect(frames.every(({ isRed }) => isRed)).toBe(true);
  });

  test("spans that start between key frames give just the frames asked for, from an odd box too", async () => {
    const box = { left: 11, top: 7, width: 275, height: 111 };
    const spans = [
      { first: 27, last: 33, box },
      { first: 95, last: Infinity, box },
    ];
    const { frames } = await read(fixturePath("faults/no-edit-list.mp4"), { spans, every: 2 });
    expect(frames).toMatchObject([28, 30, 32, 96, 98].map((frame) => ({ frame, shown: frame, isRed: true })));
  });

  describe.skipIf(!hasFfmpeg())("as phones write them", () => {
    test("a portrait clip is read as it is stored, and says how to turn it", async () => {
      const clip = await read(remade("portrait.mp4", "-c copy -metadata:s:v rotate=270"));
      expect(clip).toMatchObject({
        width: 320,
        height: 180,
        upright: { width: 180, height: 320 },
        rotation: 90,
      });
      expect(clip.frames[5]).toMatchObject({ shown: 5, isRed: true });
    });

    test("reordered frames come in order, and a dropped one leaves a gap in time", async () => {
      const clip = await read(
        remade("dropped.mp4", "-vf select=n-2 -vsync passthrough -x264-params bframes=3:b-adapt=0"),
      );
      expect(clip.ticks.slice(0, 4)).toEqual([0, 1, 3, 4]);
      expect(clip.frames.map(({ time }) => Math.round(240 * time))).toEqual(
        clip.frames.map(({ shown }) => shown),
      );
      expect(clip.frameRate).toBeCloseTo(240, 1);
    });

    test("an edit list hides the frames that were trimmed off", async () => {
      const clip = await read(remade("trimmed.mp4", "-c copy", "-ss 0.05"));
      expect(clip.frameCount).toBe(88);
      expect(clip.frames[0]).toMatchObject({ frame: 0, time: 0, shown: 12 });
    });

    test.each([
      ["first", "-c copy -movflags +faststart"],
      ["last", "-c copy"],
    ])("a copy that stopped part-way is refused, with its index %s", async (place, options) => {
      const path = remade(`index-${place}.mp4`, options, "-stream_loop 5");
      truncateSync(path, Math.floor(0.6 * statSync(path).size));
      await expect(read(path)).rejects.toThrow("cut short");
    });

    test("ten bits a sample are read as such", async () => {
      const clip = await read(remade("deep.webm", "-frames:v 6 -c:v libvpx-vp9 -pix_fmt yuv420p10le"));
      expect(clip.frames).toMatchObject([0, 1, 2, 3, 4, 5].map((shown) => ({ shown, isRed: true })));
    });
  });
});
