import { effect } from "@preact/signals-core";
import { formatInterval, formatValue, PURE_NUMBER } from "../calibration/display.ts";
import type { FitResult } from "../calibration/fit/result.ts";
import { flightPageCount, flightsFigure } from "../reports/figures/flights.ts";
import { residualsFigure } from "../reports/figures/residuals.ts";
import { rotationLawFigure } from "../reports/figures/rotation-law.ts";
import { talliesFigure } from "../reports/figures/tallies.ts";
import { live, readouts, section, codeView } from "../workbench/shell/cells.ts";
import { ownCells } from "../workbench/shell/editable/notebook-cells.ts";
import { disagreements, fitControls, reportButton, writeButton } from "../workbench/shell/fit-cells.ts";
import { undoWriteButtons } from "../workbench/shell/history-cells.ts";
import { html, type Content } from "../reports/html.ts";
import { progressBar } from "../workbench/shell/job.ts";
import { fitFigure, fitJob, fitResult } from "../workbench/shell/live-fit.ts";
import { notebook } from "../workbench/shell/page.ts";
import { buttons, pager } from "../workbench/shell/inputs.ts";
import { tex, texBlock } from "../workbench/shell/tex.ts";
import "./calibrate/calibrate.css";
import { constantsTable } from "./calibrate/constants-table.ts";
import { groupsPanel } from "./calibrate/groups.ts";
import { latestScore, predictionsSection } from "./calibrate/predictions.ts";
import { sheetEditor } from "./calibrate/sheet-editor.ts";
import { sheetSources } from "./calibrate/sheet-sources.ts";
import { findings, headline } from "./calibrate/verdict.ts";

const flightPages = pager(() => (fitResult.value ? flightPageCount(fitResult.value) : 0), "flights");

/** A section that is there only when the fit has rows for it. It stays while a slip in a cell stops the fit. */
function sectionIf(hasRows: (result: FitResult) => boolean, ...content: Parameters<typeof section>): Element {
  const element = section(...content);
  element.toggleAttribute("hidden", true);
  effect(() => {
    if (fitResult.value) element.toggleAttribute("hidden", !hasRows(fitResult.value));
  });
  return element;
}

function steadiness(): Content {
  const found = fitResult.value?.hand?.steadiness;
  if (!found) return null;
  return readouts({
    "Size of its slips, where the prior’s is 1": formatValue(found.value, found.sd, PURE_NUMBER),
    "95% interval": formatInterval(found.interval95, found.sd, PURE_NUMBER),
  });
}

notebook(
  {
    page: "calibrate",
    lead: "Bring a sheet of measured shots, or of how many you potted. The fit finds the constants that make the engine reproduce them, and says how sure it is of each.",
  },
  section(
    "The measurements",
    html`<p>
      One row is one shot, drop, press or slide, a tally of tries, or the place where a shot stopped. Put the
      unit in the header, and an error in the cell if you know it: <code>102 ± 2</code>. Click any cell or
      header to change it. Starting from a video? <a href="measure.html">Measure</a> makes the rows.
    </p>`,
    sheetSources(),
    sheetEditor(),
  ),
  section(
    "The constants",
    live(headline),
    live(disagreements),
    live(latestScore),
    constantsTable(),
    buttons(writeButton(), undoWriteButtons(), reportButton()),
    progressBar(fitJob, "Fitting"),
    live(findings),
    fitControls(),
    codeView(
      import.meta.glob<string>(["../calibration/fit/fit.ts", "../calibration/inference/least-squares.ts"], {
        query: "?raw",
        import: "default",
      }),
    ),
  ),
  predictionsSection(),
  groupsPanel(),
  sectionIf(
    ({ hand }) => Boolean(hand?.tallies.length),
    "How steady is the hand?",
    html`<p>
      Every stroke strays a little in force, angle and aim. Tallies fix only the overall size of those slips,
      which is enough to predict the chance from any distance. A filmed series and some stops tell the three
      apart.
    </p>`,
    live(steadiness),
    fitFigure(({ hand }) => (hand ? talliesFigure(hand) : null)),
  ),
  sectionIf(
    ({ rows }) =>
      rows.some(
        ({ launch, row }) => launch !== null && (row.measured.rotation ?? row.measured.spin) !== undefined,
      ),
    "Do the winks turn as the law says?",
    html`<p>
      The felt pushes the wink a distance ${tex`\ell`} from its centre, so speed and spin come in a fixed
      ratio ${tex`c`}. A wink launched at elevation ${tex`\alpha`} has then turned through ${tex`\varphi`}
      when it has gone ${tex`x`} along the mat:
    </p>`,
    texBlock`\varphi = \frac{c\,x}{\cos\alpha}, \qquad c = \frac{\ell}{r^2/4 + h^2/12}`,
    html`<p>
      Here ${tex`r`} and ${tex`h`} are the wink’s radius and thickness. Shots of one style should lie on one
      line through the origin, and its slope gives the offset.
    </p>`,
    fitFigure(rotationLawFigure),
    codeView(
      import.meta.glob<string>(["../engine/laws/launch.ts", "../reports/figures/rotation-law.ts"], {
        query: "?raw",
        import: "default",
      }),
    ),
  ),
  sectionIf(
    (result) => result.rows.some(({ launch }) => launch !== null),
    "Does the engine replay each shot?",
    html`<p>
      No shot’s true speed or elevation is known exactly, so the fit finds them too. These are the engine’s
      flights for the launches it found.
    </p>`,
    fitFigure((result) => flightsFigure(result, flightPages.page.value)),
    flightPages.element,
    codeView(
      import.meta.glob<string>(["../engine/laws/flight.ts", "../reports/figures/flights.ts"], {
        query: "?raw",
        import: "default",
      }),
    ),
  ),
  sectionIf(
    ({ rows }) => rows.some(({ readings }) => readings.length > 0),
    "What is left over?",
    html`<p>
      A residual is what the engine fails to explain, counted in standard deviations. If the model and the
      stated errors are right, about 19 in 20 lie within ±2, they show no pattern, and ${tex`\chi^2`} is near
      its degrees of freedom. <a href="uncertainty.html">Uncertainty</a> looks further.
    </p>`,
    live(
      () =>
        fitResult.value &&
        readouts({
          "χ²": fitResult.value.chiSquare.toFixed(1),
          "Degrees of freedom": String(fitResult.value.degreesOfFreedom),
          Outliers: String(fitResult.value.outliers.length),
        }),
    ),
    fitFigure(residualsFigure),
    codeView(
      import.meta.glob<string>("../reports/figures/residuals.ts", { query: "?raw", import: "default" }),
    ),
  ),
  ownCells("calibrate"),
);
