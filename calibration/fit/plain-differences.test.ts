import { expect, test } from "vitest";
import { PRIOR_CONSTANTS } from "../../engine/constants.ts";
import { plainDifferences } from "./plain-differences.ts";

const changed = (name, first, second, differs = true) => ({
  name,
  first: { value: first },
  second: { value: second },
  sigmas: Math.sign(second - first) * 5,
  differs,
});
const say = (...differences) => plainDifferences(PRIOR_CONSTANTS, differences);

test("winks stop sooner on a grippier mat, and later on a more slippery one", () => {
  expect(say(changed("matFriction", 0.37, 0.7))).toMatch(
    /^The second mat is grippier, and .* stop about \d+ cm sooner\.$/,
  );
  expect(say(changed("matFriction", 0.37, 0.2))).toMatch(/more slippery, and .* cm later/);
});

test("a press carries in proportion to η/K in vacuum", () => {
  expect(say(changed("returnPerStiffness", 6e-9, 9e-9))).toBe(
    "On the second mat a press that carried 20 cm carries 30 cm.",
  );
});

test("a difference within the noise is not put into words", () => {
  expect(say(changed("matRestitution", 0.3, 0.45, false))).toBeNull();
});
