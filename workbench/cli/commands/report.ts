import type { Command } from "commander";
import { withCrossCheckFlags, withFitFlags } from "../fit-request.ts";
import { jsonOption, pathOption } from "../options.ts";
import type { ReportFlags } from "./report-run.ts";

export function register(program: Command): void {
  const command = program
    .command("report")
    .description("fit sheets, and write a report as one HTML file that prints well")
    .requiredOption("-o, --out <file>", "the HTML file to write", pathOption);
  withCrossCheckFlags(withFitFlags(command))
    .addOption(jsonOption())
    .action(async (files: string[], flags: ReportFlags) =>
      (await import("./report-run.ts")).runReport(files, flags),
    );
}
