import { InvalidArgumentError, Option, type Command } from "commander";
import { HAND_FORMAT, handFromText } from "../../../calibration/envelope/hand-text.ts";
import type { Hand } from "../../../engine/hand.ts";
import { modelOption } from "../fit-request.ts";
import {
  jsonOption,
  numberIn,
  percentIn,
  seedOption,
  squidgerOption,
  tiltOption,
  winkOption,
  workersOption,
} from "../options.ts";
import type { EnvelopeFlags } from "./envelope-run.ts";
import { backspinOption, leanOption } from "./shot.ts";

const MOST_SAMPLES = 1_000_000;

const EXAMPLES = `
Examples:
  winkbench envelope --angle 45 --force 8          where a shot lands and stops
  winkbench envelope --angle 65 --pot 150          the chance of one pot
  winkbench envelope --best --squop 40             the best squop from here
  winkbench envelope --best --pot 200 --tilt pot   the best pot-style pot
  winkbench envelope --curves pot                  potting, against distance and angle
  winkbench envelope --reach --force 8             the bounding curve`;

export function register(program: Command): void {
  const distance = numberIn({ above: 0 });
  program
    .command("envelope")
    .description("play a shot many times: where it lands and stops, and its chance of a pot or a squop")
    .addOption(winkOption())
    .addOption(squidgerOption())
    .addOption(tiltOption())
    .option("--angle <degrees>", "the launch elevation", numberIn({ min: 0, max: 90 }))
    .addOption(
      new Option("--force <newtons>", "press this hard, on an open mat").argParser(numberIn({ above: 0 })),
    )
    .addOption(
      new Option("--pot <mm>", "aim at a pot whose centre is this far away")
        .argParser(distance)
        .conflicts("force"),
    )
    .addOption(
      new Option("--squop <mm>", "aim at a large wink whose centre is this far away")
        .argParser(distance)
        .conflicts(["force", "pot"]),
    )
    .addOption(
      new Option("--trim <percent>", "add this to the force that comes down on the target's middle")
        .argParser(percentIn({ min: -90, max: 100 }))
        .conflicts("force"),
    )
    .addOption(leanOption())
    .addOption(backspinOption())
    .addOption(
      new Option(
        "--hand <force%,angle,aim[,lean]>",
        "the sd of the force in per cent, and of the angle, aim and sideways lean in degrees (default: the profile's hand)",
      ).argParser(parseHand),
    )
    .option(
      "--by-feel",
      "leave doubt about what a newton does out of the fit's spread (default at a target, until forces are measured)",
    )
    .option("--no-by-feel", "keep that doubt in")
    .addOption(
      new Option(
        "--best",
        "search for the tilt, angle and force with the best chance; a --tilt or --angle is held",
      ).conflicts(["force", "trim", "byFeel"]),
    )
    .addOption(
      new Option(
        "--curves <target>",
        "chance against distance: pots at four angles, or squops at three tilts",
      )
        .choices(["pot", "squop"])
        .conflicts(["force", "pot", "squop", "trim", "best", "byFeel"]),
    )
    .addOption(
      new Option("--reach", "where --force can send the wink, over all angles").conflicts([
        "angle",
        "pot",
        "squop",
        "best",
        "curves",
        "byFeel",
        "lean",
        "backspin",
      ]),
    )
    .option(
      "--samples <n>",
      "shots to play (default: 1000, or 150 for each point of a curve)",
      numberIn({ integer: true, min: 1, max: MOST_SAMPLES }),
    )
    .addOption(seedOption())
    .addOption(workersOption())
    .addOption(modelOption())
    .addOption(jsonOption())
    .addHelpText("after", EXAMPLES)
    .action(async (flags: EnvelopeFlags, command: Command) =>
      (await import("./envelope-run.ts")).runEnvelope(flags, command.getOptionValueSource("tilt") === "cli"),
    );
}

function parseHand(text: string): Hand {
  const hand = handFromText(text);
  if (hand === null) throw new InvalidArgumentError(`Give ${HAND_FORMAT}.`);
  return hand;
}
