/** What comes of testing a profile on rows that it has not seen. It is plain data in SI units, which a study stores. */
import { z } from "zod";
import { PURE_NUMBER, roundToSd, withUnit, type DisplayUnit } from "../display.ts";
import { Z_95 } from "../inference/distributions.ts";
import { QUANTITY_SPECS } from "../sheet/quantities.ts";
import { ROW_KINDS, type Quantity } from "../sheet/row.ts";

const VERDICT = z.enum(["holds", "fails", "cannot-tell"]);

const PREDICTION = z.strictObject({
  /** Of the row. */
  id: z.string(),
  file: z.string(),
  line: z.int(),
  source: z.string().optional(),
  kind: z.enum(ROW_KINDS),
  /** The title of the subject that it is judged with. */
  subject: z.string(),
  /** One of the row's quantities, or a tally's `successes`. */
  quantity: z.string(),
  /** Of a tally. */
  distance: z.number().optional(),
  attempts: z.int().optional(),
  measured: z.number(),
  predicted: z.number(),
  interval95: z.tuple([z.number(), z.number()]),
  held: z.boolean(),
  /** How far out the measurement is, on a scale where the interval runs from −1.96 to 1.96. */
  score: z.number(),
});

/** The predictions of one thing, such as the rotations of pot-style shots. They are judged together. */
const SUBJECT = z.strictObject({
  title: z.string(),
  verdict: VERDICT,
  held: z.int(),
  count: z.int(),
  /** By what share the measurements exceed the predictions, taken together. */
  shift: z.number(),
  /** With the errors that the rows share. */
  shiftSd: z.number(),
  message: z.string(),
});

export const CHECK_SHAPE = {
  verdict: VERDICT,
  /** The verdict and its reason, in a few sentences. */
  headline: z.string(),
  /** How many measurements lay within their intervals, out of `count`. */
  held: z.int(),
  count: z.int(),
  subjects: z.array(SUBJECT),
  predictions: z.array(PREDICTION),
  warnings: z.array(z.strictObject({ code: z.string(), message: z.string(), rows: z.array(z.string()) })),
};

export type Verdict = z.infer<typeof VERDICT>;
export type Prediction = z.infer<typeof PREDICTION>;
export type Subject = z.infer<typeof SUBJECT>;
export type CheckResult = z.infer<z.ZodObject<typeof CHECK_SHAPE>>;

export const VERDICT_WORDS: Readonly<Record<Verdict, string>> = {
  holds: "Holds",
  fails: "Fails",
  "cannot-tell": "Cannot tell",
};

export function unitOf({ quantity }: Pick<Prediction, "quantity">): DisplayUnit {
  return Object.hasOwn(QUANTITY_SPECS, quantity) ? QUANTITY_SPECS[quantity as Quantity].unit : PURE_NUMBER;
}

/** Each value with its unit, rounded to suit the interval. */
export function formatPrediction(
  prediction: Prediction,
): Record<"measured" | "predicted" | "interval", string> {
  const { attempts, measured, predicted, interval95 } = prediction;
  const unit = unitOf(prediction);
  const sd = (interval95[1] - interval95[0]) / (2 * Z_95 * unit.size);
  const isCount = attempts !== undefined;
  const rounded = (value: number): string =>
    isCount ? String(Number(value.toFixed(1))) : roundToSd(value / unit.size, sd / 5);
  return {
    measured: isCount ? `${measured} of ${attempts}` : withUnit(rounded(measured), unit),
    predicted: withUnit(rounded(predicted), unit),
    interval: withUnit(interval95.map(rounded).join(" to "), unit),
  };
}
