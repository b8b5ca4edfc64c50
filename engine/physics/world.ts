import { GRAVITY, type Constants } from "../constants.ts";
import type { PlacedWink, Scene, ShotOutcome } from "../scene.ts";
import { EventLog } from "./event-log.ts";
import { ImpulseSolver } from "./impulses.ts";
import { Mat } from "./mat.ts";
import type { Pair } from "./pair.ts";
import { Recording } from "./recording.ts";
import { endLaunchIfDue, timeLeftInLaunch } from "./release.ts";
import { resolutionAt, timeToCover, TOUCH, type Resolution } from "./resolution.ts";
import { TREMOR_SPEED } from "./rolling.ts";

export interface PlayOptions {
  /** Keep a trajectory that can be sampled. */
  readonly record?: boolean;
  /** Take steps this many times finer, to check convergence. */
  readonly refinement?: number;
  /**
   * With "pot-decided", stop as soon as no moving wink has the energy to cross the pot's rim, either way. The winks are
   * left in mid-motion, so the scene is good only for telling which are potted.
   */
  readonly until?: "rest" | "pot-decided";
}

/** A hundred times what a long shot takes. The invariant check never comes near it; it only rules out a hang. */
const MOST_STEPS = 200_000;
/** Impacts that may follow one another at one instant. Any left over are stopped without a bounce. */
const MOST_STRIKES = 4;

/**
 * The time-stepper. Each step is as long as every waking wink allows, from a whole flight down to
 * microseconds in a bounce. It drifts half the step, applies gravity and contact impulses, and drifts the
 * rest, which is exact for free flight in vacuum.
 */
export class World {
  readonly mat: Mat;
  readonly log: EventLog;
  time = 0;

  /** Seconds in which no wink has moved visibly. */
  private lingered = 0;
  private readonly resolution: Resolution;
  private readonly until: PlayOptions["until"];
  private readonly mostSteps: number;
  private readonly recording: Recording | null;
  private readonly solver: ImpulseSolver;

  constructor(
    constants: Constants,
    scene: Scene,
    { record = false, refinement = 1, until = "rest" }: PlayOptions = {},
  ) {
    this.resolution = resolutionAt(refinement);
    this.until = until;
    this.mostSteps = MOST_STEPS * refinement;
    this.mat = new Mat(constants, scene, this.resolution);
    this.solver = new ImpulseSolver(constants, this.resolution);
    this.log = new EventLog(this.mat);
    this.recording = record ? new Recording(constants, scene) : null;
  }

  /** Steps until everything rests. */
  run(): ShotOutcome {
    const { mat } = this;
    for (let steps = 0; mat.awake.length > 0 && steps < this.mostSteps; steps++) {
      this.step();
      if (this.until === "pot-decided" && this.isPotDecided()) break;
    }
    return this.outcome();
  }

  /** Kept out of `run`: if V8 compiles that in mid-loop, it can deoptimise on reaching this code in every later shot. */
  private outcome(): ShotOutcome {
    const { mat } = this;
    const winks: PlacedWink[] = [];
    for (const [index, placed] of mat.scene.winks.entries()) {
      const piece = mat.pieces[index];
      if (!piece?.moved) winks.push(placed);
      else if (!piece.offMat) winks.push({ ...placed, ...piece.body.pose() });
    }
    const outcome = { scene: { ...mat.scene, winks }, events: this.log.events, duration: this.time };
    if (this.recording === null) return outcome;
    const moved = mat.pieces.flatMap((piece) => (piece?.moved ? piece.placed.id : []));
    return { ...outcome, trajectory: this.recording.trajectory(moved, this.time) };
  }

  step(): void {
    const { mat, recording } = this;
    for (const piece of mat.awake)
      if (piece.release !== null) endLaunchIfDue(mat, piece, piece.release, this.time);
    mat.findPairs(true);
    this.resolveImpacts();
    const duration = this.longestStep();
    recording?.beforeStep(mat.awake, this.time, duration);

    for (const piece of mat.awake) piece.body.drift(duration / 2);
    this.solver.step(mat.awake, mat.pairs, duration, mat.justWoken, this.lingered);
    mat.justWoken = false;
    recording?.afterImpulses(mat.awake);
    for (const { body } of mat.awake) body.drift(duration / 2);
    this.time += duration;
    this.retire(duration);
  }

