import { html } from "../reports/html.ts";
import { codeView, section } from "../workbench/shell/cells.ts";
import { notebookCells } from "../workbench/shell/editable/notebook-cells.ts";
import { feltChoice, fitStatus, writeButton } from "../workbench/shell/fit-cells.ts";
import { undoWriteButtons } from "../workbench/shell/history-cells.ts";
import { buttons, controls, slider } from "../workbench/shell/inputs.ts";
import { notebook } from "../workbench/shell/page.ts";
import { tex, texBlock } from "../workbench/shell/tex.ts";
import "./calibrate/calibrate.css";
import { sheetEditor } from "./calibrate/sheet-editor.ts";
import { sheetDropZone } from "./calibrate/sheet-sources.ts";
import code from "./felt/cells.js?raw";
import { rowForm } from "./felt/row-form.ts";
import { NAMES, sliders } from "./felt/settings.ts";

const { cell, added } = notebookCells("felt", NAMES, code);

notebook(
  {
    page: "felt",
    lead: "The felt is the spring that launches a wink, and the cushion that stops it. Three tests on a kitchen table give its three numbers.",
  },
  fitStatus(),
  section(
    "How far does a wink sink?",
    html`<p>
      The felt is a bed of springs with stiffness ${tex`K`}. Under a load ${tex`F`}, a wink of face area
      ${tex`A`} sinks in proportion, until the felt is half crushed and stiffens.
    </p>`,
    texBlock`d = \frac{F}{K A}`,
    html`<p>
      Real felt may stiffen from the start. The power law allows for that with an exponent ${tex`p`}, which is
      1 for linear felt. With ${tex`d_0 = 0.2\text{ mm}`},
    </p>`,
    texBlock`\frac{F}{A} = K d_0 \left(\frac{d}{d_0}\right)^p.`,
    html`<p>
      Flights cannot give ${tex`K`}: a stiff felt that returns much of its energy shoots just like a soft one
      that returns little. A press tells them apart.
    </p>`,
    rowForm("press", { load: "Load pressed with", depth: "Depth it sank" }),
    cell("press"),
    cell("linear or stiffening"),
    controls(feltChoice(), slider(sliders.load, { label: "Load (N)", min: 0.5, max: 40, step: 0.5 })),
    cell("predicted depth"),
  ),
  section(
    "How high does it bounce?",
    html`<p>
      Dropped flat from a height ${tex`H`}, a wink keeps the share ${tex`e`} of its speed. The curve comes
      from the same contact simulation that the board plays on, not from the formula.
    </p>`,
    texBlock`H_\text{rebound} = e^2 H`,
    rowForm("drop", { dropHeight: "Dropped from", reboundHeight: "Rebounded to" }),
    cell("drop"),
    controls(slider(sliders.dropHeight, { label: "Drop height (mm)", min: 20, max: 500, step: 10 })),
    cell("predicted rebound"),
  ),
  section(
    "How far does it slide?",
    html`<p>
      Friction ${tex`\mu`} stops a wink that slides flat at speed ${tex`v`}. Or tip the mat on a tray, and
      note the angle ${tex`\theta`} at which a wink starts to slip.
    </p>`,
    texBlock`s = \frac{v^2}{2 \mu g}, \qquad \tan\theta = \mu`,
    rowForm("slide", { speed: "Starting speed", slideDistance: "Distance it slid" }),
    cell("slide"),
    rowForm("slide", { slipAngle: "Angle at which it slipped" }, "slip"),
    cell("slip"),
    controls(slider(sliders.speed, { label: "Speed (m/s)", min: 0.1, max: 2, step: 0.05 })),
    cell("predicted slide"),
    cell("helpers"),
    html`<p>
      The <a href="measure.html">Measure</a> notebook says how to do each test with household things.
    </p>`,
    codeView(
      import.meta.glob<string>(["../engine/felt-trials.ts", "../reports/figures/felt.ts"], {
        query: "?raw",
        import: "default",
      }),
    ),
  ),
  section(
    "Keep the result",
    html`<p>
      These are the study’s sheets, the same as in <a href="calibrate.html">Calibrate</a>. Correct a reading
      here, or give its error: <code>52 ± 2</code>. Writing saves the fit of them all.
    </p>`,
    sheetDropZone(),
    sheetEditor(),
    buttons(writeButton(), undoWriteButtons()),
  ),
  added,
);
