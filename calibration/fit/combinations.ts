/** What the rows fix even where they cannot fix its parts. */
import type { Constants } from "../../engine/constants.ts";
import { launchStiffness } from "../../engine/laws/felt.ts";
import { offsetAt } from "../../engine/laws/launch.ts";
import { formatValue, MILLIMETRES } from "../display.ts";
import { isDetermined, rowsAlone } from "../inference/normal-equations.ts";
import { DETERMINED_BELOW, effectEquation } from "../inference/problem.ts";
import { boundSide, type Uncertainty } from "../inference/uncertainty.ts";
import { sandwich } from "../inference/vectors.ts";
import { RETURN_PER_STIFFNESS } from "../profile/compare.ts";
import type { Analysis } from "./analyse.ts";
import { evidenceFrom } from "./evidence.ts";
import { determinesRatio, ratioSlopes } from "./holding.ts";
import type { Combination } from "./result.ts";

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
  analysis: Analysis,
  { normal, posterior }: Uncertainty,
  engine: Constants,
): Combination | null {
  const { solution, touched, parameters, entries } = analysis;
  // With both parts held or at a bound, the engine's ratio is not the one that the forces measured.
  const canMove = [parameters.slotOf("energyReturn"), parameters.slotOf("feltStiffness")].some(
    (slot) => solution.free[slot] && boundSide(solution, slot) === 0,
  );
  if (!touched.has("energyReturn") || !canMove || !determinesRatio(analysis, normal, solution)) return null;
  const value = engine.energyReturn / launchStiffness(engine);
  const sd = value * Math.sqrt(sandwich(ratioSlopes(analysis, solution.point), posterior.covariance));
  const rows = entries.flatMap(({ informs, row }) => (informs.includes("energyReturn") ? row : []));
  const { provenance, words } = evidenceFrom(rows, false);
  const where = engine.felt === "power" ? " for an ordinary shot" : "";
  const explanation = `The forces fix energy return ÷ stiffness at ${formatValue(value, sd, RETURN_PER_STIFFNESS)}${where}, which is what sets how far a shot goes.`;
  return { name: "returnPerStiffness", value, sd, provenance, source: `Fitted to ${words}.`, explanation };
}

/** Shots that were all played at much the same tilt, between the two styles, fix the offset there and at no other tilt. */
function offsetAtTilt(
  { solution, parameters, base }: Analysis,
  { normal, posterior }: Uncertainty,
  engine: Constants,
): Combination | null {
  const alone = rowsAlone(normal, solution);
  if (solution.problem.effects.reads.some((slot) => !solution.free[slot] || isDetermined(alone, slot)))
    return null;
  const rows = solution.blocks.flatMap((block) => (effectEquation(block) ? block.row.row : []));
  const tilt = Number((rows.reduce((sum, row) => sum + row.tilt!, 0) / rows.length).toPrecision(6));
  const slopes = parameters.slopesOf((constants) => offsetAt(constants, tilt), base, solution.point);
  if (!(Math.sqrt(sandwich(slopes, alone.covariance)) < DETERMINED_BELOW * Math.hypot(...slopes)))
    return null;
  const [value, sd] = [offsetAt(engine, tilt), Math.sqrt(sandwich(slopes, posterior.covariance))];
  const { provenance, words } = evidenceFrom(rows, true);
  const explanation =
    `The shots fix the offset at a tilt of ${tilt.toPrecision(2)}, ${formatValue(value, sd, MILLIMETRES)}, but not how it changes with tilt. ` +
    "Add some that are plainly squop-style or pot-style.";
  return { name: "offsetAtTilt", tilt, value, sd, provenance, source: `Fitted to ${words}.`, explanation };
}
