/** Do two mats, or two players, differ by more than the noise? */
import { FITTED_NAMES, FITTED_SPECS } from "../../engine/constants.ts";
import { displayUnitOf, formatValue, type DisplayUnit } from "../display.ts";
import { fitSheets } from "./fit.ts";
import { isScatter } from "./parameters.ts";
import { plainDifferences } from "./plain-differences.ts";
import type { FitOptions, FitResult, Interval, SheetComparison, SheetDifference } from "./result.ts";
import { listOf } from "../../engine/words.ts";
import { normalQuantile, Z_95 } from "../inference/distributions.ts";
import { RETURN_PER_STIFFNESS } from "../profile/compare.ts";
import { priorProfile, type Profile } from "../profile/profile.ts";
import type { Sheet } from "../sheet/row.ts";

export interface ComparisonRequest {
  readonly first: readonly Sheet[];
  readonly second: readonly Sheet[];
  /** Gives the equipment and the flight model. Its fitted constants belong to one mat at most, so none is held. */
  readonly profile: Profile;
  readonly options?: FitOptions;
}

interface Known {
  readonly name: SheetDifference["name"];
  readonly title: string;
  readonly unit: DisplayUnit;
  readonly value: number;
  readonly sd: number;
  readonly interval95: Interval;
}

/** How often two sheets from one mat may be said to differ. */
const FALSE_ALARMS = 0.01;

export function compareSheets({ first, second, profile, options }: ComparisonRequest): SheetComparison {
  const comparison = compareFits(fitApart(first, profile, options), fitApart(second, profile, options));
  const plain = plainDifferences(comparison.first.engine, comparison.differences);
  return plain === null ? comparison : { ...comparison, message: `${plain} ${comparison.message}` };
}

/** A fit that holds none of the profile's fitted constants, unless the options fix them. */
export function fitApart(sheets: readonly Sheet[], profile: Profile, options?: FitOptions): FitResult {
  const priors = priorProfile();
  const unheld = FITTED_NAMES.filter((name) => options?.fix?.[name] === undefined).map((name) => [
    name,
    priors.constants[name],
  ]);
  const neutral = {
    ...priors,
    model: profile.model,
    felt: profile.felt,
    constants: { ...profile.constants, ...Object.fromEntries(unheld) },
  };
  return fitSheets(sheets, neutral, { compareModels: false, ...options, by: undefined, trend: undefined });
}

export function compareFits(one: FitResult, other: FitResult, falseAlarms = FALSE_ALARMS): SheetComparison {
  const others = knownIn(other);
  const pairs = knownIn(one).flatMap((known) =>
    others.filter(({ name }) => name === known.name).map((match) => [known, match] as const),
  );
  const limit = normalQuantile(1 - falseAlarms / (2 * Math.max(pairs.length, 1)));
  const differences = pairs.map((pair) => differenceOf(...pair, limit));
  const titles = pairs
    .filter((_, index) => differences[index]!.differs)
    .map(([{ title }]) => title.toLowerCase());
  const cure =
    one.hand?.steadiness && other.hand?.steadiness
      ? "To compare their tallies, fit them together and group by sheet (--by sheet)."
      : "Make the same kinds of measurement on both.";
  const message =
    pairs.length === 0
      ? `The two sheets determine no constant in common, so they cannot be compared. ${cure}`
      : titles.length === 0
        ? "The two sheets agree within their noise on every constant that both determine."
        : `The two sheets differ by more than their noise in ${listOf(titles)}.`;
  return { first: one, second: other, differences, differs: titles.length > 0, message };
}

function knownIn({ converged, names, constants, combinations }: FitResult): Known[] {
  if (!converged) return [];
  const singles = names
    .filter((name) => !isScatter(name) && ["determined", "at-bound"].includes(constants[name].status))
    .map((name) => ({
      ...constants[name],
      name,
      title: FITTED_SPECS[name].title,
      unit: displayUnitOf(name),
    }));
  const ratios = combinations
    .filter(({ name }) => name === "returnPerStiffness")
    .map(({ value, sd }): Known => ({
      name: "returnPerStiffness",
      title: "Energy return ÷ stiffness",
      unit: RETURN_PER_STIFFNESS,
      value,
      sd,
      interval95: [value - Z_95 * sd, value + Z_95 * sd],
    }));
  return [...singles, ...ratios];
}

function differenceOf(first: Known, second: Known, limit: number): SheetDifference {
  // Each error is read from the side of its interval that faces the other, which allows for an unsure scatter.
  const errorOf = (own: Known, other: Known): number =>
    Math.max(Math.abs(own.interval95[other.value > own.value ? 1 : 0] - own.value) / Z_95, own.sd);
  const sigmas = (second.value - first.value) / Math.hypot(errorOf(first, second), errorOf(second, first));
  const differs = Math.abs(sigmas) > limit;
  const [one, other] = [first, second].map(({ value, sd, unit }) => formatValue(value, sd, unit));
  return {
    name: first.name,
    first: { value: first.value, sd: first.sd },
    second: { value: second.value, sd: second.sd },
    sigmas,
    differs,
    message: `${first.title}: ${one} against ${other}, ${Math.abs(sigmas).toFixed(1)} sds apart, which is ${differs ? "more than" : "within"} the noise.`,
  };
}
