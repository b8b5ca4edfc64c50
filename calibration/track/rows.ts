import { withUniqueIds } from "../sheet/ids.ts";
import { QUANTITIES, QUANTITY_SPECS, roundForSheet } from "../sheet/quantities.ts";
import type { Quantity, Row } from "../sheet/row.ts";
import type { Estimate, TrackAnalysis } from "./track.ts";

type Draft = Pick<Row, "id" | "kind" | "measured" | "tilt" | "note">;

/** No reading from a picture is better than this share of itself, whatever a noiseless track claims. */
const FINEST = 1e-4;

const FIGURES = 7;

function readings(estimates: Partial<Record<Quantity, Estimate | null>>): Row["measured"] {
  const entries = QUANTITIES.flatMap((quantity) => {
    const estimate = estimates[quantity];
    if (!estimate) return [];
    const { size } = QUANTITY_SPECS[quantity].unit;
    const sd = Math.max(estimate.sd, FINEST * Math.abs(estimate.value), FINEST * size);
    const value = roundForSheet(quantity, estimate.value, FIGURES);
    return [[quantity, { value, sd: roundForSheet(quantity, sd, 3) }] as const];
  });
  return Object.fromEntries(entries);
}

/**
 * A flight has three free numbers, so its row holds three. Range, apex and rotation come from the same points as
 * speed, elevation and spin, and would count them twice. They stand in only where there is no frame rate.
 */
function shotOf(analysis: TrackAnalysis, id: string): Draft[] {
  const { speed, elevation, spin, range, rotation, start, tilt } = analysis;
  if (!elevation || !range || !start) return [];
  const measured = readings(
    speed ? { elevation, speed: withLateStart(speed, analysis), spin } : { elevation, range, rotation },
  );
  const assumed = analysis.guesses.filter(
    ({ topic, basis }) => basis === "assumed" && (topic === "wink" || topic === "tilt"),
  );
  const note = [
    ...(start.isRelease ? [] : ["At the first tracked point, and not at the release."]),
    ...assumed.map(({ topic }) =>
      topic === "tilt" ? "The tilt is guessed from the spin." : "The wink's size is assumed.",
    ),
  ].join(" ");
  return [
    {
      id,
      kind: "shot",
      measured,
      ...(tilt !== undefined && { tilt }),
      ...(note && { note }),
    },
  ];
}

/** Where the release was not seen, the wink may already have slowed for a frame. */
function withLateStart(speed: Estimate, { start, gravity, elevation, samples }: TrackAnalysis): Estimate {
  if (start?.isRelease || !gravity || !elevation) return speed;
  const frame = (samples.at(-1)!.time - samples[0]!.time) / (samples.length - 1);
  return {
    value: speed.value,
    sd: Math.hypot(speed.sd, (gravity.value * Math.sin(elevation.value) * frame) / Math.sqrt(3)),
  };
}

/** One impact's rebound is the next one's drop, so no two neighbours both give a row. */
function dropsOf({ bounces }: TrackAnalysis, id: string): Draft[] {
  let lastUsed = -2;
  return bounces.flatMap(({ flat, dropHeight, reboundHeight }, at) => {
    if (!flat || !dropHeight || !reboundHeight || at === lastUsed + 1) return [];
    lastUsed = at;
    const measured = readings({ dropHeight, reboundHeight });
    return [{ id: `${id} bounce ${at + 1}`, kind: "drop", measured }];
  });
}

/**
 * Rows for the fit. Those of a suspect track are excluded, with the reason, and a rejected track gives none.
 * Those of `synthetic` tracks never pass for measurements.
 */
export function trackRows(
  analyses: readonly TrackAnalysis[],
  { synthetic = false }: { synthetic?: boolean } = {},
): Row[] {
  const rows = analyses.flatMap((analysis) => {
    const { file, name, wink, verdict, warnings } = analysis;
    if (verdict === "rejected") return [];
    const base = file.split(/[\\/]/).at(-1) ?? file;
    const isAlone = analyses.every((other) => other === analysis || other.file !== file);
    const id = base.replace(/\.\w+$/, "") + (isAlone ? "" : ` ${name}`);
    const exclude = warnings.find((found) => found.severity === "doubt")?.message;
    return [...shotOf(analysis, id), ...dropsOf(analysis, id)].map((draft) => ({
      ...draft,
      file,
      wink,
      landingHeight: 0,
      provenance: synthetic ? ("reconstructed" as const) : ("measured" as const),
      source: `${synthetic ? "Synthetic: tracked" : "Tracked"} in ${base}`,
      ...(exclude && { exclude: `Suspect track. ${exclude}` }),
    }));
  });
  // The lines that they will have in a sheet, under its header.
  return withUniqueIds(rows.map((row, index) => ({ ...row, line: index + 2 })));
}
