import { Option, type Command } from "commander";
import { withCrossCheckFlags, withFitFlags } from "../fit-request.ts";
import type { FitCommandFlags } from "../fit/run.ts";
import { jsonOption, pathOption } from "../options.ts";

export function register(program: Command): void {
  const command = program.command("fit").description("fit the engine's constants to sheets of measurements");
  withCrossCheckFlags(withFitFlags(command))
    .option("--write", "save the result in the profile, showing old against new")
    .option("--overwrite", "with --write: let a value with a weaker label replace a calibrated one")
    .option("--residuals", "list every reading against the engine's value and its leave-one-out prediction")
    .addOption(
      new Option("--table <format>", "print the constants as a table for a paper")
        .choices(["csv", "latex"])
        .conflicts(["json", "residuals", "intervals", "contour", "bootstrap"]),
    )
    .option(
      "--shots <file>",
      "write a CSV of one row a shot: your columns, and its fitted speed, elevation and offset",
      pathOption,
    )
    .addOption(
      new Option(
        "--compare",
        "fit two sheets apart, and say whether they differ by more than the noise",
      ).conflicts([
        "write",
        "overwrite",
        "residuals",
        "intervals",
        "contour",
        "bootstrap",
        "study",
        "saveStudy",
        "by",
        "trend",
        "table",
        "shots",
      ]),
    )
    .addOption(jsonOption())
    .action(async (files: string[], flags: FitCommandFlags) =>
      (await import("../fit/run.ts")).runFit(files, flags),
    );
}
