/** Each group's constants, from one fit of them all, with the errors of whatever they share carried in. */
import { groups as groupBy, min } from "d3";
import type { FittedName } from "../../../engine/constants.ts";
import { viewOf, type Joint, type Part } from "../../inference/joint.ts";
import { screenRows, testsIn } from "../../inference/outliers.ts";
import { ScatterLikelihood } from "../../inference/scatter.ts";
import { uncertaintyOf } from "../../inference/uncertainty.ts";
import type { Row, Warning } from "../../sheet/row.ts";
import type { Analysis } from "../analyse.ts";
import { estimateOf } from "../estimates.ts";
import { entriesBehind } from "../evidence.ts";
import { heldCovariance } from "../holding.ts";
import { labelled, qualified, type Caveat } from "../labelling.ts";
import type { Entry } from "../model.ts";
import { describeOutliers, influenceOf } from "../outliers.ts";
import type { Estimates, FittedConstant, FittedGroup, Outlier } from "../result.ts";
import type { Comparable } from "./group-tests.ts";
import type { By, Grouping } from "./grouping.ts";
import { layOut, slotsUsedBy, solveParts } from "./parts.ts";
import { groupInWords } from "./group-names.ts";

export interface GroupsFit {
  /** For each group that has rows in the least squares. */
  readonly parts: readonly Part<Entry>[];
  readonly groups: readonly FittedGroup[];
  readonly comparables: readonly Comparable[];
  /** Each row judged within its own group. */
  readonly outliers: ReadonlyMap<Row, Outlier>;
  readonly warnings: readonly Warning[];
}

/** Fewer shots than this say too little of their own scatter to give a group's offset an honest error bar. */
export const FEWEST_SHOTS = 3;

/** One group or one felt, as a fit of its own in which whatever it shares is held. */
interface Member {
  readonly by: By;
  readonly part: Part<Entry>;
  readonly names: readonly FittedName[];
}

/** Null if the fit does not converge. */
export function fitGroups(
  analysis: Analysis,
  grouping: Grouping,
  pooled: Estimates,
  caveats: readonly Caveat[],
): GroupsFit | null {
  if (analysis.entries.length === 0)
    return { parts: [], groups: [], comparables: [], outliers: new Map(), warnings: [] };
  const layout = layOut(analysis, grouping);
  const plain = solveParts(layout);
  const tests = testsIn(analysis.solution);
  const screened = plain.parts.map((part) => screenedAlone(analysis, part, tests));
  const found = screened.map(describeOutliers);
  const outliers = new Map(
    screened.flatMap(({ entries, screening }, index) =>
      screening.outliers.map((place, rank) => [entries[place]!.row, found[index]![rank]!] as const),
    ),
  );
  const joint = analysis.options.robust
    ? solveParts({ ...layout, parts: plain.parts }, true, ({ row }) => outliers.has(row))
    : plain;
  if (!joint.converged) return null;

  const warnings: Warning[] = [];
  const fitted = (member: Member, indices: readonly number[]): FittedGroup => {
    const group = estimated(analysis, joint, member, pooled, caveats);
    const influence = indices.flatMap((index) =>
      influenceOf(screened[index]!, group.constants, found[index]!),
    );
    for (const { warning } of Object.keys(group.constants).length > 0 ? influence : [])
      warnings.push({ ...warning, message: `For ${groupInWords(member.by)}: ${warning.message}` });
    return { ...group, constants: qualified(group.constants, influence) };
  };
  const felts = groupBy(layout.groups.keys(), (index) => layout.groups[index]!.feltKey);
  const members = [
    ...(grouping.ofFelt.length === 0 ? [] : felts).map(([, indices]) => {
      const part = feltPart(
        analysis,
        indices.map((index) => joint.parts[index]!),
      );
      return { by: layout.groups[indices[0]!]!.feltBy, part, names: grouping.ofFelt, indices };
    }),
    ...layout.groups.map(({ by }, index) => ({
      by,
      part: joint.parts[index]!,
      names: grouping.ofGroup,
      indices: [index],
    })),
  ].map((member) => ({ member, group: fitted(member, member.indices) }));
  return {
    parts: joint.parts,
    groups: members.map(({ group }) => group),
    comparables: members.flatMap(({ member, group }) => comparablesOf(analysis, joint, member, group)),
    outliers,
    warnings,
  };
}

function asAnalysis(analysis: Analysis, part: Part<Entry>): Analysis {
  const { parameters } = analysis;
  const entries = part.problem.rows;
  const informed = new Set(entries.flatMap(({ informs }) => informs));
  const touched = new Set(parameters.all.filter((name) => informed.has(parameters.informedAs(name))));
  return { ...analysis, entries, touched, solution: { ...part, converged: true, cost: 0 } };
}

