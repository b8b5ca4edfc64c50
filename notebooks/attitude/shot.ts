import { computed, signal } from "@preact/signals-core";
import { z } from "zod";
import { calibrationOf } from "../../calibration/attitude.ts";
import { DEGREES } from "../../calibration/display.ts";
import { WINK_SIZES } from "../../engine/wink.ts";
import { MAP_ANGLES } from "../../reports/figures/attitude/map.ts";
import type { ChosenShot } from "../../reports/figures/attitude/strobe.ts";
import { profile } from "../../workbench/shell/active-profile.ts";
import { field, radio, slider } from "../../workbench/shell/inputs.ts";
import { savedSignal } from "../../workbench/shell/storage.ts";

/** In the units that their labels name. */
const SLIDERS = {
  tilt: { label: "Tilt (0 squop, 1 pot)", min: 0, max: 1, step: 0.01 },
  angle: { label: "Angle (°)", min: MAP_ANGLES[0], max: MAP_ANGLES[1], step: 1 },
  force: { label: "Force (N)", min: 1, max: 20, step: 0.1 },
  distance: { label: "Distance (mm)", min: 20, max: 400, step: 5 },
};

const within = ({ min, max }: { min: number; max: number }): z.ZodNumber => z.number().min(min).max(max);
const schema = z.object({
  size: z.enum(WINK_SIZES),
  tilt: within(SLIDERS.tilt),
  angle: within(SLIDERS.angle),
  force: within(SLIDERS.force),
  distance: within(SLIDERS.distance),
});

const settings = savedSignal<z.infer<typeof schema>>("attitude", "your Attitude sliders", schema, {
  size: "large",
  tilt: 0.4,
  angle: 50,
  force: 7.5,
  distance: 80,
});

/** One signal to a setting, so that a figure is drawn again only for those it reads. */
export const size = computed(() => settings.value.size);
export const tilt = computed(() => settings.value.tilt);
export const angle = computed(() => settings.value.angle * DEGREES.size);
export const distance = computed(() => settings.value.distance / 1000);
const force = computed(() => settings.value.force);

export const shot = computed((): ChosenShot => ({
  size: size.value,
  tilt: tilt.value,
  angle: angle.value,
  force: force.value,
}));
export const calibration = computed(() => calibrationOf(profile.value));

/** A setting may have several sliders, one beside each figure that it moves. */
export function sliderFor(name: keyof typeof SLIDERS): Element {
  return slider(field(settings, name), SLIDERS[name]);
}

export function winkChoice(): Element {
  return radio(field(settings, "size"), "Wink", { large: "Large", small: "Small" });
}

/** How much of the flight the strobe shows. */
export const progress = signal(1);

const PLAY_MS = 2500;
let frame = 0;

export function playFlight(): void {
  cancelAnimationFrame(frame);
  const start = performance.now();
  const advance = (): void => {
    progress.value = Math.min(1, (performance.now() - start) / PLAY_MS);
    if (progress.value < 1) frame = requestAnimationFrame(advance);
  };
  advance();
}
