/** What the pages that predict a shot must say of the model behind it. */
import { airGapOf, describeAirGap } from "../calibration/air-gap.ts";
import type { ChosenShot } from "../calibration/attitude.ts";
import type { Constants } from "../engine/constants.ts";
import { html, type Content } from "../reports/html.ts";

/** Nothing, unless vacuum overstates the shot by enough to matter. */
export function airNote(constants: Constants, shot: ChosenShot | null, name?: string): Content {
  const gap = shot && airGapOf(constants, shot);
  if (gap === null) return null;
  return html`<p class="small air-note">
    ${describeAirGap(gap, name)} To allow for drag, choose the flight model Air in
    <a href="calibrate.html">Calibrate</a> and write the fit.
  </p>`;
}
