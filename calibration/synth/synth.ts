/** Synthetic sheets, for teaching and for checks. Every row is labelled reconstructed, and its source says synthetic. */
import {
  FITTED_NAMES,
  FITTED_SPECS,
  GRAVITY,
  PRIOR_CONSTANTS,
  type Constants,
  type FittedName,
  type FlightModel,
} from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { offsetAt, offsetScatterAt } from "../../engine/laws/launch.ts";
import { seededRandom, type Random } from "../../engine/random.ts";
import type { WinkSize } from "../../engine/wink.ts";
import { DEGREES, displayUnitOf, formatConstant, formatInterval } from "../display.ts";
import { QUANTITY_SPECS, roundForSheet } from "../sheet/quantities.ts";
import type { Quantity, Row, Sheet } from "../sheet/row.ts";
import { CAREFUL_SDS, dropOf, omit, pressOf, rowOf, shotOf, slideOf, type Experiment } from "./experiment.ts";

export interface SynthOptions {
  readonly seed: number | string;
  /** By turns pot-style and squop-style. 24 unless given. */
  readonly shots?: number;
  /** Five of each unless given. */
  readonly drops?: number;
  readonly presses?: number;
  readonly slides?: number;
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

/** Hidden truths are drawn evenly from these spans, which a real mat might plausibly have. */
const HIDDEN_SPANS = {
  squopOffset: [0.15e-3, 0.6e-3],
  potOffset: [1.2e-3, 3e-3],
  feltStiffness: [35e6, 150e6],
  energyReturn: [0.25, 0.75],
  matRestitution: [0.2, 0.5],
  matFriction: [0.25, 0.6],
  dragCoefficient: [0.4, 1.2],
} as const;

const ELEVATIONS = { squop: [28, 46], pot: [55, 68] } as const;
/** Metres in vacuum. Shots in air are longer, so that the drag shows. */
const RANGES = { vacuum: [0.06, 0.3], air: [0.15, 0.8] } as const;
/** Metres, newtons and m/s. Felt rows go round these, with the two sizes of wink by turns. */
const SETTINGS = {
  drop: [0.2, 0.08, 0.12, 0.16, 0.04],
  press: [10, 4, 6, 8, 2],
  slide: [1, 0.55, 0.7, 0.85, 0.4],
};
/** A quantity that cannot be zero gets an sd of at most this share, so that noise never makes it negative. */
const LARGEST_RELATIVE_SD = 0.15;

export function synthesise(options: SynthOptions): Synthetic {
  const { seed, shots = 24, drops = 5, presses = 5, slides = 5, noise = 1 } = options;
  checkOptions(options, { shots, drops, presses, slides });
  const truths = truthsOf(options);
  const random = seededRandom(seed, "synth");
  const read = (quantity: Quantity, value: number): { value: number; sd: number } => {
    const { canBeZero } = QUANTITY_SPECS[quantity];
    const sd = Math.min(
      CAREFUL_SDS[quantity] * (noise || 1),
      canBeZero ? Infinity : LARGEST_RELATIVE_SD * value,
    );
    if (noise === 0) return { value, sd };
    // Figures beyond a hundredth of the sd say nothing, and make the sheet hard to read.
    const figures = Math.min(3 + Math.ceil(Math.log10(1 + Math.abs(value) / sd)), 15);
    return { value: roundForSheet(quantity, random.normal(value, sd), figures), sd };
  };
  const groups = {
    S: Array.from({ length: shots }, (_, index) => drawShot(truths, index, options.forces !== false, random)),
    D: feltRows(drops, SETTINGS.drop, (wink, height) => dropOf(truths, wink, height)),
    P: feltRows(presses, SETTINGS.press, (wink, load) => pressOf(truths, wink, load)),
    F: feltRows(slides, SETTINGS.slide, (wink, speed) => slideOf(truths, wink, speed)),
  };
  // A hidden sheet does not carry its seed, which would give the truths away.
  const source = options.hidden ? "synthetic" : `synthetic (seed ${seed})`;
  let line = 2;
  const rows = Object.entries(groups).flatMap(([letter, experiments]) =>
    experiments.map((experiment, index) =>
      rowOf(experiment, { id: `${letter}${index + 1}`, file: FILE, line: line++, source }, read),
    ),
  );
  return { rows, truths };
}

/** Rows as a sheet that was never a file. */
export function sheetOfRows(rows: readonly Row[]): Sheet {
  return { file: rows[0]?.file ?? FILE, sha256: "0".repeat(64), rows, notices: [] };
}

function checkOptions(
  { truths = {}, noise = 1, scatter = 0 }: SynthOptions,
  counts: Record<string, number>,
): void {
  for (const [what, count] of Object.entries(counts)) {
    if (!Number.isInteger(count) || count < 0)
      throw new InputError(`There cannot be ${count} ${what}. Give a whole number, from 0.`);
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
  const drawn = Object.entries(HIDDEN_SPANS).map(([key, [low, high]]) => {
    const name = key as keyof typeof HIDDEN_SPANS;
    return [
      name,
      truths[name] ??
        (hidden ? seededRandom(seed, "truth", name).uniform(low, high) : FITTED_SPECS[name].value),
    ] as const;
  });
  const constants: Constants = { ...equipment, ...Object.fromEntries(drawn), model };
  return {
    ...constants,
    squopScatter: truths.squopScatter ?? scatter * constants.squopOffset,
    potScatter: truths.potScatter ?? scatter * constants.potOffset,
  };
}

function drawShot(truths: Constants, index: number, withForce: boolean, random: Random): Experiment {
  const tilt = index % 2 === 0 ? 1 : 0;
  const wink = index % 3 === 0 ? "large" : "small";
  const elevation = random.uniform(...ELEVATIONS[tilt === 1 ? "pot" : "squop"]) * DEGREES.size;
  const speed = Math.sqrt((GRAVITY * random.uniform(...RANGES[truths.model])) / Math.sin(2 * elevation));
  // A sheet gives a rotation's size and not its sense.
  const usual = offsetAt(truths, tilt);
  const plan = {
    wink,
    tilt,
    speed,
    elevation,
    stray: Math.abs(random.normal(usual, offsetScatterAt(truths, tilt))) - usual,
  } as const;
  const clearsPot =
    tilt === 1 &&
    index % 4 === 0 &&
    shotOf(truths, { ...plan, landingHeight: 1.25 * truths.potHeight }) !== null;
  const shot = shotOf(truths, { ...plan, landingHeight: clearsPot ? truths.potHeight : 0 })!;
  return withForce ? shot : omit(shot, "force");
}

/** Each setting is simulated once, however many rows repeat it. */
function feltRows(
  count: number,
  settings: readonly number[],
  run: (wink: WinkSize, setting: number) => Experiment,
): Experiment[] {
  const known: Experiment[] = [];
  return Array.from({ length: count }, (_, index) => {
    const turn = index % (2 * settings.length);
    return (known[turn] ??= run(turn % 2 === 0 ? "large" : "small", settings[turn % settings.length]!));
  });
}
