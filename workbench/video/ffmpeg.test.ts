import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { hasFfmpeg } from "../dev/programs.ts";
import { openClip } from "./ffmpeg.ts";

const folder = mkdtempSync(join(tmpdir(), "winkbench-"));
const inFolder = (name) => join(folder, name);
const WHOLE = { left: 0, top: 0, width: 64, height: 48 };
const ALL = [{ first: 0, last: Infinity, box: WHOLE }];

afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

function ffmpeg(args, name) {
  execFileSync("ffmpeg", ["-v", "error", ...args.split(" "), inFolder(name)], { cwd: folder });
  return inFolder(name);
}

/** Each frame's number as the decoder gives it, and as its brightness tells. */
async function numbers(clip, request) {
  const [given, shown] = [[], []];
  for await (const { frame, planes } of clip.read({ spans: ALL, every: 1, shrink: 1, ...request })) {
    given.push(frame);
    shown.push(Math.round((planes[0].data[0] - 20) / 2));
  }
  return { given, shown };
}

test("without ffmpeg, it says how to get it and that the page needs none", async () => {
  writeFileSync(inFolder("any.mp4"), "");
  vi.stubEnv("PATH", folder);
  await expect(openClip(inFolder("any.mp4"))).rejects.toThrow(
    /apt install ffmpeg.*Measure page, which needs none/,
  );
});

describe.skipIf(!hasFfmpeg())("decoding", () => {
  const COUNTER = "-f lavfi -i color=s=64x48:r=240,geq=20+2*N:128:128 -frames:v 100";
  const H264 = "-c:v libx264 -qp 5 -x264-params keyint=16:bframes=3:b-adapt=0:scenecut=0:open-gop=1";
  beforeAll(() => ffmpeg(`${COUNTER} ${H264} -metadata comment=Synthetic -movflags +faststart`, "count.mp4"));

  test.each(["mp4", "mkv", "ts"])(
    "gives exactly the frames asked for, after a seek too (%s)",
    async (kind) => {
      const clip = await openClip(ffmpeg("-i count.mp4 -c copy", `a copy: 100%d.${kind}`));
      expect(clip).toMatchObject({ width: 64, height: 48, frameCount: 100, rotation: 0 });
      expect(clip.frameRate).toBeCloseTo(240, -0.5);
      const spans = [
        { first: 47, last: 52, box: { left: 11, top: 40, width: 20, height: 30 } },
        { first: 95, last: Infinity, box: WHOLE },
      ];
      const frames = [48, 50, 52, 96, 98];
      expect(await numbers(clip, { spans, every: 2, shrink: 4 })).toEqual({ given: frames, shown: frames });
      const late = [{ first: 63, last: 64, box: WHOLE }];
      expect(await numbers(clip, { spans: late })).toEqual({ given: [63, 64], shown: [63, 64] });
    },
  );

  test("a trimmed clip counts from its first shown frame", async () => {
    const clip = await openClip(ffmpeg("-ss 0.1 -i count.mp4 -c copy", "trimmed.mp4"));
    expect(clip).toMatchObject({ frameCount: 76, comment: "Synthetic" });
    expect((await numbers(clip, { every: 25 })).shown).toEqual([24, 49, 74, 99]);
    expect((await numbers(clip, { spans: [{ first: 50, last: 50, box: WHOLE }] })).shown).toEqual([74]);
  });

  test("a dropped frame leaves a gap in time, and does not change the rate", async () => {
    const clip = await openClip(
      ffmpeg(`-i count.mp4 -vf select=n-2 -vsync passthrough ${H264}`, "dropped.mp4"),
    );
    const ticks = [];
    for await (const { time } of clip.read({ spans: ALL, every: 1, shrink: 2 })) {
      if (ticks.push(Math.round(240 * time)) === 4) break;
    }
    expect(ticks).toEqual([0, 1, 3, 4]);
    expect(clip.frameRate).toBeCloseTo(240, 3);
  });

  test("each kind of bad file is refused with its cause", async () => {
    const bytes = readFileSync(inFolder("count.mp4"));
    const written = (name, content) => (writeFileSync(inFolder(name), content), inFolder(name));
    await expect(openClip(inFolder("absent.mp4"))).rejects.toThrow("no such file");
    await expect(openClip(written("short.mp4", bytes.subarray(0, -400)))).rejects.toThrow("is cut short");
    await expect(openClip(written("list.mp4", "ffconcat version 1.0\nfile count.mp4\n"))).rejects.toThrow(
      "not a video",
    );
    await expect(openClip(ffmpeg("-f lavfi -i sine=d=0.1", "sound.mp4"))).rejects.toThrow(
      "no moving picture",
    );
    await expect(openClip(ffmpeg("-i count.mp4 -c copy -aspect 2", "wide.mp4"))).rejects.toThrow(
      "not square",
    );
    const spoilt = await openClip(
      written("spoilt.mp4", bytes.fill(255, bytes.length - 900, bytes.length - 600)),
    );
    await expect(numbers(spoilt)).rejects.toThrow("is damaged");
  });
});
