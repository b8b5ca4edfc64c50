import { formatConstant, titleOf } from "../../../calibration/display.ts";
import type { FitResult } from "../../../calibration/fit/result.ts";
import type { Profile } from "../../../calibration/profile/profile.ts";
import type { FittedName } from "../../../engine/constants.ts";
import { PROVENANCE_MEANINGS, PROVENANCES, type Provenance } from "../../../engine/provenance.ts";
import { intervalText } from "../../quantities.ts";
import { capitalised, countOf, listOf } from "../../../engine/words.ts";
import { html, type Content } from "../../html.ts";
import { constantsByRelevance, verdictOf } from "../../verdict.ts";
import { aside, paragraphs, table, unbroken, type Section } from "../section.ts";

export function labelOf(provenance: Provenance): Content {
  return provenance === "reconstructed" ? html`<em class="flag">${provenance}</em>` : provenance;
}

function constantRow(result: FitResult, profile: Profile, name: FittedName): Content[] {
  const old = profile.constants[name];
  const fitted = result.constants[name];
  const [interval = "", openEnds] =
    fitted.sd > 0 ? intervalText(name, fitted, fitted.sd).split(/ (?=\()/) : ["none"];
  return [
    unbroken(titleOf(name)),
    [unbroken(formatConstant(name, old.value, old.sd)), aside(old.provenance)],
    html`<strong>${unbroken(formatConstant(name, fitted.value, fitted.sd))}</strong>`,
    [unbroken(interval), openEnds === undefined ? null : aside(openEnds)],
    unbroken(fitted.status),
    labelOf(fitted.provenance),
  ];
}

const COLUMNS = ["Constant", "Old", "New ± sd", "95% interval", "Status", "Label"];

/** Folded away on screen. On paper, a sentence stands for the table. */
function leftAlone(result: FitResult, profile: Profile, names: readonly FittedName[]): Content {
  if (names.length === 0) return null;
  const values = names.map((name) => {
    const { value, sd, provenance } = profile.constants[name];
    return `${titleOf(name).toLowerCase()} ${formatConstant(name, value, sd)} (${provenance})`;
  });
  const reasons = verdictOf(result).findings.find(({ topic }) => topic === "untouched")?.lines ?? [];
  const rows = names.map((name) => constantRow(result, profile, name));
  return [
    html`<details>
      <summary>${countOf(names.length, "constant")} that these rows leave alone</summary>
      ${table("Left as they were", COLUMNS, rows)} ${paragraphs(...reasons)}
    </details>`,
    html`<p class="key on-paper">Left as they were: ${listOf(values)}.</p>`,
  ];
}

export const CONSTANTS: Section = {
  id: "constants",
  title: "The constants",
  body({ result, profile }) {
    const labels = PROVENANCES.filter((label) =>
      result.names.some((name) =>
        [result, profile].some(({ constants }) => constants[name].provenance === label),
      ),
    );
    const { touched, untouched } = constantsByRelevance(result);
    const rows = touched.map((name) => constantRow(result, profile, name));
    return [
      rows.length === 0 ? null : table(`Profile “${profile.name}” against this fit`, COLUMNS, rows),
      leftAlone(result, profile, untouched),
      html`<p class="key">
        A constant is <em>determined</em> when the rows alone give it less than half the error that its prior
        has. An <em>open</em> end of an interval is set by the prior, not by the rows.
        ${labels.map((label) => html`<em>${capitalised(label)}</em> means ${PROVENANCE_MEANINGS[label].toLowerCase()} `)}
      </p>`,
    ];
  },
};
