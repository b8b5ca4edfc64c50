import { z } from "zod";
import { unusedFileName } from "../../../calibration/study/study.ts";
import { LENGTH_UNITS, type ReadSettings, type TrackSettings } from "../../../calibration/track/track.ts";
import { WINK_SIZES } from "../../../engine/wink.ts";
import { savedSignal } from "../../../workbench/shell/study.ts";
import { aboutMedia } from "../media.ts";

/** What is said of a whole file. */
const fileSettings = z
  .object({
    time: z.string(),
    frame: z.string(),
    x: z.string(),
    y: z.string(),
    attitude: z.string(),
    attitudeUnit: z.enum(["deg", "rad"]),
    rim: z.boolean(),
    fps: z.number(),
    unit: z.enum(LENGTH_UNITS),
    scale: z.number(),
    fromGravity: z.enum(["scale", "fps"]),
    yDown: z.boolean(),
    mend: z.boolean(),
  })
  .partial();

/** What is said of one track in it. */
const trackSettings = z
  .object({
    from: z.number(),
    to: z.number(),
    segments: z.array(
      z.object({
        kind: z.enum(["rest", "flight", "bounce", "slide", "other"]),
        first: z.int(),
        last: z.int(),
      }),
    ),
    unmarked: z.boolean(),
    halfTurns: z.number(),
    flat: z.boolean(),
    wink: z.enum(WINK_SIZES),
    tilt: z.number(),
  })
  .partial();

/** None, one or both ends, in the picture's pixels. */
const ends = z.array(z.object({ x: z.number(), y: z.number() })).max(2);

const clicks = z.object({
  media: aboutMedia,
  ruler: ends,
  rulerLength: z.number().optional(),
  plumb: ends,
  /** In order of frame. `tick` counts frames of even length, so it differs from `frame` where a video lost some. */
  marks: z.array(z.object({ frame: z.int(), tick: z.number(), ends, centre: z.boolean().optional() })),
});

const entry = z.object({
  /** Unique among the entries. */
  file: z.string(),
  settings: fileSettings,
  /** By the track's place in the file. */
  tracks: z.record(z.string(), trackSettings),
  text: z.string().optional(),
  clicks: clicks.optional(),
});

/** An exported track file, with its `text`, or a digitised shot, with its `clicks`. */
export type Entry = z.infer<typeof entry>;
export type Clicks = z.infer<typeof clicks>;
export type Settings = ReadSettings & Omit<TrackSettings, "vertical">;

/** A mark is both ends of the rim, or the centre alone. */
export function isFinished(mark: Clicks["marks"][number]): boolean {
  return mark.ends.length === (mark.centre ? 1 : 2);
}

export const entries = savedSignal("tracks", "your tracks and clicks", z.array(entry), []);

/** Never replaces another: a name that is taken gets a number. Gives the name. */
export function addEntry(added: Entry): string {
  const taken = entries.value.map(({ file }) => file);
  const file = unusedFileName(added.file, taken);
  entries.value = [...entries.value, { ...added, file }];
  return file;
}

export function changeEntry(file: string, change: (old: Entry) => Entry): void {
  entries.value = entries.value.map((old) => (old.file === file ? change(old) : old));
}

export function settingsOf({ settings, tracks }: Entry, track: number): Settings {
  return { ...settings, ...tracks[track] };
}

/** Cuts count points, so they go when the points may have changed. */
export function withoutCuts(old: Entry): Entry {
  const tracks = Object.entries(old.tracks).map(
    ([index, own]) => [index, { ...own, segments: undefined }] as const,
  );
  return { ...old, tracks: Object.fromEntries(tracks) };
}

const CHANGES_POINTS = ["time", "frame", "x", "y", "attitude", "rim", "mend", "from", "to"];

/** Each setting goes to the file or to the track, whichever it belongs to. */
export function withSettings(old: Entry, track: number, change: Settings): Entry {
  const base = CHANGES_POINTS.some((key) => key in change) ? withoutCuts(old) : old;
  return {
    ...base,
    settings: fileSettings.parse({ ...base.settings, ...change }),
    tracks: { ...base.tracks, [track]: trackSettings.parse({ ...base.tracks[track], ...change }) },
  };
}
