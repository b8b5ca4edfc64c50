import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import stubborn from "stubborn-fs";
import { InputError } from "../../engine/input-error.ts";

const FAULTS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder. Check the path",
  ENOTDIR: "part of the path is not a folder. Check the path",
  EISDIR: "it is a folder. Name a file",
  ELOOP: "its symbolic links form a loop. Check the path",
  ENAMETOOLONG: "the name is too long. Choose a shorter one",
  EACCES: "permission is denied. Check the permissions of the file and its folder, or choose another",
  EPERM: "permission is denied. Check the permissions of the file and its folder, or choose another",
  EROFS: "the disk is read-only. Choose another folder",
  ENOSPC: "the disk is full. Free some space",
  EDQUOT: "the disk quota is used up. Free some space",
  EFBIG: "the system limits the size of files. Raise the limit",
  EBUSY: "another program has it open. Close that program",
};

const READ_CHUNK_BYTES = 1 << 16;
const PIPE_PAUSE_MS = 10;
const RETRY_RENAME_FOR_MS = 2000;
const PERMISSION_BITS = 0o777;
const WRITE_BITS = 0o222;

export function errorCode(error: unknown): string {
  return (error as NodeJS.ErrnoException | null)?.code ?? "";
}

/** Relative when the file is under the working folder, which is how people typed it. */
export function shownPath(file: string): string {
  const path = relative(process.cwd(), file);
  return path === "" || path.startsWith("..") || isAbsolute(path) ? resolve(file) : path;
}

/** The cause and the cure, if it is a fault of the file system that a user can cure. */
export function describeFault(error: unknown): string | undefined {
  return FAULTS[errorCode(error)];
}

/** Turns a fault of the file system that a user can cure into an InputError. Others pass through. */
export function explainFault(error: unknown, verb: "read" | "write", file: string): unknown {
  const fault = describeFault(error);
  if (fault === undefined) return error;
  const outcome = verb === "write" ? " Nothing was changed." : "";
  return new InputError(`Cannot ${verb} ${shownPath(file)}: ${fault}.${outcome}`, { cause: error });
}

/** Stops just past `limit`, so that a reader can refuse a huge or endless file without holding it. */
export function readUpTo(file: string | number, limit: number): Uint8Array {
  const handle = typeof file === "number" ? file : fs.openSync(file, "r");
  try {
    const chunks: Buffer[] = [];
    for (let total = 0; total <= limit;) {
      const chunk = Buffer.allocUnsafe(READ_CHUNK_BYTES);
      const count = readWhenReady(handle, chunk);
      if (count === 0) break;
      chunks.push(chunk.subarray(0, count));
      total += count;
    }
    return Buffer.concat(chunks);
  } finally {
    if (handle !== file) fs.closeSync(handle);
  }
}

/** A pipe that another program left non-blocking answers EAGAIN until its writer catches up. */
function readWhenReady(handle: number, chunk: Buffer): number {
  for (;;) {
    try {
      return fs.readSync(handle, chunk);
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PIPE_PAUSE_MS);
    }
  }
}

/** Where a path leads, even through a symbolic link whose target does not exist yet. */
export function followLinks(file: string): string {
  try {
    return fs.realpathSync(file);
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
    const isLink = fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() === true;
    return isLink
      ? followLinks(resolve(fs.realpathSync(dirname(file)), fs.readlinkSync(file)))
      : resolve(file);
  }
}

/**
 * Readers see the old content or the new, never a part, whenever the process dies.
 * `scratch` must be on the file's own disk. Links and permissions are kept.
 *
 * The packages for this (write-file-atomic 7, atomically 2) ignore a short write, so on a disk that
 * fills up they put the first part of the new content in place of the old file, and report success.
 */
export function writeAtomically(file: string, content: string | Uint8Array, scratch?: string): void {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  // A pipe or a device, such as /dev/stdout, must be written to and not replaced.
  if (existing !== undefined && !existing.isFile()) return fs.writeFileSync(file, content);
  // A rename would ignore the file's own permissions.
  if (existing !== undefined && (existing.mode & WRITE_BITS) === 0) {
    throw new InputError(`Cannot write ${shownPath(file)}: it is read-only. Nothing was changed.`);
  }
  const target = followLinks(file);
  const temporary = join(scratch ?? dirname(target), `.${basename(target)}.${randomUUID().slice(0, 8)}.tmp`);
  const handle = fs.openSync(temporary, "wx");
  try {
    try {
      if (existing !== undefined) fs.fchmodSync(handle, existing.mode & PERMISSION_BITS);
      fs.writeFileSync(handle, content);
      fs.fsyncSync(handle);
    } finally {
      fs.closeSync(handle);
    }
    // Windows refuses a rename while a virus scanner or an indexer has either file open.
    stubborn.retry.renameSync({ timeout: RETRY_RENAME_FOR_MS })(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Node's recursive mkdir retries for ever where a file system answers "no such folder" to every attempt. */
export function makeFolders(folder: string): void {
  if (fs.existsSync(folder)) return;
  if (dirname(folder) !== folder) makeFolders(dirname(folder));
  try {
    fs.mkdirSync(folder);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
}
