/** The second stage of a fit: the hand's scatters, on the mat that the first stage found, with their labels and warnings. */
import { greatest, sum } from "d3";
import {
  HAND_NAMES,
  HAND_SPECS,
  isOfHand,
  type Constants,
  type FittedName,
  type HandName,
} from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { listOf, listSome } from "../../engine/words.ts";
import { formatConstant, formatValue, MILLIMETRES } from "../display.ts";
import { beliefOf, PRIOR_SD } from "../hand/belief.ts";
import {
  determines,
  HAND_BOUNDS,
  handEvidenceOf,
  solveHand,
  type HandEvidence,
  type HandSolution,
  type Held,
} from "../hand/fit-hand.ts";
import { describeChance, summaryOf, type FittedHand } from "../hand/summary.ts";
import { logHandOf, FORCE, type Term } from "../hand/term.ts";
import { DETERMINED_BELOW } from "../inference/problem.ts";
import { clamp } from "../inference/vectors.ts";
import { cites, fittedLabel, isTrusted, sheetName } from "../profile/labels.ts";
import { correlationBetween, correlationOf, type Profile } from "../profile/profile.ts";
import { kindOf, showsHand, type Row, type Warning } from "../sheet/row.ts";
import { quote } from "../text/problems.ts";
import { completed, intervalAround, withCaveat } from "./estimates.ts";
import { evidenceFrom } from "./evidence.ts";
import { isFixed, type Prepared } from "./prepare.ts";
import type { FitResult, FittedConstant } from "./result.ts";

type Findings = Omit<FitResult, "warnings">;

export interface HandEstimates {
  /** Only those that these rows set. The rest stay as the profile or the options have them. */
  readonly constants: Partial<Record<HandName, FittedConstant>>;
  /** Those that the profile has, and that these rows cannot determine. */
  readonly held: readonly HandName[];
  readonly evidence: HandEvidence;
  readonly solution: HandSolution;
  readonly summary: FittedHand;
}

/** Null if the rows say nothing of the hand. */
export function estimateHand(
  { profile, options }: Pick<Prepared, "profile" | "options">,
  engine: Constants,
  rows: readonly Row[],
): HandEstimates | null {
  const evidence = handEvidenceOf(rows, engine, options.onProgress);
  const { terms } = evidence;
  if (terms.length === 0) return null;
  const earlier = beliefOf(profile);
  const fixed = HAND_NAMES.map((name, part): Held | null =>
    isFixed(options, name) ? { value: logHandOf(engine)[part]!, sd: 0 } : null,
  );
  const first = solveHand(terms, fixed);
  const fixesSteadiness = isSteadinessKnown(summaryOf(evidence, first));
  const kept = HAND_NAMES.filter((name, part) => {
    if (fixed[part] || options.free?.includes(name) || determines(terms, first, part)) return false;
    const { provenance, sd, value } = profile.constants[name];
    if (isTrusted(provenance)) return true;
    // A few vague rows must not undo what other sheets' tallies gave.
    if (sheetsLeftOut(profile, name, rows).length > 0) return !fixesSteadiness;
    // One that was set by hand stays. One that nothing has measured follows the others, by the prior's correlation.
    const isTouched = terms.some(({ measures }) => measures.includes(part));
    return !isTouched && sd === null && value !== HAND_SPECS[name].value;
  });
  const holding = HAND_NAMES.map((name, part) =>
    kept.includes(name)
      ? { value: earlier.hand[part]!, sd: Math.sqrt(earlier.covariance[part]![part]!) }
      : fixed[part]!,
  );
  const solution = kept.length === 0 ? first : solveHand(terms, holding);
  const summary = summaryOf(evidence, solution);
  const constants = HAND_NAMES.flatMap((name, part) =>
    holding[part] ? [] : [[name, labelled(evidence, solution, summary, part)] as const],
  );
  return { constants: Object.fromEntries(constants), held: kept, evidence, solution, summary };
}

function isSteadinessKnown({ steadiness }: FittedHand): boolean {
  return steadiness !== null && steadiness.sd / steadiness.value < DETERMINED_BELOW * PRIOR_SD;
}