  /** Whether all the motion and all the height that the waking winks have could not lift the lightest to the rim. */
  private isPotDecided(): boolean {
    const { awake, pot } = this.mat;
    let energy = 0;
    let lightest = Infinity;
    for (const { body, patch } of awake) {
      // The felt holds energy of its own during a bounce.
      if (patch.bouncing) return false;
      energy += body.kineticEnergy() + body.mass * GRAVITY * body.z;
      lightest = Math.min(lightest, body.mass);
    }
    return energy < lightest * GRAVITY * (pot.height - pot.wall);
  }

  private resolveImpacts(): void {
    const { gentleSpeed } = this.resolution;
    for (let round = 0; ;) {
      let hardest: Pair | null = null;
      let fastest = gentleSpeed;
      for (const pair of this.mat.pairs) {
        const closing = pair.measureClosing();
        if (closing <= fastest) continue;
        fastest = closing;
        hardest = pair;
      }
      if (hardest === null || round === MOST_STRIKES) return;
      // No friction holds a wink against an impact: wake those that were held, and look again.
      if (this.mat.isAnyHeldTouched()) {
        this.mat.findPairs(false);
        continue;
      }
      round++;
      this.log.hardImpact(hardest, fastest, this.time);
      this.solver.strike(this.mat.awake, this.mat.pairs, hardest.material.restitution, fastest);
    }
  }

  private longestStep(): number {
    const { mat, resolution } = this;
    let longest = mat.pairs.length > 0 ? this.solver.longestStep(mat.awake.length) : Infinity;
    let fastest = 0;
    let nearest = Infinity;
    for (const piece of mat.awake) {
      const { body, patch } = piece;
      body.tilting = body.tiltRate();
      if (piece.release !== null) longest = Math.min(longest, timeLeftInLaunch(body, piece.release));
      else if (mat.isOverPotFloor(piece)) patch.lift();
      else longest = Math.min(longest, patch.longestStep(piece.alone));
      if (patch.impactSpeed > 0) this.log.feltImpact(piece, patch.impactSpeed, this.time);
      if (piece.drag > 0 && patch.bearing === 0) longest = Math.min(longest, resolution.airStep);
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
    const only = mat.awake.length === 1 && mat.pairs.length === 1 ? mat.awake[0]! : null;
    if (only !== null && only.potPair === mat.pairs[0] && only.isAirborne()) {
      const flight = only.potPair.freeFlight(longest, only.drag);
      if (flight > 0) return flight;
    }
    for (const pair of mat.pairs) longest = Math.min(longest, pair.longestStep());
    return longest;
  }

  /** Takes out winks that have left the mat, and puts to sleep each group of touching winks that is all still. */
  private retire(duration: number): void {
    const { mat, log } = this;
    for (const piece of mat.held) if (!piece.body.awake && !mat.isHeld(piece)) mat.wake(piece);
    let anyStill = false;
    let lingering = true;
    for (const piece of mat.awake) {
      piece.patch.limitEnergy(piece.alone);
      log.watch(piece, this.time);
      lingering &&= piece.body.speed() < TREMOR_SPEED;
      piece.stillness.watch(duration, this.lingered);
      if (piece.offMat) mat.sleep(piece);
      else if (!piece.alone && piece.stillness.isHeld() && !piece.patch.isDented() && mat.isHeld(piece)) {
        mat.sleep(piece);
        log.rest(piece, this.time);
      } else anyStill ||= piece.isStill(this.lingered);
    }
    if (lingering) this.lingered += duration;
    if (!anyStill) return;
    const still = new Set(mat.awake.filter((piece) => piece.isStill(this.lingered)));
    for (let before = Infinity; still.size < before && still.size > 0;) {
      before = still.size;
      for (const pair of mat.pairs) {
        const [first, second] = mat.sides.get(pair)!;
        if (second === null || pair.gap >= TOUCH || !first.body.awake || !second.body.awake) continue;
        if (still.has(first) && still.has(second)) continue;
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
