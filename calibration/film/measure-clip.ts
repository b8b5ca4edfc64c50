/** From what a clip showed to its measured shots: the true frame rate, each wink's size, and one fit of them all. */
import { FITTED_SPECS, GRAVITY, type Constants } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { WINK_SIZES, winkOf, type WinkSize } from "../../engine/wink.ts";
import { countOf } from "../../engine/words.ts";
import { lowerMedian } from "../inference/vectors.ts";
import { sha256Of } from "../text/hash.ts";
import { tiltOf } from "../track/analyse.ts";
import { verdictOf, type Guess, type TrackWarning } from "../track/track.ts";
import { sharedValue } from "./camera.ts";
import type { ClipAnalysis, ClipSettings, ClipShot, ShotSettings } from "./clip.ts";
import { lengthOf } from "./curve.ts";
import * as findings from "./findings.ts";
import {
  FEWEST_SIGHTINGS,
  fitAlone,
  fitTogether,
  usualNoise,
  type Fitted,
  type Solved,
} from "./fit-scene.ts";
import type { Sighting, Passage } from "./passage.ts";
import { drawingOf, measuresOf, NOTHING_MEASURED } from "./shot.ts";
import { curveOf, halfLengthOf, OWN, SLIDE, type Subject } from "./trajectory.ts";
import type { Footage } from "./watch.ts";

export { watchClip, type Footage } from "./watch.ts";

/** The rates that phones film at. Those that play at 25 or 50 may also have filmed at the second list's. */
const [PHONE_RATES, PAL_RATES] = [
  [60, 120, 240, 480, 960],
  [50, 100, 200],
];
/** In the log of a rate. It holds both sizes of wink and a camera that looks well down, and no other phone rate. */
const RATE_TOLERANCE = 0.28;
/** In the log of a diameter: a quarter of the way from one size to the other. */
const SIZE_TOLERANCE = 0.08;

const MOST_VIEWPOINTS = 50;

/** A tumbling disc's drag coefficient lies between a face's and an edge's. An object's is in the same units, and small. */
const DRAG = {
  flight: [0.7, 0.2, 0.12],
  drop: [1.1, 0, 0.25],
  slide: [0, 0, 0],
  object: [0.03, 0.1, 0],
  none: [0, 0, 0],
} as const;

interface Job {
  readonly footage: Footage;
  readonly settings: ClipSettings;
  readonly constants: Constants;
  readonly fps: number;
}

/** One passage on its way to being a shot. */
interface Entry {
  readonly passage: Footage["passages"][number];
  readonly own: ShotSettings;
  readonly sightings: readonly Sighting[];
  readonly warnings: TrackWarning[];
  size: WinkSize;
  fitted: Fitted | null;
}

/** It decodes nothing, so it can be called again after each change of the settings. */
export function fitFootage(footage: Footage, settings: ClipSettings, constants: Constants): ClipAnalysis {
  if ((footage.version as number) !== 1) {
    throw new InputError(
      `${footage.file} was measured by another version of winkbench. Drop the clip again.`,
    );
  }
  if (settings.fps !== undefined && !(settings.fps > 0 && settings.fps < Infinity)) {
    throw new InputError(`The frame rate must be a positive number, and not ${settings.fps}.`);
  }
  const { file, width, height, frames, fileRate } = footage;
  const { fps, rival } = rateOf(footage, settings, constants);
  const job = { footage, settings, constants, fps };
  const entries = footage.passages
    .map((passage) => entryOf(passage, job))
    .filter((entry) => isWorthShowing(entry, job));
  if (!footage.object) settleSizes(entries, job);
  const doubts = rival === null ? [] : [findings.uncertainRate(fps, rival)];
  const solved = solve(entries);
  const isSlowed = settings.fps === undefined && fps !== fileRate;
  const rate: Guess = {
    topic: "frame rate",
    value: `${Number(fps.toPrecision(5))} fps`,
    basis: settings.fps === undefined ? (isSlowed ? "assumed" : "file") : "given",
  };
  const shots = shotsOf(entries, solved, job).map((shot) => {
    const warnings = [...shot.warnings, ...doubts];
    return { ...shot, warnings, verdict: verdictOf(warnings), guesses: [rate, ...shot.guesses] };
  });
  const warnings =
    shots.length === 0
      ? [findings.nothingFound(footage)]
      : [
          ...(isSlowed ? [findings.slowMotion(fps, fileRate)] : []),
          ...(footage.unmeasured.length > 0 ? [findings.someUnmeasured(footage)] : []),
        ];
  return { file, width, height, frames, fileRate, fps, shots, warnings, guesses: [rate] };
}

