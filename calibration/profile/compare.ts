import { CONSTANT_NAMES, CONSTANT_SPECS, type ConstantName } from "../../engine/constants.ts";
import { displayUnitOf, formatValue, type DisplayUnit } from "../display.ts";
import type { Profile, Sourced } from "./profile.ts";

/** One line of "old against new". */
export interface ComparisonRow {
  readonly name: ConstantName | "model" | "returnPerStiffness";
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

/** Every constant, after the flight model. η/K comes last, if either profile holds one. */
export function compareProfiles(before: Profile, after: Profile): ComparisonRow[] {
  const ratios = [before.returnPerStiffness, after.returnPerStiffness] as const;
  return [
    {
      name: "model",
      title: "Flight model",
      before: before.model,
      after: after.model,
      labelBefore: "",
      labelAfter: "",
      shift: "",
      changed: before.model !== after.model,
    },
    ...CONSTANT_NAMES.map((name) => ({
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
  ];
}

function compareValues(
  before: Sourced | null,
  after: Sourced | null,
  unit: DisplayUnit,
): Omit<ComparisonRow, "name" | "title"> {
  const show = (side: Sourced | null): string =>
    side === null ? "not measured" : formatValue(side.value, side.sd, unit);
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
