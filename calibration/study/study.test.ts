import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { priorProfile } from "../profile/profile.ts";
import { serialiseProfile } from "../profile/parse.ts";
import { earlierWork } from "./before-studies.ts";
import { fitDays, fitTogether, readStudy } from "./fit-study.ts";
import { dateInName, MOST_STUDY_BYTES, newStudy, parseStudy, serialiseStudy } from "./study.ts";

/** Four drops and four slides. A rebound is e² of its drop. */
function day(id, date, restitution, more = {}) {
  const jitter = id.length / 100;
  const drops = [200, 250, 300, 350].map(
    (height) => `${height + jitter} ± 1,${(height * restitution ** 2).toFixed(2)} ± 1,,Ann`,
  );
  const slips = [20, 21, 22, 23].map((angle) => `,,${angle + jitter} ± 2,Bob`);
  return {
    id,
    file: `${id}.csv`,
    date,
    text: ["drop_height_mm,rebound_height_mm,slip_angle_deg,player", ...drops, ...slips].join("\n"),
    ...more,
  };
}
const studyOf = (sheets, more = {}) => ({ ...newStudy("Club mat", priorProfile()), sheets, ...more });
const fit = (study) => fitTogether(readStudy(study), study);
const disagreements = (study) => fit(study).warnings.filter(({ code }) => code === "sheets-disagree");
const TERM = [day("a", "2026-10-06", 0.4), day("bb", "2026-10-13", 0.4), day("damp", "2026-10-20", 0.3)];

describe("a term's sheets", () => {
  test("are pooled, and the one that disagrees is named once", () => {
    expect(disagreements(studyOf(TERM.slice(0, 2)))).toEqual([]);
    expect(disagreements(studyOf(TERM))).toMatchObject([
      { message: expect.stringMatching(/^damp\.csv disagrees with a\.csv and bb\.csv.*Mat restitution/) },
    ]);
  });

  test("fit without a day, or a kind of row, that is left out", () => {
    const study = studyOf(TERM.with(2, { ...TERM[2], leftOut: true }), { leftOutKinds: { slide: true } });
    const { matRestitution, matFriction } = fit(study).constants;
    expect(matRestitution.value).toBeCloseTo(0.4, 2);
    expect(matFriction.status).toBe("undetermined");
  });

  test("give each day its own value, in order of date", () => {
    const days = fitDays(studyOf([...TERM.toReversed(), day("undated", null, 0.5)]));
    expect(days.map(({ date, constants }) => [date, constants.matRestitution.value])).toEqual(
      [
        ["2026-10-06", 0.4],
        ["2026-10-13", 0.4],
        ["2026-10-20", 0.3],
      ].map(([date, value]) => [date, expect.closeTo(value, 2)]),
    );
  });

  test.each([
    ["club 2026-10-06.csv", "2026-10-06"],
    ["VID_20261006_1930.csv", "2026-10-06"],
    ["06-10-2026.csv", null],
    ["run-20269999.csv", null],
  ])("take from the name %s the date %s", (file, date) => expect(dateInName(file)).toBe(date));
});

describe("the file to hand over", () => {
  const study = studyOf([...TERM, day("gone", null, 0.1, { removed: true })], {
    seed: 7,
    options: { robust: true },
    pages: { cells: [{ id: "mine" }] },
  });
  const text = serialiseStudy(study);
  const open = (source) => parseStudy(new TextEncoder().encode(source), "mat.study.json");

  test("holds every column, option and seed, and nothing that was removed", () => {
    expect(open(text)).toEqual({ ...study, sheets: TERM });
    expect(serialiseStudy(open(`\uFEFF${text.replaceAll("\n", "\r\n")}`))).toBe(text);
  });

  test.each([
    ["cut short", text.slice(0, 900), /damaged/],
    ["empty", "", /damaged/],
    ["a profile", serialiseProfile(priorProfile()), /not a winkbench study/],
    ["newer", text.replace('"version": 2', '"version": 99'), /newer winkbench/],
    ["holding an unknown option", text.replace('"robust"', '"robbust"'), /damaged.*robbust/],
    ["naming a sheet by a path", text.replace('"id": "a"', '"id": "../a"'), /damaged.*sheets\.0\.id/],
    [
      "holding an impossible constant",
      text.replace('"value": 0.45', '"value": 4.5'),
      /profile in mat\.study\.json.*energyReturn/s,
    ],
  ])("is refused when %s", (_, source, reason) => expect(() => open(source)).toThrow(reason));

  test("is refused when oversized", () => {
    expect(() => parseStudy(new Uint8Array(MOST_STUDY_BYTES + 1), "big.json")).toThrow("over 100 MB");
  });
});

describe("what the browser held before there were studies", () => {
  const stored = JSON.parse(
    readFileSync("workbench/dev/fixtures/released/9b17153/local-storage.json", "utf8"),
  );
  const old = (name) => JSON.parse(stored[`winkbench:${name}`]).value;
  const envelope = (value, version = 1) => JSON.stringify({ version, value });

  test("is brought in whole", () => {
    const { study, others, problems } = earlierWork(stored);
    expect(problems).toEqual([]);
    expect(study.sheets).toMatchObject(old("sheets"));
    expect(study.options).toEqual({ robust: true });
    expect(study.pages).toEqual(
      Object.fromEntries(
        ["game", "envelopes", "tracks", "practice", "attitude"].map((name) => [name, old(name)]),
      ),
    );
    expect(others).toMatchObject([
      { name: "Kitchen mat", profile: { constants: old("profiles")[0].constants } },
    ]);
  });

  test("keeps the static build's profile and its undo steps", () => {
    const texts = ["third", "second", "first"].map((name) => serialiseProfile(priorProfile(name)));
    const { study } = earlierWork({ "winkbench:profile": envelope({ revision: "1", texts }) });
    expect(study.profile.name).toBe("third");
    expect(study.history.map(({ changes }) => changes[0].before.name)).toEqual(["first", "second"]);
  });

  test("loses only the value that cannot be read, and names it", () => {
    const { study, problems } = earlierWork({
      ...stored,
      "winkbench:game": envelope("", 99),
      "winkbench:fit-options": "{",
    });
    expect(problems).toEqual([
      expect.stringMatching(/“game”.*newer/),
      expect.stringContaining("“fit-options”"),
    ]);
    expect(study.sheets).toHaveLength(1);
  });
});
