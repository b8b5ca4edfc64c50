import { describe, expect, test } from "vitest";
import { priorProfile } from "../profile/profile.ts";
import { readSheet } from "../sheet/read-sheet.ts";
import { readTable } from "../sheet/table.ts";
import { aimedAtItsDay, applyChecked, rowName } from "./edits.ts";
import { changesBetween } from "./history.ts";
import { newStudy, pooledSheets } from "./study.ts";

let count = 0;
const apply = (study, ...actions) =>
  actions.reduce(
    (now, action) => applyChecked(now, { id: `e${++count}`, at: "", by: "A", ...action }),
    study,
  );
const sheet = (id, text, more = {}) => ({ id, file: `${id}.csv`, date: "2026-10-06", text, ...more });
const add = (...sheets) => ({ type: "add-sheets", sheets, undoable: true });
const cell = (row, column, header, value, more = {}) => ({
  type: "set-cell",
  sheet: "mat",
  row,
  column,
  header,
  value,
  ...more,
});
const [undo, redo] = ["undo", "redo"].map((type) => (step) => ({ type, step }));
const textOf = (study, id = "mat") => study.sheets.find((each) => each.id === id).text;
const names = (study) => pooledSheets(study).map(({ file }) => file);

const EMPTY = newStudy("Club mat", priorProfile());
const DROPS = "id,drop_height_mm,rebound_height_mm\nD1,200,50\nD2,300,75\n";
const MAT = apply(EMPTY, { ...add(sheet("mat", DROPS)), id: "added" });

describe("a cell", () => {
  test.each([
    [
      "Windows line ends and padding",
      "id, range_mm\r\na,  1\r\nb, 2\r\n",
      2,
      "id, range_mm\r\na,  1\r\nb,9\r\n",
    ],
    [
      "a title and semicolons",
      "Tuesday\n\nid;range_mm\na;1,5\nb;2,5",
      4,
      "Tuesday\n\nid;range_mm\na;1,5\nb;9\n",
    ],
    [
      "a note of two lines",
      'id,range_mm,note\na,1,"up,\ndown"\nb,2,x\n',
      2,
      'id,range_mm,note\na,1,"up,\ndown"\nb,9,x\n',
    ],
    ["an inch mark", 'id,range_mm,note\na,1,6" rule\nb,2,x\n', 2, 'id,range_mm,note\na,1,6" rule\nb,9,x\n'],
    ["spaces between columns", "id range_mm\na  1\nb  2\n", 2, "id\trange_mm\na\t1\nb\t9\n"],
  ])("is changed, and no other, in a sheet with %s", (_, text, row, expected) => {
    expect(textOf(apply(EMPTY, add(sheet("mat", text)), cell(row, 1, "range_mm", "9")))).toBe(expected);
  });

  test("leaves ditto marks meaning what they did", () => {
    const text = 'id,wink,tilt,range_mm\na,small,pot,1\nb,",",2\n';
    const edited = textOf(apply(EMPTY, add(sheet("mat", text)), cell(2, 3, "range_mm", "9")));
    const cellsIn = (source) => readTable(source, "mat.csv").grid.rows[2].cells;
    expect(cellsIn(edited)).toEqual(cellsIn(text).with(3, "9"));
  });

  test("in a new row follows that row when another tab's row gets there first", () => {
    const ours = cell(null, 0, "id", "ours", { id: "our-row" });
    const next = cell(rowName(apply(MAT, ours), "mat", 3), 1, "drop_height_mm", "111");
    expect(textOf(apply(MAT, cell(null, 0, "id", "theirs"), ours, next))).toBe(`${DROPS}theirs\nours,111\n`);
  });

  test("in a new column follows that column when another tab's column gets there first", () => {
    const column = (header) => ({ type: "add-column", sheet: "mat", header });
    const study = apply(MAT, column("player"), column("note"), cell(1, 3, "note", "rim"));
    expect(textOf(study).split("\n").slice(0, 2)).toEqual([
      "id,drop_height_mm,rebound_height_mm,player,note",
      "D1,200,50,,rim",
    ]);
  });

  test("is changed once by an edit that is sent twice", () => {
    const again = cell(null, 0, "id", "D3", { id: "twice" });
    expect(textOf(apply(MAT, again, again))).toBe(`${DROPS}D3\n`);
  });
});

