/** Analyses as rows for the fit, with what they share and what is doubted of them. */
import { min, rollup, sum } from "d3";
import { GRAVITY } from "../../engine/constants.ts";
import { withUniqueIds } from "../sheet/ids.ts";
import { QUANTITIES, QUANTITY_SPECS, roundForSheet } from "../sheet/quantities.ts";
import { SUSPECT_TRACK, type Quantity, type Row, type RowDoubt } from "../sheet/row.ts";
import { withShared, type Estimate, type TrackAnalysis } from "./track.ts";

type Draft = Pick<Row, "id" | "kind" | "measured" | "tilt" | "note" | "potted"> & {
  readonly doubts: readonly RowDoubt[];
};

/** No reading from a picture is better than this share of itself, whatever a noiseless track claims. */
const FINEST = 1e-4;

const FIGURES = 7;

/** The part of the sd that no other row shares. */
function ownSd({ sd, shared = {} }: Estimate): number {
  return Math.sqrt(Math.max(0, sd ** 2 - sum(Object.values(shared), (shift) => shift ** 2)));
}

function readings(
  estimates: Partial<Record<Quantity, Estimate | null>>,
  { batch }: TrackAnalysis,
): Row["measured"] {
  const entries = QUANTITIES.flatMap((quantity) => {
    const estimate = estimates[quantity];
    if (!estimate) return [];
    const finest = FINEST * Math.max(Math.abs(estimate.value), QUANTITY_SPECS[quantity].unit.size);
    const shared = Object.entries((batch && estimate.shared) || {})
      .filter(([, shift]) => Math.abs(shift) > finest / 10)
      .map(([name, shift]) => [name, roundForSheet(quantity, shift, 3)] as const);
    const reading = {
      value: roundForSheet(quantity, estimate.value, FIGURES),
      sd: roundForSheet(quantity, Math.max(batch ? ownSd(estimate) : estimate.sd, finest), 3),
      ...(shared.length > 0 && { shared: Object.fromEntries(shared) }),
    };
    return [[quantity, reading] as const];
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
    analysis,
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
      doubts: analysis.doubts,
      ...(analysis.potted !== undefined && { potted: analysis.potted }),
      ...(tilt !== undefined && { tilt }),
      ...(note && { note }),
    },
  ];
}

/**
 * Where the release was not seen, the wink may already have slowed: for a frame, or for as long as it took to climb
 * from the lowest point of the track.
 */
function withLateStart(speed: Estimate, { start, elevation, samples }: TrackAnalysis): Estimate {
  if (!start || start.isRelease || !elevation) return speed;
  const frame = (samples.find(({ time }) => time > start.time + 1e-9)?.time ?? start.time) - start.time;
  const climbed = Math.max(0, start.y - (min(samples, ({ y, flaw }) => (flaw ? undefined : y)) ?? start.y));
  const lost = Math.max(
    (GRAVITY * Math.sin(elevation.value) * frame) / Math.sqrt(3),
    Math.sqrt(speed.value ** 2 + 2 * GRAVITY * climbed) - speed.value,
  );
  // It is always a loss, so it does not average away over a batch.
  return withShared({ value: speed.value, sd: ownSd(speed) }, { ...speed.shared, "late-start": lost });
}

/** One impact's rebound is the next one's drop, so no two neighbours both give a row. No scale can spoil their ratio. */
function dropsOf(analysis: TrackAnalysis, id: string): Draft[] {
  let lastUsed = -2;
  return analysis.bounces.flatMap(({ flat, dropHeight, reboundHeight }, at) => {
    if (!flat || !dropHeight || !reboundHeight || at === lastUsed + 1) return [];
    lastUsed = at;
    const measured = readings({ dropHeight, reboundHeight }, analysis);
    return [{ id: `${id} bounce ${at + 1}`, kind: "drop", measured, doubts: [] }];
  });
}

/** Speed and distance come from the same points, so the distance alone carries the error of the friction that they give. */
function slidesOf(analysis: TrackAnalysis, id: string): Draft[] {
  const doubts = analysis.doubts.filter((doubt) => doubt === "assumed-unit" || doubt === "unchecked-scale");
  return analysis.slides.map(({ speed, distance, friction }, at) => {
    const sd = (distance.value * ownSd(friction)) / friction.value;
    const measured = readings(
      {
        speed: withShared({ value: speed.value, sd: 0 }, speed.shared ?? {}),
        slideDistance: withShared({ value: distance.value, sd }, distance.shared ?? {}),
      },
      analysis,
    );
    return { id: `${id} slide ${at + 1}`, kind: "slide", measured, doubts };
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
  const counts = rollup(
    analyses,
    (ofFile) => ofFile.length,
    ({ file }) => file,
  );
  const rows = analyses.flatMap((analysis) => {
    const { file, name, wink, verdict, warnings, batch } = analysis;
    if (verdict === "rejected") return [];
    const base = file.split(/[\\/]/).at(-1) ?? file;
    const isAlone = counts.get(file) === 1;
    const id = base.replace(/\.\w+$/, "") + (isAlone ? "" : ` ${name}`);
    const exclude = warnings.find((found) => found.severity === "doubt")?.message;
    return [shotOf, dropsOf, slidesOf]
      .flatMap((draftsOf) => draftsOf(analysis, id))
      .map(({ doubts, ...draft }) => ({
        ...draft,
        ...(Object.values(draft.measured).some(({ shared }) => shared) && { batch }),
        ...(doubts.length > 0 && { doubts }),
        file,
        wink,
        landingHeight: 0,
        provenance: synthetic ? ("reconstructed" as const) : ("measured" as const),
        source: `${synthetic ? "Synthetic: tracked" : "Tracked"} in ${base}`,
        ...(exclude && { exclude: `${SUSPECT_TRACK} ${exclude}` }),
      }));
  });
  // The lines that they will have in a sheet, under its header.
  return withUniqueIds(rows.map((row, index) => ({ ...row, line: index + 2 })));
}
