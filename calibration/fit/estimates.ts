/** Each constant's value, interval, status and label, with the reason in words. */
import { FITTED_SPECS, type FittedName, type FittedSpec, priorSd } from "../../engine/constants.ts";
import { launchStiffness, launchStiffnessSlopes } from "../../engine/laws/felt.ts";
import { formatConstant } from "../display.ts";
import { Z_95 } from "../inference/distributions.ts";
import { isDetermined, rowsAlone } from "../inference/normal-equations.ts";
import { ScatterLikelihood } from "../inference/scatter.ts";
import { boundSide, intervalOf, type Uncertainty } from "../inference/uncertainty.ts";
import { clamp, sandwich } from "../inference/vectors.ts";
import { fittedLabel, isTrusted } from "../profile/labels.ts";
import { constantsOf, correlationOf, type Covariance } from "../profile/profile.ts";
import { uncertaintyIn, type Analysis } from "./analyse.ts";
import { evidenceOf } from "./evidence.ts";
import { determinesRatio, heldSd, isHeldInProfile } from "./holding.ts";
import { isFixed } from "./prepare.ts";
import type { Estimates, FittedConstant, Interval, IntervalEnd } from "./result.ts";

type Estimate = Omit<FittedConstant, "unit" | "intervalEnds">;

/** Rows whose own best value lies this many sds beyond a bound contradict it, and the bound is then not a measurement. */
const BEYOND_BOUND = 3;

/** The two constants that forces tie together. */
const PARTNERS: Partial<Record<FittedName, FittedName>> = {
  energyReturn: "feltStiffness",
  feltStiffness: "energyReturn",
};

export function estimateOf(analysis: Analysis, uncertainty: Uncertainty, name: FittedName): FittedConstant {
  const { solution, ratioKept, parameters } = analysis;
  const spec = parameters.spec(name);
  if (solution.problem.estimated.includes(parameters.scatters.indexOf(name)))
    return completed(spec, fittedScatter(analysis, uncertainty, name));
  const fitted = solution.free[parameters.slotOf(name)] && !(name === "energyReturn" && ratioKept);
  return completed(spec, fitted ? fittedParameter(analysis, uncertainty, name) : unfitted(analysis, name));
}

/** Adds what the value rests on to its explanation and its source. */
export function withCaveat<Constant extends Estimate>(constant: Constant, caveat: string): Constant {
  return {
    ...constant,
    caveat: constant.caveat === undefined ? caveat : `${constant.caveat} ${caveat}`,
    explanation: `${constant.explanation} ${caveat}`,
    source: `${constant.source} ${caveat}`,
  };
}

/** The K of η/K, and the relative error that it takes from one sd of each constant that makes it. */
function launchStiffnessOf(
  { base }: Analysis,
  constants: Estimates,
): { stiffness: number; errors: [name: FittedName, error: number][] } {
  const felt = {
    ...base,
    feltStiffness: constants.feltStiffness.value,
    feltExponent: constants.feltExponent.value,
  };
  return {
    stiffness: launchStiffness(felt),
    errors: launchStiffnessSlopes(felt).map(([name, slope]) => [
      name,
      (slope * constants[name].sd) / constants[name].value,
    ]),
  };
}

/** η where a new stiffness meets the profile's η/K. Null where η stays as it is. */
export function followStiffness(analysis: Analysis, constants: Estimates): FittedConstant | null {
  const { profile, ratioKept, parameters } = analysis;
  const ratio = profile.returnPerStiffness;
  const { stiffness, errors } = launchStiffnessOf(analysis, constants);
  if (!ratioKept || ratio === null || stiffness === launchStiffness(constantsOf(profile))) return null;
  const wanted = ratio.value * stiffness;
  const { covariance } = uncertaintyIn(analysis);
  const slots = errors.map(([name]) => parameters.slotOf(name));
  const correlations = slots.map((first) =>
    slots.map((second) => (first === second ? 1 : correlationOf(covariance, first, second))),
  );
  const error = Math.sqrt(
    sandwich(
      errors.map(([, each]) => each),
      correlations,
    ),
  );
  const value = clamp(wanted, ...FITTED_SPECS.energyReturn.bounds);
  const sd = value * Math.hypot((ratio.sd ?? 0) / ratio.value, error);
  const labels = errors.map(([name]) => constants[name].provenance);
  const label = value === wanted ? fittedLabel([ratio.provenance, ...labels]) : "reconstructed";
  const wasCalibrated = profile.constants.energyReturn.provenance === "calibrated";
  const outcome =
    value === wanted
      ? "Shots go as far as they did."
      : `It would have to be ${formatConstant("energyReturn", wanted, null)} to do so, and stops at its bound, so shots will not go as far as was measured. Check the presses and the forces.`;
  return completed(FITTED_SPECS.energyReturn, {
    value,
    sd,
    interval95: intervalAround(FITTED_SPECS.energyReturn, value, sd),
    status: value !== wanted ? "at-bound" : isTrusted(label) ? "fixed" : "undetermined",
    provenance: label === "calibrated" && !wasCalibrated ? "derived" : label,
    origin: "ratio",
    source: "The felt stiffness times the remembered ratio of energy return to stiffness.",
    explanation: `It follows the new stiffness, to keep the ratio that earlier forces gave. ${outcome}`,
  });
}

