import fc from "fast-check";
import { readSheet, readSheetFile } from "../../../calibration/sheet/read-sheet.ts";
import { writeSheet } from "../../../calibration/sheet/write-sheet.ts";
import { analyseTrack } from "../../../calibration/track/analyse.ts";
import { readTracks, trackText } from "../../../calibration/track/read-track.ts";
import { trackRows } from "../../../calibration/track/rows.ts";
import { PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import { isInputError } from "../../../engine/input-error.ts";
import { fixtureBytes } from "../known-answers.ts";
import { makeWorkbook, rowsXml } from "../make-workbook.ts";

const ODD_NUMBERS = "0 -0 1 -1 1e308 1e-320 1e13 1e-9 NaN Infinity 1,234 1.234 0/1 ½ 1±0 0±1% 0:00:01";
const ODD_WORDS = "__proto__ constructor x y t range_mm range_sd exclude drop pot Total sep=; =1 \u001b[2J";
const ODD_CELLS = ["", " ", ...`${ODD_NUMBERS} ${ODD_WORDS} ± " ' \n ; , \t \ud800`.split(" ")];

const cell = fc.oneof(
  fc.constantFrom(...ODD_CELLS),
  fc.double().map(String),
  fc.string({ unit: "binary", maxLength: 4 }),
);
const encode = (text: string): Uint8Array => new TextEncoder().encode(text);

/** Good files with a few cells, lines or bytes changed, which reach further into a reader than noise does. */
function damaged(names: readonly string[], workbook: Uint8Array): fc.Arbitrary<Uint8Array> {
  const texts = fc.constantFrom(...names.map((name) => new TextDecoder().decode(fixtureBytes(name))));
  const edits = <Value>(value: fc.Arbitrary<Value>): fc.Arbitrary<[number, Value][]> =>
    fc.array(fc.tuple(fc.noBias(fc.nat()), value), { maxLength: 4 });
  const cells = fc.tuple(texts, edits(cell)).map(([text, changes]) => {
    const parts = text.split(/([,;\n])/);
    for (const [at, value] of changes) parts[2 * (at % Math.ceil(parts.length / 2))] = value;
    return encode(parts.join(""));
  });
  const lines = fc.tuple(texts, edits(fc.noBias(fc.nat()))).map(([text, changes]) => {
    const parts = text.split("\n");
    for (const [at, from] of changes) parts.splice(at % parts.length, from % 9, parts[from % parts.length]!);
    return encode(parts.join("\n"));
  });
  const bytes = fc
    .tuple(fc.oneof(texts.map(encode), fc.constant(workbook)), edits(fc.nat(255)))
    .map(([whole, changes]) => {
      const copy = whole.slice();
      for (const [at, value] of changes) copy[at % copy.length] = value;
      return copy;
    });
  const table = fc
    .array(fc.array(cell, { maxLength: 5 }).map((row) => row.join(",")))
    .map((rows) => encode(rows.join("\n")));
  return fc.oneof(cells, cells, lines, bytes, table, fc.uint8Array());
}

/** Parabolas at any scale, with any amount of noise, and with times that repeat and jump. */
const wildTrack = fc
  .tuple(
    fc.array(
      fc.tuple(
        fc.constantFrom(1, 1, 1, 1, 0, 2, 0.3, 1e6),
        fc.integer({ min: -9, max: 9 }),
        fc.integer({ min: -9, max: 9 }),
      ),
      { maxLength: 40, size: "max" },
    ),
    fc.constantFrom(1 / 240, 1, 1e-9, 1e6),
    fc.constantFrom(1, 1e-3, 1e-200, 1e9),
    fc.constantFrom(0, 0, 0.01, 1, 100),
    fc.constantFrom(0, 3, -3),
  )
  .map(([steps, tick, size, noise, drift]) => {
    let frame = 0;
    const rows = steps.map(([step, across, up], at) => {
      const [x, y] = [drift * at + noise * across, Math.abs(at * (20 - at)) + noise * up];
      return [
        (frame += step) * tick,
        x * size,
        y * size,
        (x + Math.cos(at) * noise) * size,
        (y + Math.sin(at) * noise) * size,
      ].join(",");
    });
    return encode(["t,x,y,x,y", ...rows].join("\n"));
  });

const trackSettings = fc.record(
  {
    rim: fc.boolean(),
    fps: fc.constantFrom(0.01, 240, 1e6),
    scale: fc.constantFrom(1e-6, 3000, 1e9),
    yDown: fc.boolean(),
    mend: fc.boolean(),
    flat: fc.boolean(),
    unmarked: fc.boolean(),
    halfTurns: fc.constantFrom(0, 8, 1000),
    from: fc.constantFrom(0.1, 1e9),
  },
  { requiredKeys: [] },
);

function checkFinite(value: unknown, path = "result"): void {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${path} is ${value}`);
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) checkFinite(inner, `${path}.${key}`);
}

export interface FuzzCounts {
  read: number;
  refused: number;
}

/** Every input must give a result whose numbers are all finite, or an InputError. */
async function fuzz<Input>(
  inputs: fc.Arbitrary<Input>,
  read: (input: Input) => Promise<() => unknown>,
  seed: number,
  numRuns: number,
): Promise<FuzzCounts> {
  const counts = { read: 0, refused: 0 };
  const property = fc.asyncProperty(inputs, async (input) => {
    const use = await read(input).catch((error: unknown) => {
      if (!isInputError(error)) throw error;
    });
    counts[use ? "read" : "refused"]++;
    checkFinite(use?.());
  });
  await fc.assert(property, { seed, numRuns });
  return counts;
}

export function fuzzSheets(seed: number, runs: number): Promise<FuzzCounts> {
  const workbook = makeWorkbook({
    Shots: rowsXml([
      ["id", "range_mm"],
      ["a", 100],
    ]),
  });
  return fuzz(
    damaged(["typed-clean.csv", "typed-by-hand.csv", "club-night.csv"], workbook),
    async (bytes) => {
      const sheet = await readSheetFile(bytes, "fuzz.csv");
      return () => sheet;
    },
    seed,
    runs,
  );
}

export function fuzzTracks(seed: number, runs: number): Promise<FuzzCounts> {
  const workbook = makeWorkbook({
    Track: rowsXml([
      ["t", "x", "y"],
      [0, 1, 2],
    ]),
  });
  const files = fc.oneof(damaged(["rim-track-strobe-60hz.csv", "rim-track-240fps.csv"], workbook), wildTrack);
  return fuzz(
    fc.tuple(files, trackSettings, fc.constantFrom("vacuum" as const, "air" as const)),
    async ([bytes, settings, model]) => {
      const { tracks } = readTracks(await trackText(bytes, "fuzz.csv"), "fuzz.csv", settings);
      return () => {
        const analyses = tracks.map((track) => analyseTrack(track, settings, { ...PRIOR_CONSTANTS, model }));
        const messages = analyses.flatMap(({ warnings }) => warnings.map(({ message }) => message)).join(" ");
        if (/NaN|Infinity/.test(messages)) throw new Error(messages);
        checkFinite(analyses);
        const rows = trackRows(analyses);
        return rows.length > 0 && readSheet(writeSheet(rows), "rows.csv");
      };
    },
    seed,
    runs,
  );
}
