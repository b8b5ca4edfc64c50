/** Synthetic sheets, for teaching and for checks. Every row is labelled reconstructed, and its source says synthetic. */
import {
  FITTED_NAMES,
  FITTED_SPECS,
  PRIOR_CONSTANTS,
  type Constants,
  type FittedName,
  type FlightModel,
} from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { handOf, strayStroke } from "../../engine/hand.ts";
import { forceFor, launchSpeed } from "../../engine/laws/felt.ts";
import { offsetAt } from "../../engine/laws/launch.ts";
import { seededRandom, type Random } from "../../engine/random.ts";
import { DEGREE } from "../../engine/units.ts";
import { winkOf } from "../../engine/wink.ts";
import { displayUnitOf, formatConstant, formatInterval } from "../display.ts";
import { omit, type Experiment } from "../kinds/kind.ts";
import { KINDS } from "../kinds/registry.ts";
import { shotOf } from "../kinds/shot.ts";
import { defaultSdOf, QUANTITY_SPECS, roundForSheet } from "../sheet/quantities.ts";
import {
  kindOf,
  mapKinds,
  ROW_KINDS,
  type Measurement,
  type Quantity,
  type Row,
  type RowKind,
  type Sheet,
} from "../sheet/row.ts";

/** How many `shots`, `drops` and so on. Each kind has its usual count. */
export type RowCounts = Readonly<Partial<Record<(typeof KINDS)[RowKind]["plural"], number>>>;

export interface SynthOptions extends RowCounts {
  readonly seed: number | string;
  readonly truths?: Readonly<Partial<Record<FittedName, number>>>;
  /** Draw the truths that are not chosen from the seed. Otherwise they are the priors' centres. */
  readonly hidden?: boolean;
  /** The hand's scatter as a share of each offset, where the truths do not give it. A tenth unless given. */
  readonly scatter?: number;
  readonly model?: FlightModel;
  /** Multiplies every measuring error and its stated sd. At 0 the values are exact and the sds are the usual ones. */
  readonly noise?: number;
  /** Whether shots have their force noted. They do unless this is `false`. */
  readonly forces?: boolean;
  /** How many more shots to play as one series: the same pot, over and over, by the true hand. */
  readonly series?: number;
  /** The winks, mat and pot. */
  readonly equipment?: Constants;
}

export interface Synthetic {
  readonly rows: Row[];
  readonly truths: Constants;
}

const FILE = "synthetic.csv";
const MOST_ROWS = 100_000;
const MOST_NOISE = 10;
const MOST_SCATTER = 1;

/** A quantity that cannot be zero gets an sd of at most this share, so that noise never makes it negative. */
const LARGEST_RELATIVE_SD = 0.15;

export function synthesise(options: SynthOptions): Synthetic {
  const { seed, noise = 1, series = 0 } = options;
  const counts = mapKinds((kind) => options[KINDS[kind].plural] ?? KINDS[kind].synthetic.usualCount);
  checkOptions(options, { ...counts, shot: counts.shot + series });
  const truths = truthsOf(options);
  const random = seededRandom(seed, "synth");
  const read = (quantity: Quantity, value: number): Measurement => {
    const { values, carefulSd } = QUANTITY_SPECS[quantity];
    const isPositive = values === "positive" || values === "slope";
    const sd = Math.min(carefulSd * (noise || 1), isPositive ? LARGEST_RELATIVE_SD * value : Infinity);
    if (noise === 0) return { value, sd };
    // Figures beyond a hundredth of the sd say nothing, and make the sheet hard to read.
    const figures = Math.min(3 + Math.ceil(Math.log10(1 + Math.abs(value) / sd)), 15);
    const reading = roundForSheet(quantity, random.normal(value, sd), figures);
    return { value: values === "not negative" ? Math.max(reading, 0) : reading, sd };
  };
  const drawn = mapKinds((kind) => kindOf(kind).synthetic.draw(truths, counts[kind], random));
  drawn.shot.push(...Array.from({ length: series }, () => drawRepeat(truths, random)));
  // A hidden sheet does not carry its seed, which would give the truths away.
  const source = options.hidden ? "synthetic" : `synthetic (seed ${seed})`;
  let line = 2;
  const rows = ROW_KINDS.flatMap((kind) =>
    drawn[kind].map((experiment, index) => {
      const place = {
        kind,
        id: `${KINDS[kind].synthetic.prefix}${index + 1}`,
        file: FILE,
        line: line++,
        source,
      };
      const isMeant = (quantity: Quantity): boolean =>
        quantity === "distance" || (kind === "stop" && quantity === "elevation");
      return rowOf(
        options.forces === false ? omit(experiment, "force") : experiment,
        place,
        (quantity, value) =>
          isMeant(quantity)
            ? { value, sd: defaultSdOf(quantity, value), defaultSd: true }
            : read(quantity, value),
      );
    }),
  );
  return { rows, truths };
}

