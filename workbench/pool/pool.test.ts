import { afterEach, expect, test } from "vitest";
import { isInputError } from "../../engine/input-error.ts";
import { nodePool } from "./node.ts";

let pool;
const open = (size) => (pool = nodePool("../../dev/trial-tasks", size));
afterEach(() => pool.close());

test.each([1, 3])("results keep the order of their inputs on %i workers", async (size) => {
  const heard = [];
  const results = await open(size).map("square", [1, 2, 3, 4, 5], {
    onResult: (_, index) => heard.push(index),
  });
  expect(results).toEqual([1, 4, 9, 16, 25]);
  expect(heard.toSorted((a, b) => a - b)).toEqual([0, 1, 2, 3, 4]);
});

test("a user's mistake is still one after crossing from a worker", async () => {
  const error = await open(1)
    .run("refuse", "line 3: no unit")
    .catch((caught) => caught);
  expect(isInputError(error)).toBe(true);
  expect(error.message).toBe("line 3: no unit");
});

test("a dead worker rejects its job, and the next job gets a new worker", async () => {
  await expect(open(1).run("die", 3)).rejects.toThrow(/worker stopped \(exit code 3\)/);
  expect(await pool.run("square", 6)).toBe(36);
});

test("cancelling frees a worker that would never finish, and drops the jobs behind it", async () => {
  await open(1).run("square", 1);
  const controller = new AbortController();
  const endless = pool.map("spinForEver", [0, 0, 0], { signal: controller.signal });
  controller.abort();
  await expect(endless).rejects.toMatchObject({ name: "AbortError" });
  expect(await pool.run("square", 7)).toBe(49);
});

test("a job that waits behind a dying worker still runs", async () => {
  const [death, square] = await Promise.allSettled([open(1).run("die", 3), pool.run("square", 3)]);
  expect([death.status, square.value]).toEqual(["rejected", 9]);
});

test("a job that waits behind a long cancelled batch still runs", async () => {
  const controller = new AbortController();
  const batch = open(1).map("square", Array(20_000).fill(2), { signal: controller.signal });
  const behind = pool.run("square", 4);
  controller.abort();
  await expect(batch).rejects.toMatchObject({ name: "AbortError" });
  expect(await behind).toBe(16);
});

test("a task's progress is heard in order, before its result", async () => {
  const heard = [];
  heard.push(await open(1).run("countTo", 3, { onProgress: (count) => heard.push(count) }));
  expect(heard).toEqual([1, 2, 3, "done"]);
});
