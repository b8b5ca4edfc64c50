/** Renders a seeded clip with ffmpeg, and says what is truly in it. */
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { paintFrames, Phone } from "./frames.ts";
import type { Surroundings } from "./motion.ts";
import { drawScene, type Recipe, type Scene, type Settings, type TrialKind } from "./scene.ts";

export const CLIP_CACHE = join(tmpdir(), "winkbench-clips");
const SYNTHETIC_TAG = "Synthetic: drawn by winkbench. Nothing in it was measured.";
/** x264's quickest preset, with the deblocking that every phone has. */
const QUICK = ["-preset", "ultrafast", "-x264-params", "no-deblock=0:subme=1"];

/** In SI units. Frames count from 0, and pixels from the top left corner of the upright picture. */
export interface TrueTrial {
  readonly kind: TrialKind;
  readonly speed: number;
  readonly elevation: number;
  /** Positive when the leading edge dips. */
  readonly spin: number;
  readonly offset: number;
  /** Of the wink's centre at release. */
  readonly height: number;
  readonly release: number;
  readonly potted: boolean;
  /** False in the ends of a clip that run at full speed. */
  readonly steady: boolean;
  /** From release to touchdown, or to the end of a slide. */
  readonly centres: readonly (readonly [frame: number, x: number, y: number])[];
}

export interface Truth {
  readonly settings: Settings;
  readonly world: Surroundings;
  readonly frames: number;
  readonly trials: readonly TrueTrial[];
}

export interface Clip {
  readonly path: string;
  readonly truth: Truth;
}

/** The part of a clip that keeps every frame. */
function steadyPart({ settings, trials }: Scene): [from: number, to: number] {
  return settings.fastEnds ? [trials[1]?.fetched ?? 0, trials.at(-1)?.fetched ?? Infinity] : [0, Infinity];
}

function frameTimes(scene: Scene): number[] {
  const { fps, savedFps } = scene.settings;
  const [from, to] = steadyPart(scene);
  const times: number[] = [];
  for (let frame = 0; frame / fps < scene.duration;) {
    times.push(frame / fps);
    // A phone eases into and out of its slow part.
    const outside = Math.max(0, from - frame / fps, frame / fps - to);
    frame += Math.round(1 + (fps / (savedFps ?? fps) - 1) * Math.min(1, outside / 0.15));
  }
  return times;
}

function truthOf(scene: Scene, times: readonly number[]): Truth {
  const phone = new Phone(scene);
  const [from, to] = steadyPart(scene);
  const trials = scene.trials.map((trial): TrueTrial => {
    const { kind, start, offset, release, motion } = trial;
    const centres = [...times.entries()]
      .filter(([, time]) => time >= release && time < release + motion.touchdown)
      .map(([frame, time]) => [frame, ...phone.centreOf(trial, time)] as const);
    const { speed, elevation, spin } = start;
    const steady = release > from && release < to;
    return {
      kind,
      speed,
      elevation,
      spin,
      offset,
      height: start.from[2],
      release,
      potted: motion.potted,
      steady,
      centres,
    };
  });
  return { settings: scene.settings, world: scene.world, frames: times.length, trials };
}

async function encode(
  scene: Scene,
  times: readonly number[],
  path: string,
  options: readonly string[],
): Promise<void> {
  const { width, height, fps, savedFps, crf } = scene.settings;
  const input = `-f rawvideo -pix_fmt yuv420p -s ${width}x${height} -r ${savedFps ?? fps} -i -`;
  const output = `-c:v libx264 -threads 1 -crf ${crf} -colorspace bt709 -color_primaries bt709 -color_trc bt709`;
  const fixed = `-v error -y ${input} ${output} -movflags +faststart -f mp4`.split(" ");
  const ffmpeg = spawn("ffmpeg", [...fixed, "-metadata", `comment=${SYNTHETIC_TAG}`, ...options, path], {
    stdio: ["pipe", "inherit", "inherit"],
  });
  await once(ffmpeg, "spawn");
  const closed = once(ffmpeg, "close");
  // If ffmpeg stops early, its exit code reports that better than the broken pipe does.
  ffmpeg.stdin.on("error", () => {});
  for (const frame of paintFrames(scene, times)) {
    if (await new Promise((resolve) => ffmpeg.stdin.write(frame, resolve))) break;
  }
  ffmpeg.stdin.end();
  const [code] = await closed;
  if (code !== 0) throw new Error(`ffmpeg could not encode ${path}: it exited with ${code}.`);
}

/** Sets the track's matrix to a quarter turn clockwise, as a phone does. ffmpeg's flag for it differs between versions. */
async function markPortrait(path: string): Promise<void> {
  const bytes = await readFile(path);
  const matrix = bytes.indexOf("tkhd") + 44;
  for (const [index, entry] of [0, 1, 0, -1, 0].entries())
    bytes.writeInt32BE(entry * 0x10000, matrix + 4 * index);
  await writeFile(path, bytes);
}

/** Clips are kept between runs, by their scene and x264 `options`. Delete CLIP_CACHE after changing how they are painted. */
export async function renderClip(recipe: Recipe, options: readonly string[] = QUICK): Promise<Clip> {
  const scene = drawScene(recipe);
  const times = frameTimes(scene);
  const key = createHash("sha256")
    .update(JSON.stringify([scene, options]))
    .digest("hex");
  const path = join(CLIP_CACHE, `${recipe.seed}-${key.slice(0, 10)}.mp4`);
  if (!existsSync(path)) {
    const unfinished = `${path}.${process.pid}`;
    await mkdir(CLIP_CACHE, { recursive: true });
    await encode(scene, times, unfinished, options);
    if (scene.settings.portrait) await markPortrait(unfinished);
    await rename(unfinished, path);
  }
  return { path, truth: truthOf(scene, times) };
}
