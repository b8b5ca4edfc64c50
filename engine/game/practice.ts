/** Shots outside a game: winks lie wherever they are put, and no rule moves them. */
import type { Constants } from "../constants.ts";
import { strayStroke, type Hand } from "../hand.ts";
import { dropWink } from "../place.ts";
import { playShot } from "../play.ts";
import { FLAT } from "../pose.ts";
import { outerRadiusAt, potOf } from "../pot.ts";
import { seededRandom } from "../random.ts";
import { effectOf } from "../rules/effect.ts";
import { polar } from "../rules/placing.ts";
import { nameShot, type ShotName } from "../rules/shot-names.ts";
import { distance, tableOf, WINKS_A_COLOUR, type Piece, type Table } from "../rules/table.ts";
import { TOURNAMENT_CUSTOMS } from "../rules/tournament/mat.ts";
import { SEATS, sideOf } from "../rules/tournament/state.ts";
import type { PlacedWink, Scene, ShotOutcome, Stroke } from "../scene.ts";
import type { Point } from "../shadow.ts";
import { isPotted, squopsOf } from "../squops.ts";
import { DEGREE } from "../units.ts";
import { winkOf } from "../wink.ts";
import { intentOf } from "./intent.ts";

/** The height, in winks, at which one put beside the pot must clear its flaring wall. */
const PILE_HEIGHT = 4;

/**
 * Puts a wink down as a hand does: on top of whatever is there. Beside the pot it is slid in under the rim, as far as
 * the wall allows, where one that was let fall would strike the rim and roll away.
 */
export function putDown(
  constants: Constants,
  scene: Scene,
  wink: Pick<PlacedWink, "id" | "size"> & Point,
): Scene {
  const pot = potOf(constants);
  const { radius } = winkOf(constants, wink.size);
  const isUnderRim = distance(wink) > pot.topRadius - pot.wall && distance(wink) < pot.topRadius + radius;
  if (!scene.pot || !isUnderRim) return dropWink(constants, scene, wink);
  const nearest = outerRadiusAt(pot, PILE_HEIGHT * constants.winkThickness) + radius;
  const place = distance(wink) < nearest ? polar(nearest, Math.atan2(wink.y, wink.x)) : wink;
  return { ...dropWink(constants, { ...scene, pot: false }, { ...wink, ...place }), pot: true };
}

/** What the tournament game's log would call this shot. */
export function namePracticeShot(
  constants: Constants,
  scene: Scene,
  { wink: played, meant }: { readonly wink: number; readonly meant: Stroke },
  outcome: ShotOutcome,
): ShotName[] {
  const effect = effectOf(scene, outcome);
  const crossed = effect.offMat.map(({ id, x, y }) => ({
    ...scene.winks.find((wink) => wink.id === id)!,
    position: { x, y, z: 0 },
  }));
  const before = tableFor(constants, scene);
  const after = tableFor(constants, outcome.scene, crossed);
  const isIn = ({ winks }: Table, id: number): boolean => winks[id]!.status === "potted";
  const potted = after.winks.filter(({ id }) => isIn(after, id) && !isIn(before, id));
  const bouncedOut = effect.enteredPot.filter((id) => !isIn(after, id));
  const intent = intentOf(constants, before, played, meant);
  const names = nameShot(
    { played, effect, before, after, potted, bouncedOut },
    { isFriendly: (seat) => sideOf(seat) === sideOf(before.winks[played]!.seat), baselines: true },
    intent === "pot" && !scene.pot ? [] : intent,
  );
  if (scene.pot || !names.includes("nurdle")) return names;
  return names.length > 1 ? names.filter((name) => name !== "nurdle") : ["approach"];
}

/** The rules find a wink by its index, so those that are not on the mat stand in as long since potted. */
function tableFor(constants: Constants, scene: Scene, offMat: readonly PlacedWink[] = []): Table {
  const bare = tableOf(constants, []);
  const present = [...scene.winks, ...offMat];
  const length = 1 + Math.max(...present.map(({ id }) => id));
  const winks = Array.from({ length }, (_, id): Piece => {
    const seat = Math.floor(id / WINKS_A_COLOUR);
    const wink = present.find((each) => each.id === id);
    if (wink === undefined)
      return { id, seat, status: "potted", size: "small", position: { x: 0, y: 0, z: 0 }, orientation: FLAT };
    const piece: Piece = { ...wink, seat, status: "live" };
    if (scene.pot && isPotted(constants, wink)) return { ...piece, status: "potted" };
    const isOnBaseline = seat < SEATS.length && !TOURNAMENT_CUSTOMS.hasLeftStart(bare, piece);
    return isOnBaseline ? { ...piece, status: "unplayed" } : piece;
  });
  return { ...bare, winks, squops: squopsOf(constants, scene) };
}

interface Setting {
  readonly constants: Constants;
  readonly scene: Scene;
  readonly wink: number;
}

export interface Rehearsal extends Setting {
  readonly stroke: Stroke;
  readonly hand: Hand | null;
  readonly count: number;
}

export interface Ending {
  readonly winks: readonly PlacedWink[];
  readonly names: readonly ShotName[];
}

/** How each trial of a stroke ends. No trial has the slip of the hand that the real shot will have. */
export function rehearse({ constants, scene, wink, stroke, hand, count }: Rehearsal): Ending[] {
  return Array.from({ length: count }, (_, trial) => {
    const strayed = strayStroke(constants, stroke, hand, seededRandom("rehearsal", trial));
    const outcome = playShot(constants, scene, wink, strayed);
    const names = namePracticeShot(constants, scene, { wink, meant: stroke }, outcome);
    return { winks: outcome.scene.winks, names };
  });
}

/** Slips small enough to tell a sound stroke from a fluke, whatever the player's own hand. */
const STEADY_HAND: Hand = { force: 0.02, angle: DEGREE, aim: DEGREE };
const SLIPS = 5;
/** The search settles for the best of this many strokes that make the shot. */
const MOST_COMPARED = 8;

/**
 * A candidate whose stroke earns the name when it is played exactly: the first that also survives every slip tried,
 * or else the one that survives most. One that earns a second name too is a last resort, since it teaches less.
 */
export function findStroke<Candidate extends { readonly stroke: Stroke }>(
  setting: Setting,
  name: ShotName,
  candidates: readonly Candidate[],
): Candidate | undefined {
  const made: { candidate: Candidate; survived: number }[] = [];
  let lastResort: Candidate | undefined;
  for (const candidate of candidates) {
    const successes = (hand: Hand | null, count: number): Ending[] =>
      rehearse({ ...setting, stroke: candidate.stroke, hand, count }).filter(({ names }) =>
        names.includes(name),
      );
    const [exact] = successes(null, 1);
    if (exact) lastResort ??= candidate;
    if (exact?.names.length !== 1) continue;
    const survived = successes(STEADY_HAND, SLIPS).length;
    made.push({ candidate, survived });
    if (survived === SLIPS || made.length === MOST_COMPARED) break;
  }
  return made.sort((a, b) => b.survived - a.survived)[0]?.candidate ?? lastResort;
}
