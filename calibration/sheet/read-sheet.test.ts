import { describe, expect, it } from "vitest";
import { fixtureBytes } from "../../workbench/dev/known-answers.ts";
import { makeWorkbook, rowsXml } from "../../workbench/dev/make-workbook.ts";
import { LIMITS } from "../text/limits.ts";
import { distinguishSheets } from "./ids.ts";
import { readSheet, readSheetFile } from "./read-sheet.ts";
import { writeSheet } from "./write-sheet.ts";
import { DEGREE } from "../../engine/units.ts";

const read = (source) => readSheet(source, "mat.csv");
const first = (source) => read(source).rows[0];
const notices = (source) =>
  Object.fromEntries(read(source).notices.map(({ code, message }) => [code, message]));
const near = (value, sd) => ({ value: expect.closeTo(value, 9), sd: expect.closeTo(sd, 9) });

function problemsOf(source) {
  try {
    return read(source) && [];
  } catch (error) {
    return error.problems;
  }
}

it("a sheet of one column is not split at its spaces", () => {
  expect(first("slip_angle_deg\n25 ± 1\n26 ± 1").measured.slipAngle).toEqual(near(25 * DEGREE, DEGREE));
});

describe("a sheet as people save it", () => {
  const plain = "id,wink,Elevation (°),range_mm\n12e1,small,55.5 ± 1.5,102.5 ± 2\n";
  const utf16 = Buffer.from(plain, "utf16le");

  it.each([
    ["UTF-8 with a mark", Buffer.from(`\ufeff${plain}`)],
    ["UTF-16 with a mark", Buffer.from(`\ufeff${plain}`, "utf16le")],
    ["big-endian UTF-16 with no mark", Buffer.from(utf16).swap16()],
    ["windows-1252", Buffer.from(plain, "latin1")],
    ["old Mac line ends", plain.replaceAll("\n", "\r")],
    ["semicolons and decimal commas", plain.replaceAll(",", ";").replaceAll(".", ",")],
    ["tabs", plain.replaceAll(",", "\t")],
    ["a sep= line", `sep=^\n${plain.replaceAll(",", "^")}`],
    ["titles and empty rows", `Club mat, Tuesday\n\n${plain.replace("\n", "\n,,,\n")}\n\n`],
    [
      "a Markdown table",
      "| id | wink | elevation_deg | range_mm |\n|---|---|---|---|\n| 12e1 | small | 55.5±1.5 | 102.5±2 |",
    ],
    [
      "quoted decimal commas after spaces",
      'ID, Wink, ELEVATION_DEG, Range [mm]\n12e1, Small, "+55,5 +/- 1,5", "102,5 +- 2"',
    ],
    ["a row of units", "id,wink,elevation,±,range,range sd\n,,(deg),,(cm),(mm)\n12e1,small,55.5,1.5,10.25,2"],
    ["units in the cells", "id,wink,elevation,range\n12e1,small,(55.5 ± 1.5)°,10.25 cm ± 2 mm"],
    ["a row of averages", `${plain}Mean,,55.5,102.5\n`],
  ])("reads the same in %s", (_, source) => {
    expect(read(source).rows).toMatchObject([
      {
        id: "12e1",
        kind: "shot",
        wink: "small",
        measured: { elevation: near(55.5 * DEGREE, 1.5 * DEGREE), range: near(0.1025, 0.002) },
      },
    ]);
  });

  it("gives the same shots typed by hand as typed cleanly", () => {
    const [typed, clean] = ["typed-by-hand.csv", "typed-clean.csv"].map(
      (name) => read(fixtureBytes(name)).rows,
    );
    expect(typed).toHaveLength(6);
    typed.forEach(({ id, wink, tilt, measured }, at) => {
      expect(clean[at]).toMatchObject({ id, wink, tilt });
      for (const [quantity, { value, sd }] of Object.entries(clean[at].measured)) {
        expect(measured[quantity].value / value).toBeCloseTo(1, 5);
        expect(measured[quantity].sd / sd).toBeCloseTo(1, 4);
      }
    });
  });

  it.each([
    ["Range (in)", "1½", "range", 0.0381],
    ["range_in", "3/8", "range", 0.009525],
    ["speed_m_s", "1.5", "speed", 1.5],
    ["Speed (km/h)", "3.6", "speed", 1],
    ["spin_rpm", "60", "spin", 2 * Math.PI],
    ["Rotation (half turns)", "3", "rotation", 3 * Math.PI],
    ["load_g", "500", "load", 4.903325],
    ["flightTime_ms", "２５０", "flightTime", 0.25],
  ])("converts %s to SI", (header, cell, quantity, value) => {
    expect(first(`id,${header}\na,${cell}`).measured[quantity].value).toBeCloseTo(value, 9);
  });

  it("tells each row's kind from its quantities", () => {
    const text =
      "speed_m_s,slide_distance_mm,depth_mm,drop_height_mm,landing_height_mm\n1,,,,−5\n1,90,,,\n,,0.2,,\n,,,100,";
    expect(read(text).rows.map((row) => row.kind)).toEqual(["shot", "slide", "press", "drop"]);
    expect(first(text).landingHeight).toBe(-0.005);
  });

  it("states every default that it applies, and every line that it leaves out", () => {
    const text = "Wink: small\nid,rnage_mm,apex_mm,Weather\na,100,50,damp\nb,,,\nTotal,100,50,";
    expect(first(text).measured.apex).toEqual({ value: 0.05, sd: 0.003, defaultSd: true });
    expect(notices(text)).toEqual({
      "unknown-column": expect.stringContaining('"rnage_mm" (did you mean range?) and "Weather"'),
      "title-setting": expect.stringContaining("line 1"),
      "default-wink": expect.stringContaining("line 3"),
      "no-measurement": expect.stringContaining("line 4"),
      "summary-row": expect.stringContaining("line 5"),
      "default-sd": expect.stringContaining("apex ± 3 mm"),
    });
  });

  it("prefers a column's own name to another word for it", () => {
    const row = first("Name,id,angle_deg,±,elevation_deg\nAlan,a,30,9,55");
    expect([row.id, row.measured.elevation]).toMatchObject(["a", near(55 * DEGREE, 2 * DEGREE)]);
  });

  it("points out a row that a decimal comma has shifted into blank columns", () => {
    expect(notices("range_mm,apex_mm,note\n100,,\n99,5,,\n101,,")["odd-width"]).toContain("line 3");
  });

  it("takes one ruler error for the whole sheet", () => {
    expect(read("range_mm,ruler_error\n100,0.5\n120,").rulerError).toBe(0.005);
    expect(() => read("range_mm,ruler_error\n100,0.5%\n120,2%")).toThrow(/line 3.*one ruler/);
  });

  it("makes ids unique, within a sheet and across sheets", () => {
    const sheets = [
      readSheet("id,range_mm\na,1\na,2\na (2),3\n,4", "x/one.csv"),
      readSheet("id,range_mm\na,1", "two.csv"),
    ];
    const ids = distinguishSheets(sheets).flatMap(({ rows }) => rows.map((row) => row.id));
    expect(ids).toEqual(["one.csv:a", "a (3)", "a (2)", "line 5", "two.csv:a"]);
  });
});

