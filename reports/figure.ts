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
  /** One SVG, with its legend inside it. */
  draw(context: DrawContext): SVGSVGElement;
  table(): FigureTable;
}
