// Installs the package as a stranger would, from a tarball and from a git URL, and uses it.
// Run it with `npm run check:install [tarball|git]`. The git URL names the last commit, not the working tree.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PACKAGE_ROOT } from "../../store/locations.ts";
import { hasChromium, launchBrowser, openPage } from "../browser.ts";
import { createSandbox, outcomeOf, untilPrinted, type Sandbox } from "../cli.ts";
import { fixturePath, TRUTHS } from "../known-answers.ts";
import { buttonNamed, writeFit } from "../notebook-driver.ts";
import { hasFfmpeg } from "../programs.ts";

function run(folder: string, command: string, ...args: string[]): string {
  return execFileSync(command, args, { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
}

const SOURCES: Readonly<Record<string, (box: Sandbox) => string>> = {
  tarball({ folder }) {
    return `./${run(PACKAGE_ROOT, "npm", "pack", "--silent", "--pack-destination", folder)}`;
  },
  git: () => `git+${pathToFileURL(PACKAGE_ROOT).href}#${run(PACKAGE_ROOT, "git", "rev-parse", "HEAD")}`,
};

/** Every file and folder, with when it last changed. */
function snapshot(folder: string): string[] {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  return ["", ...names].map((name) => `${name} ${fs.lstatSync(join(folder, name)).mtimeMs}`);
}

function checkContents({ folder }: Sandbox): void {
  const shipped = fs.readdirSync(join(folder, "node_modules", "winkbench"), {
    recursive: true,
    encoding: "utf8",
  });
  assert.deepEqual(
    shipped.filter((name) => /workbench.dev\b|\.test\./.test(name)),
    [],
  );
}

function commandIn({ folder }: Sandbox): (...args: string[]) => string {
  return (...args) => run(folder, "npx", "--no", "--", "winkbench", ...args);
}

/** The sample clip was drawn with these offsets, and each shot strays from them by up to 12%. */
const SAMPLE_TRUTHS = { potOffset: 2e-3, squopOffset: 0.4e-3 };

function checkSampleClip(box: Sandbox): void {
  if (!hasFfmpeg()) return;
  const winkbench = commandIn(box);
  const clip = join("node_modules", "winkbench", "data", "synthetic-shots.mp4");
  box.write("clip.csv", winkbench("track", clip, "--tilt", "pot,squop,pot,squop,pot,squop", "--csv"));
  assert.equal(box.read("clip.csv").match(/,shot,/g)?.length, 6);
  const { constants } = JSON.parse(winkbench("fit", "clip.csv", "--model", "air", "--json")) as {
    constants: Record<string, { value: number; status: string }>;
  };
  for (const [name, truth] of Object.entries(SAMPLE_TRUTHS)) {
    const { value, status } = constants[name]!;
    assert.equal(status, "determined");
    assert.ok(Math.abs(value / truth - 1) < 0.12, `${name} is ${value} m, and was drawn as ${truth} m.`);
  }
}

function checkCommands(box: Sandbox): void {
  const winkbench = commandIn(box);
  assert.match(winkbench("fit"), /reconstructed/);
  assert.match(
    winkbench("fit", fixturePath("exact.csv"), "--write", "--bootstrap", "20"),
    /Wrote winkbench\.json/,
  );
  assert.ok(Math.abs(potOffsetIn(box) / TRUTHS.potOffset - 1) < 0.01);
  assert.match(winkbench("shot", "--angle", "60", "--force", "5"), /Range/);
  assert.match(winkbench("track", fixturePath("rim-track-240fps.csv"), "--rim", "--json"), /"verdict": "ok"/);
  assert.match(winkbench("track", fixturePath("faults/three-t*.xlsx")), /Shot 3/);
  winkbench("report", fixturePath("exact.csv"), "--out", "report.html");
  assert.match(box.read("report.html"), /<svg/);
  assert.match(
    winkbench("selfplay", "--rules", "1890", "--games", "2", "--level", "novice", "--json"),
    /"winner"/,
  );
  assert.match(
    winkbench("envelope", "--angle", "65", "--pot", "100", "--samples", "20", "--json"),
    /"potChance"/,
  );
  assert.match(winkbench("undo"), /Removed winkbench\.json/);
}

function potOffsetIn(box: Sandbox): number {
  return (JSON.parse(box.read("winkbench.json")) as { constants: { potOffset: { value: number } } }).constants
    .potOffset.value;
}

/** The example in the manual must type-check against the shipped declarations, and run. */
function checkApi(box: Sandbox): void {
  const example = /```js\n(.*?)```/s.exec(fs.readFileSync(join(PACKAGE_ROOT, "docs", "api.md"), "utf8"))?.[1];
  assert.ok(example);
  box.write("example.mjs", example);
  const tsc = join(PACKAGE_ROOT, "node_modules", ".bin", "tsc");
  run(box.folder, tsc, "--noEmit", "--strict", "--checkJs", "--module", "nodenext", "example.mjs");
  assert.match(run(box.folder, process.execPath, "example.mjs"), /determined/);
}

/** The page fits in a worker before it can offer the write. */
async function checkServe(box: Sandbox): Promise<void> {
  if (!hasChromium()) return;
  const server = spawn(join(box.folder, "node_modules", ".bin", "winkbench"), ["serve", "--port", "0"], {
    cwd: box.folder,
  });
  const stopped = outcomeOf(server);
  const address = untilPrinted(server, /http:\S+\//);
  const browser = await launchBrowser();
  try {
    const { page, problems } = await openPage(browser, `${await address}calibrate.html`);
    await writeFit(page);
    assert.ok(potOffsetIn(box) > 0);
    await page.goto(`${await address}measure.html`);
    const [clip] = await Promise.all([
      page.waitForResponse(/\.mp4$/),
      buttonNamed(page, "Try the sample clip").click(),
    ]);
    assert.equal(clip.status(), 200);
    assert.deepEqual(problems, []);
  } finally {
    await browser.close();
    server.kill("SIGINT");
    await stopped;
  }
}

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(SOURCES)) {
  const source = SOURCES[name];
  assert.ok(source, `Choose from ${Object.keys(SOURCES).join(" and ")}.`);
  const box = createSandbox();
  try {
    box.write("package.json", "{}");
    run(box.folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", source(box));
    const installed = snapshot(join(box.folder, "node_modules"));
    checkContents(box);
    checkCommands(box);
    checkSampleClip(box);
    checkApi(box);
    await checkServe(box);
    assert.deepEqual(snapshot(join(box.folder, "node_modules")), installed);
    console.log(
      `Installed from ${name}: the commands, the API and the notebooks work, ${hasFfmpeg() ? "the sample clip is measured and fitted, " : ""}and node_modules is untouched.`,
    );
  } finally {
    box.remove();
  }
}
