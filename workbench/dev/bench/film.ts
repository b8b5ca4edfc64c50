/** Measuring a long 1080p, 240 fps clip, against bare decoding of it. Times are by the wall clock, so keep the machine idle. */
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { PACKAGE_ROOT } from "../../store/locations.ts";
import { hasChromium, launchBrowser, openPage } from "../browser.ts";
import { createSandbox, type Outcome, outcomeOf, TYPESCRIPT_LOADER } from "../cli.ts";
import { hasFfmpeg } from "../programs.ts";
import { BENCH, PHONE_ENCODING } from "../render/cases.ts";
import { renderClip } from "../render/clip.ts";
import { startDevSite } from "../sites.ts";

interface Race {
  readonly bareSeconds: number;
  readonly seconds: number;
  readonly ratio: number;
}

interface TrackRun {
  readonly shots: number;
  readonly found: number;
  readonly seconds: number;
  /** Node's resident memory at its highest, with all buffers. */
  readonly peakMegabytes: number;
}

export interface FilmBench {
  readonly frames: number;
  /** The target for the ratio is at most 4. */
  readonly node: Race;
  /** The long clip, and a shorter one to compare its memory with. */
  readonly runs: readonly [long: TrackRun, short: TrackRun];
  readonly browser: Race | null;
}

/** Copies of the four rendered shots in the long clip and the short one. */
const COPIES = { quick: [2, 1], full: [10, 2] } as const;
const HEAP = "--max-old-space-size=512";
const REPORT_PEAK = `let peak = 0;
  setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 50).unref();
  process.on("exit", () => console.error("Peak bytes:", String(peak)));`;

async function timed(program: string, args: readonly string[]): Promise<Outcome & { seconds: number }> {
  const start = performance.now();
  const outcome = await outcomeOf(spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] }));
  if (outcome.code !== 0) throw new Error(`${program} exited with ${outcome.code}:\n${outcome.stderr}`);
  return { ...outcome, seconds: (performance.now() - start) / 1000 };
}

async function joined(path: string, copies: number): Promise<string> {
  const target = path.replace(/\.mp4$/, `-${copies}-times.mp4`);
  if (existsSync(target)) return target;
  const [list, unfinished] = [`${target}.txt`, `${target}.unfinished`];
  await writeFile(list, `file ${basename(path)}\n`.repeat(copies));
  await timed("ffmpeg", ["-y", "-f", "concat", "-i", list, "-c", "copy", "-f", "mp4", unfinished]);
  await rm(list);
  await rename(unfinished, target);
  return target;
}

/** The whole command, with its start-up. */
async function track(path: string, copies: number): Promise<TrackRun> {
  const sandbox = createSandbox();
  const node = [
    HEAP,
    ...TYPESCRIPT_LOADER,
    "--import",
    `data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`,
  ];
  const command = [
    join(PACKAGE_ROOT, "workbench/cli/bin.ts"),
    "track",
    path,
    "--json",
    "--profile",
    sandbox.profile,
  ];
  const { stdout, stderr, seconds } = await timed(process.execPath, [...node, ...command]).finally(() =>
    sandbox.remove(),
  );
  const { tracks } = JSON.parse(stdout) as { tracks: { verdict: string }[] };
  const peak = Math.max(...[...stderr.matchAll(/Peak bytes: (\d+)/g)].map(([, bytes]) => Number(bytes)));
  const found = tracks.filter(({ verdict }) => verdict === "ok").length;
  return { shots: copies * BENCH.trials.length, found, seconds, peakMegabytes: peak / 2 ** 20 };
}

/** As text, because the page's imports are Vite's to resolve. */
const raceInPage = (root: string): string => `(async () => {
  const { openVideo } = await import("${root}/workbench/video/webcodecs.ts");
  const { browserPool } = await import("${root}/workbench/pool/browser.ts");
  const [file] = document.querySelector("#bench").files;
  const start = performance.now();
  const video = await openVideo(file);
  for await (const frame of video.frames(0, Infinity));
  video.close();
  const decoded = performance.now();
  await browserPool("film", 1).run("watch", { file });
  return [(decoded - start) / 1000, (performance.now() - decoded) / 1000];
})()`;

async function raceInBrowser(path: string): Promise<Race> {
  const site = await startDevSite();
  const browser = await launchBrowser();
  try {
    const { page } = await openPage(browser, site.url);
    await page.evaluate(`document.body.insertAdjacentHTML("beforeend", '<input id="bench" type="file">')`);
    await page.setInputFiles("#bench", path);
    const root = join("/@fs", PACKAGE_ROOT).replaceAll("\\", "/").replace(/\/$/, "");
    const [bareSeconds, seconds] = await page.evaluate<[number, number]>(raceInPage(root));
    return { bareSeconds, seconds, ratio: seconds / bareSeconds };
  } finally {
    await browser.close();
    await site.close();
  }
}

/** Null without ffmpeg. */
export async function benchFilm(quick: boolean): Promise<FilmBench | null> {
  if (!hasFfmpeg()) return null;
  const { path, truth } = await renderClip(BENCH, PHONE_ENCODING);
  const [many, few] = COPIES[quick ? "quick" : "full"];
  const [longClip, shortClip] = [await joined(path, many), await joined(path, few)];
  const bare = await timed("ffmpeg", ["-i", longClip, "-f", "null", "-"]);
  const long = await track(longClip, many);
  return {
    frames: many * truth.frames,
    node: { bareSeconds: bare.seconds, seconds: long.seconds, ratio: long.seconds / bare.seconds },
    runs: [long, await track(shortClip, few)],
    browser: hasChromium() ? await raceInBrowser(longClip) : null,
  };
}

export function describeFilmBench(bench: FilmBench | null): string[] {
  if (bench === null) return ["Clips: not measured, because ffmpeg is not on PATH"];
  const { frames, node, runs, browser } = bench;
  const race = ({ seconds, bareSeconds, ratio }: Race): string =>
    `${seconds.toFixed(1)} s against ${bareSeconds.toFixed(1)} s to decode it: ${ratio.toFixed(2)} times`;
  return [
    `A 1080p, 240 fps clip of ${runs[0].shots} shots and ${frames} frames`,
    `winkbench track, in a 512 MB heap: ${race(node)} (target: at most 4)`,
    ...runs.map(
      (run) => `  ${run.found} of ${run.shots} shots measured, in at most ${run.peakMegabytes.toFixed(0)} MB`,
    ),
    browser ? `Chromium's worker: ${race(browser)}` : "Chromium: not found",
  ];
}
