import type { Constants } from "../constants.ts";
import { isTournament, nominate, pass, stateAfter, type Game, type State } from "../game/game.ts";
import { constantsFor, objectionTo, takeShot, type ShotOptions } from "../game/shots.ts";
import { seatOf, turnOf, type Turn } from "../game/view.ts";
import { strayStroke } from "../hand.ts";
import { InputError } from "../input-error.ts";
import { forceFor, launchSpeed } from "../laws/felt.ts";
import { FASTEST_LAUNCH } from "../laws/launch.ts";
import { playShot } from "../play.ts";
import { seededRandom } from "../random.ts";
import { effectOf, type ShotEffect } from "../rules/effect.ts";
import { startProgress } from "../rules/parlour/progressive.ts";
import { seatCount } from "../rules/parlour/state.ts";
import type { Level } from "../rules/rule-set.ts";
import { distance, isInPile, pieceOf } from "../rules/table.ts";
import type { ShotOutcome, Stroke } from "../scene.ts";
import { winkOf } from "../wink.ts";
import type { Candidate, Plan, Situation } from "./candidates.ts";
import { judgeParlour } from "./judge-parlour.ts";
import { judgeTournament } from "./judge-tournament.ts";
import { SKILLS, type Skill, bestOf } from "./levels.ts";
import { repertoire } from "./repertoire.ts";

export type Decision =
  | { readonly kind: "shot"; readonly wink: number; readonly stroke: Stroke; readonly plan: Plan }
  | { readonly kind: "pass" }
  | { readonly kind: "nominate"; readonly nominated: number };

/** What the colour to play should do. It depends only on its arguments. A person is advised as a club player. */
export function chooseMove(game: Game, active: Constants, level?: Level): Decision {
  const turn = turnIn(game);
  if (turn.nominations.length > 0) return { kind: "nominate", nominated: bestNomination(game.state, turn) };
  const skill = SKILLS[level ?? levelOf(turn)];
  const constants = constantsFor(game, active);
  const state = thisTableOnly(game.state);
  const situation: Situation = {
    constants,
    table: state.table,
    hand: skill.hand,
    breadth: skill.breadth,
    isFriendly: ({ seat }) => seatOf(state, seat).side === turn.side,
  };
  const candidates = repertoire(state, situation, turn.winks)
    .filter(({ hopedFor }, index, all) => skill.triesOtherWays || hopedFor !== all[index - 1]?.hopedFor)
    .filter(
      ({ wink, stroke }) =>
        isWithinReach(constants, state, wink, stroke) && objectionTo(game, constants, wink, stroke) === null,
    );
  const best = search(game, state, situation, candidates, skill);
  const mayPass = turn.canPass && isTournament(state) && state.pottedOut.length === 0;
  if (mayPass && (best === null || valueOfPassing(state, turn, skill) > best.value)) return { kind: "pass" };
  if (best === null) return anyLegalShot(game, constants, turn);
  const { wink, stroke, plan } = best.option;
  return { kind: "shot", wink, stroke, plan };
}

/** Carries out a decision with the hand of the level whose turn it is. The outcome is null unless it was a shot. */
export function playDecision(
  game: Game,
  decision: Decision,
  options: Omit<ShotOptions, "hand">,
): { game: Game; outcome: ShotOutcome | null } {
  if (decision.kind === "pass") return { game: pass(game, options.seconds), outcome: null };
  if (decision.kind === "nominate")
    return { game: nominate(game, decision.nominated, options.seconds), outcome: null };
  return takeShot(game, decision.wink, decision.stroke, {
    ...options,
    hand: SKILLS[levelOf(turnIn(game))].hand,
  });
}

function turnIn(game: Game): Turn {
  const turn = turnOf(game);
  if (turn === null) throw new InputError("The game is over.");
  return turn;
}

function levelOf({ player }: Turn): Level {
  return player === "person" ? "club" : player;
}

