import type { Arc } from "./arc.ts";
import { isParabolaInSpace } from "./flight-finder.ts";
import { extentOf, fitAxis, toleranceOf, type Path } from "./path.ts";
import { accelerationOf, estimate, slopeAt, valueAt } from "./polynomial.ts";
import { warning, type Sample, type TrackWarning } from "./track.ts";

/** Misfit, as a share of the flight's size, that lenses and a little drag do not explain. */
const MISFIT = 0.012;
/** The share of its forward speed that a flight may gain or lose without remark, and without doubt. */
const SLOWING = { remarked: 0.1, doubted: 0.3 };

const SPEED_RAMP = warning(
  "doubt",
  "speed-ramp",
  "The path is a parabola, but the wink does not keep time along it. It looks like a speed ramp: export the clip again with all of the flight in slow motion.",
);

/** Whether the samples beside an arc go on along its path for a good way, though not in step with it. */
export function rampWarnings(
  { samples, x, y }: Arc,
  beside: readonly (readonly Sample[])[],
  path: Path,
): TrackWarning[] {
  const [width, height] = [extentOf(samples, "x"), extentOf(samples, "y")];
  const near = Math.max(5 * y.scatter, MISFIT * height, toleranceOf(path).y);
  const isOnPath = (sample: Sample): boolean => {
    const time = x.origin + (sample.x - valueAt(x, x.origin)) / slopeAt(x, x.origin);
    return Math.abs(valueAt(y, time) - sample.y) < near * Math.hypot(1, slopeAt(y, time) / slopeAt(x, time));
  };
  const goesOn = (others: readonly Sample[]): boolean => {
    const off = others.findIndex((sample) => !isOnPath(sample));
    const along = off < 0 ? others : others.slice(0, off);
    return along.length > 2 && extentOf(along, "y") > height / 4 && extentOf(along, "x") > width / 20;
  };
  return width > height / 4 && beside.some(goesOn) ? [SPEED_RAMP] : [];
}

/** Whether the arc is free flight: a parabola in time, at a steady forward speed. */
export function shapeWarnings({ samples, x, y }: Arc, path: Path): TrackWarning[] {
  const tolerance = toleranceOf(path);
  const size = Math.hypot(extentOf(samples, "x"), extentOf(samples, "y"));
  const curved = fitAxis(samples, "x", 2, path);
  const [start, end] = [samples[0]!.time, samples.at(-1)!.time];
  const speed = Math.max(Math.abs(slopeAt(x, start)), (-accelerationOf(y) * (end - start)) / 2);
  const slowing = estimate(
    [curved],
    ([fit]) => (-Math.sign(slopeAt(x, start)) * accelerationOf(fit) * (end - start)) / speed,
  );
  const change = Math.abs(slowing.value) - 2 * slowing.sd;
  const misfit = Math.hypot(curved.scatter, y.scatter);
  const isRough =
    misfit > 3 * MISFIT * size ||
    (misfit > MISFIT * size && misfit > 3 * Math.hypot(tolerance.x, tolerance.y));
  if ((isRough || change > SLOWING.doubted) && isParabolaInSpace(samples, path)) {
    return [SPEED_RAMP];
  }
  if (isRough) {
    const message = `The path is not ballistic: it misses a parabola by ${((100 * misfit) / size).toFixed(1)}% of its size. Check the times, and that the camera stood still and the wink hit nothing.`;
    return [warning("doubt", "not-ballistic", message)];
  }
  if (change <= SLOWING.remarked) return [];
  const cause =
    slowing.value > 0
      ? "air drag, a tilted camera or a flight away from it"
      : "a tilted camera or a flight towards it";
  const message = `The forward speed ${slowing.value > 0 ? "falls" : "rises"} by ${Math.round(100 * Math.abs(slowing.value))}% in flight. It looks like ${cause}.`;
  return [warning(change > SLOWING.doubted ? "doubt" : "note", "not-ballistic", message)];
}
