import { GRAVITY, type Constants } from "../constants.ts";
import type { Scene, ShotOutcome } from "../scene.ts";
import type { Contact } from "./contact.ts";
import { applyDrag, dampTremor } from "./damping.ts";
import { EventLog } from "./event-log.ts";
import { cancelWork, mostSweeps, relaxAll, strike, watchWork } from "./impulses.ts";
import { Mat } from "./mat.ts";
import type { Pair } from "./pair.ts";
import { Recording } from "./recording.ts";
import { endLaunchIfDue, timeLeftInLaunch } from "./release.ts";
import { resolutionAt, timeToCover, TOUCH, type Resolution } from "./resolution.ts";
import type { Rolling } from "./rolling.ts";

export interface PlayOptions {
  /** Keep a trajectory that can be sampled. */
  readonly record?: boolean;
  /** Take steps this many times finer, to check convergence. */
  readonly refinement?: number;
}

/** A hundred times what a long shot takes. The invariant check never comes near it; it only rules out a hang. */
const MOST_STEPS = 200_000;
/** Impacts that may follow one another at one instant. Any left over are stopped without a bounce. */
const MOST_STRIKES = 4;
/** Metres by which unconverged impulses may misplace a wink in one step. */
const STEP_ERROR = 0.4e-6;
/** Outside a blow, a force above this many times the weight of all the waking winks is a passing jolt. */
const STEADY_LOAD = 2;

/**
 * The time-stepper. Each step is as long as every waking wink allows, from a whole flight down to
 * microseconds in a blow. It drifts half the step, applies gravity and contact impulses, and drifts the
 * rest, which is exact for free flight in vacuum.
 */
export class World {
  readonly mat: Mat;
  readonly log: EventLog;
  time = 0;

  private lastDuration = 0;
  private readonly resolution: Resolution;
  private readonly mostSteps: number;
  private readonly recording: Recording | null;
  private readonly contacts: Contact[] = [];
  private readonly rollers: Rolling[] = [];

  constructor(constants: Constants, scene: Scene, { record = false, refinement = 1 }: PlayOptions = {}) {
    this.resolution = resolutionAt(refinement);
    this.mostSteps = MOST_STEPS * refinement;
    this.mat = new Mat(constants, scene, this.resolution);
    this.log = new EventLog(this.mat);
    this.recording = record ? new Recording(constants, scene) : null;
  }

  /** Steps until everything rests. */
  run(): ShotOutcome {
    const { mat } = this;
    for (let steps = 0; mat.awake.length > 0 && steps < this.mostSteps; steps++) this.step();
    const winks = mat.scene.winks.flatMap((placed, index) => {
      const piece = mat.pieces[index];
      if (!piece?.moved) return placed;
      return piece.offMat ? [] : { ...placed, ...piece.body.pose() };
    });
    const outcome = { scene: { ...mat.scene, winks }, events: this.log.events, duration: this.time };
    if (this.recording === null) return outcome;
    const moved = mat.pieces.flatMap((piece) => (piece?.moved ? piece.placed.id : []));
    return { ...outcome, trajectory: this.recording.trajectory(moved, this.time) };
  }

  step(): void {
    const { mat, recording } = this;
    for (const piece of mat.awake)
      if (piece.release !== null) endLaunchIfDue(mat, piece, piece.release, this.time);
    mat.findPairs();
    this.resolveImpacts();
    const duration = this.longestStep();
    recording?.beforeStep(mat.awake, this.time, duration);

    for (const piece of mat.awake) piece.body.drift(duration / 2);
    this.applyImpulses(duration);
    recording?.afterImpulses(mat.awake);
    for (const { body } of mat.awake) body.drift(duration / 2);
    this.time += duration;
    this.lastDuration = duration;
    this.retire(duration);
  }

  private resolveImpacts(): void {
    const { gentleSpeed, tolerance } = this.resolution;
    for (let round = 0; ; round++) {
      let hardest: Pair | null = null;
      let fastest = gentleSpeed;
      for (const pair of this.mat.pairs) {
        const closing = pair.measureClosing();
        if (closing <= fastest) continue;
        fastest = closing;
        hardest = pair;
      }
      if (hardest === null || round === MOST_STRIKES) return;
      this.log.hardImpact(hardest, fastest, this.time);
      strike(this.mat.pairs, hardest.material.restitution, 20 * tolerance * fastest);
    }
  }