/** Its own colour if it can, and otherwise its partner's. */
function bestNomination(state: State, { seat, side, nominations }: Turn): number {
  if (nominations.includes(seat)) return seat;
  return nominations.find((other) => seatOf(state, other).side === side) ?? nominations[0]!;
}

/** So that a winning shot in a progressive game is judged by the win, and not by the next table. */
function thisTableOnly(state: State): State {
  if (isTournament(state)) return state;
  const setup = { ...state.setup, players: state.setup.players.slice(0, seatCount(state.setup)), tables: 1 };
  return { ...state, setup, progress: startProgress(setup) };
}

/** Even a stroke that strays far too hard must be one that the engine will play. */
function isWithinReach(constants: Constants, state: State, wink: number, { force }: Stroke): boolean {
  return (
    launchSpeed(constants, winkOf(constants, pieceOf(state.table, wink).size), 2 * force) < FASTEST_LAUNCH
  );
}

function judge(state: State, side: number, { hand }: Skill): number {
  return isTournament(state) ? judgeTournament(state, side, hand) : judgeParlour(state, side, hand);
}

/** Game points. A turn is not to be thrown away on a near tie while there is a wink outside the piles to play. */
const IDLE_TURN = 0.15;

function valueOfPassing(state: State, { side, winks }: Turn, skill: Skill): number {
  const isIdle = winks.some((wink) => !isInPile(state.table, wink));
  return judge(stateAfter(state, { kind: "pass" }), side, skill) - (isIdle ? IDLE_TURN : 0);
}

const NOTHING_MOVED: ShotEffect["moved"] = [];

function search(
  game: Game,
  state: State,
  { constants }: Situation,
  candidates: readonly Candidate[],
  skill: Skill,
): { option: Candidate; value: number } | null {
  const { side } = seatOf(state, state.seat);
  const valueOf = (wink: number, effect: ShotEffect): number => {
    if (isTournament(state) && state.squidgeOff !== null) {
      return -distance(
        effect.moved.find(({ id }) => id === wink)?.position ?? pieceOf(state.table, wink).position,
      );
    }
    return judge(stateAfter(state, { kind: "shot", wink, effect }), side, skill);
  };
  const values = new Map<ShotEffect["moved"], number>();
  const imagined = (wink: number, moved: ShotEffect["moved"]): number => {
    const value = values.get(moved) ?? valueOf(wink, { moved, offMat: [], enteredPot: [], hits: [] });
    values.set(moved, value);
    return value;
  };
  // Trials leave the pot empty: the heap in it is slow to simulate, and seldom matters.
  const scene = {
    winks: state.table.winks.filter(({ status }) => status !== "potted"),
    pot: true,
    edges: true,
  };
  return bestOf(candidates, skill, {
    guess: ({ wink, hopedFor, feared = NOTHING_MOVED, chance }) =>
      chance * imagined(wink, hopedFor) +
      (1 - chance) * imagined(wink, skill.fearsMisses ? feared : NOTHING_MOVED),
    trial({ wink, stroke }, index) {
      // Every candidate meets the same slips of the hand, and none of them is the slip that the real shot will have.
      const random = seededRandom(game.setup.seed, "trial", game.moves.length, index);
      return valueOf(
        wink,
        effectOf(scene, playShot(constants, scene, wink, strayStroke(constants, stroke, skill.hand, random))),
      );
    },
  });
}

/** When no planned shot is possible or allowed: a short hop to a clear spot. */
function anyLegalShot(game: Game, constants: Constants, { winks }: Turn): Decision {
  const wink = winks[0]!;
  const played = winkOf(constants, pieceOf(game.state.table, wink).size);
  for (let step = 0; ; step++) {
    // The golden angle and a growing speed never try the same spot twice.
    const stroke = {
      force: forceFor(constants, played, 0.6 + 0.02 * step),
      tilt: 0,
      angle: Math.PI / 4,
      aim: 2.39996 * step,
      dig: 0,
    };
    if (objectionTo(game, constants, wink, stroke) === null)
      return { kind: "shot", wink, stroke, plan: "approach" };
  }
}
