import { signal } from "@preact/signals-core";
import { MILLIMETRES } from "../../../calibration/display.ts";
import { labelOf } from "../../../engine/rules/table.ts";
import { SHOT_NAMES } from "../../../engine/rules/shot-names.ts";
import { SEATS } from "../../../engine/rules/tournament/state.ts";
import { colourOf } from "../../../engine/rules/colours.ts";
import { capitalised } from "../../../engine/words.ts";
import { WINK_SIZES, type WinkSize } from "../../../engine/wink.ts";
import { constants } from "../../../workbench/shell/study.ts";
import { disclosure, live } from "../../../workbench/shell/cells.ts";
import { type Content, html } from "../../../reports/html.ts";
import { button, checkbox, given, numberInput, select, linked } from "../../../workbench/shell/inputs.ts";
import { attempt } from "../../../workbench/shell/notify.ts";
import { calibrationNote } from "../in-play.ts";
import { unlessSimple } from "../simple.ts";
import { turnButton } from "../stage/controls.ts";
import { board, stage } from "../stage/stage.ts";
import { besideChooser } from "./beside.ts";
import { followLink, setUp } from "./drills.ts";
import { nextWink, without, withWink } from "./layout.ts";
import {
  arrange,
  earlierLayouts,
  lastShot,
  layout,
  lesson,
  linkedHand,
  practiceSession,
  putsBack,
  replay,
  takeBack,
} from "./play.ts";
import { SET_SHOTS, type SetShotName } from "./set-shots.ts";
import { caption, triesList } from "./tries.ts";

export function practiceBoard(): Element {
  void attempt(followLink);
  addEventListener("hashchange", () => void attempt(followLink));
  const hasPot = linked(
    () => layout.value.pot,
    (pot) => arrange({ ...layout.value, pot }),
  );
  const statusLine = html`<div class="turn" role="status" aria-label="Shot">${live(status)}</div>`;
  // On a phone the buttons are a screen below the mat.
  const show = (name: SetShotName): void => (setUp(name), statusLine.scrollIntoView({ block: "nearest" }));
  const setShots = (Object.keys(SET_SHOTS) as SetShotName[]).map((name) =>
    button(capitalised(name), () => show(name), { name: `Set up: ${name}` }),
  );
  const onStage = stage(practiceSession, {
    status: statusLine,
    caption,
    actions: turnButton("Replay", replay, () => lastShot.value !== null),
  });
  return board(
    onStage,
    "Practice",
    html`<h2>Set up a shot</h2>`,
    html`<div class="set-shots">
      ${setShots}${button("Undo", takeBack, { disabled: () => earlierLayouts.value.length === 0 })}
    </div>`,
    html`<div class="switches">
      ${checkbox(hasPot, "Pot")}${checkbox(putsBack, "Put winks back after a shot")}
    </div>`,
    disclosure("Add, place or remove a wink", winkAdder(), live(winkMover)),
    unlessSimple(besideChooser()),
    calibrationNote(practiceSession),
    html`<section class="log" aria-label="Tries" tabindex="0">${live(triesList)}</section>`,
  );
}

function status(): Content {
  const set = lesson.value;
  const { scatter } = practiceSession.settings.value;
  const headline = (text: string, aside: string | null): Element =>
    html`<p class="headline"><strong>${text}</strong><span>${aside}</span></p>`;
  if (set)
    return [
      headline(capitalised(set.name), set.isExact && scatter ? "The first try has no scatter" : null),
      html`<p>${SHOT_NAMES[set.name]} ${SET_SHOTS[set.name].tip}</p>`,
    ];
  const ownHand = button("Use my own hand", () => (linkedHand.value = undefined), { look: "quiet" });
  return [
    headline("Practice", null),
    linkedHand.value && scatter
      ? html`<p>This shot is played with the link’s hand. ${ownHand}</p>`
      : html`<p>Point at the pot, a wink or a spot to aim. Drag a wink to move it.</p>`,
  ];
}

function winkAdder(): Element {
  const kinds = SEATS.flatMap((seat) =>
    WINK_SIZES.map((size): [{ seat: number; size: WinkSize }, string] => [
      { seat, size },
      `${capitalised(size)} ${colourOf(seat)}`,
    ]),
  );
  let kind = kinds[WINK_SIZES.length]![0];
  const add = (): void => {
    const wink = nextWink(constants.value, layout.value, kind.seat, kind.size);
    arrange(withWink(layout.value, wink));
    toMove.value = wink.id;
  };
  return html`<div class="row">
    ${select(
      given(kind, (chosen) => (kind = chosen)),
      "New wink",
      kinds,
    )}${button("Add", add, { name: "Add the wink" })}
  </div>`;
}

const toMove = signal<number | null>(null);

/** Exact placing, which is also the way to move a wink by keyboard. Lengths are from the middle of the mat. */
function winkMover(): Content {
  const winks = layout.value.winks.toSorted((a, b) => a.id - b.id);
  const wink = winks.find(({ id }) => id === toMove.value) ?? winks[0];
  if (wink === undefined) return null;
  const coordinate = (label: string, axis: "x" | "y", side: number): Element => {
    const most = Math.floor(side / 2 / MILLIMETRES.size);
    // Moved after the event, so that a Tab out of the field has reached the next before the form is rebuilt.
    const move = (value: number): unknown =>
      setTimeout(
        () =>
          void attempt(() => practiceSession.move?.(wink.id, { ...wink, [axis]: value * MILLIMETRES.size })),
      );
    return numberInput(given(Math.round(wink[axis] / MILLIMETRES.size), move), {
      label,
      min: -most,
      max: most,
    });
  };
  return html`<div class="row">
    ${select(
      given(wink.id, (id) => (toMove.value = id)),
      "Move",
      winks.map(({ id }) => [id, capitalised(labelOf(id))] as const),
    )}
    ${coordinate("x (mm)", "x", constants.value.matLength)}
    ${coordinate("y (mm)", "y", constants.value.matWidth)}
    ${button("Remove", () => arrange(without(layout.value, wink.id)))}
  </div>`;
}
