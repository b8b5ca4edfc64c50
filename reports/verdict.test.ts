import { expect, test } from "vitest";
import { exampleResult } from "../workbench/dev/example-result.ts";
import { constantsByRelevance, verdictOf } from "./verdict.ts";

const example = exampleResult();
const withRows = (provenance, rows = example.rows) =>
  rows.map((fitted) => ({ ...fitted, row: { ...fitted.row, provenance } }));
const withConstants = (changes) =>
  Object.fromEntries(
    Object.entries(example.constants).map(([name, constant]) => [name, { ...constant, ...changes[name] }]),
  );
const said = (result, topic) =>
  verdictOf(result)
    .findings.find((finding) => finding.topic === topic)
    ?.lines.join(" ");

test("measured rows that determine everything are counted, with nothing said of reconstruction", () => {
  const result = exampleResult({ rows: withRows("measured") });
  expect(verdictOf(result).headline).toBe(
    "4 shots, 2 drops, 2 presses and 2 slides determine all 11 constants.",
  );
  expect(said(result, "determined")).toContain("pot offset 2.30 ± 0.12 mm");
  expect(said(result, "reconstructed")).toBeUndefined();
});

test("a constant that rests on a reconstructed row is named, with the row and how to replace it", () => {
  const result = exampleResult({ constants: withConstants({ potOffset: { provenance: "reconstructed" } }) });
  expect(verdictOf(result).headline).toContain("partly from reconstructed rows");
  expect(said(result, "reconstructed")).toMatch(
    /^Pot offset rests on 1 reconstructed row \(far\).*fit a sheet of your own/,
  );
});

test("an excluded row is neither counted nor held against the fit", () => {
  const rows = example.rows.map((fitted) =>
    fitted.row.id === "far" ? { ...fitted, use: "excluded" } : fitted,
  );
  expect(verdictOf(exampleResult({ rows })).headline).toBe(
    "3 shots, 2 drops, 2 presses and 2 slides determine all 11 constants.",
  );
});

test("one invented shot that determines nothing says both", () => {
  const unknown = { status: "undetermined", explanation: "Measure more." };
  const constants = withConstants(Object.fromEntries(example.names.map((name) => [name, unknown])));
  const result = exampleResult({ rows: withRows("reconstructed", example.rows.slice(0, 1)), constants });
  expect(verdictOf(result).headline).toBe(
    "1 shot determines none of the 11 constants, and the row is reconstructed, not measured.",
  );
  expect(said(result, "determined")).toBeUndefined();
  expect(said(result, "undetermined").match(/Measure more/g)).toHaveLength(1);
});

test("a combination is given only when its parts are not determined", () => {
  const combinations = [{ name: "returnPerStiffness", explanation: "The rows fix η/K." }];
  const constants = withConstants({ energyReturn: { status: "undetermined" } });
  expect(said(exampleResult({ combinations, constants }), "undetermined")).toContain("The rows fix η/K.");
  expect(said(exampleResult({ combinations }), "undetermined")).toBeUndefined();
});

test("one outlier is explained, and many are listed as still in the fit", () => {
  expect(said(example, "check")).toBe("odd is far from the rest.");
  const outliers = "a b c d e f g h".split(" ").map((id) => ({ ...example.outliers[0], id }));
  expect(said(exampleResult({ outliers }), "check")).toBe(
    "a, b, c, d, e, f and 2 more lie far from the other rows. They are still in the fit, at full weight.",
  );
});

test("a fit that did not converge gives no value", () => {
  expect(JSON.stringify(verdictOf(exampleResult({ converged: false })))).toMatch(/^\D*did not converge\D*$/);
});

test("a constant that no row touches is set apart, with its reason", () => {
  const matFriction = { origin: "profile", status: "undetermined", explanation: "There is no slide." };
  const result = exampleResult({ constants: withConstants({ matFriction }) });
  expect(constantsByRelevance(result).untouched).toEqual(["matFriction"]);
  expect(said(result, "untouched")).toBe("Mat friction. There is no slide.");
  expect(said(result, "undetermined")).toBeUndefined();
});

test("tallies alone lead with the player's chance, and not with the constants that they cannot determine", () => {
  const constants = withConstants(
    Object.fromEntries(example.names.map((name) => [name, { status: "undetermined" }])),
  );
  const rows = withRows("measured", example.rows.slice(0, 2)).map((fitted) => ({
    ...fitted,
    row: { ...fitted.row, kind: "tally" },
  }));
  const hand = { message: "From 200 mm, this hand pots 45% (38 to 52%)." };
  expect(verdictOf(exampleResult({ constants, rows, hand })).headline).toBe(
    `${hand.message} 2 tallies measure its overall steadiness.`,
  );
});
