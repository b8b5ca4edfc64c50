import { leanAfter } from "../../../calibration/attitude.ts";
import { DEGREES, MILLIMETRES } from "../../../calibration/display.ts";
import { fly } from "../../../engine/laws/flight.ts";
import { launchOf } from "../../../engine/laws/launch.ts";
import { leanOf } from "../../../engine/pose.ts";
import { outerRadiusAt, potOf } from "../../../engine/pot.ts";
import { distance, labelOf } from "../../../engine/rules/table.ts";
import type { PlacedWink, Stroke } from "../../../engine/scene.ts";
import { winkOf } from "../../../engine/wink.ts";
import { describeAttitude } from "../../../reports/figures/attitude/words.ts";
import { flightTrack, type Track } from "../film.ts";
import { radiusIn, raisedBy, unpottedIn, type Position } from "../position.ts";
import { winkAt } from "./targets.ts";

/** The free flight of a stroke as it is meant, as far as the first thing that it meets. */
export interface Preview {
  readonly wink: PlacedWink;
  readonly track: Track;
  /** Where its centre comes down, as in a sheet. */
  readonly landing: PlacedWink;
  /** A little sooner, when its rim is as low as its face would be on landing flat. */
  readonly touchTime: number;
  /** Such as "Comes down in the pot, 100 mm away, flat (6° from level)." */
  readonly description: string;
}

interface Meeting {
  readonly time: number;
  readonly place: string;
  /** On the mat or on a wink. */
  readonly isLanding?: true;
}

export function previewOf(position: Position, wink: PlacedWink, stroke: Stroke): Preview {
  const { constants } = position;
  const solid = winkOf(constants, wink.size);
  // Dig takes its share of the energy, which goes as the square of the force.
  const force = stroke.force * Math.sqrt(1 - stroke.dig);
  const launch = { ...launchOf(constants, solid, { ...stroke, force }), aim: stroke.aim };
  const downTo = (height: number): Track | null => {
    const flight = fly(constants, solid, launch, height - raisedBy(position, wink));
    return flight && flightTrack(constants, wink, launch, flight.flightTime);
  };
  const { time, place, isLanding } = firstMeeting(position, wink, downTo);
  const track = flightTrack(constants, wink, launch, time);
  const landing = track.at(time);
  const rotation = launch.spin * time;
  const attitude = `${describeAttitude(rotation)} (${Math.round(leanAfter(rotation) / DEGREES.size)}° from level)`;
  const range = inMillimetres(distance(wink.position, landing.position));
  const floor = landing.position.z;
  const isClear = (sample: PlacedWink): boolean =>
    sample.position.z - solid.radius * Math.sin(leanOf(sample)) >= floor;
  const touchTime = isLanding ? (track.samples.findLast(isClear)?.time ?? 0) : time;
  return { wink, track, landing, touchTime, description: `${place}, ${range} away, ${attitude}.` };
}

export function inMillimetres(length: number): string {
  return `${Math.round(length / MILLIMETRES.size)} mm`;
}

function firstMeeting(
  position: Position,
  wink: PlacedWink,
  downTo: (height: number) => Track | null,
): Meeting {
  const { constants, scene } = position;
  const toMat = downTo(0)!;
  const atPot = scene.pot ? meetingWithPot(position, wink, toMat, downTo(constants.potHeight)) : null;
  if (atPot) return atPot;
  const end = toMat.at(Infinity).position;
  if (Math.abs(end.x) > constants.matLength / 2 || Math.abs(end.y) > constants.matWidth / 2) {
    return { time: toMat.duration, place: "Flies off the mat" };
  }
  const others = unpottedIn(position).filter(({ id }) => id !== wink.id);
  const struck = winkAt(position, end, radiusIn(position, wink), others);
  if (struck === undefined) return { time: toMat.duration, place: "Lands on the mat", isLanding: true };
  const onTop = downTo(raisedBy(position, struck) + constants.winkThickness) ?? toMat;
  return { time: onTop.duration, place: `Lands on ${labelOf(struck.id)}`, isLanding: true };
}

/** A tumbling wink reaches about this share of its radius towards whatever it passes. */
const USUAL_REACH = 0.5;

function meetingWithPot(
  position: Position,
  wink: PlacedWink,
  toMat: Track,
  toRim: Track | null,
): Meeting | null {
  const pot = potOf(position.constants);
  const reach = USUAL_REACH * radiusIn(position, wink);
  const strike = toMat.samples
    .slice(1)
    .find(
      ({ position: point }) => point.z < pot.height && distance(point) < outerRadiusAt(pot, point.z) + reach,
    );
  if (toRim && (strike === undefined || strike.time >= toRim.duration)) {
    const offCentre = distance(toRim.at(Infinity).position);
    if (offCentre < pot.topRadius - reach) return { time: toRim.duration, place: "Comes down in the pot" };
    if (offCentre < pot.topRadius + reach) return { time: toRim.duration, place: "Hits the pot’s rim" };
  }
  return strike ? { time: strike.time, place: "Hits the pot’s side" } : null;
}
