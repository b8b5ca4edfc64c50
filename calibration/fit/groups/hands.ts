/** The hand's rows, by group and by column. Every hand is judged on the pooled mat, whose simulated shots they share. */
import { groups } from "d3";
import { HAND_NAMES, mapConstants, type Constants, type HandName } from "../../../engine/constants.ts";
import { predictSpreads, scoreOfRank, type PredictedSpread } from "../../hand/predict.ts";
import type { Profile } from "../../profile/profile.ts";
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
  /** Of each row, against the hand of its group. */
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
    return hand?.solution.converged ? { by, rows, ...hand } : [];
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
    evidence: [
      ofTallies(tallies),
      ...ofSpreads(
        hands.flatMap(({ constants, rows }) =>
          predictSpreads(profileWith(prepared, engine, constants), rows),
        ),
      ),
    ].filter(({ rows }) => rows.length > 0),
  };
}

/** What each count says of a shift in the log-odds of every chance. */
function ofTallies(tallies: readonly { row: Row; chance: number }[]): Evidence {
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

function profileWith({ profile }: Prepared, engine: Constants, hand: FittedGroup["constants"]): Profile {
  const constants = mapConstants((name) => {
    const { value, sd } = hand[name as HandName] ?? { value: engine[name], sd: 0 };
    return { ...profile.constants[name], value, sd };
  });
  return { ...profile, constants, model: engine.model, felt: engine.felt };
}

/** The mean and sd of √|z| for a standard normal z. Unlike z², it is itself close to normal. */
const ROOT_SIZE = { mean: 0.8222, sd: 0.3492 };
/** In a shorter series, each shot's distance from the others says much the same as theirs. */
const SHORTEST_SERIES = 5;

function scatterShownBy({ quantity }: PredictedSpread): HandName {
  return quantity === "sideways" ? "aimScatter" : quantity === "elevation" ? "angleScatter" : "forceScatter";
}

/** Levene's test: a shakier hand's shots lie further from their fellows. */
function ofSpreads(spreads: readonly PredictedSpread[]): Evidence[] {
  return groups(spreads, scatterShownBy).map(([name, all]) => {
    const kept = all.filter(({ fellows }) => fellows >= SHORTEST_SERIES);
    const scores = kept.map(({ rank }) => {
      const size = Math.sqrt(Math.abs(scoreOfRank(rank)));
      return { score: (size - ROOT_SIZE.mean) / ROOT_SIZE.sd, information: 1, overlap: [], stated: 1 };
    });
    return { name, rows: kept.map(({ row }) => row), scores, surroundings: null };
  });
}
