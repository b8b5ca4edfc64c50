/** The page's controls, in the units that they show, and what they mean in SI units. */
import { computed, type ReadonlySignal } from "@preact/signals-core";
import { z } from "zod";
import { DEGREES, MILLIMETRES } from "../../calibration/display.ts";
import { USUAL_SAMPLES, type Sampling } from "../../calibration/envelope/envelope.ts";
import { aimAt, type AimedShot, type Shot, type Spin, type Target } from "../../calibration/envelope/shot.ts";
import { DEFAULT_HAND, handOf, type Hand } from "../../engine/hand.ts";
import { MOST_LEAN } from "../../engine/scene.ts";
import { WINK_SIZES } from "../../engine/wink.ts";
import { constants, profile, savedSignal } from "../../workbench/shell/study.ts";
import { disclosure } from "../../workbench/shell/cells.ts";
import { checkbox, controls, field, linked, radio, slider } from "../../workbench/shell/inputs.ts";
import { knownSquidger, squidgerChoice } from "../../workbench/shell/squidger-choice.ts";

const shown = (value: number): number => Number(value.toPrecision(6));

const WIDEST_LEAN = shown(MOST_LEAN / DEGREES.size);

const HAND_SLIDERS = ["handForce", "handAngle", "handAim", "handLean"] as const;
type HandSlider = (typeof HAND_SLIDERS)[number];

function onSliders({ force, angle, aim, lean }: Required<Hand>): Record<HandSlider, number> {
  const rounded = (value: number): number => Number(value.toPrecision(3));
  return {
    handForce: rounded(100 * force),
    handAngle: rounded(angle / DEGREES.size),
    handAim: rounded(aim / DEGREES.size),
    handLean: rounded(lean / DEGREES.size),
  };
}

const USUAL = onSliders(DEFAULT_HAND);

const SLIDERS = {
  force: { label: "Force (N)", min: 0.5, max: 30, step: 0.1, initial: 9 },
  pot: { label: "Distance to the pot (mm)", min: 20, max: 600, step: 1, initial: 150 },
  squop: { label: "Distance to the wink (mm)", min: 15, max: 200, step: 1, initial: 60 },
  tilt: { label: "Tilt (0 squop, 1 pot)", min: 0, max: 1, step: 0.01, initial: 1 },
  angle: { label: "Angle (°)", min: 5, max: 90, step: 1, initial: 65 },
  trim: { label: "Extra force (%)", min: -60, max: 20, step: 1, initial: 0 },
  squopAngle: { label: "Angle of the squop (°)", min: 10, max: 80, step: 1, initial: 45 },
  lean: { label: "Lean to the right (°)", min: -WIDEST_LEAN, max: WIDEST_LEAN, step: 1, initial: 0 },
  handForce: { label: "Scatter in force (%)", min: 0, max: 50, step: 0.1, initial: USUAL.handForce },
  handAngle: { label: "Scatter in angle (°)", min: 0, max: 20, step: 0.1, initial: USUAL.handAngle },
  handAim: { label: "Scatter in aim (°)", min: 0, max: 20, step: 0.1, initial: USUAL.handAim },
  handLean: { label: "Scatter in lean (°)", min: 0, max: 10, step: 0.1, initial: USUAL.handLean },
} as const;
type SliderName = keyof typeof SLIDERS;

function eachSlider<T>(make: (spec: (typeof SLIDERS)[SliderName]) => T): Record<SliderName, T> {
  return Object.fromEntries(Object.entries(SLIDERS).map(([name, spec]) => [name, make(spec)])) as Record<
    SliderName,
    T
  >;
}

const SCHEMA = z
  .object({
    ...eachSlider(({ min, max, initial }) => z.number().min(min).max(max).default(initial)),
    size: z.enum(WINK_SIZES),
    target: z.enum(["open", "pot", "squop"]),
    goal: z.enum(["pot", "squop"]),
    byFeel: z.boolean(),
    backspin: z.boolean().default(false),
    effort: z.enum(["quick", "usual", "thorough"]),
    seed: z.int(),
    squidger: z.string().nullable().default(null),
    style: z.enum(["any", "pot", "squop"]).default("any"),
    /** Whether the sliders' hand stands in for the profile's. */
    setsHand: z.boolean().optional(),
  })
  // Settings saved before profiles had a hand do not say. Their sliders count if they were moved.
  .transform(({ setsHand, ...rest }) => ({
    ...rest,
    setsHand: setsHand ?? HAND_SLIDERS.some((name) => rest[name] !== USUAL[name]),
  }));
type Settings = z.infer<typeof SCHEMA>;

const INITIAL: Settings = {
  ...eachSlider(({ initial }): number => initial),
  size: "large",
  target: "pot",
  goal: "pot",
  byFeel: false,
  backspin: false,
  effort: "usual",
  seed: 1,
  squidger: null,
  style: "any",
  setsHand: false,
};