  private longestStep(): number {
    const { mat, resolution } = this;
    let longest = Infinity;
    let fastest = 0;
    let nearest = Infinity;
    for (const piece of mat.awake) {
      const { body, footing } = piece;
      longest = Math.min(
        longest,
        piece.release ? timeLeftInLaunch(body, piece.release) : footing.longestStep(piece.alone),
      );
      if (footing.impactSpeed > 0) this.log.feltImpact(piece, footing.impactSpeed, this.time);
      if (piece.drag > 0 && footing.bearing === 0) longest = Math.min(longest, resolution.airStep);
      if (mat.scene.edges) longest = Math.min(longest, this.log.timeToEdge(piece));
      fastest = Math.max(fastest, body.speed());
      nearest = Math.min(nearest, piece.clearance);
    }
    if (nearest < Infinity) {
      longest = Math.min(
        longest,
        timeToCover(nearest, mat.awake.length > 1 ? 2 * fastest : fastest, GRAVITY),
      );
    }
    for (const pair of mat.pairs) longest = Math.min(longest, pair.longestStep());
    return longest;
  }

  private applyImpulses(duration: number): void {
    const { mat, contacts, rollers } = this;
    contacts.length = rollers.length = 0;
    for (const pair of mat.pairs) pair.addContacts(contacts, duration);
    const hardCount = contacts.length;
    for (const piece of mat.awake)
      if (piece.release === null) piece.footing.addContacts(contacts, duration, piece.alone);
    const watched = watchWork(contacts, hardCount);
    for (const piece of mat.awake) {
      const { body } = piece;
      if (piece.drag > 0 && piece.footing.bearing === 0) applyDrag(body, piece.drag, duration);
      if (body.support > 0) dampTremor(body, duration, piece.alone);
      body.vz -= GRAVITY * duration;
      if (piece.rolling.start(duration, piece.alone)) rollers.push(piece.rolling);
      body.support = 0;
    }
    if (contacts.length + rollers.length > 0) this.solve(duration);
    if (watched !== null) cancelWork(watched);
    mat.justWoken = false;
    for (const pair of mat.pairs) pair.advance(duration);
  }

  /** Starts from the last step's forces, but not from a passing jolt: left unsolved, that would act twice. */
  private solve(duration: number): void {
    const { mat, contacts } = this;
    let heaviest = 0;
    for (const { body, footing } of mat.awake)
      heaviest += footing.struck ? Infinity : STEADY_LOAD * body.mass * GRAVITY;
    const carried = Math.min(duration, 2 * this.lastDuration);
    for (const contact of contacts) {
      contact.prepare();
      contact.start(contact.load > heaviest ? (carried * heaviest) / contact.load : carried);
    }
    const tolerance = Math.min(this.resolution.tolerance, STEP_ERROR / duration);
    const cold = mat.justWoken || carried < duration;
    relaxAll(contacts, this.rollers, tolerance, mostSweeps(mat.constants, cold));
    for (const contact of contacts) contact.finish(duration);
  }

  /** Takes out winks that have left the mat, and puts to sleep each group of touching winks that is all still. */
  private retire(duration: number): void {
    const { mat, log } = this;
    let anyStill = false;
    for (const piece of mat.awake) {
      log.watch(piece, this.time);
      piece.stillness.watch(duration);
      if (piece.offMat) mat.sleep(piece);
      else anyStill ||= piece.stillness.isStill();
    }
    if (!anyStill) return;
    const still = new Set(mat.awake.filter((piece) => piece.stillness.isStill()));
    for (let before = Infinity; still.size < before && still.size > 0;) {
      before = still.size;
      for (const pair of mat.pairs) {
        const [first, second] = mat.sides.get(pair)!;
        if (second === null || pair.gap >= TOUCH || (still.has(first) && still.has(second))) continue;
        still.delete(first);
        still.delete(second);
      }
    }
    for (const piece of still) {
      mat.sleep(piece);
      log.rest(piece, this.time);
    }
  }
}
