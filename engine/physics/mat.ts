import type { Constants } from "../constants.ts";
import { potOf, type Pot } from "../pot.ts";
import type { Scene } from "../scene.ts";
import { isPotted } from "../squops.ts";
import { winkOf } from "../wink.ts";
import { Wrench } from "./contact.ts";
import type { Material, Pair } from "./pair.ts";
import { Piece } from "./piece.ts";
import { PotPair } from "./pot-pair.ts";
import { NEAR, TOUCH, type Resolution } from "./resolution.ts";
import { WinkPair } from "./wink-pair.ts";

/** What is on the mat: which winks are awake, and what each is near. A sleeping wink wakes only when touched. */
export class Mat {
  readonly constants: Constants;
  readonly scene: Scene;
  readonly resolution: Resolution;
  readonly pot: Pot;
  /** By place in the scene. A wink that nothing has come near has none. */
  readonly pieces: (Piece | null)[];
  awake: Piece[] = [];
  /** Whether a wink has woken since the last step. */
  justWoken = false;
  /** The pairs that `findPairs` last found, each with the pieces on its two sides. */
  readonly pairs: Pair[] = [];
  /** The flat, sleeping winks among those pairs. */
  readonly held: Piece[] = [];
  readonly sides = new Map<Pair, readonly [Piece, Piece | null]>();

  /** x, y, z and reach of each wink. */
  private readonly spheres: number[] = [];
  private readonly winkMaterial: Material;
  private readonly potMaterial: Material;
  private holding = false;
  private readonly load = new Wrench();
  private search = 0;
  /** Where the only waking wink last looked round, and how far off the nearest other was. It need not look again at once. */
  private readonly scan = { x: 0, y: 0, z: 0, clearance: 0 };

  constructor(constants: Constants, scene: Scene, resolution: Resolution) {
    this.constants = constants;
    this.scene = scene;
    this.resolution = resolution;
    this.pot = potOf(constants);
    this.pieces = scene.winks.map(() => null);
    this.winkMaterial = { friction: constants.winkFriction, restitution: constants.winkRestitution };
    this.potMaterial = { friction: constants.potFriction, restitution: constants.potRestitution };
    for (const { position, size } of scene.winks) {
      const diameter = size === "large" ? constants.largeDiameter : constants.smallDiameter;
      this.spheres.push(
        position.x,
        position.y,
        position.z,
        Math.sqrt(diameter ** 2 + constants.winkThickness ** 2) / 2,
      );
    }
  }

  piece(index: number): Piece {
    const known = this.pieces[index];
    if (known) return known;
    const placed = this.scene.winks[index]!;
    const piece = new Piece(this.constants, placed, index, this.resolution);
    piece.inPot = this.scene.pot && isPotted(this.constants, placed);
    this.pieces[index] = piece;
    return piece;
  }

  wake(piece: Piece): void {
    if (piece.body.awake) return;
    piece.body.setAwake(true);
    // It was at rest, so something bears all its weight.
    piece.body.support = Infinity;
    piece.stillness.reset();
    this.justWoken = true;
    this.scan.clearance = 0;
    this.awake.push(piece);
  }

  /** Stops a wink where it is. */
  sleep(piece: Piece): void {
    piece.body.setAwake(false);
    piece.patch.lift();
    this.track(piece);
    if (piece.offMat) this.spheres[4 * piece.index + 2] = Infinity;
    this.awake = this.awake.filter((other) => other !== piece);
  }

  /**
   * Pairs each waking wink with whatever its sphere is near, and wakes all that it touches, and all that they touch.
   * With `holding`, winks that lie flat are left asleep, for `isHeld` to judge after the step.
   */
  findPairs(holding: boolean): void {
    this.holding = holding;
    // Popping keeps the array's storage, which setting its length would give up.
    while (this.pairs.length > 0) this.pairs.pop();
    while (this.held.length > 0) this.held.pop();
    this.search++;
    for (const piece of this.awake) {
      piece.alone = true;
      this.track(piece);
    }
    for (const piece of this.awake) {
      piece.searched = this.search;
      piece.clearance = Infinity;
      this.pairWithWinks(piece);
      if (this.scene.pot) this.pairWithPot(piece);
    }
  }

  isAnyHeldTouched(): boolean {
    return (
      this.held.length > 0 &&
      this.pairs.some(({ gap, body, other }) => gap < TOUCH && other !== null && body.awake !== other.awake)
    );
  }