/** A thing `diameter` across that spans L pixels, and gains a pixels a frame in each frame, is filmed at √(g·L/(a·diameter)). */
function impliedRate(passage: Passage, diameter: number): number {
  return Math.sqrt(
    (2 * GRAVITY * halfLengthOf(passage)) / (lengthOf(curveOf(passage.sightings).acceleration) * diameter),
  );
}

function diametersOf({ wink }: ClipSettings, constants: Constants): number[] {
  return (wink ? [wink] : WINK_SIZES).map((size) => 2 * winkOf(constants, size).radius);
}

/** The log of the passage's own rate over `fps`, for the size of wink that makes it least. */
function rateMiss(passage: Passage, fps: number, diameters: readonly number[]): number {
  return Math.min(...diameters.map((diameter) => Math.abs(Math.log(impliedRate(passage, diameter) / fps))));
}

/**
 * The rate that most sightings agree with. Shots in the full-speed ends of a clip have few frames, so the steady part
 * wins. `rival` is a rate that would do as well with the other size of wink.
 */
function rateOf(
  footage: Footage,
  settings: ClipSettings,
  constants: Constants,
): { fps: number; rival: number | null } {
  const { fileRate, passages, object } = footage;
  if (settings.fps !== undefined || object) return { fps: settings.fps ?? fileRate, rival: null };
  const isPal = Math.abs(fileRate / 25 - Math.round(fileRate / 25)) < 0.01;
  const faster = [...PHONE_RATES, ...(isPal ? PAL_RATES : [])].filter((rate) => rate > 1.3 * fileRate);
  // Slow motion that plays at 29.97 was filmed at 239.76.
  const exact = (rate: number): number => {
    const multiple = Math.round(rate / fileRate) * fileRate;
    return Math.abs(multiple / rate - 1) < 0.002 ? multiple : rate;
  };
  const falls = passages.filter(({ kind, id }) => kind !== "slide" && !settings.shots?.[id]?.dropped);
  const supportOf = (fps: number): number =>
    falls.reduce((sum, passage) => {
      const miss = rateMiss(passage, fps, diametersOf(settings, constants));
      return sum + passage.sightings.length * Math.max(0, 1 - (miss / RATE_TOLERANCE) ** 2);
    }, 0);
  const [best, next] = [fileRate, ...faster.map(exact)]
    .map((fps) => ({ fps, support: supportOf(fps) }))
    .sort((one, other) => other.support - one.support);
  const isClose =
    next &&
    !settings.wink &&
    next.support > 0.8 * best!.support &&
    Math.abs(Math.log(next.fps / best!.fps)) < RATE_TOLERANCE;
  return { fps: best!.fps, rival: isClose ? next.fps : null };
}

/** With the user's corrections, which are in the picture as it trembled. */
function correctedSightings(
  { sightings, rebound, frames }: Passage,
  { corrections = [] }: ShotSettings,
): Sighting[] {
  const byFrame = new Map([...sightings, ...rebound].map((seen) => [seen.frame, seen]));
  for (const { frame, centre } of corrections) {
    const [, tick, x = 0, y = 0] = frames.find(([number]) => number === frame) ?? [];
    if (!centre || tick === undefined) byFrame.delete(frame);
    else
      byFrame.set(frame, {
        frame,
        tick,
        x: centre.x - x,
        y: centre.y - y,
        halfLength: 0,
        halfWidth: 0,
        angle: 0,
        sd: 0.5,
      });
  }
  return [...byFrame.values()].sort((one, other) => one.frame - other.frame);
}

