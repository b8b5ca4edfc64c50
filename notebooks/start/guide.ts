/** Everything after the mat has its name. */
import { signal } from "@preact/signals-core";
import { pottingFigure } from "../../reports/figures/potting.ts";
import { html, type Content } from "../../reports/html.ts";
import { disclosure, live, section } from "../../workbench/shell/cells.ts";
import { figureCell } from "../../workbench/shell/figure-cell.ts";
import { button } from "../../workbench/shell/inputs.ts";
import { progressBar } from "../../workbench/shell/job.ts";
import { worksOffline } from "../../workbench/shell/offline.ts";
import { shownWhile } from "../../workbench/shell/page.ts";
import { practiceLink } from "../../workbench/shell/practice-link.ts";
import { headline, progressByDate, suitedShots } from "./answer.ts";
import { filmCard } from "./film.ts";
import { answer, answerJob, savedAnswer } from "./live-answer.ts";
import { matForm } from "./mat.ts";
import { followTests, testCard } from "./test-round.ts";
import { triesCard } from "./tries.ts";

function playButton(): Element {
  const isBusy = signal(false);
  async function play(): Promise<void> {
    isBusy.value = true;
    const { potting } = await savedAnswer().finally(() => (isBusy.value = false));
    if (potting)
      location.assign(
        `${practiceLink({ ...potting.shot, target: "pot", distance: potting.shot.target.distance })}&view=simple`,
      );
  }
  return button("Play on your mat", play, { look: "primary", disabled: () => isBusy.value });
}

function aboutTheMat(): Content {
  const mat =
    (answer.value?.filmed ?? 0) > 0
      ? "Winks fly as they did in your clip."
      : "Until you film a few shots, the felt is a stand-in for yours.";
  return html`<p>The board plays with a hand as steady as yours. ${mat}</p>`;
}

export function guide(): Content {
  const hasPots = (): boolean => Boolean(answer.value?.potting);
  queueMicrotask(followTests);
  return html`<div class="guide-steps">
    <div class="shooting">${triesCard()} ${filmCard()}</div>
    ${section(
      "Your answer",
      progressBar(answerJob, "Working it out"),
      live(headline),
      figureCell(() => (answer.value?.potting ? pottingFigure(answer.value.potting) : null)),
    )}
    ${shownWhile(() => (answer.value?.shots.length ?? 0) > 0, section("Which shot suits you", live(suitedShots)))}
    ${shownWhile(
      hasPots,
      section("Your progress", live(progressByDate)),
      section("Put it to the test", testCard()),
      section("Play", html`<div class="card">${live(aboutTheMat)}${playButton()}</div>`),
    )}
    ${disclosure("Start another mat, or another player", matForm())}
    ${live(() => (worksOffline.value ? html`<p class="small">winkbench now works on this device without a connection. Add it to your home screen from the browser’s menu.</p>` : null))}
  </div>`;
}
