import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import * as api from "./index.ts";

const {
  compareLaws,
  constantsOf,
  defineFeltLaw,
  defineLaunchLaw,
  fitSheets,
  loneShot,
  priorProfile,
  readSheet,
} = api;

test("the manual's example runs on the names that it imports, prints what the manual says, and finds its truths", () => {
  const manual = readFileSync(new URL("../docs/own-law.md", import.meta.url), "utf8");
  const blocks = (language) =>
    Array.from(manual.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "gs")), ([, text]) => text).join(
      "",
    );
  const program = blocks("js").replace(/import (\{.*?\}) from "winkbench"/s, "const $1 = winkbench");
  const printed = [];
  const scope = { winkbench: api, console: { log: (line) => printed.push(line) } };
  const fitted = runInNewContext(
    `${program}; ({ ...curved.own.fit.constants, ...own.fit.constants })`,
    scope,
  );
  expect(printed).toEqual(blocks("text").trim().split("\n"));
  for (const [name, truth] of Object.entries({ scale: 0.25e-3, feltStiffness: 25e6, tiltPower: 2.5 }))
    expect(Math.abs(fitted[name].value - truth), name).toBeLessThan(2.5 * fitted[name].sd);
});

const POWER = { value: 2, prior: { shape: "log-normal", factor: 2 }, bounds: [0.6, 5] };
const pressure = ({ feltStiffness, power }, depth) => feltStiffness * 0.2e-3 * (depth / 0.2e-3) ** power;
const PRIORS = constantsOf(priorProfile());
const STROKE = { force: 9, tilt: 1, angle: 1 };
const SHEETS = [readSheet("load_N,depth_mm\n2,0.2\n8,0.4\n18,0.6", "presses.csv")];

describe("a felt law", () => {
  const feltLaw = defineFeltLaw({ constants: { power: POWER }, pressure });

  test("that restates the power law gives its speeds, depths and rebounds", () => {
    const [own, builtIn] = [
      { ...PRIORS, feltLaw, power: 2.5 },
      { ...PRIORS, felt: "power", feltExponent: 2.5 },
    ];
    const wink = api.winkOf(PRIORS, "large");
    const { speed } = loneShot(builtIn, "large", STROKE);
    expect(loneShot(own, "large", STROKE).speed / speed).toBeCloseTo(1, 6);
    expect(feltLaw.forceFor(own, wink, speed)).toBeCloseTo(9, 5);
    expect(api.sinkDepth(own, wink, 9) / api.sinkDepth(builtIn, wink, 9)).toBeCloseTo(1, 12);
    expect(api.reboundHeight(own, wink, 0.2) / (0.3 ** 2 * 0.2)).toBeCloseTo(1, 2);
  });

  test("that restates the power law cannot be told from it, and may have its own constant fixed", () => {
    const { own, builtIn, decisive } = compareLaws(SHEETS, priorProfile(), { feltLaw }, { felt: "power" });
    expect(Math.abs(own.aic - builtIn.aic)).toBeLessThan(0.5);
    expect(decisive).toBe(false);
    expect(own.fit.names).not.toContain("feltExponent");
    const fixed = compareLaws(SHEETS, priorProfile(), { feltLaw }, { fix: { power: 1 } });
    expect(fixed.own.aic).toBeCloseTo(fixed.builtIn.aic, 2);
  });

  test("may give way for nothing at first, and a wink still comes to rest on it", () => {
    const nap = defineFeltLaw({
      pressure: ({ feltStiffness }, depth) => feltStiffness * Math.max(0, depth - 0.1e-3),
    });
    const { outcome } = loneShot({ ...PRIORS, feltLaw: nap }, "large", STROKE);
    expect(outcome.events.at(-1).kind).toBe("rest");
    expect(outcome.scene.winks[0].position.z).toBeCloseTo(0.75e-3 - 0.1e-3, 5);
  });

  test("may state the launch speed itself", () => {
    const rooted = defineFeltLaw({
      constants: { gain: { ...POWER, value: 1, bounds: [0.1, 5] } },
      pressure: ({ feltStiffness }, depth) => feltStiffness * depth,
      launchSpeed: ({ gain }, _, force) => gain * Math.sqrt(force),
    });
    const sheet = readSheet("force_N,speed_m_s\n4 ± 0.01,1.2 ± 0.001\n49 ± 0.01,4.2 ± 0.001", "shots.csv");
    expect(
      fitSheets([sheet], priorProfile(), { laws: { feltLaw: rooted } }).constants.gain.value,
    ).toBeCloseTo(0.6, 3);
  });
});

