import { formatConstant, titleOf } from "../../../calibration/display.ts";
import type { FeltComparison } from "../../../calibration/fit/result.ts";
import {
  AIR_DENSITY,
  FELT_MODELS,
  type ConstantName,
  type FeltModel,
  type FlightModel,
} from "../../../engine/constants.ts";
import { REFERENCE_DEPTH } from "../../../engine/laws/felt.ts";
import { MILLIMETRE } from "../../../engine/units.ts";
import { html, type Content } from "../../html.ts";
import { paragraphs, scoresTable, table, unbroken, type Section } from "../section.ts";
import { labelOf } from "./constants.ts";

/** What the fit takes as given. */
const EQUIPMENT: readonly ConstantName[] = [
  "largeDiameter",
  "smallDiameter",
  "winkThickness",
  "largeMass",
  "smallMass",
  "feltThickness",
];

const FLIGHT: Record<FlightModel, () => Content> = {
  vacuum: () =>
    html`Flight is in vacuum, where the last of these is exact. In air a wink turns more, and the longer the
    shot, the larger the share.`,
  air: () =>
    html`Flight is in air of ${AIR_DENSITY} kg/m³, which slows the wink with a constant drag coefficient and
    leaves its spin alone, so a wink turns a little more than the last of these says.`,
};

const SPEED: Record<FeltModel, () => Content> = {
  linear: () => html`<span><i>v</i> = <i>F</i> √(<i>η</i> / <i>mKA</i>)</span>`,
  power: () => html`<span><i>v</i> = √(2<i>η F d</i> / (<i>p</i> + 1)<i>m</i>)</span>`,
};

const BED: Record<FeltModel, () => Content> = {
  linear: () => html.fragment`of stiffness <i>K</i>`,
  power: () =>
    html.fragment`that stiffen: at the depth <i>d</i> its pressure is <i>K d</i>₀ (<i>d</i> / <i>d</i>₀)<sup><i>p</i></sup>, with stiffness <i>K</i>, exponent <i>p</i> and <i>d</i>₀ = ${REFERENCE_DEPTH / MILLIMETRE} mm`,
};

function feltLaws(comparison: FeltComparison): Content {
  return [
    html`<h3>Does the felt stiffen?</h3>`,
    paragraphs(comparison.message),
    scoresTable("The two laws of the felt", "Law", FELT_MODELS, comparison),
    paragraphs(
      "Each law is scored in the flight model that suits it best, and may leave out an outlier at a cost in AIC. So its χ² can differ from that of the fit above.",
    ),
  ];
}

const launch = (felt: FeltModel): Content => html.fragment`<p>
    A wink is a uniform disc of mass <i>m</i>, face area <i>A</i> and radius of gyration <i>k</i> about a
    diameter. The felt is a bed of springs ${BED[felt]()}. The squidger presses with force <i>F</i> and
    slides off, and the felt gives back the share <i>η</i> of the energy it holds, as one impulse at the
    offset <i>ℓ</i> from the centre. The offset runs linearly with tilt from its squop value to its pot value,
    and strays from shot to shot by the scatter. Launched at the angle <i>α</i>, the wink has speed <i>v</i>,
    spin <i>ω</i>, and after a distance <i>x</i> has turned by <i>φ</i>:
  </p>
  <p class="formula">
    ${SPEED[felt]()}
    <span><i>c</i> = <i>ω</i> / <i>v</i> = <i>ℓ</i> / <i>k</i>²</span>
    <span><i>φ</i> = <i>c x</i> / cos <i>α</i></span>
  </p>`;

const limits = (): Content => html.fragment`<h3>Limits</h3>
  <ul>
    <li>
      Flights cannot tell stiffness from energy return. With forces they give one combination of the two;
      only a press separates them.
    </li>
    <li>
      The release is a single impulse. The wink starts level, and tumbles forward unless its row says
      otherwise: no source gives the usual sense.
    </li>
    <li>
      A flight ends where the wink’s centre comes down to the landing height. A leaning rim touches the felt
      sooner, which for a pot can be 30° to 50° of rotation earlier.
    </li>
    <li>
      The angle is the wink’s own launch elevation. Nothing here relates it to how the squidger is held.
    </li>
    <li>
      Restitution and friction are fitted to flat drops and slides. Edge landings and rolling follow from the
      same contact law, untested by these rows, and where a wink comes to rest is never fitted.
    </li>
    <li>
      The intervals leave out any error in the equipment below. An error in a wink’s mass passes straight into
      the energy return.
    </li>
  </ul>`;

export const MODEL: Section = {
  id: "model",
  title: "The model and its limits",
  body: ({ result, profile }) => [
    launch(result.engine.felt ?? "linear"),
    html`<p>
      ${FLIGHT[result.model]()} Presses, drops and slides are predicted by the engine’s contact simulation.
      The fit is weighted least squares with weak priors, in which each shot’s true launch is an unknown of
      its own and every reading has an error.
    </p>`,
    result.feltComparison?.decisive ? feltLaws(result.feltComparison) : null,
    limits(),
    table(
      "Equipment, taken as given",
      ["Quantity", "Value", "Label", "Source"],
      EQUIPMENT.map((name) => {
        const { value, sd, provenance, source } = profile.constants[name];
        return [
          unbroken(titleOf(name)),
          unbroken(formatConstant(name, value, sd)),
          labelOf(provenance),
          source,
        ];
      }),
    ),
  ],
};
