import { groups } from "d3";
import {
  DEGREES,
  formatValue,
  MILLIMETRES,
  PURE_NUMBER,
  type DisplayUnit,
} from "../../../calibration/display.ts";
import type { ClipAnalysis, ClipShot } from "../../../calibration/film/clip.ts";
import { capitalised, countOf, listOf } from "../../../engine/words.ts";
import { QUANTITY_SPECS } from "../../../calibration/sheet/quantities.ts";
import {
  ACCELERATION,
  type Cure,
  type Estimate,
  type FlightMeasures,
  type Guess,
  type TrackAnalysis,
  type TrackWarning,
} from "../../../calibration/track/track.ts";
import { formatTable, wrap } from "../output.ts";

const MEASURES: readonly (readonly [keyof FlightMeasures, string, DisplayUnit])[] = [
  ["gravity", "Gravity", ACCELERATION],
  ["speed", "Speed", QUANTITY_SPECS.speed.unit],
  ["elevation", "Elevation", DEGREES],
  ["spin", "Spin", QUANTITY_SPECS.spin.unit],
  ["range", "Range", MILLIMETRES],
  ["apex", "Apex", MILLIMETRES],
  ["flightTime", "Flight time", QUANTITY_SPECS.flightTime.unit],
  ["rotation", "Rotation", DEGREES],
];

const BASES: Record<Guess["basis"], string> = {
  given: " (as given)",
  file: "",
  assumed: " (assumed)",
  unknown: "",
};
const SEGMENTS_SHOWN = 12;

function withSd(name: string, estimate: Estimate | null): Record<string, number | null> {
  return { [name]: estimate?.value ?? null, [`${name}Sd`]: estimate?.sd ?? null };
}

