/** How a wink moves in a flight, a drop and a slide, and how far the camera's view of that is from what was seen. */
import { GRAVITY, PRIOR_CONSTANTS, type Constants } from "../../engine/constants.ts";
import { flightAtTime } from "../../engine/laws/flight.ts";
import { FASTEST_LAUNCH } from "../../engine/laws/launch.ts";
import { DEGREE } from "../../engine/units.ts";
import type { Wink } from "../../engine/wink.ts";
import { clamp, lowerMedian } from "../inference/vectors.ts";
import { Camera, sharedValue, type Frame, type Vector } from "./camera.ts";
import { Curve, lengthOf } from "./curve.ts";
import { withinQuarterTurn, type Ellipse } from "./ellipse.ts";
import type { Sighting, Passage } from "./passage.ts";

/** One passage, with all that its fit takes as given. */
export interface Subject {
  readonly passage: Passage;
  readonly frame: Frame;
  readonly viewpoint: number;
  readonly fps: number;
  /** The sightings in use, with a drop's rebound. A corrected one has no length, and only its centre counts. */
  readonly sightings: readonly Sighting[];
  /** An object takes a wink's for its drag alone. */
  readonly wink: Wink;
  readonly isObject: boolean;
  /** The drag coefficient's prior: its mean, the sd that the clip shares and each flight's own. */
  readonly drag: readonly [mean: number, shared: number, own: number];
  /** Of the log of its diameter. */
  readonly sizeSd: number;
  /** In pixels, for a typical sighting: of its centre, half-length, half-width, and its ends' turning. */
  readonly noise: readonly [number, number, number, number];
}

/**
 * A subject's own unknowns. Its origin is where a flight is released, a drop lands or a slide is first seen: a pixel,
 * in thousands, the log of the pixels in a metre there, and seconds after the first sighting.
 */
export const OWN = {
  x: 0,
  y: 1,
  scale: 2,
  time: 3,
  size: 4,
  width: 5,
  drag: 6,
  heading: 7,
  speed: 8,
} as const;
/** The spin is in hundreds of rad/s. Its axis may stray a little from level, and from square to the heading. */
export const FLIGHT = { elevation: 9, spin: 10, phase: 11, skew: 12, lean: 13 } as const;
/** `speed` is downwards. These are upwards, and sideways before and after. */
export const DROP = { rebound: 9, beforeX: 10, beforeZ: 11, afterX: 12, afterZ: 13 } as const;
export const SLIDE = { friction: 9 } as const;

const AXIS_SD = 3 * DEGREE;
const UP: Vector = [0, 1, 0];
const AIR: Constants = { ...PRIOR_CONSTANTS, model: "air" };

/** A wild trial step must not ask for a flight that takes for ever to integrate. Seconds, and m/s. */
const LONGEST = 30;
const bounded = (speed: number): number => clamp(speed, -FASTEST_LAUNCH, FASTEST_LAUNCH);

export interface Pose {
  readonly centre: Vector;
  readonly normal: Vector;
}

/** +1 for a passage from left to right. */
export function senseOf({ sightings }: Passage): number {
  return sightings.at(-1)!.x >= sightings[0]!.x ? 1 : -1;
}

/** A subject at given values of the unknowns. Times are in seconds from its origin. */
export class Trajectory {
  readonly camera: Camera;
  readonly origin: Vector;
  /** With the drag that this trajectory has. */
  readonly constants: Constants;
  readonly poseAt: (time: number) => Pose;
  private readonly subject: Subject;
  private readonly own: readonly number[];
  private readonly radius: number;
  private readonly bloom: number;

  constructor(subject: Subject, shared: readonly number[], own: readonly number[]) {
    const [mean, sharedSd, ownSd] = subject.drag;
    this.subject = subject;
    this.own = own;
    this.camera = new Camera(subject.frame, shared, subject.viewpoint);
    this.origin = this.camera.pointAt(
      { x: 1000 * own[OWN.x]!, y: 1000 * own[OWN.y]! },
      Math.exp(own[OWN.scale]!),
    );
    this.radius = subject.wink.radius * Math.exp(sharedValue(shared, "size") + own[OWN.size]!);
    this.bloom = sharedValue(shared, "bloom");
    const drag = mean + sharedSd * sharedValue(shared, "drag") + ownSd * own[OWN.drag]!;
    this.constants = { ...AIR, dragCoefficient: clamp(drag, -0.25, 3) };
    const { kind } = subject.passage;
    this.poseAt = kind === "flight" ? this.flight() : kind === "drop" ? this.drop() : this.slide();
  }

