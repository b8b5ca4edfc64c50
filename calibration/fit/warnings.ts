/** A fit's warnings, in words. */
import type { FittedName } from "../../engine/constants.ts";
import { launchStiffness } from "../../engine/laws/felt.ts";
import { countOf, listOf, listSome } from "../../engine/words.ts";
import { DOUBTS, ROW_KINDS, SUSPECT_TRACK, type Warning } from "../sheet/row.ts";
import type { Analysis } from "./analyse.ts";
import { findColumn } from "./columns.ts";
import { DOUBT_WORDS } from "./evidence.ts";
import { isFixed } from "./prepare.ts";
import type { FitResult, FittedConstant, FittedRow } from "./result.ts";

type Findings = Omit<FitResult, "warnings">;

/** One sentence each for this many outliers, and one for all the rest. */
const OUTLIERS_SPELT_OUT = 20;

/** Most urgent first. A fault in a whole column comes before the outliers and the misfit that it causes. */
export function warningsOf(
  analysis: Analysis,
  result: Findings,
  ofColumns: readonly Warning[],
  ofFit: readonly Warning[],
): Warning[] {
  return [
    ...aboutConvergence(result),
    ...ofColumns,
    ...analysis.repeatWarnings,
    ...aboutOutliers(result),
    ...ofFit,
    ...aboutWidening(result).map((warning) => (result.groups ? ofPooledFit(warning) : warning)),
    ...aboutConstants(analysis, result),
    ...aboutModel(analysis, result),
    ...aboutRows(analysis, result),
    ...analysis.sheets.flatMap(({ notices }) => notices.filter((notice) => !isAnswered(notice, analysis))),
  ];
}

/** Beside groups, rows that disagree as one need not disagree within any group. */
export function ofPooledFit(warning: Warning): Warning {
  return ["errors-widened", "model-misfit"].includes(warning.code)
    ? { ...warning, message: `With all the groups as one: ${lowerFirst(warning.message)}` }
    : warning;
}

/** A column that the fit is grouped by, or has a trend against, is not going unread. */
function isAnswered({ columns = [] }: Warning, { options: { by = [], trend = [] } }: Analysis): boolean {
  const listed = columns.map((name) => ({ name }));
  const asked = [...by, ...trend].map((name) => findColumn(listed, name));
  return listed.length > 0 && listed.every((column) => asked.includes(column));
}

function general(code: string, message: string): Warning {
  return { code, message, rows: [] };
}

function aboutConvergence({ converged }: Findings): Warning[] {
  const message =
    "The fit did not converge, so these values cannot be trusted or written. Check the units, and exclude any row that is far from the rest.";
  return converged ? [] : [general("not-converged", message)];
}

function aboutOutliers({ outliers }: Findings): Warning[] {
  const named = outliers
    .slice(0, OUTLIERS_SPELT_OUT)
    .map(({ id, message }) => ({ code: "outlier", message, rows: [id] }));
  const rest = outliers.slice(OUTLIERS_SPELT_OUT).map(({ id }) => id);
  if (rest.length === 0) return named;
  return [...named, { code: "outlier", message: `Also far from the rest: ${listSome(rest)}.`, rows: rest }];
}

function aboutWidening({ widening }: Findings): Warning[] {
  return ROW_KINDS.filter((kind) => widening[kind] > 1).map((kind) => {
    const factor = widening[kind].toFixed(widening[kind] < 1.1 ? 2 : 1);
    return general(
      "errors-widened",
      `The ${kind} rows disagree by more than their sds allow, so their errors were widened by a factor of ${factor}.`,
    );
  });
}

function aboutConstants(
  { options, parameters }: Analysis,
  { names, constants, combinations }: Findings,
): Warning[] {
  const where = (test: (constant: FittedConstant, name: FittedName) => boolean): FittedName[] =>
    names.filter((name) => test(constants[name], name));
  const explained = (code: string) => (name: FittedName) =>
    general(code, `${parameters.spec(name).title}: ${lowerFirst(constants[name].explanation)}`);
  const titles = (list: FittedName[]): string => listOf(list.map((name) => parameters.wordsFor(name)));
  const held = where(
    ({ status, origin }, name) => status === "fixed" && origin === "profile" && !isFixed(options, name),
  );
  const guessed = where(
    ({ status, origin }, name) =>
      parameters.scatters.includes(name) && status === "undetermined" && origin === "rows",
  );
  const partsKnown =
    where(
      ({ status }, name) =>
        (name === "energyReturn" || name === "feltStiffness") && status === "undetermined",
    ).length === 0;
  const warnings = [
    ...where(({ status }) => status === "at-bound").map(explained("at-bound")),
    ...where(({ status, origin }) => origin === "ratio" && status !== "at-bound").map(
      explained("follows-stiffness"),
    ),
    ...combinations
      .filter(({ name }) => name === "offsetAtTilt" || !partsKnown)
      .map(({ explanation }) => general("combination", explanation)),
  ];
  if (held.length > 0)
    warnings.push(
      general(
        "held",
        `Held as the profile has them, because these rows cannot determine them: ${titles(held)}.`,
      ),
    );
  if (guessed.length > 0) {
    const message = `The shots are too few or too rough to measure the ${titles(guessed)}, so the error bars lean on the prior, a tenth of the offset. Ten shots of a style will do.`;
    warnings.push(general("scatter-from-prior", message));
  }
  return warnings;
}

