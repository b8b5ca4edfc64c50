import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { fitSheets } from "../../calibration/fit/fit.ts";
import { priorProfile } from "../../calibration/profile/profile.ts";
import { readSheet } from "../../calibration/sheet/read-sheet.ts";
import { GYRATION } from "../../workbench/dev/example-result.ts";
import { figureCsv, standaloneSvg } from "../download.ts";
import { rowTable } from "../row-variables.ts";
import { rowsFigure } from "./rows.ts";

const { document } = parseHTML("<html></html>");
const OFFSETS = Array.from({ length: 12 }, (_, index) => 1.5e-3 + index * 5e-5);
const MARKUP = "<b>who</b>";

/** φ = ℓ·x/(k²·cos α), at 100 mm and 60°. */
const lines = OFFSETS.map((offset, index) => {
  const rotation = ((offset * 0.1) / (GYRATION * 0.5)) * (180 / Math.PI);
  const who = index % 2 ? "=1+1" : "<img src=x>";
  return `S${index};pot;60;100;${rotation.toFixed(3).replace(".", ",")}1;${who};${index},5;00${index % 3};a;p${index};${index === 11 ? "slipped" : ""}`;
});
const header = `id;tilt;elevation_deg;range_mm;rotation_deg;${MARKUP};warmth;badge;__proto__;use;exclude`;
const fit = fitSheets([readSheet([header, ...lines].join("\n"), "mat.csv")], priorProfile(), {
  compareModels: false,
});

test("a record holds the row's readings in SI, its own fitted offset, and the sheet's own columns", () => {
  const records = rowTable(fit);
  expect(records[1]).toMatchObject({ id: "S1", range: 0.1, [MARKUP]: "=1+1", warmth: 1.5, badge: "001" });
  expect(records[1]).toMatchObject({ use: "fitted", "use (own)": "p1" });
  expect(Object.entries(records[1])).toContainEqual(["__proto__", "a"]);
  // Not pulled towards the other shots', as the fit's own are.
  for (const index of [0, 10]) expect(records[index].fittedOffset).toBeCloseTo(OFFSETS[index], 6);
});

test("the plot names each row in a tip, leaves out an excluded one, and keeps users' text as text", () => {
  const figure = rowsFigure(fit, { y: "fittedOffset", x: MARKUP, colour: MARKUP });
  const svg = figure.draw({ document, width: 360 });
  const tips = Array.from(svg.querySelectorAll("title"), ({ textContent }) => textContent);
  expect(tips).toHaveLength(11);
  expect(tips).toContain("S3: mat.csv, line 5");
  expect(rowsFigure(fit, { y: "rotation", x: "range" }).note).toBe("Not shown: 1 excluded row.");
  expect(standaloneSvg(figure, document)).toContain("&lt;img src=x&gt;");
  expect(standaloneSvg(figure, document)).not.toMatch(/<img|<b>/);
  expect(figureCsv(rowsFigure(fit, { y: "range", x: MARKUP }))).toContain("S1,'=1+1,100,");
});

test("many numbers are coloured in four classes, and many names by the commonest", () => {
  const legendOf = (colour) =>
    Array.from(
      rowsFigure(fit, { y: "rotation", x: "warmth", colour })
        .draw({ document, width: 720 })
        .querySelectorAll(".legend text"),
      ({ textContent }) => textContent,
    );
  // The quartiles of 0.5, 1.5, … 10.5.
  expect(legendOf("warmth")).toEqual(["0.5 to 3", "3 to 5.5", "5.5 to 8", "8 to 10.5"]);
  expect(legendOf("use (own)")).toEqual(["p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7", "3 others"]);
});

test("a column that no row has is refused, with those that there are", () => {
  expect(() => rowsFigure(fit, { y: "range", x: "humidity" })).toThrow(
    /No row has .humidity.*Choose from .*warmth/,
  );
});
