import { expect, test, vi } from "vitest";

vi.stubGlobal("location", new URL("https://example.org/club/start.html"));
const { isPlain, plainly } = await import("./plain.ts");

test.each([
  "The potOffset is out of bounds.",
  "It leans on the prior.",
  'Line 2, "range_sd": not a number.',
  "That is 3 sds away.",
  "χ² is 12.",
  "Give at most 12.5 N of force.",
  "Give it in newtons.",
])("on Start, a message loses the sentence “%s”", (sentence) => {
  expect(plainly(`It was not saved. ${sentence} Try again.`)).toBe("It was not saved. Try again.");
  expect(plainly(sentence)).toContain("Calibrate page");
});

test("ordinary words stay, and so does everything on other pages", () => {
  expect(plainly("Wednesday’s 2 New clips are saved.")).toBe("Wednesday’s 2 New clips are saved.");
  isPlain.value = false;
  expect(plainly("χ² is 12.")).toBe("χ² is 12.");
});
