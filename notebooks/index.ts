import { signal } from "@preact/signals-core";
import { calibrationOf } from "../calibration/attitude.ts";
import { DEGREES, titleOf } from "../calibration/display.ts";
import { FITTED_NAMES } from "../engine/constants.ts";
import { solveLanding } from "../engine/solver.ts";
import type { Figure } from "../reports/figure.ts";
import { strobeFigure } from "../reports/figures/attitude/strobe.ts";
import { listOf } from "../engine/words.ts";
import { constants, profile } from "../workbench/shell/study.ts";
import { callout, live, section } from "../workbench/shell/cells.ts";
import { type Content, html } from "../reports/html.ts";
import { figureCell } from "../workbench/shell/figure-cell.ts";
import { controls, slider } from "../workbench/shell/inputs.ts";
import { NOTEBOOKS } from "../workbench/shell/notebooks.ts";
import { notebook } from "../workbench/shell/page.ts";
import "./index.css";

const tilt = signal(1);
const angle = signal(50);
const DISTANCE = 0.15;

function shotFigure(): Figure | null {
  const style = { size: "large", tilt: tilt.value, angle: angle.value * DEGREES.size } as const;
  const landing = solveLanding(constants.value, style, DISTANCE);
  if (!landing.solved) return null;
  return strobeFigure(calibrationOf(profile.value), { ...style, force: Number(landing.force.toFixed(2)) });
}

function standing(): Content {
  const calibrated = FITTED_NAMES.filter((name) => profile.value.constants[name].provenance === "calibrated");
  if (calibrated.length === 0) {
    return callout(
      "warning",
      html`<span>
        The engine is playing by invented stand-in numbers, labelled <em>reconstructed</em> wherever they
        appear. <a href="calibrate.html">Calibrate it</a> with shots of your own.
      </span>`,
      "Nothing is calibrated yet",
    );
  }
  const names = listOf(calibrated.map((name) => titleOf(name).toLowerCase()));
  return callout(
    "good",
    html`<span
      >Fitted to measurements: ${names}. <a href="constants.html">See where the rest come from.</a></span
    >`,
    "Calibrated",
  );
}

notebook(
  {
    page: "index",
    title: "The physics of your tiddlywinks mat",
    lead: "Measure a few shots. winkbench fits a physics engine to them, shows where your shots can go, and lets you play on the result. Every number says where it came from, how sure it is, and what to measure next.",
  },
  figureCell(shotFigure),
  controls(
    slider(tilt, { label: "Tilt (0 squop-style, 1 pot-style)", min: 0, max: 1, step: 0.01 }),
    slider(angle, { label: "Angle (°)", min: 25, max: 70, step: 1 }),
  ),
  live(standing),
  section(
    "The notebooks",
    html`<ol class="notebook-list">
      ${NOTEBOOKS.map(
        ({ page, name, question, summary }) =>
          html`<li>
            <a href="${page}.html"
              ><small>${name}</small><strong>${question}</strong><span>${summary}</span></a
            >
          </li>`,
      )}
    </ol>`,
  ),
);