  timeOf(sighting: Pick<Sighting, "tick" | "x" | "y">): number {
    const { passage, fps } = this.subject;
    return (
      (sighting.tick - passage.sightings[0]!.tick) / fps + this.camera.delayAt(sighting) - this.own[OWN.time]!
    );
  }

  outlineOf({ centre, normal }: Pose): Ellipse {
    const { x, y, angle, halfLength, halfWidth } = this.camera.outlineOf(
      centre,
      normal,
      this.radius,
      this.subject.wink.thickness,
    );
    return { x, y, angle, halfLength: halfLength + this.bloom, halfWidth: halfWidth + this.own[OWN.width]! };
  }

  /** Five for each sighting, in pixels: x, y, half-length, half-width, and how far its ends are turned. */
  misses(): Float64Array {
    const { sightings, isObject, passage } = this.subject;
    const misses = new Float64Array(5 * sightings.length);
    sightings.forEach((seen, index) => {
      const drawn = this.outlineOf(this.poseAt(this.timeOf(seen)));
      misses[5 * index] = drawn.x - seen.x;
      misses[5 * index + 1] = drawn.y - seen.y;
      if (isObject || seen.halfLength === 0) return;
      misses[5 * index + 2] = drawn.halfLength - seen.halfLength;
      // A dropped wink may flutter.
      if (passage.kind === "drop") return;
      misses[5 * index + 3] = drawn.halfWidth - seen.halfWidth;
      misses[5 * index + 4] =
        withinQuarterTurn(drawn.angle - seen.angle) * (seen.halfLength - seen.halfWidth);
    });
    return misses;
  }

  /** In sds, and followed by the priors. `spreads` is each sighting's sd over a typical one's. */
  residuals(spreads: readonly number[]): Float64Array {
    const { noise } = this.subject;
    const [misses, priors] = [this.misses(), this.priors()];
    const residuals = new Float64Array(misses.length + priors.length);
    for (let at = 0; at < misses.length; at++) {
      residuals[at] = misses[at]! / (noise[Math.max(0, (at % 5) - 1)]! * spreads[Math.floor(at / 5)]!);
    }
    residuals.set(priors, misses.length);
    return residuals;
  }

  private priors(): number[] {
    const { own, subject } = this;
    const { passage, fps, sizeSd, isObject } = subject;
    const common = [own[OWN.size]! / sizeSd, own[OWN.width]! / 0.6, own[OWN.drag]!];
    common.push(own[OWN.heading]! / ((isObject ? 5 : 25) * DEGREE));
    if (passage.kind === "slide") return [...common, own[OWN.time]! / 1e-6];
    if (passage.kind === "drop") return [...common, ...own.slice(DROP.beforeX).map((speed) => speed / 0.1)];
    common.push(own[FLIGHT.skew]! / AXIS_SD, own[FLIGHT.lean]! / AXIS_SD);
    // These only keep the equations regular where no outline is used.
    common.push(own[FLIGHT.spin]! / 100, own[FLIGHT.phase]! / 100);
    const { rest } = passage;
    if (!rest) return [...common, (own[OWN.time]! * fps) / 1e-3];
    // The squidger hides one end, and presses the wink into the felt.
    const drawn = this.outlineOf({ centre: this.origin, normal: UP });
    const [across, down] = [0.05 * rest.halfLength + rest.sd, 0.02 * rest.halfLength + rest.sd];
    return [...common, (drawn.x - rest.x) / across, (drawn.y - rest.y) / down];
  }

  private direction(heading: number): Vector {
    return [senseOf(this.subject.passage) * Math.cos(heading), 0, Math.sin(heading)];
  }

  private moved(direction: Vector, distance: number, height: number): Vector {
    const { origin } = this;
    return [origin[0] + distance * direction[0], origin[1] + height, origin[2] + distance * direction[2]];
  }

