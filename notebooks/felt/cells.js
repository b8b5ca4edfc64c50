// @ts-check
// The page's cells, each under its `// %%` line. The lines above the first never run: they give the compiler the scope.
/** @import { Scope } from "../../workbench/shell/editable/scope.ts" */
/** @import { NAMES } from "./settings.ts" */
export const {
  fit,
  figures,
  reboundHeight,
  sinkDepth,
  slideDistance,
  winkOf,
  html,
  readouts,
  provenanceBadge,
  formatConstant,
  formatValue,
  titleOf,
  load,
  dropHeight,
  speed,
} = /** @type {Scope<typeof NAMES>} */ ({});

// %% press
fit.rows.some(({ row }) => row.measured.depth) ? figures.press(fit) : null;

// %% predicted depth
prediction("feltStiffness", "A large wink should sink", (constants, wink) =>
  sinkDepth(constants, wink, load),
);

// %% prediction
/**
 * Shows a constant, and the length that the engine predicts from it for a large wink, with its error.
 * @param {keyof typeof fit.constants} name
 * @param {string} label
 * @param {(constants: typeof fit.engine, wink: ReturnType<typeof winkOf>) => number} trial
 */
function prediction(name, label, trial) {
  const { value, sd, status, provenance, explanation } = fit.constants[name];
  const wink = winkOf(fit.engine, "large");
  const length = trial(fit.engine, wink);
  // Downwards, since a slope at the upper bound must not step past it.
  const nudged = trial({ ...fit.engine, [name]: 0.99 * value }, wink);
  const error = (Math.abs(length - nudged) / (0.01 * value)) * sd;
  return [
    readouts({
      [titleOf(name)]: [formatConstant(name, value, sd), " ", provenanceBadge(provenance)],
      [label]: formatValue(length, error, { symbol: "mm", size: 0.001 }),
    }),
    status === "determined" ? null : html`<p class="small">${explanation}</p>`,
  ];
}

// %% drop
fit.rows.some(({ row }) => row.measured.reboundHeight) ? figures.drop(fit) : null;

// %% predicted rebound
prediction("matRestitution", "It should rebound to", (constants, wink) =>
  reboundHeight(constants, wink, dropHeight),
);

// %% slide
fit.rows.some(({ row }) => row.measured.slideDistance) ? figures.slide(fit) : null;

// %% slip
figures.slip(fit);

// %% predicted slide
prediction("matFriction", "It should slide", (constants, wink) => slideDistance(constants, wink, speed));
