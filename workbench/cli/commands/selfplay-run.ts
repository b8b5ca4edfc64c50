import type { SetupOptions } from "../../../engine/game/setup.ts";
import { InputError } from "../../../engine/input-error.ts";
import { challengerPoints, gameOfMatch, meanWithError, type Match } from "../../../engine/opponent/match.ts";
import { countEndings, type GameSummary } from "../../../engine/opponent/selfplay.ts";
import type { ParlourSetup } from "../../../engine/rules/parlour/state.ts";
import type { Ending, Level } from "../../../engine/rules/rule-set.ts";
import { pointsInWords } from "../../../engine/rules/tournament/scoring.ts";
import { countOf, capitalised, listOf } from "../../../engine/words.ts";
import { constantsOf } from "../../../calibration/profile/profile.ts";
import { nodePool } from "../../pool/node.ts";
import type { CommonOptions } from "../options.ts";
import { formatTable, print, printJson, wrap } from "../output.ts";
import { loadProfile } from "../profile.ts";
import { withProgress } from "../progress.ts";

export interface SelfplayFlags extends CommonOptions {
  readonly rules: "etwa" | "1890";
  readonly games: number;
  readonly level: Level;
  readonly against?: Level;
  readonly minutes?: number;
  readonly variation?: ParlourSetup["variation"];
  readonly players?: number;
  readonly partners?: boolean;
  readonly tables?: number;
  readonly shots?: number;
  readonly seed: number;
  readonly workers?: number;
}

const PARLOUR_FLAGS = ["variation", "players", "partners", "tables", "shots"] as const;

export async function selfplay(flags: SelfplayFlags): Promise<void> {
  const match: Match = {
    options: optionsOf(flags),
    level: flags.level,
    against: flags.against ?? flags.level,
  };
  const constants = constantsOf(loadProfile(flags).profile);
  const inputs = Array.from({ length: flags.games }, (_, index) => ({
    options: gameOfMatch(match, index),
    constants,
  }));
  const pool = nodePool<typeof import("../../pool/tasks/game.ts")>("game", flags.workers);
  const games = await withProgress("Playing", inputs.length, ({ advance, signal }) =>
    pool.map("playGame", inputs, { signal, onResult: () => advance() }),
  ).finally(() => pool.close());
  const levelPoints = games.map((game, index) => challengerPoints(match, index, game));
  if (flags.json) {
    const withLevel = games.map((game, index) => ({ ...game, levelPoints: levelPoints[index] }));
    return printJson({
      games: flags.against === undefined ? games : withLevel,
      endings: countEndings(games),
    });
  }
  print(tableOf(games));
  print(`\n${wrap(endingsInWords(games))}`);
  if (flags.against !== undefined) print(`\n${wrap(verdictOn(match, levelPoints))}`);
}

function optionsOf(flags: SelfplayFlags): SetupOptions {
  const { rules, seed, minutes, variation, partners, tables = 1, shots } = flags;
  if (rules === "etwa") {
    const stray = PARLOUR_FLAGS.find((name) => flags[name] !== undefined);
    if (stray !== undefined)
      throw new InputError(`--${stray} belongs to the parlour game: add --rules 1890, or leave it out.`);
    return { rules, seed, minutes };
  }
  if (minutes !== undefined) throw new InputError("The parlour game has no clock: leave out --minutes.");
  if (shots !== undefined && variation !== 4) {
    throw new InputError(
      "Only variation 4 has a fixed number of shots: add --variation 4, or leave out --shots.",
    );
  }
  const players =
    flags.players === undefined ? undefined : Array<Level>(flags.players * tables).fill(flags.level);
  return { rules, seed, variation, partners, tables, shots, players };
}

function tableOf(games: readonly GameSummary[]): string {
  const names = Object.keys(games[0]!.gamePoints);
  const header = ["Game", "Ending", "Winner", ...names.map(capitalised), "Shots", "Pots", "Squops"];
  const rows = games.map(({ ending, winner, gamePoints, shots, pots, squops }, index) => [
    String(index + 1),
    ending,
    winner,
    ...names.map((name) => pointsInWords(gamePoints[name]!)),
    ...[shots, pots, squops].map(String),
  ]);
  const numeric = header.flatMap((_, column) => (column === 1 || column === 2 ? [] : [column]));
  return formatTable(header, rows, numeric);
}

const HOW_IT_ENDED: Readonly<Record<Ending, string>> = {
  rounds: "on tiddlies after the five rounds",
  "pot-out": "in a pot-out",
  "all-squopped": "with every wink squopped",
  stalemate: "in a stalemate",
  "all-in": "with all of a side's counters in",
  "most-in": "on most counters in the pot",
  figure: "on the figure's scores",
  progressive: "after the last sitting",
};

function endingsInWords(games: readonly GameSummary[]): string {
  const endings = Object.entries(countEndings(games)) as [Ending, number][];
  if (games.length === 1) return `The game ended ${HOW_IT_ENDED[games[0]!.ending]}.`;
  const parts = endings.map(
    ([ending, count], order) => `${count}${order === 0 ? " ended" : ""} ${HOW_IT_ENDED[ending]}`,
  );
  return `Of ${games.length} games, ${listOf(parts)}.`;
}

function verdictOn({ options, level, against }: Match, points: readonly number[]): string {
  const { mean, standardError } = meanWithError(points);
  const figure = points.length > 1 ? `${mean.toFixed(2)} ± ${standardError.toFixed(2)}` : mean.toFixed(2);
  const unit = options.rules === "1890" ? "points" : "of the 7 points";
  const error = points.length > 1 ? " (± one standard error)" : "";
  return `${capitalised(level)} averaged ${figure} ${unit} against ${against}, over ${countOf(points.length, "game")}${error}.`;
}
