import { CONSTANT_NAMES, CONSTANT_SPECS, isInUse, type ConstantName } from "../../engine/constants.ts";
import { displayUnitOf, formatValue, type DisplayUnit } from "../display.ts";
import { isSameChoice, titleOfChoice, type Choice } from "./offsets.ts";
import { OFFSET_NAMES, type OffsetName, type Profile, type Sourced } from "./profile.ts";

/** One line of "old against new". */
export interface ComparisonRow {
  readonly name: ConstantName | "model" | "felt" | "returnPerStiffness";
  /** For an offset of one squidger or size. */
  readonly choice?: Choice;
  readonly title: string;
  /** As people read it: "0.26 ± 0.10 mm". */
  readonly before: string;
  readonly after: string;
  /** The provenance, or "" where there is none. */
  readonly labelBefore: string;
  readonly labelAfter: string;
  /** "+12%", or "" when the value stays or no share can be given. */
  readonly shift: string;
  /** Whether the value, its sd or its label differs. */
  readonly changed: boolean;
}

export const RETURN_PER_STIFFNESS: DisplayUnit = { symbol: "mm/MPa", size: 1e-9 };

interface OffsetChange {
  readonly choice: Choice;
  readonly name: OffsetName;
  readonly old: Sourced | null;
  readonly next: Sourced | null;
}

/** Each offset that either profile holds for a squidger or a size, with its value in both. */
export function offsetChanges(
  { offsets: earlier = [] }: Profile,
  { offsets: later = [] }: Profile,
): OffsetChange[] {
  const added = later.filter((set) => !earlier.some((other) => isSameChoice(set, other)));
  return [...earlier, ...added].flatMap(({ constants: _constants, ...choice }) => {
    const [old, next] = [earlier, later].map(
      (sets) => sets.find((set) => isSameChoice(set, choice))?.constants,
    );
    return OFFSET_NAMES.flatMap((name) =>
      old?.[name] || next?.[name]
        ? { choice, name, old: old?.[name] ?? null, next: next?.[name] ?? null }
        : [],
    );
  });
}

function lawRow(name: "model" | "felt", title: string, before: string, after: string): ComparisonRow {
  return {
    name,
    title,
    before,
    after,
    labelBefore: "",
    labelAfter: "",
    shift: "",
    changed: before !== after,
  };
}

/** The laws and every constant. Then η/K, and offsets by squidger and size, where either profile holds them. */
export function compareProfiles(before: Profile, after: Profile): ComparisonRow[] {
  const ratios = [before.returnPerStiffness, after.returnPerStiffness] as const;
  return [
    lawRow("model", "Flight model", before.model, after.model),
    lawRow("felt", "Felt’s law", before.felt ?? "linear", after.felt ?? "linear"),
    ...CONSTANT_NAMES.filter(
      (name) => name !== "feltExponent" || isInUse(name, before) || isInUse(name, after),
    ).map((name) => ({
      name,
      title: CONSTANT_SPECS[name].title,
      ...compareValues(before.constants[name], after.constants[name], displayUnitOf(name)),
    })),
    ...(ratios.every((ratio) => ratio === null)
      ? []
      : [
          {
            name: "returnPerStiffness" as const,
            title: "Return ÷ stiffness",
            ...compareValues(...ratios, RETURN_PER_STIFFNESS),
          },
        ]),
    ...offsetChanges(before, after).map(({ choice, name, old, next }) => ({
      name,
      choice,
      title: `${titleOfChoice(choice)}: ${CONSTANT_SPECS[name].title.toLowerCase()}`,
      ...compareValues(old, next, displayUnitOf(name), "none"),
    })),
  ];
}

function compareValues(
  before: Sourced | null,
  after: Sourced | null,
  unit: DisplayUnit,
  absent = "not measured",
): Omit<ComparisonRow, "name" | "title"> {
  const show = (side: Sourced | null): string =>
    side === null ? absent : formatValue(side.value, side.sd, unit);
  return {
    before: show(before),
    after: show(after),
    labelBefore: before?.provenance ?? "",
    labelAfter: after?.provenance ?? "",
    shift: before === null || after === null ? "" : formatShift(before.value, after.value),
    changed:
      before?.value !== after?.value || before?.sd !== after?.sd || before?.provenance !== after?.provenance,
  };
}

function formatShift(before: number, after: number): string {
  if (before === after || before === 0) return "";
  const percent = Math.abs(100 * (after / before - 1));
  if (percent < 0.05) return "under 0.1%";
  return `${after > before ? "+" : "−"}${percent.toFixed(percent < 10 ? 1 : 0)}%`;
}
