import { bootstrapFigure } from "../../reports/figures/diagnostics/bootstrap.ts";
import { contoursFigure } from "../../reports/figures/diagnostics/contours.ts";
import { profilesFigure } from "../../reports/figures/diagnostics/profiles.ts";
import { intervalText } from "../../reports/quantities.ts";
import { constantsByRelevance } from "../../reports/verdict.ts";
import { CHECKS } from "./cross-checks.ts";
import { modelFindings, outlierFindings } from "./findings.ts";
import { comparison } from "./two-mats.ts";

/** What the page gives to its cells. */
export const NAMES = {
  ...CHECKS,
  comparison,
  bootstrapFigure,
  contoursFigure,
  profilesFigure,
  constantsByRelevance,
  intervalText,
  modelFindings,
  outlierFindings,
};
