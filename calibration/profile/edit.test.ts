import { expect, test } from "vitest";
import { withEquipment } from "./edit.ts";
import { priorProfile } from "./profile.ts";

test("a typed-in mass is labelled measured only when the user says that it was", () => {
  const edit = (measured) => withEquipment(priorProfile(), { largeMass: 0.8e-3 }, measured).constants;
  expect(edit(true).largeMass).toMatchObject({ value: 0.8e-3, provenance: "measured" });
  expect(edit(false).largeMass.provenance).toBe("reconstructed");
  expect(edit(true).smallMass).toEqual(priorProfile().constants.smallMass);
});

test("a baseline beyond the mat's corner is refused", () => {
  expect(() =>
    withEquipment(priorProfile(), { matLength: 1, matWidth: 0.6, baselineDistance: 1.5 }, true),
  ).toThrow(/baseline/i);
});
