import { GRAVITY, type Constants } from "./constants.ts";
import { Felt } from "./physics/felt.ts";
import type { Piece } from "./physics/piece.ts";
import { World } from "./physics/world.ts";
import { FLAT } from "./pose.ts";
import type { Wink } from "./wink.ts";

/** Far more than any trial takes: it stops a NaN from looping for ever. */
const MOST_STEPS = 10_000;
/** m/s. A slide is over below this, with well under a nanometre to go. */
const STOPPED = 1e-5;

/** How far a flat wink sinks under a load that is applied slowly. For another presser, pass `{ ...wink, radius }`. */
export function sinkDepth(constants: Constants, wink: Wink, load: number): number {
  return new Felt(constants, wink).depthUnder(load);
}

/** Drops a wink flat in the contact simulation, without air. Heights are of its underside. */
export function reboundHeight(constants: Constants, wink: Wink, dropHeight: number, refinement = 1): number {
  if (!(dropHeight > 0)) return 0;
  const { world, piece } = trial(constants, wink, dropHeight, refinement);
  const { body } = piece;
  let landed = false;
  for (let steps = 0; steps < MOST_STEPS && body.awake; steps++) {
    world.step();
    landed ||= piece.patch.bouncing;
    const height = body.z - body.halfThickness;
    if (landed && height > 0 && body.vz > 0) return height + body.vz ** 2 / (2 * GRAVITY);
  }
  return 0;
}

/** Slides a wink flat in the contact simulation, without air, until it stops. */
export function slideDistance(constants: Constants, wink: Wink, speed: number, refinement = 1): number {
  const { world, piece } = trial(
    constants,
    wink,
    -sinkDepth(constants, wink, wink.mass * GRAVITY),
    refinement,
  );
  const { body } = piece;
  body.vx = Math.abs(speed);
  for (let steps = 0; steps < MOST_STEPS && body.vx > STOPPED; steps++) world.step();
  return body.x;
}

/** The slope on which a flat wink starts to slide. The contact law has one coefficient, for sticking and sliding. */
export function slipAngle(constants: Constants): number {
  return Math.atan(constants.matFriction);
}

function trial(
  constants: Constants,
  wink: Wink,
  height: number,
  refinement: number,
): { world: World; piece: Piece } {
  const position = { x: 0, y: 0, z: height + wink.thickness / 2 };
  const world = new World(
    {
      ...constants,
      model: "vacuum",
      largeDiameter: 2 * wink.radius,
      winkThickness: wink.thickness,
      largeMass: wink.mass,
    },
    { winks: [{ id: 0, size: "large", position, orientation: FLAT }], pot: false, edges: false },
    { refinement },
  );
  const piece = world.mat.piece(0);
  world.mat.wake(piece);
  return { world, piece };
}
