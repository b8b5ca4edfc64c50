import * as Plot from "@observablehq/plot";
import { max } from "d3";
import type { Envelope } from "../../../calibration/envelope/envelope.ts";
import { composeFigure, type Panel } from "../../drawing/compose.ts";
import { baseline, categoryAxis, GUIDE, inMillimetres, xAxis } from "../../drawing/marks.ts";
import { noteOf } from "../../drawing/observations.ts";
import type { Figure } from "../../figure.ts";
import { COLOURS } from "../../theme.ts";
import { intervalMarks } from "./spread-view.ts";
import { describeShot, reconstructedNote, SOURCES } from "./descriptions.ts";

const MEASURES = { range: "Lands", rest: "Stops" } as const;
const SOURCE_COLOURS = { hand: COLOURS.accent, fit: COLOURS.extra, both: COLOURS.muted };
const SOURCE_NAMES = Object.keys(SOURCES) as (keyof typeof SOURCES)[];
const MEASURE_NAMES = Object.keys(MEASURES) as (keyof typeof MEASURES)[];

/** The spread that the hand makes, beside the spread that the fit's uncertainty makes. */
export function sourcesFigure(envelope: Envelope): Figure {
  const { profile, shot } = envelope.question;
  const ends = SOURCE_NAMES.flatMap((source) =>
    MEASURE_NAMES.map((measure) => envelope[source][measure].interval95[1]),
  );
  const target = shot.target ? [inMillimetres(shot.target.distance)] : [];
  const farthest = Math.max(1, inMillimetres(max(ends) ?? 0), ...target);
  const panel = (measure: keyof typeof MEASURES): Panel => ({
    title: MEASURES[measure],
    plot: (width) => ({
      height: 160,
      marginTop: 8,
      marginLeft: 64,
      x: xAxis("Distance (mm)", { domain: [0, farthest], nice: true, ticks: width / 80, grid: true }),
      y: categoryAxis(Object.values(SOURCES)),
      marks: [
        baseline(),
        Plot.ruleX(target, { ...GUIDE, strokeOpacity: 1 }),
        SOURCE_NAMES.map((source) =>
          intervalMarks(
            [{ y: SOURCES[source], distances: envelope[source][measure] }],
            SOURCE_COLOURS[source],
          ),
        ),
      ],
    }),
  });
  return composeFigure({
    name: "envelope-sources",
    title: "How much of the spread is uncertainty in the fit",
    caption:
      `For ${describeShot(shot)}. “The hand” plays on the constants as fitted. “The fit” is a machine that repeats one stroke, ` +
      "on a fresh draw of the constants each time. Thick bars hold the middle 50% and thin ones 95%, with a tick at the median. " +
      "Bounces are chaotic, so some of the machine’s spread in stopping is luck, which the fit’s share leaves out." +
      (shot.target ? " The dotted line is the target." : ""),
    panels: MEASURE_NAMES.map(panel),
    note: noteOf(...reconstructedNote(profile, shot.tilt)),
    table: () => ({
      columns: [
        "What",
        "Spread from",
        "Shots",
        ...["Mean", "Sd", "2.5%", "25%", "50%", "75%", "97.5%"].map((name) => `${name} (mm)`),
      ],
      rows: MEASURE_NAMES.flatMap((measure) =>
        SOURCE_NAMES.map((source) => {
          const { mean, sd, median, interval50, interval95 } = envelope[source][measure];
          const lengths = [mean, sd, interval95[0], interval50[0], median, interval50[1], interval95[1]];
          return [
            MEASURES[measure],
            SOURCES[source],
            envelope[source].samples,
            ...lengths.map(inMillimetres),
          ];
        }),
      ),
    }),
  });
}
