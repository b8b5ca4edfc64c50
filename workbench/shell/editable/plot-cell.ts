/** "Plot Y against X, coloured by Z", for those who write no code. Its choices are data, so it needs no agreement. */
import { computed } from "@preact/signals-core";
import { rowsFigure, type RowsView } from "../../../reports/figures/rows.ts";
import { html, type Content } from "../../../reports/html.ts";
import { variablesOf } from "../../../reports/row-variables.ts";
import { live } from "../cells.ts";
import { button, buttons, controls, field, select, type Choices, type State } from "../inputs.ts";
import { fitFigure, fitResult, latestFit } from "../live-fit.ts";

export type PlotChoice = Required<RowsView>;

const variables = computed(() => (fitResult.value ? variablesOf(fitResult.value) : []));

/** Something worth seeing at once: the fitted offsets by the sheet's own first column, where it has both. */
export async function firstChoice(): Promise<PlotChoice> {
  const all = variablesOf((await latestFit()).result);
  const has = (name: string): boolean => all.some((variable) => variable.name === name);
  const colour = all.find(({ group }) => group === "own")?.name ?? null;
  if (has("fittedOffset"))
    return { y: "fittedOffset", x: "fittedSpeed", colour: colour ?? (has("tilt") ? "tilt" : null) };
  const [x = "line", y = "line"] = all.filter(({ group }) => group === "measured").map(({ name }) => name);
  return { y, x, colour };
}

/** A choice that the sheets no longer have stays in its menu, and the figure says what is missing. */
function choicesWith(chosen: string | null): [string, string][] {
  const listed = variables.value.map(({ name, label }): [string, string] => [name, label]);
  return chosen === null || listed.some(([name]) => name === chosen) ? listed : [...listed, [chosen, chosen]];
}

export function plotBuilder(
  choice: State<PlotChoice>,
  actions: { toCode(code: string): void; remove(): void },
): Content {
  const axis = (key: "x" | "y", label: string): Element =>
    select(field(choice, key), label, () => choicesWith(choice.value[key]));
  const colours = (): Choices<string | null> => [[null, "Nothing"], ...choicesWith(choice.value.colour)];
  function toCode(): void {
    const { y, x, colour } = choice.value;
    const [across, up, by] = [x, y, colour].map((name) => JSON.stringify(name));
    actions.toCode(`figures.rows(fit, { y: ${up}, x: ${across}, colour: ${by} });`);
  }
  return [
    controls(
      axis("y", "Plot"),
      axis("x", "Against"),
      select(field(choice, "colour"), "Coloured by", colours),
    ),
    live(() =>
      fitResult.value ? null : html`<p class="small">Waiting for a fit of the study’s sheets.</p>`,
    ),
    fitFigure((result) => rowsFigure(result, choice.value)),
    buttons(
      button("Turn into code", toCode, { look: "quiet" }),
      button("Remove", () => actions.remove(), { look: "quiet" }),
    ),
  ];
}
