import { InvalidArgumentError, type Command } from "commander";
import { INCH, MILLIMETRE } from "../../../engine/units.ts";
import { withCrossCheckFlags, withFitFlags } from "../fit-request.ts";
import { jsonOption, pathOption } from "../options.ts";
import type { ReportFlags } from "./report-run.ts";

export function register(program: Command): void {
  const command = program
    .command("report")
    .description("fit sheets, and write a report as one HTML file that prints well")
    .option("-o, --out <file>", "the HTML file to write", pathOption)
    .option("--figures <folder>", "write each figure there as SVG, with its numbers as CSV", pathOption)
    .option(
      "--width <length>",
      "the printed width of those figures, such as 85mm or 3.4in (default: 170mm)",
      parseWidth,
    );
  withCrossCheckFlags(withFitFlags(command))
    .addOption(jsonOption())
    .action(async (files: string[], flags: ReportFlags) =>
      (await import("./report-run.ts")).runReport(files, flags),
    );
}

const WIDTH_UNITS = new Map([
  ["mm", MILLIMETRE],
  ["cm", 10 * MILLIMETRE],
  ["in", INCH],
  ["pt", INCH / 72],
  ["px", INCH / 96],
]);
/** In millimetres. At the narrowest, a figure's text is still 6 points high. */
const [NARROWEST, WIDEST] = [60, 300];

/** Gives metres. A bare number is in millimetres, as the commands' other lengths are. */
function parseWidth(text: string): number {
  const [, digits, unit] = /^\s*(\d+\.?\d*)\s*([a-z]*)\s*$/.exec(text.toLowerCase()) ?? [];
  const width = Number(digits) * (WIDTH_UNITS.get(unit || "mm") ?? NaN);
  const inMillimetres = Math.round(width / MILLIMETRE);
  if (inMillimetres >= NARROWEST && inMillimetres <= WIDEST) return width;
  throw new InvalidArgumentError(
    `Give a width from ${NARROWEST}mm to ${WIDEST}mm, in ${[...WIDTH_UNITS.keys()].join(", ")}. Narrower figures could not be read.`,
  );
}
