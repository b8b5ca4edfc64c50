import { maxIndex } from "d3";
import { fitAxis, toleranceOf, type Path } from "./path.ts";
import { valueAt } from "./polynomial.ts";
import type { Sample } from "./track.ts";

const FEWEST_POINTS = 8;
const MOST_STRAYS = 5;
/** In sds of the scatter about the arc. */
const STRAY = 5;
/** A stray misses by this many times more than its neighbours. A bend in the path takes them along with it. */
const ISOLATED = 3;

function missesFrom(samples: readonly Sample[], path: Path): (sample: Sample | undefined) => number {
  const tolerance = toleranceOf(path);
  const fits = (["x", "y"] as const).map((axis) => ({ axis, fit: fitAxis(samples, axis, 2, path) }));
  return (sample) =>
    sample
      ? Math.hypot(
          ...fits.map(
            ({ axis, fit }) =>
              (sample[axis] - valueAt(fit, sample.time)) / Math.max(fit.scatter, tolerance[axis]),
          ),
        )
      : 0;
}

/** The worst point of an arc, if the other points show it to be a slip of the hand or of the tracker. */
function strayOf(samples: readonly Sample[], path: Path): Sample | undefined {
  if (samples.length < FEWEST_POINTS) return undefined;
  const at = maxIndex(samples.map(missesFrom(samples, path)));
  const missOf = missesFrom(samples.toSpliced(at, 1), path);
  // An end is judged by extrapolation, which is less sure.
  const least = Math.max(
    STRAY * Math.sqrt(1 + 9 / samples.length),
    ISOLATED * missOf(samples[at - 1]),
    ISOLATED * missOf(samples[at + 1]),
  );
  return missOf(samples[at]) > least ? samples[at] : undefined;
}

/** At most a tenth of an arc's points. */
export function straysOf(samples: readonly Sample[], path: Path): Sample[] {
  const strays: Sample[] = [];
  while (strays.length < Math.min(MOST_STRAYS, samples.length / 10)) {
    const stray = strayOf(
      samples.filter((sample) => !strays.includes(sample)),
      path,
    );
    if (!stray) break;
    strays.push(stray);
  }
  return strays;
}
