import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { curvesSimulation, potCurves, squopCurves } from "../../../calibration/envelope/curves.ts";
import { envelopeSimulation } from "../../../calibration/envelope/envelope.ts";
import { reachOf } from "../../../calibration/envelope/reach.ts";
import { aimAt } from "../../../calibration/envelope/shot.ts";
import { runSimulation } from "../../../calibration/envelope/simulation.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { GRAVITY, PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import { DEFAULT_HAND } from "../../../engine/hand.ts";
import { figureCsv, standaloneSvg } from "../../download.ts";
import { aboveFigure } from "./above.ts";
import { curvesFigure } from "./curves.ts";
import { reachFigure } from "./reach.ts";
import { sideFigure } from "./side.ts";
import { sourcesFigure } from "./sources.ts";
import { describeBasis, describeReach } from "./descriptions.ts";
import { DEGREE } from "../../../engine/units.ts";

const { document } = parseHTML("<!doctype html><html></html>");
const STEADY = { force: 0, angle: 0, aim: 0 };
const sampling = { profile: priorProfile(), hand: DEFAULT_HAND, seed: 1, samples: 12 };
const open = (angle, force) => ({ size: "large", tilt: 1, angle: angle * DEGREE, force, target: null });
const at = (kind, distance, angle) => aimAt(PRIOR_CONSTANTS, open(angle), { kind, distance }).shot;

function withEach(change) {
  const profile = priorProfile();
  const entries = Object.entries(profile.constants).map(([name, constant]) => [
    name,
    { ...constant, ...change(name) },
  ]);
  return { ...profile, constants: Object.fromEntries(entries) };
}

/** Its words, once it has been drawn narrow and wide with no broken number in it. */
function wordsOf(figure) {
  const drawings = [320, 900].map((width) => standaloneSvg(figure, document, width));
  for (const text of [...drawings, figureCsv(figure), figure.title])
    expect(text).not.toMatch(/NaN|Infinity|undefined/);
  for (const svg of drawings) expect(svg).not.toMatch(/(?:width|height)="-|"[^"]*\d{6,}\.?\d*,/);
  return drawings[1].replace(/<[^>]+>/g, " ").replace(/\s+/g, " ");
}

function figuresOf(changes) {
  const envelope = runSimulation(envelopeSimulation({ ...sampling, ...changes }));
  const view = { ...envelope.question, spread: envelope.hand };
  return [sideFigure(view), aboveFigure(view), sourcesFigure(envelope)];
}

const NO_SCATTER = withEach((name) => ({ sd: 0, ...(/^(pot|squop)Scatter/.test(name) && { value: 0 }) }));

test.each([
  ["a pot", { shot: at("pot", 0.15, 65) }, /Rests on 6 reconstructed constants/],
  ["a squop", { shot: at("squop", 0.04, 45) }, /Squopped/],
  ["a pot out of reach", { shot: at("pot", 0.1, 10) }, /No shot rises as high as the pot’s rim/],
  ["a steady hand", { shot: open(45, 8), hand: STEADY }, /every flight is the same/],
  ["no scatter at all", { shot: open(45, 8), hand: STEADY, profile: NO_SCATTER }, /every shot is the same/],
  ["one shot", { shot: open(45, 8), samples: 1 }, /Too few shots/],
  ["a shot straight up", { shot: open(90, 8), hand: STEADY }, /90°/],
  ["a shot along the mat", { shot: open(0, 8) }, /0° and 8 N/],
  ["a feeble shot", { shot: open(45, 0.001) }, /0.001 N/],
  [
    "a wild hand in air",
    {
      shot: open(60, 30),
      hand: { force: 0.5, angle: 0.7, aim: 0.7 },
      profile: { ...priorProfile(), model: "air" },
    },
    /50% in force/,
  ],
])("%s draws whole figures, which say what they show", (_, changes, statement) => {
  expect(figuresOf(changes).map(wordsOf).join(" ")).toMatch(statement);
});

test("from the side, a steady hand's band is the parabola", () => {
  const { rows } = figuresOf({ shot: open(45, 8), hand: STEADY })[0].table();
  const { speed } = reachOf(PRIOR_CONSTANTS, "large", 8);
  for (const [, x, , ...heights] of rows.filter(([what]) => what === "Heights of flights").slice(0, -1)) {
    for (const height of heights) expect(height).toBeCloseTo(x - (GRAVITY * x ** 2) / (1000 * speed ** 2), 6);
  }
});

test.each([
  [9, 0.15, /is within reach/],
  [9, 0.5, /a pot at 500 mm cannot be reached/],
  [0.5, 0.15, /no pot can be reached/],
])("the reach of %d N, with the pot at %d m, is drawn and stated", (force, pot, statement) => {
  const reach = reachOf(PRIOR_CONSTANTS, "large", force);
  expect(wordsOf(reachFigure(reach, pot))).toContain("Bounding curve");
  expect(describeReach(reach, pot)).toMatch(statement);
});

test("the potting curve shows the nurdled zone and the bounce-outs, and its table says why a point is missing", () => {
  const figure = curvesFigure(
    runSimulation(curvesSimulation(potCurves({ ...sampling, samples: 2 }, "large", 1))),
  );
  expect(wordsOf(figure)).toMatch(/Within 40 mm a wink is nurdled.*In, and bounced out/);
  expect(figure.table().rows[0].at(-1)).toMatch(/raise the angle/);
});

test("a curve with no shot at all says so", () => {
  const curves = runSimulation(curvesSimulation(squopCurves(sampling, "large", 0)));
  expect(wordsOf(curvesFigure(curves))).toMatch(/No force brings the wink down on the target at any/);
});

test("once the fitted constants are calibrated, only the contacts are called reconstructed", () => {
  const calibrated = withEach((name) =>
    /^(pot(Fr|Re)|rolling|wink)/.test(name) ? {} : { provenance: "calibrated" },
  );
  expect(describeBasis(calibrated, 1, ["pot"])).toEqual([
    expect.stringMatching(/^No sheet measures pot friction/),
  ]);
});
