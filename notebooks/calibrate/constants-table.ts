import { effect } from "@preact/signals-core";
import { displayUnitOf, formatConstant, roundToSd, titleOf } from "../../calibration/display.ts";
import type { FittedConstant } from "../../calibration/fit/result.ts";
import { FITTED_NAMES, type FittedName } from "../../engine/constants.ts";
import { intervalText } from "../../reports/quantities.ts";
import { profile } from "../../workbench/shell/study.ts";
import { dataTable, type Content, html } from "../../reports/html.ts";
import { live, provenanceBadge } from "../../workbench/shell/cells.ts";
import { constantInput, linked } from "../../workbench/shell/inputs.ts";
import { fitOptions, fitResult, setOptions } from "../../workbench/shell/live-fit.ts";

const STATUS_MARKS = { determined: "●", undetermined: "○", fixed: "■", "at-bound": "◐" };

function setHold(name: FittedName, hold: number | "fit" | "free"): void {
  const free = [
    ...(fitOptions.value.free ?? []).filter((other) => other !== name),
    ...(hold === "free" ? [name] : []),
  ];
  setOptions(
    [["fix", name], typeof hold === "number" ? hold : undefined],
    [["free"], free.length > 0 ? free : undefined],
  );
}

/** The fit holds an earlier calibration by itself; unticking that frees it. */
function holdControl(name: FittedName): Content {
  const unit = displayUnitOf(name);
  const fitted = (): FittedConstant | undefined => fitResult.value?.constants[name];
  const asked = (): number | null | undefined => fitOptions.value.fix?.[name];
  const toggle = (): void => {
    if (!box.checked) return setHold(name, asked() === undefined ? "free" : "fit");
    if (fitOptions.value.free?.includes(name)) return setHold(name, "fit");
    const { value, sd } = fitted() ?? profile.value.constants[name];
    setHold(name, Number(roundToSd(value / unit.size, sd && sd / unit.size)) * unit.size);
  };
  const box = html<HTMLInputElement>`<input
    type="checkbox"
    aria-label="Fix ${titleOf(name)}"
    onchange=${toggle}
  />`;
  const input = constantInput(
    linked(
      () => asked() ?? profile.value.constants[name].value,
      (value) => setHold(name, value),
    ),
    name,
    `Fix ${titleOf(name)} at`,
  );
  effect(() => {
    const heldByFit =
      fitted()?.status === "fixed" && fitted()?.origin !== "option" && !fitOptions.value.free?.includes(name);
    box.checked = asked() !== undefined || heldByFit;
    input.hidden = asked() === undefined;
  });
  const freedInVain = (): Content =>
    fitOptions.value.free?.includes(name) && fitted()?.status === "fixed"
      ? html`<small>No row can move it</small>`
      : null;
  return html`<span class="hold">${box}${input}${live(freedInVain)}</span>`;
}

function rowOf(name: FittedName): Content[] {
  const show = (render: (constant: FittedConstant) => Content): Content =>
    live(() => (fitResult.value ? render(fitResult.value.constants[name]) : "–"));
  const number = (text: string, { status }: FittedConstant): Content =>
    html`<span class="number ${status}">${text}</span>`;
  return [
    titleOf(name),
    show((constant) => number(formatConstant(name, constant.value, constant.sd), constant)),
    show((constant) => (constant.sd > 0 ? number(intervalText(name, constant, constant.sd), constant) : "–")),
    show(
      ({ status, explanation }) =>
        html`<span class="number" title=${explanation}
          ><span aria-hidden="true">${STATUS_MARKS[status]}</span> ${status}</span
        >`,
    ),
    show(({ provenance }) => provenanceBadge(provenance)),
    holdControl(name),
  ];
}

export function constantsTable(): Element {
  const columns = ["Constant", "Value ± sd", "95% interval", "Status", "Label", "Fix"];
  const table = dataTable("Fitted constants", columns, FITTED_NAMES.map(rowOf));
  const dragRow = table.querySelectorAll<HTMLElement>("tbody tr")[FITTED_NAMES.indexOf("dragCoefficient")];
  effect(() => {
    const inAir = (fitOptions.value.model ?? profile.value.model) === "air";
    dragRow?.toggleAttribute("hidden", !inAir && fitOptions.value.fix?.dragCoefficient === undefined);
  });
  return table;
}
