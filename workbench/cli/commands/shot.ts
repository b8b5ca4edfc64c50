import { Option, type Command } from "commander";
import { airGapOf, describeAirGap, SWITCH_TO_AIR } from "../../../calibration/air-gap.ts";
import type { Spin } from "../../../calibration/envelope/shot.ts";
import { formatValue, MILLIMETRES } from "../../../calibration/display.ts";
import { listSome } from "../../../engine/words.ts";
import { profileFor, requireSquidger, squidgerNames } from "../../../calibration/profile/offsets.ts";
import { constantsOf, misfitNotices, type Profile } from "../../../calibration/profile/profile.ts";
import type { FittedName, FlightModel } from "../../../engine/constants.ts";
import { MOST_LEAN } from "../../../engine/scene.ts";
import { DEGREE } from "../../../engine/units.ts";
import type { WinkSize } from "../../../engine/wink.ts";
import { modelOption } from "../fit-request.ts";
import {
  jsonOption,
  numberIn,
  squidgerOption,
  tiltOption,
  winkOption,
  type CommonOptions,
} from "../options.ts";
import { formatTable, notice, print, printJson, wrap } from "../output.ts";

/** The lean is in degrees. */
export interface SpinFlags {
  readonly lean?: number;
  readonly backspin?: boolean;
}

interface ShotFlags extends CommonOptions, SpinFlags {
  readonly wink: WinkSize;
  readonly squidger?: string;
  readonly tilt: number;
  readonly angle: number;
  readonly force: number;
  readonly model?: FlightModel;
}

export function leanOption(): Option {
  const most = Math.round(MOST_LEAN / DEGREE);
  return new Option("--lean <degrees>", "lean the stroke to the right, or if negative to the left").argParser(
    numberIn({ min: -most, max: most }),
  );
}

export function backspinOption(): Option {
  return new Option("--backspin", "tumble backwards, with the leading edge rising first");
}

export function spinOf({ lean = 0, backspin = false }: SpinFlags): Required<Spin> {
  return { lean: lean * DEGREE, backspin };
}

export function register(program: Command): void {
  program
    .command("shot")
    .description("play one shot with a lone wink on an open mat")
    .requiredOption("--angle <degrees>", "the launch elevation", numberIn({ min: 0, max: 90 }))
    .requiredOption("--force <newtons>", "how hard the squidger presses", numberIn({ above: 0 }))
    .addOption(winkOption())
    .addOption(squidgerOption())
    .addOption(tiltOption())
    .addOption(leanOption())
    .addOption(backspinOption())
    .addOption(modelOption())
    .addOption(jsonOption())
    .action(shot);
}

async function shot(flags: ShotFlags): Promise<void> {
  const [{ loneShot }, { loadProfile }, { flown }] = await Promise.all([
    import("../../../engine/play.ts"),
    import("../profile.ts"),
    import("../../../calibration/attitude.ts"),
  ]);
  const { describeTouch, SCRAPE_NOTE } = await import("../../../reports/figures/attitude/descriptions.ts");
  const { profile: stored, file } = loadProfile(flags);
  const squidger = flags.squidger === undefined ? null : requireSquidger(stored, flags.squidger);
  const profile = profileFor(stored, { squidger, wink: flags.wink });
  const model = flags.model ?? profile.model;
  const constants = { ...constantsOf(profile), model };
  const size = flags.wink;
  const stroke = { force: flags.force, tilt: flags.tilt, angle: flags.angle * DEGREE, ...spinOf(flags) };
  const { speed, spin, range, apex, flightTime, rotation, rest, outcome } = loneShot(constants, size, stroke);
  const { touch } = flown(constants, { ...stroke, size });
  const sideways = -outcome.scene.winks[0]!.position.y;
  const airGap = airGapOf(constants, { ...stroke, size });
  const invented = inventedConstants(profile, flags.tilt, model);
  const notes = [
    ...misfitNotices(profile),
    airGap && `${describeAirGap(airGap)} ${SWITCH_TO_AIR}`,
    touch.scrapes ? SCRAPE_NOTE : null,
    squidger === null && squidgerNames(stored).length > 0
      ? `This plays by offsets pooled over the squidgers. Choose one of ${listSome(squidgerNames(stored))} with --squidger.`
      : null,
    invented.length > 0
      ? `This rests on reconstructed values of ${invented.join(", ")}. Fit your own measurements to replace them.`
      : null,
  ].filter((note) => note !== null);
  if (flags.json) {
    const touchdown = {
      time: touch.time,
      distance: touch.distance,
      rotation: touch.rotation,
      lean: touch.lean,
    };
    return printJson({
      speed,
      spin,
      range,
      apex,
      flightTime,
      rotation,
      rest,
      sideways,
      touchdown,
      squidger,
      airGap,
      notes,
    });
  }
  const aside =
    Math.abs(sideways) < LEAST_SIDEWAYS
      ? ""
      : `, ${millimetres(Math.abs(sideways))} to the ${sideways > 0 ? "right" : "left"}`;
  print(
    formatTable(
      [],
      [
        ["Speed", `${speed.toFixed(3)} m/s`],
        ["Spin", `${spin.toFixed(1)} rad/s`],
        ["Range", millimetres(range)],
        ["Apex", millimetres(apex)],
        ["Flight time", milliseconds(flightTime)],
        ["Rotation", turns(rotation)],
        ["First touch", describeTouch(touch)],
        ["  at", `${millimetres(touch.distance)}, after ${milliseconds(touch.time)}`],
        ["  having turned", turns(touch.rotation)],
        ["Comes to rest at", millimetres(rest) + aside],
      ],
    ),
  );
  notice(
    `\nPlayed by ${file}, in the ${model} model${profile.felt === "power" ? " on power-law felt" : ""}${squidger === null ? "" : `, with the squidger “${squidger}”`}.`,
  );
  for (const note of notes) notice(wrap(note));
}

/** Metres. A wink that stops nearer than this to the line of the shot is on it. */
const LEAST_SIDEWAYS = 0.05e-3;

const millimetres = (length: number): string => formatValue(length, null, MILLIMETRES);
const milliseconds = (time: number): string => `${(1000 * time).toFixed(1)} ms`;
const turns = (rotation: number): string =>
  `${(rotation / DEGREE).toFixed(1)}° (${(rotation / (2 * Math.PI)).toFixed(2)} turns)`;

/** The fitted constants that this shot depends on, and that no measurement stands behind. */
function inventedConstants(profile: Profile, tilt: number, model: FlightModel): FittedName[] {
  const names: (FittedName | false)[] = [
    tilt < 1 && "squopOffset",
    tilt > 0 && "potOffset",
    "feltStiffness",
    profile.felt === "power" && "feltExponent",
    "energyReturn",
    "matRestitution",
    "matFriction",
    model === "air" && "dragCoefficient",
  ];
  return names
    .filter((name) => name !== false)
    .filter((name) => profile.constants[name].provenance === "reconstructed");
}
