import { describe, expect, test, vi } from "vitest";
import { verdictOf } from "../../reports/verdict.ts";
import { fitRows, madeRows, typedRows, warningsWith } from "../../workbench/dev/fitting.ts";
import { readSheet } from "../sheet/read-sheet.ts";
import { writeSheet } from "../sheet/write-sheet.ts";

// The one registration.
vi.mock("./registry.ts", async (original) => ({
  KINDS: { ...(await original()).KINDS, click: (await import("../../workbench/dev/example-kind.ts")).CLICK },
}));

describe("a kind that is one new file and one registration", () => {
  // With e = 0.4, a drop of h leaves the felt for 0.8·√(2h/g).
  const lines = [0.1, 0.2, 0.3].map((height) => `${100 * height},${0.8 * Math.sqrt((2 * height) / 9.80665)}`);
  const rows = typedRows("Drop height (cm),Click gap (s)", ...lines);

  test("is read, with its units and its default sds", () => {
    expect(rows.map(({ kind }) => kind)).toEqual(["click", "click", "click"]);
    expect(rows[0].measured.clickGap).toEqual({
      value: expect.closeTo(0.11425, 4),
      sd: 0.002,
      defaultSd: true,
    });
    expect(() => typedRows("kind,click_gap_ms", "clack,100")).toThrow(
      "shot, drop, press, slide, tally, stop or click",
    );
  });

  test("is fitted, and named as the evidence", () => {
    const result = fitRows([...rows, ...typedRows("id,kind,click_gap_ms", "lone,click,100")]);
    expect(result.constants.matRestitution).toMatchObject({
      value: expect.closeTo(0.4, 3),
      provenance: "calibrated",
      source: "Fitted to 3 clicks in mat.csv.",
    });
    expect(result.constants.matFriction.origin).toBe("profile");
    expect(verdictOf(result).headline).toMatch(/^3 clicks determine 1 /);
    expect(warningsWith(result, "uninformative")[0].message).toMatch(
      "Give both the drop height and the click gap.",
    );
  });

  test("is advised, with the sd that algebra gives", () => {
    const { sdAfter } = fitRows(madeRows({ presses: 3 })).advice.find(({ code }) => code === "click");
    // At the prior's e = 0.3: 2 ms in the gap, and half of 2 mm in 200, over five drops.
    const gap = 0.6 * Math.sqrt(0.4 / 9.80665);
    expect(sdAfter / ((0.3 * Math.hypot(0.002 / gap, 0.005)) / Math.sqrt(5))).toBeCloseTo(1, 2);
  });

  test("is synthesised, written, read back, and gives its truth", () => {
    const made = readSheet(
      writeSheet(madeRows({ clicks: 6, truths: { matRestitution: 0.45 } })),
      "made.csv",
    ).rows;
    expect(made.map(({ id }) => id)).toEqual(["C1", "C2", "C3", "C4", "C5", "C6"]);
    const { value, sd } = fitRows(made).constants.matRestitution;
    expect(sd).toBeLessThan(0.002);
    expect(Math.abs(value - 0.45)).toBeLessThan(3 * sd);
  });
});
