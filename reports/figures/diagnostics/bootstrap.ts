import * as Plot from "@observablehq/plot";
import { bin, max, quantile } from "d3";
import { displayUnitOf, titleOf } from "../../../calibration/display.ts";
import { countOf } from "../../../engine/words.ts";
import type {
  BootstrapResult,
  FitResult,
  Interval,
  ProfileInterval,
} from "../../../calibration/fit/result.ts";
import type { FittedName } from "../../../engine/constants.ts";
import { composeFigure, type Panel } from "../../drawing/compose.ts";
import { SYMBOLS } from "../../drawing/legend.ts";
import { baseline, evenSteps, xAxis } from "../../drawing/marks.ts";
import type { Cell, Figure } from "../../figure.ts";
import { COLOURS, SERIES, type SeriesStyle } from "../../theme.ts";
import { axisLabel, shown, SMALL_PANEL } from "./constant-axis.ts";

const METHODS = {
  fit: { label: "The fit", ...SERIES.pot },
  profile: { label: "Profile", ...SERIES.squop },
  bootstrap: { label: "Bootstrap", ...SERIES.accent },
};

/** In the unit that people read. */
interface Spread {
  readonly name: FittedName;
  readonly values: readonly number[];
  readonly bars: readonly { method: SeriesStyle & { label: string }; low: number; high: number }[];
}

const BINS = 20;
const HISTOGRAM = { colour: COLOURS.muted, fill: 0.35 };

export function bootstrapFigure(
  result: Pick<FitResult, "names" | "constants">,
  bootstrap: BootstrapResult,
  profiles: readonly ProfileInterval[] = [],
): Figure {
  const spreads = result.names.flatMap((name): Spread[] => {
    const resampled = bootstrap.constants[name];
    if (resampled === undefined || resampled.values.length === 0) return [];
    const bar = (method: keyof typeof METHODS, ends: Interval | undefined): Spread["bars"] =>
      ends ? [{ method: METHODS[method], low: shown(name, ends[0]), high: shown(name, ends[1]) }] : [];
    const profile = profiles.find((interval) => interval.name === name);
    const bars = [
      ...bar("fit", result.constants[name].interval95),
      ...bar("profile", profile?.interval95),
      ...bar("bootstrap", resampled.interval95),
    ];
    return [{ name, values: resampled.values.map((value) => shown(name, value)), bars }];
  });
  return composeFigure({
    name: "bootstrap",
    title: "The bootstrap, as a cross-check",
    caption:
      `The constants fitted to ${countOf(bootstrap.replicates, "resampled sheet")} (seed ${bootstrap.seed}), over the 95% interval ` +
      "that each method gives. Where the intervals agree, the error bar does not depend on the method. With few rows the bootstrap is the least reliable.",
    legend: [
      { label: "Resampled fits", ...HISTOGRAM },
      ...Object.values(METHODS).filter((method) =>
        spreads.some(({ bars }) => bars.some((bar) => bar.method === method)),
      ),
    ],
    panels: spreads.map(panelOf),
    minPanelWidth: SMALL_PANEL.width,
    note:
      bootstrap.failed > 0
        ? `${countOf(bootstrap.failed, "resampled fit")} did not converge, and are left out.`
        : undefined,
    table: () => ({
      columns: ["Constant", "Unit", "Series", "Value", "95% low", "95% high"],
      rows: spreads.flatMap(tableRows),
    }),
  });
}

function tableRows({ name, values, bars }: Spread): Cell[][] {
  const start = [titleOf(name), displayUnitOf(name).symbol];
  return [
    ...bars.map(({ method, low, high }) => [...start, method.label, null, low, high]),
    ...values.map((value) => [...start, "Resampled fit", value, null, null]),
  ];
}

function panelOf({ name, values, bars }: Spread): Panel {
  const least = Math.min(quantile(values, 0.005) ?? 0, ...bars.map(({ low }) => low));
  const most = Math.max(quantile(values, 0.995) ?? 0, ...bars.map(({ high }) => high));
  const bins = bin()
    .domain([least, most])
    .thresholds(evenSteps(least, most, BINS).slice(1, -1))(values);
  const tallest = max(bins, ({ length }) => length) || 1;
  return {
    plot: () => ({
      height: SMALL_PANEL.height - 10,
      marginTop: 6,
      marginLeft: 14,
      x: xAxis(axisLabel(name), { domain: [least, most], inset: 6, ticks: SMALL_PANEL.ticks }),
      y: { domain: [-0.2 * (bars.length + 0.8), 1], axis: null },
      marks: [
        baseline(),
        Plot.rectY(
          bins.filter(({ length }) => length > 0),
          {
            x1: "x0",
            x2: "x1",
            y1: 0,
            y2: ({ length }) => length / tallest,
            insetLeft: 0.5,
            fill: HISTOGRAM.colour,
            fillOpacity: HISTOGRAM.fill,
          },
        ),
        bars.map(({ method, low, high }, place) => {
          const ends = [low, high].map((end) => [end, -0.2 * (place + 1)]);
          return [
            Plot.line(ends, { stroke: method.colour, strokeDasharray: method.dash }),
            Plot.dot(ends, { symbol: SYMBOLS[method.shape], fill: method.colour }),
          ];
        }),
      ],
    }),
  };
}