/** The sheets that the profile's value was measured from, and that none of these rows come from. */
function sheetsLeftOut({ constants, fittedFrom }: Profile, name: HandName, rows: readonly Row[]): string[] {
  const { provenance, source } = constants[name];
  const today = new Set(rows.map(({ file }) => sheetName(file)));
  const earlier = provenance === "reconstructed" ? [] : fittedFrom.filter(({ file }) => cites(source, file));
  return earlier.map(({ file }) => sheetName(file)).filter((file) => !today.has(file));
}

/** Rows are not pooled across fits, and a player who adds a series to their tallies would expect them to be. */
function aboutEarlierSheets(
  { profile }: Prepared,
  { constants }: HandEstimates,
  rows: readonly Row[],
): Warning[] {
  const files = [...new Set(HAND_NAMES.flatMap((name) => sheetsLeftOut(profile, name, rows)))];
  if (files.length === 0) return [];
  const outcome =
    Object.keys(constants).length === 0
      ? "These rows are too few to replace it, so it stays as it is"
      : "What these rows determine replaces it, and is not added to it";
  const message = `The profile's hand was fitted to ${listSome(files)}. ${outcome}. To use all the rows, fit the sheets together.`;
  return [{ code: "hand-not-pooled", message, rows: [] }];
}

function rowsOf(terms: readonly Term[]): Row[] {
  return [...new Set(terms.flatMap(({ rows }) => rows))];
}

function numbersOf(
  solution: HandSolution,
  part: number,
): Pick<FittedConstant, "value" | "sd" | "interval95" | "origin"> {
  const { value: centre, bounds } = HAND_SPECS[HAND_NAMES[part]!];
  const valueAt = (logarithm: number): number => clamp(centre * Math.exp(logarithm), ...bounds);
  const [value, [low, high]] = [valueAt(solution.hand[part]!), solution.intervalOf(part)];
  const sd = value * Math.sqrt(solution.covariance[part]![part]!);
  return { value, sd, interval95: [valueAt(low), valueAt(high)], origin: "rows" };
}

function labelled(
  evidence: HandEvidence,
  solution: HandSolution,
  summary: FittedHand,
  part: number,
): FittedConstant {
  const name = HAND_NAMES[part]!;
  const spec = HAND_SPECS[name];
  const numbers = numbersOf(solution, part);
  const behind = evidence.terms.filter(({ measures }) => measures.includes(part));
  const { provenance, words } = evidenceFrom(rowsOf(behind.length > 0 ? behind : evidence.terms), false);
  const qualified = fittedLabel([provenance, "qualified"]);
  if (HAND_BOUNDS[part]!.includes(solution.hand[part]!)) {
    const bound = `its bound of ${formatConstant(name, numbers.value, null)}`;
    const explanation = `It stops at ${bound}. Check the rows' units, and that each series or spot was one shot repeated.`;
    return completed(spec, {
      ...numbers,
      status: "at-bound",
      provenance: "reconstructed",
      source: `At a bound that ${words} would exceed.`,
      explanation,
    });
  }
  if (determines(evidence.terms, solution, part)) {
    const determined = completed(spec, {
      ...numbers,
      status: "determined",
      provenance,
      source: `Fitted to ${words}.`,
      explanation: `Determined by ${words}.`,
    });
    const caveat = caveatOn(evidence, solution, behind, part);
    return caveat === null ? determined : withCaveat({ ...determined, provenance: qualified }, caveat);
  }
  if (isSteadinessKnown(summary)) {
    return completed(spec, {
      ...numbers,
      status: "undetermined",
      provenance: qualified,
      source: `The hand's overall steadiness is fitted to ${words}. How it divides between force, angle and aim is mostly the prior.`,
      explanation: `Tallies fix only the hand's overall steadiness, and not how it divides between force, angle and aim. ${spec.cure}`,
    });
  }
  const why =
    behind.length > 0
      ? "The rows say too little of it."
      : "No row measures it, so it leans towards the rest of the hand.";
  return completed(spec, {
    ...numbers,
    status: "undetermined",
    provenance: "reconstructed",
    source: `Mostly the prior: not determined by ${words}.`,
    explanation: `${why} ${spec.cure}`,
  });
}

