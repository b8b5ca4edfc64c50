/**
 * The first step after reading: the wink's centres, upright, in order and on an even clock, with every point that
 * cannot be trusted marked so that no fit uses it.
 */
import { extent, median, pairs, sum } from "d3";
import { countOf } from "../../engine/words.ts";
import { clockOf, stepsOf } from "./clock.ts";
import {
  AXES,
  distance,
  fitCurve,
  listPlaces,
  MEDIAN_DEVIATION,
  missFrom,
  pathOf,
  quietPath,
  roundingNoise,
  type Path,
} from "./path.ts";
import {
  warning,
  type Estimate,
  type Position,
  type Sample,
  type Track,
  type TrackPoint,
  type TrackSettings,
  type TrackWarning,
} from "./track.ts";

export interface Repaired {
  readonly path: Path;
  /** Null where neither the file nor the user gives a frame rate. */
  readonly secondsPerFrame: number | null;
  /** The tick of frame 0, in seconds where the file's own clock is used. */
  readonly timeOffset: number;
  /** Between the rim's ends, in the file's lengths. Null where only the centre is marked. */
  readonly rimSpan: Estimate | null;
  readonly warnings: readonly TrackWarning[];
  /** Of bad frames from one sample to another. Elsewhere they do no harm. */
  frameWarnings(from: Sample, to: Sample): TrackWarning[];
}

/** In frames. */
const SAME_FRAME = 1e-3;

