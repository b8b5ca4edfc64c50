import * as Plot from "@observablehq/plot";
import { displayUnitOf, type DisplayUnit, titleOf } from "../../../calibration/display.ts";
import type { SheetComparison, SheetDifference } from "../../../calibration/fit/result.ts";
import { RETURN_PER_STIFFNESS } from "../../../calibration/profile/compare.ts";
import { composeFigure, type Panel } from "../../drawing/compose.ts";
import { SYMBOLS } from "../../drawing/legend.ts";
import { baseline, xAxis } from "../../drawing/marks.ts";
import { shorten } from "../../drawing/svg.ts";
import type { Figure } from "../../figure.ts";
import { labelled } from "../../quantities.ts";
import { SERIES } from "../../theme.ts";
import { SMALL_PANEL } from "./constant-axis.ts";

const SIDES = [
  ["first", SERIES.pot],
  ["second", SERIES.squop],
] as const;
const NAME_WIDTH = 200;

function describe({ name }: SheetDifference): { title: string; unit: DisplayUnit } {
  if (name === "returnPerStiffness") return { title: "Return ÷ stiffness", unit: RETURN_PER_STIFFNESS };
  return { title: titleOf(name), unit: displayUnitOf(name) };
}

export function comparisonFigure(comparison: SheetComparison): Figure {
  const { differences } = comparison;
  const filesOf = (side: "first" | "second"): string =>
    comparison[side].sheets.map(({ file }) => file).join(", ");
  return composeFigure({
    name: "two-mats",
    title: "Two sheets side by side",
    caption: `Each constant that both sheets determine, with bars of one sd and thin lines of two. ${comparison.message}`,
    legend: SIDES.map(([side, { colour, shape }]) => ({
      label: shorten(filesOf(side), NAME_WIDTH),
      colour,
      shape,
    })),
    panels: differences.map(panelOf),
    minPanelWidth: SMALL_PANEL.width,
    note: differences.length === 0 ? "No constant is determined by both sheets." : undefined,
    table: () => ({
      columns: ["Constant", "Unit", "First", "First sd", "Second", "Second sd", "Difference (sd)", "Differs"],
      rows: differences.map((difference) => {
        const { first, second, sigmas, differs } = difference;
        const { title, unit } = describe(difference);
        const values = [first.value, first.sd, second.value, second.sd].map((value) => value / unit.size);
        return [title, unit.symbol, ...values, sigmas, differs ? "yes" : "no"];
      }),
    }),
  });
}

function panelOf(difference: SheetDifference): Panel {
  const { title, unit } = describe(difference);
  return {
    title: `${difference.differs ? "Differs" : "Within noise"}: ${Math.abs(difference.sigmas).toFixed(1)} sd apart`,
    plot: () => ({
      height: 100,
      marginTop: 4,
      marginLeft: 14,
      x: xAxis(labelled(title, unit), { inset: 8, ticks: SMALL_PANEL.ticks }),
      y: { domain: [1.8, -0.6], axis: null },
      marks: [
        baseline(),
        SIDES.map(([side, { colour, shape }], line) => {
          const { value, sd } = difference[side];
          const at = (sds: number): number[] => [(value + sds * sd) / unit.size, line];
          return [
            Plot.line([at(-2), at(2)], { stroke: colour, strokeWidth: 1 }),
            Plot.line([at(-1), at(1)], { stroke: colour, strokeWidth: 3 }),
            Plot.dot([at(0)], { symbol: SYMBOLS[shape], fill: colour, r: 4.5 }),
          ];
        }),
      ],
    }),
  };
}
