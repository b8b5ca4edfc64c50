import type { ReportEnvelope } from "../../calibration/report-shots.ts";
import type {
  BootstrapResult,
  Contour,
  FitOptions,
  FitResult,
  ModelScore,
  ProfileInterval,
} from "../../calibration/fit/result.ts";
import type { Profile } from "../../calibration/profile/profile.ts";
import type { Study } from "../../calibration/study/study.ts";
import { capitalised } from "../../engine/words.ts";
import type { Figure } from "../figure.ts";
import { dataTable, html, type Content } from "../html.ts";

export interface ReportInput {
  readonly result: FitResult;
  /** The profile that the fit was given: the "old" of old against new. */
  readonly profile: Profile;
  readonly options: FitOptions;
  /** Of winkbench. */
  readonly version: string;
  /** Any DOM, to draw in. Nothing is attached to it. */
  readonly document: Document;
  readonly crossChecks?: {
    readonly profileIntervals?: readonly ProfileInterval[];
    readonly contours?: readonly Contour[];
    readonly bootstrap?: BootstrapResult;
  };
  readonly seed?: number;
  /** From `sampleForReport`, where that was run in a worker. Otherwise the report runs it. */
  readonly envelope?: ReportEnvelope;
  /** The name of the profile's file, for the command, unless it is the default one. */
  readonly profileFile?: string;
  /** The sheets are the bundled ones, so the command names none. */
  readonly bundled?: boolean;
  /** The study that was fitted. The report carries it, as the one file that reproduces it. */
  readonly study?: Study;
  /** The name for that file, unless it is to come from the study's. */
  readonly studyFile?: string;
}

export interface SectionContext extends ReportInput {
  /** A numbered, captioned figure at the width of the page. */
  figure(this: void, figure: Figure): Content;
  /** Figures two abreast. */
  pairs(this: void, figures: readonly Figure[]): Content;
}

export interface Section {
  readonly id: string;
  readonly title: string;
  /** Null leaves the section out. */
  body(context: SectionContext): Content;
}

export function paragraphs(...texts: readonly (string | null | undefined)[]): Content {
  return texts.map((text) => (text ? html`<p>${text}</p>` : null));
}

/** A table of no more rows is printed on one page. */
const SHORT_TABLE = 10;

/** With no script to turn it into cards, a wide table scrolls, and so must take the keyboard's focus. */
export function table(
  caption: string,
  columns: readonly string[],
  rows: readonly (readonly Content[])[],
  look: "plain" | "dense" = "plain",
): Content {
  const frame = dataTable(caption, columns, rows, { look, captioned: true });
  for (const [name, value] of Object.entries({ tabindex: "0", role: "region", "aria-label": caption }))
    frame.setAttribute(name, value);
  if (rows.length <= SHORT_TABLE) frame.classList.add("short");
  return frame;
}

/** A value that must not break across lines. */
export function unbroken(text: string): Content {
  return html`<span class="unbroken">${text}</span>`;
}

export function aside(text: string): Content {
  return [" ", html`<small>${text}</small>`];
}

/** Rival models by χ² and AIC. `heading` says what they are. */
export function scoresTable<Name extends string>(
  caption: string,
  heading: string,
  names: readonly Name[],
  comparison: Readonly<Record<NoInfer<Name>, ModelScore>> & { readonly preferred: NoInfer<Name> },
): Content {
  const rows = names.map((name) => {
    const { chiSquare, degreesOfFreedom, aic } = comparison[name];
    const aboveBest = aic - comparison[comparison.preferred].aic;
    return [capitalised(name), chiSquare.toFixed(1), Math.round(degreesOfFreedom), aboveBest.toFixed(1)];
  });
  return table(caption, [heading, "χ²", "Degrees of freedom", "AIC above the best"], rows);
}