describe("undo", () => {
  const first = cell(1, 2, "rebound_height_mm", "51", { id: "first" });

  test("says what it undoes, touches only that, and can be redone", () => {
    const study = apply(
      MAT,
      first,
      cell(1, 1, "drop_height_mm", "201"),
      add(sheet("other", DROPS)),
      undo("first"),
    );
    expect(study.history.at(-1).says).toBe(
      'changing rebound_height_mm from "50" to "51" on line 2 of mat.csv',
    );
    expect(textOf(study)).toContain("D1,201,50");
    expect(names(study)).toEqual(["mat.csv", "other.csv"]);
    expect(textOf(apply(study, redo("first")))).toContain("D1,201,51");
  });

  test("goes back and forth through two edits of one cell", () => {
    const second = cell(1, 2, "rebound_height_mm", "52", { id: "second" });
    const back = apply(MAT, first, second, undo("second"), undo("first"), undo("first"));
    expect(textOf(back)).toBe(DROPS);
    expect(textOf(apply(back, redo("first"), redo("second")))).toContain("D1,200,52");
  });

  test("is refused where it would lose later work", () => {
    expect(() => apply(MAT, first, cell(1, 2, "rebound_height_mm", "52"), undo("first"))).toThrow(
      /would lose .*"52"/,
    );
    expect(() => apply(MAT, first, undo("added"))).toThrow("would lose");
  });

  test("of a write is refused after another write, and a stale write is refused", () => {
    const write = (id, from, to) => ({
      type: "write",
      id,
      says: id,
      before: priorProfile(from),
      after: priorProfile(to),
    });
    const study = apply(EMPTY, write("a", "Priors", "A"), write("b", "A", "B"));
    expect(() => apply(study, undo("a"))).toThrow("would lose");
    expect(() => apply(study, write("c", "A", "C"))).toThrow("Nothing was written");
    expect(apply(study, undo("b"), undo("b")).profile.name).toBe("A");
  });
});

describe("a new sheet", () => {
  test("never takes another's name, even a removed one's", () => {
    const study = apply(MAT, undo("added"), add(sheet("second", DROPS, { file: "mat.csv" })), redo("added"));
    expect(names(study)).toEqual(["mat.csv", "mat-2.csv"]);
  });

  test("that replaces one takes its name and keeps its text", () => {
    const study = apply(MAT, {
      ...add(sheet("new", "id,range_mm\n", { file: "mat.csv", replaces: "mat" })),
      id: "swap",
    });
    expect(pooledSheets(study)).toMatchObject([{ id: "new", file: "mat.csv" }]);
    expect(pooledSheets(apply(study, undo("swap")))).toMatchObject([{ file: "mat.csv", text: DROPS }]);
  });

  test("of the user's own sets the example aside, and frees what was fixed for it", () => {
    const trial = {
      ...apply(EMPTY, add(sheet("example", DROPS, { example: true }))),
      options: { fix: { energyReturn: 0.3 }, robust: true },
    };
    const study = apply(trial, add(sheet("mat", DROPS)));
    expect(names(study)).toEqual(["mat.csv"]);
    expect(study.options).toEqual({ robust: true });
  });
});

describe("rows from tracks", () => {
  const rows = (text, more = {}) => ({
    type: "add-rows",
    sheet: sheet("tracks", text),
    replace: false,
    withdraw: [],
    ...more,
  });
  const HEADER = "elevation_deg,range_mm,source\n";
  const started = apply(EMPTY, rows(`${HEADER}60,100,one\n`));
  const [{ id }] = started.sheets;
  const typed = apply(started, cell(1, null, "force_N", "7.5", { sheet: id }));
  const shots = (study) =>
    readSheet(textOf(study, id), "tracks.csv").rows.map(({ measured, exclude }) => [
      measured.range.value,
      measured.force?.value,
      exclude,
    ]);

  test("are appended by their headers, and leave a typed force alone", () => {
    const study = apply(typed, rows("source,range_mm,apex_mm\none,999,\ntwo,200,40\n"));
    expect(textOf(study, id)).toBe(
      "elevation_deg,range_mm,source,force_N,apex_mm\n60,100,one,7.5\n,200,two,,40\n",
    );
  });

  test("keep the force when they are measured again, withdrawn and put back", () => {
    const withdrawn = apply(typed, rows(HEADER, { replace: true, withdraw: ["one"] }));
    expect(shots(withdrawn)).toEqual([[0.1, 7.5, expect.stringContaining("measured again")]]);
    expect(shots(apply(withdrawn, rows(`${HEADER}60,125,one\n`, { replace: true })))).toEqual([
      [0.125, 7.5, undefined],
    ]);
  });

  test("go to their own day's sheet", () => {
    const aim = (date) => aimedAtItsDay(typed, sheet("new", "", { file: "tracks.csv", date })).id;
    expect(["2026-10-06", "2026-10-13"].map(aim)).toEqual([id, "new"]);
  });
});

describe("what pages keep", () => {
  const keep = (before, after) => ({
    type: "set",
    says: "a change",
    undoable: false,
    changes: changesBetween(["pages", "tracks"], before, after),
  });

  test("is merged item by item when two tabs each add a track", () => {
    const study = apply(EMPTY, keep(undefined, [{ file: "a" }]), keep(undefined, [{ file: "b" }]));
    expect(study.pages.tracks).toEqual([{ file: "a" }, { file: "b" }]);
    expect(study.history).toEqual([]);
  });

  test("can be had back when a tab overwrites what it had not seen", () => {
    const study = apply(EMPTY, keep(undefined, "first game"), {
      ...keep(undefined, "second game"),
      id: "clash",
    });
    expect(apply(study, undo("clash")).pages.tracks).toBe("first game");
  });
});