export function completed({ unit, bounds }: FittedSpec, estimate: Estimate): FittedConstant {
  const endOf = (side: 0 | 1): IntervalEnd => {
    if (estimate.status === "undetermined") return "open";
    return estimate.sd > 0 && estimate.interval95[side] === bounds[side] ? "bound" : "closed";
  };
  const { value, sd, interval95, ...rest } = estimate;
  return { value, sd, interval95, intervalEnds: [endOf(0), endOf(1)], unit, ...rest };
}

export function intervalAround({ prior, bounds }: FittedSpec, value: number, sd: number): Interval {
  const endAt = (sds: number): number =>
    clamp(
      prior.shape === "normal" || value === 0 ? value + sds * sd : value * Math.exp((sds * sd) / value),
      ...bounds,
    );
  return [endAt(-Z_95), endAt(Z_95)];
}

/** Fixed by an option, held from an earlier fit, or informed by no row. */
function unfitted(analysis: Analysis, name: FittedName): Estimate {
  const { profile, base, options, parameters, touched } = analysis;
  const spec = parameters.spec(name);
  const earlier = profile.constants[name];
  const value = base[name];
  const byOption = isFixed(options, name);
  const sd = heldSd(analysis, name);
  const numbers = { value, sd, interval95: intervalAround(spec, value, sd) };
  if (value !== earlier.value) {
    const explanation = "Fixed as you asked, and taken as exact.";
    const source = `Set by hand to ${parameters.format(name, value, null)}.`;
    return {
      ...numbers,
      status: "fixed",
      provenance: "reconstructed",
      origin: "option",
      source,
      explanation,
    };
  }
  const kept = {
    ...numbers,
    provenance: earlier.provenance,
    origin: "profile",
    source: earlier.source,
  } as const;
  if (byOption)
    return { ...kept, status: "fixed", explanation: "Fixed at the profile's value, as you asked." };
  if (isHeldInProfile(analysis, name)) {
    const explanation = isTrusted(earlier.provenance)
      ? `Held at the profile's ${earlier.provenance} value, because these rows cannot determine it.`
      : `Held at the value that the energy return was fitted against. ${spec.cure}`;
    return { ...kept, status: "fixed", explanation };
  }
  const why = touched.has(name) ? "The rows say too little of it." : spec.unmeasured;
  return { ...kept, status: "undetermined", explanation: `${why} ${spec.cure}` };
}

function fittedParameter(analysis: Analysis, uncertainty: Uncertainty, name: FittedName): Estimate {
  const { solution, parameters } = analysis;
  const { normal, posterior, covariance } = uncertainty;
  const slot = parameters.slotOf(name);
  const value = parameters.valueIn(solution.point, name);
  const [low, high] = intervalOf(uncertainty, solution, slot);
  const fitted = {
    value,
    sd: priorSd(parameters.spec(name), value) * Math.sqrt(covariance[slot]![slot]!),
    interval95: [parameters.valueAt(name, low), parameters.valueAt(name, high)],
    origin: "rows",
  } as const;
  const { provenance, words } = evidenceOf(analysis, posterior, name);
  const side = boundSide(solution, slot);
  const bound = `its ${side < 0 ? "lower" : "upper"} bound of ${parameters.format(name, value, null)}`;
  const dragged = draggedPartner(analysis, uncertainty, name);
  if (side * sdsFromBest(uncertainty, slot) > BEYOND_BOUND) {
    const thrown = dragged
      ? ` That throws the ${parameters.wordsFor(dragged)} out too, by more than its error bar.`
      : "";
    return {
      ...fitted,
      status: "at-bound",
      provenance: "reconstructed",
      source: `At a bound that ${words} would exceed.`,
      explanation: `The rows call for a value well beyond ${bound}.${thrown} Check their units, and the wink's size and mass.`,
    };
  }
  if (!isDetermined(rowsAlone(normal, solution), slot)) {
    return {
      ...fitted,
      status: side === 0 ? "undetermined" : "at-bound",
      provenance: "reconstructed",
      source: `Mostly the prior: not determined by ${words}.`,
      explanation: (side === 0 ? "" : `It is at ${bound}. `) + whyUndetermined(analysis, uncertainty, name),
    };
  }
  const known = `${words}${heldPartner(analysis, name)}.`;
  const qualified = fittedLabel([provenance, "qualified"]);
  if (side !== 0) {
    const explanation = `It cannot be told from ${bound}, by ${known} The interval is one-sided.`;
    return {
      ...fitted,
      status: "at-bound",
      provenance: qualified,
      source: `Fitted to ${known} It stops at ${bound}.`,
      explanation,
    };
  }
  const determined = {
    ...fitted,
    status: "determined",
    source: `Fitted to ${known}`,
    explanation: `Determined by ${known}`,
  } as const;
  if (dragged === null || boundSide(solution, parameters.slotOf(dragged)) === 0)
    return { ...determined, provenance };
  const caveat = `It is thrown out by the ${parameters.wordsFor(dragged)}, which a bound has stopped.`;
  return withCaveat<Estimate>({ ...determined, provenance: qualified }, caveat);
}

