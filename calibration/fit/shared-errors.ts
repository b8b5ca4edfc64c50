/**
 * Errors that do not average away: a sheet's ruler, and whatever the rows of one batch of tracks or one clip share.
 * Each is one more coordinate of the fit.
 */
import { groups, sum } from "d3";
import type { SharedError } from "../inference/problem.ts";
import { QUANTITY_SPECS } from "../sheet/quantities.ts";
import type { Measurement, Quantity, Row, Sheet } from "../sheet/row.ts";

/** Where a row's shared errors lie among the coordinates. */
export interface SharedSlots {
  /** With its relative sd. */
  readonly ruler: { readonly slot: number; readonly error: number } | null;
  /** The batch's errors, by name. */
  readonly named: ReadonlyMap<string, number>;
  /** How many rows its batch has. */
  readonly batchSize: number;
}

/** The fit's cost grows as the cube of its coordinates. Past this many, the smallest batches get none. */
const MOST_BATCH_SLOTS = 100;

const NONE: readonly SharedError[] = [];
const UNNAMED = new Map<string, number>();

/** `first` is the first slot that is free. A row with shared errors and no batch shares them with its sheet. */
export function allotSlots(
  sheets: readonly Sheet[],
  rulerError: number | undefined,
  first: number,
): { size: number; slotsOf: (sheet: Sheet, row: Row) => SharedSlots } {
  let size = first;
  const alone = new Map(
    sheets.map((sheet): [Sheet, SharedSlots] => {
      const error = sheet.rulerError ?? rulerError;
      return [sheet, { ruler: error ? { slot: size++, error } : null, named: UNNAMED, batchSize: 1 }];
    }),
  );
  const sharing = sheets.flatMap((sheet) =>
    sheet.rows.flatMap((row) =>
      row.exclude || namesIn(row).length === 0 ? [] : { row, batch: row.batch ?? sheet },
    ),
  );
  const limit = size + MOST_BATCH_SLOTS;
  const batches = new Map<string | Sheet, Omit<SharedSlots, "ruler">>();
  for (const [batch, members] of groups(sharing, (each) => each.batch).sort(
    (a, b) => b[1].length - a[1].length,
  )) {
    const names = [...new Set(members.flatMap(({ row }) => namesIn(row)))];
    const named = size + names.length > limit ? UNNAMED : new Map(names.map((name) => [name, size++]));
    batches.set(batch, { named, batchSize: members.length });
  }
  return {
    size,
    slotsOf(sheet, row) {
      const batch = batches.get(row.batch ?? sheet);
      return batch === undefined ? alone.get(sheet)! : { ...alone.get(sheet)!, ...batch };
    },
  };
}

function namesIn({ measured }: Row): string[] {
  return Object.values(measured).flatMap((reading) => Object.keys(reading?.shared ?? {}));
}

/**
 * A shift is taken as a share of its reading, which is exact for a scale or a clock. An error that has no slot joins
 * the reading's own sd, made larger so that the batch's mean is as unsure as the error would have left it.
 */
export function sharedErrorsOf(
  row: Row,
  quantities: readonly Quantity[],
  { ruler, named, batchSize }: SharedSlots,
): { readings: Measurement[]; shared: readonly SharedError[] } {
  const stated = quantities.map((quantity) => row.measured[quantity]!);
  if (ruler === null && stated.every(({ shared }) => shared === undefined))
    return { readings: stated, shared: NONE };
  const shared = Array.from(named, ([name, slot]) => ({
    slot,
    shares: stated.map(
      ({ value, sd, shared }) =>
        (shared?.[name] ?? 0) / (Math.abs(value) > sd ? value : value < 0 ? -sd : sd),
    ),
  }));
  if (ruler !== null)
    shared.push({ slot: ruler.slot, shares: quantities.map((each) => (isByRuler(each) ? ruler.error : 0)) });
  const readings = stated.map((reading) => {
    const unplaced = sum(Object.entries(reading.shared ?? {}), ([name, shift]) =>
      named.has(name) ? 0 : shift ** 2,
    );
    return unplaced === 0 ? reading : { ...reading, sd: Math.sqrt(reading.sd ** 2 + batchSize * unplaced) };
  });
  return { readings, shared };
}

/** A speed is a length that the ruler gave, over a time. */
function isByRuler(quantity: Quantity): boolean {
  const { dimension } = QUANTITY_SPECS[quantity];
  return dimension === "length" || dimension === "speed";
}
