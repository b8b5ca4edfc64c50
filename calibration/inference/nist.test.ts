import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sharedFolder } from "../../workbench/dev/shared-data.ts";
import { leastSquares } from "./least-squares.ts";

const { exp, cos, sin, atan, PI } = Math;
const polynomial = (x, terms) => terms.reduceRight((sum, term) => sum * x + term, 0);
const rational = (split) => (b, x) =>
  polynomial(x, b.slice(0, split)) / polynomial(x, [1, ...b.slice(split)]);
const saturation = (b, x) => b[0] * (1 - exp(-b[1] * x));
const chwirut = (b, x) => exp(-b[0] * x) / (b[1] + b[2] * x);
const bell = (height, centre, width, x) => height * exp(-((x - centre) ** 2) / width ** 2);
const gauss = (b, x) => b[0] * exp(-b[1] * x) + bell(b[2], b[3], b[4], x) + bell(b[5], b[6], b[7], x);
const lanczos = (b, x) => b[0] * exp(-b[1] * x) + b[2] * exp(-b[3] * x) + b[4] * exp(-b[5] * x);
const wave = (period, a, b, x) => a * cos((2 * PI * x) / period) + b * sin((2 * PI * x) / period);

const MODELS = {
  Bennett5: (b, x) => b[0] * (b[1] + x) ** (-1 / b[2]),
  BoxBOD: saturation,
  Chwirut1: chwirut,
  Chwirut2: chwirut,
  DanWood: (b, x) => b[0] * x ** b[1],
  ENSO: (b, x) => b[0] + wave(12, b[1], b[2], x) + wave(b[3], b[4], b[5], x) + wave(b[6], b[7], b[8], x),
  Eckerle4: (b, x) => (b[0] / b[1]) * exp(-0.5 * ((x - b[2]) / b[1]) ** 2),
  Gauss1: gauss,
  Gauss2: gauss,
  Gauss3: gauss,
  Hahn1: rational(4),
  Kirby2: rational(3),
  Lanczos1: lanczos,
  Lanczos2: lanczos,
  Lanczos3: lanczos,
  MGH09: (b, x) => (b[0] * (x ** 2 + x * b[1])) / (x ** 2 + x * b[2] + b[3]),
  MGH10: (b, x) => b[0] * exp(b[1] / (x + b[2])),
  MGH17: (b, x) => b[0] + b[1] * exp(-x * b[3]) + b[2] * exp(-x * b[4]),
  Misra1a: saturation,
  Misra1b: (b, x) => b[0] * (1 - (1 + (b[1] * x) / 2) ** -2),
  Misra1c: (b, x) => b[0] * (1 - (1 + 2 * b[1] * x) ** -0.5),
  Misra1d: (b, x) => (b[0] * b[1] * x) / (1 + b[1] * x),
  Nelson: (b, time, temperature) => b[0] - b[1] * time * exp(-b[2] * temperature),
  Rat42: (b, x) => b[0] / (1 + exp(b[1] - b[2] * x)),
  Rat43: (b, x) => b[0] / (1 + exp(b[1] - b[2] * x)) ** (1 / b[3]),
  Roszman1: (b, x) => b[0] - b[1] * x - atan(b[2] / (x - b[3])) / PI,
  Thurber: rational(4),
};

const numbers = (text) => text.trim().split(/\s+/).map(Number);
const toSixDigits = (found, certified) =>
  found.every((value, i) => Math.abs(value / certified[i] - 1) < 1e-6);

function solveBothStarts(folder, name) {
  const text = readFileSync(`${folder}${name}.dat`, "utf8");
  const table = [...text.matchAll(/^\s*b\d+\s*=(.*)$/gm)].map((match) => numbers(match[1]));
  const column = (index) => table.map((line) => line[index]);
  const points = text.slice(text.lastIndexOf("Data:")).trim().split("\n").slice(1).map(numbers);
  const residuals = (b) =>
    points.map(([y, ...x]) => MODELS[name](b, ...x) - (name === "Nelson" ? Math.log(y) : y));
  return [0, 1].map((start) => {
    const fit = leastSquares({ residuals, start: column(start) });
    const variance = fit.chiSquare / (points.length - table.length);
    const errors = table.map((_, i) => Math.sqrt(variance * fit.covariance?.[i][i]));
    return {
      name: `${name}/${start + 1}`,
      parameters: toSixDigits(fit.parameters, column(2)),
      errors: toSixDigits(errors, column(3)),
    };
  });
}

const folder = sharedFolder("nist");

describe.skipIf(folder === null)("NIST's certified regressions, with one setting for all", () => {
  test("of 54 cases, at most 2 miss the parameters and at most 4 the standard errors, to 6 digits", () => {
    const cases = Object.keys(MODELS).flatMap((name) => solveBothStarts(folder, name));
    const missing = (key) => cases.filter((each) => !each[key]).map((each) => each.name);
    expect(cases).toHaveLength(54);
    expect(missing("parameters").length, missing("parameters").join()).toBeLessThanOrEqual(2);
    expect(missing("errors").length, missing("errors").join()).toBeLessThanOrEqual(4);
  });
});
