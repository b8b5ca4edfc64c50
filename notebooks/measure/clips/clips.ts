/** The study's clips: what was seen in each, what the user says of it, and the shots that follow from both. */
import { computed, signal, untracked } from "@preact/signals-core";
import { z } from "zod";
import type { ClipAnalysis, ClipProgress, ClipShot } from "../../../calibration/film/clip.ts";
import type { Footage } from "../../../calibration/film/measure-clip.ts";
import { withUniqueIds } from "../../../calibration/sheet/ids.ts";
import type { Row } from "../../../calibration/sheet/row.ts";
import { unusedFileName } from "../../../calibration/study/study.ts";
import { trackRows } from "../../../calibration/track/rows.ts";
import { WINK_SIZES } from "../../../engine/wink.ts";
import { browserPool } from "../../../workbench/pool/browser.ts";
import type * as FilmTasks from "../../../workbench/pool/tasks/film.ts";
import { liveJob, type Job } from "../../../workbench/shell/job.ts";
import { attempt } from "../../../workbench/shell/notify.ts";
import { constants, savedSignal } from "../../../workbench/shell/study.ts";
import { aboutMedia, isSame, takingTurns, type Media } from "../media.ts";
import type { RowSource } from "../rows-out.ts";

const shotSettings = z
  .object({
    dropped: z.boolean(),
    tilt: z.number(),
    wink: z.enum(WINK_SIZES),
    halfTurns: z.number(),
    corrections: z.array(
      z.object({ frame: z.int(), centre: z.object({ x: z.number(), y: z.number() }).nullable() }),
    ),
  })
  .partial();

const clipSettings = z
  .object({
    fps: z.number(),
    wink: z.enum(WINK_SIZES),
    shots: z.record(z.string(), shotSettings),
    /** Its pots were all meant to be one shot, and so were its squops. */
    repeated: z.boolean(),
  })
  .partial();

const savedClip = z.object({
  /** Unique among the clips. */
  file: z.string(),
  media: aboutMedia,
  /** Measurements, with no picture in them. They carry their own version, which `fitFootage` checks. */
  footage: z.custom<Footage>((value) => typeof value === "object" && value !== null),
  settings: clipSettings,
});

export type SavedClip = z.infer<typeof savedClip>;
export type SaidOfShot = z.infer<typeof shotSettings>;

export const clips = savedSignal("clips", "your measured clips", z.array(savedClip), []);

/** One worker watches while the other refits. */
const pool = browserPool<typeof FilmTasks>("film", 2);

export const watching = signal<(ClipProgress & { readonly name: string }) | null>(null);
let cancelled = new AbortController();
const watchInTurn = takingTurns();

/** Stops the clip being watched, and those that wait for it. */
export function cancelWatching(): void {
  cancelled.abort();
  cancelled = new AbortController();
}

function isMeasured({ about }: Media): boolean {
  return clips.value.some(({ media }) => isSame(about, media));
}

/** Clips take turns. One that is here already only gets its pictures back, so no shot counts twice. */
export function addClip(media: Media, settings: SavedClip["settings"] = {}): Promise<void> {
  const { signal: abort } = cancelled;
  const { name } = media.about;
  async function watch(): Promise<void> {
    if (isMeasured(media)) return;
    watching.value = { name, stage: "finding", share: 0, found: 0 };
    const onProgress = (progress: ClipProgress): void => {
      if (!abort.aborted) watching.value = { ...progress, name };
    };
    const footage = await pool
      .run("watch", { file: media.file }, { signal: abort, onProgress })
      .finally(() => (watching.value = null));
    const file = unusedFileName(
      name,
      clips.value.map((clip) => clip.file),
    );
    clips.value = [...clips.value, { file, media: media.about, footage, settings }];
  }
  return attempt(() => watchInTurn(watch));
}

export function removeClip(file: string): void {
  clips.value = clips.value.filter((clip) => clip.file !== file);
}

export function clipNamed(file: string): SavedClip | undefined {
  return clips.value.find((clip) => clip.file === file);
}

