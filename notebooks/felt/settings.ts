import { computed, signal } from "@preact/signals-core";
import { MILLIMETRE } from "../../engine/units.ts";

/** In the units that their labels name. */
export const sliders = { load: signal(5), dropHeight: signal(200), speed: signal(0.6) };

/** What the page gives to its cells, in SI units. */
export const NAMES = {
  load: sliders.load,
  dropHeight: computed(() => sliders.dropHeight.value * MILLIMETRE),
  speed: sliders.speed,
};
