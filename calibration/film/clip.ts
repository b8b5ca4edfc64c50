/** What a decoder gives, and what the measuring of a clip returns. */
import type { FlightModel } from "../../engine/constants.ts";
import type { WinkSize } from "../../engine/wink.ts";
import type { Guess, Position, TrackAnalysis, TrackWarning } from "../track/track.ts";

/** In pixels. */
export interface Box {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** One channel, in whatever layout the decoder has: sample (x, y) is `data[offset + y·stride + x·step]`. */
export interface Plane {
  readonly data: Uint8Array | Uint16Array;
  readonly offset: number;
  readonly stride: number;
  readonly step: number;
  /** In samples, which together span the picture's `box`. */
  readonly width: number;
  readonly height: number;
}

/** A frame as it is stored, before any rotation. It is read before the next is asked for, so its buffers may be reused. */
export interface Picture {
  /** Counted from 0, in the order of showing. */
  readonly frame: number;
  /** Seconds, as the file has it. */
  readonly time: number;
  /** The part of the stored frame that the planes span. */
  readonly box: Box;
  /** Y, Cb and Cr; or red, green and blue. */
  readonly planes: readonly [Plane, Plane, Plane];
  readonly rgb?: boolean;
  /** In each sample. Unset, 8. */
  readonly bits?: number;
}

export interface FrameRequest {
  /** Frames `first` to `last`, inclusive. Spans are in order and do not overlap. The last may be Infinity. */
  readonly spans: readonly { readonly first: number; readonly last: number; readonly box: Box }[];
  /** Only the frames whose number is a multiple of this. */
  readonly every: number;
  /** 1, 2, 4 or 8. The reader wants one sample of each channel for this many pixels each way, and no more. */
  readonly shrink: number;
}

export interface Clip {
  readonly name: string;
  /** Of the frame as it is stored. */
  readonly width: number;
  readonly height: number;
  /** Degrees clockwise that make a stored frame upright. */
  readonly rotation: 0 | 90 | 180 | 270;
  /** Frames a second, as the file plays. */
  readonly frameRate: number;
  /** An estimate will do: it serves the progress and the limits. */
  readonly frameCount: number;
  /**
   * Exactly the frames asked for. A span's `box` and the `shrink` only allow a decoder to save work: it may give more
   * of the frame, and more finely. The reader may stop early, and the decoder must then release what it holds.
   */
  read(request: FrameRequest): AsyncIterable<Picture>;
}

export const CLIP_LIMITS = { pixels: 4096 * 2304, frames: 500_000, flights: 500 } as const;

export interface WatchOptions {
  /** Not a wink: a ball, say. The scale comes from gravity alone, and there is no spin. */
  readonly object?: boolean;
  /** Once it aborts, its reason is thrown. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: ClipProgress) => void;
}

export interface ClipProgress {
  readonly stage: "finding" | "measuring";
  /** Of the whole work, from 0 to 1. */
  readonly share: number;
  /** Flights so far. While finding, it counts only the high ones, and lags. */
  readonly found: number;
}

/** What the user says of one shot. */
export interface ShotSettings {
  /** Leaves it out of the camera's fit, and rejects it. */
  readonly dropped?: boolean;
  readonly tilt?: number;
  readonly wink?: WinkSize;
  /** Chooses among the spin's candidates. */
  readonly halfTurns?: number;
  /** The wink's centre in a frame, in place of the measured one. Null leaves the frame out. */
  readonly corrections?: readonly { readonly frame: number; readonly centre: Position | null }[];
}

export interface ClipSettings {
  /** The rate at which it was filmed. Unset, the wink's size tells; an object's is the file's. */
  readonly fps?: number;
  /** Unset, each shot's is told from gravity. */
  readonly wink?: WinkSize;
  /** One for all, or one for each shot in time order. Drops and slides are not counted. */
  readonly tilt?: number | readonly number[];
  /** "vacuum" fits the flights without drag. Unset, drag is allowed for, whatever the profile plays by. */
  readonly model?: FlightModel;
  /** By each shot's `id`. */
  readonly shots?: Readonly<Record<number, ShotSettings>>;
}

/** Pixels are those of the upright picture from its top left corner, so the first pixel's middle is at (0.5, 0.5). */
export interface PathPoint extends Position {
  readonly frame: number;
}

/** The fitted wink's outline in one frame: an ellipse about its centre. */
export interface Outline extends PathPoint {
  readonly halfLength: number;
  readonly halfWidth: number;
  /** Radians clockwise from the picture's x axis to the length, as a canvas's `ellipse` takes it. */
  readonly angle: number;
}

export interface ClipShot extends TrackAnalysis {
  /** The frame in which it was first noticed. No setting changes it. */
  readonly id: number;
  readonly kind: "shot" | "drop" | "slide";
  /** The measured centre, in each frame that the fit used. */
  readonly path: readonly PathPoint[];
  /** For every frame from the release to the last sighting. */
  readonly outlines: readonly Outline[];
  /** Holds all the outlines, with a margin: the crop for a strobe picture. */
  readonly box: Box;
}

export interface ClipAnalysis {
  readonly file: string;
  /** Of the upright picture. */
  readonly width: number;
  readonly height: number;
  readonly frames: number;
  /** Frames a second as the file plays, and as it was filmed. */
  readonly fileRate: number;
  readonly fps: number;
  /** In time order, with the dropped and the rejected. */
  readonly shots: readonly ClipShot[];
  /** Of the whole clip. Where there is no shot, a fault gives the cause and the cure. */
  readonly warnings: readonly TrackWarning[];
  readonly guesses: readonly Guess[];
}
