import { isAtPot } from "../../../calibration/attitude.ts";
import type { FittedLaunch } from "../../../calibration/fit/result.ts";
import { constantsOf, type Profile } from "../../../calibration/profile/profile.ts";
import type { Row } from "../../../calibration/sheet/row.ts";
import type { Constants } from "../../../engine/constants.ts";
import { fly, type Flight } from "../../../engine/laws/flight.ts";
import { forceFor } from "../../../engine/laws/felt.ts";
import { playShot } from "../../../engine/play.ts";
import type { Stroke } from "../../../engine/scene.ts";
import { winkOf } from "../../../engine/wink.ts";
import { inMillimetres } from "../session/preview.ts";
import { profileWith } from "../in-play.ts";
import { flightTrack, tracksOf, type Ghost } from "../playback.ts";
import { winkIn, type Position } from "../position.ts";
import { drill, positionOf, type Layout } from "./layout.ts";
import { describeOutcome } from "./outcome.ts";

/** A row of the user's sheets, with the launch that the fit found for it and the constants that it flew by. */
export interface MeasuredShot {
  readonly row: Row;
  readonly launch: FittedLaunch;
  readonly constants: Constants;
}

export type Companion = { readonly profile: Profile } | { readonly shot: MeasuredShot };

export interface PlayedShot {
  readonly layout: Layout;
  readonly before: Position;
  readonly wink: number;
  readonly squidger: string | null;
  /** As the hand made it. */
  readonly stroke: Stroke;
}

/** The ghost to show beside a shot, and what became of it. */
export function ghostOf(companion: Companion, played: PlayedShot): Ghost & { readonly told: string } {
  return "profile" in companion
    ? underProfile(companion.profile, played)
    : asMeasured(companion.shot, played);
}

function underProfile(
  profile: Profile,
  { layout, wink, squidger, stroke }: PlayedShot,
): ReturnType<typeof ghostOf> {
  const size = layout.winks.find(({ id }) => id === wink)?.size;
  const before = positionOf(constantsOf(profileWith(profile, squidger, size)), layout);
  const outcome = playShot(before.constants, before.scene, wink, stroke, { record: true });
  return {
    label: profile.name,
    tracks: tracksOf(before.constants, before.scene, outcome),
    told: `Under “${profile.name}”: ${describeOutcome(before, wink, outcome)}.`,
  };
}

/** A row ends where the wink comes down, so its ghost does too. */
function asMeasured(shot: MeasuredShot, { before, wink, stroke }: PlayedShot): ReturnType<typeof ghostOf> {
  const { row, launch, constants } = shot;
  const start = { ...winkIn(before, wink)!, size: row.wink };
  const flight = flightOf(shot);
  const { range } = row.measured;
  return {
    label: row.id,
    tracks: [flightTrack(constants, start, { ...launch, aim: stroke.aim }, flight.flightTime)],
    measured: range && { range: range.value, sd: range.sd, height: row.landingHeight },
    told: `Row “${row.id}” (${row.provenance}) came down at ${range ? inMillimetres(range.value) : `a fitted ${inMillimetres(flight.range)}`}.`,
  };
}

/** A fitted launch may fall a rounding error short of its landing height: it then flies to the mat. */
function flightOf({ row, launch, constants }: MeasuredShot): Flight {
  const wink = winkOf(constants, row.wink);
  return fly(constants, wink, launch, row.landingHeight) ?? fly(constants, wink, launch)!;
}

/** How to play a measured shot on the active constants: with its own force, or else the one that gives its speed. */
export function reenactment(
  active: Constants,
  shot: MeasuredShot,
): { layout: Layout; stroke: Omit<Stroke, "aim"> } {
  const { row, launch, constants } = shot;
  const range = row.measured.range?.value ?? flightOf(shot).range;
  const tiltForOffset =
    (Math.abs(launch.offset) - constants.squopOffset) / (constants.potOffset - constants.squopOffset);
  return {
    layout: drill(
      active,
      isAtPot(active, row) ? "pot" : null,
      Math.min(range, active.matLength / 2),
      row.wink,
    ),
    stroke: {
      force: row.measured.force?.value ?? forceFor(active, winkOf(active, row.wink), launch.speed),
      tilt: row.tilt ?? Math.min(1, Math.max(0, tiltForOffset || 0)),
      angle: Math.min(Math.PI / 2, Math.max(0, launch.elevation)),
      dig: 0,
      backspin: launch.spin < 0,
    },
  };
}
