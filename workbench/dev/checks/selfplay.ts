// The computer player in the real engine: every game finishes, most end without a pot-out, each level beats the one
// below, and the champion's hand stands where the published feats put it.
// npx tsx workbench/dev/checks/selfplay.ts [PART...] [--count N] [--workers N]
import { parseArgs } from "node:util";
import { PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import { newGame } from "../../../engine/game/game.ts";
import type { SetupOptions } from "../../../engine/game/setup.ts";
import { resultOf } from "../../../engine/game/view.ts";
import { SKILLS } from "../../../engine/opponent/levels.ts";
import { gameOfMatch, challengerPoints, meanWithError, type Match } from "../../../engine/opponent/match.ts";
import { chooseMove, playDecision } from "../../../engine/opponent/opponent.ts";
import { countEndings, type GameSummary } from "../../../engine/opponent/selfplay.ts";
import { seededRandom, type Random } from "../../../engine/random.ts";
import { LEVELS, type Level } from "../../../engine/rules/rule-set.ts";
import { print } from "../../cli/output.ts";
import { withProgress } from "../../cli/progress.ts";
import { nodePool } from "../../pool/node.ts";
import { EXPERT_SHOTS, RECORD_SHOTS, twelveFromThreeFeet, twentyFourFromHeap } from "./selfplay-feats.ts";

const LEAST_MEAN_POINTS = 4.2;
const MOST_POT_OUTS = 0.5;
/** Shares of the champion's attempts: "seldom" the record, and "regularly" an expert's score. */
const MOST_RECORDS = 0.05;
const LEAST_EXPERT_SCORES = 0.5;

const { values: flags, positionals: asked } = parseArgs({
  options: { count: { type: "string" }, workers: { type: "string" } },
  allowPositionals: true,
});
const pool = nodePool<typeof import("./selfplay-audit.ts")>(
  "../../dev/checks/selfplay-audit",
  Number(flags.workers) || undefined,
);

/** The number of games or attempts in a series. A smaller `--count` gives the first of the same ones. */
const countOr = (usual: number): number => Number(flags.count) || usual;
const seated = (count: number): Level[] => Array<Level>(count).fill("club");
const evenly = (level: Level, options: SetupOptions): Match => ({ options, level, against: level });

const PARTS: Readonly<Record<string, () => unknown>> = {
  novice: () => tournament("novice", 1),
  club: () => tournament("club", 2),
  champion: () => tournament("champion", 12),
  parlour: () => play("1890, two players", evenly("club", { rules: "1890", seed: 3 }), 100),
  variations,
  "club-novice": () => pairing({ options: { seed: 10 }, level: "club", against: "novice" }),
  "champion-club": () => pairing({ options: { seed: 11 }, level: "champion", against: "club" }),
  record,
  heap,
  thinking,
};

async function tournament(level: Level, seed: number): Promise<void> {
  const games = await play(`tournament, ${level}`, evenly(level, { seed }), 100);
  // A tournament game can reach a stalemate only after a pot-out.
  const potOuts = games.filter((game) => game?.ending === "pot-out" || game?.ending === "stalemate").length;
  if (potOuts > MOST_POT_OUTS * games.length) fail(`${level}: more than half of the games had a pot-out`);
}

async function variations(): Promise<void> {
  for (const variation of [1, 2, 3, 4] as const) {
    const options = { rules: "1890", seed: 3 + variation, variation, players: seated(3) } as const;
    await play(`1890, variation ${variation}`, evenly("club", options), 10);
  }
  const partners = { rules: "1890", seed: 8, partners: true, players: seated(8) } as const;
  await play("1890, eight as partners", evenly("novice", partners), 10);
  await play("1890, progressive", evenly("novice", { rules: "1890", seed: 9, tables: 2 }), 10);
}

async function pairing(match: Match): Promise<void> {
  const title = `${match.level} against ${match.against}`;
  const games = await play(title, match, 40);
  const { mean, standardError } = meanWithError(
    games.map((game, index) => (game ? challengerPoints(match, index, game) : 0)),
  );
  print(`${title}: ${mean.toFixed(2)} ± ${standardError.toFixed(2)} of 7 points`);
  if (mean < LEAST_MEAN_POINTS) fail(`${title}: under ${LEAST_MEAN_POINTS} points a game`);
}

/** Plays a series and prints its line. A game that went wrong is null. */
async function play(title: string, match: Match, usual: number): Promise<(GameSummary | null)[]> {
  const setups = Array.from({ length: countOr(usual) }, (_, index) => gameOfMatch(match, index));
  const audits = await withProgress(title, setups.length, ({ advance, signal }) =>
    pool.map("audit", setups, { signal, onResult: () => advance() }),
  );
  audits.forEach(({ fault }, index) => {
    if (fault !== null) fail(`${title}, seed ${setups[index]!.seed}: ${fault}`);
  });
  const finished = audits.flatMap(({ summary }) => summary ?? []);
  const means = (["shots", "pots", "squops"] as const).map(
    (key) => `${meanWithError(finished.map((game) => game[key])).mean.toFixed(1)} ${key}`,
  );
  const endings = Object.entries(countEndings(finished)).map(([ending, count]) => `${count} ${ending}`);
  const largest = Math.max(...audits.map(({ savedLength }) => savedLength));
  print(
    `${title}: ${finished.length} of ${audits.length} finished (${endings.join(", ")}); ` +
      `on average ${means.join(", ")}; largest save ${(largest / 1000).toFixed(0)} kB`,
  );
  return audits.map(({ summary }) => summary);
}

function record(): void {
  for (const level of LEVELS) {
    for (const opening of ["pot", "bring in"] as const) {
      const share = attempt(`12 from 3 ft, ${level}, first shot to ${opening}`, 200, RECORD_SHOTS, (random) =>
        twelveFromThreeFeet(SKILLS[level].hand, random, opening),
      );
      if (share > MOST_RECORDS) fail(`${level} equals the record too often`);
    }
  }
}

function heap(): void {
  for (const level of LEVELS) {
    const share = attempt(`24 from a heap, ${level}`, 40, EXPERT_SHOTS, (random) =>
      twentyFourFromHeap(SKILLS[level].hand, random),
    );
    if (share >= LEAST_EXPERT_SCORES !== (level === "champion"))
      fail("the champion, and only the champion, should regularly score as an expert does");
  }
}

/** Prints a feat's line, and returns the share of attempts that took `mark` shots or fewer. */
function attempt(title: string, usual: number, mark: number, feat: (random: Random) => number): number {
  const shots = Array.from({ length: countOr(usual) }, (_, index) => feat(seededRandom(13, title, index)));
  const made = shots.filter((count) => count <= mark).length;
  const { mean, standardError } = meanWithError(shots);
  print(
    `${title}: ${mean.toFixed(1)} ± ${standardError.toFixed(1)} shots, best ${Math.min(...shots)}; ` +
      `${made} of ${shots.length} in ${mark} or fewer`,
  );
  return made / shots.length;
}

/** CPU time to choose a move. The first game only warms the compiler up. */
function thinking(): void {
  for (const level of LEVELS) {
    const games = Array.from({ length: countOr(4) + 1 }, (_, index) =>
      gameOfMatch(evenly(level, { seed: 14 }), index),
    );
    const times = games
      .map(thinkingTimes)
      .slice(1)
      .flat()
      .sort((a, b) => a - b);
    const figures = [meanWithError(times).mean, times[times.length >> 1]!, times.at(-1)!].map((ms) =>
      ms.toFixed(0),
    );
    print(`thinking, ${level}: mean, median and longest of ${times.length} moves: ${figures.join(", ")} ms`);
  }
}

function thinkingTimes(options: SetupOptions): number[] {
  const times: number[] = [];
  for (let game = newGame(options, PRIOR_CONSTANTS); resultOf(game) === null;) {
    const before = process.cpuUsage();
    const decision = chooseMove(game, PRIOR_CONSTANTS);
    const { user, system } = process.cpuUsage(before);
    times.push((user + system) / 1000);
    game = playDecision(game, decision, { constants: PRIOR_CONSTANTS }).game;
  }
  return times;
}

function fail(message: string): void {
  print(`FAILED  ${message}`);
  process.exitCode = 1;
}

try {
  const stray = asked.find((part) => !Object.hasOwn(PARTS, part));
  if (stray !== undefined) fail(`there is no part "${stray}": choose from ${Object.keys(PARTS).join(", ")}`);
  else for (const part of asked.length > 0 ? asked : Object.keys(PARTS)) await PARTS[part]!();
} finally {
  pool.close();
}
