/** Fits seeded synthetic sheets of felt that stiffens, and of felt that does not. */
import { fitSheets } from "../../../calibration/fit/fit.ts";
import type { FitOptions, FitResult } from "../../../calibration/fit/result.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import type { Measurement, Row } from "../../../calibration/sheet/row.ts";
import { sheetOfRows } from "../../../calibration/synth/synth.ts";
import { GRAVITY, PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import { launchSpeed } from "../../../engine/laws/felt.ts";
import { seededRandom } from "../../../engine/random.ts";
import { DEGREE } from "../../../engine/units.ts";
import { faceArea, WINK_SIZES, winkOf, type WinkSize } from "../../../engine/wink.ts";

export interface TrueFelt {
  readonly feltExponent: number;
  readonly feltStiffness: number;
  readonly energyReturn: number;
}

/** The law is written out again here, so that the rows do not come from the code that fits them. */
export function trueDepth({ feltStiffness, feltExponent }: TrueFelt, size: WinkSize, load: number): number {
  const pressure = load / faceArea(winkOf(PRIOR_CONSTANTS, size));
  return 0.2e-3 * (pressure / (feltStiffness * 0.2e-3)) ** (1 / feltExponent);
}

export function trueSpeed(felt: TrueFelt, size: WinkSize, force: number): number {
  const stored = (force * trueDepth(felt, size, force)) / (felt.feltExponent + 1);
  return Math.sqrt((2 * felt.energyReturn * stored) / winkOf(PRIOR_CONSTANTS, size).mass);
}

/** Newtons. */
const LOADS = [2, 4, 7, 10, 15];
const FORCES = [3, 14] as const;

/** Presses and shots in vacuum, on both sizes of wink, with the sds of careful work that `synth` uses. */
export function feltRows(felt: TrueFelt, seed: string | number, { presses = 10, shots = 24 } = {}): Row[] {
  const random = seededRandom("felt rows", seed);
  const read = (value: number, sd: number): Measurement => ({ value: random.normal(value, sd), sd });
  const common = (kind: Row["kind"], index: number): Omit<Row, "measured"> => ({
    kind,
    id: `${kind}-${index + 1}`,
    file: "felt.csv",
    line: index + 2,
    wink: WINK_SIZES[index % 2]!,
    landingHeight: 0,
    provenance: "measured",
    source: "",
    note: "",
  });
  const press = (index: number): Row => {
    const [row, load] = [common("press", index), LOADS[index % LOADS.length]!];
    return {
      ...row,
      measured: { load: read(load, 0.05), depth: read(trueDepth(felt, row.wink, load), 0.02e-3) },
    };
  };
  const shot = (index: number): Row => {
    const [row, force, angle] = [
      common("shot", index),
      random.uniform(...FORCES),
      random.uniform(30, 65) * DEGREE,
    ];
    const speed = trueSpeed(felt, row.wink, force);
    const measured = {
      force: read(force, 0.3),
      elevation: read(angle, 1.5 * DEGREE),
      range: read((speed * speed * Math.sin(2 * angle)) / GRAVITY, 2e-3),
      flightTime: read((2 * speed * Math.sin(angle)) / GRAVITY, 3e-3),
    };
    return { ...row, measured };
  };
  return [
    ...Array.from({ length: presses }, (_, index) => press(index)),
    ...Array.from({ length: shots }, (_, index) => shot(index)),
  ];
}

/** It sinks 0.2 to 0.6 mm under 10 N on a large wink, whatever its exponent. */
function drawFelt(seed: string, exponent?: number): TrueFelt {
  const random = seededRandom("true felt", seed);
  const feltExponent = exponent ?? random.uniform(1, 3.6);
  const pressure = 10 / faceArea(winkOf(PRIOR_CONSTANTS, "large"));
  const feltStiffness = pressure / (0.2e-3 * random.uniform(1, 3) ** feltExponent);
  return { feltExponent, feltStiffness, energyReturn: random.uniform(0.25, 0.75) };
}

function fitsOf(
  sheets: number,
  seed: number,
  exponent: number | undefined,
  options: FitOptions,
): { felt: TrueFelt; fit: FitResult }[] {
  return Array.from({ length: sheets }, (_, index) => {
    const name = `${seed}/${exponent}/${index}`;
    const felt = drawFelt(name, exponent);
    const sheet = sheetOfRows(feltRows(felt, name));
    return { felt, fit: fitSheets([sheet], priorProfile(), { compareModels: false, ...options }) };
  });
}

const shareOf = <T>(items: readonly T[], test: (item: T) => boolean): number =>
  items.filter(test).length / items.length;

/** The share of 95% intervals that hold the truth, with exponents from 1 to 3.6. */
export function feltCoverage(sheets: number, seed: number): Record<keyof TrueFelt, number> {
  const fits = fitsOf(sheets, seed, undefined, { felt: "power" });
  const held = (name: keyof TrueFelt): number =>
    shareOf(fits, ({ felt, fit }) => {
      const [low, high] = fit.constants[name].interval95;
      return low <= felt[name] && felt[name] <= high;
    });
  return {
    feltExponent: held("feltExponent"),
    feltStiffness: held("feltStiffness"),
    energyReturn: held("energyReturn"),
  };
}

/** With an exponent of 2.5: each sheet's worst relative error in launch speed, over both winks and 3 N to 14 N. In order. */
export function speedErrors(sheets: number, seed: number): number[] {
  const errorsOf = ({ felt, fit: { engine } }: { felt: TrueFelt; fit: FitResult }): number[] =>
    WINK_SIZES.flatMap((size) =>
      FORCES.map((force) =>
        Math.abs(launchSpeed(engine, winkOf(engine, size), force) / trueSpeed(felt, size, force) - 1),
      ),
    );
  return fitsOf(sheets, seed, 2.5, { felt: "power" })
    .map((trial) => Math.max(...errorsOf(trial)))
    .sort((first, second) => first - second);
}

/** The shares of linear fits that offer the power law, and that put the blame anywhere else. */
export function linearVerdicts(
  sheets: number,
  seed: number,
  exponent: number,
): { offered: number; blamed: number } {
  const fits = fitsOf(sheets, seed, exponent, {});
  const warns = (...codes: string[]): number =>
    shareOf(fits, ({ fit }) => fit.warnings.some(({ code }) => codes.includes(code)));
  return {
    offered: warns("better-model"),
    blamed: warns("model-misfit", "outlier", "wrong-unit", "group-effect"),
  };
}