  private flight(): (time: number) => Pose {
    const { own, constants, subject } = this;
    const launch = {
      speed: bounded(own[OWN.speed]!),
      elevation: own[FLIGHT.elevation]!,
      spin: 100 * own[FLIGHT.spin]!,
    };
    const direction = this.direction(own[OWN.heading]!);
    const [x, , z] = this.direction(own[OWN.heading]! + own[FLIGHT.skew]!);
    const [lean, upright] = [Math.sin(own[FLIGHT.lean]!), Math.cos(own[FLIGHT.lean]!)];
    return (time) => {
      const { distance, height, rotation } = flightAtTime(
        constants,
        subject.wink,
        launch,
        Math.min(time, LONGEST),
      );
      const sine = Math.sin(own[FLIGHT.phase]! + rotation);
      const cosine = Math.cos(own[FLIGHT.phase]! + rotation);
      const normal: Vector = [sine * x - cosine * lean * z, cosine * upright, sine * z + cosine * lean * x];
      return { centre: this.moved(direction, distance, height), normal };
    };
  }

  private drop(): (time: number) => Pose {
    const { own, constants, subject } = this;
    const fall = { speed: bounded(own[OWN.speed]!), elevation: -Math.PI / 2, spin: 0 };
    const rebound = { speed: bounded(own[DROP.rebound]!), elevation: Math.PI / 2, spin: 0 };
    return (time) => {
      const { height } = flightAtTime(
        constants,
        subject.wink,
        time < 0 ? fall : rebound,
        Math.min(time, LONGEST),
      );
      const sideways = time < 0 ? DROP.beforeX : DROP.afterX;
      return { centre: this.moved([own[sideways]!, 0, own[sideways + 1]!], time, height), normal: UP };
    };
  }

  private slide(): (time: number) => Pose {
    const { own } = this;
    const [speed, slowing] = [own[OWN.speed]!, own[SLIDE.friction]! * GRAVITY];
    const direction = this.direction(own[OWN.heading]!);
    return (time) => {
      const moving = Math.min(time, Math.abs(speed / slowing));
      return { centre: this.moved(direction, moving * (speed - (slowing * moving) / 2), 0), normal: UP };
    };
  }
}

export function curveOf(sightings: readonly Sighting[]): Curve {
  return new Curve(
    sightings,
    sightings.map(({ tick }) => tick),
  );
}

export function halfLengthOf({ sightings }: Passage): number {
  return lowerMedian(sightings.map(({ halfLength }) => halfLength));
}

/** A first guess at the own unknowns, as if the camera were square on. `turning` is clockwise, by the tick. */
export function firstGuess(
  { passage, fps, wink }: Subject,
  heading: number,
  turning: { rate: number; angleAt: (tick: number) => number },
): number[] {
  const { kind, sightings, rebound, rest } = passage;
  const curve = curveOf(sightings);
  const start = sightings[0]!.tick;
  const scale =
    kind === "slide"
      ? halfLengthOf(passage) / wink.radius
      : (lengthOf(curve.acceleration) * fps ** 2) / GRAVITY;
  const speedAt = (path: Curve, tick: number): number => (lengthOf(path.velocityAt(tick)) * fps) / scale;
  const common = (tick: number): number[] => {
    const { x, y } = curve.at(tick);
    return [
      x / 1000,
      y / 1000,
      Math.log(scale),
      (tick - start) / fps,
      0,
      0,
      0,
      heading,
      speedAt(curve, tick),
    ];
  };
  if (kind === "slide")
    return [...common(start), (lengthOf(curve.acceleration) * fps ** 2) / scale / GRAVITY];
  if (kind === "drop") {
    // Where the two parabolas cross, by Newton's method.
    const after = curveOf(rebound);
    let tick = sightings.at(-1)!.tick;
    for (let round = 0; round < 3; round++) {
      tick -= (curve.at(tick).y - after.at(tick).y) / (curve.velocityAt(tick).y - after.velocityAt(tick).y);
    }
    return [...common(tick), speedAt(after, tick), 0, 0, 0, 0];
  }
  let tick = start;
  for (let round = 0; rest && round < 3; round++) {
    const [place, velocity] = [curve.at(tick), curve.velocityAt(tick)];
    tick += ((rest.x - place.x) * velocity.x + (rest.y - place.y) * velocity.y) / lengthOf(velocity) ** 2;
  }
  const [velocity, sense] = [curve.velocityAt(tick), senseOf(passage)];
  const [spin, phase] = [sense * turning.rate * fps, withinQuarterTurn(sense * turning.angleAt(tick))];
  return [...common(tick), Math.atan2(-velocity.y, sense * velocity.x), spin / 100, phase, 0, 0];
}