function entryOf(passage: Entry["passage"], job: Job): Entry {
  const { footage, settings, constants, fps } = job;
  const own = settings.shots?.[passage.id] ?? {};
  const sightings = correctedSightings(passage, own);
  const warnings = findings.pictureFaults(passage, footage);
  const entry: Entry = {
    passage,
    own,
    sightings,
    warnings,
    size: own.wink ?? settings.wink ?? "large",
    fitted: null,
  };
  const diameters = diametersOf({}, constants);
  if (!footage.object && passage.kind !== "slide" && rateMiss(passage, fps, diameters) > RATE_TOLERANCE) {
    const implied = impliedRate(passage, 2 * winkOf(constants, entry.size).radius);
    const isFastEnd = fps > 1.3 * footage.fileRate && implied < fps && implied > 0.7 * footage.fileRate;
    const hasSteadyPart = footage.passages.some(
      (other) => other.kind !== "slide" && rateMiss(other, fps, diameters) < RATE_TOLERANCE,
    );
    warnings.push(
      isFastEnd && hasSteadyPart ? findings.otherSpeed("fault", fps) : findings.wrongRate(fps, implied),
    );
  } else if (passage.kind === "drop" && passage.rebound.length < FEWEST_SIGHTINGS)
    warnings.push(findings.NO_REBOUND);
  else if (sightings.length < FEWEST_SIGHTINGS) warnings.push(findings.tooFewFrames(sightings.length, fps));
  if (verdictOf(warnings) === "rejected") return entry;
  entry.fitted = fitAlone(subjectOf(entry, job));
  if (!entry.fitted)
    warnings.push(
      sightings.length < 2 * FEWEST_SIGHTINGS
        ? findings.tooFewFrames(sightings.length, fps)
        : findings.notFree("fault"),
    );
  else if (entry.fitted.scatter > 5 * usualNoise(halfLengthOf(passage))[0] + (footage.object ? 1 : 0))
    warnings.push(findings.notFree("doubt"));
  return entry;
}

/** The diameter is left free, to be checked against gravity. A slide has no gravity, and takes its scale from it. */
function subjectOf({ passage, sightings, size }: Entry, { footage, settings, constants, fps }: Job): Subject {
  const drag = DRAG[settings.model === "vacuum" ? "none" : footage.object ? "object" : passage.kind];
  return {
    passage,
    sightings,
    fps,
    drag,
    frame: { width: footage.width, height: footage.height, rotation: footage.rotation, fps },
    viewpoint: passage.viewpoint,
    wink: winkOf(constants, size),
    isObject: footage.object,
    sizeSd: passage.kind === "slide" ? 0.01 : 0.5,
    noise: usualNoise(halfLengthOf(passage)),
  };
}

/** A fingertip or a wink that is pushed can pass for a passage until physics is asked. Those are not shown. */
function isWorthShowing({ passage, fitted, warnings }: Entry, { footage, settings }: Job): boolean {
  if (footage.object) return true;
  if (passage.kind === "slide") {
    const [least, most] = FITTED_SPECS.matFriction.bounds;
    if (!fitted || verdictOf(warnings) !== "ok") return false;
    const { own, scatter, subject } = fitted;
    const friction = own[SLIDE.friction]!;
    const duration = (subject.sightings.at(-1)!.tick - passage.sightings[0]!.tick) / subject.fps;
    const isSeenToStop = friction * GRAVITY * duration > 0.7 * own[OWN.speed]!;
    // The end of any push slows steadily enough for a few frames, so the slowing must be seen over two diameters.
    const isLong =
      duration * (own[OWN.speed]! - (friction * GRAVITY * duration) / 2) > 4 * subject.wink.radius;
    const isSteady = isLong && subject.sightings.length > Math.max(7, 0.7 * passage.sightings.length);
    return (
      isSeenToStop &&
      isSteady &&
      friction > least &&
      friction < most &&
      scatter < 2 * usualNoise(halfLengthOf(passage))[0]
    );
  }
  const heights = passage.sightings.map(({ y }) => y);
  const isHigh = Math.max(...heights) - Math.min(...heights) > 4 * halfLengthOf(passage);
  if (!warnings.some(({ code }) => code === "frame-rate")) return true;
  return passage.rest
    ? isHigh || settings.fps !== undefined
    : isHigh && footage.passages.every(({ rest }) => !rest);
}

