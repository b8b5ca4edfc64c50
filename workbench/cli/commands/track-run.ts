import { countOf } from "../../../engine/words.ts";
import { constantsOf } from "../../../calibration/profile/profile.ts";
import { writeSheet } from "../../../calibration/sheet/write-sheet.ts";
import { analyseFile } from "../../../calibration/track/analyse-file.ts";
import { readTracks, trackText } from "../../../calibration/track/read-track.ts";
import { trackRows } from "../../../calibration/track/rows.ts";
import type { ReadSettings, TrackAnalysis, TrackSettings } from "../../../calibration/track/track.ts";
import type { Constants } from "../../../engine/constants.ts";
import { InputError, isInputError } from "../../../engine/input-error.ts";
import { readProfile } from "../../store/profile-store.ts";
import { EXIT } from "../exit.ts";
import { readInput } from "../input.ts";
import type { CommonOptions } from "../options.ts";
import { notice, print, printJson } from "../output.ts";
import { profileFile } from "../profile.ts";
import { trackJson, describeTrack, warningLines } from "./track-output.ts";

export interface TrackFlags
  extends CommonOptions, ReadSettings, Omit<TrackSettings, "segments" | "vertical"> {
  readonly yUp?: boolean;
  readonly synthetic?: boolean;
  readonly csv?: boolean;
}

/** A file that cannot be read is reported, and the rest of the batch goes on. */
export async function track(files: readonly string[], flags: TrackFlags): Promise<void> {
  if (flags.scale !== undefined && (flags.unit ?? "px") !== "px") {
    throw new InputError(`--scale is for pixels, and --unit says ${flags.unit}. Give one or the other.`);
  }
  const constants = constantsOf(readProfile(profileFile(flags)).profile);
  const analyses: TrackAnalysis[] = [];
  const errors: { file: string; message: string }[] = [];
  for (const file of files) {
    try {
      analyses.push(...(await measure(file, flags, constants)));
    } catch (error) {
      if (!isInputError(error)) throw error;
      notice(error.message);
      errors.push({ file, message: error.message });
      process.exitCode = EXIT.badInput;
    }
  }
  if (flags.json) printJson({ tracks: analyses.map(trackJson), errors });
  else if (flags.csv) printSheet(analyses, flags);
  else if (analyses.length > 0) print(analyses.map(describeTrack).join("\n\n"));
}

async function measure(file: string, flags: TrackFlags, constants: Constants): Promise<TrackAnalysis[]> {
  const read = readTracks(await trackText(readInput(file), file), file, flags);
  return analyseFile(read, () => ({ ...flags, yDown: flags.yUp ? false : flags.yDown }), constants);
}

function printSheet(analyses: readonly TrackAnalysis[], { synthetic }: TrackFlags): void {
  for (const analysis of analyses) {
    const assumed = analysis.guesses
      .filter(({ basis }) => basis === "assumed")
      .map(({ topic, value }) => `${topic} ${value}`);
    notice(
      `${analysis.file}, ${analysis.name}: ${analysis.verdict}.${assumed.length > 0 ? ` Assumed: ${assumed.join("; ")}.` : ""}`,
    );
    warningLines(analysis).forEach(notice);
  }
  const rows = trackRows(analyses, { synthetic });
  if (rows.length === 0)
    return notice("There are no rows: a row needs a scale, and a shot or a flat bounce.");
  print(writeSheet(rows).trimEnd());
  const excluded = rows.filter((row) => row.exclude).length;
  if (excluded > 0) {
    notice(
      `Excluded as suspect: ${countOf(excluded, "row")}. Cure the warnings, or empty the exclude column to fit them anyway.`,
    );
  }
}
