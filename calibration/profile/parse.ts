import type { z } from "zod";
import { checkEquipment } from "../../engine/equipment.ts";
import { InputError, messageOf } from "../../engine/input-error.ts";
import { countOf } from "../../engine/words.ts";
import { decodeText } from "../text/decode.ts";
import { megabytes } from "../text/limits.ts";
import { quote } from "../text/problems.ts";
import { constantsOf, PROFILE_FORMAT, PROFILE_VERSION, type Profile } from "./profile.ts";
import { PROFILE_SCHEMA } from "./schema.ts";
import { followingMasses } from "./masses.ts";

/** A real profile is about 10 kB, and 1 kB more for each squidger. */
export const MOST_PROFILE_BYTES = 2 ** 20;
const PROBLEMS_SHOWN = 10;
const CURE = "Correct it, restore an earlier copy, or use another profile.";

/** Refuses a corrupt, out-of-bounds or newer profile with an InputError that says where, and what to do. */
export function parseProfile(source: string | Uint8Array, file: string): Profile {
  if (source.length > MOST_PROFILE_BYTES) {
    throw new InputError(
      `${file} is over ${megabytes(MOST_PROFILE_BYTES)}, too large for a profile. Choose another file.`,
    );
  }
  const text = (typeof source === "string" ? source : decodeText(source, file)).replace(/^\uFEFF/, "");
  const data = parseJson(text, file);
  checkFormat(data, file);
  const parsed = PROFILE_SCHEMA.safeParse(data, { reportInput: true });
  const problems = parsed.success
    ? [...repeatedKeys(text, parsed.data), ...misfitEquipment(parsed.data)]
    : parsed.error.issues.map(describeIssue);
  if (parsed.success && problems.length === 0) return followingMasses(parsed.data);
  const lines = problems.slice(0, PROBLEMS_SHOWN);
  if (problems.length > lines.length)
    lines.push(`And ${countOf(problems.length - lines.length, "more problem")}.`);
  throw new InputError(
    [`${file} is not a valid profile:`, ...lines.map((line) => `  ${line}`), CURE].join("\n"),
  );
}

/** Numbers keep every digit, and each row of the covariance stays on one line. */
export function serialiseProfile(profile: Profile): string {
  const text = JSON.stringify(profile, refuseNonFinite, 2);
  return `${text.replace(/\[\n[\s\d.,e+-]+\]/g, (row) => `[${row.slice(1, -1).trim().replace(/\s+/g, " ")}]`)}\n`;
}

/** JSON would turn NaN into null, which is a valid sd. */
function refuseNonFinite(key: string, value: unknown): unknown {
  if (typeof value !== "number" || Number.isFinite(value)) return value;
  throw new InputError(`A profile cannot hold ${value} as "${key}". Give a finite number.`);
}

function parseJson(text: string, file: string): unknown {
  if (text.trim() === "") throw new InputError(`${file} is empty, so it is not a valid profile. ${CURE}`);
  try {
    return JSON.parse(text);
  } catch (error) {
    const [reason = "", position] = messageOf(error).split(/(?: in JSON)? at position (\d+)/);
    const place =
      position === undefined ? "" : `, line ${text.slice(0, Number(position)).split("\n").length}`;
    const detail = reason.replace(/ is not valid JSON$/, "").replace(/\s+/g, " ");
    throw new InputError(
      `${file}${place}: not a valid profile, because its JSON is broken (${detail}). ${CURE}`,
    );
  }
}

function checkFormat(data: unknown, file: string): void {
  const { format, version } = (data ?? {}) as { format?: unknown; version?: unknown };
  if (format !== PROFILE_FORMAT) {
    throw new InputError(
      `${file} is not a winkbench profile: it has no "format": "${PROFILE_FORMAT}". Choose another file.`,
    );
  }
  if (typeof version === "number" && version > PROFILE_VERSION) {
    throw new InputError(
      `${file} is a version ${version} profile, from a newer winkbench; this one reads version ${PROFILE_VERSION}. ` +
        "Update winkbench, or use another profile.",
    );
  }
}

function misfitEquipment(profile: Profile): string[] {
  try {
    checkEquipment(constantsOf(profile));
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}

/** JSON.parse keeps only the last of two equal keys, so a hand edit could go unheeded. */
function repeatedKeys(text: string, profile: Profile): string[] {
  const surplus = new Map<string, number>();
  function count(json: string, sign: number): void {
    for (const [, literal = "", colon] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")\s*(:)?/g)) {
      if (colon === undefined) continue;
      const key = JSON.parse(literal) as string;
      surplus.set(key, (surplus.get(key) ?? 0) + sign);
    }
  }
  count(text, 1);
  count(JSON.stringify(profile), -1);
  return [...surplus]
    .filter(([, extra]) => extra > 0)
    .map(([key]) => `${quote(key)} is given twice. Keep one.`);
}

function describeValue(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return "a list";
  return typeof value === "object" && value !== null ? "an object" : String(value as number | boolean | null);
}

const EXPECTED_TYPES: Readonly<Record<string, string>> = {
  number: "a finite number, without quotes",
  int: "a whole number",
  string: "text in quotes",
  array: "a list",
  object: "an object",
};

function describeIssue(issue: z.core.$ZodIssue): string {
  const place = issue.path.join(".") || "The top level";
  if (issue.code === "custom") return `${place} ${issue.message}`;
  if (issue.code === "unrecognized_keys") {
    return `${place} has the unknown key ${quote(issue.keys[0] ?? "")}. Correct its spelling, or remove it.`;
  }
  if (issue.input === undefined) return `${place} is missing.`;
  const found = `${place} is ${describeValue(issue.input)}`;
  switch (issue.code) {
    case "invalid_type":
      return `${found}, and must be ${EXPECTED_TYPES[issue.expected] ?? issue.expected}.`;
    case "invalid_value":
      return `${found}, and must be ${issue.values.map(describeValue).join(" or ")}.`;
    case "too_small":
      return `${found}, and must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}.`;
    case "too_big":
      return `${found}, and ${issue.origin === "number" ? "must" : "its length must"} be at most ${issue.maximum}.`;
    default:
      return `${found}: ${issue.message}.`;
  }
}
