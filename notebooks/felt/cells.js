// @ts-check
// The page's cells, each under its `// %%` line. The lines above the first never run: they give the compiler the scope.
/** @import { Scope } from "../../workbench/shell/editable/scope.ts" */
/** @import { NAMES } from "./settings.ts" */
export const {
  fit,
  figures,
  propagate,
  reboundHeight,
  sinkDepth,
  slideDistance,
  winkOf,
  html,
  callout,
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

// %% linear or stiffening
fit.feltComparison?.decisive ? callout("note", fit.feltComparison.message, "Linear, or stiffening?") : null;

// %% predicted depth
// On felt that stiffens, the two constants err together, and `propagate` allows for that.
prediction(
  fit.names.filter((name) => name === "feltStiffness" || name === "feltExponent"),
  "A large wink should sink",
  propagate(fit, (constants) => sinkDepth(constants, winkOf(constants, "large"), load)),
);

// %% helpers
/**
 * Shows some constants, and a length that the engine predicts from them.
 * @param {typeof fit.names} names
 * @param {string} label
 * @param {{value: number, sd: number}} length
 */
function prediction(names, label, length) {
  const constants = names.map((name) => ({ name, ...fit.constants[name] }));
  const entries = constants.map(({ name, value, sd, provenance }) => [
    titleOf(name),
    [formatConstant(name, value, sd), " ", provenanceBadge(provenance)],
  ]);
  const unsure = constants.filter(({ status }) => status !== "determined");
  return [
    readouts({
      ...Object.fromEntries(entries),
      [label]: formatValue(length.value, length.sd, { symbol: "mm", size: 0.001 }),
    }),
    unsure.map(({ explanation }) => html`<p class="small">${explanation}</p>`),
  ];
}

/**
 * A simulation with a large wink, and the error that one constant carries into it.
 * @param {typeof reboundHeight} trial
 * @param {number} setting
 * @param {"matRestitution" | "matFriction"} name
 */
function simulated(trial, setting, name) {
  const { value, sd } = fit.constants[name];
  const wink = winkOf(fit.engine, "large");
  const length = trial(fit.engine, wink, setting);
  // Downwards, since a slope at the upper bound must not step past it.
  const nudged = trial({ ...fit.engine, [name]: 0.99 * value }, wink, setting);
  return { value: length, sd: (Math.abs(length - nudged) / (0.01 * value)) * sd };
}

// %% drop
fit.rows.some(({ row }) => row.measured.reboundHeight) ? figures.drop(fit) : null;

// %% predicted rebound
prediction(
  ["matRestitution"],
  "It should rebound to",
  simulated(reboundHeight, dropHeight, "matRestitution"),
);

// %% slide
fit.rows.some(({ row }) => row.measured.slideDistance) ? figures.slide(fit) : null;

// %% slip
figures.slip(fit);

// %% predicted slide
prediction(["matFriction"], "It should slide", simulated(slideDistance, speed, "matFriction"));
