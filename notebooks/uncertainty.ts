import { html } from "../reports/html.ts";
import { codeView, section } from "../workbench/shell/cells.ts";
import { notebookCells } from "../workbench/shell/editable/notebook-cells.ts";
import { fitControls, fitStatus } from "../workbench/shell/fit-cells.ts";
import { buttons } from "../workbench/shell/inputs.ts";
import { notebook } from "../workbench/shell/page.ts";
import { tex, texBlock } from "../workbench/shell/tex.ts";
import code from "./uncertainty/cells.js?raw";
import {
  bootstrapControls,
  contourControls,
  profileControls,
  reportWithChecks,
} from "./uncertainty/cross-checks.ts";
import { NAMES } from "./uncertainty/names.ts";
import { twoMatsCell } from "./uncertainty/two-mats.ts";

const { cell, added } = notebookCells("uncertainty", NAMES, code);

notebook(
  {
    page: "uncertainty",
    lead: "A 95% interval is a promise: the truth is inside it 19 times in 20. Here is what the promise rests on, and how to tighten it.",
  },
  fitStatus(),
  section(
    "What do the rows pin down?",
    html`<p>
      A hand is not a machine. The offset ${tex`\ell`} strays from shot to shot by a scatter ${tex`s`}, so
      even ${tex`n`} perfectly measured shots leave its mean unsure. A ruler that reads long is worse: its
      error is the same in every row, and never averages away.
    </p>`,
    texBlock`\sigma_\ell^2 \approx \frac{s^2 + \sigma_\text{reading}^2}{n} + \sigma_\text{ruler}^2`,
    fitControls(),
    cell("intervals"),
    codeView(
      import.meta.glob<string>("../calibration/inference/{uncertainty,scatter}.ts", {
        query: "?raw",
        import: "default",
      }),
    ),
  ),
  section(
    "What should I measure next?",
    html`<p>
      Each of these takes a few minutes. They are ranked by how much they would shrink the error bars.
    </p>`,
    cell("advice"),
  ),
  section(
    "Is any row odd?",
    html`<p>
      Each reading is set against what all the others predict for it. No row is ever dropped for you: check an
      odd one, then correct or exclude it in <a href="calibrate.html">Calibrate</a>.
    </p>`,
    cell("outliers"),
    cell("leave one out"),
  ),
  section(
    "Is the model right?",
    html`<p>
      Long, fast shots feel the air. If residuals drift with distance, or ${tex`\chi^2`} is too large for
      chance, the vacuum model is suspect. AIC charges the air model for its extra constant; the lower score
      wins.
    </p>`,
    cell("model"),
  ),
  section(
    "Which constants trade off?",
    html`<p>
      Two constants can each be unsure while a mixture of them is well known. Their joint region is then a
      long, thin strip.
    </p>`,
    cell("correlations"),
    contourControls,
    cell("contours"),
  ),
  section(
    "Do other methods agree?",
    html`<p>
      A profile holds one constant at each value in turn, refits the rest, and sees how much worse the fit
      gets. It uses no priors, so where the rows set no limit, the interval is open.
    </p>`,
    profileControls,
    cell("profiles"),
    html`<p>
      A bootstrap refits many sheets drawn from yours. Its spread should be close to the error bar. The same
      seed gives the same result.
    </p>`,
    bootstrapControls,
    cell("bootstrap"),
    html`<p>The report includes whichever of these checks you have run.</p>`,
    buttons(reportWithChecks),
    codeView(
      import.meta.glob<string>("../calibration/intervals/{profile-interval,bootstrap}.ts", {
        query: "?raw",
        import: "default",
      }),
    ),
  ),
  section(
    "Do two mats differ?",
    html`<p>
      Two fits never give the same numbers. What matters is whether the gap is wider than the noise.
    </p>`,
    twoMatsCell,
  ),
  added,
);
