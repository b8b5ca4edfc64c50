import { existsSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createSandbox } from "../../dev/cli.ts";
import { fixturePath } from "../../dev/known-answers.ts";

const [author, coauthor] = [createSandbox({ inProcess: true }), createSandbox({ inProcess: true })];
afterAll(() => [author, coauthor].forEach((box) => box.remove()));

const DROPS =
  "drop_height_mm,rebound_height_mm,player\n200,30,Ann\n250,35,Ann\n300,45,Bob\n350,49,Bob\n400,59,Ann\n";
let original, text;
beforeAll(async () => {
  await author.run("fit", fixturePath("forces-no-press.csv"), "--write");
  author.write("drops 2026-10-06.csv", DROPS);
  original = await author.json(
    "fit",
    "drops 2026-10-06.csv",
    "--fix",
    "matFriction=0.4",
    "--robust",
    "--bootstrap",
    "20",
    "--workers",
    "1",
    "--seed",
    "7",
    "--save-study",
    "mat.json",
  );
  coauthor.write("mat.json", (text = author.read("mat.json")));
});

test("a saved study gives a co-author the same numbers, with no sheet or profile of theirs", async () => {
  expect(await coauthor.json("fit", "--study", "mat.json", "--bootstrap", "20", "--workers", "1")).toEqual(
    original,
  );
  expect(original.constants.potOffset.provenance).toBe("calibrated");
  expect(JSON.parse(text)).toMatchObject({ seed: 7, sheets: [{ date: "2026-10-06", text: DROPS }] });
});

test("more sheets join a study, flags override it, and a sheet that disagrees is named", async () => {
  coauthor.write("damp.csv", "drop_height_mm,rebound_height_mm\n200,60\n250,76\n300,90\n350,104\n");
  const { warnings, constants } = await coauthor.json(
    "fit",
    "--study",
    "mat.json",
    "damp.csv",
    "--free",
    "matFriction",
  );
  expect(warnings).toContainEqual(
    expect.objectContaining({
      code: "sheets-disagree",
      message: expect.stringMatching(/damp\.csv.*drops 2026-10-06\.csv/),
    }),
  );
  expect(constants.matFriction.status).not.toBe("fixed");
});

test("a report carries its study, which writes that report again", async () => {
  await coauthor.run("report", "--study", "mat.json", "--ruler-error", "1", "--out", "first.html");
  const report = coauthor.read("first.html");
  const [, file, data] = /download="(.*?)" href="data:application\/json;base64,(.*?)"/.exec(report);
  author.write(file, Buffer.from(data, "base64"));
  const [, command] = /npx winkbench (report [^<]*)/.exec(report);
  await author.run(...command.split(" "));
  expect(author.read("report.html") === report).toBe(true);
});

test.each([
  ["damaged", () => coauthor.write("bad.json", text.slice(0, -200))],
  ["newer winkbench", () => coauthor.write("bad.json", text.replace(/"version": \d+/, '"version": 99'))],
  ["too large", () => truncateSync(coauthor.write("bad.json", text), 2 ** 30)],
])("a study is refused as %s, and nothing changes", async (reason, spoil) => {
  spoil();
  const outcome = await coauthor.run("fit", "--study", "bad.json", "--write", "--save-study", "copy.json");
  expect(outcome).toMatchObject({ code: 2, stderr: expect.stringContaining(reason) });
  expect([coauthor.profile, join(coauthor.folder, "copy.json")].filter(existsSync)).toEqual([]);
});

test("a study never replaces a sheet or a profile, nor is its fit written over another mat's unasked", async () => {
  await coauthor.run("fit", fixturePath("typed-clean.csv"), "--write");
  const before = readFileSync(coauthor.profile, "utf8");
  expect(await coauthor.run("fit", "--study", "mat.json", "--save-study", coauthor.profile)).toMatchObject({
    code: 2,
  });
  expect(await coauthor.run("fit", "--study", "mat.json", "--write")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--overwrite"),
  });
  expect(readFileSync(coauthor.profile, "utf8")).toBe(before);
});
