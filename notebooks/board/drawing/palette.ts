import { signal } from "@preact/signals-core";
import { WINKS_A_COLOUR } from "../../../engine/rules/table.ts";
import { colourOf, type Colour } from "../../../engine/rules/colours.ts";
import { html } from "../../../reports/html.ts";

interface Paint {
  readonly face: string;
  readonly rim: string;
  /** Reads at 4.5 to 1 or better on the face. */
  readonly print: string;
  readonly letter: string;
}

const PAINTS: Record<Colour, Paint> = {
  blue: { face: "#2468d9", rim: "#123a80", print: "#fff", letter: "B" },
  green: { face: "#3fc46a", rim: "#146030", print: "#06230f", letter: "G" },
  red: { face: "#d42f2a", rim: "#7a1411", print: "#fff", letter: "R" },
  yellow: { face: "#ffd83d", rim: "#8a6d00", print: "#2b2200", letter: "Y" },
  orange: { face: "#ff9533", rim: "#8f4700", print: "#2b1500", letter: "O" },
  purple: { face: "#8b4bd1", rim: "#48217a", print: "#fff", letter: "P" },
  // Blue has the B, so these two take their last letters.
  brown: { face: "#8a5a36", rim: "#452a15", print: "#fff", letter: "N" },
  black: { face: "#1c1c1f", rim: "#85858c", print: "#fff", letter: "K" },
};

export function seatOfWink(id: number): number {
  return Math.floor(id / WINKS_A_COLOUR);
}

export function paintOf(seat: number): Paint {
  return PAINTS[colourOf(seat)];
}

/** "R3" is printed on the wink that the log calls "red 3". */
export function markOf(id: number): string {
  return `${paintOf(seatOfWink(id)).letter}${(id % WINKS_A_COLOUR) + 1}`;
}

const LIGHT = {
  table: "#e9e4d8",
  air: "#f4f2ec",
  felt: "#b7c8ac",
  feltEdge: "#8fa385",
  ink: "#1b241c",
  faint: "rgb(27 36 28 / 45%)",
  halo: "rgb(255 255 255 / 85%)",
  shadow: "rgb(15 30 15 / 28%)",
  pot: "#f6f1e4",
  potWall: "#e9e2d0",
  potInside: "#d9d1bc",
  potEdge: "#6d6552",
  ghost: "#6a2d94",
  /** Round every wink, where its own darker rim would not show. */
  winkEdge: null as string | null,
};

const DARK: typeof LIGHT = {
  table: "#1b1d1c",
  air: "#202321",
  felt: "#2e4c3e",
  feltEdge: "#426353",
  ink: "#eef3ec",
  faint: "rgb(238 243 236 / 45%)",
  halo: "rgb(10 18 14 / 80%)",
  shadow: "rgb(0 0 0 / 40%)",
  pot: "#ddd6c4",
  potWall: "#aaa490",
  potInside: "#8f8977",
  potEdge: "#4b463a",
  ghost: "#e0b8ff",
  winkEdge: "rgb(255 255 255 / 60%)",
};

export type Palette = typeof LIGHT;

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
export const palette = signal(darkScheme.matches ? DARK : LIGHT);
darkScheme.addEventListener("change", ({ matches }) => (palette.value = matches ? DARK : LIGHT));

/** A wink in a line of text. It shows the colour's letter unless given another mark. */
export function chip(seat: number, mark = paintOf(seat).letter): HTMLElement {
  const { face, rim, print } = paintOf(seat);
  return html`<span
    class="chip"
    aria-hidden="true"
    style=${{ background: face, borderColor: rim, color: print }}
    >${mark}</span
  >`;
}