/** What a determined scatter rests on that may be wrong. */
function caveatOn(
  { strays }: HandEvidence,
  { widening }: HandSolution,
  behind: readonly Term[],
  part: number,
): string | null {
  if (widening > 1) return "No one hand fits all the rows.";
  const inSeries = rowsOf(behind.filter(({ source }) => source === "series"));
  if (strays.some((row) => inSeries.includes(row)))
    return "A shot far from the rest of its series inflates it.";
  if (inSeries.length > 0) {
    const isGuessed = ({ measured }: Row): boolean =>
      Object.values(measured).every(({ defaultSd }) => defaultSd);
    return inSeries.some(isGuessed)
      ? "The errors of measuring are taken out of it, and they are defaults here. Give your own sds."
      : null;
  }
  const isUnstyled = ({ kind, tilt, measured }: Row): boolean =>
    kind === "stop" && (tilt === undefined || !measured.elevation);
  return part === FORCE && rowsOf(behind).some(isUnstyled)
    ? "How far a wink bounces depends on the style, which is assumed. Give the stops' tilt and elevation."
    : null;
}

/** The findings with the hand in them, and the warnings that it adds. */
export function withHand(prepared: Prepared, before: Findings): { findings: Findings; warnings: Warning[] } {
  const candidates = before.rows.flatMap(({ row, use }) => (use !== "excluded" && showsHand(row) ? row : []));
  const hand = candidates.length === 0 ? null : estimateHand(prepared, before.engine, candidates);
  if (hand === null) {
    refuseIfNothingIsFitted(before, candidates);
    return { findings: before, warnings: [] };
  }
  const { evidence, solution, summary } = hand;
  const held = hand.held.map((name) => {
    const { value, sd } = prepared.profile.constants[name];
    const spec = HAND_SPECS[name];
    const explanation = "Held as the profile has it, because these rows cannot determine it.";
    const kept = { ...before.constants[name], sd: sd ?? 0, interval95: intervalAround(spec, value, sd ?? 0) };
    return [name, completed(spec, { ...kept, status: "fixed", explanation })] as const;
  });
  const constants = { ...before.constants, ...Object.fromEntries(held), ...hand.constants };
  const names = [...before.names.filter((name) => !isOfHand(name)), ...HAND_NAMES];
  const correlation = (first: FittedName, second: FittedName): number =>
    isOfHand(first) && isOfHand(second) && first !== second
      ? correlationOf(
          solution.covariance,
          ...([first, second].map((name) => HAND_NAMES.indexOf(name)).sort((a, b) => a - b) as [
            number,
            number,
          ]),
        )
      : correlationBetween(before.covariance, first, second);
  const matrix = names.map((first) =>
    names.map((second) => correlation(first, second) * (constants[first].sd * constants[second].sd)),
  );
  const used = new Set(rowsOf(evidence.terms));
  const misfit = misfitOf(hand);
  const findings: Findings = {
    ...before,
    converged: before.converged && solution.converged,
    chiSquare: before.chiSquare + solution.chiSquare,
    degreesOfFreedom: before.degreesOfFreedom + Math.round(solution.degrees),
    names,
    constants,
    engine: {
      ...before.engine,
      ...Object.fromEntries(HAND_NAMES.map((name) => [name, constants[name].value])),
    },
    covariance: { names, matrix },
    rows: before.rows.map(({ reason, ...fitted }) =>
      used.has(fitted.row)
        ? { ...fitted, use: "fitted" }
        : { ...fitted, ...(reason !== undefined && { reason }) },
    ),
    misfits: [
      ...(before.misfits ?? []),
      ...(misfit ? [{ message: misfit.message, constants: HAND_NAMES }] : []),
    ],
    restsOnReconstructed:
      before.restsOnReconstructed || [...used].some(({ provenance }) => provenance === "reconstructed"),
    hand: summary,
  };
  return {
    findings,
    warnings: [
      ...(misfit ? [misfit] : []),
      ...aboutEarlierSheets(prepared, hand, candidates),
      ...cautionsOf(hand),
      ...unusedSeries(candidates, used),
    ],
  };
}

const SERIES_CURE = "A series needs at least two shots, each with its elevation and its speed or range.";

function refuseIfNothingIsFitted({ rows }: Findings, [first]: readonly Row[]): void {
  if (first === undefined || rows.some(({ use }) => use === "fitted")) return;
  throw new InputError(
    `${first.file}: no row has enough in it to inform a constant. Take ${first.kind} ${quote(first.id)} on line ${first.line}. ` +
      (first.kind === "shot" ? SERIES_CURE : kindOf(first.kind).whatToAdd(first)),
  );
}