/** With all that its rows depend on set free, so that a blunder cannot drag a held value and have others blamed. */
function screenedAlone(analysis: Analysis, part: Part<Entry>, tests: number): Analysis {
  const used = slotsUsedBy(analysis, part.problem.rows);
  const free = analysis.solution.free.map((isFree, slot) => isFree && used.has(slot));
  const alone = asAnalysis(analysis, { ...part, free });
  return { ...alone, screening: screenRows(alone.solution, tests) };
}

/** The groups that share a felt, without their offsets, which say next to nothing of it. */
function feltPart({ solution, parameters, model }: Analysis, parts: readonly Part<Entry>[]): Part<Entry> {
  const first = parts[0]!;
  const isOwn = (slot: number): boolean =>
    first.slots[slot] !== slot && !model.isOfLaunch(parameters.names[slot]!);
  return {
    ...first,
    problem: { ...first.problem, rows: parts.flatMap(({ problem }) => problem.rows), estimated: [] },
    free: solution.free.map((_, slot) => isOwn(slot)),
    blocks: parts.flatMap(({ blocks }) =>
      blocks.map((block) => ({
        ...block,
        equations: block.equations.filter(({ condition }) => condition === null),
      })),
    ),
    weights: parts.flatMap(({ weights }) => weights),
  };
}

function estimated(
  analysis: Analysis,
  joint: Joint<Entry>,
  { by, part, names }: Member,
  pooled: Estimates,
  caveats: readonly Caveat[],
): FittedGroup {
  const own = asAnalysis(analysis, part);
  const wanted = names.filter((name) => own.touched.has(name) && pooled[name].origin === "rows");
  if (wanted.length === 0) return { by, rows: 0, constants: {} };
  const fromProfile = heldCovariance(analysis, analysis.solution.free);
  const held = viewOf(joint.posterior, part).covariance.map((line, first) =>
    line.map((shared, second) =>
      part.free[first] || part.free[second] ? 0 : shared + (fromProfile[first]?.[second] ?? 0),
    ),
  );
  const uncertainty = uncertaintyOf(part, held, joint.agreement);
  const estimates = wanted.map((name) => {
    const estimate = estimateOf(own, uncertainty, name);
    const isTooSmall = own.model.isOfLaunch(name) && entriesBehind(own, name).length < FEWEST_SHOTS;
    return [name, isTooSmall ? fromTooFew(estimate) : estimate] as const;
  });
  const constants = labelled(own, { ...pooled, ...Object.fromEntries(estimates) }, caveats);
  return {
    by,
    rows: own.entries.filter(({ informs }) => informs.some((name) => names.includes(name))).length,
    constants: Object.fromEntries(wanted.map((name) => [name, constants[name]])),
  };
}

function fromTooFew(estimate: FittedConstant): FittedConstant {
  return {
    ...estimate,
    status: "undetermined",
    intervalEnds: ["open", "open"],
    provenance: "reconstructed",
    source: "Not determined: its group has too few shots.",
    explanation: `A group needs ${FEWEST_SHOTS} shots of a style, and ten are better.`,
  };
}

/** A bound would make groups that lie beyond it look alike, so each is compared where its rows would put it. */
function comparablesOf(
  analysis: Analysis,
  joint: Joint<Entry>,
  { by, part }: Member,
  { constants }: FittedGroup,
): Comparable[] {
  const { parameters, model } = analysis;
  return parameters.all.flatMap((name): Comparable | [] => {
    if (constants[name] === undefined || constants[name].status === "undetermined") return [];
    const rows = part.problem.rows.filter(({ informs }) => informs.includes(parameters.informedAs(name)));
    const scatter = parameters.scatters.indexOf(name);
    if (scatter >= 0) {
      const likelihood = new ScatterLikelihood(part);
      const devianceAt = (logarithm: number): number => likelihood.withoutPrior(scatter, Math.exp(logarithm));
      const value = Math.log(constants[name].value);
      return {
        by,
        name,
        value,
        variance: likelihood.logSd(scatter) ** 2,
        degrees: rows.length - 1,
        devianceAt,
      };
    }
    const slot = part.slots[parameters.slotOf(name)]!;
    const widened = rows.flatMap(({ group }) =>
      part.noise.widening[group]! > 1 ? joint.agreement[group]!.degrees : [],
    );
    return {
      by,
      name,
      value: joint.point[slot]! + joint.posterior.shift[slot]!,
      variance: joint.posterior.covariance[slot]![slot]!,
      correlated: { slot, covariances: joint.posterior.covariance[slot]! },
      ...(model.isOfLaunch(name)
        ? { degrees: rows.length - 1 }
        : { degrees: Infinity, commonDegrees: min(widened) }),
    };
  });
}
