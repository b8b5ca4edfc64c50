import { Command, CommanderError } from "commander";
import { existsSync, readdirSync } from "node:fs";
import { extname, isAbsolute, sep } from "node:path";
import { isInputError, messageOf } from "../../engine/input-error.ts";
import { packageVersion } from "../store/locations.ts";
import { EXIT } from "./exit.ts";
import { pathOption } from "./options.ts";
import { notice } from "./output.ts";

const COMMANDS_FOLDER = new URL("commands/", import.meta.url);

/** A command is a file with a one-word name. When the first argument names one, only that is loaded. */
async function registerCommands(program: Command, wanted: string | undefined): Promise<void> {
  const extension = extname(import.meta.url);
  const files = readdirSync(COMMANDS_FOLDER).filter((file) => file.replace(/^[a-z]+/, "") === extension);
  const named = files.filter((file) => file === `${wanted}${extension}`);
  for (const file of named.length > 0 ? named : files.sort()) {
    const module = (await import(new URL(file, COMMANDS_FOLDER).href)) as {
      register(program: Command): void;
    };
    module.register(program);
  }
}

/** Windows' shells leave `*` and `?` to the program. A pattern that matches nothing stays, to be reported. */
async function expandPattern(file: string): Promise<string[]> {
  if (!/[*?]/.test(file) || existsSync(file)) return [file];
  const { escapePath, glob } = await import("tinyglobby");
  const pattern = file.replaceAll(sep, "/").replace(/[^*?]+/g, escapePath);
  const matches = await glob(pattern, { absolute: isAbsolute(file), caseSensitiveMatch: sep === "/" });
  return matches.length > 0 ? matches.sort(new Intl.Collator("en", { numeric: true }).compare) : [file];
}

function createProgram(): Command {
  return new Command("winkbench")
    .description("Fit a tiddlywinks engine to measured shots, and play by the result.")
    .version(packageVersion())
    .option(
      "--profile <file>",
      "the profile to use (default: engine/constants.json in a checkout, otherwise winkbench.json)",
      pathOption,
    )
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text) => notice(text.trimEnd()) })
    .showHelpAfterError("Add --help to see the options.")
    .exitOverride()
    .hook("preAction", async (program, command) => {
      command.setOptionValue("profile", program.getOptionValue("profile"));
      // A list of arguments is always a list of files.
      const files: unknown = command.processedArgs.at(-1);
      if (!Array.isArray(files)) return;
      command.processedArgs.splice(-1, 1, (await Promise.all(files.map(expandPattern))).flat());
    });
}

function exitCodeAfter(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
  if (isInputError(error)) {
    notice(error.message);
    return EXIT.badInput;
  }
  if (error instanceof Error && error.name === "AbortError") {
    notice("Interrupted. Nothing was written.");
    return EXIT.interrupted;
  }
  // Not a user's mistake, so the trace is what a bug report needs.
  notice(`winkbench failed: ${(error instanceof Error && error.stack) || messageOf(error)}`);
  return EXIT.failed;
}

export async function run(args: readonly string[]): Promise<void> {
  try {
    const program = createProgram();
    await registerCommands(program, args[0]);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = exitCodeAfter(error);
  }
}
