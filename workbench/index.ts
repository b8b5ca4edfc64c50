/** The package's whole public interface, described in docs/api.md. Nothing here touches files or the DOM. */

export { InputError } from "../engine/input-error.ts";
export { flatWink } from "../engine/place.ts";
export { loneShot, playShot, throwWink, type LoneShot } from "../engine/play.ts";
export type { Constants } from "../engine/constants.ts";
export type { Scene, ShotOutcome, Stroke, Throw } from "../engine/scene.ts";

export { readSheet, readSheetFile } from "../calibration/sheet/read-sheet.ts";
export { analyseTrack } from "../calibration/track/analyse.ts";
export { readTracks } from "../calibration/track/read-track.ts";
export type { Row, Sheet } from "../calibration/sheet/row.ts";
export type { Track, TrackAnalysis, TrackSettings } from "../calibration/track/track.ts";

export { fitSheets } from "../calibration/fit/fit.ts";
export { parseProfile, serialiseProfile } from "../calibration/profile/parse.ts";
export { constantsOf, priorProfile, type Profile } from "../calibration/profile/profile.ts";
export { updateProfile } from "../calibration/profile/update.ts";
export type { FitOptions, FitResult } from "../calibration/fit/result.ts";