describe("a bad law is refused, with the cause", () => {
  const felt = (changes) => () => defineFeltLaw({ constants: { power: POWER }, pressure, ...changes });
  const withPower = (changes) => felt({ constants: { power: { ...POWER, ...changes } } });
  const fitBy = (laws) => () => fitSheets(SHEETS, priorProfile(), { laws });
  const own = defineFeltLaw({ constants: { power: POWER }, pressure });

  test.each([
    ["needs a function called pressure", () => defineFeltLaw()],
    ['has "constant". It takes constants', felt({ constant: {} })],
    ["has a launchSpeed that is not a function", felt({ launchSpeed: 3 })],
    ['reads "powr", which is not a constant', felt({ pressure: ({ powr }, depth) => depth ** powr })],
    ['never reads its constant "power"', felt({ pressure: (_, depth) => depth })],
    ["It must start from 0", felt({ pressure: ({ power }, depth) => power + depth })],
    ["gives a pressure that falls", felt({ pressure: ({ power }, depth) => power * depth * (1e-3 - depth) })],
    ["gives no pressure at all", felt({ pressure: ({ power }, depth) => Math.max(0, depth - power) })],
    ["gives pressure = undefined at a depth of 0 m", felt({ pressure: () => {} })],
    ['"energyReturn" that is built in', felt({ constants: { energyReturn: POWER } })],
    ['"model" whose name cannot be used', felt({ constants: { model: POWER } })],
    ["with no value", felt({ constants: { power: 2 } })],
    ["with no bounds", withPower({ bounds: [5, 1] })],
    ["is outside its bounds", withPower({ value: 9 })],
    ["with no prior", withPower({ prior: undefined })],
    ["its lower bound must be above 0", withPower({ bounds: [0, 5] })],
    ['in the unit "mm"', withPower({ unit: "mm" })],
    ["outside the wink", () => defineLaunchLaw({ offset: ({ potOffset }) => 1000 * potOffset })],
    ["uses neither squopOffset nor potOffset", () => defineLaunchLaw({ offset: () => 1e-3 })],
    ["not above 0", () => defineLaunchLaw({ offset: ({ potOffset }) => potOffset, scatter: () => 0 })],
    ["Make it with defineFeltLaw", fitBy({ feltLaw: { constants: { power: POWER }, pressure } })],
    ['The laws have "felt"', fitBy({ felt: own })],
    ["Give them as { feltLaw }", () => compareLaws(SHEETS, priorProfile(), own)],
    ["There is no law to compare", () => compareLaws(SHEETS, priorProfile(), {})],
    [
      'both have a constant "power"',
      fitBy({
        feltLaw: own,
        launchLaw: defineLaunchLaw({
          constants: { power: POWER },
          offset: ({ potOffset, power }) => potOffset * power,
        }),
      }),
    ],
    [
      /gives pressure = NaN at a depth of .* m, with power = 2\.\d+/,
      fitBy({
        feltLaw: felt({ pressure: (each, depth) => (each.power > 2 ? NaN : pressure(each, depth)) })(),
      }),
    ],
  ])("%s", (message, attempt) => {
    expect(attempt).toThrow(message);
    expect(attempt).toThrow(api.InputError);
  });
});
