import { InputError } from "../../engine/input-error.ts";

// Tasks that behave well and badly, for the pool's tests.

export function square(value: number): number {
  return value * value;
}

export function refuse(message: string): never {
  throw new InputError(message);
}

export function die(code: number): never {
  process.exit(code);
}

export function spinForEver(): never {
  for (;;);
}

export function countTo(last: number, report: (count: number) => void): string {
  for (let count = 1; count <= last; count++) report(count);
  return "done";
}
