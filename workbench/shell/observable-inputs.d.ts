// The few of @observablehq/inputs that the shell uses. The package ships no types.
declare module "@observablehq/inputs" {
  export type Input<T> = HTMLFormElement & { value: T };

  interface ChoiceOptions<T> {
    label: string;
    value: T;
    format: (option: T) => string;
  }

  export function range(
    extent: readonly [number, number],
    options: { label: string; value: number; step: number },
  ): Input<number>;
  export function radio<T>(options: readonly T[], settings: ChoiceOptions<T>): Input<T>;
  export function select<T>(options: readonly T[], settings: ChoiceOptions<T>): Input<T>;
}
