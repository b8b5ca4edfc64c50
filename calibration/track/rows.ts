import { withUniqueIds } from "../sheet/ids.ts";
import type { Row } from "../sheet/row.ts";
import type { Estimate, TrackAnalysis } from "./track.ts";

type Draft = Pick<Row, "id" | "kind" | "measured" | "tilt" | "note">;

/** No reading from a picture is better than this share of itself, whatever a noiseless track claims. */
const FINEST = 1e-4;

function reading({ value, sd }: Estimate): Estimate {
  return { value, sd: Math.max(sd, FINEST * Math.abs(value), 1e-9) };
}

/**
 * A flight has three free numbers, so its row holds three. Range, apex and rotation come from the same points as
 * speed, elevation and spin, and would count them twice. They stand in only where there is no frame rate.
 */
function shotOf(analysis: TrackAnalysis, id: string): Draft[] {
  const { speed, elevation, spin, range, rotation, start, tilt } = analysis;
  if (!elevation || !range || !start) return [];
  const measured = speed
    ? { speed: reading(withLateStart(speed, analysis)), ...(spin && { spin: reading(spin) }) }
    : { range: reading(range), ...(rotation && { rotation: reading(rotation) }) };
  const note = start.isRelease ? undefined : "At the first tracked point, and not at the release";
  return [
    {
      id,
      kind: "shot",
      measured: { elevation: reading(elevation), ...measured },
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
    const measured = { dropHeight: reading(dropHeight), reboundHeight: reading(reboundHeight) };
    return [{ id: `${id} bounce ${at + 1}`, kind: "drop", measured }];
  });
}

/** Rows for the fit. Those of a suspect track are excluded, with the reason, and a rejected track gives none. */
export function trackRows(analyses: readonly TrackAnalysis[]): Row[] {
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
      provenance: "measured" as const,
      source: `Tracked in ${base}`,
      ...(exclude && { exclude: `Suspect track. ${exclude}` }),
    }));
  });
  // The lines that they will have in a sheet, under its header.
  return withUniqueIds(rows.map((row, index) => ({ ...row, line: index + 2 })));
}