export function changeClip(file: string, change: SavedClip["settings"]): void {
  clips.value = clips.value.map((clip) =>
    clip.file === file ? { ...clip, settings: clipSettings.parse({ ...clip.settings, ...change }) } : clip,
  );
}

export function saidOf(file: string, id: number): SaidOfShot {
  return clipNamed(file)?.settings.shots?.[id] ?? {};
}

export function changeShots(
  file: string,
  changes: readonly (readonly [id: number, change: SaidOfShot])[],
): void {
  const changed = changes.map(([id, change]) => [id, { ...saidOf(file, id), ...change }] as const);
  changeClip(file, { shots: { ...clipNamed(file)?.settings.shots, ...Object.fromEntries(changed) } });
}

const jobs = new Map<string, Job<ClipAnalysis>>();
const fitInTurn = takingTurns();

/** Fitted again, with no decoding, whenever the clip's settings or the profile change. */
export function analysisOf(file: string): Job<ClipAnalysis> {
  if (!jobs.has(file))
    jobs.set(
      file,
      untracked(() => fitJob(file)),
    );
  return jobs.get(file)!;
}

function fitJob(file: string): Job<ClipAnalysis> {
  const clip = computed(() => clipNamed(file));
  return liveJob(
    () => ({ saved: clip.value, constants: constants.value }),
    async ({ saved, constants: playedBy }, { signal: abort }) => {
      if (saved === undefined) return null;
      const input = { footage: saved.footage, settings: saved.settings, constants: playedBy };
      // Cancelling a fit would cost its worker. So a run of taps waits, and only the last is fitted.
      const analysis = await fitInTurn(async () => (abort.aborted ? null : pool.run("fit", input)));
      return analysis && { ...analysis, file, shots: analysis.shots.map((shot) => ({ ...shot, file })) };
    },
  );
}

export function shotsOf(file: string): readonly ClipShot[] {
  return analysisOf(file).result.value?.shots ?? [];
}

/** The shots that the user has kept, and has not yet called pots or squops. */
export function unlabelled(file: string): ClipShot[] {
  return shotsOf(file).filter(({ id, kind, verdict }) => {
    const { tilt, dropped } = saidOf(file, id);
    return kind === "shot" && verdict !== "rejected" && !dropped && tilt === undefined;
  });
}

const isFitting = computed(() => clips.value.some(({ file }) => analysisOf(file).progress.value !== null));

/** A shot's first frame names it for good, whatever is later left out. It also tells two clips of one name apart. */
function sourceOf({ file, media }: SavedClip, { id }: ClipShot): string {
  return `${media.synthetic ? "Synthetic: filmed" : "Filmed"} in ${file}, near frame ${id + 1}`;
}

/** A guessed label could mix pots with squops, and their difference would pass for an unsteady hand. */
function seriesOf({ file, settings }: SavedClip, { id, wink }: ClipShot): string | undefined {
  const { tilt } = saidOf(file, id);
  return settings.repeated && tilt !== undefined
    ? `${file}: ${wink} ${tilt >= 0.5 ? "pots" : "squops"}`
    : undefined;
}

function isOfClip(source: string): boolean {
  return clips.value.some((clip) => shotsOf(clip.file).some((shot) => sourceOf(clip, shot) === source));
}

function clipRows(synthetic: boolean): Row[] {
  const alike = clips.value.filter(({ media }) => (media.synthetic ?? false) === synthetic);
  const rows = alike.flatMap((clip) =>
    shotsOf(clip.file).flatMap((shot) =>
      trackRows([shot], { synthetic }).map((row) => ({
        ...row,
        id: `${row.id} ${shot.name}`,
        source: sourceOf(clip, shot),
        ...(row.kind === "shot" && { series: seriesOf(clip, shot) }),
      })),
    ),
  );
  return withUniqueIds(rows);
}

export const CLIP_ROWS: RowSource = {
  file: "from-clips.csv",
  rows: clipRows,
  isOnPage: isOfClip,
  isBusy: () => isFitting.value,
};
