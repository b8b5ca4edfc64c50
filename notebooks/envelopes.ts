import { computed } from "@preact/signals-core";
import { describeBasis, reconstructedOf } from "../reports/figures/envelope/descriptions.ts";
import { profile } from "../workbench/shell/study.ts";
import { callout, live, section } from "../workbench/shell/cells.ts";
import { type Content, html } from "../reports/html.ts";
import { ownCells } from "../workbench/shell/editable/notebook-cells.ts";
import { button, buttons, controls } from "../workbench/shell/inputs.ts";
import { notebook } from "../workbench/shell/page.ts";
import { bestShotSection } from "./envelopes/best-shot.ts";
import { potSection, squopSection } from "./envelopes/chances.ts";
import "./envelopes/envelopes.css";
import { envelope, fitShareSection, reachSection, spreadSection } from "./envelopes/one-shot.ts";
import { aim, chosen, effortChoice, hand, nextSeed, resetSettings } from "./envelopes/settings.ts";

function basisNote(): Content {
  const sentences = describeBasis(profile.value, null, ["pot", "squop"]).map(
    (sentence) => html`<p>${sentence}</p>`,
  );
  if (sentences.length === 0) return null;
  if (reconstructedOf(profile.value, null).length === 0)
    return callout("note", sentences, "Still reconstructed");
  const cure = html`<p>
    To begin, bring a sheet to <a href="calibrate.html">Calibrate</a> and write the fit to the engine.
  </p>`;
  return callout("warning", [sentences, cure].flat(), "Not measured on your mat");
}

notebook(
  {
    page: "envelopes",
    lead: "One stroke has one ending, but a player has a spread. This page plays thousands of shots on the full engine, to show where yours will go and which to choose.",
  },
  live(basisNote),
  reachSection(),
  spreadSection(),
  fitShareSection(),
  potSection(),
  squopSection(),
  bestShotSection(),
  section(
    "How much is luck?",
    html`<p>
      The ± beside a chance is one standard deviation of its sampling, and four times the shots halve it.
      Every shot has its own stream of random numbers, so one seed always gives the same page. Try another:
      whatever moves was luck.
    </p>`,
    controls(
      effortChoice(),
      buttons(
        button("Try another seed", nextSeed),
        live(() => html`<span class="small">Seed ${chosen.seed.value}</span>`),
      ),
      buttons(button("Reset every control", resetSettings)),
    ),
  ),
  envelope.shownIn(
    ownCells("envelopes", { shot: computed(() => aim.value.shot), hand, envelope: envelope.result }),
  ),
);
