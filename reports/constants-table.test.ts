import { parseHTML } from "linkedom";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { fitRows, rowsWith } from "../workbench/dev/fitting.ts";
import { constantsTable } from "./constants-table.ts";
import { figureCsv, standaloneSvg } from "./download.ts";
import { groupsFigure, trendsFigure } from "./figures/groups.ts";

const COLUMN = "=a_b <i>";
const VALUES = ["@SUM(1) 50% & {x}", "<script>\\input $--~"];
const result = fitRows(
  VALUES.flatMap((value) => rowsWith({ [COLUMN]: value }, { shots: 12 })).map((row, index) => ({
    ...row,
    columns: { ...row.columns, "+t <b>": String(index % 7) },
  })),
  { by: [COLUMN], trend: ["+t <b>"] },
);

test("the CSV has a line for each constant, group and slope, and no cell that a spreadsheet would run", () => {
  const { data } = Papa.parse(constantsTable(result, "csv").trim(), { header: true });
  const pots = data.filter(({ constant }) => constant === "potOffset");
  expect(pots.map((line) => [line[`'${COLUMN}`], line.slope_against, line.unit])).toEqual([
    ["", "", "mm"],
    [`'${VALUES[0]}`, "", "mm"],
    [VALUES[1], "", "mm"],
    ["", "'+t <b>", "mm per unit"],
  ]);
  expect(Number(pots[0].value)).toBeCloseTo(1000 * result.constants.potOffset.value, 5);
});

test("in LaTeX, users' text prints as it was typed, and every line has the same cells", () => {
  const latex = constantsTable(result, "latex");
  expect(latex).toContain(String.raw`Constant & =a\_b \textless{}i\textgreater{} & Value & 95\% interval`);
  expect(latex).toContain(String.raw`@SUM(1) 50\% \& \{x\}`);
  expect(latex).toContain(String.raw`\textbackslash{}input \$-{}-\textasciitilde{}`);
  const lines = latex.split("\n").filter((line) => line.endsWith("\\\\"));
  expect(new Set(lines.map((line) => line.split(/(?<!\\)&/).length))).toEqual(new Set([7]));
});

test("in figures, users' text stays text", () => {
  const { document } = parseHTML("<!doctype html><html></html>");
  for (const figure of [groupsFigure(result), trendsFigure(result)]) {
    const svg = standaloneSvg(figure, document, 320);
    expect(svg).toMatch(/&lt;[ib]&gt;/);
    expect(svg).not.toMatch(/<(?:script|i|b)>|NaN/);
    expect(
      Papa.parse(figureCsv(figure))
        .data.flat()
        .filter((cell) => /^[=+@]/.test(cell)),
    ).toEqual([]);
  }
});
