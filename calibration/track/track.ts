import type { WinkSize } from "../../engine/wink.ts";
import type { RowDoubt } from "../sheet/row.ts";
import { unitSize } from "../text/units.ts";

export interface Position {
  readonly x: number;
  readonly y: number;
}

/** As the file or the digitiser gives it. A missed frame is simply absent. */
export interface TrackPoint extends Position {
  /** Seconds or a frame number, as the track's `clock` says. */
  readonly tick: number;
  /** The wink's other rim end. The point itself is then one end, and not the centre. */
  readonly otherEnd?: Position;
  /** Radians from level, from a column declared to be the attitude. */
  readonly attitude?: number;
  readonly line?: number;
}

export const LENGTH_UNITS = ["m", "cm", "mm", "in", "ft", "px"] as const;
export type LengthUnit = (typeof LENGTH_UNITS)[number];

/** In metres. */
export const UNIT_SIZES: Readonly<Record<Exclude<LengthUnit, "px">, number>> = {
  m: 1,
  cm: unitSize("cm", "length")!,
  mm: unitSize("mm", "length")!,
  in: unitSize("in", "length")!,
  ft: unitSize("ft", "length")!,
};

export const ACCELERATION = { symbol: "m/s²", size: 1 };

export interface Track {
  readonly file: string;
  readonly name: string;
  readonly clock: "seconds" | "frames";
  /** Null where the source does not say. */
  readonly unit: LengthUnit | null;
  readonly yDown: boolean | null;
  readonly points: readonly TrackPoint[];
}

/** Corrections to the reading of a file. A column is a header, or a position counted from 1. */
export interface ReadSettings {
  readonly time?: string;
  readonly frame?: string;
  readonly x?: string;
  readonly y?: string;
  readonly attitude?: string;
  readonly attitudeUnit?: "deg" | "rad";
  /** Join the tracks in pairs, as the two ends of the rim. */
  readonly rim?: boolean;
}

export type SegmentKind = "rest" | "flight" | "bounce" | "slide" | "other";

/** `first` and `last` index an analysis's `samples`. Segments follow each other without gaps. */
export interface Segment {
  readonly kind: SegmentKind;
  readonly first: number;
  readonly last: number;
}

/** What the user says of a track. Each overrides what the file says. */
export interface TrackSettings {
  readonly fps?: number;
  readonly unit?: LengthUnit;
  /** The track's units in one metre: usually pixels. */
  readonly scale?: number;
  /** Take the scale or the frame rate from gravity, where nothing else gives it. Gravity then checks nothing. */
  readonly fromGravity?: "scale" | "fps";
  readonly yDown?: boolean;
  /** Two points of a plumb line, in the track's own coordinates. */
  readonly vertical?: { readonly top: Position; readonly bottom: Position };
  /** Only the ticks from `from` to `to` are used. */
  readonly from?: number;
  readonly to?: number;
  /** Put swapped frames back in order, and put the times right after a frame that was repeated or lost. */
  readonly mend?: boolean;
  /** In place of the automatic cuts. */
  readonly segments?: readonly Segment[];
  /** Whether the rim's ends look alike. Unset, the track is judged by itself. */
  readonly unmarked?: boolean;
  /** Counted from release to landing. It gives the spin, or chooses among its aliases. */
  readonly halfTurns?: number;
  /** Whether the first landing is flat, where the track has no attitude to tell. */
  readonly flat?: boolean;
  readonly wink?: WinkSize;
  readonly tilt?: number;
}

export interface Guess {
  readonly topic: "columns" | "unit" | "frame rate" | "y direction" | "wink" | "tilt";
  readonly value: string;
  readonly basis: "given" | "file" | "assumed" | "unknown";
}

export interface TrackWarning {
  readonly code: string;
  /** A note leaves the verdict alone, a doubt makes it suspect, and a fault rejects the track. */
  readonly severity: "note" | "doubt" | "fault";
  readonly message: string;
  /** Settings that would each cure it, likeliest first. They are never applied unasked. */
  readonly cures: readonly Cure[];
}

export interface Cure {
  /** Such as "240 fps". */
  readonly label: string;
  readonly settings: TrackSettings;
}

export interface Estimate {
  readonly value: number;
  /** The whole error, with what is shared. */
  readonly sd: number;
  /** How far the value moves, with its sign, for one sd of each independent error that its whole batch shares. */
  readonly shared?: Readonly<Record<string, number>>;
}

