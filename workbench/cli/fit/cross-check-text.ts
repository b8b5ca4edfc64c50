import { extent, polygonContains } from "d3";
import { displayUnitOf, formatConstant, formatInterval, formatValue } from "../../../calibration/display.ts";
import { countOf } from "../../../engine/words.ts";
import { RETURN_PER_STIFFNESS } from "../../../calibration/profile/compare.ts";
import type {
  BootstrapResult,
  Contour,
  FitResult,
  ProfileInterval,
  SheetComparison,
} from "../../../calibration/fit/result.ts";
import { intervalText } from "../../../reports/quantities.ts";
import { formatTable, wrap } from "../output.ts";
import type { CrossChecks } from "./cross-checks.ts";
import { bulleted, signed } from "./text.ts";

export function crossCheckSections(
  result: FitResult,
  { profileIntervals, contours = [], bootstrap }: CrossChecks,
): string[] {
  return [
    ...(profileIntervals ? [profileSection(result, profileIntervals)] : []),
    ...contours.map((contour) => contourSection(result, contour)),
    ...(bootstrap ? [bootstrapSection(result, bootstrap)] : []),
    ...(result.hand && (profileIntervals ?? bootstrap)
      ? ["These cross-checks leave out the hand, whose intervals above are profile intervals already."]
      : []),
  ];
}

function profileSection(result: FitResult, intervals: readonly ProfileInterval[]): string {
  const rows = intervals.map((interval) => {
    const { name, intervalEnds } = interval;
    const unlimited = intervalEnds.every((end) => end === "open");
    return [
      name,
      unlimited ? "open: the rows set no limit" : intervalText(name, interval, result.constants[name].sd),
    ];
  });
  return `Profile intervals, from the rows alone\n${formatTable(["Constant", "95% interval"], rows)}`;
}

function bootstrapSection(
  result: FitResult,
  { seed, replicates, failed, constants }: BootstrapResult,
): string {
  const rows = result.names.flatMap((name) => {
    const resampled = constants[name];
    if (resampled === undefined) return [];
    const { sd } = result.constants[name];
    const interval = formatInterval(resampled.interval95, sd, displayUnitOf(name));
    return [[name, interval, sd > 0 ? (resampled.sd / sd).toFixed(2) : ""]];
  });
  const failures = failed > 0 ? `; ${failed} did not converge` : "";
  const heading = `Bootstrap: ${countOf(replicates, "resampled sheet")}, seed ${seed}${failures}`;
  return `${heading}\n${formatTable(["Constant", "95% interval", "Its sd ÷ the fit's"], rows, [2])}`;
}

const PLOT = { columns: 48, rows: 16 };
/** From the innermost region outwards. */
const SHADES = ["█", "░", "·"];

/** Each character shows the smallest region that holds its centre. */
function contourSection(result: FitResult, { names: [xName, yName], levels }: Contour): string {
  const regions = levels
    .toSorted((first, second) => first.probability - second.probability)
    .map(({ probability, outline }) => ({
      probability,
      outline: outline.map(([x, y]): [number, number] => [x, y]),
    }));
  const points = regions.flatMap(({ outline }) => outline);
  const [left = 0, right = 0] = extent(points, ([x]) => x);
  const [bottom = 0, top = 0] = extent(points, ([, y]) => y);
  const lines = Array.from({ length: PLOT.rows }, (_, row) => {
    const y = top - ((row + 0.5) / PLOT.rows) * (top - bottom);
    const shades = Array.from({ length: PLOT.columns }, (_, column) => {
      const x = left + ((column + 0.5) / PLOT.columns) * (right - left);
      return SHADES[regions.findIndex(({ outline }) => polygonContains(outline, [x, y]))] ?? " ";
    });
    return `│${shades.join("").trimEnd()}`;
  });
  const span = (name: typeof xName, low: number, high: number): string =>
    `${name}, ${formatInterval([low, high], result.constants[name].sd, displayUnitOf(name))}`;
  const key = regions.map(({ probability }, index) => `${SHADES[index]} ${Math.round(100 * probability)}%`);
  return [
    `Joint region: ${key.join(", ")}`,
    `↑ ${span(yName, bottom, top)}`,
    ...lines,
    `└${"─".repeat(PLOT.columns)}→ ${span(xName, left, right)}`,
  ].join("\n");
}

export function comparisonSections({ first, second, differences, message }: SheetComparison): string[] {
  const titleOf = (side: FitResult): string => side.sheets.map(({ file }) => file).join(", ");
  const rows = differences.map(({ name, sigmas, differs, ...sides }) => [
    name,
    ...[sides.first, sides.second].map(({ value, sd }) =>
      name === "returnPerStiffness"
        ? formatValue(value, sd, RETURN_PER_STIFFNESS)
        : formatConstant(name, value, sd),
    ),
    `${signed(sigmas)} sd`,
    differs ? "differs" : "within the noise",
  ]);
  return [
    wrap(message),
    ...(rows.length === 0
      ? []
      : [formatTable(["Constant", titleOf(first), titleOf(second), "Difference", "Verdict"], rows, [3])]),
    ...[first, second].flatMap((side) =>
      bulleted(`Warnings for ${titleOf(side)}`, [
        ...(side.restsOnReconstructed ? ["This fit rests on reconstructed rows, not on measurements."] : []),
        ...side.warnings.map(({ code, message }) => `[${code}] ${message}`),
      ]),
    ),
  ];
}
