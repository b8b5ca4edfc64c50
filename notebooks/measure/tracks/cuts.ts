import { computed, effect } from "@preact/signals-core";
import { greatestIndex } from "d3";
import { moveCut } from "../../../calibration/track/segments.ts";
import type { Segment, SegmentKind } from "../../../calibration/track/track.ts";
import { PART_NAMES } from "../../../reports/figures/tracks.ts";
import { disclosure } from "../../../workbench/shell/cells.ts";
import { html } from "../../../reports/html.ts";
import { button, buttons } from "../../../workbench/shell/inputs.ts";
import { chosen, chosenSettings, correctChosen } from "./analyses.ts";

const KINDS: readonly SegmentKind[] = ["rest", "flight", "bounce", "slide", "other"];
const MOST_SHOWN = 16;

const segments = computed(() => chosen.value?.analysis?.segments ?? []);
const count = computed(() => Math.min(segments.value.length, MOST_SHOWN));

function setSegments(next: readonly Segment[] | undefined): void {
  correctChosen({ segments: next });
}

function splitLongest(): void {
  const index = greatestIndex(segments.value, ({ first, last }) => last - first) ?? 0;
  const whole = segments.value[index];
  if (whole === undefined || whole.last === whole.first) return;
  const middle = Math.ceil((whole.first + whole.last) / 2);
  setSegments(
    segments.value.toSpliced(
      index,
      1,
      { ...whole, last: middle - 1 },
      { kind: "other", first: middle, last: whole.last },
    ),
  );
}

function segmentRow(index: number): Element {
  const retag = (): void =>
    setSegments(
      segments.value.map((segment, at) =>
        at === index ? { ...segment, kind: kind.value as SegmentKind } : segment,
      ),
    );
  const kind = html<HTMLSelectElement>`<select aria-label="Part ${index + 1} is" onchange=${retag}>
    ${KINDS.map((value) => html`<option value=${value}>${PART_NAMES[value]}</option>`)}
  </select>`;
  const move = (): void => setSegments(moveCut(segments.value, index, start.valueAsNumber - 1));
  const start = html<HTMLInputElement>`<input
    type="range"
    min="1"
    step="1"
    disabled=${index === 0}
    aria-label="First point of part ${index + 1}"
    oninput=${move}
  />`;
  return html`<div class="cut">${kind}${start}<span class="small number"></span></div>`;
}

/** The rows change in place, so that a slider stays under the finger that drags it. */
function fill(rows: Element): void {
  const points = (segments.value.at(-1)?.last ?? 0) + 1;
  while (rows.children.length > count.value) rows.lastElementChild?.remove();
  while (rows.children.length < count.value) rows.append(segmentRow(rows.children.length));
  segments.value.slice(0, count.value).forEach(({ kind, first, last }, index) => {
    const [menu, start, span] = rows.children[index]!.children as unknown as [
      HTMLSelectElement,
      HTMLInputElement,
      HTMLElement,
    ];
    menu.value = kind;
    start.max = String(points);
    start.valueAsNumber = first + 1;
    span.textContent = `points ${first + 1} to ${last + 1}`;
  });
}

export function cutsEditor(): Element {
  const rows = html`<div></div>`;
  const editor = disclosure(
    "Move the cuts",
    rows,
    buttons(
      button("Add a cut", splitLongest),
      button("Cut automatically", () => setSegments(undefined), {
        disabled: () => chosenSettings.value.segments === undefined,
      }),
    ),
  );
  effect(() => {
    editor.hidden = count.value === 0;
    fill(rows);
  });
  return editor;
}
