/** Tries the readers at and past their limits, each in a process with a capped heap and a deadline. An argument picks cases by title. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { strToU8, Zip, ZipDeflate } from "fflate";
import { readSheetFile } from "../../../calibration/sheet/read-sheet.ts";
import { LIMITS } from "../../../calibration/text/limits.ts";
import { analyseTrack } from "../../../calibration/track/analyse.ts";
import { readTracks, trackText } from "../../../calibration/track/read-track.ts";
import { PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import { isInputError } from "../../../engine/input-error.ts";
import { seededRandom } from "../../../engine/random.ts";
import { makeWorkbook, rowsXml } from "../make-workbook.ts";
import { film, flightMotion } from "../synthetic-track.ts";

const HEAP_MB = 1024;
const DEADLINE_MS = 180_000;
const HEADER = "id,wink,tilt,elevation_deg,elevation_sd,range_mm,range_sd,rotation_deg,rotation_sd";

const shot = (at: number): (string | number)[] => [
  `S${at}`,
  "large",
  "pot",
  55.42,
  1.5,
  200 + (at % 977) / 10,
  2,
  2110,
  8,
];
const shots = (count: number): (string | number)[][] => [
  HEADER.split(","),
  ...Array.from({ length: count }, (_, at) => shot(at)),
];
const csv = (rows: readonly (readonly (string | number)[])[]): string =>
  rows.map((row) => row.join(",")).join("\n");

function longTrack(points: number): string {
  const motion = flightMotion({ speed: 1.5, elevation: 1, spin: 100 });
  const track = film(motion, { fps: 240, before: points / 240 - 1, after: 1, noise: 2e-4 });
  return csv([["t", "x", "y"], ...track.points.map(({ tick, x, y }) => [tick, x, y])]);
}

function randomWalk(points: number): string {
  const random = seededRandom(1, "walk");
  let [x, y] = [0, 0];
  return csv(
    Array.from({ length: points }, (_, at) => [at / 240, (x += random.normal()), (y += random.normal())]),
  );
}

function emptyCells(count: number): Uint8Array {
  return makeWorkbook({ Empty: `<row>${'<c s="1"/>'.repeat(199)}</row>`.repeat(count / 200) });
}

/** Streamed, so that its headers give no size. */
function zipBomb(): Uint8Array {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  const part = new ZipDeflate("xl/worksheets/sheet1.xml", { level: 1 });
  zip.add(part);
  const megabyte = strToU8(" ".repeat(2 ** 20));
  for (let left = (2 * LIMITS.unpackedBytes) / megabyte.length; left >= 0; left--)
    part.push(megabyte, left === 0);
  zip.end();
  return Buffer.concat(chunks);
}

type Case = readonly [
  title: string,
  reader: "sheet" | "track",
  expected: "read" | "refused",
  make: () => string | Uint8Array,
];

const CASES: readonly Case[] = [
  ["100,000 shots", "sheet", "read", () => csv(shots(100_000))],
  ["100,000 shots in a workbook", "sheet", "read", () => makeWorkbook({ Shots: rowsXml(shots(100_000)) })],
  ["shots up to the limit on lines", "sheet", "read", () => csv(shots(LIMITS.lines - 1))],
  ["100,000 points", "track", "read", () => longTrack(100_000)],
  ["100,000 points of a random walk", "track", "read", () => randomWalk(100_000)],
  ["a file padded with NUL", "sheet", "read", () => csv(shots(1000)) + "\0".repeat(LIMITS.bytes / 2)],
  ["too many lines", "sheet", "refused", () => "\n".repeat(LIMITS.bytes)],
  ["too many old Mac lines", "track", "refused", () => "a\r".repeat(LIMITS.bytes / 2)],
  ["too many cells", "sheet", "refused", () => ",".repeat(LIMITS.bytes)],
  ["too many columns", "track", "refused", () => "1,".repeat(LIMITS.cells - 1)],
  ["one endless cell", "sheet", "refused", () => `${HEADER}\n"${"a".repeat(LIMITS.bytes / 2)}`],
  ["nothing but quotes", "sheet", "refused", () => `${HEADER}\n${'"'.repeat(LIMITS.bytes / 2)}`],
  ["stray quotes in every cell", "sheet", "refused", () => `${HEADER}\n${'"a"b, "'.repeat(1e6)}`],
  ["100,000 rows of bad cells", "sheet", "refused", () => csv(shots(100_000)).replaceAll("2", "z")],
  ["too many tracks", "track", "refused", () => "t,x,y\n0,1,2\n".repeat(200_000)],
  [
    "a workbook of empty cells, within the limit",
    "sheet",
    "refused",
    () => emptyCells(0.99 * LIMITS.workbookCells),
  ],
  ["a workbook of too many empty cells", "sheet", "refused", () => emptyCells(4 * LIMITS.workbookCells)],
  ["a zip bomb", "sheet", "refused", zipBomb],
];

async function readOne(reader: string, file: string): Promise<void> {
  const [bytes, started] = [readFileSync(file), process.cpuUsage()];
  let outcome = "read";
  try {
    if (reader === "sheet") await readSheetFile(bytes, "file");
    else
      for (const track of readTracks(await trackText(bytes, "file"), "file").tracks)
        analyseTrack(track, {}, PRIOR_CONSTANTS);
  } catch (error) {
    if (!isInputError(error)) throw error;
    outcome = "refused";
  }
  console.log(
    `${outcome} in ${(process.cpuUsage(started).user / 1e6).toFixed(1)} s of CPU, ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`,
  );
}

function tryAll(words = ""): void {
  const folder = mkdtempSync(join(tmpdir(), "winkbench-limits-"));
  for (const [title, reader, expected, make] of CASES.filter(([name]) => name.includes(words))) {
    const file = join(folder, "input");
    writeFileSync(file, make());
    const args = [
      ...process.execArgv,
      `--max-old-space-size=${HEAP_MB}`,
      fileURLToPath(import.meta.url),
      reader,
      file,
    ];
    const { stdout, signal, status } = spawnSync(process.execPath, args, {
      encoding: "utf8",
      timeout: DEADLINE_MS,
    });
    console.log(`${title}: ${stdout.trim() || `FAILED (${signal ?? status})`}`);
    if (!stdout.startsWith(expected)) process.exitCode = 1;
  }
  rmSync(folder, { recursive: true });
}

const [reader, file] = process.argv.slice(2);
if (reader && file) await readOne(reader, file);
else tryAll(reader);
