import { checkAngle, checkFinite, checkStroke } from "../checks.ts";
import { EQUIPMENT_SPECS, type ConstantName, type Constants } from "../constants.ts";
import { fly } from "../laws/flight.ts";
import { strayStroke, type Hand } from "../hand.ts";
import { InputError, isInputError } from "../input-error.ts";
import { launchOf } from "../laws/launch.ts";
import { playShot } from "../play.ts";
import { potOf } from "../pot.ts";
import { seededRandom } from "../random.ts";
import { effectOf } from "../rules/effect.ts";
import { isOnSide } from "../rules/parlour/parlour.ts";
import type { ParlourState } from "../rules/parlour/state.ts";
import { polar } from "../rules/placing.ts";
import { distance, labelOf, pieceOf, radiusOf, winksBelow, type Piece } from "../rules/table.ts";
import { MOST_LEAN, type ShotOutcome, type Stroke } from "../scene.ts";
import { winkOf, type WinkSize } from "../wink.ts";
import { isTournament, makePlay, rewound, whyNotOffered, type Game, type Shot, type State } from "./game.ts";
import { intentOf } from "./intent.ts";
import { sceneOf } from "./view.ts";

/** The lengths among the constants. A wink that grew in mid-game would overlap its neighbours. */
export const SIZE_NAMES = (Object.keys(EQUIPMENT_SPECS) as (keyof typeof EQUIPMENT_SPECS)[]).filter(
  (name) => EQUIPMENT_SPECS[name].unit === "m",
) satisfies ConstantName[];

export interface ShotOptions {
  /** The active profile's constants, with the offsets of the squidger in hand. */
  readonly constants: Constants;
  /** That squidger's name, for the record. */
  readonly squidger?: string | null;
  /** Null plays the stroke exactly as it is meant. */
  readonly hand: Hand | null;
  /** How long the player took, for a real-time clock. */
  readonly seconds?: number;
  /** Whether the outcome should carry a trajectory. */
  readonly record?: boolean;
}

/** What the next shot is played by: the active constants, with the sizes that the game began with. */
export function constantsFor(game: Game, active: Constants): Constants {
  const wanted = { ...active, ...Object.fromEntries(SIZE_NAMES.map((name) => [name, game.equipment[name]])) };
  const last = game.moves.findLast((move) => move.kind === "shot")?.constants ?? game.equipment;
  // Sharing the object keeps a long game small.
  const keys = Object.keys({ ...last, ...wanted }) as (keyof Constants)[];
  return keys.every((key) => wanted[key] === last[key]) ? last : wanted;
}

/** Plays a stroke with the game's seeded hand. A stroke that `objectionTo` objects to throws an InputError. */
export function takeShot(
  game: Game,
  wink: number,
  stroke: Stroke,
  options: ShotOptions,
): { game: Game; outcome: ShotOutcome } {
  const constants = constantsFor(game, options.constants);
  const objection = objectionTo(game, constants, wink, stroke);
  if (objection !== null) throw new InputError(objection);
  const meant = shortened({ ...stroke, dig: canDig(game.state, wink) ? stroke.dig : 0 });
  const random = seededRandom(game.setup.seed, "hand", game.moves.length);
  const played = shortened(strayStroke(constants, meant, options.hand, random));
  const outcome = playShot(constants, sceneOf(game), wink, played, { record: options.record ?? false });
  const effect = effectOf(sceneOf(game), outcome);
  const { squidger } = options;
  const intent = intentOf(constants, game.state.table, wink, meant);
  const shot: Shot = {
    kind: "shot",
    wink,
    meant,
    stroke: played,
    constants,
    effect,
    ...(intent && { intent }),
    ...(squidger && { squidger }),
  };
  return { game: makePlay(game, shot, options.seconds ?? 0), outcome };
}

/** Whether there is a wink beneath that may be dug at. In the 1890 game, an opponent's may not be touched. */
export function canDig(state: State, wink: number): boolean {
  const below = winksBelow(state.table, wink).map((id) => pieceOf(state.table, id));
  return (
    below.length > 0 &&
    (isTournament(state) || below.every(({ seat, status }) => isOnSide(state, seat) && status !== "dead"))
  );
}

