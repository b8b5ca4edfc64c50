import { InvalidArgumentError, type Command } from "commander";
import { existsSync, statSync } from "node:fs";
import { formatConstant } from "../../../calibration/display.ts";
import { countOf } from "../../../engine/words.ts";
import { constantsOf } from "../../../calibration/profile/profile.ts";
import {
  FITTED_NAMES,
  isInUse,
  isOfHand,
  type FittedName,
  type FlightModel,
} from "../../../engine/constants.ts";
import { InputError } from "../../../engine/input-error.ts";
import { constantSettings } from "../constant-options.ts";
import { modelOption } from "../fit-request.ts";
import { jsonOption, numberIn, pathOption, percentIn, seedOption, type CommonOptions } from "../options.ts";
import { formatTable, notice, print, printJson, writeOutput } from "../output.ts";
import { showsHand } from "../../../calibration/sheet/row.ts";
import { KINDS } from "../../../calibration/kinds/registry.ts";
import type { RowCounts } from "../../../calibration/synth/synth.ts";

type Truths = Readonly<Partial<Record<FittedName, number>>>;

interface SynthFlags extends CommonOptions, RowCounts {
  readonly seed: number;
  readonly truth?: Truths;
  readonly hidden?: boolean;
  readonly reveal?: boolean;
  readonly scatter?: number;
  readonly noise: number;
  readonly forces: boolean;
  readonly model?: FlightModel;
  readonly series: number;
  readonly out?: string;
}

const rowCount = numberIn({ integer: true, min: 0, max: 100_000 });

export function register(program: Command): void {
  const command = program
    .command("synth")
    .description("write a synthetic sheet from chosen or hidden truths, for teaching and for checks")
    .option("--out <file>", "where to write the sheet (default: standard output)", pathOption);
  for (const { plural, synthetic } of Object.values(KINDS))
    command.option(`--${plural} <n>`, `how many ${plural}`, rowCount, synthetic.usualCount);
  command
    .option("--series <n>", "how many more shots to play as one series, by the true hand", rowCount, 0)
    .option(
      "--truth <name=value>",
      "a true value, such as potOffset=2.3mm; repeatable (default: the prior's centre)",
      truthSettings,
    )
    .option("--hidden", "draw the other truths from the seed, and do not print them")
    .option("--reveal", "with --hidden and the same seed: print the truths after all")
    .option(
      "--scatter <percent>",
      "the shot-to-shot sd of the offset (default: 10)",
      percentIn({ min: 0, max: 100 }),
    )
    .option(
      "--noise <factor>",
      "the measuring error, as a multiple of the stated sds",
      numberIn({ min: 0, max: 10 }),
      1,
    )
    .option("--no-forces", "leave out the shots' forces")
    .addOption(modelOption())
    .addOption(seedOption())
    .addOption(jsonOption())
    .action(synth);
}

function truthSettings(text: string, earlier: Truths = {}): Truths {
  const settings = constantSettings(text, earlier);
  if (Object.values(settings).includes(null))
    throw new InvalidArgumentError("Give a value, as in potOffset=2.3mm.");
  return settings as Truths;
}

/** A slip of the name would put invented rows in place of a day's work. */
async function refuseToReplaceMeasurements(file: string): Promise<void> {
  if (!existsSync(file) || !statSync(file).isFile()) return;
  const text = Buffer.from((await import("../input.ts")).readInput(file)).toString();
  const rows = text.trim().split("\n").slice(1);
  if (text === "" || (rows.length > 0 && rows.every((row) => row.includes("synthetic")))) return;
  throw new InputError(
    `${file} holds something other than synthetic rows. Choose another name, or delete it first.`,
  );
}

async function synth(flags: SynthFlags): Promise<void> {
  const { seed, hidden, scatter, noise, forces } = flags;
  const out = flags.out === "-" ? undefined : flags.out;
  if (out !== undefined) await refuseToReplaceMeasurements(out);
  const counts = Object.fromEntries(Object.values(KINDS).map(({ plural }) => [plural, flags[plural]]));
  if (flags.series === 0 && Object.values(counts).every((count) => count === 0))
    throw new InputError("The sheet would be empty. Ask for at least one row.");
  const { synthesise } = await import("../../../calibration/synth/synth.ts");
  const { writeSheet } = await import("../../../calibration/sheet/write-sheet.ts");
  const equipment = constantsOf((await import("../profile.ts")).loadProfile(flags).profile);
  const model = flags.model ?? equipment.model;
  const { rows, truths } = synthesise({
    seed,
    ...counts,
    series: flags.series,
    truths: flags.truth,
    hidden,
    scatter,
    noise,
    forces,
    model,
    equipment,
  });
  const sheet = writeSheet(rows);
  if (out !== undefined) writeOutput(out, sheet);
  const names = FITTED_NAMES.filter((name) =>
    isOfHand(name) ? rows.some(showsHand) : isInUse(name, truths),
  );
  const secret = hidden && !flags.reveal;
  if (flags.json) {
    const shown = secret ? null : Object.fromEntries(names.map((name) => [name, truths[name]]));
    return printJson({ seed, model, rows: rows.length, truths: shown, sheet });
  }
  // The sheet is our own text, and its line ends are part of it.
  if (out === undefined) process.stdout.write(sheet);
  const tell = out === undefined ? notice : print;
  tell(
    `Wrote ${countOf(rows.length, "synthetic row")}${out === undefined ? "" : ` to ${out}`}, labelled reconstructed.`,
  );
  if (secret) tell("The truths are hidden. To see them, repeat this command with --reveal.");
  else
    tell(
      `\n${formatTable(
        ["Constant", "Truth"],
        names.map((name) => [name, formatConstant(name, truths[name], null)]),
      )}`,
    );
}
