import {
  CONSTANT_NAMES,
  FITTED_NAMES,
  isOfHand,
  specOf,
  type FeltModel,
  PRIOR_CONSTANTS,
  type ConstantName,
  type Constants,
} from "../../../../engine/constants.ts";
import { checkEquipment } from "../../../../engine/equipment.ts";
import { isInputError } from "../../../../engine/input-error.ts";
import { forceFor } from "../../../../engine/laws/felt.ts";
import { dropWink } from "../../../../engine/place.ts";
import { playShot } from "../../../../engine/play.ts";
import { seededRandom, type Random } from "../../../../engine/random.ts";
import {
  MOST_LEAN,
  type PlacedWink,
  type Scene,
  type ShotOutcome,
  type Stroke,
} from "../../../../engine/scene.ts";
import { solveLanding } from "../../../../engine/solver.ts";
import { isPotted } from "../../../../engine/squops.ts";
import { winkOf } from "../../../../engine/wink.ts";

/** The constants that a mat is played by: the priors, or a random corner of the fitted constants' bounds, or of all bounds. */
export const SETTINGS = ["priors", "fitted-bounds", "all-bounds"] as const;
export type Setting = (typeof SETTINGS)[number];

/** The prior of the power law is linear felt, which would test little. */
const STIFFENING = { felt: "power", feltExponent: 2.5 } as const;

export const SHOTS_A_MAT = 20;
const WINKS = 24;
const HARDEST = 6;
/** Metres from the pot within which winks are dropped: close enough that most end in piles. */
const CROWD = 0.075;

export interface PlayedShot {
  readonly constants: Constants;
  readonly before: Scene;
  readonly wink: number;
  readonly stroke: Stroke;
  readonly outcome: ShotOutcome;
}

/** Drops 24 winks round and into the pot, then plays one shot after another at them. */
export function* crowdedShots(
  setting: Setting,
  seed: number,
  felt: FeltModel = "linear",
): Generator<PlayedShot> {
  const random = seededRandom("crowded", setting, seed);
  const constants = constantsFor(setting, felt, random);
  let scene: Scene = { winks: [], pot: true, edges: true };
  for (let id = 0; id < WINKS; id++) {
    const distance = CROWD * random.uniform() ** 0.7;
    const bearing = random.uniform(0, 2 * Math.PI);
    const size = id % 3 === 0 ? "large" : "small";
    scene = dropWink(constants, scene, {
      id,
      size,
      x: distance * Math.cos(bearing),
      y: distance * Math.sin(bearing),
    });
  }
  for (let shot = 0; shot < SHOTS_A_MAT; shot++) {
    const outside = scene.winks.filter((wink) => !isPotted(constants, wink));
    const played = pick(outside.length > 0 ? outside : scene.winks, random);
    const stroke = strokeFor(constants, scene, played, random);
    const outcome = playShot(constants, scene, played.id, stroke, { record: true });
    yield { constants, before: scene, wink: played.id, stroke, outcome };
    scene = outcome.scene;
  }
}

function pick<T>(items: readonly T[], random: Random): T {
  return items[Math.floor(random.uniform(0, items.length))]!;
}

function constantsFor(setting: Setting, felt: FeltModel, random: Random): Constants {
  const varied: readonly ConstantName[] = {
    priors: [],
    "fitted-bounds": FITTED_NAMES,
    "all-bounds": CONSTANT_NAMES,
  }[setting];
  const names = varied.filter((name) => !isOfHand(name) && (name !== "feltExponent" || felt === "power"));
  for (;;) {
    const corner = Object.fromEntries(names.map((name) => [name, pick(specOf(name, felt).bounds, random)]));
    const constants: Constants = {
      ...PRIOR_CONSTANTS,
      ...(felt === "power" && STIFFENING),
      ...corner,
      model: pick(["vacuum", "air"], random),
    };
    try {
      checkEquipment(constants);
      return constants;
    } catch (error) {
      if (!isInputError(error)) throw error;
    }
  }
}

/** A landing on a wink or in the pot, a hard flat drive, a feeble flick, or anything at all. */
function strokeFor(constants: Constants, scene: Scene, played: PlacedWink, random: Random): Stroke {
  const kind = pick(["squop", "pot", "drive", "feeble", "wild"], random);
  const target = kind === "pot" ? { x: 0, y: 0 } : pick(scene.winks, random).position;
  const [x, y] = [target.x - played.position.x, target.y - played.position.y];
  const tilt = random.uniform();
  const steepness = {
    squop: [0.5, 1.5],
    pot: [1.1, 1.5],
    drive: [0, 0.3],
    feeble: [0, Math.PI / 2],
    wild: [0, Math.PI / 2],
  }[kind]!;
  const angle = random.uniform(steepness[0], steepness[1]);
  let speed = random.uniform(0, kind === "feeble" ? 0.5 : HARDEST);
  if (kind === "squop" || kind === "pot") {
    const height = kind === "pot" ? constants.potHeight : 0;
    const solution = solveLanding(constants, { size: played.size, tilt, angle }, Math.hypot(x, y), height);
    if (solution.solved) speed = Math.min(HARDEST, solution.launch.speed * random.normal(1, 0.05));
  }
  const dig = pick([0, 0, random.uniform(), 1], random);
  const lean = pick([0, random.uniform(-MOST_LEAN, MOST_LEAN)], random);
  const backspin = random.uniform() < 0.25;
  return {
    force: forceFor(constants, winkOf(constants, played.size), speed),
    tilt,
    angle,
    aim: random.normal(Math.atan2(y, x), 0.05),
    dig,
    lean,
    backspin,
  };
}
