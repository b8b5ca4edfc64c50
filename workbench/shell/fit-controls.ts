import { profile } from "./active-profile.ts";
import { checkbox, controls, radio, slider, type State } from "./inputs.ts";
import { fitOptions } from "./work.ts";
import type { FitOptions } from "../../calibration/fit/result.ts";

/** An option at its default is left out, so that it follows the profile and stays out of the report's command. */
function option<T>(read: (options: FitOptions) => T, write: (value: T) => FitOptions): State<T> {
  return {
    get value() {
      return read(fitOptions.value);
    },
    set value(value) {
      fitOptions.value = { ...fitOptions.value, ...write(value) };
    },
  };
}

export function fitControls(): Element {
  const model = option(
    (options) => options.model ?? profile.value.model,
    (chosen) => ({ model: chosen === profile.value.model ? undefined : chosen }),
  );
  const rulerPercent = option(
    ({ rulerError = 0 }) => Number((100 * rulerError).toFixed(1)),
    (percent) => ({ rulerError: percent / 100 || undefined }),
  );
  const robust = option(
    (options) => options.robust ?? false,
    (on) => ({ robust: on || undefined }),
  );
  return controls(
    radio(model, "Flight model", { vacuum: "Vacuum", air: "Air" }),
    slider(rulerPercent, { label: "Ruler error, shared by a sheet (%)", min: 0, max: 5, step: 0.1 }),
    checkbox(robust, "Give outliers less weight"),
  );
}
