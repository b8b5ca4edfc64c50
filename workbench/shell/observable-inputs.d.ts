// The few of @observablehq/inputs that the shell uses. The package ships no types.
declare module "@observablehq/inputs" {
  export type Input<T> = HTMLFormElement & { value: T };

  interface Labelled {
    label?: string | Node;
  }

  interface NumberOptions extends Labelled {
    placeholder?: string;
    transform?: (value: number) => number;
    invert?: (position: number) => number;
  }

  type Extent = readonly [number, number];
  type Chooser = <T>(options: readonly T[], settings: Labelled & { format(option: T): string }) => Input<T>;

  export function range(extent: Extent, options: NumberOptions): Input<number>;
  export function number(extent: Extent, options: NumberOptions): Input<number>;
  export function toggle(options: Labelled): Input<boolean>;
  export function text(options: Labelled & { type?: string; maxlength?: number }): Input<string>;
  export const radio: Chooser;
  export const select: Chooser;
}
