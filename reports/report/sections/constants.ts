import { formatConstant, titleOf } from "../../../calibration/display.ts";
import type { FitResult } from "../../../calibration/fit/result.ts";
import type { Profile } from "../../../calibration/profile/profile.ts";
import type { FittedName } from "../../../engine/constants.ts";
import { PROVENANCE_MEANINGS, PROVENANCES, type Provenance } from "../../../engine/provenance.ts";
import { intervalText } from "../../quantities.ts";
import { capitalised } from "../../../engine/words.ts";
import { html, type Content } from "../../html.ts";
import { aside, table, unbroken, type Section } from "../section.ts";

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

export const CONSTANTS: Section = {
  id: "constants",
  title: "The constants",
  body({ result, profile }) {
    const labels = PROVENANCES.filter((label) =>
      result.names.some((name) =>
        [result, profile].some(({ constants }) => constants[name].provenance === label),
      ),
    );
    const columns = ["Constant", "Old", "New ± sd", "95% interval", "Status", "Label"];
    return [
      table(
        `Profile “${profile.name}” against this fit`,
        columns,
        result.names.map((name) => constantRow(result, profile, name)),
      ),
      html`<p class="key">
        A constant is <em>determined</em> when the rows alone give it less than half the error that its prior
        has. An <em>open</em> end of an interval is set by the prior, not by the rows.
        ${labels.map((label) => html`<em>${capitalised(label)}</em> means ${PROVENANCE_MEANINGS[label].toLowerCase()} `)}
      </p>`,
    ];
  },
};
