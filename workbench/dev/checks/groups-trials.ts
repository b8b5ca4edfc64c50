/** Fits seeded synthetic sheets with groups, trends and idle columns, and counts how often each claim is right. */
import { mean, range, sum } from "d3";
import type { FitOptions, FitResult, Interval } from "../../../calibration/fit/result.ts";
import { shotOf } from "../../../calibration/kinds/shot.ts";
import { QUANTITY_SPECS } from "../../../calibration/sheet/quantities.ts";
import type { Row } from "../../../calibration/sheet/row.ts";
import { rowOf } from "../../../calibration/synth/synth.ts";
import { PRIOR_CONSTANTS, type FittedName } from "../../../engine/constants.ts";
import { forceFor } from "../../../engine/laws/felt.ts";
import { seededRandom, type Random } from "../../../engine/random.ts";
import { DEGREE } from "../../../engine/units.ts";
import { winkOf } from "../../../engine/wink.ts";
import { fitRows, madeRows, rowsWith, typedRows } from "../fitting.ts";

/** What happened on one sheet. A name that starts with "holds" is of 95% intervals. */
type Outcomes = Record<string, readonly boolean[]>;
type Truths = Partial<Record<FittedName, number>>;

const holds = ([low, high]: Interval, truth: number): boolean => low <= truth && truth <= high;
const fires = ({ warnings }: FitResult): boolean => warnings.some(({ code }) => code === "group-effect");
const differs = ({ groupTests }: FitResult): boolean => groupTests!.some((test) => test.differs);

function launchTruths(random: Random): Truths {
  const [squopOffset, potOffset] = [random.uniform(0.15e-3, 0.6e-3), random.uniform(1.2e-3, 3e-3)];
  const share = random.uniform(0.03, 0.25);
  return { squopOffset, potOffset, squopScatter: share * squopOffset, potScatter: share * potOffset };
}

function feltTruths(random: Random): Truths {
  return {
    feltStiffness: random.uniform(35e6, 150e6),
    energyReturn: random.uniform(0.25, 0.75),
    matRestitution: random.uniform(0.2, 0.5),
    matFriction: random.uniform(0.25, 0.6),
  };
}

function held({ groups }: FitResult, column: string, truths: readonly Truths[]): Outcomes {
  return Object.fromEntries(
    (Object.keys(truths[0]!) as FittedName[]).map((name) => [
      `holds ${name}`,
      groups!.map(({ by, constants }) =>
        holds(constants[name]!.interval95, truths[Number(by[column])]![name]!),
      ),
    ]),
  );
}

function squidgers(random: Random, seed: string, shots: number, truths: readonly Truths[]): Row[] {
  const felt = feltTruths(random);
  return [
    ...truths.flatMap((own, index) =>
      rowsWith({ squidger: `${index}` }, { seed, shots, truths: { ...felt, ...own } }),
    ),
    ...madeRows({ seed, presses: 5, truths: felt }),
  ];
}

function readShot(random: Random, launch: Record<"speed" | "elevation" | "offset", number>): Row {
  const shot = shotOf(PRIOR_CONSTANTS, { wink: "large", tilt: 1, ...launch })!;
  const row = rowOf(shot, { kind: "shot", id: "", file: "pots.csv", line: 2 }, (quantity, value) => {
    const sd = QUANTITY_SPECS[quantity].carefulSd;
    return { value: random.normal(value, sd), sd };
  });
  return { ...row, provenance: "measured" };
}

/** Pots whose offset is a line in the true force, the true elevation or a temperature. Every reading has its error. */
export function potsWithTrend(
  random: Random,
  count: number,
  column: string,
  slope: number,
  level = 2e-3,
): Row[] {
  const scatter = level * random.uniform(0.03, 0.15);
  return Array.from({ length: count }, (_, index) => {
    const [speed, elevation] = [random.uniform(1, 2.2), random.uniform(55, 68) * DEGREE];
    const temperature = Math.round(random.uniform(100, 300)) / 10;
    const force = forceFor(PRIOR_CONSTANTS, winkOf(PRIOR_CONSTANTS, "large"), speed);
    const x = column === "force" ? force - 10 : column === "elevation" ? elevation - 1 : temperature - 20;
    const offset = random.normal(level + slope * x, scatter);
    const columns = { temperature: String(temperature), squidger: String(level) };
    return {
      ...readShot(random, { speed, elevation, offset }),
      id: `${level}/${index}`,
      line: index + 2,
      columns,
    };
  });
}

function slopeTrial(column: string, steepest: number, count: number, groups = 1): Trial {
  return (random) => {
    const slope = random.uniform(-steepest, steepest);
    const rows = Array.from({ length: groups }, (_, index) =>
      potsWithTrend(random, count, column, slope, 2e-3 + 0.1e-3 * index),
    ).flat();
    const options: FitOptions = { trend: [column], ...(groups > 1 && { by: ["squidger"] }) };
    return {
      "holds slope": fitRows(rows, options).trends!.map(({ interval95 }) => holds(interval95, slope)),
    };
  };
}

/** Names with two to six values, numbers, ids, a column that is mostly blank, and one that counts the rows. */
function withIdleColumns(rows: readonly Row[], random: Random, sets: number): Row[] {
  return rows.map((row, index) => {
    const cells = Array.from({ length: sets }, (_, set) => [
      [`name ${set}`, "abcdef"[Math.floor(random.uniform(0, 2 + (set % 5)))]!],
      [`number ${set}`, random.uniform(0, 100).toFixed(1)],
      [`code ${set}`, `x${index}`],
      ...(random.uniform() < 0.15 ? [[`remark ${set}`, "slipped"]] : []),
    ]);
    return { ...row, columns: { ...Object.fromEntries(cells.flat()), order: String(index) } };
  });
}