function aboutModel({ profile, options }: Analysis, { model, combinations, engine }: Findings): Warning[] {
  const warnings: Warning[] = [];
  const remeasured = combinations.some(({ name }) => name === "returnPerStiffness");
  const ratio = remeasured ? null : profile.returnPerStiffness;
  if (ratio !== null && isFixed(options, "energyReturn")) {
    // A shot's length goes as its speed squared, and so as η/K.
    const percent = Math.round((100 * engine.energyReturn) / launchStiffness(engine) / ratio.value);
    const message = `With the energy return fixed, shots will go about ${percent}% as far as the profile's forces showed. Leave it free to keep their lengths.`;
    if (percent !== 100) warnings.push(general("ratio-lost", message));
  }
  if (ratio !== null && model !== profile.model) {
    const message = `The profile's forces were fitted in the ${profile.model} model, so in the ${model} model shots will miss their measured lengths a little. Fit that sheet again too.`;
    warnings.push(general("model-changed", message));
  }
  if (options.fix?.dragCoefficient !== undefined && model !== "air") {
    warnings.push(general("unused-option", "The drag coefficient is fixed, but only the air model uses it."));
  }
  if (isFixed(options, "feltExponent") && engine.felt !== "power") {
    warnings.push(
      general("unused-option", "The felt exponent is fixed, but only the power law uses it (--felt power)."),
    );
  }
  return warnings;
}

function aboutRows({ copies }: Analysis, { rows }: Findings): Warning[] {
  const warnings: Warning[] = [];
  const add = (
    code: string,
    test: (row: FittedRow) => boolean,
    describe: (ids: string[]) => string,
  ): void => {
    const ids = rows.filter(test).map(({ row }) => row.id);
    if (ids.length > 0) warnings.push({ code, message: describe(ids), rows: ids });
  };
  for (const cure of new Set(rows.flatMap(({ use, reason }) => (use === "uninformative" ? [reason] : [])))) {
    add(
      "uninformative",
      ({ use, reason }) => use === "uninformative" && reason === cure,
      (ids) => `${listSome(ids)}: too few quantities to inform any constant. ${cure}`,
    );
  }
  for (const doubt of DOUBTS) {
    const { what, cure } = DOUBT_WORDS[doubt];
    add(
      doubt,
      ({ use, row }) => use === "fitted" && row.doubts?.includes(doubt) === true,
      (ids) => `${listSome(ids)}: nothing is calibrated on ${what}. ${cure}`,
    );
  }
  add(
    "no-tilt",
    ({ use, row: { kind, tilt, measured } }) =>
      use === "fitted" &&
      kind === "shot" &&
      tilt === undefined &&
      Boolean(measured.rotation ?? measured.spin),
    (ids) =>
      `${listSome(ids)}: with no tilt, the spin cannot be credited to either offset. Add a tilt column (squop or pot).`,
  );
  add(
    "down-weighted",
    ({ weight }) => weight < 0.5,
    (ids) => `The robust loss gives little or no weight to ${listSome(ids)}.`,
  );
  const isSuspect = ({ row }: FittedRow): boolean => row.exclude?.startsWith(SUSPECT_TRACK) === true;
  add("excluded", isSuspect, (ids) => {
    const why = rows.find(isSuspect)!.reason!.slice(SUSPECT_TRACK.length).trim();
    const first = ids.length === 1 ? "" : `For ${ids[0]}: `;
    return `${countOf(ids.length, "row")} left out because the track was suspect: ${listSome(ids)}. ${first}${why}`;
  });
  add(
    "excluded",
    (fitted) => fitted.use === "excluded" && !isSuspect(fitted) && !copies.has(fitted.row),
    (ids) => `${countOf(ids.length, "row")} left out as you asked: ${listSome(ids)}.`,
  );
  add(
    "reconstructed-rows",
    ({ use, row }) => use === "fitted" && row.provenance === "reconstructed",
    (ids) =>
      `These results rest on ${countOf(ids.length, "reconstructed row")}, which no one measured. To replace them, fit a sheet of your own measurements.`,
  );
  return warnings;
}

function lowerFirst(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}
