import { spawn } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { priorProfile } from "../../calibration/profile/profile.ts";
import { createSandbox, outcomeOf, TYPESCRIPT_LOADER } from "../dev/cli.ts";
import { PACKAGE_ROOT } from "./locations.ts";
import { currentRevision, readProfile, undoProfile, writeProfile } from "./profile-store.ts";

let box;
beforeEach(() => void (box = createSandbox()));
afterEach(() => box.remove());

const write = (name) => writeProfile(box.profile, priorProfile(name), currentRevision(box.profile));
const undo = () => undoProfile(box.profile, currentRevision(box.profile));
const nameNow = () => readProfile(box.profile).profile.name;

describe("other processes", () => {
  const script = join(PACKAGE_ROOT, "workbench", "dev", "profile-writer.ts");
  const writer = (...args) =>
    outcomeOf(spawn(process.execPath, [...TYPESCRIPT_LOADER, script, box.profile, ...args]));

  test("writers at once lose no write, and leave a history without gaps", async () => {
    await write("0");
    const outcomes = await Promise.all([1, 2, 3].map(() => writer("count", "25")));
    expect(outcomes.map(({ code }) => code)).toEqual([0, 0, 0]);
    for (let count = 75; count > 0; count--) {
      expect(nameNow()).toBe(String(count));
      await undo();
    }
  });

  test.each([
    ["write", "2"],
    ["undo", "0"],
  ])(
    "a kill at any point of one %s leaves the old profile or the new, and all still works",
    async (mode, done) => {
      await write("0");
      const seen = new Set();
      for (let nth = 1; ; nth++) {
        await write("1");
        const { code } = await writer(mode, String(nth));
        if (code === 0) break;
        expect(code).toBe(null);
        seen.add(nameNow());
        for (let name = Number(nameNow()); name > 0; name--)
          expect((await undo()).profile.name).toBe(String(name - 1));
      }
      expect(seen).toEqual(new Set(["1", done]));
      expect(fs.readdirSync(box.folder).sort()).toEqual(["winkbench.json", "winkbench.json.history"]);
      expect(fs.readdirSync(`${box.profile}.history`).filter((name) => /lock|tmp/.test(name))).toEqual([]);
    },
  );
});
