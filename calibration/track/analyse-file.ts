import type { Constants } from "../../engine/constants.ts";
import { analyseTrack } from "./analyse.ts";
import type { TrackFile } from "./read-track.ts";
import type { TrackAnalysis, TrackSettings } from "./track.ts";

/** Each track of a file, carrying what was guessed and doubted in reading the file. */
export function analyseFile(
  { tracks, guesses, warnings }: TrackFile,
  settingsOf: (index: number) => TrackSettings,
  constants: Constants,
): TrackAnalysis[] {
  return tracks.map((track, index) => {
    const analysis = analyseTrack(track, settingsOf(index), constants);
    return {
      ...analysis,
      guesses: [...guesses, ...analysis.guesses],
      warnings: [...analysis.warnings, ...warnings],
    };
  });
}
