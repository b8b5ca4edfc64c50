import { computed } from "@preact/signals-core";
import { formatConstant, titleOf } from "../../calibration/display.ts";
import { FITTED_SPECS, type ConstantName } from "../../engine/constants.ts";
import { profile } from "../../workbench/shell/study.ts";
import { dataTable, type Content, html } from "../../reports/html.ts";
import { live, provenanceBadge } from "../../workbench/shell/cells.ts";

function shownValue(name: ConstantName): Content {
  return live(() => {
    const { value, sd } = profile.value.constants[name];
    return html`<span class="number">${formatConstant(name, value, sd)}</span>`;
  });
}

/** Constants of the active profile, each with its label and source. */
export function listing<Name extends ConstantName>(
  label: string,
  specs: Readonly<Record<Name, unknown>>,
  valueCell: (name: Name) => Content = shownValue,
): Element {
  const rows = (Object.keys(specs) as Name[]).map((name) => [
    titleOf(name),
    valueCell(name),
    live(() => provenanceBadge(profile.value.constants[name].provenance)),
    live(() => html`<small>${profile.value.constants[name].source}</small>`),
  ]);
  return listingTable(label, rows);
}

export function listingTable(label: string, rows: readonly (readonly Content[])[]): Element {
  const table = dataTable(label, ["Constant", "Value", "Label", "Source"], rows);
  table.classList.add("listing");
  return table;
}

const isPowerLaw = computed(() => profile.value.felt === "power");

export function fittedListing(): Element {
  const { feltExponent: _exponent, ...ofLinearFelt } = FITTED_SPECS;
  const label = "Fitted constants";
  return isPowerLaw.value ? listing(label, FITTED_SPECS) : listing(label, ofLinearFelt);
}
