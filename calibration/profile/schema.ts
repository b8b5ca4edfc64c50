import { z } from "zod";
import {
  CONSTANT_SPECS,
  FELT_MODELS,
  FITTED_NAMES,
  specOf,
  type FeltModel,
  FLIGHT_MODELS,
  mapConstants,
  type ConstantName,
} from "../../engine/constants.ts";
import { PROVENANCES } from "../../engine/provenance.ts";
import { isStored, upgraded, withLaterConstants, type Upgrade } from "../../engine/stored-format.ts";
import { WINK_SIZES } from "../../engine/wink.ts";
import { displayUnitOf, formatConstant } from "../display.ts";
import { isSameChoice, titleOfChoice } from "./offsets.ts";
import {
  LONGEST_NAME,
  MOST_OFFSET_SETS,
  OFFSET_NAMES,
  priorConstant,
  PROFILE_FORMAT,
  PROFILE_VERSION,
  type Covariance,
  type Profile,
} from "./profile.ts";

const LONGEST_TEXT = 20_000;
/** In SI units: far above any real sd, and far below one whose square overflows. */
const LARGEST_SD = 1e15;
/** Room for rounding in a correlation that is 1, or in a matrix that is symmetric. */
const ROUNDING = 1e-6;

const origin = { provenance: z.enum(PROVENANCES), source: z.string().max(LONGEST_TEXT) };
const sd = z.number().min(0).max(LARGEST_SD).nullable();

function constantSchema(name: ConstantName, felt?: FeltModel): z.ZodType<Profile["constants"][ConstantName]> {
  const { bounds, unit } = specOf(name, felt);
  const inBounds = (value: number): boolean => value >= bounds[0] && value <= bounds[1];
  function outOfBounds(value: number): string {
    const inSi = Number((value * displayUnitOf(name).size).toPrecision(12));
    const guess = inBounds(inSi) ? ` Profiles are in SI units: did you mean ${inSi}?` : "";
    const shown =
      unit === "1" ? "" : ` ${unit} (${bounds.map((end) => formatConstant(name, end, null)).join(" to ")})`;
    return `is ${value}, outside ${bounds[0]} to ${bounds[1]}${shown}.${guess}`;
  }
  return z.strictObject({
    value: z.number().refine(inBounds, { error: ({ input }) => outOfBounds(input as number) }),
    sd,
    unit: z.literal(unit),
    ...origin,
  });
}

function covarianceFault({ names, matrix }: Covariance): string | null {
  if (new Set(names).size < names.length) return "names a constant twice.";
  if (matrix.length !== names.length || matrix.some((row) => row.length !== names.length)) {
    return `needs ${names.length} rows of ${names.length} numbers, one for each of its names.`;
  }
  const entry = (row: number, column: number): number => matrix[row]?.[column] ?? NaN;
  const negative = names.find((_, index) => entry(index, index) < 0);
  if (negative !== undefined) return `gives ${negative} a negative variance.`;
  for (const [row, first] of names.entries()) {
    for (const [column, second] of names.entries()) {
      const scale = Math.sqrt(entry(row, row) * entry(column, column));
      const pair = `${first} and ${second}`;
      if (Math.abs(entry(row, column) - entry(column, row)) > ROUNDING * scale)
        return `is not symmetric in ${pair}.`;
      if (Math.abs(entry(row, column)) > (1 + ROUNDING) * scale) return `correlates ${pair} by more than 1.`;
    }
  }
  return null;
}

const covariance = z
  .strictObject({
    names: z.array(z.enum(FITTED_NAMES)).max(FITTED_NAMES.length),
    matrix: z.array(z.array(z.number())),
  })
  .superRefine((value, context) => {
    const message = covarianceFault(value);
    if (message !== null) context.addIssue({ code: "custom", message });
  });

const offsetSet = z
  .strictObject({
    squidger: z
      .string()
      .max(LONGEST_NAME)
      .refine((name) => name.trim() !== "", { error: "is blank. Give the squidger a name." })
      .optional(),
    wink: z.enum(WINK_SIZES).optional(),
    constants: z.strictObject(
      Object.fromEntries(OFFSET_NAMES.map((name) => [name, constantSchema(name).optional()])),
    ),
  })
  .refine(({ squidger, wink }) => squidger !== undefined || wink !== undefined, {
    error: 'says neither which "squidger" nor which "wink" it is for. Give one, or both.',
  });

const offsets = z
  .array(offsetSet)
  .max(MOST_OFFSET_SETS, { abort: true })
  .superRefine((sets, context) => {
    const repeat = sets.find((set, index) => sets.findIndex((other) => isSameChoice(set, other)) < index);
    if (repeat)
      context.addIssue({
        code: "custom",
        message: `has two entries for: ${titleOfChoice(repeat)}. Keep one.`,
      });
  });

/** Versions 2 and 3 only add keys that may be absent. */
const UPGRADES: readonly Upgrade[] = [(stored) => stored, (stored) => stored];

/** Strict throughout: a key that was ignored would be lost at the next write. */
const latestFor = (felt: FeltModel): z.ZodType<Profile> =>
  z.strictObject({
    format: z.literal(PROFILE_FORMAT),
    version: z.literal(PROFILE_VERSION),
    name: z.string().max(LONGEST_NAME),
    model: z.enum(FLIGHT_MODELS),
    felt: z.enum(FELT_MODELS).optional(),
    constants: z.preprocess(
      (stored) => withLaterConstants(stored, (name) => priorConstant(CONSTANT_SPECS[name])),
      z.strictObject(mapConstants((name) => constantSchema(name, felt))),
    ),
    returnPerStiffness: z.strictObject({ value: z.number().positive().max(1), sd, ...origin }).nullable(),
    covariance,
    fittedFrom: z.array(
      z.strictObject({
        file: z.string().max(LONGEST_TEXT),
        sha256: z.string().max(LONGEST_NAME),
        rows: z.int().min(0),
      }),
    ),
    misfits: z
      .array(
        z.strictObject({
          message: z.string().max(LONGEST_TEXT),
          constants: z.array(z.enum(FITTED_NAMES)).min(1),
        }),
      )
      .optional(),
    fittedMasses: z
      .strictObject({
        largeMass: z.number().positive(),
        smallMass: z.number().positive(),
        largeShare: z.number().min(0).max(1),
        energyReturn: z.number().positive(),
      })
      .optional(),
    offsets: offsets.optional(),
  });

const LATEST = { linear: latestFor("linear"), power: latestFor("power") };

/** Takes a profile of any version up to this one. The felt's law sets the bounds of its stiffness. */
export const PROFILE_SCHEMA: z.ZodType<Profile> = z.unknown().transform((stored, context) => {
  const felt = isStored(stored) && stored.felt === "power" ? "power" : "linear";
  const { data, error } = LATEST[felt].safeParse(upgraded(stored, UPGRADES), { reportInput: true });
  context.issues.push(...((error?.issues ?? []) as z.core.$ZodRawIssue[]));
  return data ?? z.NEVER;
});
