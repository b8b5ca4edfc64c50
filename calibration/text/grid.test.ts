import { describe, expect, it } from "vitest";
import { fixtureBytes } from "../../workbench/dev/known-answers.ts";
import { readSheet } from "../sheet/read-sheet.ts";

const HEADER = "id,wink,tilt,range_mm,note\n";
const read = (body) => readSheet(HEADER + body, "mat.csv").rows;

describe("quotation marks", () => {
  it("as ditto marks lose no row", () => {
    const { rows } = readSheet(fixtureBytes("faults/ditto-marks.csv"), "ditto-marks.csv");
    expect(rows.map(({ id }) => id)).toEqual(["S1", "S2", "S3", "S4", "S5"]);
  });

  it.each(['"', ' " ', '""""', "”", "〃", "ditto"])("%s stands for the cell above", (mark) => {
    for (const count of [1, 2, 3]) {
      const rows = read(`a,small,squop,20,\n${`,${mark},${mark},30,\n`.repeat(count)}`);
      expect(rows.map(({ wink, tilt }) => [wink, tilt])).toEqual(
        Array.from({ length: count + 1 }, () => ["small", 0]),
      );
    }
  });

  it.each([",", ", and,", "a,\nb", "1, 2, 3\n4"])("still quote the note %j", (note) => {
    expect(read(`a,large,pot,20,"${note}"\nb,large,pot,30,\n`).map((row) => row.note)[0]).toBe(note);
  });

  it("that would swallow a row are refused", () => {
    expect(() => read('a,large,pot,20,"big\nb,large,pot,30,\nc,large,pot,40,off by 2"\n')).toThrow(
      /line 2, column 5: quotation marks join lines 2 to 4/,
    );
  });
});
