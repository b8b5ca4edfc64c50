/** Which rows a constant rests on. They give it its label and its source. */
import type { FittedName } from "../../engine/constants.ts";
import type { Provenance } from "../../engine/provenance.ts";
import { listOf, listSome } from "../../engine/words.ts";
import { normalOf, type Posterior } from "../inference/normal-equations.ts";
import { sandwich } from "../inference/vectors.ts";
import { fittedLabel, isTrusted, sheetName } from "../profile/labels.ts";
import { describeRows, DOUBTS, type Row, type RowDoubt } from "../sheet/row.ts";
import type { Analysis } from "./analyse.ts";
import type { Entry } from "./model.ts";

export interface Evidence {
  readonly provenance: Provenance;
  /** "12 shots and 5 presses in club.csv". */
  readonly words: string;
}

export const DOUBT_WORDS: Readonly<Record<RowDoubt, { readonly what: string; readonly cure: string }>> = {
  "guessed-tilt": {
    what: "a tilt that was guessed from the spin",
    cure: "Say which were pots and which were squops: with --tilt, on the Measure page, or in the sheet, and then clear its doubts cells.",
  },
  "assumed-unit": {
    what: "a unit of length that was assumed",
    cure: "Give the track's unit: with --unit, or on the Measure page.",
  },
  "wink-size": {
    what: "a wink that is not the size that the profile says",
    cure: "Enter the wink's diameter on the Constants page or in the profile, and measure the shots again.",
  },
  "unchecked-scale": {
    what: "a scale or a frame rate that nothing could check",
    cure: "Give both the frame rate and a length in the picture, so that gravity can check them.",
  },
};

/** Rows that bear on a constant only through another one count once they carry this share of its variance. */
const INDIRECT_SHARE = 0.05;

/** With both free, forces say nothing of K, and η is the forces' ratio times the presses' K. */
export function entriesBehind({ solution, entries, parameters }: Analysis, name: FittedName): Entry[] {
  const isPress = ({ informs }: Entry): boolean =>
    informs.includes("feltStiffness") && !informs.includes("energyReturn");
  const pair: readonly FittedName[] = ["feltStiffness", "energyReturn"];
  const linked =
    pair.includes(name) &&
    pair.every((each) => solution.free[parameters.slotOf(each)]) &&
    entries.some(isPress);
  if (linked && name === "feltStiffness") return entries.filter(isPress);
  const informed = parameters.informedAs(name);
  return entries.filter((entry) => entry.informs.includes(informed) || (linked && isPress(entry)));
}

export function evidenceOf(analysis: Analysis, posterior: Posterior, name: FittedName): Evidence {
  const { solution, entries, weakRows, parameters, model } = analysis;
  const rows = entriesBehind(analysis, name).map(({ row }) => row);
  const slot = parameters.slotOf(parameters.informedAs(name));
  const influence = posterior.covariance[slot]!;
  const restsOn = (test: (row: Row) => boolean): boolean => {
    if (!weakRows.some(test)) return false;
    if (rows.some(test)) return true;
    const weights = entries.map(({ row }, index) => (test(row) ? solution.weights[index]! : 0));
    return (
      sandwich(influence, normalOf({ ...solution, weights }).information) > INDIRECT_SHARE * influence[slot]!
    );
  };
  return evidenceFrom(rows, model.isOfLaunch(name), restsOn);
}

/** A tilt matters only to the launch law's constants. */
export function evidenceFrom(
  rows: readonly Row[],
  needsTilt: boolean,
  restsOn = (test: (row: Row) => boolean): boolean => rows.some(test),
): Evidence {
  const weak = (["qualified", "reconstructed"] as const).filter((label) =>
    restsOn((row) => row.provenance === label),
  );
  const doubts = DOUBTS.filter(
    (doubt) =>
      (needsTilt || doubt !== "guessed-tilt") && restsOn((row) => row.doubts?.includes(doubt) === true),
  );
  const ofRows = fittedLabel([...weak, ...rows.map((row) => row.provenance)]);
  const caveats = [
    ...(isTrusted(ofRows) ? [] : [`${ofRows} rows`]),
    ...doubts.map((doubt) => DOUBT_WORDS[doubt].what),
  ];
  const files = [...new Set(rows.map(({ file }) => file))].map(sheetName);
  return {
    provenance: doubts.length === 0 ? ofRows : fittedLabel([ofRows, "qualified"]),
    words: `${describeRows(rows)} in ${listSome(files, 20)}${caveats.length === 0 ? "" : `, resting on ${listOf(caveats)}`}`,
  };
}
