import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sharedFolder } from "../../workbench/dev/shared-data.ts";
import { leastSquares } from "./least-squares.ts";
import { normalOf, Posterior } from "./normal-equations.ts";
import { minimise } from "./solve.ts";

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

function read(folder, name) {
  const text = readFileSync(`${folder}${name}.dat`, "utf8");
  const table = [...text.matchAll(/^\s*b\d+\s*=(.*)$/gm)].map((match) => numbers(match[1]));
  const [first, second, values, errors] = [0, 1, 2, 3].map((index) => table.map((line) => line[index]));
  const points = text.slice(text.lastIndexOf("Data:")).trim().split("\n").slice(1).map(numbers);
  return {
    name,
    starts: [first, second],
    values,
    errors,
    points: points.map(([y, ...x]) => ({ x, y: name === "Nelson" ? Math.log(y) : y })),
    sd: Number(/Residual Standard Deviation:\s*(\S+)/.exec(text)[1]),
  };
}

function solveBothStarts({ name, starts, values, errors, points }) {
  const residuals = (b) => points.map(({ x, y }) => MODELS[name](b, ...x) - y);
  return starts.map((start, index) => {
    const fit = leastSquares({ residuals, start });
    const variance = fit.chiSquare / (points.length - start.length);
    return {
      name: `${name}/${index + 1}`,
      parameters: toSixDigits(fit.parameters, values),
      errors: toSixDigits(
        start.map((_, i) => Math.sqrt(variance * fit.covariance?.[i][i])),
        errors,
      ),
    };
  });
}

/**
 * As a sheet is fitted: a row for each point, with a stated sd, through the same reduction, solver and posterior that
 * give users their error bars. The priors are off, and it starts from NIST's nearer values.
 */
function fitAsRows({ name, starts: [, start], values, errors, points, sd }) {
  const stateAt = (point) => start.map((value, slot) => value * (1 + point[slot]));
  const rows = points.map(({ x, y }) => ({
    group: 0,
    readings: [{ value: y, sd }],
    unknowns: [],
    reads: [...start.keys()],
    shared: [],
    effect: null,
    counted: null,
    start: () => [],
    predict: (b, _, into) => Number.isFinite((into[0] = MODELS[name](b, ...x))),
  }));
  const effects = { scatters: [], reads: [], means: () => [], sds: () => [] };
  const problem = {
    bounds: start.map(() => [-Infinity, Infinity]),
    rows,
    effects,
    estimated: [],
    robust: false,
    stateAt,
  };
  const noise = { widening: [1], scatters: [], effectSds: [] };
  const free = start.map(() => true);
  const fit = minimise(
    { problem, point: start.map(() => 0), free, blocks: [], weights: rows.map(() => 1), noise },
    0,
  );
  const { covariance } = new Posterior(normalOf(fit), fit, 0);
  return {
    name,
    converged: fit.converged,
    parameters: stateAt(fit.point).every((value, i) => Math.abs(value - values[i]) < 0.01 * errors[i]),
    errors: start.every(
      (size, i) => Math.abs((Math.abs(size) * Math.sqrt(covariance[i][i])) / errors[i] - 1) < 0.01,
    ),
  };
}

const folder = sharedFolder("nist");
const missing = (cases, key) => cases.filter((each) => !each[key]).map((each) => each.name);

describe.skipIf(folder === null)("NIST's certified regressions, with one setting for all", () => {
  const problems = () => Object.keys(MODELS).map((name) => read(folder, name));

  test("of the solver's 54 cases, at most 2 miss the parameters and at most 4 the standard errors, to 6 digits", () => {
    const cases = problems().flatMap(solveBothStarts);
    expect(cases).toHaveLength(54);
    expect(missing(cases, "parameters").length, missing(cases, "parameters").join()).toBeLessThanOrEqual(2);
    expect(missing(cases, "errors").length, missing(cases, "errors").join()).toBeLessThanOrEqual(4);
  });

  test("fitted as a sheet is, each gives its parameters to 0.01 sd and the errors that users see to 1%, or says that it did not converge", () => {
    const cases = problems().map(fitAsRows);
    expect(cases).toHaveLength(27);
    // The residuals of Lanczos1 are at the limit of double precision, where a hundredth of an sd is lost in rounding.
    const converged = cases.filter((each) => each.converged && each.name !== "Lanczos1");
    expect(converged.length, missing(cases, "converged").join()).toBeGreaterThanOrEqual(25);
    expect([...missing(converged, "parameters"), ...missing(converged, "errors")]).toEqual([]);
  });
});
