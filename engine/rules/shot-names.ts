import type { Constants } from "../constants.ts";
import { potOf } from "../pot.ts";
import { pilesOf } from "../squops.ts";
import { winkOf, type WinkSize } from "../wink.ts";
import { listOf } from "../words.ts";
import { newlyCovered, type Landing } from "./landing.ts";
import { distance, isInPile, isSquopped, pieceOf, winksAbove, winksBelow, type Table } from "./table.ts";

/** What each name means, most remarkable first. A shot can earn several. */
export const SHOT_NAMES = {
  Carnovsky: "A wink is potted from the baseline.",
  lunch: "An opponent's squopped wink is potted.",
  pot: "A wink goes into the pot.",
  "John Lennon memorial shot": "One stroke both boondocks and squops.",
  boondock: "A squopped wink is sent far away, and the top wink stays near.",
  gromp: "A pile hops onto another wink.",
  Bristol: "A pile travels as one, with the top wink trailing.",
  "pile flip": "The lower wink ends on top of the one played.",
  "Good shot": "A flat wink is driven through a nearby pile, and breaks it.",
  bomb: "A pile is hit from a distance.",
  "knock-off": "A covering wink is struck off the wink it covered.",
  doubleton: "The wink covers two more at once.",
  squop: "The wink covers another.",
  piddle: "A friendly wink is eased out of the pile.",
  "chip-out": "An opponent's lower wink is nudged out of the pile.",
  sub: "The wink slides under another.",
  scrunge: "A wink goes into the pot and bounces out.",
  "missed pot": "The wink is played at the pot, and does not go in.",
  "missed squop": "The wink is played at an opponent's, and does not cover it.",
  nurdle: "The wink stops too near the pot for an ordinary pot shot.",
  "bring-in": "The wink is brought into play from its baseline.",
  approach: "The wink is moved for position.",
} as const;

export type ShotName = keyof typeof SHOT_NAMES;

// Players name shots by eye. These lengths, in metres, are reconstructed.
/** A boondocked wink goes at least this far, and a bomb comes from at least this far. */
const FAR = 0.15;
/** A Good shot is played from no further than this. */
const CLOSE = 0.06;
/** A pile that goes this far has travelled. */
const TRAVELLED = 0.01;
/** A wink that goes less than this has only been jogged. */
const NUDGED = 2e-3;
/** A wink whose edge is this near to being under the rim cannot clear it at an ordinary angle. */
const NURDLE_MARGIN = 5e-3;

type Earned = Partial<Record<ShotName, boolean>>;

export interface Viewpoint {
  readonly isFriendly: (seat: number) => boolean;
  /** Whether unplayed winks start behind a baseline, and not on a line near the pot. */
  readonly baselines: boolean;
}

/** What a stroke was a try for: the pot, or winks of these seats. */
export type Intent = "pot" | readonly number[];

export function nameShot(landing: Landing, viewpoint: Viewpoint, intent: Intent = []): ShotName[] {
  const { before, after, played } = landing;
  const earned: Earned = {
    ...potNames(landing, viewpoint),
    ...coverNames(landing),
    ...pileNames(landing, viewpoint),
    ...strikeNames(landing),
    "bring-in":
      viewpoint.baselines &&
      pieceOf(before, played).status === "unplayed" &&
      pieceOf(after, played).status === "live" &&
      !leftMat(landing, played),
  };
  if (earned.boondock && (earned.squop || earned.doubleton)) {
    Object.assign(earned, { "John Lennon memorial shot": true, boondock: false, squop: false });
  }
  if (earned.gromp) earned.squop = false;
  const wentIn = landing.potted.length > 0 || earned.scrunge;
  earned["missed pot"] = intent === "pot" && !wentIn && !earned["bring-in"] && !leftMat(landing, played);
  const names = (Object.keys(SHOT_NAMES) as ShotName[]).filter((name) => earned[name]);
  if (names.length > 0 || leftMat(landing, played)) return names;
  const wasAtOpponent = intent !== "pot" && intent.some((seat) => !viewpoint.isFriendly(seat));
  // In the game that has no baselines, no one may try for a squop.
  return [viewpoint.baselines && wasAtOpponent ? "missed squop" : "approach"];
}

/** Such as "scrunge and nurdle". A shot has no name only when its wink is lost. */
export function namesInWords(names: readonly ShotName[]): string {
  return names.length > 0 ? listOf(names) : "off the mat";
}