/** Why the rules do not allow this stroke, as a sentence for the player; null if they do. */
export function objectionTo(game: Game, active: Constants, wink: number, stroke: Stroke): string | null {
  const { state } = game;
  const constants = constantsFor(game, active);
  const objection =
    whyNotOffered(state, { kind: "shot", wink }) ??
    strokeProblem(constants, pieceOf(state.table, wink).size, stroke);
  if (objection !== null || isTournament(state)) return objection;
  if (stroke.dig > 0 && winksBelow(state.table, wink).length > 0 && !canDig(state, wink)) {
    return "The counter beneath is not yours to touch (1890 rules): set dig to 0.";
  }
  const target = aimedAt(state, constants, pieceOf(state.table, wink), stroke);
  return target
    ? `That would land on ${labelOf(target.id)}, and covering on purpose is not allowed (1890 rules): aim elsewhere.`
    : null;
}

export interface Replay {
  /** The game just before the shot. */
  readonly before: Game;
  /** With its trajectory. */
  readonly outcome: ShotOutcome;
  /** False if the shot now ends elsewhere than it did, as one saved by another browser can. The saved ending stands. */
  readonly faithful: boolean;
}

/** Metres. */
const SAME_PLACE = 1e-3;

/** Plays a past shot again, by the constants it was played by. Null if that move was not a shot. */
export function replayShot(
  game: Game,
  index = game.moves.findLastIndex(({ kind }) => kind === "shot"),
): Replay | null {
  const move = game.moves[index];
  if (move?.kind !== "shot") return null;
  const before = rewound(game, index);
  const outcome = playShot(move.constants, sceneOf(before), move.wink, move.stroke, { record: true });
  const faithful =
    outcome.scene.winks.length + move.effect.offMat.length === before.state.table.winks.length &&
    outcome.scene.winks.every(({ id, position }) => {
      const saved = move.effect.moved.find((pose) => pose.id === id) ?? pieceOf(before.state.table, id);
      return distance(position, saved.position) < SAME_PLACE;
    });
  return { before, outcome, faithful };
}

/** Why the engine would not play this stroke, or null if it would. */
export function strokeProblem(constants: Constants, size: WinkSize, stroke: Stroke): string | null {
  try {
    checkStroke(constants, winkOf(constants, size), stroke);
    checkAngle(stroke.angle);
    checkFinite("aim", stroke.aim);
    return null;
  } catch (error) {
    if (isInputError(error)) return error.message;
    throw error;
  }
}

/**
 * Reconstructed: a cover is on purpose when the flight, as meant, comes down with its centre on an opponent's
 * counter. A flight across the pot is a pot shot, whatever lies beyond.
 */
function aimedAt(state: ParlourState, constants: Constants, piece: Piece, stroke: Stroke): Piece | undefined {
  const wink = winkOf(constants, piece.size);
  const range = fly(constants, wink, launchOf(constants, wink, stroke))?.range ?? 0;
  const { x, y } = piece.position;
  const nearestPot = Math.min(range, Math.max(0, -x * Math.cos(stroke.aim) - y * Math.sin(stroke.aim)));
  if (nearestPot > 0 && distance(polar(nearestPot, stroke.aim, { x, y })) < potOf(constants).topRadius)
    return undefined;
  const spot = polar(range, stroke.aim, { x, y });
  return state.table.winks.find(
    (other) =>
      other.id !== piece.id &&
      !isOnSide(state, other.seat) &&
      (other.status === "live" || other.status === "unplayed") &&
      distance(spot, other.position) < radiusOf(state.table, other),
  );
}

/** Six figures are finer than any hand, and keep a saved game short. */
function shortened({
  force,
  tilt,
  angle,
  aim,
  dig,
  offsetError = 0,
  lean = 0,
  backspin = false,
}: Stroke): Stroke {
  const short = (value: number): number => Number(value.toPrecision(6)) + 0;
  return {
    force: short(force),
    tilt: short(tilt),
    angle: Math.min(short(angle), Math.PI / 2),
    aim: short(aim),
    dig: short(dig),
    offsetError: short(offsetError),
    lean: Math.max(-MOST_LEAN, Math.min(MOST_LEAN, short(lean))),
    backspin,
  };
}
