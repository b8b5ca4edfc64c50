import { checkLaunch, checkLean, checkScene, checkStroke, checkThrow, indexOfWink } from "./checks.ts";
import type { Constants } from "./constants.ts";
import { fly, type Flight, type Launch } from "./laws/flight.ts";
import { afterDig, launchOf } from "./laws/launch.ts";
import type { Piece } from "./physics/piece.ts";
import { release, supportsOf, type AimedLaunch } from "./physics/release.ts";
import { World, type PlayOptions } from "./physics/world.ts";
import { flatWink } from "./place.ts";
import type { Scene, ShotOutcome, Stroke, Throw } from "./scene.ts";
import { winkOf, type Wink, type WinkSize } from "./wink.ts";

/** What a stroke gives a wink that takes all of its energy. Backspin is a negative spin. */
export function aimedLaunch(
  constants: Constants,
  wink: Wink,
  stroke: Omit<Stroke, "dig">,
): Required<AimedLaunch> {
  const { speed, elevation, spin } = launchOf(constants, wink, stroke);
  return { speed, elevation, spin: stroke.backspin ? -spin : spin, aim: stroke.aim, lean: stroke.lean ?? 0 };
}

/** Plays a stroke on one wink, and runs until everything rests. Winks that it leaves alone come back as they were. */
export function playShot(
  constants: Constants,
  scene: Scene,
  winkId: number,
  stroke: Stroke,
  options?: PlayOptions,
): ShotOutcome {
  checkScene(constants, scene);
  const index = indexOfWink(scene, winkId);
  const wink = winkOf(constants, scene.winks[index]!.size);
  checkStroke(constants, wink, stroke);
  const whole = aimedLaunch(constants, wink, stroke);
  checkLaunch(whole, stroke.aim);

  const world = new World(constants, scene, options);
  const top = world.mat.piece(index);
  const beneath = stroke.dig > 0 ? supportsOf(world.mat, top).map(({ other }) => other) : [];
  const dig = beneath.length > 0 ? stroke.dig : 0;
  launch(world, top, afterDig(whole, dig));
  for (const piece of beneath)
    launch(world, piece, { ...whole, ...dugLaunch(top, piece, beneath, whole, dig) });
  return world.run();
}

/** Plays a wink from a given speed, elevation and spin, such as those of a measured shot. */
export function playLaunch(
  constants: Constants,
  scene: Scene,
  winkId: number,
  aimed: AimedLaunch,
  options?: PlayOptions,
): ShotOutcome {
  checkScene(constants, scene);
  checkLaunch(aimed, aimed.aim);
  checkLean(aimed.lean ?? 0);
  const world = new World(constants, scene, options);
  launch(world, world.mat.piece(indexOfWink(scene, winkId)), aimed);
  return world.run();
}

/**
 * Sets a wink moving from where it is in the scene, at any velocity and spin, and runs until everything rests.
 * No squidger is involved, so it meets the felt and other winks from the first instant.
 */
export function throwWink(
  constants: Constants,
  scene: Scene,
  winkId: number,
  thrown: Throw,
  options?: PlayOptions,
): ShotOutcome {
  checkScene(constants, scene);
  checkThrow(thrown);
  const { velocity, spin } = thrown;
  const world = new World(constants, scene, options);
  const piece = world.mat.piece(indexOfWink(scene, winkId));
  world.mat.wake(piece);
  piece.body.setMotion({ velocity, angularVelocity: spin });
  piece.moved = true;
  world.log.launch(piece, piece.body.speed(), Math.hypot(spin.x, spin.y, spin.z));
  return world.run();
}

/** The flight is the free one, back down to the height of launch. */
export interface LoneShot extends Flight {
  readonly speed: number;
  readonly spin: number;
  /** How far from its start the wink stops. */
  readonly rest: number;
  /** Of wink 0, played from the origin along +x. */
  readonly outcome: ShotOutcome;
}

/** One wink on a mat with no pot and no edges. */
export function loneShot(
  constants: Constants,
  size: WinkSize,
  stroke: Omit<Stroke, "aim" | "dig">,
  options?: PlayOptions,
): LoneShot {
  const scene = { winks: [flatWink(constants, 0, size, 0, 0)], pot: false, edges: false };
  const outcome = playShot(constants, scene, 0, { ...stroke, aim: 0, dig: 0 }, options);
  const wink = winkOf(constants, size);
  const start = aimedLaunch(constants, wink, { ...stroke, aim: 0 });
  const { x, y } = outcome.scene.winks[0]!.position;
  return {
    speed: start.speed,
    spin: start.spin,
    ...fly(constants, wink, start)!,
    rest: Math.hypot(x, y),
    outcome,
  };
}

function launch(world: World, piece: Piece, aimed: AimedLaunch): void {
  release(world.mat, piece, aimed);
  world.log.launch(piece, aimed.speed, aimed.spin);
}

/**
 * The winks beneath share dig × the launch energy, by mass. Their elevation and their offset ℓ (so their
 * spin for their speed) are the stroke's times 1 − dig, and a wink at speed v holds ½mv²(1 + ℓ²/k²).
 */
function dugLaunch(top: Piece, piece: Piece, beneath: readonly Piece[], whole: Launch, dig: number): Launch {
  const gyrationSquared = ({ body }: Piece): number => body.inertia / body.mass;
  const energy = (top.body.mass * whole.speed ** 2 + top.body.inertia * whole.spin ** 2) / 2;
  const mass = beneath.reduce((sum, { body }) => sum + body.mass, 0);
  const offset = whole.speed > 0 ? ((1 - dig) * gyrationSquared(top) * whole.spin) / whole.speed : 0;
  const speed = Math.sqrt((2 * dig * energy) / (mass * (1 + offset ** 2 / gyrationSquared(piece))));
  return { speed, elevation: (1 - dig) * whole.elevation, spin: (speed * offset) / gyrationSquared(piece) };
}
