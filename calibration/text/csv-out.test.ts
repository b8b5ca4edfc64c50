import fc from "fast-check";
import Papa from "papaparse";
import { expect, it } from "vitest";
import { writeCsv } from "./csv-out.ts";
import { readGrid } from "./grid.ts";

const text = fc
  .string({ unit: fc.constantFrom(..."=+-@'\",;\t\n a1.é＝".split("")), maxLength: 8 })
  .map((cell) => cell.trim());

it("writes text that starts no formula, and that reads back unchanged", () => {
  const rows = fc.array(fc.tuple(text, text), { minLength: 1, maxLength: 5 });
  const property = fc.property(rows, (cells) => {
    const csv = writeCsv([["a", "b"], ...cells]);
    for (const cell of Papa.parse(csv, { delimiter: "," }).data.flat()) {
      expect(/^[=+\-@＝]/.test(cell) && !/^-\d+([.,]\d+)?$/.test(cell)).toBe(false);
    }
    const grid = readGrid(csv, "out.csv", ([header]) => header.cells.length);
    expect(grid.rows.slice(1).map((row) => row.cells)).toEqual(cells);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

it("leaves numbers as numbers, and what is no number blank", () => {
  expect(writeCsv([[-1.5, "-2e-3", 0.1 + 0.2, NaN, null, "-1+1"]])).toBe("-1.5,-2e-3,0.3,,,'-1+1\n");
});
