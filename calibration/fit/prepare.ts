/** From sheets and options to the rows that take part, and the point where the search begins. */
import { FITTED_NAMES, FITTED_SPECS, type Constants, type FittedName } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { displayUnitOf, formatConstant, formatInterval } from "../display.ts";
import { chiSquareTail } from "../least-squares/distributions.ts";
import { zeros } from "../least-squares/vectors.ts";
import { constantsOf, type Profile } from "../profile/profile.ts";
import { distinguishSheets } from "../sheet/ids.ts";
import type { Row, Sheet } from "../sheet/row.ts";
import { quote } from "../text/problems.ts";
import { PARAMETERS } from "./parameters.ts";
import type { FitOptions } from "./result.ts";
import { refuseImpossibleShots } from "./rows/impossible.ts";
import { linearise, neighbourhoodOf } from "./rows/linearise.ts";
import type { Entry } from "./rows/row-model.ts";
import { TrialTable } from "./rows/trial-table.ts";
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

/** A ruler that is out by more than a half is not a ruler. */
const WORST_RULER = 0.5;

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
  refuseImpossibleShots(included, base, (row) => flightHangsTogether(row, base));
  let rulers = 0;
  const entries = sheets.flatMap(({ rows, rulerError = options.rulerError }) => {
    const ruler = rulerError ? { slot: PARAMETERS.length + rulers++, error: rulerError } : null;
    return rows.flatMap((row) => (row.exclude ? [] : (entryOf(row, base.model, ruler) ?? [])));
  });
  if (!entries.some(({ informs }) => informs.length > 0)) throw nothingToFit(sheets, included);
  return { sheets, profile, options, base, entries, rulers };
}

export function isFixed({ fix = {} }: FitOptions, name: FittedName): boolean {
  return fix[name] !== undefined;
}

function checkOptions(options: FitOptions): void {
  const { fix = {}, free = [], rulerError = 0 } = options;
  for (const name of [...Object.keys(fix), ...free]) {
    if (!(FITTED_NAMES as readonly string[]).includes(name)) {
      throw new InputError(
        `${quote(name)} is not a fitted constant. Choose from ${FITTED_NAMES.join(", ")}.`,
      );
    }
  }
  for (const name of FITTED_NAMES) {
    const { title, bounds } = FITTED_SPECS[name];
    const value = fix[name];
    if (value != null && !(value >= bounds[0] && value <= bounds[1])) {
      const range = formatInterval(bounds, null, displayUnitOf(name));
      throw new InputError(
        `${title} cannot be fixed at ${formatConstant(name, value, null)}. Give a value from ${range}.`,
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

/** Whether a shot has readings to spare, and they agree with one flight. Its force and tilt are set aside. */
function flightHangsTogether(
  { tilt: _tilt, measured: { force: _force, ...measured }, ...rest }: Row,
  base: Constants,
): boolean {
  const entry = entryOf({ ...rest, measured }, base.model, null);
  const block =
    entry && linearise(entry, neighbourhoodOf(base, new TrialTable(base), zeros(PARAMETERS.length)), 1);
  if (!block) return false;
  const chiSquare = block.residuals.reduce((sum, residual) => sum + residual ** 2, 0);
  return chiSquareTail(chiSquare, block.equations.length) > 0.001;
}
