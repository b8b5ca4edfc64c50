import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { serialiseProfile } from "../../calibration/profile/parse.ts";
import { priorProfile } from "../../calibration/profile/profile.ts";
import { createSandbox, TYPESCRIPT_LOADER } from "../dev/cli.ts";
import { PACKAGE_ROOT } from "./locations.ts";
import { currentRevision, readProfile, StaleError, undoProfile, writeProfile } from "./profile-store.ts";

const renames = await vi.hoisted(async () => {
  // The store keeps its own reference to this function, so it is wrapped before the store loads.
  const { default: fs } = await import("node:fs");
  const { renameSync } = fs;
  const state = { toRefuse: 0 };
  fs.renameSync = (from, to) => {
    if (state.toRefuse-- > 0) throw Object.assign(new Error("in use"), { code: "EPERM" });
    renameSync(from, to);
  };
  return state;
});

let box;
beforeEach(() => void (box = createSandbox()));
afterEach(() => {
  vi.restoreAllMocks();
  box.remove();
});

const write = (name, file = box.profile) => writeProfile(file, priorProfile(name), currentRevision(file));
const undo = (file = box.profile) => undoProfile(file, currentRevision(file));
const nameNow = () => readProfile(box.profile).profile.name;

test("a profile that does not exist is the priors, and reading it creates nothing", () => {
  expect(readProfile(box.profile)).toMatchObject({ profile: priorProfile("winkbench"), canUndo: false });
  expect(fs.readdirSync(box.folder)).toEqual([]);
});

describe("undo", () => {
  test("goes back step by step to the very bytes that were there", async () => {
    const original = Buffer.from(`\uFEFF${JSON.stringify(priorProfile("by hand"))}\r\n`, "utf16le");
    box.write("winkbench.json", original);
    for (const name of ["a", "b", "a"]) await write(name);
    for (const name of ["b", "a", "by hand"]) expect((await undo()).profile.name).toBe(name);
    expect(fs.readFileSync(box.profile)).toEqual(original);
    await expect(undo()).rejects.toThrow(/nothing to undo/);
  });

  test("removes a file that the write created", async () => {
    await write("a");
    await undo();
    expect(fs.existsSync(box.profile)).toBe(false);
  });

  test("has no step for a write that changed nothing", async () => {
    for (const name of ["a", "b", "b"]) await write(name);
    expect((await undo()).profile.name).toBe("a");
  });

  test("will not lose an edit made by hand, and names the earlier copy", async () => {
    for (const name of ["a", "b"]) await write(name);
    box.write("winkbench.json", serialiseProfile(priorProfile("by hand")));
    expect(readProfile(box.profile).canUndo).toBe(false);
    const { message } = await undo().catch((error) => error);
    expect(readProfile(/copy (\S+) over it/.exec(message)[1]).profile.name).toBe("a");
    expect(nameNow()).toBe("by hand");
  });

  test.each(["", "{"])("names the saved copy when the profile has become %j", async (damaged) => {
    for (const name of ["a", "b"]) await write(name);
    box.write("winkbench.json", damaged);
    const { code, stderr } = await box.run("undo");
    expect(code).toBe(2);
    expect(JSON.parse(box.read(/copy (\S+) over it/.exec(stderr)[1])).name).toBe("a");
  });

  test("refuses a damaged earlier copy", async () => {
    for (const name of ["a", "b"]) await write(name);
    const step = fs.readdirSync(`${box.profile}.history`).find((name) => name.startsWith("0002"));
    box.write(`winkbench.json.history/${step}`, "{");
    await expect(undo()).rejects.toThrow(/damaged/);
    expect(nameNow()).toBe("b");
  });

  test("keeps its history out of git", async () => {
    await write("a");
    const git = (...args) => spawnSync("git", args, { cwd: box.folder, encoding: "utf8" }).stdout;
    git("init");
    expect(git("status", "--porcelain")).toBe("?? winkbench.json\n");
  });
});

