import type { Constants } from "../constants.ts";
import { dragPerMetre } from "../laws/flight.ts";
import type { PlacedWink, Vector } from "../scene.ts";
import { winkOf } from "../wink.ts";
import { Body } from "./body.ts";
import { Felt } from "./felt.ts";
import { Footing } from "./footing.ts";
import type { Pair } from "./pair.ts";
import type { Resolution } from "./resolution.ts";
import { Rolling } from "./rolling.ts";
import { Stillness } from "./stillness.ts";

export interface Release {
  /** The velocity that it was given. */
  readonly velocity: Vector;
  /** The height at which its centre is clear of what it rested on. */
  readonly clearHeight: number;
  /** Its pairs with the winks that it rested on. */
  readonly ignoring: readonly Pair[];
}

/** A wink that a shot has come near, with all that the simulation keeps about it. Others stay plain data. */
export class Piece {
  /** Its place in the scene, and how it lay there. */
  readonly index: number;
  readonly placed: PlacedWink;
  readonly body: Body;
  readonly footing: Footing;
  readonly rolling: Rolling;
  readonly stillness: Stillness;
  readonly drag: number = 0;

  /** Its pairs with winks later in the scene, by their places, and with the pot. */
  readonly pairs: (Pair | undefined)[] = [];
  potPair: Pair | null = null;
  /** Whether it has no point of contact with another wink or the pot. */
  alone = true;
  /** The gap to the nearest thing that is too far off to be paired with it. */
  clearance = 0;
  /** The last search for neighbours in which it took its turn. */
  searched = -1;
  /** Set while it is being launched. */
  release: Release | null = null;
  inPot = false;
  offMat = false;
  /** Whether it has been launched, or moved by enough to count. */
  moved = false;

  constructor(constants: Constants, placed: PlacedWink, index: number, resolution: Resolution) {
    const wink = winkOf(constants, placed.size);
    this.index = index;
    this.placed = placed;
    this.body = new Body(wink, placed);
    this.footing = new Footing(this.body, new Felt(constants, wink), constants.matFriction, resolution);
    this.rolling = new Rolling(this.body, this.footing.underside, constants.rollingResistance);
    this.stillness = new Stillness(this.body);
    this.drag = dragPerMetre(constants, wink);
  }
}