function diameterOf({ subject, shared, own }: Fitted): number {
  return 2 * subject.wink.radius * Math.exp(sharedValue(shared, "size") + own[OWN.size]!);
}

function nearestSize(diameter: number, constants: Constants): WinkSize {
  return diameter ** 2 > constants.largeDiameter * constants.smallDiameter ? "large" : "small";
}

/** Tells each wink's size from gravity, checks it, and then lets the known diameter help the fit. */
function settleSizes(entries: readonly Entry[], job: Job): void {
  const { settings, constants, footage, fps } = job;
  const falls = entries.filter(({ passage, fitted }) => fitted && passage.kind !== "slide");
  // One camera tells the diameters better than each shot's own does.
  const together = inBatches(falls).flatMap((batch) => fitTogether(batch.map(withViewpoint)));
  const diameters = together.map(diameterOf);
  const usual = falls.length > 0 ? nearestSize(lowerMedian(diameters), constants) : null;
  falls.forEach((entry, index) => {
    const [fitted, diameter] = [entry.fitted!, diameters[index]!];
    const { sd } = together[index]!.estimate((own) => own[OWN.size]!, 0);
    // A short arc tells little of gravity, and so of the size: it is taken to be like the others.
    const nearest = sd < SIZE_TOLERANCE ? nearestSize(diameter, constants) : usual!;
    entry.size = entry.own.wink ?? settings.wink ?? nearest;
    const wink = winkOf(constants, entry.size);
    const miss = Math.log(diameter / (2 * wink.radius));
    const agrees = Math.abs(miss) < Math.max(SIZE_TOLERANCE, 3 * sd) + 0.7 / halfLengthOf(entry.passage);
    if (!agrees)
      entry.warnings.push(
        findings.wrongSize(diameter, 2 * wink.radius, entry.size, nearest === entry.size ? null : nearest),
      );
    // Where slow motion eases in or out, a large wink falls like a small one.
    const isAtEnd = index === 0 || index === falls.length - 1;
    if (
      fps > 1.3 * footage.fileRate &&
      isAtEnd &&
      nearest === "small" &&
      !entry.own.wink &&
      !settings.wink &&
      diameters.some((other) => nearestSize(other, constants) === "large")
    ) {
      entry.warnings.push({
        ...findings.otherSpeed("doubt", fps),
        cures: [{ label: "A small wink", settings: { wink: "small" } }],
      });
    }
    const subject = { ...fitted.subject, wink, sizeSd: agrees ? 0.015 : 0.5 };
    entry.fitted = { ...fitted, subject, own: fitted.own.with(OWN.size, miss) };
  });
  for (const entry of entries.filter(({ passage }) => passage.kind === "slide")) {
    const size = entry.own.wink ?? settings.wink ?? usual;
    const isRateKnown = usual !== null || settings.fps !== undefined || fps > 100;
    if (size === null || !isRateKnown) entry.warnings.push(findings.SLIDE_UNCHECKED);
    if (size === null || size === entry.size) continue;
    entry.size = size;
    entry.fitted = fitAlone(subjectOf(entry, job));
  }
}

/** Runs of entries, in order. Each nudge adds unknowns to one dense system, so a very restless clip is fitted in parts. */
function inBatches(entries: readonly Entry[]): Entry[][] {
  const batches: Entry[][] = [];
  for (const entry of entries) {
    const open = batches.at(-1);
    if (open && entry.passage.viewpoint - open[0]!.passage.viewpoint < MOST_VIEWPOINTS) open.push(entry);
    else batches.push([entry]);
  }
  return batches;
}

