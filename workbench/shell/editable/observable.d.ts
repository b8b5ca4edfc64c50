// What the cells use of Observable's packages, which ship no types.
declare module "@observablehq/runtime" {
  interface Observer {
    fulfilled?(value: unknown): void;
    rejected?(error: unknown): void;
  }

  export interface Variable {
    define(name: string | null, inputs: readonly string[], definition: (...values: never[]) => unknown): this;
    delete(): void;
  }

  export class Runtime {
    /** A built-in that is a function is called for its value, when a cell first reads it. */
    constructor(builtins: Readonly<Record<string, () => unknown>>);
    /** A variable with no observer is computed only while one with an observer needs it. */
    module(): { variable(observer?: Observer): Variable };
  }
}

declare module "@observablehq/parser" {
  import type { BlockStatement, Identifier, Options } from "acorn";

  /** As it is for source that is one block. `references` are the names that it reads and does not declare. */
  export function parseCell(
    source: string,
    options: Options,
  ): { body: BlockStatement; references: Identifier[] };
}

declare module "@observablehq/inspector" {
  export class Inspector {
    constructor(element: Element);
    fulfilled(value: unknown): void;
  }
}
