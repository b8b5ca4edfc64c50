/** Colours are CSS variables, so a dark page can set its own. The fallbacks are for white paper. */
export const COLOURS = {
  ink: "currentColor",
  squop: "var(--squop, #0b6bb5)",
  pot: "var(--pot, #c2500a)",
  accent: "var(--accent, #1d6b4f)",
  extra: "var(--extra, #8447a8)",
  muted: "var(--muted, #66625a)",
  paper: "var(--paper, #fff)",
} as const;

/** What `currentColor` is on white paper. */
export const PRINT_INK = "#1c1b19";

export const FONT_FAMILY = "'Inter Variable', Inter, 'Segoe UI', 'Helvetica Neue', Arial, sans-serif";
export const FONT_SIZE = 12;

export const DASHES = { solid: "none", dashed: "6 4", dotted: "1 4", dashDot: "8 3 1 3" } as const;
export const BAND_OPACITY = 0.16;

export type Shape = "circle" | "square" | "triangle" | "diamond";

/** A series differs from the others in shape and dash as well, so nothing rests on colour alone. */
export interface SeriesStyle {
  readonly colour: string;
  readonly shape: Shape;
  readonly dash: string;
}

export const SERIES = {
  pot: { colour: COLOURS.pot, shape: "circle", dash: DASHES.solid },
  squop: { colour: COLOURS.squop, shape: "square", dash: DASHES.dashed },
  accent: { colour: COLOURS.accent, shape: "diamond", dash: DASHES.dashDot },
  extra: { colour: COLOURS.extra, shape: "triangle", dash: DASHES.dotted },
} as const satisfies Record<string, SeriesStyle>;

/** White letters' edging, so that a label can be read across lines. Spread it into a text mark. */
export const HALO = { stroke: COLOURS.paper, strokeWidth: 3.5, paintOrder: "stroke" } as const;
