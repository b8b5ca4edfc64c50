import { quote } from "./problems.ts";

/** What a file's unambiguous numbers show of how it writes them. */
export interface NumberStyle {
  readonly decimalMark: "." | "," | null;
  /** Set when "1,234" or "1.234" can safely be taken for a whole number. */
  readonly thousandsMark: "." | "," | null;
}

/** A number, or why the text is none. */
export type Parsed = number | { readonly problem: string };

const FRACTIONS = /[¼-¾⅐-⅞]/g;
const PLAIN = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;
const GROUPED = /^([+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;
const FRACTION = /^([+-]?)(?:(\d+)[ -])?(\d+)\/([1-9]\d*)$/;
const NOT_MEASURED = /^(?:[-–—?]|n\/?a|#n\/a)$/i;

/** Not NFKC, which would turn 10² into 102 and 1½ into 11/2. */
export function plainCharacters(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return text
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(FRACTIONS, (fraction) => ` ${fraction.normalize("NFKC")}`)
    .replaceAll("⁄", "/")
    .replace(/[−‐‑‒–]/g, "-")
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim();
}

export function isNotMeasured(cell: string): boolean {
  return NOT_MEASURED.test(cell);
}

/** Whether the text is a number in some style. */
export function looksNumeric(cell: string): boolean {
  const text = plainCharacters(cell);
  return PLAIN.test(text) || GROUPED.test(text);
}

/** One mark must outnumber the other this many times to speak for the file, so that one edited cell cannot. */
const CLEAR_MAJORITY = 3;

export function numberStyleOf(cells: Iterable<string>, delimiter: string): NumberStyle {
  const decimals = { ".": 0, ",": 0 };
  const thousands = new Set<string>();
  for (const cell of cells) {
    for (const token of plainCharacters(cell).match(/\d[\d.,]*(?:e(?=[+-]?\d))?/gi) ?? []) {
      if (AMBIGUOUS.test(token)) continue;
      const grouped = GROUPED.exec(token);
      if (grouped) thousands.add(grouped[2] ?? "");
      const mark = grouped && !grouped[3] ? undefined : /([.,])\d+e?$/i.exec(token)?.[1];
      if (mark === "." || mark === ",") decimals[mark]++;
    }
  }
  if (decimals[","] > CLEAR_MAJORITY * decimals["."]) {
    return { decimalMark: ",", thousandsMark: thousands.has(".") ? "." : null };
  }
  // A semicolon is the delimiter of those who write decimal commas.
  const commasGroup = thousands.has(",") || (decimals["."] > 0 && delimiter !== ";");
  return {
    decimalMark: decimals["."] > 0 ? "." : null,
    thousandsMark: commasGroup && decimals[","] === 0 ? "," : null,
  };
}

/** Whether `parseNumber` takes a mark in the text for thousands where it could be a decimal mark. */
export function hasThousandsMark(text: string, style: NumberStyle): boolean {
  return style.thousandsMark !== null && AMBIGUOUS.exec(text)?.[1] === style.thousandsMark;
}

export function parseNumber(cell: string, style: NumberStyle): Parsed {
  const text = plainCharacters(cell);
  const mark = AMBIGUOUS.exec(text)?.[1];
  if (mark) {
    if (mark === style.thousandsMark) return Number(text.replace(mark, ""));
    if (mark !== (style.decimalMark ?? ".")) {
      const cure = `Write ${text.replace(mark, "")} or ${text}0.`;
      return { problem: `${quote(cell)} could hold a decimal mark or a thousands mark. ${cure}` };
    }
  }
  const value = valueOf(text);
  if (Number.isFinite(value)) return value;
  return {
    problem: Number.isNaN(value) ? notANumber(cell) : `${quote(cell)} is too large. Check its exponent.`,
  };
}

function valueOf(text: string): number {
  if (PLAIN.test(text)) return Number(text.replace(",", "."));
  const grouped = GROUPED.exec(text);
  if (grouped) return Number(`${grouped[1]?.replace(/[., '’]/g, "")}.${grouped[3] ?? 0}`);
  const [, sign, whole = 0, above, below] = FRACTION.exec(text) ?? [];
  // "3/4" is a fraction, and "12/5" may as well be a date.
  if (!(Number(above) < Number(below))) return NaN;
  return (sign === "-" ? -1 : 1) * (Number(whole) + Number(above) / Number(below));
}

export function notANumber(cell: string): string {
  const mended = cell
    .replace(/o/gi, "0")
    .replace(/[lI]/g, "1")
    .replace(/([.,])\1/, "$1");
  const isTypo = /\d/.test(cell) && PLAIN.test(mended);
  return `${quote(cell)} is not a number. ${isTypo ? `Did you mean ${mended}?` : "Write one number, or leave the cell blank."}`;
}
