import { expect, test } from "vitest";
import { compareProfiles } from "./compare.ts";
import { priorProfile } from "./profile.ts";

const changes = (before, after) => compareProfiles(before, after).filter((row) => row.changed);

test("a profile does not differ from itself under another name", () => {
  expect(changes(priorProfile("a"), priorProfile("b"))).toEqual([]);
});

test("a refitted constant shows old against new in people's units, with both labels", () => {
  const after = priorProfile();
  Object.assign(after.constants.potOffset, { value: 2.3e-3, sd: 0.06e-3, provenance: "calibrated" });
  expect(changes(priorProfile(), after)).toMatchObject([
    {
      before: "2 mm",
      after: "2.30 ± 0.06 mm",
      shift: "+15%",
      labelBefore: "reconstructed",
      labelAfter: "calibrated",
    },
  ]);
});

test("a new model and a newly measured ratio count as changes", () => {
  const returnPerStiffness = { value: 6e-9, sd: 3e-10, provenance: "calibrated", source: "" };
  expect(changes(priorProfile(), { ...priorProfile(), model: "air", returnPerStiffness })).toMatchObject([
    { name: "model", before: "vacuum", after: "air" },
    { name: "returnPerStiffness", before: "not measured", after: "6.0 ± 0.3 mm/MPa" },
  ]);
});
