/** A fit's rows, shared out among its groups for inference to solve together. */
import type { FittedName } from "../../../engine/constants.ts";
import { solveJointly, type Joint, type Part } from "../../inference/joint.ts";
import { zeros } from "../../inference/vectors.ts";
import type { Analysis } from "../analyse.ts";
import type { Entry } from "../model.ts";
import type { Grouping, RowGroup } from "./grouping.ts";

export interface Layout {
  /** Those of the grouping that have rows in the least squares, each with its part. */
  readonly groups: readonly RowGroup[];
  readonly parts: readonly Part<Entry>[];
  /** Of the whole. */
  readonly free: readonly boolean[];
}

/** The slots that these rows depend on. */
export function slotsUsedBy({ parameters }: Analysis, rows: readonly Entry[]): Set<number> {
  const used = new Set<number>();
  for (const { reads, informs, shared } of rows) {
    for (const slot of reads) used.add(slot);
    for (const name of informs) used.add(parameters.slotOf(name));
    for (const { slot } of shared) used.add(slot);
  }
  return used;
}

/**
 * The whole starts with the pooled fit's coordinates, and `extra` more that every group shares. After those comes a
 * copy of each constant for each group or felt that has it to itself. Every part starts where the pooled fit ended.
 */
export function layOut(analysis: Analysis, grouping: Grouping, extra = 0): Layout {
  const { solution, parameters } = analysis;
  const point = [...solution.point, ...zeros(extra)];
  const isFree = point.map((_, slot) => solution.free[slot] ?? true);
  const groups = grouping.groups.filter(({ places }) => places.length > 0);
  const ownerOf = (name: FittedName, index: number): string | null => {
    if (grouping.ofGroup.includes(name)) return `${name} ${index}`;
    return grouping.ofFelt.includes(name) ? `${name} ${groups[index]!.feltKey}` : null;
  };
  const owners = groups.map((_, index) =>
    parameters.names.map((name, slot) => (isFree[slot] ? ownerOf(name, index) : null)),
  );
  const pick = <T>(list: readonly T[], index: number): T[] =>
    groups[index]!.places.map((place) => list[place]!);
  const used = groups.map((_, index) => slotsUsedBy(analysis, pick(analysis.entries, index)));
  const copies = new Map<string | null | undefined, number>();
  owners.forEach((own, index) =>
    own.forEach((owner, slot) => {
      if (owner !== null && used[index]!.has(slot) && !copies.has(owner))
        copies.set(owner, point.length + copies.size);
    }),
  );
  const slots = owners.map((own) => point.map((_, slot) => copies.get(own[slot]) ?? slot));
  const users = zeros(point.length + copies.size);
  used.forEach((own, index) => own.forEach((slot) => users[slots[index]![slot]!]!++));
  const parts = groups.map((_, index): Part<Entry> => {
    const estimated = solution.problem.estimated.filter((scatter) =>
      used[index]!.has(parameters.slotOf(parameters.informedAs(parameters.scatters[scatter]!))),
    );
    return {
      problem: { ...solution.problem, rows: pick(analysis.entries, index), estimated, robust: false },
      point,
      slots: slots[index]!,
      free: point.map((_, slot) =>
        slot >= solution.point.length
          ? groups.length === 1
          : isFree[slot]! && used[index]!.has(slot) && users[slots[index]![slot]!] === 1,
      ),
      blocks: pick(solution.blocks, index),
      weights: groups[index]!.places.map(() => 1),
      noise: solution.noise,
    };
  });
  const free = users.map(
    (count, slot) => (count > 0 || slot >= solution.point.length) && (isFree[slot] ?? true),
  );
  return { groups, parts, free };
}

/** With `robust`, the rows that `isOutlier` picks start with no weight, so that they cannot hide in the scatter. */
export function solveParts(
  { parts, free }: Omit<Layout, "groups">,
  robust = false,
  isOutlier: (entry: Entry) => boolean = () => false,
): Joint<Entry> {
  if (!robust) return solveJointly(parts, free);
  const clean = solveJointly(
    parts.map((part) => ({ ...part, weights: part.problem.rows.map((entry) => Number(!isOutlier(entry))) })),
    free,
  );
  return solveJointly(
    clean.parts.map((part) => ({ ...part, problem: { ...part.problem, robust } })),
    free,
  );
}
