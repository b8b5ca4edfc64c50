import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { priorProfile } from "../../../calibration/profile/profile.ts";
import { aimedAtItsDay, rowName } from "../../../calibration/study/edits.ts";
import { changesBetween, Conflict, sheetPath } from "../../../calibration/study/history.ts";
import { openSheet } from "../../../calibration/study/sheet-text.ts";
import { newStudy } from "../../../calibration/study/study.ts";
import { createSandbox } from "../../dev/cli.ts";
import { studyFiles } from "../../store/study-files.ts";
import { studiesInBrowser } from "./in-browser.ts";
import { openSession } from "./session.ts";

const box = createSandbox();
afterAll(() => box.remove());

let folders = 0;
const STORES = [
  [
    "IndexedDB",
    40,
    () => ((globalThis.indexedDB = new IDBFactory()), studiesInBrowser(priorProfile(), () => {})),
  ],
  ["plain files", 15, () => studyFiles(`${box.folder}/${++folders}.json`)],
];
const IDS = ["default", "second"];
const HEADERS = ["id", "range_mm", "note"];

/**
 * Two tabs on a line that can go down. Whatever a tab enters is a token that is used once, so the test needs no
 * model of a study: it only looks for each token afterwards.
 */
async function twoTabs(store) {
  await store.create("second", newStudy("Second", priorProfile()));
  const entered = [];
  let count = 0;
  async function open(tab, id) {
    const line = Object.fromEntries(
      ["load", "edit"].map((name) => [
        name,
        async (...given) => {
          if (tab.state === "down") throw new Error("The line is down.");
          const answer = await store[name](...given);
          if (tab.state === "deaf") throw new Error("The answer was lost.");
          return answer;
        },
      ]),
    );
    tab.id = id;
    tab.session = openSession(line, id, await store.load(id), (conflict) => {
      throw conflict;
    });
    return tab;
  }
  const stamp = (tab, action) => ({ id: `e${++count}`, at: "", by: tab.name, ...action });
  function token(tab, kind) {
    entered.push({ text: `t${++count}x`, kind, study: tab.id });
    return entered.at(-1).text;
  }
  const seen = (tab) => tab.session.study.value;
  const pick = (list, number) => list[number % list.length];
  const edit = (tab, action) => tab.session.edit(stamp(tab, action));
  const newSheet = (tab, file, kind = "row") => ({
    id: `s${++count}`,
    file,
    date: null,
    text: `${HEADERS.join()}\n${token(tab, kind)},1,\n`,
  });
  async function settle(tab) {
    tab.state = "up";
    await tab.session.sync();
    expect(tab.session.fault.value).toBeNull();
  }
  /** Sends the tab's own edits, but leaves it as stale as it can be. True if the store took it. */
  async function commit(tab, action) {
    tab.state = "up";
    return tab.session.commit(stamp(tab, action)).then(
      () => true,
      (error) => {
        if (error instanceof Conflict) return false;
        throw error;
      },
    );
  }
  const present = (tab) => seen(tab).sheets.filter(({ removed }) => !removed);

  const moves = {
    addSheet: (tab, number) =>
      edit(tab, {
        type: "add-sheets",
        undoable: true,
        sheets: [
          {
            ...newSheet(tab, "pasted.csv"),
            replaces: number % 3 === 0 ? pick(present(tab), number)?.id : undefined,
          },
        ],
      }),
    addRows: (tab) =>
      edit(tab, {
        type: "add-rows",
        sheet: aimedAtItsDay(seen(tab), newSheet(tab, "tracks.csv")),
        replace: false,
        withdraw: [],
      }),
    type(tab, number) {
      const sheet = pick(present(tab), number);
      if (sheet === undefined) return;
      const isNew = number % 4 === 0;
      const { rows } = openSheet(sheet.text, sheet.file);
      const index = 1 + (number % (rows.length - 1));
      const row = isNew ? null : rowName(seen(tab), sheet.id, index);
      const column = isNew ? 0 : 1 + (number % 2);
      edit(tab, {
        type: "set-cell",
        sheet: sheet.id,
        row,
        column,
        header: HEADERS[column],
        value: token(tab, isNew ? "row" : "cell"),
      });
      if (!isNew) entered.at(-1).besides = rows[index].split(",")[0];
    },
    removeOrBringBack(tab, number) {
      const sheet = pick(seen(tab).sheets, number);
      if (sheet)
        edit(tab, {
          type: "set",
          says: "",
          undoable: true,
          changes: [
            {
              path: sheetPath(sheet.id, "removed"),
              before: sheet.removed,
              after: !sheet.removed || undefined,
            },
          ],
        });
    },
    addTrack(tab) {
      const { tracks } = seen(tab).pages;
      edit(tab, {
        type: "set",
        says: "",
        undoable: false,
        changes: changesBetween(["pages", "tracks"], tracks, [
          ...(tracks ?? []),
          { file: token(tab, "row") },
        ]),
      });
    },
    async write(tab) {
      const action = {
        type: "write",
        says: "",
        before: seen(tab).profile,
        after: priorProfile(token(tab, "write")),
      };
      if (!(await commit(tab, action))) entered.pop();
    },
    async undoOrRedo(tab, number) {
      const step = pick(seen(tab).history, number);
      if (step === undefined) return;
      await settle(tab);
      const before = tokensInUse(seen(tab));
      if (!(await commit(tab, { type: step.undone ? "redo" : "undo", step: step.id }))) return;
      const after = tokensInUse((await store.load(tab.id)).study);
      // Touches only that: what comes and goes is what the step names.
      const stored = JSON.stringify(seen(tab).history.find(({ id }) => id === step.id));
      for (const text of before.filter((each) => !after.includes(each))) expect(stored).toContain(text);
    },
    async switchStudy(tab) {
      await settle(tab);
      await open(
        tab,
        IDS.find((id) => id !== tab.id),
      );
    },
    goDown: (tab) => void (tab.state = "down"),
    goDeaf: (tab) => void (tab.state = "deaf"),
    catchUp: settle,
  };
  const tabs = await Promise.all(["A", "B"].map((name) => open({ name, state: "up" }, "default")));
  return { tabs, moves, entered, settle };
}

