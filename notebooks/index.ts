import { groups } from "d3";
import { FITTED_NAMES } from "../engine/constants.ts";
import { html, type Content } from "../reports/html.ts";
import { callout, live, section } from "../workbench/shell/cells.ts";
import { NOTEBOOKS, type NotebookEntry } from "../workbench/shell/notebooks.ts";
import { notebook } from "../workbench/shell/page.ts";
import { profile } from "../workbench/shell/study.ts";
import "./index.css";
import { potPicture } from "./start/pot-picture.ts";

const [START, ...WORKBENCH] = NOTEBOOKS;

function standing(): Content {
  const count = FITTED_NAMES.filter(
    (name) => profile.value.constants[name].provenance === "calibrated",
  ).length;
  const sources = html`<a href="constants.html">See where each comes from.</a>`;
  return count === 0
    ? callout(
        "note",
        html`<span>
          Until you measure, the engine plays by invented stand-in numbers, labelled
          <em>reconstructed</em> wherever they appear.
        </span>`,
        "Nothing is calibrated yet",
      )
    : callout(
        "good",
        [`Fitted to measurements: ${count} of the engine’s ${FITTED_NAMES.length} constants. `, sources],
        "Calibrated",
      );
}

function card({ page, name, question, summary }: NotebookEntry): Element {
  return html`<li>
    <a href="${page}.html"><small>${name}</small><strong>${question}</strong><span>${summary}</span></a>
  </li>`;
}

notebook(
  {
    page: "index",
    title: "Tiddlywinks, measured on your own mat",
    lead: "winkbench learns your mat and your hand, predicts your next shots, and says how sure it is.",
  },
  html`<div class="front-door">
    ${potPicture()}
    <div>
      <h2>${START.question}</h2>
      <p>${START.summary}</p>
      <a class="primary" href="${START.page}.html">Start here</a>
    </div>
  </div>`,
  section(
    "The workbench",
    html`<p>
      For those who want the physics. Every number says where it came from, how sure it is, and what to
      measure next.
    </p>`,
    live(standing),
    groups(WORKBENCH, ({ stage }) => stage).map(
      ([stage, entries]) =>
        html`<div class="work-stage">
          <h3>${stage}</h3>
          <ul class="notebook-list">
            ${entries.map(card)}
          </ul>
        </div>`,
    ),
  ),
);
