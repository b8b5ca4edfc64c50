/** "Try ten more": a prediction, the round that tests it, and how it came out. */
import { computed, effect, signal, untracked } from "@preact/signals-core";
import type { Interval } from "../../calibration/inference/problem.ts";
import { TRIES_A_ROUND } from "../../calibration/player/round.ts";
import { html, type Content } from "../../reports/html.ts";
import { live } from "../../workbench/shell/cells.ts";
import { button, buttons } from "../../workbench/shell/inputs.ts";
import { checkRecords } from "../../workbench/shell/scoring.ts";
import { answer, answerJob, prediction, savedAnswer, testRound } from "./live-answer.ts";
import { pad } from "./pad.ts";
import { isOver, isTest, newRound, rounds, tap, undoTap, type Round } from "./rounds.ts";

const TESTS_LISTED = 5;

const span = ([low, high]: Readonly<Interval>): string => (low === high ? `${low}` : `${low} to ${high}`);

interface Scored extends Round {
  readonly expected: Interval;
  readonly held: boolean;
}

/** From the study's record of rows that were scored before they were fitted. */
const scored = computed((): Scored[] => {
  const predictions = checkRecords.value.flatMap((record) => record.predictions);
  return rounds.value
    .filter((round) => isTest(round) && isOver(round))
    .flatMap((round) => {
      const found = predictions.findLast(
        ({ source, measured }) => source === round.source && measured === round.made,
      );
      return found ? { ...round, expected: found.interval95, held: found.held } : [];
    });
});

function outcome({ made, expected, held }: Scored): Content {
  const title = held
    ? "The prediction held."
    : made > expected[1]
      ? "Better than we expected."
      : "Fewer than we expected.";
  const isNoTest = expected[0] === 0 && expected[1] === TRIES_A_ROUND;
  const meaning = isNoTest
    ? "But any score would have: we still knew little about you."
    : held
      ? ""
      : "Luck does that up to one time in twenty. If it happens again, your play has changed, or we have you wrong.";
  return html`<div class="outcome ${held ? "held" : "missed"}">
    <strong>${title}</strong>
    <p>
      You potted ${made}, and we expected ${span(expected)}. ${meaning} These ten now count towards your
      answer.
    </p>
  </div>`;
}

/** A dialog, so that nothing else can be tapped or added while the prediction is being tested. */
function testDialog(source: string, centimetres: number, expected: Interval): HTMLDialogElement {
  const round = (): Round => testRound.value ?? { source, centimetres, tries: 0, made: 0 };
  const result = live(() => {
    const found = scored.value.find((each) => each.source === source);
    if (found) return outcome(found);
    if (!isOver(round())) return null;
    return html`<p class="small">
      ${answerJob.progress.value === null ? "These ten could not be scored." : "Scoring…"}
    </p>`;
  });
  const leave = button("Stop", () => dialog.close());
  effect(() => {
    leave.textContent = isOver(round()) ? "Done" : "Stop";
    leave.className = isOver(round()) ? "primary" : "";
  });
  const dialog: HTMLDialogElement = html<HTMLDialogElement>`<dialog
    class="test"
    aria-label="Ten more from ${centimetres} cm"
  >
    <h2 tabindex="-1" autofocus>Ten more from ${centimetres} cm</h2>
    <p class="instruction">We expect <strong>${span(expected)}</strong> to go in.</p>
    ${pad({ round, onTap: (isIn) => tap(round(), isIn), canUndo: () => round().tries > 0, onUndo: undoTap })}
    <div aria-live="polite">${result}</div>
    ${buttons(leave)}
  </dialog>`;
  dialog.addEventListener("close", () => {
    if (prediction.value?.source === source) prediction.value = null;
  });
  return dialog;
}

/** The test lives in the study, so its dialog comes back after a reload. Call it once the page is built. */
export function followTests(): void {
  const source = computed(() => prediction.value?.source);
  effect(() => {
    if (source.value === undefined) return undefined;
    const { centimetres, expected } = prediction.peek()!;
    const dialog = untracked(() => testDialog(source.value!, centimetres, expected));
    document.body.append(dialog);
    dialog.showModal();
    return () => dialog.remove();
  });
}

function record(): Content {
  const all = scored.value;
  if (all.length === 0) return null;
  const item = ({ centimetres, made, expected, held }: Scored): Element =>
    html`<li>
      <span>From ${centimetres} cm we expected ${span(expected)}. You potted ${made}.</span>
      <strong class=${held ? "held" : "missed"}>${held ? "✓ held" : "✕ wrong"}</strong>
    </li>`;
  return html`<h3>Predictions that held: ${all.filter(({ held }) => held).length} of ${all.length}</h3>
    <ul class="tests">
      ${all.slice(-TESTS_LISTED).reverse().map(item)}
    </ul>`;
}

export function testCard(): Element {
  const isBusy = signal(false);
  async function begin(): Promise<void> {
    isBusy.value = true;
    const { potting } = await savedAnswer().finally(() => (isBusy.value = false));
    if (potting === null) return;
    const { centimetres, expected } = potting.next;
    prediction.value = { source: newRound(centimetres, "test").source, centimetres, expected: [...expected] };
  }
  const offer = live(() => {
    const next = answer.value?.potting?.next;
    return next
      ? [
          `Try ten more from ${next.centimetres} cm: we expect `,
          html`<strong>${span(next.expected)}</strong>`,
          ".",
        ]
      : null;
  });
  return html`<div class="card">
    <p class="offer">${offer}</p>
    ${button("Try ten more", begin, { look: "primary", disabled: () => isBusy.value })} ${live(record)}
  </div>`;
}
