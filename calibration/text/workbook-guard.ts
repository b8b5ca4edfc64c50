import { strFromU8, strToU8, Unzip, UnzipInflate, zipSync } from "fflate";
import { InputError } from "../../engine/input-error.ts";
import { checkCount, LIMITS, megabytes } from "./limits.ts";

/** Deflate expands at most about a thousandfold, so one step cannot overshoot the limit by more than 16 MB. */
const STEP_BYTES = 16_384;
const MOST_PARTS = 2000;
const BUILT_IN_PERCENT_FORMATS = ["9", "10"];

/**
 * The workbook, repacked for read-excel-file, which has no limits of its own and reads an error,
 * an uncalculated formula or a percentage as a blank or a bare number.
 */
export function checkedWorkbook(bytes: Uint8Array, file: string): ArrayBuffer {
  const parts = unpack(bytes, file);
  const percentStyles = percentStylesOf(strFromU8(parts.get("xl/styles.xml") ?? new Uint8Array()));
  let cells = 0;
  for (const [name, part] of parts) {
    const xml = strFromU8(part);
    if (!/<(?:\w{1,20}:)?sheetData/.test(xml)) continue;
    checkCount((cells += checkedArea(xml, file)), "cells", file);
    const shown = showHiddenMeanings(xml, percentStyles);
    if (shown !== xml) parts.set(name, strToU8(shown));
  }
  return zipSync(Object.fromEntries(parts), { level: 0 }).buffer;
}

/** Counts the bytes that really come out, because a zip bomb lies about its sizes. */
function unpack(bytes: Uint8Array, file: string): Map<string, Uint8Array> {
  const chunks = new Map<string, Uint8Array[]>();
  let [total, entries] = [0, 0];
  const unzip = new Unzip((entry) => {
    if (++entries > MOST_PARTS) throw new Error("Too many parts for a workbook.");
    if (!/\.(?:xml|rels)$/.test(entry.name)) return;
    const own: Uint8Array[] = [];
    chunks.set(entry.name, own);
    total += entry.originalSize && entry.originalSize > LIMITS.unpackedBytes ? entry.originalSize : 0;
    entry.ondata = (error, chunk) => {
      if (error) throw error;
      total += chunk.length;
      own.push(chunk);
    };
    entry.start();
  });
  unzip.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += STEP_BYTES) {
    unzip.push(bytes.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= bytes.length);
    if (total > LIMITS.unpackedBytes) {
      throw new InputError(
        `${file} unpacks to more than the limit of ${megabytes(LIMITS.unpackedBytes)}. Save the tab as CSV.`,
      );
    }
  }
  return new Map([...chunks].map(([name, own]) => [name, joined(own)]));
}

function joined(chunks: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

/** The reader fills the whole rectangle up to the furthest cell, so one far-off cell can cost gigabytes. */
function checkedArea(xml: string, file: string): number {
  let [rows, columns] = [0, 0];
  for (const [, letters = "", digits, ending] of xml.matchAll(
    /\sr\s?=\s?["']([^"'\d]{0,9})([^"']{1,30})["']([^<>]{0,200})/g,
  )) {
    if (letters !== "" && ending?.endsWith("/")) continue;
    const column = Array.from(letters).reduce((sum, letter) => 26 * sum + parseInt(letter, 36) - 9, 0);
    checkCount((rows = Math.max(rows, Number(digits))), "lines", file);
    checkCount((columns = Math.max(columns, column)), "columns", file);
  }
  return rows * columns;
}

function percentStylesOf(styles: string): ReadonlySet<string> {
  const formatOf = (tag: string): string => /numFmtId="(\d+)"/.exec(tag)?.[1] ?? "";
  const custom = (styles.match(/<numFmt [^<>]*/g) ?? []).filter((tag) => /[0#] ?%/.test(tag)).map(formatOf);
  const formats = new Set([...BUILT_IN_PERCENT_FORMATS, ...custom]);
  const cellStyles = styles.slice(styles.indexOf("<cellXfs")).match(/<xf\b[^<>]*/g) ?? [];
  return new Set(cellStyles.flatMap((tag, index) => (formats.has(formatOf(tag)) ? [String(index)] : [])));
}

const CELL = /<c ([^<>]{0,200})>(<f[^<>]{0,200}>(?:[^<]*<\/f>)?)?(?:<v>([^<]*)<\/v>|<v ?\/>)?<\/c>/g;

function showHiddenMeanings(xml: string, percentStyles: ReadonlySet<string>): string {
  if (percentStyles.size === 0 && !/ t="e"|<f[ >]/.test(xml)) return xml;
  return xml.replace(CELL, (cell, attributes: string, formula?: string, value?: string) => {
    const type = /\bt="(\w+)"/.exec(attributes)?.[1] ?? "n";
    const asText = (text: string): string =>
      `<c ${attributes.replace(/\bt="\w+"/, "")} t="str"><v>${text}</v></c>`;
    if (type === "e") return asText(value ?? "#ERROR");
    if (type !== "n") return cell;
    if (!value) return formula ? asText("a formula that was never calculated") : cell;
    const isPercent = percentStyles.has(/\bs="(\d+)"/.exec(attributes)?.[1] ?? "");
    return isPercent ? asText(`${Number((100 * Number(value)).toPrecision(12))}%`) : cell;
  });
}