function unusedSeries(candidates: readonly Row[], used: ReadonlySet<Row>): Warning[] {
  const rows = candidates.flatMap((row) => (row.kind === "shot" && !used.has(row) ? row.id : []));
  return rows.length === 0
    ? []
    : [
        {
          code: "uninformative",
          message: `${listSome(rows)}: nothing is learnt of the hand. ${SERIES_CURE}`,
          rows,
        },
      ];
}

const SOURCE_WORDS = { tally: "tallies", stop: "stops", series: "series" } as const;

function misfitOf({ evidence: { terms }, solution, summary, held }: HandEstimates): Warning | null {
  if (solution.widening === 1) return null;
  const worst = greatest(terms.keys(), (at) => Math.abs(solution.residuals[at]!))!;
  const sources = [...new Set(terms.map(({ source }) => SOURCE_WORDS[source]))];
  const tally = summary.tallies[worst];
  const example = tally
    ? ` From ${formatValue(tally.distance, null, MILLIMETRES)}, ${tally.successes} of ${tally.attempts} were made, where the fitted hand makes ${describeChance(tally)}.`
    : "";
  const talliesAlone = terms.filter(({ source }) => source === "tally");
  const [what, cure] =
    talliesAlone.length > 1 && solveHand(talliesAlone).widening > 1
      ? [
          "The engine's curve of chance against distance does not fit these tallies, with any hand.",
          "Check the distances and the counts, and give each row's tilt and elevation. If they are right, trust the tallies over the curve.",
        ]
      : held.length > 0
        ? [
            "These rows do not fit the hand that the profile holds.",
            `If the player has changed, fit again with --free ${held.join(",")}.`,
          ]
        : [
            `The ${listOf(sources)} do not all show the same hand.`,
            "Check that they are one player's, and that each series or spot was one shot repeated.",
          ];
  const message = `${what}${example} The hand's errors were widened by a factor of ${solution.widening.toFixed(1)}. ${cure}`;
  return { code: "model-misfit", message, rows: terms[worst]!.rows.map(({ id }) => id) };
}

function cautionsOf({
  evidence: { terms, dispersion, strays, unsided, pools },
  constants,
}: HandEstimates): Warning[] {
  const warnings: Warning[] = [];
  if (terms.every(({ source }) => source === "tally") && Object.keys(constants).length > 1) {
    const message =
      "Tallies alone fix only the hand's overall steadiness, which is enough to predict chances. How it divides between force, angle and aim is mostly the prior: a filmed series and some stops, fitted together with these, tell them apart.";
    warnings.push({ code: "steadiness-only", message, rows: [] });
  }
  const rough = pools.filter(
    ({ attempt, attempts, surface }) => attempt.target === "squop" && surface.worth < attempts,
  );
  if (rough.length > 0) {
    const rows = rough.flatMap((pool) => pool.rows.map(({ id }) => id));
    const message = `${listSome(rows)}: a long or flat squop hangs on how it lands, which the engine knows only roughly. So these say little of the hand, and your own counts are a better guide to such squops than its chances. Pots measure the hand better.`;
    warnings.push({ code: "rough-squops", message, rows });
  }
  if (dispersion > 1) {
    const tries = Math.round(sum(pools, ({ attempts }) => attempts) / dispersion);
    const message = `Tallies from the same distance differ by more than luck allows, as over good and bad days or between players. So they count as only ${tries} tries.`;
    warnings.push({ code: "errors-widened", message, rows: [] });
  }
  if (unsided.length > 0) {
    const rows = unsided.map(({ id }) => id);
    const message = `${listSome(rows)}: no sideways reading is negative, so each is taken as a distance from the line, on either side. Give those on one side a minus sign.`;
    warnings.push({ code: "unsigned-sideways", message, rows });
  }
  if (strays.length > 0) {
    const rows = strays.map(({ id }) => id);
    const message = `${listSome(rows)}: far from the rest of the series. If that was meant as another shot, clear its series cell.`;
    warnings.push({ code: "outlier", message, rows });
  }
  return warnings;
}
