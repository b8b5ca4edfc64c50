import type { Track, TrackPoint } from "../../calibration/track/track.ts";
import { PRIOR_CONSTANTS, type Constants } from "../../engine/constants.ts";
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
  const random = seededRandom(seed, "film");
  const start = before + (before > 0 ? random.uniform() / fps : 0);
  const points = Array.from({ length: Math.floor((start + after) * fps) + 1 }, (_, frame): TrackPoint => {
    const { x, y, attitude } = motion(ramp(frame / fps - start));
    const end = (reach: number): { x: number; y: number } => ({
      x: (leftwards ? -1 : 1) * (x + reach * Math.cos(attitude)) + random.normal(0.3, noise),
      y: y + reach * Math.sin(attitude) + random.normal(0.05, noise),
    });
    return { tick: frame / fps, ...end(rim ?? 0), ...(rim !== undefined && { otherEnd: end(-rim) }) };
  });
  return { file: "clip.csv", name: "wink", clock: "seconds", unit: "m", yDown: null, points };
}
