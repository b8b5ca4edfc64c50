import { Option, type Command } from "commander";
import { LENGTH_UNITS } from "../../../calibration/track/track.ts";
import { FLIGHT_MODELS } from "../../../engine/constants.ts";
import { jsonOption, numberIn, tiltOption, winkOption } from "../options.ts";
import type { TrackFlags } from "./track-run.ts";

function tiltsOption(): Option {
  const one = tiltOption();
  const help = `${one.description}; or a list with commas, one for each shot (default: guessed from the spin)`;
  return new Option(one.flags, help).argParser((text) =>
    text.split(",").map((item) => one.parseArg!<number>(item.trim(), 0)),
  );
}

export function register(program: Command): void {
  program
    .command("track")
    .description("measure every shot in a phone clip, or in tracks from Tracker or another program")
    .argument("<files...>", 'clips and track files; "-" is a track on standard input')
    .option(
      "--object",
      "it is not a wink, but a ball, say: the scale comes from gravity, with no spin or rows",
    )
    .addOption(
      new Option("--model <name>", "vacuum measures without drag (default: air)").choices(FLIGHT_MODELS),
    )
    .optionsGroup("Scale and clock:")
    .option(
      "--fps <n>",
      "the rate at which the frames were filmed, whatever the file says",
      numberIn({ min: 0.01, max: 1e6 }),
    )
    .addOption(
      new Option("--unit <unit>", "the unit of x and y, whatever the file says").choices(LENGTH_UNITS),
    )
    .option("--scale <px-per-m>", "pixels in a metre", numberIn({ min: 1e-6, max: 1e9 }))
    .addOption(
      new Option("--from-gravity <what>", "let gravity give a track's scale or its frame rate").choices([
        "scale",
        "fps",
      ]),
    )
    .addOption(new Option("--y-down", "y grows downwards").conflicts("yUp"))
    .option("--y-up", "y grows upwards")
    .option(
      "--from <time>",
      "ignore points or shots before this time in the file, or this frame of a track",
      numberIn(),
    )
    .option("--to <time>", "ignore those after it", numberIn())
    .option("--mend", "put right the frames that were swapped, repeated or lost")
    .optionsGroup("Columns, by header or by position from 1:")
    .addOption(new Option("--time <column>", "the time").conflicts("frame"))
    .option("--frame <column>", "the frame number")
    .option("--x <column>", "the distance along the mat")
    .option("--y <column>", "the height")
    .optionsGroup("Spin:")
    .option("--rim", "take each two tracks as the ends of the rim")
    .option("--unmarked", "the rim's ends look alike, so half turns cannot be seen")
    .addOption(new Option("--attitude <column>", "the wink's angle from level").conflicts("rim"))
    .addOption(new Option("--attitude-unit <unit>", "where its header does not say").choices(["deg", "rad"]))
    .option("--half-turns <n>", "counted from release to landing", numberIn({ min: 0, max: 1000 }))
    .optionsGroup("Rows for the fit:")
    .addOption(winkOption().default(undefined, "from its width, or large"))
    .addOption(tiltsOption())
    .option("--series <name>", "the shots were all meant to be the same, so their scatter measures the hand")
    .option("--flat", "the first landing is flat, so it gives a drop row")
    .option("--no-flat", "no landing is flat")
    .option("--synthetic", "the shots are not real, so label their rows reconstructed")
    .optionsGroup("Output:")
    .addOption(new Option("--csv", "print a sheet that `winkbench fit` reads").conflicts("json"))
    .addOption(jsonOption())
    .action(async (files: string[], flags: TrackFlags) =>
      (await import("./track-run.ts")).track(files, flags),
    );
}
