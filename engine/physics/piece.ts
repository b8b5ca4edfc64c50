import type { Constants } from "../constants.ts";
import { dragPerMetre } from "../laws/flight.ts";
import type { PlacedWink, Vector } from "../scene.ts";
import { winkOf } from "../wink.ts";
import { Body } from "./body.ts";
import { ContactPatch } from "./contact-patch.ts";
import { Felt } from "./felt.ts";
import type { Pair } from "./pair.ts";
import type { PotPair } from "./pot-pair.ts";
import type { Resolution } from "./resolution.ts";
import { Rolling } from "./rolling.ts";
import { Anchor, Stillness } from "./stillness.ts";

/** Metres. A wink that was woken but moved less than this is handed back exactly as it was. */
const UNMOVED = 20e-6;

/** Metres by which the rim of a flat wink may be above its centre. */
const FLAT_RISE = 5e-6;

/** Seconds for which a shot may linger while dead felt gives a wink back. */
const LONGEST_RECOVERY = 2.5;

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
  declare readonly body: Body;
  declare readonly patch: ContactPatch;
  declare readonly rolling: Rolling;
  declare readonly stillness: Stillness;
  declare readonly start: Anchor;
  readonly drag: number = 0;

  /** Its pairs with winks later in the scene, by their places, and with the pot. */
  readonly pairs: (Pair | undefined)[] = [];
  potPair: PotPair | null = null;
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
    this.patch = new ContactPatch(this.body, new Felt(constants, wink), constants.matFriction, resolution);
    this.rolling = new Rolling(this.body, this.patch.underside, constants.rollingResistance);
    this.stillness = new Stillness(this.body);
    this.start = new Anchor(this.body, UNMOVED);
    this.drag = dragPerMetre(constants, wink);
  }

  /** Whether nothing bore it in the last step, and the felt will not in this one. */
  isAirborne(): boolean {
    return this.body.support === 0 && !this.patch.bouncing && this.patch.bearing === 0;
  }

  /** Whether its whole face is on the felt. */
  liesFlat(): boolean {
    const { ax, ay, z, radius, halfThickness } = this.body;
    return z < halfThickness && (ax * ax + ay * ay) * radius * radius < FLAT_RISE * FLAT_RISE;
  }

  isStill(lingered: number): boolean {
    if (this.patch.sliding) return this.patch.slide.hasStopped();
    return this.stillness.isStill() && (lingered > LONGEST_RECOVERY || !this.patch.isDented());
  }
}
