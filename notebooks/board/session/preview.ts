import { fly } from "../../../engine/laws/flight.ts";
import { afterDig } from "../../../engine/laws/launch.ts";
import { aimedLaunch } from "../../../engine/play.ts";
import { outerRadiusAt, potOf } from "../../../engine/pot.ts";
import { distance, labelOf } from "../../../engine/rules/table.ts";
import type { PlacedWink, Stroke } from "../../../engine/scene.ts";
import { leanAfter, orientationAfter, touchdownOf, type Touchdown } from "../../../engine/touchdown.ts";
import { MILLIMETRE } from "../../../engine/units.ts";
import { winkOf } from "../../../engine/wink.ts";
import { degrees, describeAttitude } from "../../../reports/figures/attitude/descriptions.ts";
import { flightTrack, type Track } from "../playback.ts";
import { radiusIn, raisedBy, unpottedIn, type Position } from "../position.ts";
import { winkAt } from "./targets.ts";

/** The free flight of a stroke as it is meant, as far as the first thing that it meets. */
export interface Preview {
  readonly wink: PlacedWink;
  readonly track: Track;
  /** The wink as it first touches the mat or another wink, or as it reaches the pot. */
  readonly landing: PlacedWink;
  /** Such as "Comes down in the pot, 100 mm away, flat (6° from level)." */
  readonly description: string;
}

interface Meeting {
  readonly time: number;
  readonly place: string;
  /** Given at a first touch, where a rim that scraped has turned less than its spin says. */
  readonly rotation?: number;
}

export function previewOf(position: Position, wink: PlacedWink, stroke: Stroke): Preview {
  const { constants } = position;
  const solid = winkOf(constants, wink.size);
  const launch = afterDig(aimedLaunch(constants, solid, stroke), stroke.dig);
  const isDug = (id: number): boolean =>
    stroke.dig > 0 && position.squops.some(({ upper, lower }) => upper === wink.id && lower === id);
  const inTheWay = unpottedIn(position).filter(({ id }) => id !== wink.id && !isDug(id));
  const raised = raisedBy(position, wink);
  const downTo = (height: number): Track | null => {
    const flight = fly(constants, solid, launch, height - raised);
    return flight && flightTrack(constants, wink, launch, flight.flightTime);
  };
  const touchAt = (height: number): Touchdown => touchdownOf(constants, solid, launch, height - raised);
  const {
    time,
    place,
    rotation = launch.spin * time,
  } = firstMeeting(position, wink, inTheWay, downTo, touchAt);
  const flight = flightTrack(constants, wink, launch, time);
  const landing = { ...flight.at(time), orientation: orientationAfter(rotation, launch) };
  const track = {
    ...flight,
    at: (moment: number): PlacedWink => (moment < time ? flight.at(moment) : landing),
  };
  const lean = leanAfter(rotation, launch);
  const attitude = `${describeAttitude(rotation, lean)} (${degrees(lean)} from level)`;
  const range = inMillimetres(distance(wink.position, landing.position));
  return { wink, track, landing, description: `${place}, ${range} away, ${attitude}.` };
}

export function inMillimetres(length: number): string {
  return `${Math.round(length / MILLIMETRE)} mm`;
}

function firstMeeting(
  position: Position,
  wink: PlacedWink,
  others: PlacedWink[],
  downTo: (height: number) => Track | null,
  touchAt: (height: number) => Touchdown,
): Meeting {
  const { constants, scene } = position;
  const toMat = downTo(0)!;
  const onMat = touchAt(0);
  const atPot = scene.pot ? meetingWithPot(position, wink, toMat, downTo(constants.potHeight)) : null;
  if (atPot && atPot.time <= onMat.time) return atPot;
  const end = toMat.at(onMat.time).position;
  if (Math.abs(end.x) > constants.matLength / 2 || Math.abs(end.y) > constants.matWidth / 2) {
    return { time: toMat.duration, place: "Flies off the mat" };
  }
  const struck = winkAt(position, end, radiusIn(position, wink), others);
  if (struck === undefined) return { ...onMat, place: "Lands on the mat" };
  const top = raisedBy(position, struck) + constants.winkThickness;
  return { ...(downTo(top) ? touchAt(top) : onMat), place: `Lands on ${labelOf(struck.id)}` };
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