  /** The least gap between a wink, wherever it has just been put, and any hard thing near it. */
  gapAround(piece: Piece): number {
    const { body } = piece;
    // A jump is not travel, but every contact point must be found afresh.
    body.odometer += 4 * body.reach;
    const pairs = this.scene.pot ? [this.potPair(piece)] : [];
    for (const [index, placed] of this.scene.winks.entries()) {
      const other = this.pieces[index];
      const { x, y, z } = other?.body ?? placed.position;
      const apart = Math.sqrt((x - body.x) ** 2 + (y - body.y) ** 2 + (z - body.z) ** 2);
      if (other === piece || other?.offMat || apart > 1.5 * body.reach + this.spheres[4 * index + 3]!)
        continue;
      pairs.push(this.winkPair(piece, this.piece(index)));
    }
    return pairs.reduce((least, pair) => (pair.ignored ? least : Math.min(least, pair.refresh())), Infinity);
  }

  /** Whether it is in the pot, with the floor between it and the felt. */
  isOverPotFloor({ inPot, body }: Piece): boolean {
    return inPot && body.x * body.x + body.y * body.y < this.pot.baseRadius ** 2;
  }

  /**
   * Whether a wink lies flat, and the felt would hold it still against what pushed it in the last step. It sinks by a
   * micrometre or so under such a load, so it can sleep through it, and need not be solved for.
   */
  isHeld(piece: Piece): boolean {
    const { load } = this;
    if (!piece.liesFlat()) return false;
    load.clear();
    for (const { body, other, contacts, count } of this.pairs) {
      if (body !== piece.body && other !== piece.body) continue;
      for (let index = 0; index < count; index++) contacts[index]!.addForceOn(piece.body, load);
    }
    return piece.patch.holds(load);
  }

  private track({ body, index }: Piece): void {
    this.spheres[4 * index] = body.x;
    this.spheres[4 * index + 1] = body.y;
    this.spheres[4 * index + 2] = body.z;
  }

  private pairWithWinks(piece: Piece): void {
    const { spheres } = this;
    const { x, y, z, reach } = piece.body;
    const { scan } = this;
    const strayed = Math.abs(x - scan.x) + Math.abs(y - scan.y) + Math.abs(z - scan.z);
    if (2 * strayed < scan.clearance - NEAR) {
      piece.clearance = scan.clearance - strayed;
      return;
    }
    let clearance = Infinity;
    let anyNear = false;
    for (let index = 0, at = 0; at < spheres.length; index++, at += 4) {
      const squared = (spheres[at]! - x) ** 2 + (spheres[at + 1]! - y) ** 2 + (spheres[at + 2]! - z) ** 2;
      const touching = reach + spheres[at + 3]!;
      if (squared >= (touching + clearance) ** 2 || index === piece.index) continue;
      if (squared > (touching + NEAR) ** 2) {
        clearance = Math.sqrt(squared) - touching;
        continue;
      }
      anyNear = true;
      const other = this.piece(index);
      if (other.searched !== this.search) this.use(this.winkPair(piece, other), piece, other);
    }
    piece.clearance = clearance;
    scan.x = x;
    scan.y = y;
    scan.z = z;
    scan.clearance = anyNear || this.awake.length > 1 ? 0 : clearance;
  }

  private pairWithPot(piece: Piece): void {
    const { body } = piece;
    const beside = Math.max(0, Math.sqrt(body.x * body.x + body.y * body.y) - this.pot.topRadius);
    const above = Math.max(0, body.z - this.pot.height);
    const gap = Math.sqrt(beside * beside + above * above) - body.reach;
    if (gap > NEAR) piece.clearance = Math.min(piece.clearance, gap);
    else this.use(this.potPair(piece), piece, null);
  }

  private potPair(piece: Piece): Pair {
    if (piece.potPair === null) {
      piece.potPair = new PotPair(
        piece.body,
        winkOf(this.constants, piece.placed.size),
        this.pot,
        this.potMaterial,
        this.resolution,
      );
      this.sides.set(piece.potPair, [piece, null]);
    }
    return piece.potPair;
  }

  private winkPair(one: Piece, another: Piece): Pair {
    const first = one.index < another.index ? one : another;
    const second = first === one ? another : one;
    let pair = first.pairs[second.index];
    if (pair === undefined) {
      pair = first.pairs[second.index] = new WinkPair(
        first.body,
        second.body,
        this.winkMaterial,
        this.resolution,
      );
      this.sides.set(pair, [first, second]);
    }
    return pair;
  }

  private use(pair: Pair, piece: Piece, other: Piece | null): void {
    if (pair.ignored) return;
    pair.update();
    this.pairs.push(pair);
    if (pair.count === 0) return;
    piece.alone = false;
    if (other === null) return;
    other.alone = false;
    if (other.body.awake) return;
    if (this.holding && other.liesFlat()) {
      if (!this.held.includes(other)) this.held.push(other);
    } else if (pair.gap < TOUCH) this.wake(other);
  }
}