export function repair(track: Track, settings: TrackSettings, yDown: boolean): Repaired {
  const { from = -Infinity, to = Infinity, fps } = settings;
  const upright = uprighting(yDown, settings);
  const listed = track.points.flatMap((point, index): Sample[] =>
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
  const rims = checkRims(pathOf(timed.filter((sample, at) => !isRepeat(sample, at))), track);
  const marked = markStrays(markBadFrames(rims.path));
  const early = listed.filter((sample, at) => at > 0 && sample.time < listed[at - 1]!.time);
  const warnings = [...rims.warnings];
  if (early.length > 0 && early.length < listed.length - 1) {
    const message = `The clock goes back at ${listPlaces(early, track)}. The points are taken in order of time.`;
    warnings.push(warning("note", "swapped-frames", message));
  }
  if (timed.some(isRepeat)) {
    const message = `The time is repeated at ${listPlaces(timed.filter(isRepeat), track)}. Only the first point at each time is used.`;
    warnings.push(warning("doubt", "repeated-frames", message));
  }
  if (clock && !clock.isRegular && timed.length > 2) warnings.push(irregularTimes(ticks));
  return {
    path: settings.mend ? mendFrames(marked) : marked,
    secondsPerFrame: fps ? 1 / fps : (clock?.step ?? null),
    timeOffset: clock ? (fps ? 0 : (ticks[0] ?? 0)) : (ticks[0] ?? 0) / (fps ?? 1),
    rimSpan: rims.span,
    warnings,
    frameWarnings: frameWarningsOf(marked, track, settings),
  };
}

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

function irregularTimes(times: readonly number[]): TrackWarning {
  const [shortest, longest] = extent(stepsOf(times), (step) => Number((1000 * step).toPrecision(3)));
  const message = `The times are irregular: their steps run from ${shortest} to ${longest} ms, and fit no one frame rate. Check them, or export the video again at a constant rate.`;
  return warning("doubt", "irregular-times", message);
}

function withFlaws(path: Path, flaws: ReadonlyMap<Sample, Sample["flaw"]>): Path {
  if (flaws.size === 0) return path;
  return pathOf(
    path.samples.map((sample) => (flaws.has(sample) ? { ...sample, flaw: flaws.get(sample) } : sample)),
  );
}

/** Two clicks on one spot are under this many times the noise apart, or under this share of the path's size. */
const SAME_SPOT = { noises: 4, shareOfPath: 0.002 };
/** Ends that are this share of the usual span, and this many sds, too close or too far apart are not the rim's. */
const ODD_SPAN = { share: 0.2, sds: 6 };

const CENTRE_ONLY = warning(
  "note",
  "centre-only",
  "The two marks in each frame are on one spot, so they are taken as the wink's centre, which shows no spin. For the spin, mark both ends of the rim, or count the half turns.",
);

/** A wink keeps its size, so the distance between its marked ends shows which marks are on its rim. */
function checkRims(
  path: Path,
  { points }: Track,
): { path: Path; span: Estimate | null; warnings: TrackWarning[] } {
  const spans = path.samples.map(({ point }) => {
    const { otherEnd } = points[point]!;
    return otherEnd && distance(points[point]!, otherEnd);
  });
  if (spans.every((span) => span === undefined)) return { path, span: null, warnings: [] };
  const asCentre = ({ time, x, y, point }: Sample): Sample => ({ time, x, y, point });
  const sameSpot = Math.max(
    SAME_SPOT.noises * Math.hypot(path.noise.x, path.noise.y),
    SAME_SPOT.shareOfPath * path.size,
  );
  const usual = median(spans)!;
  const scatter = median(spans, (span) => span && Math.abs(span - usual))! / MEDIAN_DEVIATION;
  // A short track's noise may be overstated, so a span that is steady and not tiny is a rim all the same.
  const isSteady = scatter < usual / 10 && usual > SAME_SPOT.shareOfPath * path.size;
  if (usual <= sameSpot && !isSteady) {
    return { path: { ...path, samples: path.samples.map(asCentre) }, span: null, warnings: [CENTRE_ONLY] };
  }
  const allowed = Math.max(ODD_SPAN.share * usual, ODD_SPAN.sds * scatter);
  const samples = path.samples.map((sample, at): Sample => {
    const span = spans[at] ?? usual;
    if (span < ODD_SPAN.share * usual) return asCentre(sample);
    return Math.abs(span - usual) > allowed ? { ...sample, flaw: "stray" } : sample;
  });
  const sd = (1.25 * scatter) / Math.sqrt(spans.filter(Boolean).length);
  return { path: pathOf(samples), span: { value: usual, sd }, warnings: [] };
}

/** In sds. Smaller slips are found later, against the whole flight. */
const FAR_OFF = 8;
/** How many of a point's six neighbours come before it. An impact on one side leaves the other side to judge by. */
const NEIGHBOURS_BEFORE = [3, 2, 4, 1, 5];

/** Marks each point whose neighbours on both sides lie on one smooth curve, and leave it far off. No impact does that. */
function markStrays(path: Path): Path {
  const sound = path.samples.filter((sample) => !sample.flaw);
  const quiet = quietPath(path);
  const isStray = (sample: Sample, at: number): boolean =>
    isJolt(sound, at, quiet.tolerance) &&
    NEIGHBOURS_BEFORE.some((before) => {
      const others = at < before ? [] : sound.slice(at - before, at - before + 7).toSpliced(before, 1);
      if (others.length < 6) return false;
      // A neighbour alone on its side would bend the curve to itself, even from across an impact, so it only confirms it.
      const lone = before === 1 ? others.shift() : before === 5 ? others.pop() : undefined;
      const curve = fitCurve(others, quiet);
      const missOf = (point: Sample): number => missFrom(curve, point, quiet.tolerance);
      return missOf(sample) > FAR_OFF && (!lone || missOf(lone) < FAR_OFF / 2);
    });
  return withFlaws(path, new Map(sound.filter(isStray).map((sample) => [sample, "stray"])));
}

/** A quick test that spares most points the fits: whether one is off the line between the two beside it. */
function isJolt(samples: readonly Sample[], at: number, noise: Position): boolean {
  const [before, own, after] = [samples[at - 1], samples[at]!, samples[at + 1]];
  if (!before || !after) return false;
  const share = (own.time - before.time) / (after.time - before.time);
  return AXES.some(
    (axis) =>
      Math.abs(own[axis] - before[axis] - share * (after[axis] - before[axis])) > (FAR_OFF / 2) * noise[axis],
  );
}

/** A step counts as movement at this many times the noise. */
const MOVING = 9;
/** A step under this share of its neighbours is a repeated frame. */
const STALLED = 0.25;
const LONGEST_REPEAT = 3;
/** A swap is believed when undoing it makes the path this many times smoother. */
const SMOOTHER = 4;

function velocity(from: Sample, to: Sample): Position {
  return { x: (to.x - from.x) / (to.time - from.time), y: (to.y - from.y) / (to.time - from.time) };
}

function speedOf({ x, y }: Position): number {
  return Math.hypot(x, y);
}

function agree(first: Position, second: Position): boolean {
  return first.x * second.x + first.y * second.y > 0;
}

function roughness(samples: readonly Sample[]): number {
  const velocities = pairs(samples, velocity);
  return sum(pairs(velocities, distance), (change) => change ** 2);
}

function exchanged(first: Sample, second: Sample): [Sample, Sample] {
  return [
    { ...second, time: first.time },
    { ...first, time: second.time },
  ];
}

/** A swap steps back between two long steps on. At a bounce the path turns once, and not twice. */
function isSwap(samples: readonly Sample[], at: number, least: number): boolean {
  const [before, first, second, after] = samples.slice(at - 1, at + 3);
  if (!before || !first || !second || !after) return false;
  const back = velocity(first, second);
  if (speedOf(back) < least || agree(back, velocity(before, first)) || agree(back, velocity(second, after)))
    return false;
  return (
    roughness([before, first, second, after]) >
    SMOOTHER ** 2 * roughness([before, ...exchanged(first, second), after])
  );
}

/** How many frames after `at` show the same position, in the middle of a movement. */
function repeatsAfter(samples: readonly Sample[], at: number, least: number): number {
  const [before, held] = [samples[at - 1]!, samples[at]!];
  const arriving = velocity(before, held);
  let count = 0;
  while (
    count <= LONGEST_REPEAT &&
    samples[at + count + 1] &&
    distance(held, samples[at + count + 1]!) < STALLED * speedOf(arriving)
  )
    count++;
  const [last, after] = [samples[at + count]!, samples[at + count + 1]];
  if (count === 0 || count > LONGEST_REPEAT || !after) return 0;
  const leaving = velocity(last, after);
  const isExact = distance(held, last) === 0;
  const keepsPace = speedOf(leaving) > (1 - STALLED) * speedOf(arriving);
  // Two frames either side of an impact can show the same place, but the path then turns back.
  const goesOn = agree(arriving, leaving) && Math.min(speedOf(arriving), speedOf(leaving)) > least;
  return goesOn && (keepsPace || (isExact && count === 1)) ? count : 0;
}

/** A step of this share of the path's size is movement in all but the noisiest tracks. */
const LARGE_STEP = 1 / 40;
/** More bad frames than noise could explain. */
const MANY_FAULTS = 4;

function leastStep({ noise, size }: Path): number {
  return Math.max(MOVING * speedOf(noise), size / 1000);
}

/**
 * `find` is given the least step that counts as movement. Bad frames swell the estimate of the noise, so any large
 * step is tried first. If that finds only a few, they must stand out from the noise of the other frames too.
 */
function aboveNoise<Fault>(path: Path, find: (least: number) => Map<Sample, Fault>): Map<Sample, Fault> {
  const lenient = Math.min(leastStep(path), LARGE_STEP * path.size);
  const found = find(lenient);
  if (found.size === 0 || found.size >= MANY_FAULTS) return found;
  return find(Math.max(lenient, leastStep(pathOf(path.samples.filter((sample) => !found.has(sample))))));
}

/** Marks the frames that a phone repeated or swapped, so that no fit uses them. */
function markBadFrames(path: Path): Path {
  const { size, noise } = path;
  const samples = path.samples.filter((sample) => !sample.flaw);
  // Noise cannot make an exact copy of a point, unless the numbers are coarsely rounded.
  const isFinelyWritten = roundingNoise(samples, "y") < noise.y / 10;
  const flaws = aboveNoise(path, (least) => {
    const found = new Map<Sample, Sample["flaw"]>();
    for (let at = 1; at < samples.length - 2; at++) {
      if (isSwap(samples, at, Math.min(least, LARGE_STEP * size)))
        found.set(samples[at]!, "swapped").set(samples[++at]!, "swapped");
      const isCopied = isFinelyWritten && distance(samples[at]!, samples[at + 1]!) === 0;
      for (
        let left = repeatsAfter(samples, at, isCopied ? Math.min(least, (LARGE_STEP * size) / 2) : least);
        left > 0;
        left--
      )
        found.set(samples[++at]!, "repeated");
    }
    return found;
  });
  return withFlaws(path, flaws);
}

/**
 * A repeat either took a lost frame's place, and the next step is long, or was slipped in, and every later
 * time is late. Gives those that were slipped in.
 */
function insertedFrames(path: Path): Set<Sample> {
  const samples = path.samples.filter((sample) => sample.flaw !== "stray");
  const inserted = new Set<Sample>();
  samples.forEach((held, at) => {
    if (held.flaw || samples[at + 1]?.flaw !== "repeated") return;
    let next = at + 1;
    while (samples[next]?.flaw === "repeated") next++;
    if (at === 0 || next === samples.length) return;
    const arriving = speedOf(velocity(samples[at - 1]!, held));
    const leaving = speedOf(velocity(samples[next - 1]!, samples[next]!));
    if (leaving < Math.SQRT2 * arriving)
      for (const sample of samples.slice(at + 1, next)) inserted.add(sample);
  });
  return inserted;
}

/** How far, in frames, a long step may be from a whole number of its neighbours. */
const WHOLE_STEPS = 0.35;

/** Where a video lost frames and its clock did not notice: the sample after each gap, and how many are missing. */
function droppedFrames(path: Path): Map<Sample, number> {
  return aboveNoise(path, (least) => longSteps(path, least));
}

function longSteps(path: Path, least: number): Map<Sample, number> {
  const dropped = new Map<Sample, number>();
  for (let at = 2; at < path.samples.length - 1; at++) {
    const four = path.samples.slice(at - 2, at + 2);
    const [before, across, after] = pairs(four, velocity) as [Position, Position, Position];
    const usual = { x: (before.x + after.x) / 2, y: (before.y + after.y) / 2 };
    const speed = speedOf(usual);
    if (speed < least || distance(before, after) > speed / 2 || four.some((sample) => sample.flaw)) continue;
    const ratio = Math.round(speedOf(across) / speed);
    const isWhole = distance(across, { x: ratio * usual.x, y: ratio * usual.y }) < WHOLE_STEPS * speed;
    // The full step next to an impact is long too, beside the part step that holds the impact.
    const goesOn = [at - 3, at + 1].every((from) => {
      const [start, end] = [path.samples[from], path.samples[from + 1]];
      const onward = start && end ? velocity(start, end) : usual;
      return agree(onward, usual) && speedOf(onward) > speed / 2;
    });
    if (ratio > 1 && isWhole && goesOn) dropped.set(four[2]!, (ratio - 1) * (four[2]!.time - four[1]!.time));
  }
  return dropped;
}

function mendFrames(path: Path): Path {
  const [inserted, dropped] = [insertedFrames(path), droppedFrames(path)];
  const samples = [...path.samples];
  const mended: Sample[] = [];
  let removed = 0;
  for (let at = 0; at < samples.length; at++) {
    if (samples[at]!.flaw === "swapped" && samples[at + 1]?.flaw === "swapped") {
      const pair = exchanged(samples[at]!, samples[at + 1]!).map((sample) => ({
        ...sample,
        flaw: undefined,
      }));
      samples.splice(at, 2, ...pair);
    }
    const sample = samples[at]!;
    removed -= dropped.get(sample) ?? 0;
    if (inserted.has(sample)) removed += sample.time - samples[at - 1]!.time;
    else mended.push({ ...sample, time: sample.time - removed });
  }
  return pathOf(mended);
}

/** In frames. A bad frame just after the release cuts the first points off the flight, so those before it count too. */
const LEAD_IN = 8;

function frameWarningsOf(path: Path, track: Track, { mend }: TrackSettings): Repaired["frameWarnings"] {
  const order = new Map(path.samples.map(({ point }, at) => [point, at]));
  const having = (flaw: Sample["flaw"]): Sample[] => path.samples.filter((sample) => sample.flaw === flaw);
  const [swapped, repeated] = [having("swapped"), having("repeated")];
  const [inserted, dropped] = [[...insertedFrames(path)], [...droppedFrames(path).keys()]];
  return (from, to) => {
    const isFlown = ({ point }: Sample): boolean =>
      order.get(point)! >= order.get(from.point)! - LEAD_IN && order.get(point)! <= order.get(to.point)!;
    const report = (
      code: string,
      samples: Sample[],
      fault: string,
      ifMended: string,
      ifNot: string,
    ): TrackWarning[] => {
      if (!samples.some(isFlown)) return [];
      const message = `${fault} ${listPlaces(samples.filter(isFlown), track)}. ${mend ? ifMended : ifNot}`;
      const cure = { label: "Mend the frames", settings: { mend: true } };
      return [mend ? warning("note", code, message) : warning("doubt", code, message, [cure])];
    };
    const slipped = inserted.filter(isFlown).length;
    const late =
      slipped > 0 ? `, but ${countOf(slipped, "frame")} slipped in, so later times are too late` : "";
    return [
      ...report(
        "swapped-frames",
        swapped,
        "Frames look swapped at",
        "They are put back in order.",
        "They are left out.",
      ),
      ...report(
        "repeated-frames",
        repeated,
        "The frame before is repeated at",
        "Repeats are taken out.",
        `Repeats are left out${late}.`,
      ),
      ...report(
        "dropped-frames",
        dropped,
        "The video seems to have lost a frame before",
        "Later times are put on.",
        "Later times are then too early.",
      ),
    ];
  };
}
