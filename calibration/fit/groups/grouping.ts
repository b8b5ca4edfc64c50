/** From the `by` option to groups of rows, and which constants each group has to itself. */
import { ascending, groups } from "d3";
import type { FittedName } from "../../../engine/constants.ts";
import { InputError } from "../../../engine/input-error.ts";
import { FLIGHT_LAWS, flightLawOf } from "../../../engine/laws/flight.ts";
import { countOf, listOf, listSome } from "../../../engine/words.ts";
import type { Row, Warning } from "../../sheet/row.ts";
import { quote } from "../../text/problems.ts";
import { categoriesOf, columnKey, columnsOf, findColumn, noSuchColumn, type Categories } from "../columns.ts";
import type { Prepared } from "../prepare.ts";
import type { FittedGroup } from "../result.ts";

export type By = FittedGroup["by"];

export interface RowGroup {
  readonly by: By;
  /** Equal for groups that share a felt. */
  readonly feltKey: string;
  readonly feltBy: By;
  readonly rows: readonly Row[];
  /** Of its rows, among the fit's entries. */
  readonly places: readonly number[];
}

export interface Grouping {
  /** Named as the option names them. */
  readonly columns: readonly Categories[];
  /** Every row in the fit is in one. With no columns, there is one. */
  readonly groups: readonly RowGroup[];
  /** The constants that each group has to itself, and those that each felt has. All others are shared. */
  readonly ofGroup: readonly FittedName[];
  readonly ofFelt: readonly FittedName[];
  readonly warnings: readonly Warning[];
}

/** The joint fit's cost grows as the cube of this, and a figure of more cannot be read. */
const MOST_GROUPS = 100;

const NEVER_OF_FELT = /^(?:wink|squidger|player)/;
const ALWAYS_OF_FELT = /^(?:mat|felt)(?:s|name|id|no|number|type)?$/;
const COLLATOR = new Intl.Collator("en-GB", { numeric: true });

export function rowsInFit({ sheets, copies }: Prepared): Row[] {
  return sheets.flatMap(({ rows }) => rows.filter((row) => !row.exclude && !copies.has(row)));
}

/** Whether a column could say which felt a row was measured on. No squidger or player changes a press. */
export function maySplitFelt(name: string): boolean {
  return !NEVER_OF_FELT.test(columnKey(name));
}

export function groupingOf(prepared: Prepared): Grouping {
  const { entries, options, parameters, model, base } = prepared;
  const rows = rowsInFit(prepared);
  const chosen = chosenColumns(options.by ?? [], rows);
  const columns = chosen.map(({ column }) => column);
  const feltRows = entries.flatMap(({ row }) => (row.kind === "shot" ? [] : row));
  const feltColumns = chosen.flatMap(({ column, header }) => {
    const values = new Set(feltRows.map((row) => column.valueOf(row)).filter(Boolean));
    return ALWAYS_OF_FELT.test(columnKey(header)) || (maySplitFelt(header) && values.size > 1) ? column : [];
  });
  const byOf = (row: Row, some: readonly Categories[]): By =>
    Object.fromEntries(some.map((column) => [column.name, column.valueOf(row)]));
  const keyOf = (row: Row, some: readonly Categories[]): string =>
    some.map((column) => column.valueOf(row)).join("\n");
  const sets = groups(rows, (row) => keyOf(row, columns));
  refuseTooMany(sets.filter(([key]) => key.trim() !== "").length, columns);
  const placeOf = new Map(entries.map(({ row }, place) => [row, place]));

  const isFilled = (name: FittedName, some: readonly Categories[]): boolean =>
    some.length > 0 &&
    entries.some(
      ({ row, informs }) => informs.includes(parameters.informedAs(name)) && keyOf(row, some).trim() !== "",
    );
  const isOfAir = (name: FittedName): boolean =>
    name in FLIGHT_LAWS.air.constants || name in flightLawOf(base).constants;
  return {
    columns,
    groups: sets
      .sort(
        ([a], [b]) => ascending(Number(a.trim() === ""), Number(b.trim() === "")) || COLLATOR.compare(a, b),
      )
      .map(([, members]) => ({
        by: byOf(members[0]!, columns),
        feltKey: keyOf(members[0]!, feltColumns),
        feltBy: byOf(members[0]!, feltColumns),
        rows: members,
        places: members.flatMap((row) => placeOf.get(row) ?? []),
      })),
    ofGroup: parameters.all.filter((name) => model.isOfLaunch(name) && isFilled(name, columns)),
    ofFelt: parameters.names.filter(
      (name) => !model.isOfLaunch(name) && !isOfAir(name) && isFilled(name, feltColumns),
    ),
    warnings: columns.flatMap(mergedValues),
  };
}

function chosenColumns(
  names: readonly string[],
  rows: readonly Row[],
): { column: Categories; header: string }[] {
  if (names.length === 0) return [];
  const known = columnsOf(rows);
  const found = names.map((name) => {
    const column = findColumn(known, name);
    if (column !== undefined) return { name, column };
    if (["tilt", "style"].includes(columnKey(name)))
      throw new InputError(
        "Squops and pots have their own offsets in every fit, so there is no need to group by tilt.",
      );
    throw noSuchColumn(
      name,
      "group by",
      known.map((each) => each.name),
    );
  });
  return found
    .filter(({ column }, index) => found.findIndex((other) => other.column === column) === index)
    .map(({ name, column }) => ({ column: { ...categoriesOf(column, rows), name }, header: column.name }));
}

function refuseTooMany(count: number, columns: readonly Categories[]): void {
  if (count <= MOST_GROUPS) return;
  throw new InputError(
    `Grouping by ${listOf(columns.map(({ name }) => quote(name)))} gives ${countOf(count, "group")}, and the limit is ${MOST_GROUPS}. ` +
      "Group by fewer columns, or by one with fewer values. For a column of numbers, fit a trend instead.",
  );
}

function mergedValues({ name, merged }: Categories): Warning[] {
  if (merged.length === 0) return [];
  const lists = listSome(merged.map((spellings) => spellings.slice(0, 4).map(quote).join(" = ")));
  const message = `In ${quote(name)}, values that differ only in case or spacing count as one: ${lists}.`;
  return [{ code: "merged-values", message, rows: [] }];
}
