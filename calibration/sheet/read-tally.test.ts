import { describe, expect, test } from "vitest";
import { readSheet } from "./read-sheet.ts";
import { writeSheet } from "./write-sheet.ts";

const read = (text) => readSheet(text, "club.csv");
const tallies = (text) =>
  read(text).rows.map(({ kind, target, measured, attempts, successes }) => [
    kind,
    target,
    Number(measured.distance.value.toFixed(6)),
    successes,
    attempts,
  ]);

describe("a tally as people type it", () => {
  test.each([
    "kind,target,distance_mm,attempts,successes\ntally,pot,200,10,7",
    "distance,attempts,potted\n20 cm,10,7",
    "Tuesday\n\nDistance (cm);Tries;Potted\n20,0;10;7",
    "distance_cm,potted\n20,7/10",
    "Distance to pot (cm),Score\n20,7 out of 10",
    "distance_cm,in,missed\n20,7,3",
    "distance_cm,tries,missed\n20,10,3",
    "range_cm,shots,made\n20,10,7",
    "distance,pots,out of\ncm,,\n20,7,10",
    "distance_cm,tries,potted\n20,10,7 of 10\nTotal,10,7",
  ])("%j", (text) => expect(tallies(text)).toEqual([["tally", "pot", 0.2, 7, 10]]));

  test("a column's name says what the target was, and otherwise a notice does", () => {
    expect(tallies("distance_cm,tries,potted,squopped\n20,10,7,\n5,10,,4")[1]).toEqual([
      "tally",
      "squop",
      0.05,
      4,
      10,
    ]);
    expect(read("distance_cm,tries,made\n20,10,7").notices.map(({ code }) => code)).toContain(
      "default-target",
    );
  });

  test("may have one try a row", () => {
    expect(tallies("distance_cm,result\n20,In\n20,missed").map((row) => row.slice(3))).toEqual([
      [1, 1],
      [0, 1],
    ]);
  });

  test.each([
    ["distance,attempts,potted\n20,10,7", /"distance".*no unit/],
    ["distance_cm,attempts,potted\n20,7,10", /line 2, "potted".*more than the 7 attempts/],
    ["distance_cm,potted\n20,7", /out of how many/],
    ["distance_cm,potted\n20,07-Oct", /turns 7\/10 into a date/],
    ["distance_cm,potted\n20,10/07/2026", /turns 7\/10 into a date/],
    ["distance_cm,attempts,potted\n20,10,70%", /not a count/],
    ["distance_cm,attempts,potted\n20,10,", /even if they are 0/],
    ["distance_cm,attempts,potted\n,10,7", /no distance/],
    ["distance_cm,attempts,potted\n20,12,7/10", /both 10 and 12/],
    ["distance_cm,attempts,potted\n20,0,0", /no attempts/],
    ["target,distance_cm,attempts,potted\nsquop,20,10,7", /counts pots/],
  ])("%j is refused with its cause", (text, message) => expect(() => read(text)).toThrow(message));
});

describe("a sheet's own columns", () => {
  test("everyday words beside a shot are the sheet's own, as they were before there were tallies", () => {
    const [row] = read("elevation_deg,range_mm,distance,potted,target\n60,100,far,nearly,cup").rows;
    expect(row).toMatchObject({
      kind: "shot",
      columns: { distance: "far", potted: "nearly", target: "cup" },
    });
  });

  test("every kind of row, and any header, is written and read back", () => {
    const { rows } = read(
      [
        "series,elevation_deg,range_mm,distance_mm,tries,potted,rest_mm,sideways_mm,Player,__proto__",
        "A,60,100,,,,,,Ann,x",
        ",65,,200,10,7,,,=Bo,",
        ",,,300,,,310,-12,,",
      ].join("\n"),
    );
    expect(rows.map(({ kind }) => kind)).toEqual(["shot", "tally", "stop"]);
    expect(Object.entries(rows[0].columns)).toEqual([
      ["Player", "Ann"],
      ["__proto__", "x"],
    ]);
    expect(read(writeSheet(rows)).rows).toEqual(rows);
  });
});