function idleTrial(shots: number, sets: number): Trial {
  return (random, seed) => {
    const truths = { ...launchTruths(random), ...feltTruths(random) };
    const rows = madeRows({ seed, shots, presses: 10, truths });
    return { "false group-effect": [fires(fitRows(withIdleColumns(rows, random, sets)))] };
  };
}

/** Each squidger is filmed in a clip of its own, whose scale is out by 4%. */
function inClips(rows: readonly Row[], random: Random): Row[] {
  const errors = new Map<string, number>();
  return rows.map((row) => {
    const { range } = row.measured;
    const batch = row.columns?.squidger;
    if (range === undefined || batch === undefined) return row;
    if (!errors.has(batch)) errors.set(batch, Math.exp(random.normal(0, 0.04)));
    const value = range.value * errors.get(batch)!;
    const { elevation, rotation } = row.measured;
    return {
      ...row,
      batch,
      measured: { elevation, rotation, range: { ...range, value, shared: { scale: 0.04 * value } } },
    };
  });
}

/** One pot repeated by a hand with this scatter in force, and one in angle to match. */
export function seriesOf(random: Random, series: string, count: number, scatter: number): Row[] {
  return Array.from({ length: count }, (_, index) => {
    const [speed, elevation] = [1.5 * Math.exp(random.normal(0, scatter)), random.normal(1, 0.65 * scatter)];
    const place = { id: `${series}/${index}`, line: index + 2, series };
    return { ...readShot(random, { speed, elevation, offset: random.normal(2e-3, 0.2e-3) }), ...place };
  });
}

/** Tallies at three distances, made about as often as the usual hand makes them, and three series of ten. */
function idleHandTrial(random: Random): Outcomes {
  const tallies = [0.88, 0.63, 0.42].flatMap((chance, index) =>
    range(4).map(() => `${10 * (index + 1)},20,${sum(range(20), () => Number(random.uniform() < chance))}`),
  );
  const rows = [
    ...typedRows("distance_cm,attempts,potted", ...tallies),
    ...["a", "b", "c"].flatMap((name) => seriesOf(random, name, 10, 0.04)),
  ];
  // With the mat fixed, every sheet uses the same simulated shots.
  const fix = { potOffset: null, potScatter: null, feltStiffness: null, energyReturn: null };
  return { "false group-effect": [fires(fitRows(withIdleColumns(rows, random, 1), { fix }))] };
}

type Trial = (random: Random, seed: string) => Outcomes;

function squidgerTrial(shots: number, change: typeof inClips = (rows) => [...rows]): Trial {
  return (random, seed) => {
    const truths = [0, 1, 2].map(() => launchTruths(random));
    return held(
      fitRows(change(squidgers(random, seed, shots, truths), random), { by: ["squidger"] }),
      "squidger",
      truths,
    );
  };
}

function alikeTrial(count: number, shots: number, change: typeof inClips = (rows) => [...rows]): Trial {
  return (random, seed) => {
    const rows = change(squidgers(random, seed, shots, Array(count).fill(launchTruths(random))), random);
    return {
      "false group-effect": [fires(fitRows(rows))],
      "false difference": [differs(fitRows(rows, { by: ["squidger"] }))],
    };
  };
}

export const TRIALS: Readonly<Record<string, Trial>> = {
  "3 squidgers of 12 shots": squidgerTrial(12),
  "3 squidgers of 40 shots": squidgerTrial(40),
  "3 squidgers of 40 shots, a clip each": squidgerTrial(40, inClips),
  "2 mats": (random, seed) => {
    const truths = [0, 1].map(() => feltTruths(random));
    const rows = truths.flatMap((own, index) =>
      rowsWith({ mat: `${index}` }, { seed, shots: 8, drops: 2, presses: 5, slides: 2, truths: own }),
    );
    return held(fitRows(rows, { by: ["mat"] }), "mat", truths);
  },
  "3 alike squidgers of 12 shots": alikeTrial(3, 12),
  "3 alike squidgers of 40 shots, a clip each": alikeTrial(3, 40, inClips),
  "12 alike squidgers of 10 shots": alikeTrial(12, 10),
  "force, 12 pots": slopeTrial("force", 0.1e-3, 12),
  "force, 100 pots": slopeTrial("force", 0.1e-3, 100),
  "elevation, 100 pots": slopeTrial("elevation", 3e-3, 100),
  "temperature, 6 squidgers of 5 pots": slopeTrial("temperature", 0.03e-3, 5, 6),
  "12 shots, 5 idle columns": idleTrial(12, 1),
  "60 shots, 5 idle columns": idleTrial(60, 1),
  "60 shots, 41 idle columns": idleTrial(60, 10),
  "12 tallies and 3 series, 5 idle columns": idleHandTrial,
  "squidgers of 1.3, 1.9 and 2.6 mm, 4 pots each": (random, seed) => {
    const truths = [1.3e-3, 1.9e-3, 2.6e-3].map((potOffset) => ({ potOffset }));
    return { "true group-effect": [fires(fitRows(squidgers(random, seed, 8, truths)))] };
  },
};

/** The share of each outcome. */
export function measureTrial(name: string, sheets: number, seed: number): Record<string, number> {
  const outcomes = Array.from({ length: sheets }, (_, index) => {
    const own = `${seed}/${name}/${index}`;
    return TRIALS[name]!(seededRandom(own, "trial"), own);
  });
  return Object.fromEntries(
    Object.keys(outcomes[0]!).map((key) => [
      key,
      mean(
        outcomes.flatMap((each) => each[key]!),
        Number,
      )!,
    ]),
  );
}
