import { basename, resolve } from "node:path";
import { sum } from "d3";
import type { ClipAnalysis, ClipSettings } from "../../../calibration/film/clip.ts";
import { fitFootage, watchClip, type Footage } from "../../../calibration/film/measure-clip.ts";
import { constantsOf } from "../../../calibration/profile/profile.ts";
import { withUniqueIds } from "../../../calibration/sheet/ids.ts";
import { writeSheet } from "../../../calibration/sheet/write-sheet.ts";
import { findFlights, measureTogether } from "../../../calibration/track/analyse.ts";
import { readTracks, trackText, type TrackFile } from "../../../calibration/track/read-track.ts";
import { trackRows } from "../../../calibration/track/rows.ts";
import type { ReadSettings, TrackAnalysis, TrackSettings } from "../../../calibration/track/track.ts";
import type { Constants, FlightModel } from "../../../engine/constants.ts";
import { InputError, isInputError } from "../../../engine/input-error.ts";
import { countOf, listOf } from "../../../engine/words.ts";
import { readProfile } from "../../store/profile-store.ts";
import { isClipName, isSynthetic } from "../../video/clip-file.ts";
import { openClip } from "../../video/ffmpeg.ts";
import { EXIT } from "../exit.ts";
import { readInput } from "../input.ts";
import type { CommonOptions } from "../options.ts";
import { notice, print, printJson } from "../output.ts";
import { profileFile } from "../profile.ts";
import { withProgress } from "../progress.ts";
import {
  batchLines,
  clipJson,
  clipWarningLines,
  describeClip,
  describeTrack,
  flagNamed,
  trackJson,
  warningLines,
} from "./track-output.ts";

export interface TrackFlags
  extends CommonOptions, ReadSettings, Omit<TrackSettings, "segments" | "vertical" | "tilt"> {
  /** One for all, or one for each shot. */
  readonly tilt?: readonly number[];
  readonly object?: boolean;
  readonly model?: FlightModel;
  readonly yUp?: boolean;
  readonly synthetic?: boolean;
  readonly series?: string;
  readonly csv?: boolean;
}

interface WatchedClip {
  readonly file: string;
  readonly footage: Footage;
  readonly synthetic: boolean;
  /** Before any tilt is given. It holds only the shots between `--from` and `--to`. */
  readonly clip: ClipAnalysis;
}

type Opened = WatchedClip | { readonly file: string; readonly read: TrackFile };

interface Measured {
  readonly analyses: readonly TrackAnalysis[];
  readonly synthetic: boolean;
  readonly clip?: ClipAnalysis;
}

const FOR_TRACK_FILES =
  "unit scale fromGravity yDown yUp mend time frame x y rim unmarked attitude attitudeUnit flat".split(" ");

function checkFlags(files: readonly string[], flags: TrackFlags): void {
  if (flags.scale !== undefined && (flags.unit ?? "px") !== "px") {
    throw new InputError(`--scale is for pixels, and --unit says ${flags.unit}. Give one or the other.`);
  }
  const { fromGravity } = flags;
  if (fromGravity && flags[fromGravity] !== undefined) {
    throw new InputError(
      `--from-gravity ${fromGravity} takes the place of --${fromGravity}. Give one or the other.`,
    );
  }
  const unused = FOR_TRACK_FILES.filter((key) => key in flags).map(flagNamed);
  if (unused.length > 0 && files.some(isClipName))
    notice(`For track files only, and not used on a clip: ${listOf(unused)}.`);
}

/** A file that cannot be read is reported, and the rest of the batch goes on. */
export async function track(files: readonly string[], flags: TrackFlags): Promise<void> {
  checkFlags(files, flags);
  const constants = constantsOf(readProfile(profileFile(flags)).profile);
  const opened: Opened[] = [];
  const errors: { file: string; message: string }[] = [];
  for (const file of files) {
    try {
      if (file !== "-" && opened.some((other) => resolve(other.file) === resolve(file)))
        notice(`${file} is named twice, and counts once.`);
      else if (isClipName(file)) opened.push(await watch(file, flags, constants));
      else opened.push({ file, read: readTracks(await trackText(readInput(file), file), file, flags) });
    } catch (error) {
      if (!isInputError(error)) throw error;
      notice(error.message);
      errors.push({ file, message: error.message });
      process.exitCode = EXIT.badInput;
    }
  }
  const measured = measure(opened, flags, constants);
  const analyses = measured.flatMap((one) => one.analyses);
  if (flags.json) {
    printJson({
      tracks: analyses.map(trackJson),
      clips: measured.flatMap(({ clip, synthetic }) => (clip ? [clipJson(clip, synthetic)] : [])),
      errors,
    });
  } else if (flags.csv) printSheet(measured, flags);
  else if (measured.length > 0) print([...measured.flatMap(describe), ...batchLines(analyses)].join("\n\n"));
}

async function watch(file: string, flags: TrackFlags, constants: Constants): Promise<WatchedClip> {
  const source = await openClip(file);
  const footage = await withProgress(`Measuring ${basename(file)}`, 100, ({ reach, signal }) =>
    watchClip(source, { object: flags.object, signal, onProgress: ({ share }) => reach(share) }),
  );
  const whole = fitFootage(footage, { fps: flags.fps, wink: flags.wink, model: flags.model }, constants);
  const { from = -Infinity, to = Infinity } = flags;
  const shots = whole.shots.filter(({ id, path }) => {
    const time = (path[0]?.frame ?? id) / whole.fileRate;
    return time >= from && time <= to;
  });
  if (shots.length === 0) {
    const reasons =
      whole.shots.length > 0
        ? [
            `None of its ${countOf(whole.shots.length, "shot")} starts between --from and --to, which are seconds in a clip.`,
          ]
        : warningLines(whole).map((line) => line.slice(2));
    throw new InputError(`${file}: ${reasons.join(" ")}`);
  }
  if (flags.halfTurns !== undefined && shots.length > 1) {
    throw new InputError(
      `${file}: --half-turns is for one shot, and the clip has ${shots.length}. Choose it with --from and --to.`,
    );
  }
  return { file, footage, synthetic: isSynthetic(source), clip: { ...whole, shots } };
}

