/** Rounds of ten from three distances. The pad moves on by itself, and the player may choose another distance. */
import { batch, computed, effect, signal } from "@preact/signals-core";
import { least, sum } from "d3";
import { TRIES_A_ROUND } from "../../calibration/player/round.ts";
import { html, type Content } from "../../reports/html.ts";
import { disclosure, live } from "../../workbench/shell/cells.ts";
import { button, linked, numberInput } from "../../workbench/shell/inputs.ts";

import { pad } from "./pad.ts";
import { isOver, isTest, lastTap, newRound, rounds, tap, today, undoTap, type Round } from "./rounds.ts";

const DISTANCES = [10, 20, 30];
const LIMITS = { min: 5, max: 100 };

const todays = computed(() => rounds.value.filter(({ date }) => date === today.value));
/** A test that was stopped stays as it is. */
const isOpen = (round: Round): boolean => !isOver(round) && !isTest(round);
const chosen = signal<number | null>(null);

function totalFrom(centimetres: number): { tries: number; made: number } {
  const there = todays.value.filter((round) => round.centimetres === centimetres);
  return { tries: sum(there, ({ tries }) => tries), made: sum(there, ({ made }) => made) };
}

/** Worked out from the rows, so that it is right after a reload or an undo. */
const distance = computed(
  () =>
    chosen.value ??
    todays.value.findLast(isOpen)?.centimetres ??
    least(DISTANCES, (each) => totalFrom(each).tries)!,
);

const round = computed(
  (): Round =>
    todays.value.findLast((each) => each.centimetres === distance.value && isOpen(each)) ??
    newRound(distance.value),
);

export const isMidRound = computed(() => round.value.tries > 0);

function onTap(isIn: boolean): void {
  const now = round.value;
  batch(() => {
    tap(now, isIn);
    chosen.value = now.tries + 1 < TRIES_A_ROUND ? now.centimetres : null;
  });
}

/** A test that has been scored stands. */
const canUndo = (): boolean => lastTap.value !== null && !isTest(lastTap.value.round);

function onUndo(): void {
  batch(() => {
    undoTap();
    chosen.value = null;
  });
}

function distanceButton(centimetres: number): Element {
  const element = button(`${centimetres} cm`, () => (chosen.value = centimetres), {
    name: `From ${centimetres} cm`,
  });
  const score = html`<small></small>`;
  element.append(score);
  effect(() => {
    const { tries, made } = totalFrom(centimetres);
    score.textContent = tries === 0 ? "not yet" : `${made} of ${tries}`;
    element.ariaPressed = String(distance.value === centimetres);
  });
  return element;
}

function prompt(): Content {
  const from = html`<strong>${distance.value} cm</strong>`;
  const isBetween = todays.value.length > 0 && !isMidRound.value && chosen.value === null;
  if (!isBetween) return ["Pot from ", from, ": the centre of the wink to the centre of the pot."];
  return DISTANCES.every((each) => totalFrom(each).tries >= TRIES_A_ROUND)
    ? [html`<a href="#your-answer">See your answer</a>`, ", or sharpen it with ten more from ", from, "."]
    : ["That’s ten. Now move to ", from, ", and try ten from there."];
}

export function triesCard(): Element {
  const other = linked(
    () => distance.value,
    (centimetres) => (chosen.value = Math.round(centimetres)),
  );
  return html`<div class="card tries">
    <div class="distances">${DISTANCES.map(distanceButton)}</div>
    <p class="instruction" aria-live="polite">${live(prompt)}</p>
    ${pad({ round: () => round.value, onTap, canUndo, onUndo })}
    ${disclosure("Another distance", numberInput(other, { label: "Distance (cm)", ...LIMITS, integer: true }))}
  </div>`;
}