describe("a number that could be read two ways", () => {
  it("is refused when nothing in the sheet settles it", () => {
    expect(() => read("id;rotation_deg\na;1,234")).toThrow(/Write 1234 or 1,2340/);
    expect(() => read("range_mm;rotation_deg\n10,5;1.234")).toThrow(/thousands mark/);
  });

  it("follows the sheet's other numbers, and says so where that makes it a thousand", () => {
    expect(first("range_mm;speed_m_s\n10,5;1,234").measured.speed.value).toBe(1.234);
    const grouped = 'apex_mm,range_mm\n10.5,"1,234"';
    expect(first(grouped).measured.range.value).toBe(1.234);
    expect(notices(grouped)).toHaveProperty("thousands-mark");
  });
});

describe("a bad sheet", () => {
  it("has all its bad cells named at once, by line and column", () => {
    const text =
      'note,wink,Range (mm),elevation_deg\n"two\nlines",larg,12O,45\n,small,-80,120\n,small,10²,45,7';
    expect(problemsOf(text).map(({ line, column, value }) => [line, column, value])).toEqual([
      [2, 2, "12O"],
      [2, 1, "larg"],
      [4, 2, "-80"],
      [4, 3, "120"],
      [5, 2, "10²"],
      [5, 4, "7"],
    ]);
    expect(() => read(text)).toThrow(
      'mat.csv, line 2, "Range (mm)": "12O" is not a number. Did you mean 120?',
    );
  });

  it.each([
    ["id,range\na,100\nb,120", /^mat.csv, line 1, "range": it has no unit.*range_mm[^\n]*$/],
    ["id,Range (yards)\na,1", /"yards" is no unit of length/],
    ["id,range_mm\na,5 kg", /no unit of length/],
    ["range_mm,range_sd\n100,0", /no usable sd/],
    ["kind,range_mm\ndrop,100", /does not belong in a drop row/],
    ["range_mm,range_in\n100,4", /second range/],
    ['id,range_mm\n"a,100\nb,120', /line 2: a quotation mark is not closed/],
    ["id,range_mm\n", /no measurements/],
    ["", /is empty/],
    ["t,x,y\n0,1,2", /looks like a track/],
    [Uint8Array.from({ length: 400 }, (_, at) => (at * 7) % 256), /not a text table/],
  ])("is refused with its cure: %j", (source, message) => {
    expect(() => read(source)).toThrow(message);
  });

  it("is not blocked by a row that is excluded", () => {
    const { rows } = read("range_mm,apex_mm,exclude\n12O,50,smudged\n100,40,no");
    expect(rows.map((row) => [row.exclude, Object.keys(row.measured)])).toEqual([
      ["smudged", ["apex"]],
      [undefined, ["range", "apex"]],
    ]);
  });

  it("lists only the first of a great many problems", () => {
    expect(() => read(`id,range_mm\n${"a,x\n".repeat(3000)}`)).toThrow(/…and 2,950 more problems\.$/);
  });

  it.each([
    ["lines", () => `id,range_mm\n${"a,1\n".repeat(LIMITS.lines)}`],
    ["columns", () => `id,range_mm${",a".repeat(LIMITS.columns)}\na,1`],
    ["characters", () => `id,range_mm\n${"a".repeat(LIMITS.cellLength + 1)},1`],
    ["MB", () => new Uint8Array(LIMITS.bytes + 1)],
  ])("is refused past the limit on %s", (what, make) => {
    expect(() => read(make())).toThrow(new RegExp(`limit (of|is) [\\d,]+ ${what}`));
  });
});

