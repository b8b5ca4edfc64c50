import type { Constants } from "../../engine/constants.ts";
import { flightAtTime } from "../../engine/laws/flight.ts";
import type { AimedLaunch } from "../../engine/physics/release.ts";
import { polar } from "../../engine/rules/placing.ts";
import type { PlacedWink, Pose, Scene, ShotOutcome } from "../../engine/scene.ts";
import { orientationAfter } from "../../engine/touchdown.ts";
import { winkOf } from "../../engine/wink.ts";
import type { Position } from "./position.ts";

/** One wink's motion. */
export interface Track {
  readonly constants: Constants;
  readonly duration: number;
  at(time: number): PlacedWink;
  /** In order of time, from the start to the end. */
  readonly samples: readonly (PlacedWink & { readonly time: number })[];
}

/** A second shot, drawn in outline beside the engine's. */
export interface Ghost {
  readonly label: string;
  readonly tracks: readonly Track[];
  /** Where a measured shot came down, from its start, with the sd of that distance. */
  readonly measured?: { readonly range: number; readonly sd: number; readonly height: number };
}

/** A shot that has been played, ready to be watched. */
export interface Playback {
  readonly before: Position;
  readonly played: PlacedWink;
  readonly aim: number;
  readonly tracks: readonly Track[];
  readonly ghost: Ghost | null;
  readonly duration: number;
}

/** Seconds between samples: a few millimetres of flight. */
const SAMPLE_INTERVAL = 0.004;
const MOST_SAMPLES = 1000;

function trackOf(
  constants: Constants,
  wink: PlacedWink,
  duration: number,
  poseAt: (time: number) => Pose,
): Track {
  const at = (time: number): PlacedWink => ({ ...wink, ...poseAt(Math.min(time, duration)) });
  const steps = Math.min(MOST_SAMPLES, Math.max(1, Math.ceil(duration / SAMPLE_INTERVAL)));
  const times = Array.from({ length: steps + 1 }, (_, step) => (duration * step) / steps);
  return { constants, duration, at, samples: times.map((time) => ({ ...at(time), time })) };
}

/** Free flight from where a wink lies, with nothing in its way. */
export function flightTrack(
  constants: Constants,
  wink: PlacedWink,
  launch: AimedLaunch,
  duration: number,
): Track {
  return trackOf(constants, wink, duration, (time) => {
    const { distance, height, rotation } = flightAtTime(
      constants,
      winkOf(constants, wink.size),
      launch,
      time,
    );
    return {
      position: { ...polar(distance, launch.aim, wink.position), z: wink.position.z + height },
      orientation: orientationAfter(rotation, launch),
    };
  });
}

/** The winks that moved in a shot played with `record`. */
export function tracksOf(constants: Constants, before: Scene, { trajectory }: ShotOutcome): Track[] {
  if (trajectory === undefined) return [];
  return before.winks
    .filter(({ id }) => trajectory.moved.includes(id))
    .map((wink) => trackOf(constants, wink, trajectory.duration, (time) => trajectory.poseAt(wink.id, time)));
}

export function playbackOf(
  before: Position,
  shot: { readonly wink: number; readonly stroke: { readonly aim: number } },
  outcome: ShotOutcome,
  ghost: Ghost | null = null,
): Playback {
  const tracks = tracksOf(before.constants, before.scene, outcome);
  return {
    before,
    played: before.scene.winks.find(({ id }) => id === shot.wink)!,
    aim: shot.stroke.aim,
    tracks,
    ghost,
    duration: Math.max(outcome.duration, ...(ghost?.tracks ?? []).map(({ duration }) => duration)),
  };
}

export function allTracks(playback: Playback): Track[] {
  return [...playback.tracks, ...(playback.ghost?.tracks ?? [])];
}

export function winksAt({ before, tracks }: Playback, time: number): PlacedWink[] {
  const moving = new Map(tracks.map((track) => track.at(time)).map((wink) => [wink.id, wink]));
  return before.scene.winks.map((wink) => moving.get(wink.id) ?? wink);
}
