import { afterAll, expect, test } from "vitest";
import { serialiseProfile } from "../../../calibration/profile/parse.ts";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { createSandbox } from "../../dev/cli.ts";

const box = createSandbox({ inProcess: true });
afterAll(() => box.remove());

test("a fit that did not converge exits with 1, says so and is not written", async () => {
  const original = serialiseProfile(priorProfile("mine"));
  box.write("winkbench.json", original);
  // Shots that differ by 10¹⁰ sds, with no scatter to take it up: no double can come within 0.1 sd of the best fit.
  const shots = ["60,120,700", "55,150,1100", "65,90,810", "58,200,1300", "62,170,990"];
  const header = "wink,tilt,elevation_deg,range_mm,rotation_deg,elevation_sd,range_sd,rotation_sd";
  box.write("sharp.csv", [header, ...shots.map((cells) => `large,pot,${cells},2e-9,2e-9,1e-8`)].join("\n"));
  const sheet = `${box.folder}/sharp.csv`;
  const { code, stdout, stderr } = await box.run("fit", sheet, "--fix", "potScatter=0", "--write", "--json");
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ converged: false, written: null });
  expect(stderr).toMatch(/did not converge/);
  expect(box.read("winkbench.json")).toBe(original);
});

test("the text says each thing once", async () => {
  const { stdout } = await box.run("fit");
  const text = stdout.replace(/\s+/g, " ");
  for (const phrase of [/lean on the prior/g, /To replace them/g, /: mat friction ±/g])
    expect(text.match(phrase)).toHaveLength(1);
});
