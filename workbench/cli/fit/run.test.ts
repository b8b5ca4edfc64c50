import { expect, test, vi } from "vitest";
import { serialiseProfile } from "../../../calibration/profile/parse.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { createSandbox } from "../../dev/cli.ts";

// A sheet that defeats the fitter today is a bug to be fixed tomorrow, so the failure is staged.
vi.mock("../../../calibration/fit/fit.ts", async (original) => {
  const real = await original();
  return { ...real, fitSheets: (...args) => ({ ...real.fitSheets(...args), converged: false }) };
});

test("a fit that did not converge exits with 1, says so and is not written", async () => {
  const box = createSandbox({ inProcess: true });
  const original = serialiseProfile(priorProfile("mine"));
  box.write("winkbench.json", original);
  const { code, stdout, stderr } = await box.run("fit", "--write", "--overwrite", "--json");
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ converged: false, written: null });
  expect(stderr).toMatch(/did not converge/);
  expect(box.read("winkbench.json")).toBe(original);
  box.remove();
});
