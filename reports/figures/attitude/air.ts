import type * as Plot from "@observablehq/plot";
import { airExcess, intervalOf, type Calibration } from "../../../calibration/attitude.ts";
import { formatConstant } from "../../../calibration/display.ts";
import type { Style } from "../../../engine/solver.ts";
import { composeFigure } from "../../drawing/compose.ts";
import {
  bandMark,
  baseline,
  curveMark,
  evenSteps,
  heightFor,
  xAxis,
  yAxis,
  type BandPoint,
} from "../../drawing/marks.ts";
import type { Figure } from "../../figure.ts";
import { COLOURS, DASHES } from "../../theme.ts";
import { degrees } from "./descriptions.ts";

/** In mm: about the longest shot of a game, from a corner to the pot. */
const REACH = 900;
const STEPS = 9;

/** Per cent against mm. More drag always gives more excess, so the band's edges are the interval's ends. */
function excessCurve(calibration: Calibration, shot: Omit<Style, "tilt">): BandPoint[] {
  const drags = [calibration.engine.dragCoefficient, ...intervalOf(calibration, "dragCoefficient")];
  return evenSteps(0, REACH, STEPS).flatMap((x) => {
    const [y, low, high] = drags.map((dragCoefficient) =>
      airExcess({ ...calibration.engine, dragCoefficient }, shot, x / 1000),
    );
    return y == null || low == null || high == null
      ? []
      : { x, y: 100 * y, low: 100 * low, high: 100 * high };
  });
}

export function airFigure(calibration: Calibration, shot: Omit<Style, "tilt">): Figure {
  const curve = excessCurve(calibration, shot);
  const line = { colour: COLOURS.accent, dash: DASHES.solid };
  const { sd, provenance } = calibration.constants.dragCoefficient;
  const plot = (width: number): Plot.PlotOptions => ({
    height: heightFor(width, 0.4, 280),
    x: xAxis("Landing distance x (mm)", { domain: [0, REACH] }),
    y: yAxis("Rotation beyond the law (%)", {
      domain: [0, Math.max(1, curve.at(-1)?.high ?? 0)],
      nice: true,
    }),
    marks: [baseline(), bandMark(curve, line.colour), curveMark(curve, line)],
  });
  return composeFigure({
    name: "rotation-in-air",
    title: "How far the law is off in air",
    caption:
      `Drag slows the wink but not its spin, so a ${shot.size} wink launched at ${degrees(shot.angle)} turns this much more ` +
      "than φ = c·x/cos α by the time it lands. The share is the same at every tilt.",
    legend: [
      {
        label: `Drag coefficient ${formatConstant("dragCoefficient", calibration.engine.dragCoefficient, sd)}`,
        ...line,
      },
      { label: "Its 95% interval", colour: line.colour, fill: true },
    ],
    panels: [{ plot }],
    note: provenance === "reconstructed" ? "The drag coefficient is reconstructed, not measured." : undefined,
    table: () => ({
      columns: ["Distance (mm)", "Rotation beyond the law (%)", "95% low (%)", "95% high (%)"],
      rows: curve.map(({ x, y, low, high }) => [x, y, low, high]),
    }),
  });
}
