import * as Plot from "@observablehq/plot";
import { max } from "d3";
import { countOf } from "../../../engine/words.ts";
import type { CurvePoint, Curves } from "../../../calibration/envelope/curves.ts";
import { nearestDistance } from "../../../calibration/envelope/shot.ts";
import { constantsOf } from "../../../calibration/profile/profile.ts";
import { nurdleDistance } from "../../../engine/rules/shot-names.ts";
import { composeFigure, type Panel } from "../../drawing/compose.ts";
import { SYMBOLS } from "../../drawing/legend.ts";
import { baseline, heightFor, inDegrees, inMillimetres, xAxis, yAxis } from "../../drawing/marks.ts";
import { noteOf } from "../../drawing/observations.ts";
import type { Cell, Figure } from "../../figure.ts";
import { BAND_OPACITY, COLOURS, SERIES, type SeriesStyle } from "../../theme.ts";
import {
  brief,
  curveName,
  describePlayer,
  describeSpin,
  millimetres,
  reconstructedNote,
  steadyHandNote,
} from "./descriptions.ts";
import { handNote } from "./hand-notes.ts";

type Played = Extract<CurvePoint, { made: unknown }>;
type Measure = "made" | "bouncedOut";

const LOOKS: readonly SeriesStyle[] = [SERIES.squop, SERIES.pot, SERIES.accent, SERIES.extra];
const TICKS = [20, 30, 50, 70, 100, 150, 200, 300, 400];
/** Pixels between neighbouring curves' points, so that their bars do not hide one another. */
const DODGE = 2.5;

/** The chance of a pot, with the share that bounce out, or of a squop. */
export function curvesFigure({ question, curves }: Curves): Figure {
  const { kind, size, styles, profile, hand, distances } = question;
  const constants = constantsOf(profile);
  const played = curves.map((curve) => curve.filter((point) => point.shot !== null));
  const domain = [
    inMillimetres(nearestDistance(constants, size, kind)),
    1.06 * inMillimetres(distances.at(-1) ?? 1),
  ];
  const nurdled = kind === "pot" ? nurdleDistance(constants, size) : null;
  const panel = (measure: Measure, title: string): Panel => ({
    title,
    plot: (width) => {
      const highest = max(played.flat(), (point) => 100 * point[measure].interval95[1]) ?? 0;
      const top = measure === "made" ? 100 : Math.min(100, 20 * Math.ceil(highest / 20) || 20);
      return {
        height: measure === "made" ? heightFor(width, 0.5, 340) : 200,
        marginLeft: 36,
        x: xAxis("Distance, centre to centre (mm)", {
          type: "log",
          domain,
          ticks: TICKS.filter((tick) => tick >= domain[0]! && tick <= domain[1]!),
          tickFormat: "d",
        }),
        y: yAxis("Share of shots (%)", { domain: [0, top], ticks: measure === "made" ? 5 : 4 }),
        marks: [
          nurdled === null
            ? null
            : Plot.rectX([nurdled], {
                x1: domain[0],
                x2: inMillimetres,
                fill: COLOURS.muted,
                fillOpacity: BAND_OPACITY,
              }),
          baseline(),
          played.map((points, index) =>
            curveMarks(points, measure, LOOKS[index]!, DODGE * (index - (played.length - 1) / 2)),
          ),
        ],
      };
    },
  });
  const tilt = kind === "pot" ? styles[0]!.tilt : null;
  return composeFigure({
    name: `${kind}-chance`,
    title:
      kind === "pot"
        ? `The chance of potting a ${size} wink, at tilt ${brief(styles[0]!.tilt)}`
        : `The chance of a squop with a ${size} wink, at ${brief(inDegrees(styles[0]!.angle))}°`,
    caption:
      `Each point is ${countOf(played.flat()[0]?.made.samples ?? 0, "shot")} ${describePlayer(question)}${describeSpin(styles[0]!)}, and its bar is the 95% interval of that sampling. ` +
      (nurdled === null
        ? "The target is a large wink. Each point’s force was chosen in practice shots, which are not counted."
        : `The force is the one that comes down in the middle of the mouth. Within ${millimetres(nurdled)} a wink is nurdled.`),
    legend: [
      ...styles.map((style, index) => ({ label: curveName(question, style), ...LOOKS[index]! })),
      ...(nurdled === null ? [] : [{ label: "Nurdled", colour: COLOURS.muted, fill: true as const }]),
    ],
    panels:
      kind === "pot"
        ? [panel("made", "Potted"), panel("bouncedOut", "In, and bounced out")]
        : [panel("made", "Squopped")],
    minPanelWidth: Infinity,
    note: noteOf(
      ...[steadyHandNote(profile, hand, tilt), gapNote(curves, played)].filter((note) => note !== null),
      handNote(profile, hand),
      ...reconstructedNote(profile, tilt),
    ),
    table: () => tableOf({ question, curves }),
  });
}

function curveMarks(
  points: readonly Played[],
  measure: Measure,
  look: SeriesStyle,
  dx: number,
): Plot.Markish {
  const x = ({ distance }: Played): number => inMillimetres(distance);
  const y = (point: Played): number => 100 * point[measure].value;
  const end = (side: 0 | 1) => (point: Played) => 100 * point[measure].interval95[side];
  return [
    Plot.ruleX(points, { x, y1: end(0), y2: end(1), stroke: look.colour, strokeOpacity: 0.7, dx }),
    Plot.line(points, { x, y, stroke: look.colour, strokeDasharray: look.dash, strokeWidth: 1.6, dx }),
    Plot.dot(points, { x, y, fill: look.colour, symbol: SYMBOLS[look.shape], r: 3.2, dx }),
  ];
}

function gapNote(curves: Curves["curves"], played: readonly Played[][]): string | null {
  if (played.flat().length === 0)
    return "No force brings the wink down on the target at any of these distances: change the angle.";
  const hasGap = curves.some((curve) => curve.some(({ shot }) => shot === null));
  return hasGap ? "Where a curve has no point, no force at that angle comes down on the target." : null;
}

function tableOf({ question, curves }: Curves): ReturnType<Figure["table"]> {
  const measures: Measure[] = question.kind === "pot" ? ["made", "bouncedOut"] : ["made"];
  const names = { made: "Made", bouncedOut: "Bounced out" };
  const cellsOf = (point: CurvePoint): Cell[] => {
    if (point.shot === null) return [null, 0, ...measures.flatMap(() => [null, null, null]), point.obstacle];
    const shares = measures.flatMap((measure) => [point[measure].value, ...point[measure].interval95]);
    return [point.shot.force, point.made.samples, ...shares.map((share) => 100 * share), null];
  };
  return {
    columns: [
      "Tilt",
      "Angle (°)",
      "Distance (mm)",
      "Force (N)",
      "Shots",
      ...measures.flatMap((measure) => ["", ", low", ", high"].map((end) => `${names[measure]}${end} (%)`)),
      "Why there is no shot",
    ],
    rows: question.styles.flatMap(({ tilt, angle }, index) =>
      curves[index]!.map((point) => [
        tilt,
        inDegrees(angle),
        inMillimetres(point.distance),
        ...cellsOf(point),
      ]),
    ),
  };
}