describe("a written sheet", () => {
  it("reads back as the same rows", () => {
    const { rows } = read(fixtureBytes("club-night.csv"));
    const odd = rows.map((row) => ({ ...row, id: `=${row.id}`, note: '@a, "b"\nc', source: "'+1" }));
    const again = read(writeSheet(odd, 0.01));
    expect(again.rulerError).toBe(0.01);
    expect(again.rows.map((row) => ({ ...row, line: 0 }))).toEqual(odd.map((row) => ({ ...row, line: 0 })));
  });
});

describe("a workbook", () => {
  const open = (tabs) => readSheetFile(makeWorkbook(tabs), "mat.xlsx");

  it("gives the first tab that has a header, and names the others", async () => {
    const percent = { attributes: 's="1"', content: "<v>0.02</v>" };
    const sheet = await open({
      About: rowsXml([["Club night"]]),
      Shots: rowsXml([
        ["id", "range_mm", "range_sd"],
        ["a", 1.234, percent],
      ]),
    });
    expect(sheet.rows[0].measured.range).toEqual(near(0.001234, 0.02 * 0.001234));
    expect(sheet.notices[0].message).toContain('"Shots" is read, and not "About"');
  });

  it("does not take an error, a date or an uncalculated formula for a blank or a number", async () => {
    const cells = [
      { attributes: 't="e"', content: "<f>1/0</f><v>#DIV/0!</v>" },
      { attributes: 's="2"', content: "<v>45000</v>" },
      { attributes: "", content: "<f>A1*2</f><v></v>" },
    ];
    await expect(
      open({ Shots: rowsXml([["id", "range_mm"], ...cells.map((cell) => ["a", cell])]) }),
    ).rejects.toThrow(/line 2.*#DIV\/0!.*\n.*line 3.*2023-03-15.*\n.*line 4.*never calculated/);
  });

  it("is refused when one far cell would make it huge, or when it is cut short", async () => {
    await expect(open({ Far: '<row r="400000"><c r="SF400000"><v>1</v></c></row>' })).rejects.toThrow(
      /limit/,
    );
    const whole = makeWorkbook({
      Shots: rowsXml([
        ["id", "range_mm"],
        ["a", 1],
      ]),
    });
    await expect(readSheetFile(whole.slice(0, 500), "mat.xlsx")).rejects.toThrow(/damaged/);
  });
});

it("a second sd column for one quantity is named as ignored", () => {
  const { rows, notices } = readSheet("range_mm,range_sd,Range sd (cm)\n100,2,9\n", "mat.csv");
  expect(rows[0].measured.range.sd).toBeCloseTo(0.002, 12);
  expect(notices.find(({ code }) => code === "unknown-column").message).toContain("Range sd (cm)");
});

it("a measurement above the header is named as not read", () => {
  const { notices } = readSheet("Club night, 3 May 2024\nS1,296\nid,range_mm\nS2,310\n", "mat.csv");
  expect(notices.find(({ code }) => code === "title-setting").message).toContain("mat.csv, line 2:");
});