/** "halfTurns" is "--half-turns". */
export function flagNamed(key: string): string {
  return `--${key.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** The flags that would apply a cure. */
function flagsOf({ settings }: Cure): string {
  const flags = Object.entries(settings).map(([key, value]) => {
    if (value === false) return key === "yDown" ? "--y-up" : flagNamed(`no-${key}`);
    return value === true ? flagNamed(key) : `${flagNamed(key)} ${String(value)}`;
  });
  return flags.join(" ");
}

/** Reading two tracks as a rim changes how the file is read, so it is not among a warning's own cures. */
function curesOf({ code, cures }: TrackWarning): string[] {
  return code === "rim" ? ["--rim"] : cures.map(flagsOf);
}

function warningsJson(warnings: readonly TrackWarning[]): object[] {
  return warnings.map((found) => ({ ...found, rows: [], cures: curesOf(found) }));
}

export function clipJson({ shots, warnings, ...clip }: ClipAnalysis, synthetic: boolean): object {
  return { ...clip, synthetic, shots: shots.length, warnings: warningsJson(warnings) };
}

export function trackJson(analysis: TrackAnalysis | ClipShot): object {
  const { file, name, points, verdict, start, samples, spinCandidates, guesses, wink, doubts } = analysis;
  const { flight = null, batch = null, tilt = null, potted = null } = analysis;
  return {
    file,
    name,
    points,
    verdict,
    ...Object.fromEntries(MEASURES.flatMap(([key]) => Object.entries(withSd(key, analysis[key])))),
    ...withSd("dragCoefficient", analysis.dragCoefficient ?? null),
    atRelease: start?.isRelease ?? null,
    spinCandidates,
    bounces: analysis.bounces.map(({ restitution, flat }) => ({
      ...withSd("restitution", restitution),
      flat,
    })),
    slides: analysis.slides.map(({ speed, distance, friction }) => ({
      ...withSd("speed", speed),
      ...withSd("distance", distance),
      ...withSd("friction", friction),
    })),
    segments: analysis.segments.map(({ kind, first, last }) => ({
      kind,
      from: samples[first]?.time,
      to: samples[last]?.time,
    })),
    guesses,
    warnings: warningsJson(analysis.warnings),
    flight,
    batch,
    doubts,
    wink,
    tilt,
    potted,
    ...("path" in analysis && {
      kind: analysis.kind,
      path: analysis.path.map(({ frame, x, y }) => ({ frame, x, y })),
    }),
  };
}

const isOfBatch = ({ code }: TrackWarning): boolean => code === "batch";

/** Every track of a batch carries its note, which is said once. */
export function batchLines(analyses: readonly TrackAnalysis[]): string[] {
  return [...new Set(analyses.flatMap(({ warnings }) => linesOf(warnings.filter(isOfBatch))))];
}

export function warningLines({ warnings }: Pick<TrackAnalysis, "warnings">): string[] {
  return linesOf(warnings.filter((found) => !isOfBatch(found)));
}

function linesOf(warnings: readonly TrackWarning[]): string[] {
  return warnings.map((found) => {
    const flags = curesOf(found);
    const cure = flags.length > 0 ? ` Try ${flags.join(" or ")}.` : "";
    return wrap(found.message + cure, found.severity === "note" ? "- " : "! ");
  });
}

function shown(estimate: Estimate | null | undefined, unit: DisplayUnit): string {
  return estimate ? formatValue(estimate.value, estimate.sd, unit) : "";
}

function guessRows(guesses: readonly Guess[]): string[][] {
  return guesses.map(({ topic, value, basis }) => [
    topic.replace(/^[^y]/, (first) => first.toUpperCase()),
    value + BASES[basis],
  ]);
}

/** What a clip's shots share is said once, and a warning that several have names them together. */
export function clipWarningLines({ warnings, shots }: ClipAnalysis): string[] {
  const own = shots
    .flatMap((shot) => shot.warnings.map((found) => ({ found, name: shot.name })))
    .filter(({ found }) => !warnings.some(({ message }) => message === found.message));
  const named = groups(own, ({ found }) => found.message).map(([message, all]) => ({
    ...all[0]!.found,
    message: `${capitalised(listOf(all.map(({ name }) => name)))}: ${message}`,
  }));
  return warningLines({ warnings: [...warnings, ...named] });
}

function otherFindings({ kind, potted, bounces: [bounce], slides: [slide], tilt, doubts }: ClipShot): string {
  const style = tilt === 1 ? "pot" : tilt === 0 ? "squop" : `tilt ${tilt}`;
  return [
    kind === "shot" && tilt !== undefined && style + (doubts.includes("guessed-tilt") ? " (guessed)" : ""),
    potted && "in the pot",
    bounce?.flat && `restitution ${shown(bounce.restitution, PURE_NUMBER)}`,
    slide && `friction ${shown(slide.friction, PURE_NUMBER)}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** A clip may hold forty shots, so each gets one line. */
export function describeClip(clip: ClipAnalysis, synthetic: boolean): string {
  const { file, width, height, frames, fileRate, shots } = clip;
  const rows = shots.map((shot) => [
    shot.name,
    `${((shot.path[0]?.frame ?? shot.id) / fileRate).toFixed(2)} s`,
    shot.verdict,
    shown(shot.speed, QUANTITY_SPECS.speed.unit),
    shown(shot.elevation, DEGREES),
    shown(shot.spin, QUANTITY_SPECS.spin.unit),
    otherFindings(shot),
  ]);
  const hasGuesses = shots.some(({ doubts }) => doubts.includes("guessed-tilt"));
  return [
    `${file} (${width} × ${height}, ${countOf(frames, "frame")}${synthetic ? ", synthetic" : ""})`,
    formatTable([], guessRows(clip.guesses)),
    formatTable(["", "At", "Verdict", "Speed", "Elevation", "Spin", ""], rows, [1]),
    ...clipWarningLines(clip),
    hasGuesses &&
      wrap("No offset is calibrated on a guess. Say what each shot was, as in --tilt pot,pot,squop.", "- "),
  ]
    .filter(Boolean)
    .join("\n");
}

export function describeTrack(analysis: TrackAnalysis): string {
  const { file, name, points, verdict, start, segments } = analysis;
  const atStart = start?.isRelease ? " at release" : " at the first point";
  const parts = segments
    .slice(0, SEGMENTS_SHOWN)
    .map(({ kind, first, last }) => `${kind} ${last - first + 1}`);
  const rows = [
    ...guessRows(analysis.guesses),
    ["Points", parts.join(", ") + (segments.length > parts.length ? ", …" : "")],
    ...MEASURES.flatMap(([key, title, unit]) => {
      const where = key === "speed" || key === "elevation" ? atStart : "";
      return analysis[key] ? [[title, shown(analysis[key], unit) + where]] : [];
    }),
    ...(analysis.dragCoefficient ? [["Drag coefficient", shown(analysis.dragCoefficient, PURE_NUMBER)]] : []),
    ...analysis.bounces.map(({ restitution, flat }, at) => [
      `Restitution ${at + 1}`,
      shown(restitution, PURE_NUMBER) + (flat ? ", flat" : flat === false ? ", not flat" : ""),
    ]),
    ...analysis.slides.map(({ speed, distance, friction }, at) => [
      `Slide ${at + 1}`,
      `${shown(distance, MILLIMETRES)} from ${shown(speed, QUANTITY_SPECS.speed.unit)}, friction ${shown(friction, PURE_NUMBER)}`,
    ]),
  ];
  return [
    `${file}, ${name} (${countOf(points, "point")}): ${verdict}`,
    formatTable([], rows),
    ...warningLines(analysis),
  ].join("\n");
}