function withViewpoint({ fitted, passage }: Entry): Fitted {
  return { ...fitted!, subject: { ...fitted!.subject, viewpoint: passage.viewpoint } };
}

/** The sound entries share one camera. A doubtful or dropped one is fitted apart, so that it cannot spoil the rest. */
function solve(entries: readonly Entry[]): Map<Entry, { solved: Solved; batch: string }> {
  const fitted = entries.filter((entry) => entry.fitted);
  const sound = fitted.filter(({ own, warnings }) => !own.dropped && verdictOf(warnings) === "ok");
  const batches = [
    ...inBatches(sound),
    ...fitted.filter((entry) => !sound.includes(entry)).map((entry) => [entry]),
  ];
  return new Map(
    batches.flatMap((group) => {
      const batch = sha256Of(JSON.stringify(group.map(({ sightings }) => sightings))).slice(0, 8);
      return fitTogether(group.map(withViewpoint)).map(
        (solved, at) => [group[at]!, { solved, batch }] as const,
      );
    }),
  );
}

function shotsOf(
  entries: readonly Entry[],
  fits: ReturnType<typeof solve>,
  { footage, settings, constants, fps }: Job,
): ClipShot[] {
  const flights = entries.filter(({ passage }) => passage.kind === "flight");
  const tilts = typeof settings.tilt === "object" && settings.tilt.length > 1 ? settings.tilt : null;
  if (tilts && flights.length > 0 && tilts.length !== flights.length) {
    throw new InputError(
      `${footage.file} has ${countOf(flights.length, "shot")}, and ${countOf(tilts.length, "tilt")} were given. Give one for each shot, in time order, or one for all.`,
    );
  }
  return entries.map((entry, index) => {
    const { passage, own, size } = entry;
    const kind = passage.kind === "flight" ? "shot" : passage.kind;
    const number = entries.filter((other) => other.passage.kind === passage.kind).indexOf(entry);
    const { solved, batch } = fits.get(entry) ?? {};
    const measures = {
      ...NOTHING_MEASURED,
      warnings: [],
      ...(solved && measuresOf(solved, constants, own.halfTurns)),
    };
    const warnings = [...(own.dropped ? [findings.DROPPED] : []), ...entry.warnings, ...measures.warnings];
    if (solved && footage.object) {
      warnings.push(
        findings.objectScale((2 * halfLengthOf(passage)) / Math.exp(solved.own[OWN.scale]!), fps),
      );
    }
    const given = own.tilt ?? tilts?.[number] ?? [settings.tilt].flat()[0];
    const tilt = kind === "shot" && !footage.object ? tiltOf(measures, given, constants, size) : null;
    const sightings = solved?.subject.sightings ?? entry.sightings;
    const sizeGuess: Guess = {
      topic: "wink",
      value: size,
      basis: (own.wink ?? settings.wink) ? "given" : "file",
    };
    const has = (code: string): boolean => warnings.some((found) => found.code === code);
    return {
      ...measures,
      ...drawingOf(passage, sightings, footage, solved?.trajectory),
      id: passage.id,
      kind,
      file: footage.file,
      name: `${footage.object ? "flight" : kind} ${number + 1}`,
      ...(entries.length > 1 && { flight: index + 1 }),
      ...(batch && { batch }),
      points: sightings.length,
      verdict: verdictOf(warnings),
      warnings,
      guesses: footage.object ? [] : [sizeGuess, ...(tilt ? [tilt.guess] : [])],
      doubts: [
        ...(tilt?.guess.basis === "assumed" ? (["guessed-tilt"] as const) : []),
        ...(["wink-size", "unchecked-scale"] as const).filter(has),
      ],
      wink: size,
      ...(tilt && { tilt: tilt.value }),
      units: { length: "m", time: "s" },
    };
  });
}