const isShot = ({ kind }: { readonly kind: string }): boolean => kind === "shot";

/** Gives the next shot's tilt each time that it is called. A track in a file counts as one shot. */
function tiltsFor(opened: readonly Opened[], tilts: readonly number[] = []): () => number | undefined {
  if (tilts.length < 2) return () => tilts[0];
  const counts = opened.map(
    (one) => ("clip" in one ? one.clip.shots.filter(isShot) : one.read.tracks).length,
  );
  if (opened.length > 0 && sum(counts) !== tilts.length) {
    const found = listOf(
      opened.map((one, at) => `${countOf(counts[at]!, "clip" in one ? "shot" : "track")} in ${one.file}`),
    );
    throw new InputError(
      `--tilt lists ${tilts.length} tilts, for ${found}. Give one for each, or one for all. Without --tilt, they are listed.`,
    );
  }
  const left = [...tilts];
  return () => left.shift();
}

function measureClip(
  { file, footage, clip }: WatchedClip,
  flags: TrackFlags,
  nextTilt: () => number | undefined,
  constants: Constants,
): ClipAnalysis {
  const { fps, wink, model, halfTurns } = flags;
  const said = clip.shots.filter(isShot).map(({ id }) => [id, { tilt: nextTilt(), halfTurns }] as const);
  const settings: ClipSettings = { fps, wink, model, shots: Object.fromEntries(said) };
  const whole = flags.tilt || halfTurns !== undefined ? fitFootage(footage, settings, constants) : clip;
  const wanted = whole.shots.filter(({ id }) => clip.shots.some((shot) => shot.id === id));
  return { ...whole, file, shots: wanted.map((shot) => ({ ...shot, file })) };
}

function withoutSpin(analysis: TrackAnalysis): TrackAnalysis {
  return { ...analysis, spin: null, rotation: null, spinCandidates: [] };
}

/** A clip is a batch by itself. The tracks of all the files are measured together, since they may share a ruler. */
function measure(opened: readonly Opened[], flags: TrackFlags, constants: Constants): Measured[] {
  const nextTilt = tiltsFor(opened, flags.tilt);
  const settings = {
    ...flags,
    yDown: flags.yUp ? false : flags.yDown,
    fromGravity: flags.fromGravity ?? (flags.object ? "scale" : undefined),
  } as const;
  const found = opened.map((one) =>
    "clip" in one
      ? { clip: measureClip(one, flags, nextTilt, constants), synthetic: one.synthetic, tracks: [] }
      : {
          tracks: one.read.tracks.map((each) =>
            findFlights(each, { ...settings, tilt: nextTilt() }, constants, one.read),
          ),
        },
  );
  const together = measureTogether(
    found.flatMap(({ tracks }) => tracks),
    constants,
    { model: flags.model },
  );
  return found.map(({ clip, synthetic, tracks }) => ({
    clip,
    analyses:
      clip?.shots ??
      together
        .splice(0, tracks.length)
        .flat()
        .map(flags.object ? withoutSpin : (analysis) => analysis),
    synthetic: flags.synthetic === true || synthetic === true,
  }));
}

function describe({ clip, analyses, synthetic }: Measured): string[] {
  return clip ? [describeClip(clip, synthetic)] : analyses.map(describeTrack);
}

function remarksOn({ clip, analyses }: Measured): string[] {
  const assumptions = ({ guesses }: Pick<TrackAnalysis, "guesses">): string => {
    const assumed = guesses
      .filter(({ basis }) => basis === "assumed")
      .map(({ topic, value }) => `${topic} ${value}`);
    return assumed.length > 0 ? ` Assumed: ${assumed.join("; ")}.` : "";
  };
  const lines = analyses.flatMap((analysis) => [
    `${analysis.file}, ${analysis.name}: ${analysis.verdict}.${assumptions(analysis)}`,
    ...(clip ? [] : warningLines(analysis)),
  ]);
  return clip ? [...lines, ...clipWarningLines(clip)] : lines;
}

function printSheet(measured: readonly Measured[], { object, series }: TrackFlags): void {
  [...measured.flatMap(remarksOn), ...batchLines(measured.flatMap(({ analyses }) => analyses))].forEach(
    notice,
  );
  if (object) return notice("There are no rows: with --object, what flew is not a wink.");
  const rows = measured
    .flatMap(({ analyses, synthetic }) => trackRows(analyses, { synthetic }))
    .map((row) => (series && row.kind === "shot" ? { ...row, series } : row));
  if (rows.length === 0)
    return notice("There are no rows: a row needs a scale, and a shot, a flat bounce or a slide.");
  print(writeSheet(withUniqueIds(rows)).trimEnd());
  const excluded = rows.filter((row) => row.exclude).length;
  if (excluded > 0) {
    notice(
      `Excluded as suspect: ${countOf(excluded, "row")}. Cure the warnings, or empty the exclude column to fit them anyway.`,
    );
  }
}
