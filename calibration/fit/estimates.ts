/** Each constant's value, interval, status and label, with the reason in words. */
import { FITTED_SPECS, type FittedName } from "../../engine/constants.ts";
import { formatConstant } from "../display.ts";
import { Z_95 } from "../inference/distributions.ts";
import { clamp } from "../inference/vectors.ts";
import type { Analysis } from "./analyse.ts";
import { evidenceOf } from "./evidence.ts";
import { CURES, UNTOUCHED } from "./explanations.ts";
import { determinesRatio, heldSd, isDetermined, isHeldInProfile, rowsAlone } from "./holding.ts";
import { fittedLabel, isTrusted } from "./labels.ts";
import {
  isScatter,
  OFFSET_OF,
  priorSdAt,
  SLOT,
  valueAt,
  type Parameter,
  type Scatter,
} from "./parameters.ts";
import { isFixed } from "./options.ts";
import type { FittedConstant, Interval, IntervalEnd } from "./result.ts";
import { estimateScatter } from "./scatter-estimate.ts";
import { boundSide, intervalOf, type Uncertainty } from "./uncertainty.ts";

type Estimate = Omit<FittedConstant, "unit" | "intervalEnds">;

/** Rows whose own best value lies this many sds beyond a bound contradict it, and the bound is then not a measurement. */
const BEYOND_BOUND = 3;

/** The two constants that forces tie together. */
const PARTNERS: Partial<Record<Parameter, Parameter>> = {
  energyReturn: "feltStiffness",
  feltStiffness: "energyReturn",
};

export function estimateOf(analysis: Analysis, uncertainty: Uncertainty, name: FittedName): FittedConstant {
  const { problem, solution, ratioKept } = analysis;
  if (isScatter(name)) {
    const fitted = problem.scatters.includes(name);
    return completed(name, fitted ? fittedScatter(analysis, uncertainty, name) : unfitted(analysis, name));
  }
  const fitted = solution.free[SLOT[name]] && !(name === "energyReturn" && ratioKept);
  return completed(name, fitted ? fittedParameter(analysis, uncertainty, name) : unfitted(analysis, name));
}

/** η where a new stiffness meets the profile's η/K. Null where η stays as it is. */
export function followStiffness(
  { prepared: { profile }, ratioKept }: Analysis,
  stiffness: FittedConstant,
): FittedConstant | null {
  const ratio = profile.returnPerStiffness;
  if (!ratioKept || ratio === null || stiffness.value === profile.constants.feltStiffness.value) return null;
  const wanted = ratio.value * stiffness.value;
  const value = clamp(wanted, ...FITTED_SPECS.energyReturn.bounds);
  const sd = value * Math.hypot((ratio.sd ?? 0) / ratio.value, stiffness.sd / stiffness.value);
  const label = value === wanted ? fittedLabel([ratio.provenance, stiffness.provenance]) : "reconstructed";
  const wasCalibrated = profile.constants.energyReturn.provenance === "calibrated";
  const outcome =
    value === wanted
      ? "Shots go as far as they did."
      : `It would have to be ${formatConstant("energyReturn", wanted, null)} to do so, and stops at its bound, so shots will not go as far as was measured. Check the presses and the forces.`;
  return completed("energyReturn", {
    value,
    sd,
    interval95: intervalAround("energyReturn", value, sd),
    status: value !== wanted ? "at-bound" : isTrusted(label) ? "fixed" : "undetermined",
    provenance: label === "calibrated" && !wasCalibrated ? "derived" : label,
    origin: "ratio",
    source: "The felt stiffness times the remembered ratio of energy return to stiffness.",
    explanation: `It follows the new stiffness, to keep the ratio that earlier forces gave. ${outcome}`,
  });
}

function completed(name: FittedName, estimate: Estimate): FittedConstant {
  const { unit, bounds } = FITTED_SPECS[name];
  const endOf = (side: 0 | 1): IntervalEnd => {
    if (estimate.status === "undetermined") return "open";
    return estimate.sd > 0 && estimate.interval95[side] === bounds[side] ? "bound" : "closed";
  };
  const { value, sd, interval95, ...rest } = estimate;
  return { value, sd, interval95, intervalEnds: [endOf(0), endOf(1)], unit, ...rest };
}

function intervalAround(name: FittedName, value: number, sd: number): Interval {
  const { prior, bounds } = FITTED_SPECS[name];
  const endAt = (sds: number): number =>
    clamp(
      prior.shape === "normal" || value === 0 ? value + sds * sd : value * Math.exp((sds * sd) / value),
      ...bounds,
    );
  return [endAt(-Z_95), endAt(Z_95)];
}