const settings = savedSignal<Settings>("envelopes", "your settings for Envelopes", SCHEMA, INITIAL);

/** A signal for each, so that moving one control restarts only the sampling that depends on it. */
export const chosen = Object.fromEntries(
  (Object.keys(INITIAL) as (keyof Settings)[]).map((key) => [key, computed(() => settings.value[key])]),
) as { readonly [Key in keyof Settings]: ReadonlySignal<Settings[Key]> };

const EFFORTS = { quick: 0.2, usual: 1, thorough: 5 };

export const hand = computed((): Required<Hand> => {
  if (!chosen.setsHand.value) return handOf(constants.value);
  return {
    force: chosen.handForce.value / 100,
    angle: chosen.handAngle.value * DEGREES.size,
    aim: chosen.handAim.value * DEGREES.size,
    lean: chosen.handLean.value * DEGREES.size,
  };
});

export const squidger = computed(() => knownSquidger(chosen.squidger.value));

export function samplingFor(what: keyof typeof USUAL_SAMPLES): Sampling {
  return {
    profile: profile.value,
    hand: hand.value,
    squidger: squidger.value,
    seed: chosen.seed.value,
    samples: Math.round(USUAL_SAMPLES[what] * EFFORTS[chosen.effort.value]),
  };
}

export function targetOf(kind: Target["kind"]): Target {
  return { kind, distance: chosen[kind].value * MILLIMETRES.size };
}

export const spin = computed((): Spin => ({
  lean: chosen.lean.value * DEGREES.size,
  backspin: chosen.backspin.value,
}));

export const aim = computed((): { shot: Shot | null; obstacle: string | null } => {
  const style = {
    size: chosen.size.value,
    tilt: chosen.tilt.value,
    angle: chosen.angle.value * DEGREES.size,
    ...spin.value,
  };
  const kind = chosen.target.value;
  if (kind === "open") return { shot: { ...style, force: chosen.force.value, target: null }, obstacle: null };
  return aimAt(constants.value, style, targetOf(kind), chosen.trim.value / 100);
});

export function adopt({ target, tilt, angle, trim }: AimedShot): void {
  const shot = {
    target: target.kind,
    tilt,
    angle: Math.round(angle / DEGREES.size),
    trim: Math.round(100 * trim),
  };
  settings.value = { ...settings.value, ...shot };
}

export function nextSeed(): void {
  settings.value = { ...settings.value, seed: settings.value.seed + 1 };
}

export function resetSettings(): void {
  settings.value = INITIAL;
}

export function sliderFor(name: Exclude<SliderName, HandSlider>): HTMLElement {
  return slider(field(settings, name), SLIDERS[name]);
}

/** It shows the profile's hand until it is moved, and the others then stay where they were. */
function handSlider(name: HandSlider): HTMLElement {
  const shownHand = (): Record<HandSlider, number> =>
    chosen.setsHand.value ? settings.value : onSliders(hand.value);
  const move = (value: number): void =>
    void (settings.value = { ...settings.value, ...shownHand(), [name]: value, setsHand: true });
  return slider(
    linked(() => shownHand()[name], move),
    SLIDERS[name],
  );
}

export const handSliders = (): HTMLElement[] =>
  (["handForce", "handAngle", "handAim"] as const).map(handSlider);

export function useProfileHand(): void {
  settings.value = { ...settings.value, setsHand: false };
}

/** Folded away unless they are in use, since most strokes are upright and tumble forward. */
export function spinControls(): Element {
  const panel = disclosure(
    "Sideways lean and backspin, for every shot on this page",
    controls(sliderFor("lean"), handSlider("handLean"), checkbox(field(settings, "backspin"), "Backspin")),
  );
  panel.open = spin.peek().lean !== 0 || spin.peek().backspin === true;
  return panel;
}

export const winkChoice = (): Element =>
  radio(field(settings, "size"), "Wink", { large: "Large", small: "Small" });

export const squidgerMenu = (): Element => squidgerChoice(field(settings, "squidger"));

export const styleChoice = (): Element =>
  radio(field(settings, "style"), "Style of stroke", { any: "Any", pot: "Pot", squop: "Squop" });

export const targetChoice = (): Element =>
  radio(field(settings, "target"), "Aim at", { pot: "The pot", squop: "A wink", open: "Nothing" });

export const goalChoice = (): Element =>
  radio(field(settings, "goal"), "Play for", { pot: "A pot", squop: "A squop" });

export const effortChoice = (): Element =>
  radio(field(settings, "effort"), "Sampling", { quick: "Quick", usual: "Usual", thorough: "Thorough" });

export const byFeelChoice = (): Element => checkbox(field(settings, "byFeel"), "I find the force by feel");