function tokensInUse({ sheets, profile, pages }) {
  return JSON.stringify([sheets, profile.name, pages]).match(/t\d+x/g) ?? [];
}

const MOVES = [
  "addSheet",
  "addRows",
  "type",
  "type",
  "type",
  "removeOrBringBack",
  "addTrack",
  "write",
  "undoOrRedo",
  "undoOrRedo",
  "switchStudy",
  "goDown",
  "goDeaf",
  "catchUp",
];

test.each(STORES)(
  "random edits, writes, undos and switches from two tabs lose nothing in %s",
  async (_, numRuns, newStore) => {
    const script = fc.array(fc.tuple(fc.nat(1), fc.constantFrom(...MOVES), fc.nat(1000)), {
      minLength: 25,
      maxLength: 40,
    });
    const property = fc.asyncProperty(script, async (steps) => {
      const store = newStore();
      const { tabs, moves, entered, settle } = await twoTabs(store);
      for (const [tab, move, number] of steps) await moves[move](tabs[tab], number);
      for (const tab of [...tabs, ...tabs]) await settle(tab);

      for (const id of IDS) {
        const { study } = await store.load(id);
        for (const tab of tabs.filter((each) => each.id === id))
          expect(tab.session.study.value).toEqual(study);
        const inUse = tokensInUse(study);
        const steps = (undone) =>
          JSON.stringify(
            study.history.filter((step) => step.undone === undone).map(({ changes }) => changes),
          );
        expect(new Set(inUse).size).toBe(inUse.length);
        for (const { text, kind, besides, study: home } of entered) {
          const line = study.sheets
            .flatMap((sheet) => sheet.text.split("\n"))
            .find((each) => each.includes(text));
          if (line && besides && inUse.includes(besides)) expect(line).toContain(besides);
          if (home !== id) expect(JSON.stringify(study)).not.toContain(text);
          else if (!inUse.includes(text) && !steps(true).includes(text)) {
            // Only a cell or a profile can be overwritten, and then one step put it there and another can put it back.
            expect(kind).not.toBe("row");
            expect(steps(false).split(text).length - 1).toBe(2);
          }
        }
      }
    });
    await fc.assert(property, { seed: 16, numRuns, endOnFailure: true });
  },
);
