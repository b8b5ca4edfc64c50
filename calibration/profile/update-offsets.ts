/** What a fit does to the offsets that a profile holds by squidger and by size of wink. */
import { groups } from "d3";
import { InputError } from "../../engine/input-error.ts";
import { WINK_SIZES, type WinkSize } from "../../engine/wink.ts";
import { listOf, listSome } from "../../engine/words.ts";
import { quote } from "../text/problems.ts";
import { isSameChoice, nameKey, titleOfChoice } from "./offsets.ts";
import {
  LONGEST_NAME,
  MOST_OFFSET_SETS,
  OFFSET_NAMES,
  type OffsetName,
  type OffsetSet,
  type ProfileConstant,
} from "./profile.ts";

export interface FittedValue extends ProfileConstant {
  readonly sd: number;
  readonly origin: string;
  readonly status?: string;
}

type FittedOffsets = Readonly<Partial<Record<OffsetName, FittedValue>>>;

/** As much of a fit's result as the offsets take. */
export interface GroupedFit {
  readonly constants: FittedOffsets;
  readonly groups?: readonly {
    readonly by: Readonly<Record<string, string>>;
    readonly constants: FittedOffsets;
  }[];
  readonly rows?: readonly { readonly row: { readonly wink: WinkSize }; readonly launch: unknown }[];
}

interface OffsetsUpdate {
  readonly sets: readonly OffsetSet[];
  /** Those of the sets that this fit gave, holding only what it gave. */
  readonly fitted: readonly OffsetSet[];
  readonly notes: readonly string[];
}

export function storedValue({ value, sd, unit, provenance, source }: FittedValue): ProfileConstant {
  return { value, sd: sd > 0 ? sd : null, unit, provenance, source };
}

/** An offset that is mostly the prior's would hide a better one, the profile's own. */
function determinedOf(constants: FittedOffsets): OffsetSet["constants"] {
  return Object.fromEntries(
    OFFSET_NAMES.flatMap((name) => {
      const fitted = constants[name];
      const isDetermined = fitted?.origin === "rows" && fitted.status !== "undetermined";
      return isDetermined ? [[name, storedValue(fitted)]] : [];
    }),
  );
}

/** `written` names the profile's own offsets that this fit replaces. */
export function offsetsAfter(
  before: readonly OffsetSet[],
  result: GroupedFit,
  written: readonly OffsetName[],
): OffsetsUpdate {
  const { fitted, notes } = setsOf(result);
  const played = new Set(result.rows?.flatMap(({ row, launch }) => (launch ? row.wink : [])));
  const own = determinedOf(result.constants);
  /** An older value for one size would hide what was fitted today to winks of that size among others. */
  const isOutdated = ({ squidger, wink }: OffsetSet, name: OffsetName): boolean => {
    if (wink === undefined || !played.has(wink)) return false;
    if (squidger === undefined) return fitted.length === 0 && name in own && written.includes(name);
    return fitted.some((set) => isSameChoice(set, { squidger }) && name in set.constants);
  };

  const kept = before.map((set) => {
    const standing = OFFSET_NAMES.filter((name) => name in set.constants && !isOutdated(set, name));
    if (standing.length < Object.keys(set.constants).length)
      notes.push(
        `${titleOfChoice(set)}: this fit pools the sizes, and replaces offsets that were fitted to this size alone. ` +
          "To keep the sizes apart, fit by wink too.",
      );
    const today = fitted.find((other) => isSameChoice(set, other))?.constants;
    const constants = Object.fromEntries(standing.map((name) => [name, set.constants[name]]));
    return { ...set, constants: { ...constants, ...today } };
  });
  const stale = before.filter(
    (set) =>
      !fitted.some((other) => other.squidger !== undefined) &&
      OFFSET_NAMES.some((name) => name in set.constants && name in own && written.includes(name)),
  );
  const names = [
    ...new Set(stale.flatMap(({ squidger }) => (squidger === undefined ? [] : `“${squidger}”`))),
  ];
  if (names.length > 0)
    notes.push(
      `The offsets of ${listSome(names)} stay as they were, since this fit does not tell squidgers apart. If these shots were played with one of them, fit by squidger.`,
    );
  const sets = [...kept, ...fitted.filter((set) => !before.some((other) => isSameChoice(set, other)))];
  if (sets.length > MOST_OFFSET_SETS) {
    throw new InputError(
      `A profile holds offsets for at most ${MOST_OFFSET_SETS} squidgers and sizes, and this fit would make ${sets.length}. ` +
        "Fit fewer, or write to another profile. The profile is as it was.",
    );
  }
  return { sets, fitted, notes };
}

/** A group's columns are spelt as the user asked for them. */
export function roleOfColumn(column: string): "squidger" | "wink" | null {
  const key = nameKey(column).replace(/[_-]/g, "");
  if (/^squidger(s|name)?$/.test(key)) return "squidger";
  return /^(wink|size|winksize)$/.test(key) ? "wink" : null;
}

function setsOf({ groups: fittedGroups = [] }: GroupedFit): { fitted: OffsetSet[]; notes: string[] } {
  const columns = [...new Set(fittedGroups.flatMap(({ by }) => Object.keys(by)))];
  const others = columns.filter((column) => roleOfColumn(column) === null).map(quote);
  if (others.length === columns.length) {
    const note = `A profile holds offsets by squidger and by wink only, so it takes the values pooled over ${listOf(others)}.`;
    return { fitted: [], notes: others.length > 0 ? [note] : [] };
  }
  const candidates = fittedGroups.flatMap(({ by, constants }): OffsetSet | [] => {
    const cell = (role: string): string =>
      by[columns.find((column) => roleOfColumn(column) === role) ?? ""] ?? "";
    const squidger = cell("squidger").trim();
    const wink = WINK_SIZES.find((size) => size === cell("wink"));
    if (squidger === "" && wink === undefined) return [];
    return {
      ...(squidger !== "" && { squidger }),
      ...(wink && { wink }),
      constants: determinedOf(constants),
    };
  });

  const fitted: OffsetSet[] = [];
  const refused = new Map<string, string[]>();
  for (const [, members] of groups(candidates, (set) => `${set.wink} ${nameKey(set.squidger ?? "")}`)) {
    const informed = members.filter(({ constants }) => Object.keys(constants).length > 0);
    const set = informed[0] ?? members[0]!;
    const reason =
      informed.length === 0
        ? "its rows determine none"
        : informed.length > 1
          ? `it was fitted apart for each ${listOf(others)}; fit by squidger or wink alone`
          : (set.squidger ?? "").length > LONGEST_NAME
            ? `its name has over ${LONGEST_NAME} characters`
            : null;
    if (reason === null) fitted.push(set);
    else refused.set(reason, [...(refused.get(reason) ?? []), titleOfChoice(set)]);
  }
  const notes = Array.from(
    refused,
    ([reason, titles]) => `${listSome(titles)}: no offsets are stored, since ${reason}.`,
  );
  return { fitted, notes };
}
