import { Option, type Command } from "commander";
import { LEVELS } from "../../../engine/rules/rule-set.ts";
import { jsonOption, numberIn, seedOption, workersOption } from "../options.ts";
import type { SelfplayFlags } from "./selfplay-run.ts";

const MOST_GAMES = 100_000;

export function register(program: Command): void {
  const whole = numberIn({ integer: true, min: 1 });
  program
    .command("selfplay")
    .description("have the computer play whole games against itself, on the profile's constants")
    .addOption(
      new Option("--rules <game>", "the tournament or the parlour game")
        .choices(["etwa", "1890"])
        .default("etwa"),
    )
    .option("--games <n>", "how many games", numberIn({ integer: true, min: 1, max: MOST_GAMES }), 1)
    .addOption(new Option("--level <level>", "how well the computer plays").choices(LEVELS).default("club"))
    .addOption(
      new Option("--against <level>", "another level for the other side; they swap seats each game").choices(
        LEVELS,
      ),
    )
    .option("--minutes <n>", "etwa: the timed period (default: 20)", numberIn({ above: 0 }))
    .option(
      "--variation <n>",
      "1890: 1 to 4, or 0 for the base game (default: 0)",
      numberIn({ integer: true, min: 0, max: 4 }),
    )
    .option(
      "--players <n>",
      "1890: players at each table, up to 8 (default: 2, or 4 with --partners)",
      numberIn({ integer: true, min: 1, max: 8 }),
    )
    .option("--partners", "1890: players who sit opposite are partners")
    .option(
      "--tables <n>",
      "1890: a progressive game over this many tables",
      numberIn({ integer: true, min: 1, max: 8 }),
    )
    .option("--shots <n>", "1890, variation 4: shots each (default: 6)", whole)
    .addOption(seedOption())
    .addOption(workersOption())
    .addOption(jsonOption())
    .action(async (flags: SelfplayFlags) => (await import("./selfplay-run.ts")).selfplay(flags));
}
