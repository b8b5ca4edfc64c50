// Whole games in the real engine: none gets stuck, and each level beats the one below.
// npx tsx workbench/dev/checks/selfplay.ts [games|levels] [workers]
import { gameOfMatch, challengerPoints, meanWithError, type Match } from "../../../engine/opponent/match.ts";
import type { SetupOptions } from "../../../engine/game/setup.ts";
import type { Level } from "../../../engine/rules/rule-set.ts";
import { formatTable, print } from "../../cli/output.ts";
import { withProgress } from "../../cli/progress.ts";
import { nodePool } from "../../pool/node.ts";
import type { Audit } from "./selfplay-audit.ts";

const TOURNAMENT_GAMES = 100;
const PARLOUR_GAMES = 10;
const PAIRING_GAMES = 40;
const LEAST_MEAN_POINTS = 4.2;

const [only, workers] = process.argv.slice(2);
const pool = nodePool<typeof import("./selfplay-audit.ts")>(
  "../../dev/checks/selfplay-audit",
  Number(workers) || undefined,
);

const seated = (count: number): Level[] => Array<Level>(count).fill("club");
const evenly = (level: Level, options: SetupOptions): Match => ({ options, level, against: level });

const SERIES: readonly (readonly [title: string, match: Match, games: number])[] = [
  ["tournament, novice", evenly("novice", { seed: 1 }), TOURNAMENT_GAMES / 2],
  ["tournament, club", evenly("club", { seed: 2 }), TOURNAMENT_GAMES / 2],
  ["1890, base game", evenly("club", { rules: "1890", seed: 3 }), PARLOUR_GAMES],
  ...([1, 2, 3, 4] as const).map(
    (variation) =>
      [
        `1890, variation ${variation}`,
        evenly("club", { rules: "1890", seed: 3 + variation, variation, players: seated(3) }),
        PARLOUR_GAMES,
      ] as const,
  ),
  [
    "1890, eight as partners",
    evenly("novice", { rules: "1890", seed: 8, partners: true, players: seated(8) }),
    PARLOUR_GAMES,
  ],
  ["1890, progressive", evenly("novice", { rules: "1890", seed: 9, tables: 2 }), PARLOUR_GAMES],
];

const PAIRINGS: readonly Match[] = [
  { options: { seed: 10 }, level: "club", against: "novice" },
  { options: { seed: 11 }, level: "champion", against: "club" },
];

async function play(title: string, match: Match, games: number): Promise<Audit[]> {
  const setups = Array.from({ length: games }, (_, index) => gameOfMatch(match, index));
  const audits = await withProgress(title, games, ({ advance, signal }) =>
    pool.map("audit", setups, { signal, onResult: () => advance() }),
  );
  audits.forEach(({ fault }, index) => {
    if (fault !== null) fail(`${title}, seed ${setups[index]!.seed}: ${fault}`);
  });
  return audits;
}

function fail(message: string): void {
  print(`FAILED  ${message}`);
  process.exitCode = 1;
}

function rowOf(title: string, audits: readonly Audit[]): string[] {
  const finished = audits.flatMap(({ summary }) => summary ?? []);
  const mean = (key: "shots" | "pots" | "squops"): string =>
    meanWithError(finished.map((game) => game[key])).mean.toFixed(1);
  const endings = [...new Set(finished.map(({ ending }) => ending))].sort();
  const tally = endings.map(
    (ending) => `${finished.filter((game) => game.ending === ending).length} ${ending}`,
  );
  const largest = Math.max(...audits.map(({ savedLength }) => savedLength));
  return [
    title,
    `${finished.length}/${audits.length}`,
    mean("shots"),
    mean("pots"),
    mean("squops"),
    (largest / 1000).toFixed(0),
    tally.join(", "),
  ];
}

const rows: string[][] = [];
const verdicts: string[] = [];
try {
  for (const [title, match, games] of only === "levels" ? [] : SERIES)
    rows.push(rowOf(title, await play(title, match, games)));
  for (const match of only === "games" ? [] : PAIRINGS) {
    const title = `${match.level} against ${match.against}`;
    const audits = await play(title, match, PAIRING_GAMES);
    const points = audits.map(({ summary }, index) =>
      summary ? challengerPoints(match, index, summary) : 0,
    );
    const { mean, standardError } = meanWithError(points);
    rows.push(rowOf(title, audits));
    verdicts.push(`${title}: ${mean.toFixed(2)} ± ${standardError.toFixed(2)} of 7 points`);
    if (mean < LEAST_MEAN_POINTS) fail(`${title}: under ${LEAST_MEAN_POINTS} points a game`);
  }
} finally {
  pool.close();
}
print(
  formatTable(
    ["Series", "Finished", "Shots", "Pots", "Squops", "Largest save (kB)", "Endings"],
    rows,
    [1, 2, 3, 4, 5],
  ),
);
verdicts.forEach((verdict) => print(verdict));
