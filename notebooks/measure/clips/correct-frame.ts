/** The digitiser's stage, over one shot of a clip: a click puts the wink's centre right in that frame. */
import { batch, computed, signal } from "@preact/signals-core";
import type { ClipShot } from "../../../calibration/film/clip.ts";
import type { Position } from "../../../calibration/track/track.ts";
import { html } from "../../../reports/html.ts";
import { live } from "../../../workbench/shell/cells.ts";
import { button, buttons } from "../../../workbench/shell/inputs.ts";
import { createStage, scrubber, type Mark } from "../stage.ts";
import { changeShots, clipNamed, saidOf, shotsOf } from "./clips.ts";

/** The frames on offer are fixed on opening, so that one which is left out can still be reached. */
const target = signal<{ file: string; id: number; first: number; last: number } | null>(null);
const frame = signal(0);

const shot = computed(
  () => target.value && shotsOf(target.value.file).find(({ id }) => id === target.value?.id),
);
const corrections = computed(
  () => (target.value && saidOf(target.value.file, target.value.id).corrections) ?? [],
);
const correction = computed(() => corrections.value.find((made) => made.frame === frame.value));
const centre = computed(() =>
  correction.value
    ? (correction.value.centre ?? undefined)
    : shot.value?.path.find((point) => point.frame === frame.value),
);

/** Null leaves the frame out, and undefined gives it back to the measurement. */
function correct(to: Position | null | undefined): void {
  if (target.value === null) return;
  const others = corrections.value.filter((made) => made !== correction.value);
  const next = to === undefined ? others : [...others, { frame: frame.value, centre: to }];
  changeShots(target.value.file, [[target.value.id, { corrections: next }]]);
}

function step(by: number): void {
  if (target.value) frame.value = Math.min(Math.max(frame.value + by, target.value.first), target.value.last);
}

function marks(): Mark[] {
  const others = shot.value?.path.filter((point) => point.frame !== frame.value) ?? [];
  return [
    { points: others, look: "dot" },
    { points: centre.value ? [centre.value] : [], look: correction.value ? "ruler" : "current" },
  ];
}

function prompt(): string {
  const name = `Frame ${frame.value + 1}`;
  if (correction.value) return correction.value.centre ? `${name} uses your mark.` : `${name} is left out.`;
  return centre.value
    ? `${name}: if the ring is off the wink’s middle, click the middle.`
    : `${name} is not used. If the wink is in flight, click its middle.`;
}

const stage = createStage({
  about: () => (target.value ? clipNamed(target.value.file)?.media : undefined),
  frame: () => frame.value,
  marks,
  lastPoint: () => centre.value,
  place: ({ x, y }) => correct({ x, y }),
  nudge: (across, down) => centre.value && correct({ x: centre.value.x + across, y: centre.value.y + down }),
  undo: () => correct(undefined),
  step,
});

const dialog: HTMLDialogElement = html<HTMLDialogElement>`<dialog
  class="correcting"
  aria-label="Correct a frame"
  onclose=${() => ((target.value = null), dialog.remove())}
>
  <form method="dialog">
    <h2>Correct a frame</h2>
    <p class="prompt" role="status">${live(prompt)}</p>
    ${stage.element}
    ${scrubber("Frame to correct", () => [target.value?.first ?? 0, target.value?.last ?? 0], frame)}
    ${buttons(
      button("Done", () => dialog.close(), { look: "primary" }),
      button("Back", () => step(-1)),
      button("Next", () => step(1)),
      button("Leave this frame out", () => correct(null)),
      button("Undo", () => correct(undefined), { disabled: () => correction.value === undefined }),
    )}
  </form>
</dialog>`;

export function correctFrame({ file, id, outlines, path, box }: ClipShot, at: number | undefined): void {
  const frames = [...outlines, ...path, ...(saidOf(file, id).corrections ?? [])].map((point) => point.frame);
  batch(() => {
    target.value = { file, id, first: Math.min(...frames), last: Math.max(...frames) };
    frame.value = at ?? path[0]?.frame ?? frames[0]!;
  });
  document.body.append(dialog);
  dialog.showModal();
  stage.zoomTo(box);
}
