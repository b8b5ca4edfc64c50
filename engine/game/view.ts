import { parlourMarkings } from "../rules/parlour/cloth.ts";
import { parlourResult } from "../rules/parlour/parlour.ts";
import { playerName } from "../rules/parlour/progressive.ts";
import { parlourScore } from "../rules/parlour/scoring.ts";
import { parlourSideOf, playerAt, upTo } from "../rules/parlour/state.ts";
import { RULES } from "../rules/citations.ts";
import type { Choices, Markings, Player, Result } from "../rules/rule-set.ts";
import { isSquopped, sceneOfTable, WINKS_A_COLOUR, type Table } from "../rules/table.ts";
import { baselinesOf } from "../rules/tournament/mat.ts";
import { gamePointsOf, tiddliesOf, tournamentResult } from "../rules/tournament/scoring.ts";
import { FINAL_ROUNDS, sideOf } from "../rules/tournament/state.ts";
import { isClockRunning } from "../rules/tournament/tournament.ts";
import { colourOf, type Colour } from "../rules/colours.ts";
import type { Scene } from "../scene.ts";
import { capitalised, listOf } from "../words.ts";
import { choicesOf, isTournament, rewound, withMoves, type Game, type State } from "./game.ts";

export interface Seat {
  readonly seat: number;
  readonly colour: Colour;
  /** Partners share a side. */
  readonly side: number;
  /** The colour; in a progressive game, such as "player 3". */
  readonly name: string;
  readonly player: Player;
}

export interface Turn extends Seat, Choices {
  readonly citation: string;
}

export interface SeatScore extends Seat {
  readonly potted: number;
  readonly free: number;
  readonly squopped: number;
  readonly unplayed: number;
  readonly dead: number;
  /** Tiddlies; in the 1890 game, counters potted or points on the figure. */
  readonly score: number;
  /** If the game stopped now. The 1890 game has none. */
  readonly gamePoints: number | null;
}

export interface Clock {
  /** Seconds left in the timed period. */
  readonly remaining: number;
  /** Whether the page should count it down between moves. */
  readonly ticking: boolean;
  /** Such as "12:40", "Round 2 of 5" or "No time limit". */
  readonly text: string;
}

export interface Standings {
  /** Both count from 1, and table 1 is the head table. */
  readonly sitting: number;
  readonly table: number;
  readonly players: readonly { name: string; player: Player; table: number; wins: number }[];
}

/** The winks, each with its seat and status, and the squops among them. */
export function tableIn(game: Game): Table {
  return game.state.table;
}

export function sceneOf(game: Game): Scene {
  return sceneOfTable(game.state.table);
}

export function seatOf(state: State, seat: number): Seat {
  const colour = colourOf(seat);
  if (isTournament(state))
    return { seat, colour, side: sideOf(seat), name: colour, player: state.setup.players[seat]! };
  const { setup } = state;
  const index = playerAt(state, seat);
  const name = setup.tables > 1 ? playerName(index) : colour;
  return { seat, colour, side: parlourSideOf(setup, seat), name, player: setup.players[index]! };
}

/** Null when the game is over. */
export function turnOf({ state }: Game): Turn | null {
  const choices = choicesOf(state);
  return choices && { ...seatOf(state, state.seat), ...choices, citation: RULES[choices.rule].citation };
}

/** Such as "Green and yellow were skipped: no free wink." Each stands until that colour's turn comes round again. */
export function skipsOf({ state }: Game): string[] {
  return [...new Set(state.skipped.map(({ why }) => why))].map((why) => {
    const colours = state.skipped.filter((skip) => skip.why === why).map(({ seat }) => colourOf(seat));
    return `${capitalised(listOf(colours))} ${colours.length === 1 ? "was" : "were"} skipped: ${why}.`;
  });
}

export function scoreOf({ state }: Game): SeatScore[] {
  const { table } = state;
  return upTo(table.winks.length / WINKS_A_COLOUR).map((seat) => {
    const kinds = table.winks
      .filter((wink) => wink.seat === seat)
      .map(({ id, status }) => (status !== "dead" && isSquopped(table, id) ? "squopped" : status));
    const count = (kind: (typeof kinds)[number]): number => kinds.filter((each) => each === kind).length;
    return {
      ...seatOf(state, seat),
      potted: count("potted"),
      free: count("live"),
      squopped: count("squopped"),
      unplayed: count("unplayed"),
      dead: count("dead"),
      score: isTournament(state) ? tiddliesOf(table, seat) : parlourScore(state, seat),
      gamePoints: isTournament(state) ? gamePointsOf(state)[seat]! : null,
    };
  });
}

/** Null until the game is over. */
export function resultOf({ state }: Game): Result | null {
  if (state.ending === null) return null;
  return isTournament(state) ? tournamentResult(state, state.ending) : parlourResult(state, state.ending);
}

/** Null in the 1890 game. `sinceLastMove` is in seconds, and only a real-time clock reads it. */
export function clockOf({ state }: Game, sinceLastMove = 0): Clock | null {
  if (!isTournament(state)) return null;
  const ticking = isClockRunning(state) && state.setup.secondsPerShot === null;
  const remaining = Math.max(0, 60 * state.setup.minutes - state.elapsed - (ticking ? sinceLastMove : 0));
  const whole = Math.ceil(remaining);
  let text = `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
  if (state.round !== null)
    text = state.round === 0 ? "Time is up" : `Round ${state.round} of ${FINAL_ROUNDS}`;
  if (state.pottedOut.length > 0) text = "No time limit";
  return { remaining, ticking, text: state.ending === null ? text : "Game over" };
}

/** Null unless the game is progressive. */
export function standingsOf({ state }: Game): Standings | null {
  if (isTournament(state) || state.setup.tables === 1) return null;
  const { sitting, table, seating, wins } = state.progress;
  const players = state.setup.players.map((player, index) => ({
    name: playerName(index),
    player,
    table: seating.findIndex((teams) => teams.flat().includes(index)) + 1,
    wins: wins[index]!,
  }));
  return { sitting: sitting + 1, table: table + 1, players };
}

export function markingsOf({ setup, equipment }: Game): Markings {
  if (setup.rules === "1890") return parlourMarkings(setup, equipment);
  return { lines: baselinesOf(equipment), ringRadius: null, figure: [] };
}

/** Takes back a person's last move, and the computer's replies to it. If no person has moved, takes back one move. */
export function undo(game: Game): Game {
  const start = rewound(game, 0);
  const movers = [seatOf(start.state, start.state.seat).player];
  withMoves(start, game.moves.slice(0, -1), (state) => movers.push(seatOf(state, state.seat).player));
  const last = movers.lastIndexOf("person");
  return rewound(game, last < 0 ? game.moves.length - 1 : last);
}
