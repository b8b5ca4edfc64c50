import fs from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { priorProfile } from "../../calibration/profile/profile.ts";
import { newStudy } from "../../calibration/study/study.ts";
import { createSandbox } from "../dev/cli.ts";
import { readProfile, writeProfile } from "./profile-store.ts";
import { studyFiles } from "./study-files.ts";

const RELEASED = "workbench/dev/fixtures/released/9b17153";
const SHEET = { id: "mat", file: "mat.csv", date: null, text: "id,range_mm\na,100\n", sha256: "uploaded" };

let box, store, count;
beforeEach(() => {
  [box, count] = [createSandbox(), 0];
  store = studyFiles(box.profile);
});
afterEach(() => box.remove());

const edit = (action, id = "default") => store.edit(id, { id: `e${++count}`, at: "", by: "A", ...action });
const addSheet = (id?) => edit({ type: "add-sheets", sheets: [SHEET], undoable: true }, id);
const load = async (id = "default") => (await store.load(id)).study;
const write = async (name, id?) =>
  edit({ type: "write", says: "", before: (await load(id)).profile, after: priorProfile(name) }, id);

test("reading creates nothing, and a study is then plain files that git ignores", async () => {
  await Promise.all([store.list(), load()]);
  expect(fs.readdirSync(box.folder)).toEqual([]);
  await addSheet();
  expect(box.read("winkbench.json.studies/default/sheets/mat.csv")).toBe(SHEET.text);
  expect(box.read("winkbench.json.studies/.gitignore")).toBe("*\n");
});

test("only the default study writes to the engine's profile", async () => {
  await store.create("club", newStudy("Club", priorProfile()));
  await write("Club's", "club");
  expect(fs.existsSync(box.profile)).toBe(false);
  expect(readProfile(join(box.folder, "winkbench.json.studies/club/profile.json")).profile.name).toBe(
    "Club's",
  );
  await write("Home's");
  expect(readProfile(box.profile).profile.name).toBe("Home's");
});

test("a command's write shows in the history, and undoing it keeps the undo command in step", async () => {
  await write("page");
  await writeProfile(box.profile, priorProfile("command"), readProfile(box.profile).revision);
  const [own, outside] = (await load()).history;
  await expect(edit({ type: "undo", step: own.id })).rejects.toThrow("would lose");
  await edit({ type: "undo", step: outside.id });
  await edit({ type: "undo", step: own.id });
  expect(readProfile(box.profile)).toMatchObject({ revision: "none", canUndo: false });
});

test("a released profile comes with its history, and undoes to the same bytes", async () => {
  fs.cpSync(RELEASED, box.folder, { recursive: true });
  store = studyFiles(join(box.folder, "club.json"));
  const { history } = await load();
  expect(history).toHaveLength(2);
  await edit({ type: "undo", step: history[1].id });
  expect(box.read("club.json")).toBe(
    fs.readFileSync(`${RELEASED}/club.json.history/0002-b0eee32e980a4d30-34191174feb334d8.json`, "utf8"),
  );
});

test("a sheet that is edited by hand is taken as it stands, without the upload's hash", async () => {
  const { after } = await addSheet();
  expect((await load()).sheets).toMatchObject([SHEET]);
  box.write("winkbench.json.studies/default/sheets/mat.csv", "id,range_mm\na,1000\n");
  expect(store.revision("default")).not.toBe(after);
  expect((await load()).sheets).toEqual([{ ...SHEET, text: "id,range_mm\na,1000\n", sha256: undefined }]);
});

test.each([
  ["damaged", "{", /damaged/],
  ["newer", '{"format": "winkbench-study", "version": 99}', /newer winkbench/],
])("a %s study is listed, refused and left alone", async (_, text, reason) => {
  await addSheet();
  const index = "winkbench.json.studies/default/study.json";
  box.write(index, text);
  expect((await store.list()).studies).toMatchObject([{ id: "default", profile: null }]);
  await expect(addSheet()).rejects.toThrow(reason);
  expect(box.read(index)).toBe(text);
});

test("a damaged profile refuses a write, but not work on the sheets", async () => {
  box.write("winkbench.json", "{oops");
  await addSheet();
  await expect(write("new")).rejects.toThrow("not a valid profile");
  expect(box.read("winkbench.json")).toBe("{oops");
});