/** From the middle of the pot to the centre of a wink that is only just nurdled. */
export function nurdleDistance(constants: Constants, size: WinkSize): number {
  return potOf(constants).topRadius + winkOf(constants, size).radius + NURDLE_MARGIN;
}

export function isNurdled(table: Table, id: number): boolean {
  const { status, position, size } = pieceOf(table, id);
  return status !== "potted" && distance(position) < nurdleDistance(table.equipment, size);
}

function potNames(landing: Landing, { isFriendly, baselines }: Viewpoint): Earned {
  const { before, after, played, potted } = landing;
  const nameOf = ({ id, seat }: { id: number; seat: number }): ShotName => {
    if (baselines && id === played && pieceOf(before, id).status === "unplayed") return "Carnovsky";
    return !isFriendly(seat) && isSquopped(before, id) ? "lunch" : "pot";
  };
  return {
    ...Object.fromEntries(potted.map((piece) => [nameOf(piece), true])),
    scrunge: landing.bouncedOut.length > 0,
    nurdle: isNurdled(after, played) && !isNurdled(before, played) && !isInPile(after, played),
  };
}

function coverNames(landing: Landing): Earned {
  const { before, after, played } = landing;
  const covered = newlyCovered(landing, played).length;
  const wasBelow = (id: number): boolean => winksBelow(before, played).includes(id);
  return {
    squop: covered === 1,
    doubleton: covered > 1,
    sub: winksAbove(after, played).some((id) => !wasBelow(id)),
    "pile flip": winksAbove(after, played).some(wasBelow),
  };
}

/** Shots on the pile that the played wink was on. */
function pileNames(landing: Landing, { isFriendly }: Viewpoint): Earned {
  const { before, after, played } = landing;
  const pile = pileOf(before, played);
  const lower = pile.filter((id) => isSquopped(before, id) && pieceOf(after, id).status !== "potted");
  const topTravel = travelOf(landing, played);
  const carried = lower.filter(
    (id) => winksBelow(after, played).includes(id) && Math.min(topTravel, travelOf(landing, id)) >= TRAVELLED,
  );
  const gromp = carried.some((id) =>
    [id, played].some((hopper) => newlyCovered(landing, hopper).some((under) => !pile.includes(under))),
  );
  const easedOut = lower.filter((id) => {
    const travel = travelOf(landing, id);
    return topTravel < CLOSE && travel >= NUDGED && travel < FAR && !isInPile(after, id);
  });
  const isFriend = (id: number): boolean => isFriendly(pieceOf(before, id).seat);
  return {
    boondock: lower.some((id) => travelOf(landing, id) >= Math.max(FAR, 2 * topTravel)) && topTravel < FAR,
    gromp,
    Bristol: carried.some((id) => isTrailing(landing, id)),
    piddle: easedOut.some(isFriend),
    "chip-out": easedOut.some((id) => !isFriend(id)),
  };
}

/** Shots at some other pile. */
function strikeNames(landing: Landing): Earned {
  const { before, after, played, effect } = landing;
  const ownPile = pileOf(before, played);
  const struck = effect.hits
    .filter((pair) => pair.includes(played))
    .flat()
    .filter((id) => id !== played && isInPile(before, id) && !ownPile.includes(id));
  const range = (id: number): number =>
    distance(pieceOf(before, played).position, pieceOf(before, id).position);
  const broken = struck.filter((id) =>
    before.squops.some(
      ({ upper, lower }) => pileOf(before, id).includes(upper) && !winksBelow(after, upper).includes(lower),
    ),
  );
  const good =
    ownPile.length === 0 && broken.some((id) => range(id) <= CLOSE && travelOf(landing, played) >= range(id));
  const bomb = struck.some((id) => range(id) >= FAR);
  return { "Good shot": good, bomb, "knock-off": broken.length > 0 && !good };
}

function pileOf(table: Table, id: number): number[] {
  return pilesOf(table.squops).find((pile) => pile.includes(id)) ?? [];
}

function leftMat({ effect }: Landing, id: number): boolean {
  return effect.offMat.some((crossing) => crossing.id === id);
}

function travelOf({ before, after }: Landing, id: number): number {
  return distance(pieceOf(before, id).position, pieceOf(after, id).position);
}

/** Whether the played wink ends behind `carried`, along the way that `carried` went. */
function isTrailing({ before, after, played }: Landing, carried: number): boolean {
  const [from, to] = [pieceOf(before, carried).position, pieceOf(after, carried).position];
  const top = pieceOf(after, played).position;
  return (top.x - to.x) * (to.x - from.x) + (top.y - to.y) * (to.y - from.y) < 0;
}
