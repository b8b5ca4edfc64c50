import { InvalidArgumentError, Option, type Command } from "commander";
import { DEGREES } from "../../../calibration/display.ts";
import { DEFAULT_HAND, type Hand } from "../../../engine/hand.ts";
import { modelOption } from "../fit-request.ts";
import {
  jsonOption,
  numberIn,
  percentIn,
  seedOption,
  tiltOption,
  winkOption,
  workersOption,
} from "../options.ts";
import type { EnvelopeFlags } from "./envelope-run.ts";
import { backspinOption, leanOption } from "./shot.ts";

const MOST_SAMPLES = 1_000_000;
/** Past these a stroke is no longer a stray from what was meant. */
const WILDEST = { percent: 50, degrees: 45 };

const EXAMPLES = `
Examples:
  winkbench envelope --angle 45 --force 8          where a shot lands and stops
  winkbench envelope --angle 65 --pot 150          the chance of one pot
  winkbench envelope --best --squop 40             the best squop from here
  winkbench envelope --curves pot                  potting, against distance and angle
  winkbench envelope --reach --force 8             the bounding curve`;

export function register(program: Command): void {
  const distance = numberIn({ above: 0 });
  const usualHand = [
    100 * DEFAULT_HAND.force,
    DEFAULT_HAND.angle / DEGREES.size,
    DEFAULT_HAND.aim / DEGREES.size,
    DEFAULT_HAND.lean / DEGREES.size,
  ];
  program
    .command("envelope")
    .description("play a shot many times: where it lands and stops, and its chance of a pot or a squop")
    .addOption(winkOption())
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
        "the sd of the force in per cent, and of the angle, aim and sideways lean in degrees",
      )
        .argParser(parseHand)
        .default(DEFAULT_HAND, usualHand.map((value) => Number(value.toPrecision(6))).join()),
    )
    .option("--by-feel", "leave doubt about what a newton does out of the fit's spread")
    .addOption(
      new Option("--best", "search for the tilt, angle and force with the best chance").conflicts([
        "tilt",
        "angle",
        "force",
        "trim",
        "byFeel",
      ]),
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
  const parts = text.split(",");
  const turn = (part: string): number =>
    numberIn({ min: 0, max: WILDEST.degrees })(part.replace(/°\s*$/, "")) * DEGREES.size;
  try {
    if (parts.length === 3 || parts.length === 4) {
      return {
        force: percentIn({ min: 0, max: WILDEST.percent })(parts[0]!),
        angle: turn(parts[1]!),
        aim: turn(parts[2]!),
        ...(parts[3] === undefined ? {} : { lean: turn(parts[3]) }),
      };
    }
  } catch {
    // One message covers all the parts.
  }
  throw new InvalidArgumentError(
    `Give three numbers or four, such as 4,1.5,1.5,2: the force's scatter from 0 to ${WILDEST.percent} per cent, ` +
      `then the angle's, the aim's and any sideways lean's from 0 to ${WILDEST.degrees} degrees.`,
  );
}
