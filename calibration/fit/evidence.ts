/** Which rows a constant rests on. They give it its label and its source. */
import type { Provenance } from "../../engine/provenance.ts";
import { countOf, listSome, listOf } from "../../engine/words.ts";
import { sandwich } from "../inference/vectors.ts";
import { ROW_KINDS, type Row } from "../sheet/row.ts";
import { fittedLabel, isTrusted, sheetName } from "./labels.ts";
import { type Linearised, type Posterior } from "./linear/normal-equations.ts";
import { normalOf } from "./linear/sums.ts";
import { SLOT, type Parameter } from "./parameters.ts";

export interface Evidence {
  readonly provenance: Provenance;
  /** "12 shots and 5 presses in club.csv". */
  readonly words: string;
}

/** Rows that bear on a constant only through another one count once they carry this share of its variance. */
const INDIRECT_SHARE = 0.05;

export function evidenceOf(fit: Linearised, posterior: Posterior, name: Parameter): Evidence {
  const hasPress = fit.blocks.some(({ entry }) => entry.row.kind === "press");
  // With both free, forces say nothing of K, and η is the forces' ratio times the presses' K.
  const linked = hasPress && fit.free[SLOT.feltStiffness] && fit.free[SLOT.energyReturn];
  const rows = fit.blocks.flatMap(({ entry: { row, informs } }) => {
    if (linked && name === "feltStiffness") return row.kind === "press" ? row : [];
    return informs.includes(name) || (linked && name === "energyReturn" && row.kind === "press") ? row : [];
  });
  const influence = posterior.covariance[SLOT[name]]!;
  const indirect = [...new Set(fit.blocks.map(({ entry }) => entry.row.provenance))].filter((provenance) => {
    if (isTrusted(provenance) || rows.some((row) => row.provenance === provenance)) return false;
    const weights = fit.blocks.map(({ entry }, index) =>
      entry.row.provenance === provenance ? fit.weights[index]! : 0,
    );
    const { information } = normalOf({ ...fit, weights });
    return sandwich(influence, information) > INDIRECT_SHARE * influence[SLOT[name]]!;
  });
  return evidenceFrom(rows, indirect);
}

export function evidenceFrom(rows: readonly Row[], indirect: readonly Provenance[] = []): Evidence {
  const provenance = fittedLabel([...indirect, ...rows.map((row) => row.provenance)]);
  const counts = ROW_KINDS.flatMap((kind) => {
    const count = rows.filter((row) => row.kind === kind).length;
    return count === 0 ? [] : countOf(count, kind, kind === "press" ? "presses" : undefined);
  });
  const files = [...new Set(rows.map(({ file }) => file))].map(sheetName);
  const caveat = isTrusted(provenance) ? "" : `, resting on ${provenance} rows`;
  return { provenance, words: `${listOf(counts)} in ${listSome(files, 20)}${caveat}` };
}
