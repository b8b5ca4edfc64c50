// @ts-check
// The page's cells, each under its `// %%` line. The lines above the first never run: they give the compiler the scope.
/** @import { Scope } from "../../workbench/shell/editable/scope.ts" */
/** @import { NAMES } from "./names.ts" */
export const {
  fit,
  display,
  figures,
  html,
  callout,
  dataTable,
  disclosure,
  provenanceBadge,
  formatConstant,
  titleOf,
  bootstrap,
  contours,
  profileIntervals,
  bootstrapFigure,
  contoursFigure,
  profilesFigure,
  constantsByRelevance,
  intervalText,
  modelFindings,
  outlierFindings,
} = /** @type {Scope<typeof NAMES>} */ ({});

// %% intervals
/** @param {string} label @param {typeof fit.names} names */
function intervalsTable(label, names) {
  const lines = names.map((name) => {
    const constant = fit.constants[name];
    const value = html`<span class="number">${formatConstant(name, constant.value, constant.sd)}</span>`;
    return [
      titleOf(name),
      html`<span>${value}<br />${provenanceBadge(constant.provenance)}</span>`,
      constant.sd > 0 ? intervalText(name, constant, constant.sd) : "–",
      html`<small>${constant.explanation}</small>`,
    ];
  });
  return dataTable(label, ["Constant", "Value ± sd", "95% interval", "Why"], lines);
}

const { touched, untouched } = constantsByRelevance(fit);

[
  touched.length > 0 ? intervalsTable("Intervals", touched) : null,
  fit.combinations.map(({ explanation }) =>
    callout("note", explanation, "A combination that the rows do fix"),
  ),
  untouched.length > 0
    ? disclosure("The constants that these rows do not touch", intervalsTable("Other constants", untouched))
    : null,
];

// %% advice
fit.advice.length > 0
  ? figures.advice(fit)
  : html`<p>No small set of measurements would tighten this fit by much.</p>`;

// %% outliers
outlierFindings(fit);

// %% leave one out
fit.predictionErrors.length > 0 ? figures.leaveOneOut(fit) : null;

// %% model
modelFindings(fit);

// %% correlations
// `touched` comes from the cell "intervals", above.
if (touched.length > 1) {
  const names = fit.covariance.names.filter((name) => touched.includes(name));
  const places = names.map((name) => fit.covariance.names.indexOf(name));
  const matrix = places.map((row) => places.map((column) => fit.covariance.matrix[row]?.[column] ?? 0));
  display(figures.correlations({ covariance: { names, matrix } }));
}

// %% contours
contours && contoursFigure(contours);

// %% profiles
profileIntervals && profilesFigure(profileIntervals);

// %% bootstrap
bootstrap && bootstrapFigure(fit, bootstrap, profileIntervals ?? []);
