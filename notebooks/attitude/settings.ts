/** The page's controls, and the names that they give to its cells. */
import { computed, signal } from "@preact/signals-core";
import { z } from "zod";
import { calibrationOf, type ChosenShot } from "../../calibration/attitude.ts";
import { DEGREES } from "../../calibration/display.ts";
import { profileFor } from "../../calibration/profile/offsets.ts";
import { WINK_SIZES } from "../../engine/wink.ts";
import { degrees, describeAttitude } from "../../reports/figures/attitude/descriptions.ts";
import { MAP_ANGLES } from "../../reports/figures/attitude/map.ts";
import { field, radio, slider } from "../../workbench/shell/inputs.ts";
import { fitResult } from "../../workbench/shell/live-fit.ts";
import { knownSquidger, squidgerChoice } from "../../workbench/shell/squidger-choice.ts";
import { profile, savedSignal } from "../../workbench/shell/study.ts";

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
  backspin: z.boolean().default(false),
  squidger: z.string().nullable().default(null),
  tilt: within(SLIDERS.tilt),
  angle: within(SLIDERS.angle),
  force: within(SLIDERS.force),
  distance: within(SLIDERS.distance),
});

const settings = savedSignal<z.infer<typeof schema>>("attitude", "your Attitude sliders", schema, {
  size: "large",
  backspin: false,
  squidger: null,
  tilt: 0.4,
  angle: 50,
  force: 7.5,
  distance: 80,
});

/** One signal to a setting, so that a cell runs again only for those it reads. */
const size = computed(() => settings.value.size);
const tilt = computed(() => settings.value.tilt);
const angle = computed(() => settings.value.angle * DEGREES.size);
const distance = computed(() => settings.value.distance / 1000);
const backspin = computed(() => settings.value.backspin);
const force = computed(() => settings.value.force);

export const shot = computed((): ChosenShot => ({
  size: size.value,
  tilt: tilt.value,
  angle: angle.value,
  force: force.value,
  backspin: backspin.value,
}));
const squidger = computed(() => knownSquidger(settings.value.squidger));
export const calibration = computed(() =>
  calibrationOf(profileFor(profile.value, { squidger: squidger.value, wink: size.value })),
);

/** A setting may have several sliders, one beside each figure that it moves. */
export function sliderFor(name: keyof typeof SLIDERS): Element {
  return slider(field(settings, name), SLIDERS[name]);
}

export function squidgerChooser(): Element {
  return squidgerChoice(field(settings, "squidger"));
}

export function winkChoice(): Element {
  return radio(field(settings, "size"), "Wink", { large: "Large", small: "Small" });
}

export function spinChoice(): Element {
  return radio(field(settings, "backspin"), "Spin", [
    [false, "Forward"],
    [true, "Backspin"],
  ]);
}

/** How much of the flight the strobe shows. */
const progress = signal(1);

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

export const NAMES = {
  calibration,
  shot,
  size,
  tilt,
  angle,
  backspin,
  distance,
  progress,
  /** A cell that read `fit` would wait for one, and these figures need none. */
  fitOrNull: fitResult,
  degrees,
  describeAttitude,
};
