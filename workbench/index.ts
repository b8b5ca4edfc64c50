// Figures are typed by the DOM, which a program for Node may not have asked for.
/// <reference lib="dom" preserve="true" />
/** The package's whole public interface, described in docs/api.md. Nothing here touches files or a page. */

export { InputError } from "../engine/input-error.ts";
export { reboundHeight, sinkDepth, slideDistance } from "../engine/felt-trials.ts";
export { flatWink } from "../engine/place.ts";
export { loneShot, playShot, throwWink, type LoneShot } from "../engine/play.ts";
export { winkOf } from "../engine/wink.ts";
export type { Constants } from "../engine/constants.ts";
export type { Scene, ShotOutcome, Stroke, Throw } from "../engine/scene.ts";

export { readSheet, readSheetFile } from "../calibration/sheet/read-sheet.ts";
export { analyseTrack } from "../calibration/track/analyse.ts";
export { readTracks } from "../calibration/track/read-track.ts";
export type { Row, Sheet } from "../calibration/sheet/row.ts";
export type { Track, TrackAnalysis, TrackSettings } from "../calibration/track/track.ts";

export { fitSheets } from "../calibration/fit/fit.ts";
export { propagate } from "../calibration/fit/propagate.ts";
export { shotTable } from "../calibration/fit/shots.ts";
export { compareSheets } from "../calibration/fit/compare-sheets.ts";
export { profileFor, squidgerNames } from "../calibration/profile/offsets.ts";
export { parseProfile, serialiseProfile } from "../calibration/profile/parse.ts";
export { constantsOf, priorProfile, type Profile } from "../calibration/profile/profile.ts";
export { updateProfile } from "../calibration/profile/update.ts";
export type { FitOptions, FitResult, FittedGroup, GroupTest, Trend } from "../calibration/fit/result.ts";

export { compareLaws, type LawComparison } from "../calibration/fit/compare-laws.ts";
export { defineFeltLaw, defineLaunchLaw, type OwnConstant } from "../engine/laws/own-laws.ts";

export { calibrationOf, landingOf } from "../calibration/attitude.ts";
export { checkRows } from "../calibration/check/check.ts";
export { envelopeOf } from "../calibration/envelope/ask.ts";
export { predictChance, predictCount } from "../calibration/hand/predict.ts";
export type { CheckResult } from "../calibration/check/result.ts";

export { constantsTable } from "../reports/constants-table.ts";
export { figureCsv, standaloneSvg } from "../reports/download.ts";
export * as figures from "../reports/public-figures.ts";
export { rowTable } from "../reports/row-variables.ts";
export type { Figure } from "../reports/figure.ts";
