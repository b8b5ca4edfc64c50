import { analyseTrack } from "../../../calibration/track/analyse.ts";
import type { TrackAnalysis } from "../../../calibration/track/track.ts";
import { GRAVITY, PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import type { Launch } from "../../../engine/laws/flight.ts";
import { spinRatio } from "../../../engine/laws/launch.ts";
import { seededRandom } from "../../../engine/random.ts";
import { winkOf } from "../../../engine/wink.ts";
import { film, shotMotion } from "../synthetic-track.ts";

export interface TrackTrial {
  readonly launch: Launch;
  readonly analysis: TrackAnalysis;
}

/** Seconds of bouncing and sliding that are filmed after the landing. */
const AFTERMATH = 0.5;

/** A random shot, played to rest by the engine, filmed at both ends of its rim and measured again. */
export function trackTrial(seed: number, fps: number, noise: number): TrackTrial {
  const random = seededRandom(seed, "track trial");
  const size = seed % 3 === 0 ? "small" : "large";
  const wink = winkOf(PRIOR_CONSTANTS, size);
  const speed = random.uniform(1, 2.5);
  const launch = {
    speed,
    elevation: random.uniform(0.55, 1.3),
    spin: speed * spinRatio(wink, random.uniform(0.2e-3, 2.5e-3)),
  };
  const after = (2 * speed * Math.sin(launch.elevation)) / GRAVITY + AFTERMATH;
  const filming = { fps, noise, seed, after, before: 0.1, rim: wink.radius, leftwards: seed % 2 === 0 };
  return {
    launch,
    analysis: analyseTrack(film(shotMotion(launch, PRIOR_CONSTANTS, size), filming), {}, PRIOR_CONSTANTS),
  };
}

/** Speed and spin within 1%, and elevation within 0.5°, or three of their own sds where the frames allow no better. */
export function isRecovered({ launch, analysis }: TrackTrial): boolean {
  const allowed = { speed: launch.speed / 100, spin: launch.spin / 100, elevation: Math.PI / 360 };
  return (["speed", "elevation", "spin"] as const).every((key) => {
    const found = analysis[key];
    return found !== null && Math.abs(found.value - launch[key]) <= Math.max(allowed[key], 3 * found.sd);
  });
}