/** Fixed by an option, held from an earlier fit, or informed by no row. */
function unfitted({ prepared, touched }: Analysis, name: FittedName): Estimate {
  const earlier = prepared.profile.constants[name];
  const value = prepared.base[name];
  const byOption = isFixed(prepared.options, name);
  const sd = heldSd(prepared, name);
  const numbers = { value, sd, interval95: intervalAround(name, value, sd) };
  if (value !== earlier.value) {
    const explanation = "Fixed as you asked, and taken as exact.";
    const source = `Set by hand to ${formatConstant(name, value, null)}.`;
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
  if (isHeldInProfile(prepared, name)) {
    const explanation = isTrusted(earlier.provenance)
      ? `Held at the profile's ${earlier.provenance} value, because these rows cannot determine it.`
      : `Held at the value that the energy return was fitted against. ${CURES[name]}`;
    return { ...kept, status: "fixed", explanation };
  }
  const why = touched.has(isScatter(name) ? OFFSET_OF[name] : name)
    ? "The rows say too little of it."
    : UNTOUCHED[name];
  return { ...kept, status: "undetermined", explanation: `${why} ${CURES[name]}` };
}

function fittedParameter(analysis: Analysis, uncertainty: Uncertainty, name: Parameter): Estimate {
  const { solution } = analysis;
  const { normal, posterior, covariance } = uncertainty;
  const slot = SLOT[name];
  const value = valueAt(name, solution.point[slot]!);
  const [low, high] = intervalOf(uncertainty, solution.point, name);
  const fitted = {
    value,
    sd: priorSdAt(name, value) * Math.sqrt(covariance[slot]![slot]!),
    interval95: [valueAt(name, low), valueAt(name, high)],
    origin: "rows",
  } as const;
  const { provenance, words } = evidenceOf(solution, posterior, name);
  const determined = isDetermined(rowsAlone(normal, solution), name);
  const side = boundSide(name, solution.point);
  const bound = `its ${side < 0 ? "lower" : "upper"} bound of ${formatConstant(name, value, null)}`;
  if (side * sdsFromBest(uncertainty, name) > BEYOND_BOUND) {
    const explanation = `The rows call for a value well beyond ${bound}.${draggedPartner(analysis, uncertainty, name)} Check their units, and the wink's size and mass.`;
    return {
      ...fitted,
      status: "at-bound",
      provenance: "reconstructed",
      source: `At a bound that ${words} would exceed.`,
      explanation,
    };
  }
  if (!determined) {
    const source = `Mostly the prior: not determined by ${words}.`;
    const explanation =
      (side === 0 ? "" : `It is at ${bound}. `) + whyUndetermined(analysis, uncertainty, name);
    return {
      ...fitted,
      status: side === 0 ? "undetermined" : "at-bound",
      provenance: "reconstructed",
      source,
      explanation,
    };
  }
  const known = `${words}${heldPartner(analysis, name)}.`;
  const explanation =
    side === 0
      ? `Determined by ${known}`
      : `It cannot be told from ${bound}, by ${known} The interval is one-sided.`;
  return {
    ...fitted,
    status: side === 0 ? "determined" : "at-bound",
    provenance,
    source: `Fitted to ${known}`,
    explanation,
  };
}

/** How far a free constant would move if there were no bounds. */
function sdsFromBest({ posterior }: Uncertainty, name: Parameter): number {
  return posterior.shift[SLOT[name]]! / Math.sqrt(posterior.covariance[SLOT[name]]![SLOT[name]]!);
}

/** Forces hold η/K, so a bound that stops one of the two throws the other out as well. */
function draggedPartner({ solution }: Analysis, uncertainty: Uncertainty, name: Parameter): string {
  const partner = PARTNERS[name];
  if (partner === undefined || !solution.free[SLOT[partner]]) return "";
  return Math.abs(sdsFromBest(uncertainty, partner)) > BEYOND_BOUND
    ? ` That throws the ${FITTED_SPECS[partner].title.toLowerCase()} out too, by more than its error bar.`
    : "";
}

/** Forces give only η/K, so either one rests on the other wherever that was held. */
function heldPartner({ prepared, solution, touched, ratioKept }: Analysis, name: Parameter): string {
  const partner = PARTNERS[name];
  if (partner === undefined || solution.free[SLOT[partner]] || !touched.has("energyReturn") || ratioKept)
    return "";
  return `, with the ${FITTED_SPECS[partner].title.toLowerCase()} held at ${formatConstant(partner, prepared.base[partner], null)}`;
}

function whyUndetermined({ solution }: Analysis, { normal }: Uncertainty, name: Parameter): string {
  if (name in PARTNERS && determinesRatio(normal, solution)) {
    return `Forces give only the ratio of energy return to stiffness, and a good press separates them. ${CURES.feltStiffness}`;
  }
  return `The rows say too little of it. ${CURES[name]}`;
}

function fittedScatter({ problem, solution }: Analysis, { posterior }: Uncertainty, name: Scatter): Estimate {
  const { sd, interval95, determined, couldBeZero } = estimateScatter(solution, problem.scatters, name);
  const { provenance, words } = evidenceOf(solution, posterior, OFFSET_OF[name]);
  const fitted = { value: solution.noise[name], sd, interval95, origin: "rows" } as const;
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
