/** Fits seeded synthetic sheets, and counts how often the intervals hold the truth and how often a warning cries wolf. */
import { fitSheets } from "../../../calibration/fit/fit.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { sheetOfRows, synthesise } from "../../../calibration/synth/synth.ts";
import { isOfHand, FITTED_NAMES, isInUse, type FittedName } from "../../../engine/constants.ts";
import { seededRandom } from "../../../engine/random.ts";

export interface Coverage {
  /** The share of sheets whose 95% interval held the truth. */
  readonly held: Readonly<Record<string, number>>;
  /** Shares of sheets, all of them clean. */
  readonly outlier: number;
  readonly misfit: number;
  readonly sanity: number;
  readonly anyWarning: number;
  readonly notConverged: number;
}

const SANITY = ["wrong-unit", "faint-readings", "unexpected-value", "coarse-counts", "repeated-rows"];
const SCATTER_SPAN = [0.03, 0.25] as const;
const NAMES: readonly FittedName[] = FITTED_NAMES.filter(
  (name) => isInUse(name, { model: "vacuum" }) && !isOfHand(name),
);

/** Every sheet has its own hidden truths and scatter, and five each of drops, presses and slides. */
export function measureCoverage(sheets: number, shots: number, seed: number): Coverage {
  const trials = Array.from({ length: sheets }, (_, index) => {
    const name = `${seed}/${shots}/${index}`;
    const scatter = seededRandom(name, "scatter").uniform(...SCATTER_SPAN);
    const { rows, truths } = synthesise({ seed: name, shots, scatter, hidden: true });
    const { converged, constants, warnings } = fitSheets([sheetOfRows(rows)], priorProfile(), {
      compareModels: false,
    });
    const held = NAMES.filter(
      (each) =>
        constants[each].interval95[0] <= truths[each] && truths[each] <= constants[each].interval95[1],
    );
    return { converged, held, codes: warnings.map(({ code }) => code) };
  });
  const share = (test: (trial: (typeof trials)[number]) => boolean): number =>
    trials.filter(test).length / sheets;
  return {
    held: Object.fromEntries(NAMES.map((name) => [name, share(({ held }) => held.includes(name))])),
    outlier: share(({ codes }) => codes.includes("outlier")),
    misfit: share(({ codes }) => codes.includes("model-misfit")),
    sanity: share(({ codes }) => codes.some((code) => SANITY.includes(code))),
    anyWarning: share(({ codes }) =>
      codes.some((code) => ["outlier", "model-misfit", ...SANITY].includes(code)),
    ),
    notConverged: share(({ converged }) => !converged),
  };
}
