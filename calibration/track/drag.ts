import type { Constants } from "../../engine/constants.ts";
import { flightAtTime } from "../../engine/laws/flight.ts";
import { winkOf } from "../../engine/wink.ts";
import { fitArc, startOf, type Arc, type Start } from "./arc.ts";
import type { Path } from "./path.ts";
import { slopeAt } from "./polynomial.ts";
import type { Premises } from "./premises.ts";
import type { Segment } from "./track.ts";

const DRAG_ROUNDS = 3;
/** In m/s and seconds: beyond these the scale or the clock is wrong, and drag cannot be worked out. */
const PLAUSIBLE = { speed: 15, duration: 3 };

/**
 * A parabola through a flight in air understates the launch speed. So, for a profile that has the air model,
 * the engine's drag is taken out of the points before the parabola is fitted.
 */
export function withoutDrag(
  seen: Arc,
  before: Segment | undefined,
  { path, premises, constants }: { path: Path; premises: Premises; constants: Constants },
): { arc: Arc; start: Start } {
  const { secondsPerFrame: seconds, metresPerUnit: metres } = premises;
  let [arc, start] = [seen, startOf(seen, before, path)];
  if (constants.model === "vacuum" || seconds === null || metres === null) return { arc, start };
  const [wink, vacuum] = [winkOf(constants, premises.wink), { ...constants, model: "vacuum" } as const];
  for (let round = 0; round < DRAG_ROUNDS; round++) {
    const time = start.timeOf(start.fits);
    const [across, up] = [slopeAt(arc.x, time), slopeAt(arc.y, time)];
    const launch = {
      speed: (Math.hypot(across, up) * metres) / seconds,
      elevation: Math.atan2(up, Math.abs(across)),
      spin: 0,
    };
    const duration = (seen.samples.at(-1)!.time - time) * seconds;
    if (!(launch.speed < PLAUSIBLE.speed && duration < PLAUSIBLE.duration)) break;
    const corrected = seen.samples.map((sample) => {
      const elapsed = Math.max(0, sample.time - time) * seconds;
      const [free, dragged] = [
        flightAtTime(vacuum, wink, launch, elapsed),
        flightAtTime(constants, wink, launch, elapsed),
      ];
      const x = sample.x + (Math.sign(across) * (free.distance - dragged.distance)) / metres;
      return { ...sample, x, y: sample.y + (free.height - dragged.height) / metres };
    });
    arc = fitArc(corrected, path);
    start = startOf(arc, before, path);
  }
  return { arc, start };
}
