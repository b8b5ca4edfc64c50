import { spawn } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test, vi } from "vitest";
import { createSandbox, outcomeOf, TYPESCRIPT_LOADER } from "../dev/cli.ts";
import { fixturePath } from "../dev/known-answers.ts";
import { PACKAGE_ROOT } from "../store/locations.ts";
import { formatTable, printJson } from "./output.ts";

const box = createSandbox({ inProcess: true });
afterAll(() => box.remove());

test.each([
  [["fti"], /Did you mean fit/],
  [["fit", "--wirte"], /Did you mean --write/],
  [["fit", "missing.csv", box.folder], /missing.csv: there is no such file[^]*it is a folder/],
  [["fit", "--fix", "potOffset", "--free", "potOffset"], /both fixed and freed/],
  [["fit", "--compare", "one.csv"], /two sheets/],
  [["fit", "--profile", ""], /Give a file name/],
  [["shot", "--angle", "45"], /--force/],
  [["shot", "--angle", "91", "--force", "5"], /at most 90/],
  [["shot", "--angle", "45", "--force", "5", "--tilt", "2"], /squop, pot, or a number/],
  [["shot", "--angle", "45", "--force", "1e6"], /m\/s/],
  [["shot", "--angle", "45", "--force", "5", "--profile", box.write("bad.json", "{")], /JSON is broken/],
  [["synth", "--out", `${box.folder}/bad.json/s.csv`], /Cannot write/],
  [["synth", "--out", box.write("mine.csv", "slip_angle_deg\n22\n")], /other than synthetic rows/],
  [["fit", "none-*.csv"], /none-\*.csv: there is no such file/],
  [["undo"], /nothing to undo/],
])("%j exits with 2 and a message, and no stack trace", async (args, message) => {
  const { code, stdout, stderr } = await box.run(...args);
  expect({ code, stdout }, stderr).toEqual({ code: 2, stdout: "" });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("help succeeds, and names every command", async () => {
  const { code, stdout } = await box.run("--help");
  expect(code).toBe(0);
  for (const name of ["fit", "shot", "serve", "undo", "synth"]) expect(stdout).toContain(`\n  ${name} `);
});

test("a user's control characters never reach the terminal, and survive in JSON", () => {
  const hostile = "a\u001b[2J\u009b\u202e\r\nb";
  expect(formatTable([], [[hostile]])).toBe(String.raw`a\u001b[2J\u009b\u202e\u000d b`);
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  printJson(hostile);
  const [[printed]] = write.mock.calls;
  write.mockRestore();
  expect(printed).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(printed)).toBe(hostile);
});

test("a reader that leaves early is no error", async () => {
  const { child, outcome } = box.start("synth", "--shots", "2000");
  child.stdout.destroy();
  expect(await outcome).toMatchObject({ code: 0, stderr: expect.not.stringContaining("EPIPE") });
});

test("a pattern stands for its files, in the order of their numbers, whatever the folder is called", async () => {
  mkdirSync(join(box.folder, "clips (1) [a]"));
  const files = ["t2.csv", "t10.csv"].map((name) => `clips (1) [a]/${name}`);
  for (const file of files) box.write(file, readFileSync(fixturePath("rim-track-240fps.csv")));
  const { tracks } = await box.json("track", "clips (1) [a]/t*.csv", "--rim");
  expect(tracks.map(({ file }) => file)).toEqual(files);
});

describe.skipIf(process.platform !== "linux")("in a shell", () => {
  const winkbench = [process.execPath, ...TYPESCRIPT_LOADER, join(PACKAGE_ROOT, "workbench/cli/bin.ts")];
  const shell = (script) =>
    outcomeOf(spawn("sh", ["-c", script, "sh", ...winkbench, "--profile", box.profile], { cwd: box.folder }));

  test.each([
    ["at once", '"$@" --version > /dev/full'],
    // The file is one block short of the limit, so only a part of the one write fits.
    ["part-way", 'truncate -s 9999872 s.csv; ulimit -f 19532; "$@" synth >> s.csv'],
  ])("output that meets a full disk %s exits with 2, and says so", async (_, script) => {
    const { code, stderr } = await shell(script);
    expect(stderr).toMatch(/The output was cut short: /);
    expect(code).toBe(2);
  });

  test("standard input may be a non-blocking pipe with a slow writer", async () => {
    // Opening process.stdin is what leaves a pipe non-blocking.
    const preload = box.write("preload.cjs", "process.stdin;");
    const child = spawn(winkbench[0], [
      "-r",
      preload,
      ...winkbench.slice(1),
      "fit",
      "-",
      "--json",
      "--profile",
      box.profile,
    ]);
    const outcome = outcomeOf(child);
    const sheet = readFileSync(fixturePath("exact.csv"), "utf8");
    // More than a pipe holds, so this is done only when the command has begun to read.
    await new Promise((done) => child.stdin.write(sheet + `${" ".repeat(500)}\n`.repeat(2000), done));
    setTimeout(() => child.stdin.end(), 300);
    const { code, stdout, stderr } = await outcome;
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout).constants.potOffset.status).toBe("determined");
  });
});

test("the manual has every command and every option", async () => {
  const manual = readFileSync(new URL("../../docs/commands.md", import.meta.url), "utf8");
  const commands = (await box.run("--help")).stdout.split("Commands:")[1].match(/^ {2}(?!help)[a-z]+/gm);
  expect(commands.length).toBeGreaterThan(5);
  for (const command of commands.map((name) => name.trim())) {
    expect(manual).toContain(`\n## ${command}\n`);
    const options = (await box.run(command, "--help")).stdout.match(/--[a-z-]+/g);
    expect(
      options.filter((option) => !manual.includes(option)),
      command,
    ).toEqual([]);
  }
});