/** How far a free constant would move if there were no bounds. */
function sdsFromBest({ posterior }: Uncertainty, slot: number): number {
  return posterior.shift[slot]! / Math.sqrt(posterior.covariance[slot]![slot]!);
}

/** Forces hold η/K, so a bound that stops one of the two throws the other out as well. Null unless both are far out. */
function draggedPartner(
  { solution, parameters }: Analysis,
  uncertainty: Uncertainty,
  name: FittedName,
): FittedName | null {
  const partner = PARTNERS[name];
  const isFarOut = (slot: number): boolean =>
    solution.free[slot]! && Math.abs(sdsFromBest(uncertainty, slot)) > BEYOND_BOUND;
  return partner !== undefined && [name, partner].every((each) => isFarOut(parameters.slotOf(each)))
    ? partner
    : null;
}

/** Forces give only η/K, so either one rests on the other wherever that was held. */
function heldPartner({ base, parameters, solution, touched, ratioKept }: Analysis, name: FittedName): string {
  const partner = PARTNERS[name];
  if (
    partner === undefined ||
    solution.free[parameters.slotOf(partner)] ||
    !touched.has("energyReturn") ||
    ratioKept
  )
    return "";
  return `, with the ${parameters.wordsFor(partner)} held at ${parameters.format(partner, base[partner], null)}`;
}

function whyUndetermined(analysis: Analysis, { normal }: Uncertainty, name: FittedName): string {
  if (name in PARTNERS && determinesRatio(analysis, normal, analysis.solution)) {
    return `Forces give only the ratio of energy return to stiffness, and a good press separates them. ${FITTED_SPECS.feltStiffness.cure}`;
  }
  return `The rows say too little of it. ${analysis.parameters.spec(name).cure}`;
}

function fittedScatter(analysis: Analysis, { posterior }: Uncertainty, name: FittedName): Estimate {
  const { solution, parameters } = analysis;
  const index = parameters.scatters.indexOf(name);
  const { sd, interval95, determined, couldBeZero } = new ScatterLikelihood(solution).estimate(index);
  const { provenance, words } = evidenceOf(analysis, posterior, name);
  const fitted = { value: solution.noise.scatters[index]!, sd, interval95, origin: "rows" } as const;
  if (determined) {
    const explanation = couldBeZero
      ? `Too small to see in ${words}: only the upper limit is known.`
      : `Determined by ${words}.`;
    return { ...fitted, status: "determined", provenance, source: `Fitted to ${words}.`, explanation };
  }
  return {
    ...fitted,
    status: "undetermined",
    provenance: "reconstructed",
    source: `Mostly the prior: not determined by ${words}.`,
    explanation:
      "The shots are too few or too rough, so the error bars lean on the prior, a tenth of the offset. Ten shots of a style will do.",
  };
}

/** In SI units: the correlations of the fit's coordinates, at each constant's reported sd. Scatters are independent. */
export function covarianceOf(
  analysis: Analysis,
  { covariance }: Uncertainty,
  names: readonly FittedName[],
  constants: Estimates,
): Covariance {
  const { parameters } = analysis;
  const { energyReturn } = constants;
  const follows = energyReturn.origin === "ratio";
  // An η that follows K shares K's relative error, and has the ratio's besides.
  const shares = launchStiffnessOf(analysis, constants).errors.map(
    ([name, error]) => [name, error / (energyReturn.sd / energyReturn.value) || 0] as const,
  );
  const correlation = (first: FittedName, second: FittedName): number => {
    if (first === second) return 1;
    if (follows && first === "energyReturn")
      return shares.reduce((sum, [name, share]) => sum + share * correlation(name, second), 0);
    if (follows && second === "energyReturn") return correlation(second, first);
    const slots = [first, second].map((name) => parameters.slotOf(name));
    return correlationOf(covariance, Math.min(...slots), Math.max(...slots));
  };
  const matrix = names.map((first) =>
    names.map((second) => correlation(first, second) * (constants[first].sd * constants[second].sd)),
  );
  return { names, matrix };
}
