import { unmeasuredNote } from "../reports/figures/attitude/descriptions.ts";
import { html, type Content } from "../reports/html.ts";
import { callout, codeView, live, section } from "../workbench/shell/cells.ts";
import { notebookCells } from "../workbench/shell/editable/notebook-cells.ts";
import { button, buttons, controls } from "../workbench/shell/inputs.ts";
import { notebook } from "../workbench/shell/page.ts";
import { tex, texBlock } from "../workbench/shell/tex.ts";
import code from "./attitude/cells.js?raw";
import {
  calibration,
  NAMES,
  playFlight,
  shot,
  sliderFor,
  spinChoice,
  squidgerChooser,
  winkChoice,
} from "./attitude/settings.ts";
import { airNote } from "./model-notes.ts";

const { cell, added } = notebookCells("attitude", NAMES, code);

function provenanceNote(): Content {
  const [note] = unmeasuredNote(calibration.value);
  if (note === undefined) return null;
  return callout(
    "note",
    html`${note} To see how your own shots land, fit them in <a href="calibrate.html">Calibrate</a> and write
      the result to the engine.`,
    "Not measured",
  );
}

notebook(
  {
    page: "attitude",
    lead: "A pot tumbles and a squop stays nearly level. How far a wink turns on its way is set by the squidger’s tilt and the launch angle. Force only decides where it comes down.",
  },
  live(provenanceNote),
  section(
    "One shot",
    html`<p>
      Tilt moves the felt’s push away from the wink’s centre, and so gives it spin. Try to land this one flat.
    </p>`,
    controls(
      sliderFor("tilt"),
      sliderFor("angle"),
      sliderFor("force"),
      winkChoice(),
      spinChoice(),
      squidgerChooser(),
    ),
    cell("strobe"),
    cell("landing"),
    buttons(button("Play in slow motion", playFlight)),
    live(() => airNote(calibration.value.engine, shot.value)),
  ),
  section(
    "Where does it land flat?",
    html`<p>
      Rotation grows in step with distance, ${tex`\varphi = c\,x/\cos\alpha`}, so flat landings come at even
      intervals. Between them a leaning rim touches early, and cuts the turn short. The bands widen with
      distance too: a long shot’s attitude is much harder to call than a short one’s. The points are the shots
      on the <a href="calibrate.html">Calibrate</a> page.
    </p>`,
    controls(sliderFor("tilt"), sliderFor("angle")),
    cell("rotation against distance"),
    codeView(
      import.meta.glob<string>(["../calibration/attitude.ts", "../engine/laws/launch.ts"], {
        query: "?raw",
        import: "default",
      }),
    ),
  ),
  section(
    "Which tilt and angle suit a distance?",
    html`<p>
      Choose how far the wink must go. With any tilt and angle on a shaded stripe it touches flat, and a wide
      stripe forgives a poor stroke.
    </p>`,
    controls(sliderFor("distance"), sliderFor("tilt"), sliderFor("angle")),
    cell("attitude map"),
  ),
  section(
    "Does force matter?",
    html`<p>A harder shot spins faster, but it also gets there sooner, and the two cancel.</p>`,
    controls(sliderFor("force"), sliderFor("tilt")),
    cell("forces"),
  ),
  section(
    "Why it is so",
    html`<p>
      The felt throws the wink with one impulse ${tex`J`}, at a distance ${tex`\ell`} from its centre. The
      same impulse gives it both its speed and its spin. For a disc of mass ${tex`m`}, radius ${tex`r`} and
      thickness ${tex`h`}, with ${tex`k^2 = r^2/4 + h^2/12`},
    </p>`,
    texBlock`v = \frac{J}{m}, \qquad \omega = \frac{J\ell}{mk^2}.`,
    html`<p>
      Their ratio, ${tex`c = \omega/v = \ell/k^2`}, holds no ${tex`J`}. Without air, neither the spin nor the
      forward speed ${tex`v\cos\alpha`} changes in flight, so on passing a distance ${tex`x`} the wink has
      turned by
    </p>`,
    texBlock`\varphi = \omega t = \omega\,\frac{x}{v\cos\alpha} = \frac{c\,x}{\cos\alpha}.`,
    html`<p>
      It is flat after each half turn, at ${tex`x = n\pi\cos\alpha/c`}. A small wink has about half the
      ${tex`k^2`} of a large one, so it turns nearly twice as much.
    </p>`,
    html`<p>
      The law follows the centre, but the rim touches first. It hangs about ${tex`r\,|\sin\varphi|`} below the
      centre, so the flight ends at the first moment, on the way down, when the centre’s height is
    </p>`,
    texBlock`y = r\,|\sin\varphi| - \tfrac{h}{2}\,(1 - |\cos\varphi|).`,
    html`<p>
      As a wink turns level, its lower rim rises at ${tex`r\omega`} while its centre falls at
      ${tex`v\sin\alpha`}. So if ${tex`c\,r > \sin\alpha`}, the rim has already met the mat, and no force
      lands the wink quite flat. Backspin changes none of this, except which rim is the lower.
    </p>`,
    codeView(
      import.meta.glob<string>(["../engine/laws/flight.ts", "../engine/touchdown.ts"], {
        query: "?raw",
        import: "default",
      }),
    ),
  ),
  section(
    "How much does air change it?",
    cell("your shot in air"),
    controls(sliderFor("angle"), winkChoice()),
    cell("air against distance"),
  ),
  added,
);
