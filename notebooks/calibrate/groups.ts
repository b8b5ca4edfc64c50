/** Groups and trends: the choice of columns, which the study keeps among its options, and what the fit makes of them. */
import { computed } from "@preact/signals-core";
import { columnKey, findColumn, groupingChoices } from "../../calibration/fit/columns.ts";
import { trendChoices } from "../../calibration/fit/groups/trends.ts";
import { shotTable } from "../../calibration/fit/shots.ts";
import type { Row } from "../../calibration/sheet/row.ts";
import { writeCsv } from "../../calibration/text/csv-out.ts";
import { constantsTable } from "../../reports/constants-table.ts";
import { groupsFigure, trendsFigure } from "../../reports/figures/groups.ts";
import { findingsList, groupTables, isAboutColumns, testLines } from "../../reports/group-tables.ts";
import { dataTable, html, type Content } from "../../reports/html.ts";
import { callout, live, section } from "../../workbench/shell/cells.ts";
import { download } from "../../workbench/shell/files.ts";
import { button, buttons, checkbox, given } from "../../workbench/shell/inputs.ts";
import {
  fitFigure,
  fitJob,
  fitOptions,
  fitResult,
  latestFit,
  setOptions,
} from "../../workbench/shell/live-fit.ts";
import "./groups.css";

/** Those of the last fit that there was, so that a choice that is refused leaves the others on offer. */
let lastRows: readonly Row[] = [];
const rows = computed(
  () =>
    (lastRows =
      fitJob.result.value?.result.rows.flatMap(({ row, use }) => (use === "excluded" ? [] : row)) ??
      lastRows),
);

/** A chosen column stays listed when the sheets no longer have it, so that it can be cleared. */
function chooser(
  option: "by" | "trend",
  legend: string,
  choicesIn: (rows: readonly Row[]) => string[],
  none: string,
): Content {
  const choices = computed(() => choicesIn(rows.value));
  const boxes = live(() => {
    const chosen = fitOptions.value[option] ?? [];
    const offered = choices.value.map((name) => ({ name }));
    const names = [
      ...offered.map((column) => chosen.find((name) => findColumn(offered, name) === column) ?? column.name),
      ...chosen,
    ];
    const box = (name: string): Content => {
      const choose = (isOn: boolean): void => {
        const next = [
          ...chosen.filter((other) => columnKey(other) !== columnKey(name)),
          ...(isOn ? [name] : []),
        ];
        setOptions([[option], next.length > 0 ? next : undefined]);
      };
      return checkbox(given(chosen.includes(name), choose), name, `${legend} ${name}`);
    };
    return names.length === 0 ? html`<p class="small">${none}</p>` : [...new Set(names)].map(box);
  });
  return html`<fieldset>
    <legend>${legend}</legend>
    ${boxes}
  </fieldset>`;
}

function notices(): Content {
  const { by = [], trend = [] } = fitOptions.value;
  if (fitJob.problem.value !== null)
    return by.length + trend.length > 0 ? callout("warning", fitJob.problem.value) : null;
  return (fitResult.value?.warnings ?? [])
    .filter(isAboutColumns)
    .map(({ message }) => callout("warning", message));
}

function tablesAndTests(): Content {
  const result = fitResult.value;
  return (
    result && [
      groupTables(result).map(({ title, columns, rows }) =>
        dataTable(title, columns, rows, { captioned: true }),
      ),
      findingsList(testLines(result)),
    ]
  );
}

function downloads(): Content {
  const noFit = (): boolean => fitResult.value === null;
  const shots = async (): Promise<void> => {
    const { columns, rows } = shotTable((await latestFit()).result);
    download("shots.csv", writeCsv([columns, ...rows]), "text/csv");
  };
  return buttons(
    button("Download one row a shot", shots, {
      disabled: () => !fitResult.value?.rows.some(({ row }) => row.kind === "shot"),
    }),
    button(
      "Constants as CSV",
      async () => download("constants.csv", constantsTable((await latestFit()).result, "csv"), "text/csv"),
      { disabled: noFit },
    ),
    button(
      "Constants as LaTeX",
      async () =>
        download("constants.tex", constantsTable((await latestFit()).result, "latex"), "text/plain"),
      { disabled: noFit },
    ),
  );
}

export function groupsPanel(): Element {
  const panel = section(
    "What makes a difference?",
    html`<p>
      Add a column of your own to a sheet, such as <code>squidger</code>, <code>player</code> or
      <code>mat</code>, and each of its values can have its own constants. For a column of numbers, a trend
      gives the slope of the offset against it.
    </p>`,
    html`<div class="column-choices">
      ${chooser("by", "Group by", groupingChoices, "No column has two values yet.")}
      ${chooser("trend", "Trend against", trendChoices, "A trend needs shots.")}
    </div>`,
    live(notices),
    live(tablesAndTests),
    fitFigure(groupsFigure),
    live(() => findingsList((fitResult.value?.trends ?? []).map(({ message }) => message))),
    fitFigure(trendsFigure),
    downloads(),
  );
  panel.classList.add("groups");
  return panel;
}
