import type { Result } from "../rule-set.ts";
import { countOf } from "../../words.ts";
import { leadersOf, verdict } from "./scoring.ts";
import {
  parlourSeatsOf,
  seatCount,
  sideCount,
  upTo,
  type ParlourSetup,
  type Progress,
  type Team,
} from "./state.ts";

export function playerName(player: number): string {
  return `player ${player + 1}`;
}

export function startProgress(setup: ParlourSetup): Progress {
  const seating = upTo(setup.tables).map((table) =>
    upTo(sideCount(setup)).map((side) =>
      parlourSeatsOf(setup, side).map((seat) => table * seatCount(setup) + seat),
    ),
  );
  return { sitting: 0, table: 0, seating, finished: [], wins: setup.players.map(() => 0) };
}

/** Credits the win at the table in play. Among level sides, the earlier seat counts as the higher. */
export function recordTable(progress: Progress, scores: readonly number[]): Progress {
  const leaders = leadersOf(scores);
  const winners = leaders.flatMap((side) => progress.seating[progress.table]![side]!);
  return {
    ...progress,
    wins: progress.wins.map((wins, player) => wins + (winners.includes(player) ? 1 / leaders.length : 0)),
    finished: [...progress.finished, { first: leaders[0]!, last: scores.lastIndexOf(Math.min(...scores)) }],
  };
}

/** The next game to play, or null after the last. Between sittings each winner swaps with the loser one table up. */
export function nextTable(setup: ParlourSetup, progress: Progress): Progress | null {
  if (progress.table + 1 < setup.tables) return { ...progress, table: progress.table + 1 };
  if (progress.sitting + 1 === setup.sittings) return null;
  const { seating, finished } = progress;
  const sitter = (team: Team, table: number, side: number): Team => {
    const [above, here, below] = [finished[table - 1], finished[table]!, finished[table + 1]];
    if (side === here.first && above !== undefined) return seating[table - 1]![above.last]!;
    if (side === here.last && below !== undefined) return seating[table + 1]![below.first]!;
    return team;
  };
  const moved = seating.map((teams, table) => teams.map((team, side) => sitter(team, table, side)));
  return { ...progress, sitting: progress.sitting + 1, table: 0, seating: moved, finished: [] };
}

export function progressiveResult({ seating, wins }: Progress): Result {
  const teams = seating.flat().sort((a, b) => a[0]! - b[0]!);
  const leaders = leadersOf(teams.map((team) => wins[team[0]!]!)).map((index) => teams[index]!);
  const most = Number(wins[leaders[0]![0]!]!.toFixed(2));
  return {
    ending: "progressive",
    gamePoints: Object.fromEntries(wins.map((won, player) => [playerName(player), won])),
    ...verdict(
      leaders.map((team) => team.map(playerName)),
      `${countOf(most, "game")} won`,
    ),
  };
}
