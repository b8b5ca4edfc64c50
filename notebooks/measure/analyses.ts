import { computed, signal } from "@preact/signals-core";
import { analyseFile } from "../../calibration/track/analyse-file.ts";
import { readTracks, type TrackFile } from "../../calibration/track/read-track.ts";
import type { Guess, TrackAnalysis, TrackSettings } from "../../calibration/track/track.ts";
import type { Constants } from "../../engine/constants.ts";
import { InputError, messageOf } from "../../engine/input-error.ts";
import { constants } from "../../workbench/shell/active-profile.ts";
import {
  changeEntry,
  entries,
  settingsOf,
  withSettings,
  type Clicks,
  type Entry,
  type Settings,
} from "./entries.ts";

/** One track of an entry. An entry that cannot be read is one item, with the reason. */
export interface Item {
  readonly entry: Entry;
  readonly track: number;
  readonly analysis?: TrackAnalysis;
  readonly problem?: string;
}

const FEWEST_MARKS = 4;

function clickedTrack(file: string, { marks }: Clicks): TrackFile {
  const points = marks.flatMap(({ tick, ends: [end, otherEnd] }) =>
    end && otherEnd ? [{ tick, ...end, otherEnd }] : [],
  );
  if (points.length < FEWEST_MARKS)
    throw new InputError(`Mark the wink in at least ${FEWEST_MARKS} places; ${points.length} so far.`);
  return {
    tracks: [{ file, name: "clicks", clock: "frames", unit: "px", yDown: true, points }],
    guesses: [],
    warnings: [],
  };
}

function clickedSettings({ ruler: [from, to], rulerLength, plumb }: Clicks): TrackSettings {
  const [top, bottom] = plumb;
  const pixels = from && to ? Math.hypot(to.x - from.x, to.y - from.y) : 0;
  return {
    ...(pixels > 0 && rulerLength && { scale: pixels / rulerLength }),
    ...(top && bottom && (top.x !== bottom.x || top.y !== bottom.y) && { vertical: { top, bottom } }),
  };
}

/** A video's own rate reaches the analysis as a setting, but the user did not say it. */
function withRateSource(analysis: TrackAnalysis, { clicks, settings }: Entry): TrackAnalysis {
  if (clicks?.media.rate === undefined || settings.fps !== undefined) return analysis;
  const guesses = analysis.guesses.map((guess): Guess =>
    guess.topic === "frame rate" ? { ...guess, basis: "file" } : guess,
  );
  return { ...analysis, guesses };
}

function analyse(entry: Entry, playedBy: Constants): Item[] {
  const { file, text = "", clicks, settings } = entry;
  try {
    const read = clicks ? clickedTrack(file, clicks) : readTracks(text, file, settings);
    const settingsFor = (track: number): TrackSettings => {
      const own = settingsOf(entry, track);
      const clicked = clicks ? clickedSettings(clicks) : {};
      return { ...own, ...clicked, scale: own.scale ?? clicked.scale, fps: own.fps ?? clicks?.media.rate };
    };
    return analyseFile(read, settingsFor, playedBy).map((analysis, track) => ({
      entry,
      track,
      analysis: withRateSource(analysis, entry),
    }));
  } catch (error) {
    return [{ entry, track: 0, problem: messageOf(error) }];
  }
}

/** Only the entry that changed is analysed again. */
const analyser = computed(() => {
  const playedBy = constants.value;
  const known = new WeakMap<Entry, Item[]>();
  return (entry: Entry): Item[] =>
    known.get(entry) ?? known.set(entry, analyse(entry, playedBy)).get(entry) ?? [];
});

export const items = computed(() => entries.value.flatMap(analyser.value));

export const choice = signal({ file: "", track: 0 });

export const chosen = computed((): Item | undefined => {
  const ofFile = items.value.filter(({ entry }) => entry.file === choice.value.file);
  return ofFile[choice.value.track] ?? ofFile[0] ?? items.value[0];
});

export const chosenSettings = computed((): Settings =>
  chosen.value ? settingsOf(chosen.value.entry, chosen.value.track) : {},
);

export function correctChosen(change: Settings): void {
  const item = chosen.value;
  if (item) changeEntry(item.entry.file, (old) => withSettings(old, item.track, change));
}
