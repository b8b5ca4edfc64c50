import { computed, effect, signal } from "@preact/signals-core";
import { displayUnitOf, formatConstant, roundToSd, titleOf } from "../../calibration/display.ts";
import type { FittedConstant } from "../../calibration/fit/result.ts";
import { FITTED_NAMES, isInUse, type FittedName } from "../../engine/constants.ts";
import { countOf } from "../../engine/words.ts";
import { constantsByRelevance, verdictOf } from "../../reports/verdict.ts";
import { intervalText } from "../../reports/quantities.ts";
import { profile } from "../../workbench/shell/study.ts";
import { dataTable, type Content, html } from "../../reports/html.ts";
import { live, provenanceBadge } from "../../workbench/shell/cells.ts";
import { button, constantInput, linked } from "../../workbench/shell/inputs.ts";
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

const isUnfolded = signal(false);

/** A slip in a cell stops the fit for a moment, and must not empty the table. */
let lastTouched: readonly FittedName[] = [];
const touched = computed(() => {
  if (fitResult.value) lastTouched = constantsByRelevance(fitResult.value).touched;
  const { fix = {}, free = [] } = fitOptions.value;
  return FITTED_NAMES.filter((name) => lastTouched.includes(name) || name in fix || free.includes(name));
});

const others = computed(() => {
  const laws = { model: profile.value.model, felt: profile.value.felt, ...fitOptions.value };
  return FITTED_NAMES.filter((name) => isInUse(name, laws) && !touched.value.includes(name));
});

function whyUntouched(): Content {
  if (!isUnfolded.value || fitResult.value === null) return null;
  const lines = verdictOf(fitResult.value).findings.find(({ topic }) => topic === "untouched")?.lines ?? [];
  return html`<ul class="small">
    ${lines.map((line) => html`<li>${line}</li>`)}
  </ul>`;
}

/** The constants that the rows touch, with the rest folded away. */
export function constantsTable(): Content {
  const columns = ["Constant", "Value ± sd", "95% interval", "Status", "Label", "Fix"];
  const table = dataTable("Fitted constants", columns, FITTED_NAMES.map(rowOf));
  const body = table.querySelector("tbody")!;
  const rows = new Map(FITTED_NAMES.map((name, index) => [name, body.rows[index]!]));
  const fold = button("", () => (isUnfolded.value = !isUnfolded.value), { look: "quiet" });
  effect(() => {
    const shown = [...touched.value, ...(isUnfolded.value ? others.value : [])];
    for (const [name, row] of rows) row.hidden = !shown.includes(name);
    // Moving a row would take the focus from whatever is being typed in it.
    if (!body.contains(document.activeElement)) body.prepend(...shown.map((name) => rows.get(name)!));
    table.hidden = shown.length === 0;
    const rest = `${countOf(others.value.length, "constant")} that these rows leave alone`;
    fold.textContent = `${isUnfolded.value ? "Hide" : "Show"} the ${rest.replace(/^1 /, "")}`;
    fold.ariaExpanded = String(isUnfolded.value);
    fold.hidden = others.value.length === 0;
  });
  return [table, fold, live(whyUntouched)];
}
