/** Clips that each hold one difficulty, in a plain setting. */
import type { Recipe } from "./scene.ts";

const PLAIN = {
  trials: ["pot", "squop"],
  wink: "large",
  fps: 120,
  width: 960,
  portrait: false,
  view: 0.5,
  shutter: 0.0015,
  tremble: 0,
  nudges: [],
  savedFps: null,
} as const satisfies Partial<Recipe>;

/** Everything in these can be measured. */
export const HARD_CASES = {
  "slid-into-place": { ...PLAIN, seed: 101, trials: ["placed", "pot"] },
  nudged: { ...PLAIN, seed: 102, trials: ["pot", "pot", "squop"], nudges: [1, 2] },
  trembling: { ...PLAIN, seed: 103, tremble: 1.5 },
  "saved-at-30fps": { ...PLAIN, seed: 104, fps: 240, savedFps: 30 },
  "fast-ends": { ...PLAIN, seed: 105, trials: ["pot", "pot", "squop", "pot"], savedFps: 30, fastEnds: true },
  "drops-and-slides": { ...PLAIN, seed: 106, trials: ["pot", "drop", "slide", "drop"] },
  "into-the-pot": { ...PLAIN, seed: 107, trials: ["potted", "squop", "potted"] },
  "small-portrait": { ...PLAIN, seed: 108, wink: "small", portrait: true, view: 0.36, fps: 240 },
  "aliased-spin": { ...PLAIN, seed: 109, trials: ["pot", "pot"], fps: 60, potOffset: 0.0024 },
} as const satisfies Record<string, Recipe>;

/** These are spoilt, each in the way that its name says. */
export const BAD_CASES = {
  "too-dark": { ...PLAIN, seed: 201, exposure: 0.003, noise: 5, crf: 30 },
  "too-small": { ...PLAIN, seed: 202, width: 640, view: 3, focal: 26, lift: 0.25 },
  "too-blurred": { ...PLAIN, seed: 203, fps: 60, shutter: 0.016, softness: 4 },
  "out-of-frame": { ...PLAIN, seed: 204, trials: ["pot", "pot"], direction: 1, view: 0.3, aside: -0.22 },
  "too-few-frames": { ...PLAIN, seed: 205, fps: 15 },
  "moving-camera": { ...PLAIN, seed: 206, tremble: 40, clutter: 60 },
} as const satisfies Record<string, Recipe>;

/** data/synthetic-shots.mp4 */
export const SAMPLE = {
  ...PLAIN,
  seed: 3,
  trials: ["potted", "squop", "potted", "squop", "potted", "squop"],
  fps: 240,
  view: 0.46,
  direction: 1,
  spinSense: 1,
  potOffset: 0.002,
  squopOffset: 0.0004,
  lift: 0.1,
  yaw: 6,
  roll: 1,
  exposure: 1.15,
  noise: 0,
  flicker: 0,
  clutter: 10,
  crf: 19,
} as const satisfies Recipe;

/** The benchmark joins copies of this. */
export const BENCH = {
  ...PLAIN,
  seed: 301,
  trials: ["pot", "squop", "pot", "pot"],
  fps: 240,
  width: 1920,
  noise: 2.5,
  flicker: 0.04,
  clutter: 30,
  pause: 0.2,
  crf: 18,
} as const satisfies Recipe;

/** As a phone records: High profile, 40 Mb/s, a key frame each second, and no B-frames, which would slow decoding. */
export const PHONE_ENCODING = "-preset superfast -bf 0 -g 240 -maxrate 40M -bufsize 20M".split(" ");

export function recipeFor(name: string): Recipe {
  const cases: Record<string, Recipe> = { ...HARD_CASES, ...BAD_CASES };
  const recipe = /^\d+$/.test(name) ? { seed: Number(name) } : cases[name];
  if (recipe) return recipe;
  throw new Error(`No clip is called "${name}". Give a seed, or one of: ${Object.keys(cases).join(", ")}.`);
}
