import { checkScene } from "./checks.ts";
import { GRAVITY, type Constants } from "./constants.ts";
import { Felt } from "./physics/felt.ts";
import { TOUCH } from "./physics/resolution.ts";
import { Anchor, TREMBLE_DISTANCE } from "./physics/stillness.ts";
import { World } from "./physics/world.ts";
import { FLAT } from "./pose.ts";
import type { PlacedWink, Scene } from "./scene.ts";
import { winkOf, type WinkSize } from "./wink.ts";

/** A wink lying on the mat, sunk into the felt by its own weight. */
export function flatWink(constants: Constants, id: number, size: WinkSize, x: number, y: number): PlacedWink {
  const wink = winkOf(constants, size);
  const z = wink.thickness / 2 - new Felt(constants, wink).depthUnder(wink.mass * GRAVITY);
  return { id, size, position: { x, y, z }, orientation: FLAT };
}

/** Lets every wink fall or slide to rest, as after one is taken from a pile. Those already at rest are unchanged. */
export function settle(constants: Constants, scene: Scene): Scene {
  checkScene(constants, scene);
  const world = new World(constants, scene);
  const pieces = scene.winks.map((_, index) => world.mat.piece(index));
  const starts = pieces.map(({ body }) => new Anchor(body, TREMBLE_DISTANCE));
  for (const piece of pieces) world.mat.wake(piece);
  const settled = world.run().scene;
  // A scene does not hold the forces that friction has locked into a pile, and the pile shifts a little as it finds new ones.
  return starts.some((start) => start.hasStrayed()) || settled.winks.length < pieces.length ? settled : scene;
}

/** Lowers a wink, level, on to whatever is at x, y, and lets go. It replaces any wink with the same id. */
export function dropWink(
  constants: Constants,
  scene: Scene,
  { id, size, x, y }: { id: number; size: WinkSize; x: number; y: number },
): Scene {
  const others = scene.winks.filter((wink) => wink.id !== id);
  const rest = others.length < scene.winks.length ? settle(constants, { ...scene, winks: others }) : scene;
  const flat = flatWink(constants, id, size, x, y);
  const withFlat = { ...rest, winks: [...rest.winks, flat] };
  checkScene(constants, withFlat);

  const world = new World(constants, withFlat);
  const piece = world.mat.piece(rest.winks.length);
  const { body } = piece;
  const highest = rest.winks.reduce((top, wink) => Math.max(top, wink.position.z), constants.potHeight);
  body.z = highest + constants.largeDiameter + constants.winkThickness;
  while (body.z > flat.position.z) {
    const gap = world.mat.gapAround(piece);
    if (gap < TOUCH / 2) break;
    body.z = Math.max(flat.position.z, body.z - Math.min(gap, body.halfThickness));
  }
  if (body.z === flat.position.z) return withFlat;
  piece.moved = true;
  world.mat.wake(piece);
  return world.run().scene;
}
