/** From sheets and options to the rows that take part. */
import type { Constants } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { constantsOf, type Profile } from "../profile/profile.ts";
import { distinguishSheets } from "../sheet/ids.ts";
import type { Row, Sheet } from "../sheet/row.ts";
import { quote } from "../text/problems.ts";
import { checkOptions } from "./options.ts";
import { PARAMETERS } from "./parameters.ts";
import type { FitOptions } from "./result.ts";
import { refuseImpossibleShots } from "./rows/impossible.ts";
import type { Entry } from "./rows/row-model.ts";
import { entryOf, whatToAdd } from "./rows/usefulness.ts";

export interface FitRequest {
  readonly sheets: readonly Sheet[];
  readonly profile: Profile;
  readonly options?: FitOptions;
}

export interface Prepared {
  readonly sheets: readonly Sheet[];
  readonly profile: Profile;
  readonly options: FitOptions;
  /** The profile's constants, with the model and the values that the options give. */
  readonly base: Constants;
  readonly entries: readonly Entry[];
  /** How many sheets have a ruler error. */
  readonly rulers: number;
}

export function prepare({ sheets: given, profile, options = {} }: FitRequest): Prepared {
  checkOptions(options);
  const sheets = distinguishSheets(given);
  const values = Object.entries(options.fix ?? {}).filter(([, value]) => value != null);
  const base = {
    ...constantsOf(profile),
    ...Object.fromEntries(values),
    model: options.model ?? profile.model,
  };
  const included = sheets.flatMap(({ rows }) => rows.filter((row) => !row.exclude));
  refuseImpossibleShots(included, base);
  let rulers = 0;
  const entries = sheets.flatMap(({ rows, rulerError = options.rulerError }) => {
    const ruler = rulerError ? { slot: PARAMETERS.length + rulers++, error: rulerError } : null;
    return rows.flatMap((row) => (row.exclude ? [] : (entryOf(row, base.model, ruler) ?? [])));
  });
  if (!entries.some(({ informs }) => informs.length > 0)) throw nothingToFit(sheets, included);
  return { sheets, profile, options, base, entries, rulers };
}

function nothingToFit(sheets: readonly Sheet[], included: readonly Row[]): InputError {
  const [first] = included;
  const files = sheets.map(({ file }) => file).join(", ");
  if (sheets.every(({ rows }) => rows.length === 0))
    return new InputError("There are no rows to fit. Give a sheet of measurements.");
  if (first === undefined)
    return new InputError(`${files}: every row is excluded. Clear the exclude cell of at least one.`);
  return new InputError(
    `${files}: no row has enough in it to inform a constant. ` +
      `Take ${first.kind} ${quote(first.id)} on line ${first.line}. ${whatToAdd(first)}`,
  );
}
