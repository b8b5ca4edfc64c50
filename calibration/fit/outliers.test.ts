import { expect, test } from "vitest";
import { fitRows, fixtureSheet, warningsWith } from "../../workbench/dev/fitting.ts";
import { formatConstant } from "../display.ts";

const { rows } = fixtureSheet("miscounted");

test("the user is told what an outlier does, and excluding it then does just that", () => {
  const [{ message }] = warningsWith(fitRows(rows), "influence");
  const { constants } = fitRows(
    rows.map((row) => (row.id === "S12" ? { ...row, exclude: "miscounted" } : row)),
  );
  const { squopOffset, squopScatter } = constants;
  expect(message).toMatch(/^Without S12, /);
  expect(message).toContain(
    `offset would be ${formatConstant("squopOffset", squopOffset.value, squopOffset.sd)}`,
  );
  expect(message).toContain(
    `scatter would be ${formatConstant("squopScatter", squopScatter.value, squopScatter.sd)}`,
  );
  expect(message).not.toMatch(/pot|stiffness|friction/);
});

test("under the robust loss an outlier has no influence to report", () => {
  expect(warningsWith(fitRows(rows, { robust: true }), "influence")).toEqual([]);
});
