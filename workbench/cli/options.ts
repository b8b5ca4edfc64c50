import { InvalidArgumentError, Option } from "commander";
import { WINK_SIZES } from "../../engine/wink.ts";

/** What every command's action receives beside its own options. */
export interface CommonOptions {
  readonly profile?: string;
  readonly json?: boolean;
}

interface NumberRange {
  readonly min?: number;
  /** An exclusive minimum. */
  readonly above?: number;
  readonly max?: number;
  readonly integer?: boolean;
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const MOST_WORKERS = 64;

function describeRange({ min, above, max, integer }: NumberRange): string {
  const limits = [
    min === undefined ? "" : `at least ${min}`,
    above === undefined ? "" : `above ${above}`,
    max === undefined ? "" : `at most ${max}`,
  ].filter(Boolean);
  return [integer ? "a whole number" : "a number", limits.join(" and ")].filter(Boolean).join(", ");
}

/** A parser for commander that refuses what `Number` and `parseFloat` let through: "", "0x10", "5N", "Infinity". */
export function numberIn(range: NumberRange = {}): (text: string) => number {
  const { min = -Infinity, above = -Infinity, max = Infinity, integer = false } = range;
  return (text) => {
    const plain = text.trim().replace("−", "-");
    const value = DECIMAL.test(plain) ? Number(plain) : NaN;
    const wellFormed = integer ? Number.isSafeInteger(value) : Number.isFinite(value);
    if (wellFormed && value >= min && value > above && value <= max) return value;
    throw new InvalidArgumentError(`Give ${describeRange(range)}.`);
  };
}

/** An empty path is usually an unset shell variable, and must not fall back on a default. */
export function pathOption(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Give a file name.");
  return text;
}

export function jsonOption(): Option {
  return new Option("--json", "print the result as JSON, in SI units");
}

export function seedOption(): Option {
  return new Option("--seed <n>", "the same seed gives the same result")
    .argParser(numberIn({ integer: true }))
    .default(1);
}

export function workersOption(): Option {
  return new Option(
    "--workers <n>",
    "threads to use; the result does not depend on it (default: one a core)",
  ).argParser(numberIn({ integer: true, min: 1, max: MOST_WORKERS }));
}

export function winkOption(): Option {
  return new Option("--wink <size>", "which wink").choices(WINK_SIZES).default("large");
}

export function squidgerOption(): Option {
  return new Option("--squidger <name>", "play with one of the profile's named squidgers").argParser(
    (text) => {
      if (text.trim() === "") throw new InvalidArgumentError("Give a squidger's name.");
      return text;
    },
  );
}

/** Gives a number from 0 to 1. */
export function tiltOption(): Option {
  return new Option("--tilt <style>", "squop, pot, or a number from 0 (squop) to 1 (pot)")
    .argParser(parseTilt)
    .default(1, "pot");
}

function parseTilt(text: string): number {
  const named = ["squop", "pot"].indexOf(text.toLowerCase());
  if (named >= 0) return named;
  try {
    return numberIn({ min: 0, max: 1 })(text);
  } catch {
    throw new InvalidArgumentError("Give squop, pot, or a number from 0 to 1.");
  }
}

/** Takes "5" or "5%", within a range in per cent, and gives the share: 0.05. */
export function percentIn(range: NumberRange): (text: string) => number {
  return (text) => numberIn(range)(text.replace(/\s*%$/, "")) / 100;
}
