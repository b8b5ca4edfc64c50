import { extent, median } from "d3";
import { markBadFrames, mendFrames } from "./bad-frames.ts";
import { clockOf, stepsOf } from "./clock.ts";
import { frameWarnings } from "./frame-warnings.ts";
import { distance, listPlaces, pathOf, type Path } from "./path.ts";
import {
  warning,
  type Position,
  type Sample,
  type Track,
  type TrackPoint,
  type TrackSettings,
  type TrackWarning,
} from "./track.ts";

export interface Prepared {
  readonly path: Path;
  /** Null where neither the file nor the user gives a frame rate. */
  readonly secondsPerFrame: number | null;
  /** The tick of frame 0, in seconds where the file's own clock is used. */
  readonly timeOffset: number;
  /** Between the rim's ends, in the file's lengths. */
  readonly rimSpan: number | null;
  readonly warnings: readonly TrackWarning[];
  /** Of bad frames from one point of the track to another. Elsewhere they do no harm. */
  frameWarnings(from: Sample, to: Sample): TrackWarning[];
}

/** In frames. */
const SAME_FRAME = 1e-3;
/** A bad frame just after the release cuts the first points off the flight, so those before it count too. */
const LEAD_IN = 8;

/** From the track's coordinates to those with y up, as seen from the camera. */
function uprighting(yDown: boolean, { vertical }: TrackSettings): (position: Position) => Position {
  const flip = yDown ? -1 : 1;
  const lean = vertical
    ? Math.atan2(vertical.top.x - vertical.bottom.x, flip * (vertical.top.y - vertical.bottom.y))
    : 0;
  const [cos, sin] = [Math.cos(lean), Math.sin(lean)];
  return ({ x, y }) => ({ x: x * cos - flip * y * sin, y: x * sin + flip * y * cos });
}

function centreOf(
  point: TrackPoint,
  upright: (position: Position) => Position,
): Omit<Sample, "time" | "point"> {
  const own = upright(point);
  if (!point.otherEnd) return point.attitude === undefined ? own : { ...own, attitude: point.attitude };
  const other = upright(point.otherEnd);
  return {
    x: (own.x + other.x) / 2,
    y: (own.y + other.y) / 2,
    attitude: Math.atan2(own.y - other.y, own.x - other.x),
  };
}

/** Puts the points in order on an even clock, with y up, and marks the frames that cannot be trusted. */
export function prepare(track: Track, settings: TrackSettings, yDown: boolean): Prepared {
  const { from = -Infinity, to = Infinity, fps } = settings;
  const upright = uprighting(yDown, settings);
  const listed = track.points.flatMap((point, index) =>
    point.tick >= from && point.tick <= to
      ? [{ ...centreOf(point, upright), time: point.tick, point: index }]
      : [],
  );
  const sorted = listed.toSorted((a, b) => a.time - b.time);
  const ticks = sorted.map((sample) => sample.time);
  const clock = track.clock === "seconds" ? clockOf(ticks) : null;
  const frames = clock?.frames ?? ticks.map((tick) => tick - ticks[0]!);
  const timed = sorted.map((sample, at) => ({ ...sample, time: frames[at]! }));
  const isRepeat = (sample: Sample, at: number): boolean =>
    at > 0 && sample.time - timed[at - 1]!.time < SAME_FRAME;
  const marked = markBadFrames(pathOf(timed.filter((sample, at) => !isRepeat(sample, at))));
  const places = (samples: readonly Sample[]): string => listPlaces(samples, track.points);
  const early = listed.filter((sample, at) => at > 0 && sample.time < listed[at - 1]!.time);
  const warnings: TrackWarning[] = [];
  if (early.length > 0 && early.length < listed.length - 1) {
    warnings.push(
      warning(
        "note",
        "swapped-frames",
        `The clock goes back at ${places(early)}. The points are taken in order of time.`,
      ),
    );
  }
  if (timed.some(isRepeat)) {
    const message = `The time is repeated at ${places(timed.filter(isRepeat))}. Only the first point at each time is used.`;
    warnings.push(warning("doubt", "repeated-frames", message));
  }
  if (clock && !clock.isRegular && timed.length > 2) warnings.push(irregularTimes(ticks));
  const spans = track.points.flatMap((point) => (point.otherEnd ? [distance(point, point.otherEnd)] : []));
  return {
    path: settings.mend ? mendFrames(marked) : marked,
    secondsPerFrame: fps ? 1 / fps : (clock?.step ?? null),
    timeOffset: clock ? (fps ? 0 : (ticks[0] ?? 0)) : (ticks[0] ?? 0) / (fps ?? 1),
    rimSpan: median(spans) ?? null,
    warnings,
    frameWarnings: (first, last) => {
      const [start, end] = [first, last].map(({ point }) =>
        marked.samples.findIndex((sample) => sample.point === point),
      );
      return frameWarnings(
        marked,
        new Set(marked.samples.slice(Math.max(0, start! - LEAD_IN), end! + 1)),
        settings,
        places,
      );
    },
  };
}

function irregularTimes(times: readonly number[]): TrackWarning {
  const [shortest, longest] = extent(stepsOf(times), (step) => Number((1000 * step).toPrecision(3)));
  const message = `The times are irregular: their steps run from ${shortest} to ${longest} ms, and fit no one frame rate. Check them, or export the video again at a constant rate.`;
  return warning("doubt", "irregular-times", message);
}
