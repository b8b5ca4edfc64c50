import { offsetAt } from "../../engine/laws/launch.ts";
import type { Constants } from "../../engine/constants.ts";
import { formatValue, MILLIMETRES } from "../display.ts";
import { sandwich, zeros } from "../inference/vectors.ts";
import { RETURN_PER_STIFFNESS } from "../profile/compare.ts";
import type { Analysis } from "./analyse.ts";
import { evidenceFrom } from "./evidence.ts";
import { determinesRatio, DETERMINED_BELOW, isDetermined, rowsAlone } from "./holding.ts";
import { priorSdAt, ratioSlopes, SLOT } from "./parameters.ts";
import type { Combination } from "./result.ts";
import { boundSide, type Uncertainty } from "./uncertainty.ts";

export function combinationsOf(
  analysis: Analysis,
  uncertainty: Uncertainty,
  engine: Constants,
): Combination[] {
  return [ratioOf(analysis, uncertainty, engine), offsetAtTilt(analysis, uncertainty, engine)].filter(
    (each) => each !== null,
  );
}

function ratioOf(
  { solution, touched }: Analysis,
  { normal, posterior }: Uncertainty,
  engine: Constants,
): Combination | null {
  // With both parts held or at a bound, the engine's ratio is not the one that the forces measured.
  const canMove = (["energyReturn", "feltStiffness"] as const).some(
    (name) => solution.free[SLOT[name]] && boundSide(name, solution.point) === 0,
  );
  if (!touched.has("energyReturn") || !canMove || !determinesRatio(normal, solution)) return null;
  const value = engine.energyReturn / engine.feltStiffness;
  const sd = value * Math.sqrt(sandwich(ratioSlopes(solution.point.length), posterior.covariance));
  const { provenance, words } = evidenceFrom(
    solution.blocks.flatMap(({ entry }) => (entry.informs.includes("energyReturn") ? entry.row : [])),
  );
  const explanation = `The forces fix energy return ÷ stiffness at ${formatValue(value, sd, RETURN_PER_STIFFNESS)}, which is what sets how far a shot goes.`;
  return { name: "returnPerStiffness", value, sd, provenance, source: `Fitted to ${words}.`, explanation };
}

/** Shots that were all played at much the same tilt, between the two styles, fix the offset there and not its two ends. */
function offsetAtTilt(
  { solution }: Analysis,
  { normal, posterior }: Uncertainty,
  engine: Constants,
): Combination | null {
  const alone = rowsAlone(normal, solution);
  const ends = ["squopOffset", "potOffset"] as const;
  if (ends.some((name) => !solution.free[SLOT[name]] || isDetermined(alone, name))) return null;
  const rows = solution.blocks.flatMap(({ entry, equations }) =>
    equations.at(-1)?.tilt == null ? [] : entry.row,
  );
  const tilt = Number((rows.reduce((sum, row) => sum + row.tilt!, 0) / rows.length).toPrecision(6));
  const slopes = zeros(solution.point.length);
  slopes[SLOT.squopOffset] = (1 - tilt) * priorSdAt("squopOffset", 0);
  slopes[SLOT.potOffset] = tilt * priorSdAt("potOffset", 0);
  if (!(Math.sqrt(sandwich(slopes, alone.covariance)) < DETERMINED_BELOW * Math.hypot(...slopes)))
    return null;
  const [value, sd] = [offsetAt(engine, tilt), Math.sqrt(sandwich(slopes, posterior.covariance))];
  const { provenance, words } = evidenceFrom(rows);
  const explanation =
    `The shots fix the offset at a tilt of ${tilt.toPrecision(2)}, ${formatValue(value, sd, MILLIMETRES)}, but not how it changes with tilt. ` +
    "Add some that are plainly squop-style or pot-style.";
  return { name: "offsetAtTilt", tilt, value, sd, provenance, source: `Fitted to ${words}.`, explanation };
}