/** A pot of about 20 cm. */
const REPEATED = { wink: "large", tilt: 1, speed: 1.5, angle: 60 * DEGREE } as const;

function drawRepeat(truths: Constants, random: Random): Experiment {
  const { wink: size, tilt, angle } = REPEATED;
  const wink = winkOf(truths, size);
  const meant = { force: forceFor(truths, wink, REPEATED.speed), tilt, angle, aim: 0, dig: 0 };
  const stroke = strayStroke(truths, meant, handOf(truths), random);
  const offset = Math.abs(offsetAt(truths, tilt) + stroke.offsetError!);
  const speed = launchSpeed(truths, wink, stroke.force);
  const shot = shotOf(truths, { wink: size, tilt, speed, elevation: stroke.angle, offset });
  // A hand so wild that the wink never leaves the mat plays again.
  return shot && shot.values.range! > 0 ? { ...shot, series: "A" } : drawRepeat(truths, random);
}

/** `read` turns a true value into a measurement. */
export function rowOf(
  { values, wink, tilt, landingHeight, sense, series, target, attempts, successes }: Experiment,
  { kind, id, file, line, source }: Pick<Row, "kind" | "id" | "file" | "line" | "source">,
  read: (quantity: Quantity, value: number) => Measurement,
): Row {
  const measured = Object.entries(values).map(([quantity, value]) => [
    quantity,
    read(quantity as Quantity, value!),
  ]);
  // Spelt out, because V8 gives each object that starts with a spread a shape of its own, which halves the fit's speed.
  return {
    id,
    file,
    line,
    kind,
    wink,
    tilt,
    landingHeight,
    measured: Object.fromEntries(measured),
    provenance: "reconstructed",
    source,
    ...(sense && { sense }),
    ...(series && { series }),
    ...(target && { target, attempts, successes }),
  };
}

/** Rows as a sheet that was never a file. */
export function sheetOfRows(rows: readonly Row[]): Sheet {
  return { file: rows[0]?.file ?? FILE, sha256: "0".repeat(64), rows, notices: [] };
}

function checkOptions(
  { truths = {}, noise = 1, scatter = 0 }: SynthOptions,
  counts: Record<RowKind, number>,
): void {
  for (const kind of ROW_KINDS) {
    const count = counts[kind];
    if (!Number.isInteger(count) || count < 0)
      throw new InputError(`There cannot be ${count} ${KINDS[kind].plural}. Give a whole number, from 0.`);
  }
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  if (total < 1 || total > MOST_ROWS)
    throw new InputError(
      `A sheet cannot have ${total} rows. Ask for 1 to ${MOST_ROWS.toLocaleString("en-GB")} in all.`,
    );
  if (!(noise >= 0 && noise <= MOST_NOISE))
    throw new InputError(`The noise cannot be ${noise} times the usual. Give 0 to ${MOST_NOISE}.`);
  if (!(scatter >= 0 && scatter <= MOST_SCATTER))
    throw new InputError(
      `The scatter cannot be ${100 * scatter}% of the offset. Give 0 to ${100 * MOST_SCATTER}%.`,
    );
  for (const name of FITTED_NAMES) {
    const value = truths[name];
    if (value === undefined) continue;
    const span = allowedTruths(name);
    if (value >= span[0] && value <= span[1]) continue;
    const range = formatInterval(span, null, displayUnitOf(name));
    throw new InputError(
      `${FITTED_SPECS[name].title} cannot be ${formatConstant(name, value, null)}. Give a truth from ${range}.`,
    );
  }
}

/** A truth may lie beyond the fit's bounds, to show what the fit then says, but only as far as the engine can follow. */
function allowedTruths(name: FittedName): [number, number] {
  const [low, high] = FITTED_SPECS[name].bounds;
  if (name === "feltExponent") return [low, high];
  return [low / 2, name === "matRestitution" ? 0.95 : 2 * high];
}

function truthsOf({
  seed,
  truths = {},
  hidden,
  scatter = 0.1,
  model = "vacuum",
  equipment = PRIOR_CONSTANTS,
}: SynthOptions): Constants {
  const truthOf = (name: FittedName): number => {
    const { value, plausible, scatterOf } = FITTED_SPECS[name];
    if (truths[name] !== undefined) return truths[name];
    if (scatterOf !== undefined) return scatter * truthOf(scatterOf.name as FittedName);
    return hidden && plausible ? seededRandom(seed, "truth", name).uniform(...plausible) : value;
  };
  const fitted = Object.fromEntries(FITTED_NAMES.map((name) => [name, truthOf(name)]));
  return {
    ...equipment,
    ...fitted,
    model,
    ...(truths.feltExponent !== undefined && truths.feltExponent !== 1 && { felt: "power" }),
  };
}
