import { intervalText } from "../../reports/quantities.ts";
import { CHECKS } from "./cross-checks.ts";
import { modelFindings, outlierFindings } from "./findings.ts";

/** What the page gives to its cells. */
export const NAMES = { ...CHECKS, intervalText, modelFindings, outlierFindings };
