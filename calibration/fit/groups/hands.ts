/** The hand's rows, by group and by column. Every hand is judged on the pooled mat, whose simulated shots they share. */
import { HAND_NAMES, type Constants } from "../../../engine/constants.ts";
import { showsHand, type Row } from "../../sheet/row.ts";
import { estimateHand } from "../hand.ts";
import type { Prepared } from "../prepare.ts";
import type { FittedGroup } from "../result.ts";
import type { Evidence } from "./effects.ts";
import type { Comparable } from "./group-tests.ts";
import type { Grouping } from "./grouping.ts";

export interface Hands {
  readonly groups: readonly FittedGroup[];
  readonly comparables: readonly Comparable[];
  /** Of each tally, against the hand of its group. */
  readonly evidence: readonly Evidence[];
}

/** A simulated chance nearer to 0 or 1 than this is too rough to judge a count by. */
const LEAST_CHANCE = 0.02;

/** Each set of rows has a hand of its own. */
export function fitHands(
  prepared: Prepared,
  engine: Constants,
  sets: readonly Pick<Grouping["groups"][number], "by" | "rows">[],
): Hands {
  // Progress is of the pooled hand, which simulates the shots. The rest take no time.
  const quiet = { ...prepared, options: { ...prepared.options, onProgress: undefined } };
  if (sets.length > 1)
    estimateHand(
      prepared,
      engine,
      sets.flatMap(({ rows }) => rows.filter(showsHand)),
    );
  const hands = sets.flatMap(({ by, rows }) => {
    const hand = estimateHand(sets.length > 1 ? quiet : prepared, engine, rows.filter(showsHand));
    return hand?.solution.converged ? { by, ...hand } : [];
  });
  const tallies = hands.flatMap(({ evidence, summary }) =>
    evidence.pools.flatMap(({ rows }, index) =>
      rows.map((row) => ({ row, chance: summary.tallies[index]!.chance })),
    ),
  );
  return {
    groups: hands.map(({ by, constants, evidence, summary }) => ({
      by,
      rows: new Set(evidence.terms.flatMap(({ rows }) => rows)).size,
      constants,
      hand: summary,
    })),
    comparables: hands.flatMap(({ by, constants, summary: { steadiness } }) =>
      [
        ...HAND_NAMES.flatMap((name) =>
          constants[name]?.status === "determined" ? { name, ...constants[name] } : [],
        ),
        ...(steadiness ? [{ name: "steadiness" as const, ...steadiness }] : []),
      ].map(({ name, value, sd }) => ({
        by,
        name,
        value: Math.log(value),
        variance: (sd / value) ** 2,
        degrees: Infinity,
      })),
    ),
    evidence: tallies.length === 0 ? [] : [evidenceOf(tallies)],
  };
}

/** What each count says of a shift in the log-odds of every chance. */
function evidenceOf(tallies: readonly { row: Row; chance: number }[]): Evidence {
  return {
    name: "steadiness",
    rows: tallies.map(({ row }) => row),
    scores: tallies.map(({ row: { attempts = 0, successes = 0 }, chance }) => ({
      score: successes - attempts * chance,
      information: attempts * Math.max(chance * (1 - chance), LEAST_CHANCE),
      overlap: [],
      stated: 1,
    })),
    surroundings: null,
  };
}
