import { statSync } from "node:fs";
import { checkFileSize, LIMITS } from "../../calibration/text/limits.ts";
import { explainFault, readUpTo } from "../store/files.ts";

const STANDARD_INPUT = 0;

/** A user's file, or standard input for "-". One that is missing or past the size limit is an InputError. */
export function readInput(file: string): Uint8Array {
  try {
    if (file === "-") return readUpTo(STANDARD_INPUT, LIMITS.bytes);
    checkFileSize(statSync(file).size, file);
    return readUpTo(file, LIMITS.bytes);
  } catch (error) {
    throw explainFault(error, "read", file);
  }
}
