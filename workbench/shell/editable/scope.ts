/** The names that every cell can read. Readers' saved cells rely on them, so one may be added but never taken away. */
import { computed, type ReadonlySignal } from "@preact/signals-core";
import { formatConstant, formatValue, titleOf } from "../../../calibration/display.ts";
import { dataTable, html } from "../../../reports/html.ts";
import * as api from "../../index.ts";
import { callout, disclosure, provenanceBadge, readouts } from "../cells.ts";
import { fitJob, fitResult } from "../live-fit.ts";
import { constants, profile } from "../study.ts";
import { tex } from "../tex.ts";

export const FUNCTIONS = {
  ...api,
  html,
  tex,
  callout,
  dataTable,
  disclosure,
  provenanceBadge,
  readouts,
  formatConstant,
  formatValue,
  titleOf,
};

/** Each is fetched when a cell first names it. */
export const LIBRARIES = {
  Plot: () => import("@observablehq/plot"),
  d3: () => import("d3"),
  async Inputs() {
    const [inputs, style] = await Promise.all([
      import("@observablehq/inputs"),
      import("@observablehq/inputs/dist/index.css?inline"),
    ]);
    // The page's own controls are Inputs too, and keep their own look.
    document.head.append(
      html`<style>
        ${`.cell-output { ${style.default} }`}
      </style>`,
    );
    return inputs;
  },
};

/** A cell that reads one of these waits while it is null. */
export const STUDY_VALUES = {
  profile,
  constants,
  fit: fitResult,
  sheets: computed(() => fitJob.result.value?.request.sheets ?? null),
  rows: computed(() => fitResult.value && api.rowTable(fitResult.value)),
};

/** What a page adds: signals of plain data, which cells follow, and functions. */
export type PageNames = Readonly<Record<string, ReadonlySignal<unknown> | ((...values: never[]) => unknown)>>;

type ValueOf<Given> = Given extends ReadonlySignal<infer Value> ? Value : Given;

/** Everything in scope on a page. The cells that ship are checked against it. */
export type Scope<Page extends PageNames> = typeof FUNCTIONS & {
  display: <T>(value: T) => T;
  width: number;
} & {
  [Name in keyof typeof LIBRARIES]: Awaited<ReturnType<(typeof LIBRARIES)[Name]>>;
} & { [Name in keyof typeof STUDY_VALUES]: NonNullable<ValueOf<(typeof STUDY_VALUES)[Name]>> } & {
  [Name in keyof Page]: ValueOf<Page[Name]>;
};
