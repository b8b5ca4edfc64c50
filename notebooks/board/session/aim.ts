import { batch, computed, signal, type ReadonlySignal } from "@preact/signals-core";
import type { Constants } from "../../../engine/constants.ts";
import { forceFor } from "../../../engine/laws/felt.ts";
import { FASTEST_LAUNCH } from "../../../engine/laws/launch.ts";
import { polar } from "../../../engine/rules/placing.ts";
import { distance } from "../../../engine/rules/table.ts";
import type { PlacedWink, Stroke } from "../../../engine/scene.ts";
import type { Point } from "../../../engine/shadow.ts";
import { winkOf, type WinkSize } from "../../../engine/wink.ts";
import { POT_CENTRE, winkIn, type Position } from "../position.ts";
import { previewOf, type Preview } from "./preview.ts";
import {
  APPROACH_TO,
  bearingOf,
  isAtPot,
  isCramped,
  isOverPot,
  shortOf,
  solveTarget,
  usualManner,
  type Manner,
  type Target,
} from "./targets.ts";

/** m/s. Leaves room for the hand to stray and still make a stroke that the engine will play. */
const HARDEST_SHOT = FASTEST_LAUNCH / 2;

/**
 * The wink in hand and the stroke meant for it. Pointing at a target sets the aim and the force, and they follow
 * it through changes of angle, tilt and dig until either is set by hand. New constants never change the stroke.
 */
export class Aim {
  private readonly chosen = signal<number | null>(null);
  private readonly meant = signal<Stroke>({ force: 0, tilt: 0, angle: Math.PI / 4, aim: 0, dig: 0 });
  private readonly unreachable = signal<string | null>(null);
  private readonly offeredForce = signal(0);
  private held: Target | null = null;
  private wasAtPot: boolean | null = null;
  private readonly position: ReadonlySignal<Position>;

  readonly wink = computed(() => winkIn(this.position.value, this.chosen.value) ?? null);
  /** What the wink in hand is played by: its offsets depend on the squidger, and on its size. */
  readonly constants: ReadonlySignal<Constants>;
  /** The force that the board last worked out or was given, before any change by hand. */
  readonly offered: ReadonlySignal<number> = this.offeredForce;
  readonly canDig: ReadonlySignal<boolean>;
  readonly stroke = computed(() => (this.canDig.value ? this.meant.value : { ...this.meant.value, dig: 0 }));
  /** Why the target cannot be reached. The stroke can still be played. */
  readonly advice: ReadonlySignal<string | null> = this.unreachable;

  readonly mostForce = computed(() => {
    const { constants } = this.position.value;
    return forceFor(constants, winkOf(constants, this.wink.value?.size ?? "large"), HARDEST_SHOT);
  });

  readonly preview = computed((): Preview | null => {
    const wink = this.wink.value;
    return (
      wink && previewOf({ ...this.position.value, constants: this.constants.value }, wink, this.stroke.value)
    );
  });

  constructor(
    position: ReadonlySignal<Position>,
    canDig: (id: number) => boolean,
    constantsFor: (size: WinkSize) => Constants = () => position.value.constants,
  ) {
    this.position = position;
    const size = computed(() => this.wink.value?.size ?? "large");
    this.constants = computed(() => constantsFor(size.value));
    this.canDig = computed(() => this.wink.value !== null && canDig(this.wink.value.id));
  }

  /** Takes a wink in hand with a whole stroke, or with null puts it down. The stroke follows any target given. */
  set(id: number | null, stroke = this.meant.peek(), target: Target | null = null): void {
    this.held = target;
    this.wasAtPot = target && isAtPot(target);
    batch(() => {
      this.chosen.value = id;
      this.meant.value = stroke;
      this.offeredForce.value = stroke.force;
      this.unreachable.value = null;
    });
  }

  /** Takes a wink in hand, and points it at the pot if it has a shot from within `pottingRange`, or else for position. */
  suggest(id: number, pottingRange = Infinity): void {
    batch(() => {
      this.set(id);
      this.withWink((wink, position) => {
        const from = wink.position;
        if (!position.scene.pot) return this.stopAt(polar(APPROACH_TO, 0, from));
        const mayPot = distance(from) < pottingRange && !isCramped(position, wink);
        if (mayPot) this.pointAt({ kind: "pot" });
        if (!mayPot || this.unreachable.peek() !== null)
          this.stopAt(polar(APPROACH_TO, bearingOf(POT_CENTRE, from)));
      });
    });
  }

  /** Gives a way back to the stroke as it is now, and to the target that it follows. */
  remember(): () => void {
    const [id, stroke, offered, advice] = [
      this.chosen.peek(),
      this.meant.peek(),
      this.offered.peek(),
      this.advice.peek(),
    ];
    const { held } = this;
    return () =>
      batch(() => {
        this.set(id, stroke, held);
        this.offeredForce.value = offered;
        this.unreachable.value = advice;
      });
  }

  /** As a click does. */
  pointAt(target: Target): void {
    this.withWink((wink, position) => {
      const isNew = isAtPot(target) !== this.wasAtPot || target.kind === "pot";
      this.wasAtPot = isAtPot(target);
      this.hold(target, isNew ? usualManner(position, wink, target) : {});
    });
  }

  /** So that the wink comes to rest near a spot, having landed short of it. */
  stopAt(spot: Point): void {
    this.withWink((wink, position) => {
      const manner =
        this.wasAtPot === false
          ? this.stroke.peek()
          : usualManner(position, wink, { kind: "mat", point: spot });
      this.pointAt({ kind: "mat", point: shortOf(position, wink, spot, manner) });
    });
  }

  /** So that the wink first touches the mat at a point, or comes down there in the pot's mouth. */
  landAt(point: Point): void {
    const kind = isOverPot(this.position.peek(), point) ? "mouth" : "touch";
    // A stroke that was given whole keeps its style when it is nudged.
    this.wasAtPot ??= kind === "mouth";
    this.pointAt({ kind, point });
  }

  /** Moves the landing point by so many metres. */
  nudge(step: Point): void {
    const { held } = this;
    const from =
      held?.kind === "touch" || held?.kind === "mouth" ? held.point : this.preview.peek()?.landing.position;
    if (from) this.landAt({ x: from.x + step.x, y: from.y + step.y });
  }

  adjust(change: Partial<Stroke>): void {
    if (change.force !== undefined || change.aim !== undefined) this.held = null;
    if (this.held) return this.hold(this.held, change);
    batch(() => {
      this.meant.value = { ...this.meant.peek(), ...change };
      this.unreachable.value = null;
    });
  }

  /** After the wink or its target has been moved. */
  follow(): void {
    if (this.held) this.pointAt(this.held);
  }

  private hold(target: Target, change: Partial<Manner>): void {
    this.held = target;
    this.withWink((wink, position) => {
      const stroke = { ...this.stroke.peek(), ...change };
      const solution = solveTarget(position, wink, target, stroke);
      const force = "force" in solution ? solution.force : stroke.force;
      this.meant.value = { ...stroke, aim: solution.aim, force: Math.min(force, this.mostForce.peek()) };
      this.offeredForce.value = this.meant.peek().force;
      this.unreachable.value = "problem" in solution ? solution.problem : null;
    });
  }

  private withWink(action: (wink: PlacedWink, position: Position) => void): void {
    const wink = this.wink.peek();
    if (wink) batch(() => action(wink, { ...this.position.peek(), constants: this.constants.peek() }));
  }
}
