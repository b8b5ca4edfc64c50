import { formatConstant, titleOf } from "../calibration/display.ts";
import { countOf, capitalised, listOf } from "../engine/words.ts";
import { isScatter } from "../calibration/fit/parameters.ts";
import type { FitResult, Status } from "../calibration/fit/result.ts";
import { DOUBTS, type Row, type Warning, describeRows } from "../calibration/sheet/row.ts";
import type { FittedName } from "../engine/constants.ts";
import { groups } from "d3";

export interface Finding {
  readonly topic: Status | "not-converged" | "reconstructed" | "caveat" | "check" | "next" | "untouched";
  readonly heading: string;
  /** Whole sentences, as plain text. They may hold users' ids. */
  readonly lines: readonly string[];
}

/** What a fit found, in words that a player can act on. */
export interface Verdict {
  readonly headline: string;
  /** Only those with something to say. */
  readonly findings: readonly Finding[];
}

const MOST_IDS = 6;
const MOST_OUTLIERS_EXPLAINED = 2;

/** What the rows or the options bear on comes first wherever a fit is shown, and the rest is folded away. */
export function constantsByRelevance({
  names,
  constants,
}: Pick<FitResult, "names" | "constants">): Record<"touched" | "untouched", FittedName[]> {
  const isTouched = (name: FittedName): boolean => constants[name].origin !== "profile";
  return { touched: names.filter(isTouched), untouched: names.filter((name) => !isTouched(name)) };
}

export function verdictOf(result: FitResult): Verdict {
  if (!result.converged) return NOT_CONVERGED;
  const used = result.rows.filter(({ use }) => use === "fitted").map(({ row }) => row);
  const { touched, untouched } = constantsByRelevance(result);
  const findings: Finding[] = [
    { topic: "determined", heading: "Determined", lines: determined(result) },
    { topic: "caveat", heading: "With a caveat", lines: caveats(result) },
    { topic: "undetermined", heading: "Not determined", lines: undetermined(result, touched) },
    { topic: "at-bound", heading: "At a limit", lines: explained(result, "at-bound", touched) },
    { topic: "fixed", heading: "Held fixed", lines: explained(result, "fixed", touched) },
    { topic: "reconstructed", heading: "Not measured", lines: reconstructed(result, used) },
    { topic: "check", heading: "To check", lines: doubts(result) },
    {
      topic: "next",
      heading: "Measure next",
      lines: result.advice.slice(0, 1).map(({ message }) => message),
    },
    {
      topic: "untouched",
      heading: "Not determined by these rows, and left as they were",
      lines: [...explained(result, "undetermined", untouched), ...explained(result, "fixed", untouched)],
    },
  ];
  return { headline: headline(result, used), findings: findings.filter(({ lines }) => lines.length > 0) };
}

const SAID_BY_VERDICT = [
  "at-bound",
  "combination",
  "follows-stiffness",
  "held",
  "reconstructed-rows",
  "scatter-from-prior",
];

/** Scripts get every warning. A reader of the verdict needs only those that it has not said. */
export function warningsBeyondVerdict({ warnings }: FitResult): Warning[] {
  return warnings.filter(({ code }) => !SAID_BY_VERDICT.includes(code));
}

const NOT_CONVERGED: Verdict = {
  headline: "The fit did not converge, so none of its numbers should be used.",
  findings: [
    {
      topic: "not-converged",
      heading: "To check",
      lines: [
        "Look for a row with a wrong unit or a slipped decimal point. Correct or exclude it, and fit again.",
      ],
    },
  ],
};

function withStatus(result: FitResult, status: Status): FittedName[] {
  return result.names.filter((name) => result.constants[name].status === status);
}

function inLowerCase(name: FittedName): string {
  return titleOf(name).toLowerCase();
}

function headline(result: FitResult, used: readonly Row[]): string {
  const found = withStatus(result, "determined").length;
  const total = result.names.length;
  const share = found === total ? "all" : `${found === 0 ? "none" : found} of the`;
  const verb = used.length === 1 ? "determines" : "determine";
  // Tallies fix no one constant, and yet predict chances, which is what their player came for.
  const chance = result.hand?.message;
  const learnt =
    chance && found === 0
      ? `${used.length === 1 ? "measures" : "measure"} its overall steadiness`
      : `${verb} ${share} ${total} constants`;
  const claim = `${chance ? `${chance} ` : ""}${capitalised(describeRows(used))} ${learnt}`;
  const invented = used.filter(({ provenance }) => provenance === "reconstructed").length;
  if (invented === 0) return `${claim}.`;
  if (invented < used.length) return `${claim}, partly from reconstructed rows.`;
  return `${claim}, ${found === 0 && !chance ? "and" : "but"} ${used.length === 1 ? "the row is" : "every row is"} reconstructed, not measured.`;
}

