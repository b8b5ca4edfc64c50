import { expect, test } from "vitest";
import { findCycles, importsOf } from "./import-cycles.ts";

const cyclesIn = (sources) =>
  findCycles(new Map(Object.entries(sources).map(([file, text]) => [file, importsOf(file, text)]))).map(
    (cycle) => cycle.split("\n")[0],
  );

test.each([
  'import { four } from "../../a/w/4.ts";',
  'import type { Four } from "../../a/w/4.ts";',
  'export type { Four } from "../../a/w/4.ts";',
  'export * from "../../a/w/4.ts";',
  'const load = () => import("../../a/w/4.ts");',
  'type Four = import("../../a/w/4.ts").Four;',
])("two nested folders are in a cycle, though no file is, by %s", (back) => {
  const forth = 'import type { Two } from "../../b/y/2.ts";';
  expect(cyclesIn({ "top/in/a/x/1.ts": forth, "top/in/b/z/3.ts": back })).toEqual([
    "top/in/b/ → top/in/a/ → top/in/b/",
  ]);
});

test("a folder may lie between two files of its parent, but not on both sides of one", () => {
  const sources = { "top/main.ts": 'import "./a/1.ts";', "top/a/1.ts": 'import "../types.ts";' };
  expect(cyclesIn(sources)).toEqual([]);
  expect(cyclesIn({ ...sources, "top/types.ts": 'import "./a/2.ts";' })).toHaveLength(1);
});
