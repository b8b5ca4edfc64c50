import { InputError } from "../../engine/input-error.ts";
import { checkFileSize } from "./limits.ts";

const SNIFFED_BYTES = 4096;

function startsWith(bytes: Uint8Array, ...signature: number[]): boolean {
  return signature.every((byte, index) => bytes[index] === byte);
}

export function isZip(bytes: Uint8Array): boolean {
  return startsWith(bytes, 0x50, 0x4b, 3, 4);
}

/** UTF-8, UTF-16 with or without its mark, and otherwise windows-1252. */
export function decodeText(bytes: Uint8Array, file: string): string {
  checkFileSize(bytes.length, file);
  if (isZip(bytes) || startsWith(bytes, 0xd0, 0xcf, 0x11, 0xe0)) {
    const what = isZip(bytes) ? "a workbook or an archive" : "an old or password-protected Excel workbook";
    throw new InputError(`${file} is ${what}, not text. Save the table as CSV.`);
  }
  const text = decode(bytes);
  if (looksBinary(text)) {
    throw new InputError(`${file} is not a text table. Export the numbers as CSV, in UTF-8.`);
  }
  return text;
}

function decode(bytes: Uint8Array): string {
  const wide = utf16Order(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const body = startsWith(bytes, 0xef, 0xbb, 0xbf) ? bytes.subarray(3) : bytes;
    // Without `stream`, Node decodes this as Latin-1 and loses the dashes and curly quotes.
    return new TextDecoder("windows-1252").decode(body, { stream: true });
  }
}

/** A table is mostly ASCII, so UTF-16 without a mark shows as a zero in every other byte. */
function utf16Order(bytes: Uint8Array): "utf-16le" | "utf-16be" | null {
  if (startsWith(bytes, 0xff, 0xfe)) return "utf-16le";
  if (startsWith(bytes, 0xfe, 0xff)) return "utf-16be";
  const head = bytes.subarray(0, SNIFFED_BYTES);
  const mostlyZero = (parity: number): boolean =>
    head.filter((byte, index) => byte === 0 && index % 2 === parity).length > head.length / 4;
  if (mostlyZero(1)) return "utf-16le";
  return mostlyZero(0) ? "utf-16be" : null;
}

function looksBinary(text: string): boolean {
  const head = text.slice(0, SNIFFED_BYTES);
  const controls = head.match(/(?![\t\n\r])\p{Cc}/gu)?.length ?? 0;
  return head.startsWith("%PDF") || controls > 2 + head.length / 20;
}
