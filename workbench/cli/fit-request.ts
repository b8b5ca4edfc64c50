import { InvalidArgumentError, Option, type Command } from "commander";
import {
  FELT_MODELS,
  FLIGHT_MODELS,
  type FeltModel,
  type FittedName,
  type FlightModel,
} from "../../engine/constants.ts";
import { constantNames, constantSettings, type Settings } from "./constant-options.ts";
import { numberIn, pathOption, percentIn, seedOption, workersOption, type CommonOptions } from "./options.ts";

/** The flags that decide a fit's result, shared by every command that fits. */
export interface FitFlags extends CommonOptions {
  readonly model?: FlightModel;
  readonly felt?: FeltModel;
  readonly by?: readonly string[];
  readonly trend?: readonly string[];
  readonly fix?: Settings;
  readonly free?: readonly FittedName[];
  readonly robust?: boolean;
  readonly rulerError?: number;
  /** Absent unless it was typed, so that a study's own can stand. */
  readonly seed?: number;
  readonly study?: string;
  readonly saveStudy?: string;
}

export function modelOption(): Option {
  return new Option("--model <name>", "the flight model (default: the profile's)").choices(FLIGHT_MODELS);
}

/** Adds the `[sheets...]` argument and the flags of `FitFlags`. */
export function withFitFlags(command: Command): Command {
  return command
    .argument("[sheets...]", "CSV or .xlsx sheets, or - for standard input (default: the bundled ones)")
    .addOption(modelOption())
    .addOption(
      new Option("--felt <law>", "how the felt's force grows with depth (default: the profile's)").choices(
        FELT_MODELS,
      ),
    )
    .option(
      "--by <columns>",
      "fit each group of rows its own constants, and test each column: squidger,player",
      columnNames,
    )
    .option(
      "--trend <columns>",
      "fit the offsets' slopes against force, or any column of numbers",
      columnNames,
    )
    .option(
      "--fix <name[=value]>",
      "hold a constant at the profile's value, or at one such as potOffset=2.1mm; repeatable",
      constantSettings,
    )
    .option(
      "--free <name>",
      "refit a calibrated constant that these rows cannot determine; repeatable",
      constantNames,
    )
    .option("--robust", "give less weight to rows that lie far from the rest")
    .option(
      "--ruler-error <percent>",
      "the sd of the ruler's scale, shared by every length on a sheet",
      percentIn({ min: 0, max: 20 }),
    )
    .option(
      "--study <file>",
      "take the sheets, options, starting profile and seed from a study; other sheets and flags add to it",
      pathOption,
    )
    .option("--save-study <file>", "save all that decides this result as one file to hand over", pathOption);
}

/** The slower checks on the errors, which `runCrossChecks` makes on request. */
export function withCrossCheckFlags(command: Command): Command {
  return command
    .option("--intervals", "add profile intervals, from the rows alone")
    .option("--contour <x,y>", "add the joint region of two constants; repeatable", constantPairs)
    .option(
      "--bootstrap <n>",
      "cross-check the errors by refitting n resampled sheets",
      numberIn({ integer: true, min: 20, max: 100_000 }),
    )
    .addOption(seedOption().default(undefined, "the study's, or 1"))
    .addOption(workersOption());
}

function columnNames(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(",").map((name) => name.trim());
  if (names.includes(""))
    throw new InvalidArgumentError("Name one column, or several with commas between them.");
  return [...new Set([...earlier, ...names])];
}

function constantPairs(
  text: string,
  earlier: readonly [FittedName, FittedName][] = [],
): [FittedName, FittedName][] {
  const [x, y, extra] = constantNames(text);
  if (x !== undefined && y !== undefined && extra === undefined) return [...earlier, [x, y]];
  throw new InvalidArgumentError("Name two different constants, such as feltStiffness,energyReturn.");
}
