import { describe, expect, it } from "vitest";
import { fixtureBytes } from "../../workbench/dev/known-answers.ts";
import { makeWorkbook, rowsXml } from "../../workbench/dev/make-workbook.ts";
import { readSheetFile } from "../sheet/read-sheet.ts";
import { workbookTexts } from "./workbook.ts";

const open = (name) => readSheetFile(fixtureBytes(`faults/${name}.xlsx`), `${name}.xlsx`);
const textOf = async (rows, after) =>
  (await workbookTexts(makeWorkbook({ Tab: rowsXml(rows) }, after), "mat.xlsx", () => true))[0].text;

describe("a workbook", () => {
  it.each([
    ["chart-tab", [296, 310, 280]],
    ["no-cell-refs", [296, 310, 280, 300]],
    ["hidden-tab", [296, 310, 280, 300]],
  ])("%s gives its shots", async (name, ranges) => {
    const { rows } = await open(name);
    expect(rows.map((row) => Math.round(1000 * row.measured.range.value))).toEqual(ranges);
  });

  it("names a hidden tab, and says when the only table is in one", async () => {
    expect((await open("hidden-tab")).notices[0].message).toContain('not "Old" (hidden)');
    const isOld = (rows) => rows[1].cells[0] === "OLD";
    await expect(workbookTexts(fixtureBytes("faults/hidden-tab.xlsx"), "a.xlsx", isOld)).rejects.toThrow(
      /"Old" is hidden. Unhide it/,
    );
  });

  it("keeps a percentage whatever the prefix of its XML", async () => {
    expect((await open("percent-prefixed")).rows[0].measured.range.sd).toBeCloseTo(0.02 * 0.296, 9);
  });

  it("gives a merged cell to each of its rows", async () => {
    expect((await open("merged-tilt")).rows.map((row) => row.tilt)).toEqual([1, 1, 1, 1]);
  });

  it("does not copy a merged heading into the row of units, nor a merged cell into an empty row", async () => {
    const merges = '<mergeCells><mergeCell ref="A1:A2"/><mergeCell ref="A3:A1048576"/></mergeCells>';
    expect(await textOf([["tilt", "range"], ["", "mm"], ["pot", 1], [], ["", 2]], merges)).toBe(
      "tilt,range\n,mm\npot,1\n,\npot,2\n",
    );
  });

  it("shows a time of day as a clock time", async () => {
    const time = { attributes: 's="2"', content: `<v>${1.25 / 86_400}</v>` };
    expect(await textOf([[time]])).toBe("0:00:01.250\n");
  });

  it("is not swollen by a link that covers every cell", async () => {
    const link = '<hyperlinks><hyperlink ref="A1:XFD1048576" location="A1"/></hyperlinks>';
    expect(await textOf([["a", 1]], link)).toBe("a,1\n");
  });
});