describe("a refused write leaves the file as it was", () => {
  test.each([
    ["corrupt", '{"format": "winkb', /JSON is broken/],
    ["newer", '{"format": "winkbench-profile", "version": 7}', /newer winkbench/],
  ])("when the file is %s", async (_, text, message) => {
    box.write("winkbench.json", text);
    await expect(write("a")).rejects.toThrow(message);
    await expect(undo()).rejects.toThrow(message);
    expect(box.read("winkbench.json")).toBe(text);
    expect(fs.readdirSync(box.folder)).toEqual(["winkbench.json"]);
  });

  test("when the new profile is out of bounds", async () => {
    const { revision } = await write("a");
    const wrong = priorProfile("b");
    wrong.constants.energyReturn.value = 2;
    await expect(writeProfile(box.profile, wrong, revision)).rejects.toThrow(/energyReturn.value is 2/);
    expect(nameNow()).toBe("a");
  });

  test("when it was made from a stale copy", async () => {
    const { revision } = await write("a");
    await write("b");
    await expect(writeProfile(box.profile, priorProfile("c"), revision)).rejects.toThrow(StaleError);
    await expect(undoProfile(box.profile, revision)).rejects.toThrow(StaleError);
    expect(nameNow()).toBe("b");
  });

  test("when the file is read-only", async () => {
    await write("a");
    fs.chmodSync(box.profile, 0o444);
    await expect(write("b")).rejects.toThrow(/read-only/);
    expect(readProfile(box.profile)).toMatchObject({ profile: { name: "a" }, canUndo: true });
  });

  test.skipIf(process.platform === "win32")("when the folder is read-only", async () => {
    box.write("winkbench.json", serialiseProfile(priorProfile("a")));
    fs.chmodSync(box.folder, 0o555);
    // Root may write anywhere, so it stands down for this one call.
    const isRoot = process.geteuid() === 0;
    if (isRoot) process.seteuid(65534);
    try {
      await expect(write("b")).rejects.toThrow(/Cannot write .*permission is denied.*Nothing was changed/);
    } finally {
      if (isRoot) process.seteuid(0);
      fs.chmodSync(box.folder, 0o755);
    }
    expect(nameNow()).toBe("a");
  });

  test.skipIf(process.platform === "win32")("when the disk fills part-way through", async () => {
    box.write("winkbench.json", serialiseProfile(priorProfile("0")));
    const script = `import { writeAtomically } from "${join(PACKAGE_ROOT, "workbench/store/files.ts")}";
      writeAtomically("winkbench.json", "x".repeat(1e7));`;
    const node = [process.execPath, ...TYPESCRIPT_LOADER, box.write("fill.mjs", script)];
    const { stderr } = spawnSync("sh", ["-c", 'ulimit -f 4000; exec "$@"', "sh", ...node], {
      cwd: box.folder,
    });
    expect(String(stderr)).toMatch(/EFBIG/);
    expect(nameNow()).toBe("0");
  });

  test("when the disk is full", async () => {
    await write("a");
    vi.spyOn(fs, "fsyncSync").mockImplementation(() => {
      throw Object.assign(new Error("full"), { code: "ENOSPC" });
    });
    await expect(write("b")).rejects.toThrow(/the disk is full/);
    expect(nameNow()).toBe("a");
  });
});

test("a write goes through a symbolic link, even a dangling one, and keeps the file's permissions", async () => {
  const link = join(box.folder, "link.json");
  fs.symlinkSync("winkbench.json", link);
  await write("a", link);
  fs.chmodSync(box.profile, 0o600);
  await write("b", link);
  expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
  expect(fs.statSync(box.profile).mode & 0o777).toBe(0o600);
  expect((await undo()).profile.name).toBe("a");
});

test("a rename that is refused for a moment, as on Windows, is tried again", async () => {
  renames.toRefuse = 3;
  await write("a");
  expect(renames.toRefuse).toBeLessThan(0);
  expect(nameNow()).toBe("a");
});

test("a wait on a lock says who holds it, once, and the write follows its release", async () => {
  await write("a");
  const claim = box.write(`winkbench.json.history/${process.pid}-0.lock`, "");
  const said = vi.spyOn(process.stderr, "write").mockImplementation(() => fs.rmSync(claim));
  await write("b");
  expect(said.mock.calls).toEqual([[expect.stringContaining(`Waiting for process ${process.pid}`)]]);
  expect(nameNow()).toBe("b");
});
