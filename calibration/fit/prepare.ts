/** From sheets and options to the rows that take part. */
import { group } from "d3";
import type { Constants, FittedName } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { checkLaws } from "../../engine/laws/own-laws.ts";
import { constantUnit, formatInterval } from "../display.ts";
import { normalQuantile } from "../inference/distributions.ts";
import { profileToFit } from "../profile/felt.ts";
import { constantsOf, priorConstant, type Profile } from "../profile/profile.ts";
import { distinguishSheets } from "../sheet/ids.ts";
import {
  isTallyOrStop,
  kindOf,
  showsHand,
  SUSPECT_TRACK,
  type Row,
  type Sheet,
  type Warning,
} from "../sheet/row.ts";
import { CellsError, quote } from "../text/problems.ts";
import { FitModel, type Entry } from "./model.ts";
import { FitParameters } from "./parameters.ts";
import { copiesIn, copyWarnings, withoutRepeatedSheets } from "./repeats.ts";
import type { FitOptions } from "./result.ts";
import { allotSlots } from "./shared-errors.ts";
import { isTrusted } from "../profile/labels.ts";

export interface FitRequest {
  readonly sheets: readonly Sheet[];
  readonly profile: Profile;
  readonly options?: FitOptions;
}

export interface Prepared {
  readonly sheets: readonly Sheet[];
  /** With priors for any constants of the options' own laws. */
  readonly profile: Profile;
  readonly options: FitOptions;
  /** The profile's constants, with the laws and the values that the options give. */
  readonly base: Constants;
  readonly parameters: FitParameters;
  readonly model: FitModel;
  readonly entries: readonly Entry[];
  /** One row for each weak label and each set of doubts, to show quickly which there are. */
  readonly weakRows: readonly Row[];
  /** How many coordinates there are: the parameters, and then the errors that rows share. */
  readonly size: number;
  /** Each row that is left out as a copy, and the row that it repeats. */
  readonly copies: ReadonlyMap<Row, Row>;
  readonly repeatWarnings: readonly Warning[];
}

/** A ruler that is out by more than a half is not a ruler. */
const WORST_RULER = 0.5;
/** Each reading gets this many sds in its row's favour, and more on a sheet so long that chance would exceed it. */
const LEAST_ALLOWANCE = 3;

export function prepare({ sheets: given, profile: saved, options = {} }: FitRequest): Prepared {
  checkLaws(options.laws);
  const stored = profileToFit(saved, options.laws?.feltLaw ? "linear" : options.felt, options.fix);
  const playedBy = {
    ...constantsOf(stored),
    ...options.laws,
    model: options.model ?? stored.model,
  };
  const parameters = new FitParameters(playedBy);
  checkOptions(options, parameters);
  const own = parameters.all.filter((name) => !(name in stored.constants));
  const priors = own.map((name) => [name, priorConstant(parameters.spec(name))] as const);
  const profile = { ...stored, constants: { ...stored.constants, ...Object.fromEntries(priors) } };
  const base: Constants = {
    ...playedBy,
    ...Object.fromEntries(priors.map(([name, { value }]) => [name, value])),
    ...Object.fromEntries(Object.entries(options.fix ?? {}).filter(([, value]) => value != null)),
  };

  const distinct = withoutRepeatedSheets(given);
  const sheets = distinguishSheets(distinct.sheets);
  const included = sheets.flatMap(({ rows }) => rows.filter((row) => !row.exclude));
  refuseImpossibleRows(included, base);
  const model = new FitModel(base, parameters);
  const { size, slotsOf } = allotSlots(sheets, options.rulerError, parameters.names.length);
  const usable = sheets.map((sheet) =>
    sheet.rows.flatMap((row) => (row.exclude ? [] : (model.entryOf(row, slotsOf(sheet, row)) ?? []))),
  );
  const copies = copiesIn(
    sheets.map(({ rows }, index) => [
      ...usable[index]!.map(({ row }) => row),
      ...rows.filter((row) => !row.exclude && isTallyOrStop(row.kind)),
    ]),
  );
  const entries = usable.flat().filter(({ row }) => !copies.has(row));
  if (!entries.some(({ informs }) => informs.length > 0) && !included.some(showsHand))
    throw nothingToFit(sheets, included);
  const weak = entries.flatMap(({ row }) => (row.doubts || !isTrusted(row.provenance) ? row : []));
  const weakRows = [...new Map(weak.map((row) => [`${row.provenance} ${row.doubts?.join()}`, row])).values()];
  const repeatWarnings = [...distinct.warnings, ...copyWarnings(copies)];
  return {
    sheets,
    profile,
    options,
    base,
    parameters,
    model,
    entries,
    weakRows,
    size,
    copies,
    repeatWarnings,
  };
}

