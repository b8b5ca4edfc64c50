import { computed, signal } from "@preact/signals-core";
import type { Row } from "../../../calibration/sheet/row.ts";
import { findFlights, measureTogether, type FoundFlights } from "../../../calibration/track/analyse.ts";
import { readTracks, type TrackFile } from "../../../calibration/track/read-track.ts";
import { trackRows } from "../../../calibration/track/rows.ts";
import type { Guess, TrackAnalysis, TrackSettings } from "../../../calibration/track/track.ts";
import type { Constants } from "../../../engine/constants.ts";
import { InputError, messageOf } from "../../../engine/input-error.ts";
import { constants } from "../../../workbench/shell/study.ts";
import {
  changeEntry,
  entries,
  isFinished,
  settingsOf,
  withSettings,
  type Clicks,
  type Entry,
  type Settings,
} from "./entries.ts";

/** One flight of one track of an entry. An entry that cannot be read is one item, with the reason. */
export interface Item {
  readonly entry: Entry;
  readonly track: number;
  readonly analysis?: TrackAnalysis;
  readonly problem?: string;
}

const FEWEST_MARKS = 4;

function clickedTrack(file: string, { marks }: Clicks): TrackFile {
  const points = marks
    .filter(isFinished)
    .map(({ tick, ends: [end, otherEnd] }) => ({ tick, ...end!, ...(otherEnd && { otherEnd }) }));
  if (points.length < FEWEST_MARKS)
    throw new InputError(`Mark the wink in at least ${FEWEST_MARKS} places; ${points.length} so far.`);
  return {
    tracks: [{ file, name: "clicks", clock: "frames", unit: "px", yDown: true, points }],
    guesses: [],
    warnings: [],
  };
}

/** In pixels a metre, once the ruler is both clicked and typed. */
export function rulerScale({ ruler: [from, to], rulerLength }: Clicks): number | undefined {
  return (from && to && rulerLength && Math.hypot(to.x - from.x, to.y - from.y) / rulerLength) || undefined;
}

function withClicks(own: Settings, clicks: Clicks): TrackSettings {
  const [top, bottom] = clicks.plumb;
  return {
    ...own,
    scale: rulerScale(clicks) ?? own.scale,
    fps: own.fps ?? (own.fromGravity === "fps" ? undefined : clicks.media.rate),
    ...(top && bottom && (top.x !== bottom.x || top.y !== bottom.y) && { vertical: { top, bottom } }),
  };
}

/** A video's own rate reaches the analysis as a setting, but the user did not say it. */
function withRateSource(analysis: TrackAnalysis, { clicks, settings }: Entry): TrackAnalysis {
  if (clicks?.media.rate === undefined || settings.fps !== undefined) return analysis;
  const guesses = analysis.guesses.map((guess): Guess =>
    guess.topic === "frame rate" && guess.basis === "given" ? { ...guess, basis: "file" } : guess,
  );
  return { ...analysis, guesses };
}

/** The flights of each of its tracks, or why it cannot be read. */
function flightsIn(entry: Entry, playedBy: Constants): FoundFlights[] | string {
  const { file, text = "", clicks, settings } = entry;
  try {
    const read = clicks ? clickedTrack(file, clicks) : readTracks(text, file, settings);
    return read.tracks.map((track, index) => {
      const own = settingsOf(entry, index);
      return findFlights(track, clicks ? withClicks(own, clicks) : own, playedBy, read);
    });
  } catch (error) {
    return messageOf(error);
  }
}

/** Finding flights is the slow part, so only the entry that changed is searched again. */
const finder = computed(() => {
  const playedBy = constants.value;
  const known = new WeakMap<Entry, FoundFlights[] | string>();
  return (entry: Entry) => known.get(entry) ?? known.set(entry, flightsIn(entry, playedBy)).get(entry)!;
});

function isSynthetic({ clicks }: Entry): boolean {
  return clicks?.media.kind === "practice" || clicks?.media.synthetic === true;
}

/** Tracks are measured together, since they share errors. Synthetic ones lend nothing to real ones. */
export const items = computed((): Item[] => {
  const measured = new Map<FoundFlights, TrackAnalysis[]>();
  for (const synthetic of [false, true]) {
    const found = entries.value
      .filter((entry) => isSynthetic(entry) === synthetic)
      .map(finder.value)
      .flatMap((flights) => (typeof flights === "string" ? [] : flights));
    measureTogether(found, constants.value).forEach((analyses, at) => measured.set(found[at]!, analyses));
  }
  return entries.value.flatMap((entry): Item[] => {
    const found = finder.value(entry);
    if (typeof found === "string") return [{ entry, track: 0, problem: found }];
    return found.flatMap((flights, track) =>
      measured.get(flights)!.map((analysis) => ({ entry, track, analysis: withRateSource(analysis, entry) })),
    );
  });
});

/** `at` counts the items of that file. */
export const choice = signal({ file: "", at: 0 });

export function itemsOf(file: string): Item[] {
  return items.value.filter(({ entry }) => entry.file === file);
}

export const chosen = computed((): Item | undefined => {
  const ofFile = itemsOf(choice.value.file);
  return ofFile[choice.value.at] ?? ofFile[0] ?? items.value[0];
});

export const chosenSettings = computed((): Settings =>
  chosen.value ? settingsOf(chosen.value.entry, chosen.value.track) : {},
);

export function correctChosen(change: Settings): void {
  const item = chosen.value;
  if (item) changeEntry(item.entry.file, (old) => withSettings(old, item.track, change));
}

/** What the user said before gives way to the cure, which would otherwise do nothing. */
export function cureChosen({ vertical, ...cure }: TrackSettings): void {
  const item = chosen.value;
  if (item === undefined) return;
  const replacesRuler = cure.fromGravity === "scale" || cure.scale !== undefined;
  changeEntry(item.entry.file, (old) => ({
    ...withSettings(old, item.track, { ...(cure.fromGravity && { [cure.fromGravity]: undefined }), ...cure }),
    clicks: old.clicks && {
      ...old.clicks,
      ...(replacesRuler && { rulerLength: undefined }),
      ...(vertical && { plumb: [vertical.top, vertical.bottom] }),
    },
  }));
}

export function isOfTrack(source: string): boolean {
  return entries.value.some(({ file }) => source.endsWith(` in ${file}`));
}

export function rowsOfTracks(synthetic: boolean): Row[] {
  const alike = items.value.filter(({ entry }) => isSynthetic(entry) === synthetic);
  return trackRows(
    alike.flatMap(({ analysis }) => analysis ?? []),
    { synthetic },
  );
}
