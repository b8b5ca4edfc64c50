/** A shot that cannot come down at its landing height, whatever the constants, is a mistake in the sheet. */
import { GRAVITY, type Constants } from "../../../engine/constants.ts";
import { apexOf } from "../../../engine/laws/flight.ts";
import { InputError } from "../../../engine/input-error.ts";
import { winkOf } from "../../../engine/wink.ts";
import { formatValue, MILLIMETRES } from "../../display.ts";
import { chiSquareTail, normalQuantile } from "../../inference/distributions.ts";
import { zeros } from "../../inference/vectors.ts";
import { QUANTITY_SPECS } from "../../sheet/quantities.ts";
import type { Quantity, Row } from "../../sheet/row.ts";
import { CellsError, quote, type Problem } from "../../text/problems.ts";
import { PARAMETERS } from "../parameters.ts";
import { linearise, neighbourhoodOf } from "./linearise.ts";
import { unitSlipsOf } from "./slips.ts";
import { TrialTable } from "./trial-table.ts";
import { entryOf } from "./usefulness.ts";

/** Each reading gets this many sds in the shot's favour, and more on a sheet so long that chance would exceed it. */
const LEAST_ALLOWANCE = 3;
/** Readings agree with one flight if their χ² is at least this likely. */
const PLAUSIBLE = 0.001;

/** A row whose flight hangs together after a change of unit is let through, to be named an outlier. */
export function refuseImpossibleShots(rows: readonly Row[], constants: Constants): void {
  const allowance = Math.max(LEAST_ALLOWANCE, normalQuantile(1 - 0.1 / Math.max(rows.length, 1)));
  const found: { file: string; problem: Problem }[] = [];
  for (const row of rows) {
    if (row.kind !== "shot" || row.landingHeight <= 0) continue;
    const why = staysBelow(row, constants, allowance) ?? stillRising(row, constants, allowance);
    if (why === null) continue;
    const height = formatValue(row.landingHeight, null, MILLIMETRES);
    const message =
      `shot ${quote(row.id)} never reaches its landing height of ${height}${why}. ` +
      "Check these values and their units, set the landing height to 0 if it came down on the mat, or exclude the row.";
    found.push({ file: row.file, problem: { line: row.line, column: null, value: height, message } });
  }
  const errors = [...new Set(found.map(({ file }) => file))].map(
    (file) =>
      new CellsError(
        file,
        found.flatMap((each) => (each.file === file ? each.problem : [])),
      ),
  );
  if (errors.length > 1) throw new InputError(errors.map(({ message }) => message).join("\n"));
  if (errors[0] !== undefined) throw errors[0];
}

function staysBelow(row: Row, constants: Constants, allowance: number): string | null {
  if (most(row, "apex", allowance) < row.landingHeight) return `: its apex is only ${shown(row, "apex")}`;
  if (row.measured.speed === undefined) return null;
  const apexAt = (sds: number): number =>
    apexOf({ ...constants, model: "vacuum" }, winkOf(constants, row.wink), {
      speed: most(row, "speed", sds),
      elevation: Math.min(most(row, "elevation", sds), Math.PI / 2),
      spin: 0,
    });
  if (apexAt(allowance) >= row.landingHeight) return null;
  const launch = row.measured.elevation
    ? `${shown(row, "speed")} and ${shown(row, "elevation")}`
    : shown(row, "speed");
  return `: at ${launch} it rises only ${formatValue(Number(apexAt(0).toPrecision(2)), null, MILLIMETRES)}`;
}

/** A wink that comes down through a height h has had time to fall that far, and its launch line passes at least 2h up. */
function stillRising(row: Row, constants: Constants, allowance: number): string | null {
  const elevation = Math.min(most(row, "elevation", allowance), Math.PI / 2);
  const tooLow = Math.tan(elevation) * most(row, "range", allowance) < 2 * row.landingHeight;
  const tooSoon = (GRAVITY * most(row, "flightTime", allowance) ** 2) / 2 < row.landingHeight;
  if (!tooLow && !tooSoon) return null;
  const quantity = tooSoon ? "flightTime" : "range";
  const reading = row.measured[quantity]!;
  const mended = unitSlipsOf(quantity).map(({ factor }) => ({ ...reading, value: reading.value * factor }));
  if (
    mended.some((each) =>
      flightHangsTogether({ ...row, measured: { ...row.measured, [quantity]: each } }, constants),
    )
  )
    return null;
  if (tooSoon) return ` on the way down: ${shown(row, "flightTime")} is too short a flight`;
  return ` on the way down: ${shown(row, "elevation")} is too low for a range of ${shown(row, "range")}`;
}

function most({ measured }: Row, quantity: Quantity, sds: number): number {
  const reading = measured[quantity];
  return reading === undefined ? Infinity : reading.value + sds * reading.sd;
}

function shown({ measured }: Row, quantity: Quantity): string {
  const reading = measured[quantity];
  return reading === undefined
    ? "any elevation"
    : formatValue(reading.value, reading.sd, QUANTITY_SPECS[quantity].unit);
}

/** Whether a shot has readings to spare, and they agree with one flight. Its force and tilt are set aside. */
function flightHangsTogether(
  { tilt: _tilt, measured: { force: _force, ...measured }, ...rest }: Row,
  base: Constants,
): boolean {
  const entry = entryOf({ ...rest, measured }, base.model, null);
  const block =
    entry && linearise(entry, neighbourhoodOf(base, new TrialTable(base), zeros(PARAMETERS.length)), 1);
  if (!block) return false;
  const chiSquare = block.residuals.reduce((sum, residual) => sum + residual ** 2, 0);
  return chiSquareTail(chiSquare, block.equations.length) > PLAUSIBLE;
}
