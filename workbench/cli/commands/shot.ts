import type { Command } from "commander";
import { DEGREES, formatValue, MILLIMETRES } from "../../../calibration/display.ts";
import { constantsOf, type Profile } from "../../../calibration/profile/profile.ts";
import type { FittedName, FlightModel } from "../../../engine/constants.ts";
import type { WinkSize } from "../../../engine/wink.ts";
import { modelOption } from "../fit-request.ts";
import { jsonOption, numberIn, tiltOption, winkOption, type CommonOptions } from "../options.ts";
import { formatTable, notice, print, printJson } from "../output.ts";

interface ShotFlags extends CommonOptions {
  readonly wink: WinkSize;
  readonly tilt: number;
  readonly angle: number;
  readonly force: number;
  readonly model?: FlightModel;
}

export function register(program: Command): void {
  program
    .command("shot")
    .description("play one shot with a lone wink on an open mat")
    .requiredOption("--angle <degrees>", "the launch elevation", numberIn({ min: 0, max: 90 }))
    .requiredOption("--force <newtons>", "how hard the squidger presses", numberIn({ above: 0 }))
    .addOption(winkOption())
    .addOption(tiltOption())
    .addOption(modelOption())
    .addOption(jsonOption())
    .action(shot);
}

async function shot(flags: ShotFlags): Promise<void> {
  const [{ loneShot }, { loadProfile }] = await Promise.all([
    import("../../../engine/play.ts"),
    import("../profile.ts"),
  ]);
  const { profile, file } = loadProfile(flags);
  const model = flags.model ?? profile.model;
  const stroke = { force: flags.force, tilt: flags.tilt, angle: flags.angle * DEGREES.size };
  const played = loneShot({ ...constantsOf(profile), model }, flags.wink, stroke);
  const { speed, spin, range, apex, flightTime, rotation, rest } = played;
  if (flags.json) return printJson({ speed, spin, range, apex, flightTime, rotation, rest });
  const millimetres = (length: number): string => formatValue(length, null, MILLIMETRES);
  print(
    formatTable(
      [],
      [
        ["Speed", `${speed.toFixed(3)} m/s`],
        ["Spin", `${spin.toFixed(1)} rad/s`],
        ["Range", millimetres(range)],
        ["Apex", millimetres(apex)],
        ["Flight time", `${(1000 * flightTime).toFixed(1)} ms`],
        [
          "Rotation",
          `${(rotation / DEGREES.size).toFixed(1)}° (${(rotation / (2 * Math.PI)).toFixed(2)} turns)`,
        ],
        ["Comes to rest at", millimetres(rest)],
      ],
    ),
  );
  notice(`\nPlayed by ${file}, in the ${model} model.`);
  const invented = inventedConstants(profile, flags.tilt, model);
  if (invented.length > 0)
    notice(
      `This rests on reconstructed values of ${invented.join(", ")}. Fit your own measurements to replace them.`,
    );
}

/** The fitted constants that this shot depends on, and that no measurement stands behind. */
function inventedConstants(profile: Profile, tilt: number, model: FlightModel): FittedName[] {
  const names: (FittedName | false)[] = [
    tilt < 1 && "squopOffset",
    tilt > 0 && "potOffset",
    "feltStiffness",
    "energyReturn",
    "matRestitution",
    "matFriction",
    model === "air" && "dragCoefficient",
  ];
  return names
    .filter((name) => name !== false)
    .filter((name) => profile.constants[name].provenance === "reconstructed");
}
