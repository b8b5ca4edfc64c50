/** What a row can say, judged by which quantities it has and not by their values. */
import { PRIOR_CONSTANTS, type FlightModel } from "../../../engine/constants.ts";
import { zeros } from "../../inference/vectors.ts";
import { KIND_QUANTITIES, type Quantity, type Row, type RowKind } from "../../sheet/row.ts";
import { PARAMETERS, SLOT, type Parameter } from "../parameters.ts";
import { wordsFor } from "../words.ts";
import { listOf } from "../../../engine/words.ts";
import { DROP_MODEL, PRESS_MODEL, SLIDE_MODEL } from "./felt-models.ts";
import { linearise, neighbourhoodOf } from "./linearise.ts";
import { predictionsOf, withRow, type Entry, type RowModel, type Ruler } from "./row-model.ts";
import { SHOT_MODEL } from "./shot-model.ts";
import { TrialTable } from "./trial-table.ts";

const MODELS: Record<RowKind, RowModel> = {
  shot: SHOT_MODEL,
  drop: DROP_MODEL,
  press: PRESS_MODEL,
  slide: SLIDE_MODEL,
};

function quantitiesOf({ kind, measured }: Row): Quantity[] {
  return (KIND_QUANTITIES[kind] as readonly Quantity[]).filter(
    (quantity) => measured[quantity] !== undefined,
  );
}

/** Null for a row whose own unknowns use up all its readings. */
export function entryOf(row: Row, model: FlightModel, ruler: Ruler | null): Entry | null {
  const quantities = quantitiesOf(row);
  const informs = row.kind === "shot" ? shotInforms(quantities, row.tilt, model) : feltInforms(row);
  if (informs === null) return null;
  const spins = quantities.includes("spin") || quantities.includes("rotation");
  const followsStyle = row.kind === "shot" && (!spins || showsOffset(quantities));
  return withRow({ model: MODELS[row.kind], quantities, informs, followsStyle, ruler }, row);
}

/** For a row that informs no constant. */
export function whatToAdd(row: Row): string {
  if (row.kind === "drop") return "Give both the drop height and the rebound height.";
  if (row.kind === "press") return "Give both the load and the depth.";
  if (row.kind === "slide") return "Give both the speed and the slide distance, or else the slip angle.";
  const quantities = quantitiesOf(row);
  const helps = (more: Quantity[], tilt = row.tilt): boolean =>
    (shotInforms([...new Set([...quantities, ...more])], tilt, "vacuum")?.length ?? 0) > 0;
  if (row.tilt === undefined && helps([], 0)) return "Add its tilt (squop or pot).";
  const enough = (["elevation", "range", "flightTime", "rotation", "force"] as const).filter((one) =>
    helps([one]),
  );
  if (enough.length > 0) return `Add its ${enough.map(wordsFor).join(" or ")}.`;
  const missing = (["elevation", "range", "rotation"] as const).filter((one) => !quantities.includes(one));
  return `Add its ${listOf([...(row.tilt === undefined ? ["tilt"] : []), ...missing])}.`;
}

function feltInforms({ kind, measured }: Row): Parameter[] | null {
  if (kind === "drop") return measured.dropHeight && measured.reboundHeight ? ["matRestitution"] : null;
  if (kind === "press") return measured.load && measured.depth ? ["feltStiffness"] : null;
  return (measured.speed && measured.slideDistance) || measured.slipAngle ? ["matFriction"] : null;
}

function shotInforms(
  quantities: readonly Quantity[],
  tilt: number | undefined,
  model: FlightModel,
): Parameter[] | null {
  const { checks, checksForce } = patternOf(quantities);
  const givesOffset = tilt !== undefined && showsOffset(quantities);
  if (!checks && !givesOffset) return null;
  const informs: Parameter[] = [];
  if (checksForce) informs.push("feltStiffness", "energyReturn");
  if (model === "air") informs.push("dragCoefficient");
  if (givesOffset && tilt < 1) informs.push("squopOffset");
  if (givesOffset && tilt > 0) informs.push("potOffset");
  return informs;
}

/**
 * The offset is k² × spin ÷ speed, so the flight itself must give both.
 * - Heights and times hold no forward speed.
 * - A force gives the speed only through η/K, which the fit would then trade against the offset.
 * - Two elevations give the same range at one speed, and they turn a rotation into different spins.
 */
function showsOffset(quantities: readonly Quantity[]): boolean {
  const seen: Quantity[] = quantities.filter((quantity) => quantity !== "force");
  const hasAny = (...wanted: Quantity[]): boolean => wanted.some((quantity) => seen.includes(quantity));
  return (
    hasAny("speed", "range", "elevation") &&
    hasAny("spin", "elevation", "apex", "flightTime") &&
    patternOf(seen).offset
  );
}

interface Pattern {
  /** There are more readings than unknowns. */
  readonly checks: boolean;
  readonly checksForce: boolean;
  /** Near an ordinary shot, the readings fix its own offset. */
  readonly offset: boolean;
}

const patterns = new Map<string, Pattern>();
/** Nothing is special about this launch. At 45°, for one, range would not depend on elevation. */
const ORDINARY_UNKNOWNS = [0.7, 1.3, 1e-3];
/** Slopes, in sds, below which there is only the rounding of a finite difference. */
const NO_SLOPE = 1e-3;

/** Reduces an ordinary shot with these quantities, each known to 1%, and sees what is left. */
function patternOf(quantities: readonly Quantity[]): Pattern {
  const key = quantities.join();
  const known = patterns.get(key);
  if (known !== undefined) return known;
  const around = neighbourhoodOf(PRIOR_CONSTANTS, new TrialTable(PRIOR_CONSTANTS), zeros(PARAMETERS.length));
  const blank = {
    id: "",
    file: "",
    line: 0,
    kind: "shot",
    wink: "large",
    tilt: 0.4,
    landingHeight: 0,
    provenance: "reconstructed",
  } as const;
  const readings = (values: readonly number[]): Row["measured"] =>
    Object.fromEntries(
      quantities.map((quantity, index) => [quantity, { value: values[index], sd: values[index]! / 100 }]),
    );
  const values = predictionsOf(
    { model: SHOT_MODEL, row: { ...blank, measured: readings([]) }, quantities },
    around.world,
    ORDINARY_UNKNOWNS,
  );
  const entry = withRow(
    { model: SHOT_MODEL, quantities, informs: [], followsStyle: true, ruler: null },
    { ...blank, measured: readings(values) },
  );
  const { equations } = linearise(entry, around, 1, ORDINARY_UNKNOWNS)!;
  const spare = equations.filter(({ tilt }) => tilt === null);
  const pattern = {
    checks: spare.length > 0,
    checksForce: spare.some(({ slopes }) => Math.abs(slopes[SLOT.energyReturn]!) > NO_SLOPE),
    offset: equations.some(({ tilt }) => tilt !== null),
  };
  patterns.set(key, pattern);
  return pattern;
}
