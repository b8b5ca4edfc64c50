import type { Command } from "commander";
import { jsonOption, pathOption, percentIn } from "../options.ts";
import type { CheckFlags } from "./check-run.ts";

export function register(program: Command): void {
  program
    .command("check")
    .description("test the profile's predictions on rows that it has not seen, without fitting them")
    .argument("[sheets...]", "CSV or .xlsx sheets, or - for standard input")
    .option(
      "--study <file>",
      "test what a study's rows predict, in place of the profile; with no sheet, list the study's scores",
      pathOption,
    )
    .option(
      "--ruler-error <percent>",
      "the sd of the ruler's scale, shared by every length on a sheet",
      percentIn({ min: 0, max: 20 }),
    )
    .option("--all", "list every prediction, and not only those that missed")
    .option("--plot <file.svg>", "draw the predictions against the measurements", pathOption)
    .addOption(jsonOption())
    .action(async (files: string[], flags: CheckFlags) =>
      (await import("./check-run.ts")).runCheck(files, flags),
    );
}