/** The centre with y up. In metres and seconds where those are known, and otherwise in the file's unit and in frames. */
export interface Sample extends Position {
  readonly time: number;
  /** The index of its point in the track. */
  readonly point: number;
  /** Radians anticlockwise from level. */
  readonly attitude?: number;
  /** Why no fit uses it. */
  readonly flaw?: "repeated" | "swapped" | "stray";
}

export interface Bounce {
  readonly time: number;
  readonly restitution: Estimate;
  /** Null where nothing tells. */
  readonly flat: boolean | null;
  /** The heights that the speeds before and after the impact stand for. Null without a scale. */
  readonly dropHeight: Estimate | null;
  readonly reboundHeight: Estimate | null;
}

/** A flat wink that friction brings to rest. */
export interface Slide {
  readonly time: number;
  /** At `time`. */
  readonly speed: Estimate;
  /** From there to rest. */
  readonly distance: Estimate;
  readonly friction: Estimate;
}

export interface SpinCandidate {
  /** In rad/s. Null without a frame rate. */
  readonly spin: number | null;
  /** From release to landing. Give it as the setting `halfTurns` to choose this candidate. */
  readonly halfTurns: number;
  /** Null where the attitude's sign is not known. */
  readonly sense: "forward" | "backward" | null;
}

/** In SI units. Each is null where the track cannot give it. */
export interface FlightMeasures {
  readonly gravity: Estimate | null;
  readonly speed: Estimate | null;
  readonly elevation: Estimate | null;
  /** Negative for backspin, where the sense is known. So is `rotation`. */
  readonly spin: Estimate | null;
  /** These four are of the free flight, until it is back at the height where it started. */
  readonly range: Estimate | null;
  readonly apex: Estimate | null;
  readonly flightTime: Estimate | null;
  readonly rotation: Estimate | null;
}

/** One flight with its bounces and its slide, or a track that has no flight. */
export interface TrackAnalysis extends FlightMeasures {
  readonly file: string;
  readonly name: string;
  readonly points: number;
  /** Counted from 1, where the track or the clip has several. */
  readonly flight?: number;
  /** The same for all the analyses whose estimates share errors. */
  readonly batch?: string;
  /** Where the tracks were fitted for it. It holds for the profile's mass and diameter. */
  readonly dragCoefficient?: Estimate;
  /** What its rows must carry. Each has a warning or a guess that explains it. */
  readonly doubts: readonly RowDoubt[];
  /** Where that could be seen. */
  readonly potted?: boolean;
  readonly verdict: "ok" | "suspect" | "rejected";
  readonly warnings: readonly TrackWarning[];
  readonly guesses: readonly Guess[];
  readonly wink: WinkSize;
  readonly tilt?: number;
  /** Of `samples`, `start`, `curves` and the bounces' times. */
  readonly units: { readonly length: "m" | "px"; readonly time: "s" | "frames" };
  readonly samples: readonly Sample[];
  readonly segments: readonly Segment[];
  /** Where speed and elevation apply: at the release if rest precedes the flight, and otherwise at its first point. */
  readonly start: (Position & { readonly time: number; readonly isRelease: boolean }) | null;
  /** The fitted flight and then each bounce, ready to draw. */
  readonly curves: readonly (readonly (Position & { readonly time: number })[])[];
  readonly bounces: readonly Bounce[];
  readonly slides: readonly Slide[];
  /** Every spin that the frames allow and a wink could have, the one reported first. */
  readonly spinCandidates: readonly SpinCandidate[];
}

export function warning(
  severity: TrackWarning["severity"],
  code: string,
  message: string,
  cures: readonly Cure[] = [],
): TrackWarning {
  return { code, severity, message, cures };
}

export function verdictOf(warnings: readonly TrackWarning[]): TrackAnalysis["verdict"] {
  const has = (severity: TrackWarning["severity"]): boolean =>
    warnings.some((found) => found.severity === severity);
  return has("fault") ? "rejected" : has("doubt") ? "suspect" : "ok";
}

/** Adds errors that a batch shares to an estimate's own. */
export function withShared({ value, sd }: Estimate, shared: Readonly<Record<string, number>>): Estimate {
  return { value, sd: Math.hypot(sd, ...Object.values(shared)), shared };
}
