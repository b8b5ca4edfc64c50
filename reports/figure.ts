export interface DrawContext {
  readonly document: Document;
  /** In CSS pixels. Figures are legible from 320 to 900. */
  readonly width: number;
}

export type Cell = string | number | null;

/** The numbers behind a figure, in the units that its columns name. Never thinned. */
export interface FigureTable {
  readonly columns: string[];
  readonly rows: Cell[][];
}

/** Made by a pure function of results, and shown alike by the notebooks and the report. */
export interface Figure {
  /** The stem of its downloads' file names. */
  readonly name: string;
  readonly title: string;
  readonly caption: string;
  /** What must be known to read it: thinning, invented constants, or why there is nothing to draw. */
  readonly note?: string | undefined;
  /** One SVG, with its legend and its note inside it. */
  draw(context: DrawContext): SVGSVGElement;
  table(): FigureTable;
}
