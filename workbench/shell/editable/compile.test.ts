import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compileCell } from "./compile.ts";
import { shippedCells } from "./shipped.ts";

test("a cell reads the names that it does not declare, and shares those at its top level", async () => {
  const cell = compileCell(`const { a, b: [c = 2, ...d] } = given;
    function twice(x) { const hidden = 2; return hidden * x; }
    for (const step of [1]) Math.abs(step);
    twice(a + c) + other // the answer`);
  expect(cell.inputs).toEqual(["given", "other"]);
  expect(cell.outputs).toEqual(["a", "c", "d", "twice"]);
  const { value, declared } = await cell.run([{ a: 1, b: [undefined, 7] }, 100]);
  expect(value).toBe(106);
  expect(declared).toMatchObject({ a: 1, c: 2, d: [7] });
});

test.each([
  ["", undefined],
  ["// only a comment", undefined],
  ["const a = 1", undefined],
  ["const a = 1\n;[a, 2]", [1, 2]],
  ["const a = 2\na * 3", 6],
  ["({ a: 1 })", { a: 1 }],
  ['"text"', "text"],
  ["await Promise.resolve(4)", 4],
  ["if (true) return 5;\n6", 5],
])("%j gives %j", async (code, expected) => {
  expect((await compileCell(code).run([])).value).toEqual(expected);
});

test.each([
  ["1;\n2 +* 3", /^Line 2: Unexpected token$/],
  ["1;\nMath.abs(", /^Line 2: The code stops short/],
  ['import * as d3 from "d3"', /^Line 1: A cell needs no import/],
  ["\n\nfit = 3", /^Line 3: Assignment to constant variable fit/],
  ["}; {", /^Line 1/],
])("%j is refused with its line, before anything runs", (code, message) => {
  expect(() => compileCell(code)).toThrow(message);
});

test("a failure while it runs names its line", async () => {
  await expect(compileCell("const a = null;\n\na.b").run([])).rejects.toThrow(/^Line 3: .*null/);
});

test.each(["attitude", "felt", "uncertainty"])(
  "the %s page shows each of its cells once, and they compile",
  (page) => {
    const read = (path) =>
      readFileSync(new URL(`../../../notebooks/${page}${path}`, import.meta.url), "utf8");
    const file = read("/cells.js");
    expect(file).toMatch(/^\/\/ @ts-check/);
    const cells = shippedCells(file);
    const placed = Array.from(read(".ts").matchAll(/\bcell\("(.+?)"\)/g), ([, name]) => name);
    expect(placed.sort()).toEqual([...cells.keys()].sort());
    for (const code of cells.values()) compileCell(code);
  },
);
