import { expect, it } from "vitest";
import { fuzzSheets, fuzzTracks } from "./readers-fuzz.ts";

it.each([
  ["sheet", fuzzSheets],
  ["track", fuzzTracks],
])("a damaged %s gives finite numbers or a clear error", { timeout: 120_000 }, async (_, fuzz) => {
  const { read, refused } = await fuzz(1, 400);
  expect(Math.min(read, refused)).toBeGreaterThan(40);
});
