/** A user's mistake. Its message names the place and the cure, and is shown as it is, without a stack. */
export class InputError extends Error {
  override readonly name = "InputError";
}

/** Goes by name, because an error that crossed from a worker has lost its class. */
export function isInputError(error: unknown): error is Error {
  return error instanceof Error && error.name === "InputError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
