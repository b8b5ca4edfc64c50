import type { Constants } from "../constants.ts";
import { checkEquipment } from "../equipment.ts";
import { InputError } from "../input-error.ts";
import { RULES, type RuleId } from "../rules/citations.ts";
import { rounded, type ShotEffect } from "../rules/effect.ts";
import { parlourChoices, playParlour, startParlour } from "../rules/parlour/parlour.ts";
import type { ParlourState } from "../rules/parlour/state.ts";
import type { Action, Choices, Minutes, Tally } from "../rules/rule-set.ts";
import type { Intent, ShotName } from "../rules/shot-names.ts";
import { isSquopped, labelOf } from "../rules/table.ts";
import type { TournamentState } from "../rules/tournament/state.ts";
import { playTournament, startTournament, tournamentChoices } from "../rules/tournament/tournament.ts";
import { colourOf } from "../rules/colours.ts";
import { listOf, capitalised } from "../words.ts";
import type { Stroke } from "../scene.ts";
import { setupOf, type Setup, type SetupOptions } from "./setup.ts";

export type State = TournamentState | ParlourState;

export interface Shot {
  readonly kind: "shot";
  readonly wink: number;
  /** What the player set, and what the hand made of it. */
  readonly meant: Stroke;
  readonly stroke: Stroke;
  readonly intent?: Intent;
  /** With the offsets of the squidger, if the player picked one of the profile's by name. */
  readonly constants: Constants;
  readonly squidger?: string;
  readonly effect: ShotEffect;
}

export type Play =
  Shot | { readonly kind: "pass" } | { readonly kind: "nominate"; readonly nominated: number };

/** A play, with whose it was and the real time that it took. */
export type Move = Play & { readonly seat: number; readonly seconds: number };

export type LogEntry = {
  /** The index of the move that it belongs to, and whose move that was. */
  readonly move: number;
  readonly seat: number;
  readonly text: string;
} & (
  | { readonly kind: "shot"; readonly names: readonly ShotName[]; readonly tally: Tally | null }
  | { readonly kind: "ruling"; readonly rule: RuleId; readonly citation: string }
);

/** Plain data that is never changed. The state and the log follow from the rest. */
export interface Game {
  readonly setup: Setup;
  /** The constants at the start. The sizes among them hold for the whole game. */
  readonly equipment: Constants;
  readonly moves: readonly Move[];
  readonly state: State;
  readonly log: readonly LogEntry[];
}

export function newGame(options: SetupOptions, equipment: Constants): Game {
  checkEquipment(equipment);
  const setup = setupOf(options);
  const state = setup.rules === "etwa" ? startTournament(setup, equipment) : startParlour(setup, equipment);
  return { setup, equipment, moves: [], state, log: [] };
}

export function isTournament(state: State): state is TournamentState {
  return state.setup.rules === "etwa";
}

/** Null when the game is over. */
export function choicesOf(state: State): Choices | null {
  if (state.ending !== null) return null;
  return isTournament(state) ? tournamentChoices(state) : parlourChoices(state);
}

export function pass(game: Game, seconds = 0): Game {
  return makePlay(game, { kind: "pass" }, seconds);
}

/** For the free shot after a failure to free. */
export function nominate(game: Game, seat: number, seconds = 0): Game {
  return makePlay(game, { kind: "nominate", nominated: seat }, seconds);
}

export function makePlay(game: Game, play: Play, seconds: number): Game {
  if (!(seconds >= 0 && seconds < Infinity))
    throw new InputError(`A move cannot take ${seconds} s: give 0 or more.`);
  const isRealTime = game.setup.rules === "etwa" && game.setup.secondsPerShot === null;
  return withMoves(game, [{ ...play, seat: game.state.seat, seconds: isRealTime ? rounded(seconds) : 0 }]);
}

/** Applies moves whose outcomes are known. No physics is run. */
export function withMoves(game: Game, moves: Iterable<Move>, afterEach?: (state: State) => void): Game {
  const played = [...game.moves];
  const log = [...game.log];
  let { state } = game;
  for (const move of moves) {
    const problem = illegality(state, move);
    if (problem !== null) throw new InputError(problem);
    const place = { move: played.length, seat: move.seat };
    state = stateAfter(state, move, move.seconds, {
      shot: (names, text, tally) => log.push({ ...place, kind: "shot", names, text, tally }),
      ruling: (rule, text) =>
        log.push({ ...place, kind: "ruling", rule, citation: RULES[rule].citation, text }),
    });
    played.push(move);
    afterEach?.(state);
  }
  return { ...game, moves: played, state, log };
}

/** The game as it stood after its first `count` moves. */
export function rewound(game: Game, count: number): Game {
  return withMoves(newGame(game.setup, game.equipment), game.moves.slice(0, Math.max(0, count)));
}

/** Why this play is not open to the colour whose turn it is, or null if it is. */
export function whyNotOffered(
  state: State,
  play: Exclude<Play, Shot> | Pick<Shot, "kind" | "wink">,
): string | null {
  const choices = choicesOf(state);
  if (choices === null) return "The game is over.";
  if (play.kind === "pass") return choices.canPass ? null : `There is no passing here. ${choices.reason}`;
  if (play.kind === "nominate") {
    if (choices.nominations.includes(play.nominated)) return null;
    const open = listOf(choices.nominations.map(colourOf));
    return open === "" ? "No colour is to be nominated now." : `Only ${open} can be nominated.`;
  }
  if (choices.winks.includes(play.wink)) return null;
  if (state.table.winks[play.wink] === undefined) return `There is no wink numbered ${play.wink}.`;
  const why = isSquopped(state.table, play.wink)
    ? "is covered, and cannot be played"
    : "cannot be played now";
  return `${capitalised(labelOf(play.wink))} ${why}. ${choices.reason}`;
}

function illegality(state: State, move: Move): string | null {
  if (state.ending === null && move.seat !== state.seat) return `It is ${colourOf(state.seat)}'s turn.`;
  return whyNotOffered(state, move);
}

const UNMINUTED: Minutes = { shot() {}, ruling() {} };

/** The action is not checked: it must be one that is offered. */
export function stateAfter(state: State, action: Action, seconds = 0, minutes = UNMINUTED): State {
  if (isTournament(state)) return playTournament(state, action, seconds, minutes);
  return action.kind === "shot" ? playParlour(state, action, minutes) : state;
}
