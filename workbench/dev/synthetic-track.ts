import type { Track, TrackPoint } from "../../calibration/track/track.ts";
import { GRAVITY, PRIOR_CONSTANTS, type Constants } from "../../engine/constants.ts";
import { flightAtTime, fly, type Launch } from "../../engine/laws/flight.ts";
import { flatWink } from "../../engine/place.ts";
import { playLaunch } from "../../engine/play.ts";
import { axisOf } from "../../engine/pose.ts";
import { seededRandom } from "../../engine/random.ts";
import { winkOf, type WinkSize } from "../../engine/wink.ts";

/** The centre in metres, and the attitude in radians anticlockwise, at a time since the release. */
export type Motion = (time: number) => { x: number; y: number; attitude: number };

export interface Filming {
  readonly fps: number;
  /** Seconds filmed before and after the release. */
  readonly before?: number;
  readonly after: number;
  /** Metres, on each clicked point. */
  readonly noise?: number;
  readonly seed?: number;
  /** The radius at which both ends of the rim are tracked. Without it, the centre is. */
  readonly rim?: number;
  readonly leftwards?: boolean;
  /** How many times too long the ruler makes lengths, and the radians by which the camera turns them anticlockwise. */
  readonly stretch?: number;
  readonly roll?: number;
  /** The true time of a frame that the file stamps with `time`. */
  readonly ramp?: (time: number) => number;
}

/** A flight that stops dead on landing. */
export function flightMotion(
  launch: Launch,
  constants: Constants = PRIOR_CONSTANTS,
  size: WinkSize = "large",
): Motion {
  const wink = winkOf(constants, size);
  const landing = fly(constants, wink, launch)?.flightTime ?? 0;
  return (time) => {
    const { distance, height, rotation } = flightAtTime(
      constants,
      wink,
      launch,
      Math.min(Math.max(time, 0), landing),
    );
    return { x: distance, y: height, attitude: time < landing ? -rotation : 0 };
  };
}

/** Let go flat from a height, and rebounding at `restitution` times its speed until it lies still. */
export function dropMotion(
  height: number,
  restitution: number,
  constants: Constants = PRIOR_CONSTANTS,
): Motion {
  const wink = winkOf(constants, "large");
  const hops: { start: number; from: number; launch: Launch }[] = [];
  let [start, from, speed] = [0, height, 0];
  do {
    const launch = { speed, elevation: Math.PI / 2, spin: 0 };
    const { flightTime } = fly(constants, wink, launch, -from)!;
    hops.push({ start, from, launch });
    [start, from, speed] = [
      start + flightTime,
      0,
      -restitution * flightAtTime(constants, wink, launch, flightTime).upwardSpeed,
    ];
  } while (speed > 0.01);
  return (time) => {
    const hop = hops.findLast((one) => one.start <= time);
    const y = hop
      ? hop.from + flightAtTime(constants, wink, hop.launch, Math.min(time, start) - hop.start).height
      : height;
    return { x: 0, y, attitude: 0 };
  };
}

/** Flicked flat along the mat, and stopped by friction. */
export function slideMotion(speed: number, friction: number): Motion {
  const slowing = friction * GRAVITY;
  return (time) => {
    const elapsed = Math.min(Math.max(time, 0), speed / slowing);
    return { x: speed * elapsed - (slowing * elapsed ** 2) / 2, y: 0, attitude: 0 };
  };
}

/** The engine's whole shot, with its tumbling bounces, its slide and its wobble. */
export function shotMotion(
  launch: Launch,
  constants: Constants = PRIOR_CONSTANTS,
  size: WinkSize = "large",
): Motion {
  const scene = { winks: [flatWink(constants, 0, size, 0, 0)], pot: false, edges: false };
  const trajectory = playLaunch(constants, scene, 0, { ...launch, aim: 0 }, { record: true }).trajectory!;
  return (time) => {
    const { position, orientation } = trajectory.poseAt(0, Math.min(Math.max(time, 0), trajectory.duration));
    const axis = axisOf(orientation);
    return { x: position.x, y: position.z, attitude: -Math.atan2(axis.x, axis.z) };
  };
}

export function film(motion: Motion, filming: Filming): Track {
  const { fps, before = 0.04, after, noise = 0, seed = 1, rim, leftwards, ramp = (time) => time } = filming;
  const { stretch = 1, roll = 0 } = filming;
  const [cos, sin] = [stretch * Math.cos(roll), stretch * Math.sin(roll)];
  const random = seededRandom(seed, "film");
  const start = before + (before > 0 ? random.uniform() / fps : 0);
  const points = Array.from({ length: Math.floor((start + after) * fps) + 1 }, (_, frame): TrackPoint => {
    const { x, y, attitude } = motion(ramp(frame / fps - start));
    const end = (reach: number): { x: number; y: number } => {
      const [across, up] = [
        (leftwards ? -1 : 1) * (x + reach * Math.cos(attitude)),
        y + reach * Math.sin(attitude),
      ];
      return {
        x: across * cos - up * sin + random.normal(0.3, noise),
        y: across * sin + up * cos + random.normal(0.05, noise),
      };
    };
    return { tick: frame / fps, ...end(rim ?? 0), ...(rim !== undefined && { otherEnd: end(-rim) }) };
  });
  return { file: "clip.csv", name: "wink", clock: "seconds", unit: "m", yDown: null, points };
}