export function isFixed({ fix = {} }: FitOptions, name: FittedName): boolean {
  return fix[name] !== undefined;
}

function checkOptions(options: FitOptions, parameters: FitParameters): void {
  const { fix = {}, free = [], rulerError = 0 } = options;
  for (const name of [...Object.keys(fix), ...free]) {
    if (!parameters.all.includes(name as FittedName))
      throw new InputError(
        `${quote(name)} is not a fitted constant. Choose from ${parameters.all.join(", ")}.`,
      );
  }
  for (const name of parameters.all) {
    const { title, bounds, unit } = parameters.spec(name);
    const value = fix[name];
    if (value != null && !(value >= bounds[0] && value <= bounds[1])) {
      const range = formatInterval(bounds, null, constantUnit(unit));
      throw new InputError(
        `${title} cannot be fixed at ${parameters.format(name, value, null)}. Give a value from ${range}.`,
      );
    }
    if (isFixed(options, name) && free.includes(name))
      throw new InputError(`${title} is both fixed and freed. Choose one.`);
  }
  if (!(rulerError >= 0 && rulerError <= WORST_RULER)) {
    const percent = Number((100 * rulerError).toPrecision(4));
    throw new InputError(
      `A ruler error of ${percent}% cannot be used. Give one from 0 to ${100 * WORST_RULER}%; 1% is usual for a tape.`,
    );
  }
}

/** A row that no constants could give is a mistake in the sheet. */
function refuseImpossibleRows(rows: readonly Row[], constants: Constants): void {
  const allowance = Math.max(LEAST_ALLOWANCE, normalQuantile(1 - 0.1 / Math.max(rows.length, 1)));
  const problems = rows.flatMap((row) => {
    const why = kindOf(row.kind).whyImpossible?.(row, constants, allowance);
    const { file, line, kind, id } = row;
    return why
      ? { file, problem: { line, column: null, value: "", message: `${kind} ${quote(id)} ${why}` } }
      : [];
  });
  const errors = Array.from(
    group(problems, ({ file }) => file),
    ([file, found]) =>
      new CellsError(
        file,
        found.map(({ problem }) => problem),
      ),
  );
  if (errors.length > 1) throw new InputError(errors.map(({ message }) => message).join("\n"));
  if (errors[0] !== undefined) throw errors[0];
}

function nothingToFit(sheets: readonly Sheet[], included: readonly Row[]): InputError {
  const [first] = included;
  const files = sheets.map(({ file }) => file).join(", ");
  const reason = sheets.flatMap(({ rows }) => rows)[0]?.exclude;
  if (first !== undefined) {
    return new InputError(
      `${files}: no row has enough in it to inform a constant. ` +
        `Take ${first.kind} ${quote(first.id)} on line ${first.line}. ${kindOf(first.kind).whatToAdd(first)}`,
    );
  }
  if (reason === undefined) return new InputError("There are no rows to fit. Give a sheet of measurements.");
  return new InputError(
    reason.startsWith(SUSPECT_TRACK)
      ? `${files}: every row is excluded, the first because of its track. ${reason}`
      : `${files}: every row is excluded. Clear the exclude cell of at least one.`,
  );
}
