import { range } from "d3";
import { InputError } from "../../engine/input-error.ts";
import type { Figure } from "../figure.ts";
import { html, withDocument, type Content } from "../html.ts";
import { escapeText, serialiseHtml } from "../markup.ts";
import { verdictOf } from "../verdict.ts";
import { listOf } from "../../engine/words.ts";
import type { ReportInput, Section, SectionContext } from "./section.ts";
import { CONSTANTS } from "./sections/constants.ts";
import { ADVICE, CROSS_CHECKS, RESIDUALS, WARNINGS } from "./sections/diagnosis.ts";
import { ENVELOPE } from "./sections/envelope.ts";
import { ATTITUDE, CORRELATIONS, FELT, FLIGHTS, ROTATION } from "./sections/figures.ts";
import { GROUPS } from "./sections/groups.ts";
import { HAND, PREDICTIONS } from "./sections/hand.ts";
import { MODEL } from "./sections/model.ts";
import { REPRODUCE } from "./sections/reproduce.ts";
import { ROWS } from "./sections/rows.ts";
import { STYLE } from "./style.ts";

/** In order, after the verdict. To add to the report, write a `Section` and list it here. */
const SECTIONS: readonly Section[] = [
  CONSTANTS,
  GROUPS,
  HAND,
  PREDICTIONS,
  ROTATION,
  FLIGHTS,
  FELT,
  RESIDUALS,
  CORRELATIONS,
  CROSS_CHECKS,
  ATTITUDE,
  ENVELOPE,
  ADVICE,
  WARNINGS,
  MODEL,
  ROWS,
  REPRODUCE,
];

/** In pixels. On paper a figure shrinks by a sixth, which brings its text to the captions' size and lets two share a page. */
const WIDTHS = { page: 780, half: 378, phone: 358 };
const MOST_FILES = 4;

/** One HTML file that needs no network and no script. It holds no date, so the same input gives the same bytes. */
export function buildReport(input: ReportInput): string {
  return reportWithFigures(input).page;
}

/** The report, and its figures in the order of their numbers. */
export function reportWithFigures(input: ReportInput): { page: string; figures: Figure[] } {
  const { result, version } = input;
  if (!result.converged) throw new InputError(`There is no report. ${verdictOf(result).headline}`);
  const files = listOf(
    result.sheets.map(({ file }) => file),
    MOST_FILES,
  );
  const figures: Figure[] = [];
  const page = `<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="generator" content="winkbench ${escapeText(version)}">
<title>Calibration report: ${escapeText(files)}</title>
<style>${STYLE}</style>
</head>
<body>
${withDocument(input.document, () => bodyOf(input, files, figures).map(serialiseHtml).join("\n"))}
</body>
</html>
`;
  return { page, figures };
}

/** Each figure that a section draws is added to `numbered`. */
function bodyOf(input: ReportInput, files: string, numbered: Figure[]): Element[] {
  const { result, profile, version } = input;
  const context = contextOf(input, numbered);
  const sections = SECTIONS.map((section) => {
    const first = numbered.length + 1;
    const content = section.body(context);
    return { ...section, content, figures: figureNumbers(first, numbered.length) };
  }).filter(({ content }) => content !== null);
  return [
    html`<header>
      <h1>Tiddlywinks calibration report</h1>
      <p class="byline">
        ${files} · profile “${profile.name}” · ${result.model}
        model${result.engine.felt === "power" ? " · power-law felt" : null} · winkbench ${version}
      </p>
    </header>`,
    html`<main>
      ${verdict(input)}
      <nav aria-label="Contents">
        <ol>
          ${sections.map(({ id, title }) => html`<li><a href="#${id}">${title}</a></li>`)}
        </ol>
      </nav>
      ${sections.map(({ id, title, content, figures }, index) =>
        withOpening(
          html`<section id="${id}">
            <h2 data-figures=${figures}><span>${index + 1}</span> ${title}</h2>
            ${content}
          </section>`,
        ),
      )}
    </main>`,
  ];
}

/** On paper a figure may move to a later page, so a heading says which are its own. */
function figureNumbers(first: number, last: number): string | null {
  if (last < first) return null;
  if (last === first) return `Figure ${first}`;
  return `Figures ${first} ${last === first + 1 ? "and" : "to"} ${last}`;
}

/** Binds a heading to its first paragraph. Chromium forgets `break-after` beside a figure that has floated. */
function withOpening(section: Element): Element {
  const [heading, first] = section.children;
  if (first?.localName === "p") section.prepend(html`<div class="opening">${heading}${first}</div>`);
  return section;
}

function verdict({ result }: ReportInput): Content {
  const { headline, findings: all } = verdictOf(result);
  // The section on the constants holds the rest.
  const findings = all.filter(({ topic }) => topic !== "untouched");
  return html`<section id="verdict">
    <h2>Verdict</h2>
    <p class="headline">${headline}</p>
    <dl>
      ${findings.map(
        ({ topic, heading, lines }) =>
          html`<div class="${topic}">
            <dt>${heading}</dt>
            <dd>${lines.map((line) => html`<p>${line.replaceAll(" ± ", "\u00a0±\u00a0")}</p>`)}</dd>
          </div>`,
      )}
    </dl>
  </section>`;
}

function contextOf(input: ReportInput, numbered: Figure[]): SectionContext {
  const plot = (figure: Figure, size: keyof typeof WIDTHS): Content =>
    html`<div class="plot ${size}">${figure.draw({ document: input.document, width: WIDTHS[size] })}</div>`;
  // With no script to redraw it, a wide figure comes with a second drawing that a phone shows in its place.
  const drawn = (figure: Figure, ...sizes: (keyof typeof WIDTHS)[]): Content =>
    html`<figure id="figure-${figure.name}">
      ${sizes.map((size) => plot(figure, size))}
      <figcaption>
        <strong>Figure ${numbered.push(figure)}. ${figure.title}.</strong> ${figure.caption}
      </figcaption>
    </figure>`;
  return {
    ...input,
    figure: (figure) => drawn(figure, "page", "phone"),
    pairs: (figures) =>
      range(0, figures.length, 2).map(
        (first) =>
          html`<div class="pair">
            ${figures.slice(first, first + 2).map((figure) => drawn(figure, "half"))}
          </div>`,
      ),
  };
}
