import {
  DEGREES,
  formatValue,
  MILLIMETRES,
  PURE_NUMBER,
  type DisplayUnit,
} from "../../../calibration/display.ts";
import { countOf } from "../../../engine/words.ts";
import { QUANTITY_SPECS } from "../../../calibration/sheet/quantities.ts";
import { ACCELERATION } from "../../../calibration/track/gravity.ts";
import type {
  Cure,
  Estimate,
  FlightMeasures,
  Guess,
  TrackAnalysis,
  TrackWarning,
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

/** The flags that would apply a cure. */
function flagsOf({ settings }: Cure): string {
  const flags = Object.entries(settings).map(([key, value]) => {
    const flag = key.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`);
    if (value === false) return key === "yDown" ? "--y-up" : `--no-${flag}`;
    return value === true ? `--${flag}` : `--${flag} ${String(value)}`;
  });
  return flags.join(" ");
}

/** Reading two tracks as a rim changes how the file is read, so it is not among a warning's own cures. */
function curesOf({ code, cures }: TrackWarning): string[] {
  return code === "rim" ? ["--rim"] : cures.map(flagsOf);
}

export function trackJson(analysis: TrackAnalysis): object {
  const { file, name, points, verdict, start, samples, spinCandidates, guesses } = analysis;
  return {
    file,
    name,
    points,
    verdict,
    ...Object.fromEntries(MEASURES.flatMap(([key]) => Object.entries(withSd(key, analysis[key])))),
    atRelease: start?.isRelease ?? null,
    spinCandidates,
    bounces: analysis.bounces.map(({ restitution, flat }) => ({
      ...withSd("restitution", restitution),
      flat,
    })),
    segments: analysis.segments.map(({ kind, first, last }) => ({
      kind,
      from: samples[first]?.time,
      to: samples[last]?.time,
    })),
    guesses,
    warnings: analysis.warnings.map((found) => ({ ...found, rows: [], cures: curesOf(found) })),
  };
}

export function warningLines({ warnings }: TrackAnalysis): string[] {
  return warnings.map((found) => {
    const flags = curesOf(found);
    const cure = flags.length > 0 ? ` Try ${flags.join(" or ")}.` : "";
    return wrap(found.message + cure, found.severity === "note" ? "- " : "! ");
  });
}

export function describeTrack(analysis: TrackAnalysis): string {
  const { file, name, points, verdict, start, segments } = analysis;
  const shown = ({ value, sd }: Estimate, unit: DisplayUnit): string => formatValue(value, sd, unit);
  const atStart = start?.isRelease ? " at release" : " at the first point";
  const parts = segments
    .slice(0, SEGMENTS_SHOWN)
    .map(({ kind, first, last }) => `${kind} ${last - first + 1}`);
  const rows = [
    ...analysis.guesses.map(({ topic, value, basis }) => [
      topic.replace(/^[^y]/, (first) => first.toUpperCase()),
      value + BASES[basis],
    ]),
    ["Points", parts.join(", ") + (segments.length > parts.length ? ", …" : "")],
    ...MEASURES.flatMap(([key, title, unit]) => {
      const where = key === "speed" || key === "elevation" ? atStart : "";
      return analysis[key] ? [[title, shown(analysis[key], unit) + where]] : [];
    }),
    ...analysis.bounces.map(({ restitution, flat }, at) => [
      `Restitution ${at + 1}`,
      shown(restitution, PURE_NUMBER) + (flat ? ", flat" : flat === false ? ", not flat" : ""),
    ]),
  ];
  return [
    `${file}, ${name} (${countOf(points, "point")}): ${verdict}`,
    formatTable([], rows),
    ...warningLines(analysis),
  ].join("\n");
}
