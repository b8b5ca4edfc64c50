import type { Constants } from "../constants.ts";
import { fly } from "../laws/flight.ts";
import { afterDig, launchOf } from "../laws/launch.ts";
import { potOf } from "../pot.ts";
import { polar } from "../rules/placing.ts";
import type { Intent } from "../rules/shot-names.ts";
import { distance, isPlayable, pieceOf, radiusOf, type Table } from "../rules/table.ts";
import type { Stroke } from "../scene.ts";
import type { Point } from "../shadow.ts";
import { winkOf } from "../wink.ts";

/** Metres. Reconstructed: from further off, a shot towards a wink is only a way of getting near it. */
const SQUOPPING_RANGE = 0.2;

/**
 * What a stroke, as it was set, was a try for, if anything. It is read from the free flight, as an onlooker would, so
 * it needs no word from the player, who may have set the stroke by its dials.
 */
export function intentOf(constants: Constants, table: Table, id: number, meant: Stroke): Intent | undefined {
  const { position: start, size } = pieceOf(table, id);
  const wink = winkOf(constants, size);
  const launch = afterDig(launchOf(constants, wink, meant), meant.dig);
  const range = fly(constants, wink, launch)?.range ?? 0;
  /** A wink runs on after it lands, so a flight of half the way is already a try. */
  const isTowards = (target: Point, radius: number, overshoot: number): boolean => {
    const away = distance(start, target);
    const isInLine = distance(polar(away, meant.aim, start), target) < radius;
    return isInLine && range > away / 2 && range < away + overshoot;
  };

  const pot = potOf(constants);
  const toRim = fly(constants, wink, launch, pot.height);
  if (toRim && distance(polar(toRim.range, meant.aim, start)) < pot.topRadius + wink.radius) return "pot";
  if (meant.tilt >= 0.5 && isTowards({ x: 0, y: 0 }, pot.topRadius, distance(start))) return "pot";
  const targets = table.winks.filter(
    (other) =>
      other.id !== id &&
      isPlayable(table, other) &&
      distance(start, other.position) < SQUOPPING_RANGE &&
      isTowards(other.position, radiusOf(table, other), radiusOf(table, other)),
  );
  return targets.length > 0 ? [...new Set(targets.map(({ seat }) => seat))] : undefined;
}