function determined(result: FitResult): string[] {
  const values = withStatus(result, "determined").map((name) => {
    const { value, sd, provenance } = result.constants[name];
    return `${inLowerCase(name)} ${formatConstant(name, value, sd)}${provenance === "qualified" ? " (qualified)" : ""}`;
  });
  return values.length === 0 ? [] : [`${capitalised(listOf(values))}.`];
}

function caveats(result: FitResult): string[] {
  const named = withStatus(result, "determined").filter(
    (name) => result.constants[name].caveat !== undefined,
  );
  return groups(named, (name) => result.constants[name].caveat).map(
    ([caveat, names]) => `${capitalised(listOf(names.map(inLowerCase)))}. ${caveat}`,
  );
}

/** Constants that share an explanation share a line. */
function explained(result: FitResult, status: Status, among: readonly FittedName[]): string[] {
  const lines = new Map<string, string[]>();
  // The scatters come last, because they matter least to a player.
  const names = withStatus(result, status)
    .filter((name) => among.includes(name))
    .sort((a, b) => Number(isScatter(a)) - Number(isScatter(b)));
  for (const name of names) {
    const { explanation, value, sd } = result.constants[name];
    const shown =
      status === "undetermined" ? "" : ` (${formatConstant(name, value, status === "fixed" ? sd : null)})`;
    lines.set(explanation, [...(lines.get(explanation) ?? []), inLowerCase(name) + shown]);
  }
  return Array.from(lines, ([explanation, titles]) => `${capitalised(listOf(titles))}. ${explanation}`);
}

const COMBINATION_PARTS = {
  returnPerStiffness: ["energyReturn", "feltStiffness"],
  offsetAtTilt: ["squopOffset", "potOffset"],
} as const;

function undetermined(result: FitResult, among: readonly FittedName[]): string[] {
  const combinations = result.combinations.filter(({ name }) =>
    COMBINATION_PARTS[name].some((part) => result.constants[part].status === "undetermined"),
  );
  return [...explained(result, "undetermined", among), ...combinations.map(({ explanation }) => explanation)];
}

function reconstructed(result: FitResult, used: readonly Row[]): string[] {
  const invented = used.filter(({ provenance }) => provenance === "reconstructed");
  if (invented.length === 0) return [];
  const resting = [...withStatus(result, "determined"), ...withStatus(result, "at-bound")]
    .filter((name) => result.constants[name].provenance === "reconstructed")
    .map(inLowerCase);
  const ids = listOf(
    invented.map(({ id }) => id),
    MOST_IDS,
  );
  const rows = `${countOf(invented.length, "reconstructed row")}${invented.length < used.length ? ` (${ids})` : ""}`;
  const subject = resting.length === 0 ? "This fit" : capitalised(listOf(resting));
  return [
    `${subject} ${resting.length > 1 ? "rest" : "rests"} on ${rows}: invented numbers, which say nothing of a real mat.`,
    "To replace them, fit a sheet of your own measurements, or digitise a photograph or a video in the Measure notebook.",
  ];
}

const TO_CHECK = [
  "group-effect",
  "wrong-unit",
  "coarse-counts",
  "unexpected-value",
  "repeated-rows",
  ...DOUBTS,
  "influence",
  "model-misfit",
];

function doubts(result: FitResult): string[] {
  const lines = result.warnings.filter(({ code }) => TO_CHECK.includes(code)).map(({ message }) => message);
  const ids = result.outliers.map(({ id }) => id);
  if (ids.length <= MOST_OUTLIERS_EXPLAINED)
    return [...result.outliers.map(({ message }) => message), ...lines];
  const weight = result.robust ? "with less weight" : "at full weight";
  return [
    `${listOf(ids, MOST_IDS)} lie far from the other rows. They are still in the fit, ${weight}.`,
    ...lines,
  ];
}
