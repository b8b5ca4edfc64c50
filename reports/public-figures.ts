/** The figures of the public API, under the names that programs and saved cells rely on. */
export { airFigure as air } from "./figures/attitude/air.ts";
export { attitudeCurveOfFit as attitudeCurve } from "./figures/attitude/curve.ts";
export { forcesFigure as forces } from "./figures/attitude/forces.ts";
export { attitudeMapFigure as attitudeMap } from "./figures/attitude/map.ts";
export { strobeFigure as strobe } from "./figures/attitude/strobe.ts";
export { correlationsFigure as correlations } from "./figures/correlations.ts";
export { adviceFigure as advice } from "./figures/diagnostics/advice.ts";
export { comparisonFigure as comparison } from "./figures/diagnostics/comparison.ts";
export { leaveOneOutFigure as leaveOneOut } from "./figures/diagnostics/leave-one-out.ts";
export { predictionsFigure as predictions } from "./figures/diagnostics/predictions.ts";
export {
  dropFigure as drop,
  pressFigure as press,
  slideFigure as slide,
  slipFigure as slip,
} from "./figures/felt.ts";
export { aboveFigure as envelopeAbove } from "./figures/envelope/above.ts";
export { sideFigure as envelopeSide } from "./figures/envelope/side.ts";
export { sourcesFigure as envelopeSources } from "./figures/envelope/sources.ts";
export { groupsFigure as groups, trendsFigure as trends } from "./figures/groups.ts";
export { residualsFigure as residuals } from "./figures/residuals.ts";
export { rotationLawFigure as rotationLaw } from "./figures/rotation-law.ts";
export { rowsFigure as rows } from "./figures/rows.ts";
